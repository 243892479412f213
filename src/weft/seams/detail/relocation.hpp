#pragma once

// The seam for entities that change worlds and live on. Neither world may take that for a death or a birth,
// so hooks stay silent and each value keeps the age of its change marks.

#include <cstdint>
#include <span>
#include <string_view>

#include <weft/seams/detail/merge.hpp>

namespace weft::detail {

/// How far a world's change counter has moved on since a tracked value was added, and since it last changed.
struct ChangeAge {
    std::uint64_t added = 0;
    std::uint64_t changed = 0;
};

/// The living entity must have the type, which must be tracked.
[[nodiscard]] ChangeAge change_age(const World& world, Entity entity, const TypeInfo& type);

/// While it lasts, changes to the world run no rule or hook and record no removal, unless the type is
/// transient.
class Relocation {
public:
    /// Reports misuse in the name of `call` if the world is locked.
    Relocation(World& world, std::string_view call);
    Relocation(const Relocation&) = delete;
    Relocation& operator=(const Relocation&) = delete;
    ~Relocation();

    /// Replaces the value and the switch. False if the living entity lacks the type.
    bool overwrite(Entity entity, const MergeValue& value) const noexcept;
    /// The reverse of `change_age`. An age from before this world's start counts as that start.
    void set_change_age(Entity entity, const TypeInfo& type, ChangeAge age) const noexcept;
    /// Ends exactly these living entities, all of them or none.
    void remove(std::span<const Entity> entities) const;

private:
    World& world_;
    bool was_relocating_;
};

}  // namespace weft::detail
