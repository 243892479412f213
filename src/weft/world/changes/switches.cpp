// Switching a component off and on in general: with the check for a running loop, the change mark and the
// hooks. No value moves, so nothing here needs memory but the hooks.

#include <weft/storage/detail/misuse.hpp>
#include <weft/world/changes/detail/mutator.hpp>
#include <weft/world/reactions/private/hooks.hpp>

namespace weft::detail {
namespace {

std::string_view call_for(bool on) {
    return on ? "switch_on" : "switch_off";
}

std::string describe_switch(Entity entity, const TypeInfo& type, bool on) {
    const TypeInfo* const types[] = {&type};
    return describe_call(call_for(on), types, entity);
}

}  // namespace

void switch_value(Mutator& world, Entity entity, Location location, bool on) {
    Storage& storage = world.storage;
    const Column& column = *location.column;
    if (storage.locks != 0) storage.refuse(describe_switch(entity, *column.type, on), call_for(on));
    if (location.is_on() == on) return;
    HookRun run{world.hooks};
    run.note_matches({&entity, 1});
    if (!on) run.add_coming_unmatches(entity, {.lost = {&column.store, 1}});
    run.call_added();
    column.set_off(location.row, !on);
    if (on && column.changed != nullptr) column.mark(location.row, storage.clock.now);
    run.add_match_changes(entity);
    run.finish();
}

bool switch_type(Mutator& world, Entity entity, const TypeInfo& type, bool on) {
    const Location location = world.storage.locate(entity, type);
    if (location) switch_value(world, entity, location, on);
    return static_cast<bool>(location);
}

void fail_switch(const Slots& slots, Entity entity, const TypeInfo& type, bool on) {
    if (slots.find(entity) == nullptr)
        fail({describe_switch(entity, type, on), ": ", why_dead(slots, entity), ". Check alive() first."});
    fail({describe_switch(entity, type, on), ": the entity has no ", type.name, ". Check has() first."});
}

}  // namespace weft::detail
