#pragma once

// The general paths of the changes that a program makes to a world. Each checks for misuse, asks the rules,
// finds all its memory, and only then changes the storage and runs the hooks. They are compiled once, and
// know no user types.

#include <weft/storage/detail/storage.hpp>

namespace weft::detail {

class Despawner;
class Hooks;

/// The parts of a world that a change uses.
struct Mutator {
    Storage& storage;
    Hooks& hooks;
    Despawner& despawner;
};

// The values, one for each type of the pack, are moved from.
Entity spawn_values(Mutator& world, const Pack& pack, void* const* values);
void set_values(Mutator& world, Entity entity, const Pack& pack, void* const* values);
bool remove_types(Mutator& world, Entity entity, const Pack& pack);
bool despawn(Mutator& world, Entity entity);
/// The location must be that of a switchable value of the entity.
void switch_value(Mutator& world, Entity entity, Location location, bool on);
/// False, with nothing changed, if the entity lacks the type or is dead.
bool switch_type(Mutator& world, Entity entity, const TypeInfo& type, bool on);
[[noreturn]] WEFT_COLD void fail_switch(const Slots& slots, Entity entity, const TypeInfo& type, bool on);
/// If the kind carries data, the link's value is moved from `value`.
void link(Mutator& world, LinkKind kind, Entity source, Entity target, void* value = nullptr);
/// The same with the kind's default value, if it carries data.
void link_by_type(Mutator& world, const TypeInfo& kind, Entity source, Entity target);
bool unlink(Mutator& world, const TypeInfo& kind, Entity source);
bool unlink(Mutator& world, const TypeInfo& kind, Entity source, Entity target);
void send_value(Storage& storage, const TypeInfo& type, void* event);

}  // namespace weft::detail
