#pragma once

// Components made of the standard library's ordinary types, described with no conversion. The frozen saves of
// format 2 hold them, so their fields must not change.

#include <bitset>
#include <chrono>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>

#include <weft/reflect/fields.hpp>

namespace ordinary {

struct Idle {
    friend bool operator==(Idle, Idle) = default;
};

struct Move {
    int x = 0;
    int speed = 1;
    friend bool operator==(Move, Move) = default;
};
WEFT_FIELDS(Move, x, speed);

struct Attack {
    weft::Entity target{};
    friend bool operator==(Attack, Attack) = default;
};
WEFT_FIELDS(Attack, target);

using Order = std::variant<Idle, Move, Attack>;
WEFT_VARIANT(Order, Move, Attack, Idle);

struct Squad {
    std::deque<Order> orders{};
    std::set<weft::Entity> seen{};
    std::bitset<3> perks{};
    std::tuple<int, std::string> banner{};
    unsigned rank : 3 = 0;
    friend bool operator==(const Squad&, const Squad&) = default;
};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // For the bit-fields: see docs/saves.md.
WEFT_FIELDS(Squad, orders, seen, perks, banner, rank);
#pragma GCC diagnostic pop

template <class Unit>
struct Timer {
    Unit left{};
    friend bool operator==(const Timer&, const Timer&) = default;
};
WEFT_TEMPLATE_FIELDS((class Unit), (Timer<Unit>), left);

enum class Stance : std::uint8_t { hold, roam, flee };
WEFT_ENUM(Stance, hold, roam, flee);

/// Has the types that a `Squad` lacks.
struct Camp {
    std::pair<std::int16_t, bool> gate{};
    std::list<std::string> log{};
    std::multiset<int> rolls{};
    std::multimap<std::string, int> debts{};
    Timer<std::chrono::milliseconds> watch{};
    std::chrono::duration<float> rest{};
    weft::InlineVector<weft::Entity, 2> guards{};
    std::variant<std::monostate, int, std::string> loot{};
    std::int8_t slope : 4 = 0;
    bool lit : 1 = false;
    Stance stance : 2 = Stance::hold;
    friend bool operator==(const Camp&, const Camp&) = default;
};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // For the bit-fields: see docs/saves.md.
WEFT_FIELDS(Camp, gate, log, rolls, debts, watch, rest, guards, loot, slope, lit, stance);
#pragma GCC diagnostic pop

inline Squad full_squad(weft::Entity first, weft::Entity second) {
    return {{Move{4, 2}, Attack{second}, Idle{}}, {first, second}, 0b110, {7, "wolves"}, 5};
}

inline Camp full_camp(weft::Entity guard) {
    Camp camp{.gate = {-3, true},
              .log = {"dawn", "dusk"},
              .rolls = {6, 1, 6},
              .debts = {{"ada", 9}, {"ada", 2}, {"bo", 4}},
              .watch = {std::chrono::milliseconds{1500}},
              .rest = std::chrono::duration<float>{0.5F},
              .guards = {guard},
              .loot = "gold",
              .slope = -8,
              .lit = true};
    camp.stance = Stance::flee;
    return camp;
}

}  // namespace ordinary
