#pragma once

// The one list of what a world's state consists of. The flat state and a save's document each have a part for
// every kind in it, and whatever copies, checks, saves, loads, hashes or compares state has an overload for
// every kind. To add a kind, put it at the end of the list, and the compiler names each place that lacks it.

#include <concepts>

namespace weft::detail {

/// Each kind is an empty tag, which chooses an overload or a specialisation.
namespace state {
struct Types {};         ///< The types that the other kinds refer to.
struct Clocks {};        ///< The simulation's time and the change counter.
struct Slots {};         ///< Which entities are alive, and which handles the next spawns will get.
struct Tables {};        ///< The components in tables, and the order of the tables and their rows.
struct Sets {};          ///< The components in sparse sets, and their order.
struct Links {};         ///< The links between entities.
struct Removals {};      ///< The entities that have lost a tracked component, as `Removed` reports them.
struct Resources {};     ///< The resources, apart from `Time`.
struct Events {};        ///< The events that the simulation still keeps.
struct Systems {};       ///< Each simulation system's last run, `Local`s and positions in events.
struct TargetOrders {};  ///< The order of each entity's targets, for the kinds of link that have many.
struct LinkValues {};    ///< The data that links carry.
struct Switches {};      ///< Which components are switched off.
}  // namespace state

/// Lets several kinds share an overload, as in `void hash(OneOf<state::Types, state::Sets> auto) {}`. Always
/// name them: an overload for any kind would hide the next one from the compiler.
template <class Kind, class... Kinds>
concept OneOf = (std::same_as<Kind, Kinds> || ...);

template <class... Kinds>
struct KindList {
    /// Has the members of `Part<Kind>` for every kind.
    template <template <class> class Part>
    struct Parts : Part<Kinds>... {};

    /// Calls `visit(Kind{})` for every kind, until a call returns false. The tags in `First` go first, in the
    /// order given, and the remaining kinds follow in the order of the list.
    template <class... First, class Visit>
    static bool all(Visit&& visit) {
        return (visit(First{}) && ...) && ((OneOf<Kinds, First...> || visit(Kinds{})) && ...);
    }

    /// As `all`, for a visitor that cannot fail.
    template <class... First, class Visit>
    static void each(Visit&& visit) {
        all<First...>([&](auto kind) {
            visit(kind);
            return true;
        });
    }
};

/// This is also the order of a binary save's sections, so it must not change. `Types` comes first, so that
/// the types outlive their values.
using StateKinds = KindList<state::Types, state::Clocks, state::Slots, state::Tables, state::Sets,
                            state::Links, state::Removals, state::Resources, state::Events, state::Systems,
                            state::TargetOrders, state::LinkValues, state::Switches>;

/// Whether a struct that derives from `Parts` has added a member, which no visitor would know of. The first
/// pair of braces initialises the base, so the second compiles only if there is such a member.
template <class Whole>
concept HasOwnMember = requires { Whole{{}, {}}; };

}  // namespace weft::detail
