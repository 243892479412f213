#pragma once

// Makes a `Callback` of an untyped function and its access list. From there on, schedules and hooks cannot
// tell it from a typed one.

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <weft/world/parameters/access_list.hpp>
#include <weft/world/parameters/detail/signature.hpp>

namespace weft::detail {

struct UntypedFunction {
    AnyCallable callable;
    /// Takes the function's first arguments from `Call::leading`.
    bool (*call)(void* callable, const Call& call, const UntypedContext& context);
    Use use;
    bool takes_chunk;
    bool mutates_captures;
};

/// Fails, naming the call, if the list has what a function of that use may not take.
[[nodiscard]] Callback make_untyped_callback(std::string_view call, const AccessList& access,
                                             UntypedFunction function);

/// Whether `F` takes these arguments, with or without a context after them.
template <class F, class... Ls>
inline constexpr bool takes_untyped =
    std::is_invocable_v<F&, Ls..., const UntypedContext&> || std::is_invocable_v<F&, Ls...>;

/// A pointer to a value is passed as it is. Anything else is what the pointer points to.
template <class L>
L leading_as(void* pointer) {
    if constexpr (std::is_pointer_v<L>) {
        return pointer;
    } else {
        return *static_cast<std::remove_reference_t<L>*>(pointer);
    }
}

template <Use TheUse, class F, class... Ls, std::size_t... Is>
bool call_untyped(F& function, const Call& call, const UntypedContext& context,
                  [[maybe_unused]] std::size_t first, std::index_sequence<Is...>) {
    const auto invoke = [&] {
        if constexpr (std::is_invocable_v<F&, Ls..., const UntypedContext&>) {
            return function(leading_as<Ls>(call.leading[first + Is])..., context);
        } else {
            return function(leading_as<Ls>(call.leading[first + Is])...);
        }
    };
    if constexpr (TheUse == Use::system && sizeof...(Ls) != 0 && !std::is_pointer_v<F>) {
        once_for_run(invoke, leading_as<const UntypedChunk&>(call.leading[0]).size());
        return true;
    } else {
        return verdict_of<TheUse>(call, invoke);
    }
}

/// `Ls` are the function's first parameters.
template <Use TheUse, class... Ls, class F>
UntypedFunction erase_function(F function) {
    static_assert(
        takes_untyped<F, Ls...>,
        "The untyped function has the wrong parameters. A per-entity system takes (const "
        "UntypedChunk&), on_add and on_remove (Entity, void*), on_set (Entity, const void* old, void* "
        "now), on_link and on_unlink (Entity, Entity), on_match and on_unmatch (Entity), validate (Entity, "
        "const void*) and connect "
        "(const void*). After those, any may take a const UntypedContext&.");
    const auto call = [](void* erased, const Call& its_call, const UntypedContext& context) {
        // A signal has no entity before it.
        return call_untyped<TheUse, F, Ls...>(*static_cast<F*>(erased), its_call, context,
                                              TheUse == Use::handler ? 1 : 0,
                                              std::index_sequence_for<Ls...>{});
    };
    return {AnyCallable{std::in_place, std::move(function)}, call, TheUse,
            TheUse == Use::system && sizeof...(Ls) != 0, !takes_untyped<const F, Ls...>};
}

}  // namespace weft::detail
