#pragma once

// A game with every kind of state and field, in two versions. The corpus holds its files.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <weft/save.hpp>

namespace fuzz {

struct Spot {
    float x = 0, y = 0;
};
WEFT_FIELDS(Spot, x, y);

enum class Mood : std::int8_t { grim = -1, calm, glad };
WEFT_ENUM(Mood, grim, calm, glad);

struct Even {
    std::uint16_t number = 0;
    friend bool operator<(Even a, Even b) { return a.number < b.number; }
};
inline std::uint16_t number_of(const Even& even) {
    return even.number;
}
inline weft::Result<Even> even_from(std::uint16_t number) {
    if (number % 2 != 0) return weft::Error{"it is odd."};
    return Even{number};
}
WEFT_CONVERT(Even, number_of, even_from);

struct Branch {
    std::vector<Branch> twigs;
};
WEFT_FIELDS(Branch, twigs);

struct Kit {
    std::string text;
    std::int64_t big = 0;
    double real = 0;
    std::array<bool, 2> flags{};
    std::vector<bool> bits;
    std::vector<Spot> route;
    std::optional<std::optional<Mood>> mood;
    std::optional<weft::Entity> pal;
    std::map<std::string, Even> named;
    std::map<Mood, std::uint8_t> moods;
    std::map<Even, std::vector<std::int16_t>> evens;
    std::map<weft::Entity, float> grudges;
    Branch tree;
};
WEFT_FIELDS(Kit, text, big, real, flags, bits, route, mood, pal, named, moods, evens, grudges, tree);

/// The present version.
const weft::Schema& schema();

/// A world in mid-play.
weft::World make_world();
/// A save of the first version, which needs migrations, renames and moves between tables and sparse sets.
std::string old_save(bool as_json);

std::vector<weft::Entity> everyone_in(const weft::World& world);

/// Runs systems on the world, spawns into it and despawns from it, whatever it holds.
void play(weft::World& world);

}  // namespace fuzz
