#pragma once

// The parameters that give a system one value: a resource of the world or its app, or a value of its own.

#include <memory>
#include <type_traits>

#include <weft/query/filters.hpp>
#include <weft/storage/resources/detail/resources.hpp>

namespace weft {

/// A parameter that gives a system a resource: the world's, else the app's. `Res<const T>` only reads.
/// If there is none when the system runs, that is an error.
template <class T>
class Res {
public:
    /// The resource's type, const if it is immutable.
    using Value = detail::Accessed<T>;

    /// Refers to any value, which lets a test call a system directly.
    explicit Res(Value& value) : value_(std::addressof(value)) {}
    /// A `Res<T>` can be passed on as a `Res<const T>`.
    template <class Mutable>
        requires std::is_same_v<const Mutable, T> && (!std::is_const_v<Mutable>)
    Res(Res<Mutable> other) : value_(other.operator->()) {}

    /// The resource.
    Value& operator*() const { return *value_; }
    /// A member of the resource.
    Value* operator->() const { return value_; }

private:
    Value* value_;
};

/// A parameter that gives a system a resource that may be absent. Test it first: `if (wind) drift(*wind);`
template <class T>
class Optional<Res<T>> {
public:
    /// The resource's type, const if it is immutable.
    using Value = typename Res<T>::Value;

    /// Refers to any value, or to none, which lets a test call a system directly.
    explicit Optional(Value* value = nullptr) : value_(value) {}

    /// Whether the world or its app has the resource.
    explicit operator bool() const { return value_ != nullptr; }
    /// The resource. An error if there is none.
    Value& operator*() const { return *operator->(); }
    /// A member of the resource. An error if there is none.
    Value* operator->() const {
        if (value_ == nullptr) detail::fail_absent_resource(*detail::type_info<T>);
        return value_;
    }

private:
    Value* value_;
};

/// A parameter that gives a system a value of its own, which starts as `T{}` and is kept in the world
/// under the system's name.
template <class T>
class Local {
public:
    /// Refers to any value, which lets a test call a system directly.
    explicit Local(T& value) : value_(std::addressof(value)) {}

    /// The value.
    T& operator*() const { return *value_; }
    /// A member of the value.
    T* operator->() const { return value_; }

private:
    T* value_;
};

}  // namespace weft
