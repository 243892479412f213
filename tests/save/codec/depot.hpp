#pragma once

// A game as it had to be written for Weft 1.0, with descriptions of its own for the standard types. Weft 1.0
// compiled this header and saved `make_world()` as the files in ../written-by-1.0.

#include <bitset>
#include <chrono>
#include <deque>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace depot {

using Cargo = std::variant<int, std::string>;
using Queue = std::deque<Cargo>;
using Crew = std::set<weft::Entity>;
using Doors = std::bitset<4>;
using Plot = std::tuple<int, int>;
using Shift = std::pair<int, int>;

struct Lamps {
    unsigned lit : 3 = 0;
    friend bool operator==(Lamps, Lamps) = default;
};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // For the bit-fields: see docs/saves.md.
WEFT_CONVERT(Lamps, [](Lamps lamps) { return 0U + lamps.lit; }, [](unsigned lit) { return Lamps{lit & 7U}; });
#pragma GCC diagnostic pop

struct Depot {
    Queue queue;
    Crew crew;
    Doors doors;
    Plot plot;
    Shift shift;
    std::chrono::seconds wait{};
    Lamps lamps;
    friend bool operator==(const Depot&, const Depot&) = default;
};
// This comes before the descriptions of the fields' types, which must still count.
WEFT_FIELDS(Depot, queue, crew, doors, plot, shift, wait, lamps);

inline std::string label_of(const Cargo& cargo) {
    return cargo.index() == 0 ? '#' + std::to_string(std::get<0>(cargo)) : std::get<1>(cargo);
}
inline Cargo cargo_of(const std::string& label) {
    return label.starts_with('#') ? Cargo{std::stoi(label.substr(1))} : Cargo{label};
}

template <class To>
inline constexpr auto reversed = [](const auto& from) { return To(from.rbegin(), from.rend()); };

}  // namespace depot

WEFT_CONVERT(depot::Cargo, depot::label_of, depot::cargo_of);
WEFT_CONVERT(depot::Queue, depot::reversed<std::vector<depot::Cargo>>, depot::reversed<depot::Queue>);
WEFT_CONVERT(depot::Crew, depot::reversed<std::vector<weft::Entity>>, depot::reversed<depot::Crew>);
WEFT_CONVERT(depot::Doors, [](depot::Doors doors) { return doors.to_string(); }, depot::Doors);
WEFT_CONVERT(
    depot::Plot, [](depot::Plot plot) { return std::get<0>(plot) * 100 + std::get<1>(plot); },
    [](int code) { return depot::Plot(code / 100, code % 100); });
WEFT_FIELDS(depot::Shift, second, first);
WEFT_CONVERT(
    std::chrono::seconds, [](std::chrono::seconds wait) { return std::to_string(wait.count()) + "s"; },
    [](const std::string& text) { return std::chrono::seconds{std::stoi(text)}; });

namespace depot {

inline weft::Schema make_schema() {
    weft::Schema schema;
    schema.resource<Depot>("depot");
    return schema;
}

inline weft::World make_world() {
    weft::World world;
    const Crew crew{world.spawn(), world.spawn()};
    world.set_resource(Depot{{3, "salt"}, crew, 0b0110, {12, 34}, {6, 18}, std::chrono::seconds{90}, {5}});
    return world;
}

}  // namespace depot
