#pragma once

// A world for one operation to fail in, and the types in it.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <weft/save.hpp>
#include <weft/weft.hpp>

#include <support/components.hpp>

#include "injector.hpp"

namespace faults {

using support::InSparseSet;
using support::InTable;
using weft::ChildOf;
using weft::Commands;
using weft::Entity;
using weft::World;

/// Owns memory, is counted, and can fail to be constructed or copied.
struct Token {
    static inline std::atomic<std::ptrdiff_t> living{0};

    Token() : Token('-') {}
    explicit Token(char letter) : text(24, letter) { arrive(); }
    Token(const Token& other) : text(other.text) { arrive(); }
    Token(Token&& other) noexcept : text(std::move(other.text)) { ++living; }
    Token& operator=(const Token&) = default;
    Token& operator=(Token&&) noexcept = default;
    ~Token() { --living; }

    std::string text;

private:
    static void arrive() {
        reach(Site::constructor);
        ++living;
    }
};

/// Tracked, so that it has marks and its removal is recorded.
template <class Kind>
struct Cargo {
    Token token;
};
/// Takes the fast paths, unless it has hooks.
template <class Kind>
struct Count {
    int value = 0;
};
/// A tag that a rig's world has not met.
template <class Kind>
struct Novel {};
/// Transient and tracked.
struct Glow {
    Token token;
};
/// The event, signal and resource.
struct Note {
    Token token;
};
/// A move remaps its handles on a duplicate.
struct Ledger {
    std::map<Entity, Token> entries;
};
/// Move-only and transient. A move remaps its handle in place, and first on a stand-in if it has a rule.
struct Tether {
    Tether() = default;
    explicit Tether(Entity entity) : to(entity) {}
    Tether(Tether&&) = default;
    Entity to;
};
/// A kind of link whose sources outlive their target.
struct Follows {};
/// A kind of link with many targets and no cycles.
struct Knows {};
/// A symmetric kind of link with data. A move remaps its handles on a duplicate.
struct Pact {
    Token token;
    std::map<Entity, int> shares{};
};
/// A kind of link with one target and data.
struct Lease {
    Token token;
};
/// Switchable and tracked.
template <class Kind>
struct Lamp {
    Token token;
};

WEFT_FIELDS(Token, text);
WEFT_FIELDS(Cargo<InTable>, token);
WEFT_FIELDS(Cargo<InSparseSet>, token);
WEFT_FIELDS(Count<InTable>, value);
WEFT_FIELDS(Count<InSparseSet>, value);
WEFT_FIELDS(Ledger, entries);
WEFT_FIELDS(Tether, to);
WEFT_FIELDS(Note, token);
WEFT_FIELDS(Pact, token, shares);
WEFT_FIELDS(Lease, token);
WEFT_FIELDS(Lamp<InTable>, token);
WEFT_FIELDS(Lamp<InSparseSet>, token);

}  // namespace faults

template <class Kind>
inline constexpr weft::Traits weft::traits<faults::Cargo<Kind>>{.sparse = Kind::sparse, .tracked = true};
template <class Kind>
inline constexpr weft::Traits weft::traits<faults::Count<Kind>>{.sparse = Kind::sparse};
template <class Kind>
inline constexpr weft::Traits weft::traits<faults::Novel<Kind>>{.sparse = Kind::sparse};
template <>
inline constexpr weft::Traits weft::traits<faults::Tether>{.transient = true};
template <>
inline constexpr weft::Traits weft::traits<faults::Glow>{.tracked = true, .transient = true};
template <class Kind>
inline constexpr weft::Traits weft::traits<faults::Lamp<Kind>>{
    .sparse = Kind::sparse, .tracked = true, .switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<faults::Knows>{.acyclic = true, .many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<faults::Pact>{
    .many = true, .symmetric = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<faults::Lease>{.data = true};

namespace faults {

/// Each has all that the one before has.
enum class Setup : std::uint8_t {
    /// The entities have no components, so every type is new.
    bare,
    /// They have components and links, and no array has room to spare.
    stocked,
    /// Every moment has hooks, the types have rules, and names are indexed.
    hooked,
    /// The operation is called by a signal's handler.
    nested
};

[[nodiscard]] const weft::Schema& schema();

/// Something to queue with `Commands::call`.
inline void command_site(World& /*world*/) {
    reach(Site::command);
}

struct Rig {
    explicit Rig(Setup its_setup);

    Setup setup;
    weft::App app{faulty_memory()};
    World& world = app.scene("main").world;
    weft::Schedule& schedule = app.scene("main").schedule;
    weft::Snapshot snapshot;
    weft::History history;

    /// `parent` has `child`, which has `grandchild`. `follower` follows `child`. `loner` has nothing.
    Entity parent = world.spawn();
    Entity child = world.spawn();
    Entity grandchild = world.spawn();
    Entity follower = world.spawn();
    Entity loner = world.spawn();
};

/// Gives a stocked rig lamps, and links that are many, symmetric or carry data, and a hooked one their hooks.
/// `parent` knows `child` and `follower`, and `child` knows `grandchild`. `child` has pacts with `parent`,
/// `grandchild` and itself, and a lease from `grandchild`. Both have lamps, of which one each is off.
void weave(Rig& rig);

}  // namespace faults
