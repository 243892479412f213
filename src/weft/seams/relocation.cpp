// A relocation takes the general paths of every other change, with the world's hooks told to stay silent.

#include <weft/seams/detail/relocation.hpp>

#include <algorithm>

#include <weft/world/private/core.hpp>

namespace weft::detail {

ChangeAge change_age(const World& world, Entity entity, const TypeInfo& type) {
    const Storage& storage = core_of(world).storage;
    const auto [column, row] = storage.locate(entity, type);
    const std::uint64_t now = counter_of(storage.clock.now);
    return {now - counter_of(column->added[row]), now - counter_of(column->changed[row])};
}

Relocation::Relocation(World& world, std::string_view call)
    : world_(world), was_relocating_(core_of(world).hooks.relocating) {
    core_of(world).storage.require_unlocked(call);
    core_of(world).hooks.relocating = true;
}

Relocation::~Relocation() {
    core_of(world_).hooks.relocating = was_relocating_;
}

bool Relocation::overwrite(Entity entity, const MergeValue& value) const noexcept {
    Storage& storage = core_of(world_).storage;
    const Location place = storage.locate(entity, *value.type);
    if (!place) return false;
    if (value.type->size != 0 || value.type->traits.tracked) storage.overwrite(entity, place, value.value);
    if (value.type->traits.switchable) place.column->set_off(place.row, value.off);
    return true;
}

// Marks only ever get earlier here, so the bounds above them stay right.
void Relocation::set_change_age(Entity entity, const TypeInfo& type, ChangeAge age) const noexcept {
    const Storage& storage = core_of(world_).storage;
    const auto [column, row] = storage.locate(entity, type);
    const std::uint64_t now = counter_of(storage.clock.now);
    const auto mark_of = [&](std::uint64_t its_age) { return tick_of(now - std::min(its_age, now - 1)); };
    column->added[row] = mark_of(std::max(age.added, age.changed));
    column->changed[row] = mark_of(age.changed);
}

void Relocation::remove(std::span<const Entity> entities) const {
    if (entities.empty()) return;
    Core& core = core_of(world_);
    HookRun run{core.hooks};
    core.despawner.give_away(run, entities, [] {});
    run.finish();
}

}  // namespace weft::detail
