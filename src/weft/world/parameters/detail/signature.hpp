#pragma once

// Checks the signatures of systems, conditions and hooks, and makes their routines. A routine is a constant
// per callable type: a list of its parameters, and one function that fetches the arguments and calls it. All
// that uses a routine is compiled once.

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <weft/base/result.hpp>
#include <weft/world/parameters/detail/parameters.hpp>

namespace weft::detail {

/// What a callable is used as.
enum class Use : std::uint8_t { system, condition, loop, hook, rule, handler };

template <class P>
constexpr bool observes_changes() {
    if constexpr (Param<P>::info.source == Source::query) {
        for (const Term& term : Param<P>::info.query->terms) {
            if (reads_marks(term.kind)) return true;
        }
    }
    return TermOf<typename Param<P>::Term>::observes;
}

/// What a list of parameters asks for, taken together.
template <class... Ps>
struct Takes {
    static constexpr bool any([[maybe_unused]] Source source) {
        return ((Param<Ps>::info.source == source) || ...);
    }

    static constexpr bool rows = any(Source::row);
    static constexpr bool readers = any(Source::reader) || any(Source::removals);
    static constexpr bool memory = readers || any(Source::local) || (observes_changes<Ps>() || ...);
    static constexpr bool writes = (Param<Ps>::info.writes || ...);
    static constexpr bool whole_world =
        ((Param<Ps>::info.source == Source::world && Param<Ps>::info.writes) || ...);
    static constexpr bool only_values =
        ((Param<Ps>::info.source == Source::row || Param<Ps>::info.source == Source::resource) && ...);
};

template <Use TheUse, class... Ps>
constexpr bool check_signature() {
    using It = Takes<Ps...>;
    constexpr bool reacts = TheUse == Use::hook || TheUse == Use::rule || TheUse == Use::handler;
    if constexpr (!(Param<Ps>::valid && ...)) {
        return false;
    } else if constexpr (TheUse == Use::loop && !It::rows) {
        static_assert(never<Ps...>, "world.each() needs a function that takes a component or an Entity.");
    } else if constexpr ((reacts || TheUse == Use::condition) && It::rows) {
        static_assert(
            never<Ps...>,
            "Conditions, hooks and handlers do not run once per entity, so they cannot take further "
            "components. Take a Query or a Res.");
    } else if constexpr ((reacts || TheUse == Use::loop) && It::memory) {
        static_assert(
            never<Ps...>,
            "Local, event readers, Added, Changed and Removed remember the last run, so they need a "
            "system in a Schedule. For changes, a Query that you keep also works.");
    } else if constexpr ((TheUse == Use::condition || TheUse == Use::rule) && It::writes) {
        static_assert(never<Ps...>, "A condition or rule only reads. Make its Res, Query and World const.");
    } else if constexpr (It::rows && It::readers) {
        static_assert(
            never<Ps...>,
            "A system that takes components runs once per entity, and not at all if none matches, so "
            "it cannot read events. Take a Query beside the reader instead.");
    } else if constexpr ((It::rows || TheUse == Use::hook) && It::whole_world) {
        static_assert(never<Ps...>,
                      "World& cannot be used inside a loop or a hook. Take Commands& to change the world, or "
                      "const World& to read it.");
    } else {
        return true;
    }
    return false;
}

template <class F>
constexpr bool check_callable() {
    static_assert(HasSignature<F>,
                  "Weft reads a function's parameters to see what it touches, so it needs one signature: no "
                  "auto parameters, templates or overloads.");
    return HasSignature<F>;
}

template <class... Ps>
inline constexpr std::array<Parameter, sizeof...(Ps)> parameters_of{Param<Ps>::info...};

/// Makes the routine of a system, a condition or the function of `World::each`.
template <Use TheUse, class F, class Params = typename Signature<F>::Params>
struct Runner;

template <Use TheUse, class F, class... Ps>
struct Runner<TheUse, F, List<Ps...>> {
    template <std::size_t... Is>
    WEFT_INLINE static bool run(F& function, [[maybe_unused]] const Call& call, std::index_sequence<Is...>) {
        if constexpr (Takes<Ps...>::rows) {
            using Form = QueryShape<typename Param<Ps>::Term...>;
            constexpr bool vectorises =
                Form::vectorises && Takes<Ps...>::only_values && !std::is_pointer_v<F>;
            each_match<Form, vectorises,
                       Takes<Ps...>::only_values && (std::is_empty_v<F> || std::is_pointer_v<F>)>(
                *call.rows, call.window.since, call.piece, function, Param<Ps>::fetch(call, Is)...);
        } else if constexpr (TheUse == Use::condition) {
            return function(Param<Ps>::fetch(call, Is).peek({})...);
        } else {
            function(Param<Ps>::fetch(call, Is).peek({})...);
        }
        return true;
    }

    WEFT_ONE_COPY static bool call(void* callable, const Call& call) {
        if constexpr (Takes<Ps...>::any(Source::world) && !Takes<Ps...>::rows) {
            const ResourceHold hold{parameters_of<Ps...>, call};
            return run(*static_cast<F*>(callable), call, std::index_sequence_for<Ps...>{});
        } else {
            return run(*static_cast<F*>(callable), call, std::index_sequence_for<Ps...>{});
        }
    }

