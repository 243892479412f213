#pragma once

#include <cstdint>
#include <span>

#include <weft/base/held.hpp>
#include <weft/query/filters.hpp>
#include <weft/storage/type_table.hpp>
#include <weft/storage/values.hpp>

namespace weft {
namespace detail {

class Resources;

/// Where a resource is, or will be. Systems hold on to it.
struct ResourceSlot {
    ResourceSlot(const Resources& its_owner, Memory& memory, const TypeInfo& type)
        : held(memory, &type), owner(its_owner) {}

    /// The owner's value, else the app's. An error if neither has one.
    [[nodiscard]] void* require() const { return value != nullptr ? value : require_shared(); }
    [[nodiscard]] void* require_shared() const;
    /// As `require`, with null in place of the error.
    [[nodiscard]] void* find() const;

    /// Whether the owner has a value of its own here. `Time` is only pointed to, so it does not count.
    [[nodiscard]] bool is_filled() const { return value != nullptr && !held.empty(); }

    /// Null while there is none. Usually points into `held`.
    void* value = nullptr;
    /// A value that was removed stays here, unseen, until the last of its `holders` has returned.
    Values held;
    /// How many running functions have it as a `Res` and could remove it.
    std::size_t holders = 0;
    const Resources& owner;
    std::uint64_t arrival = 0;
};

/// The resources of a world or an app.
class Resources {
public:
    explicit Resources(Memory& memory);
    ~Resources();

    ResourceSlot& slot(const TypeInfo& type);
    [[nodiscard]] std::span<const Owned<ResourceSlot>> slots() const { return slots_.all(); }

    /// The value here, else in `shared`, else null.
    [[nodiscard]] void* find(const TypeInfo& type) const;
    /// As `find`, with an error in place of null.
    [[nodiscard]] void* require(const TypeInfo& type) const;

    /// Moves from `value`. One that is already there is replaced in place.
    void* set(const TypeInfo& type, void* value);
    template <Component T>
    T& set_large(const Box<T>& value) {
        return *static_cast<T*>(set(*type_info<T>, std::addressof(static_cast<T&>(value))));
    }
    /// Takes in the value that was just put into the slot's `held`.
    void note_arrival(ResourceSlot& filled) noexcept;
    bool remove(const TypeInfo& type);
    /// Destroys the values, the latest first.
    void clear() noexcept;

    /// Counts the values that have arrived, here or in `shared`.
    [[nodiscard]] std::uint64_t arrivals() const {
        return arrivals_ + (shared != nullptr ? shared->arrivals_ : 0);
    }

    /// The app's.
    const Resources* shared = nullptr;

private:
    TypeTable<ResourceSlot> slots_;
    Memory& memory_;
    std::uint64_t arrivals_ = 0;
};

[[noreturn]] WEFT_COLD void fail_absent_resource(const TypeInfo& type);

}  // namespace detail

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
