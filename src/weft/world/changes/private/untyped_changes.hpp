#pragma once

// The changes that `World` and `Commands` make with types that are chosen at run time. A typed call gets its
// values as parameters of its own. These first take theirs into `OwnValues`, and then join the general paths.

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <weft/reflect/private/defined_type.hpp>
#include <weft/reflect/untyped_value.hpp>
#include <weft/world/changes/detail/mutator.hpp>

namespace weft::detail {

/// The value's type. Fails if the value cannot be had in the way that it asks for.
const TypeInfo& require_obtainable(std::string_view call, const UntypedValue& given);
/// Fails unless one entity can have all of these as components.
void require_components(std::string_view call, std::span<const UntypedValue> given);
/// The traits of a kind of link. They fail unless it carries data, or unless it has one target.
LinkTraits require_data(std::string_view call, const TypeInfo& kind);
void require_one_target(const TypeInfo& kind);
/// Fails unless the type is switchable.
const TypeInfo& require_switchable(std::string_view call, TypeId type);
/// Builds `count` values in uninitialised memory, as copies, by moving or as defaults: all of them or none.
void obtain_values(const UntypedValue& given, void* place, std::size_t count);

/// Values that were taken from a caller, in memory that somebody else owns. It keeps their types alive.
class OwnValues {
public:
    struct Item {
        SharedType type;
        void* value;
    };

    /// How many bytes of any alignment they need. Fails unless all are obtainable.
    [[nodiscard]] static std::size_t room_for(std::string_view call, std::span<const UntypedValue> given);

    OwnValues(std::span<const UntypedValue> given, void* room);
    OwnValues(OwnValues&& other) noexcept : items_(std::exchange(other.items_, {})) {}
    ~OwnValues();

    [[nodiscard]] std::span<const Item> items() const { return items_; }

private:
    OwnValues() = default;

    std::span<Item> items_;
};

/// `OwnValues` for the length of a call. Most need no allocation.
class CallValues {
public:
    CallValues(Memory& memory, std::string_view call, std::span<const UntypedValue> given)
        : own_(given, find_room(memory, OwnValues::room_for(call, given))) {}

    [[nodiscard]] std::span<const OwnValues::Item> items() const { return own_.items(); }

private:
    [[nodiscard]] void* find_room(Memory& memory, std::size_t size);

    std::array<std::byte, 512> small_;
    Buffer large_;
    OwnValues own_;
};

// The values are moved from.
Entity spawn_items(Mutator& world, std::span<const OwnValues::Item> items);
void set_items(Mutator& world, std::string_view call, Entity entity, std::span<const OwnValues::Item> items);
void link_item(Mutator& world, Entity source, Entity target, const OwnValues::Item& item);
void send_item(Storage& storage, const OwnValues::Item& item);

std::vector<Entity> spawn_arrays(Mutator& world, std::size_t count, std::span<const UntypedValue> arrays);
bool remove_type(Mutator& world, Entity entity, const TypeInfo& type);

}  // namespace weft::detail