    static constexpr Routine make() {
        using Returned = typename Signature<F>::Result;
        constexpr bool returns_well =
            std::is_same_v<Returned, std::conditional_t<TheUse == Use::condition, bool, void>>;
        static_assert(returns_well,
                      "A system returns void, since nothing would read its result, and a condition bool.");
        Routine routine;
        routine.captures = !std::is_empty_v<F> && !std::is_pointer_v<F>;
        if constexpr (returns_well && check_signature<TheUse, Ps...>()) {
            routine.parameters = parameters_of<Ps...>;
            if constexpr (Takes<Ps...>::rows) routine.rows = &spec_of<typename Param<Ps>::Term...>;
            routine.call = &call;
            routine.mutates_captures = routine.captures && !Signature<F>::is_const;
        }
        return routine;
    }
};

template <Use TheUse, class F>
inline constexpr Routine routine_of = Runner<TheUse, F>::make();

template <Use TheUse, class F>
Callback make_callback([[maybe_unused]] F callable) {
    if constexpr (check_callable<F>()) {
        return {AnyCallable{std::in_place, std::move(callable)}, &routine_of<TheUse, F>};
    } else {
        return {};
    }
}

/// Calls `invoke`, and returns what a condition or rule has decided. For any other use, that is true.
template <Use TheUse, class Invoke>
bool verdict_of([[maybe_unused]] const Call& call, Invoke invoke) {
    if constexpr (TheUse != Use::rule && TheUse != Use::condition) {
        invoke();
        return true;
    } else if constexpr (TheUse == Use::rule && std::is_same_v<decltype(invoke()), Result<>>) {
        const auto verdict = invoke();
        if (!verdict) *call.refusal = verdict.error().message;
        return static_cast<bool>(verdict);
    } else {
        static_assert(
            std::is_same_v<decltype(invoke()), bool>,
            "A rule returns bool, or weft::Result<> to say why it refuses. A condition returns bool.");
        return invoke();
    }
}

/// The routine of a hook, rule or handler, which takes `Leading` and then `Extras`. `First` is the index in
/// `Call::leading` of the first.
template <Use TheUse, class F, std::size_t First, class Leading, class Extras>
struct Reactor;

template <Use TheUse, class F, std::size_t First, class... Ls, class... Ps>
struct Reactor<TheUse, F, First, List<Ls...>, List<Ps...>> {
    template <std::size_t... Js, std::size_t... Is>
    static decltype(auto) run(F& function, const Call& call, std::index_sequence<Js...>,
                              std::index_sequence<Is...>) {
        return function(*static_cast<Ls*>(call.leading[First + Js])...,
                        Param<Ps>::fetch(call, Is).peek({})...);
    }

    static bool call(void* callable, const Call& call) {
        return verdict_of<TheUse>(call, [&] {
            return run(*static_cast<F*>(callable), call, std::index_sequence_for<Ls...>{},
                       std::index_sequence_for<Ps...>{});
        });
    }

    static constexpr Routine routine{.parameters = parameters_of<Ps...>, .call = &call};
};

template <std::size_t Count, class Params>
struct Drop {
    using Rest = Params;
};
template <std::size_t Count, class P, class... Ps>
    requires(Count > 0)
struct Drop<Count, List<P, Ps...>> : Drop<Count - 1, List<Ps...>> {};

/// The parameters of `F` after the first `Count`. A generic lambda has none.
template <class F, std::size_t Count>
struct ExtrasOf : Drop<0, List<>> {};
template <HasSignature F, std::size_t Count>
struct ExtrasOf<F, Count> : Drop<Count, typename Signature<F>::Params> {};

template <class F, class... Ls, class... Ps>
constexpr bool leads_with(List<Ls...>, List<Ps...>) {
    return std::is_invocable_v<F&, Ls&..., Ps...>;
}

/// Whether `F` takes the leading arguments.
template <class F, class... Ls>
inline constexpr bool reacts_to = leads_with<F>(List<Ls...>{}, typename ExtrasOf<F, sizeof...(Ls)>::Rest{});

template <Use TheUse, std::size_t First, class... Ls, class F>
Callback make_reaction([[maybe_unused]] F callable) {
    return [&]<class... Ps>(List<Ps...>) -> Callback {
        if constexpr (!reacts_to<F, Ls...>) {
            static_assert(
                never<F>,
                "The function has the wrong leading parameters. on_add and on_remove give (Entity, T&), "
                "on_set (Entity, const T& old, T& now), on_link and on_unlink (Entity source, Entity "
                "target), on_match and on_unmatch (Entity), and validate and connect (const T&). An "
                "immutable T is always const.");
        } else if constexpr (check_signature<TheUse, Ps...>()) {
            return {AnyCallable{std::in_place, std::move(callable)},
                    &Reactor<TheUse, F, First, List<Ls...>, List<Ps...>>::routine};
        }
        return {};
    }(typename ExtrasOf<F, sizeof...(Ls)>::Rest{});
}

}  // namespace weft::detail
