// The order of a tile's work within a step. Each part may rely on those that come before it here.

#include <weft/shard/tile/private/tile_world.hpp>

#include <weft/space/install.hpp>

namespace weft::detail::sharding {
namespace {

void require_fresh_broadphase(const Schedule& schedule) {
    for (const SystemInfo& system : schedule.systems()) {
        if (system.name != "space.index" || system.stage != space::physics || !system.enabled) continue;
        fail(
            "the broadphase is built before entities and ghosts are exchanged, so searches would miss some. "
            "Install it with space::install(world, schedule, shard::sense).");
    }
}

}  // namespace

TileWorld::TileWorld(const Rules& rules, std::uint32_t number)
    : site(rules, number),
      registry(site),
      halo(site),
      migration_(site, registry),
      post_(site, schedule, registry, halo) {
    site.world.set_resource(site.bounds);
    rules.model.install(site.world, schedule);
    if (rules.geometry.reach() > 0) require_fresh_broadphase(schedule);
}

void TileWorld::send_off() {
    site.take_stock();
    halo.require_untouched();
    registry.settle();
    site.require_carried_components();
    // Those that stay are shown now, while the systems have left them in the cache.
    halo.show(migration_.depart());
    activity.messages += post_.dispatch();
}

void TileWorld::take_in(std::span<Batch> batches) {
    const std::vector<Placed> arrivals = migration_.arrive(batches);
    site.take_stock();
    halo.show(arrivals);
    halo.keep(batches);
    for (const Batch& batch : batches) registry.update(batch);
    for (Batch& batch : batches) post_.forward(batch);
}

void TileWorld::finish(std::span<Batch> batches) {
    halo.keep(batches);
    halo.renew();
    post_.deliver(batches);
    // Handlers may change the world, so they run when nothing is under way.
    activity.migrations += migration_.announce();
    site.require_carried_components();
}

Result<> TileWorld::adopt_loaded_state() {
    const World& world = site.world;
    const auto* tile = world.try_resource<shard::Tile>();
    if (tile == nullptr || world.try_resource<Vitals>() == nullptr ||
        world.try_resource<Ghosts>() == nullptr || tile->index != site.bounds.index ||
        tile->member != site.bounds.member)
        return Error{"it is not a save of that tile."};
    site.take_stock();
    registry.list_residents();
    halo.seal();
    return {};
}

}  // namespace weft::detail::sharding
