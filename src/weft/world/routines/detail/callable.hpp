#pragma once

// Reads the parameters of a function or lambda at compile time, and owns one without knowing its type. A
// callable must have exactly one signature, since that is how Weft learns what it touches.

#include <type_traits>
#include <utility>

#include <weft/reflect/type.hpp>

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
    WEFT_INLINE typename Signature<decltype(Function)>::Result operator()(Ps... arguments) const {
        return Function(static_cast<Ps&&>(arguments)...);
    }
};

/// Owns a callable of any type. Whoever calls it knows the type.
class AnyCallable {
public:
    AnyCallable() = default;
    template <class F>
    explicit AnyCallable(std::in_place_t, F callable) {
        if constexpr (is_tag<F>) {
            object_ = tag_value<F>();
        } else {
            object_ = new F(std::move(callable));
            destroy_ = [](void* object) { delete static_cast<F*>(object); };
        }
    }
    AnyCallable(AnyCallable&& other) noexcept
        : object_(std::exchange(other.object_, nullptr)), destroy_(std::exchange(other.destroy_, nullptr)) {}
    AnyCallable& operator=(AnyCallable other) noexcept {
        std::swap(object_, other.object_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~AnyCallable() {
        if (destroy_ != nullptr) destroy_(object_);
    }

    [[nodiscard]] void* get() const { return object_; }

private:
    void* object_ = nullptr;
    void (*destroy_)(void*) = nullptr;
};

}  // namespace weft::detail
