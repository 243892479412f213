#pragma once

#include <type_traits>

#include <weft/base/traits.hpp>

namespace weft::detail {

template <class Return, bool Const, class... Parameters>
struct SignatureOf {
    using Result = Return;
    using Params = List<Parameters...>;
    /// Whether a call leaves the callable as it was.
    static constexpr bool is_const = Const;
};

template <class Pointer>
struct PointerSignature {};
template <class R, class... Ps, bool Noexcept>
struct PointerSignature<R (*)(Ps...) noexcept(Noexcept)> : SignatureOf<R, true, Ps...> {};
template <class R, class C, class... Ps, bool Noexcept>
struct PointerSignature<R (C::*)(Ps...) noexcept(Noexcept)> : SignatureOf<R, false, Ps...> {};
template <class R, class C, class... Ps, bool Noexcept>
struct PointerSignature<R (C::*)(Ps...) const noexcept(Noexcept)> : SignatureOf<R, true, Ps...> {};

/// The one signature of a function pointer, lambda or function object.
template <class F>
struct Signature : std::conditional_t<std::is_pointer_v<F>, PointerSignature<F>, List<>> {};
template <class F>
    requires requires { &F::operator(); }
struct Signature<F> : PointerSignature<decltype(&F::operator())> {};

template <class F>
concept HasSignature = requires { typename Signature<std::decay_t<F>>::Params; };

/// A free function as a type, so that calls to it can be inlined.
template <auto Function, class Params = typename Signature<decltype(Function)>::Params>
struct Direct;
template <auto Function, class... Ps>
struct Direct<Function, List<Ps...>> {
    decltype(auto) operator()(Ps... arguments) const { return Function(static_cast<Ps&&>(arguments)...); }
};

}  // namespace weft::detail
