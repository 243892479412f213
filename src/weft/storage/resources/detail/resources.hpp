#pragma once

// A resource is a world's, or an app's, one value of a type. Each type gets a slot that never moves, so a
// system looks it up once and then sees the value come and go. A world falls back on the resources of its
// app.

#include <cstdint>
#include <span>

#include <weft/base/detail/held.hpp>
#include <weft/storage/memory/detail/type_table.hpp>
#include <weft/storage/memory/detail/values.hpp>

namespace weft::detail {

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

}  // namespace weft::detail
