// Hooks on `Id` note the births and deaths. Migration and ghosts run no hooks, so they never count as either.

#include <weft/shard/tile/private/registry.hpp>

#include <algorithm>

#include <weft/query/stowed.hpp>

namespace weft::detail::sharding {

using shard::Id;

Registry::Registry(Site& site) : site_(site), keeps_addresses_(!site.rules.model.messages.empty()) {
    World& world = site.world;
    world.set_resource(Vitals{});
    hooks_.push_back(world.on_add<Id>(
        [](Entity entity, const Id&, Res<Vitals> vitals) { vitals->born.push_back(entity); }));
    hooks_.push_back(world.on_set<Id>([](Entity entity, const Id& old, const Id& now, Res<Vitals> vitals) {
        if (old == now) return;
        vitals->died.push_back(old);
        vitals->born.push_back(entity);
    }));
    if (!keeps_addresses_) return;
    hooks_.push_back(
        world.on_remove<Id>([](Entity, const Id& id, Res<Vitals> vitals) { vitals->died.push_back(id); }));
}

std::vector<Entity> Registry::find_unnamed(const Vitals& vitals) {
    const World& world = site_.world;
    const std::uint64_t issued = world.resource<shard::Tile>().ids_issued;
    if (issued < vitals.ids_settled)
        fail("Tile::ids_issued has gone down, so ids would be reused. Change it only through new_id().");

    std::vector<Entity> unnamed;
    std::vector<Entity> holders(static_cast<std::size_t>(issued - vitals.ids_settled));
    for (const Entity entity : vitals.born) {
        const Id* id = world.try_get<Id>(entity);
        if (id == nullptr) continue;
        // An older number wraps around, to far beyond the end.
        const std::uint64_t place = id->number() - vitals.ids_settled - 1;
        const bool is_new = id->tile() == site_.bounds.index && place < holders.size();
        Entity* holder = is_new ? &holders[static_cast<std::size_t>(place)] : nullptr;
        if (holder != nullptr && !*holder) {
            *holder = entity;
            if (keeps_addresses_) residents_.set(*id, entity);
        }
        if (holder == nullptr || *holder != entity) unnamed.push_back(entity);
    }
    site_.query_all({{type_id<Id>(), TypeTerm::without}}).each([&](Entity entity, std::span<void* const>) {
        if (world.has<Stowed>(entity))
            fail({"entity ", to_string(entity), " is stowed, which an entity on a tile cannot be."});
        unnamed.push_back(entity);
    });
    return unnamed;
}

void Registry::settle() {
    World& world = site_.world;
    just_left_ = {};
    // The model's own hooks on `Id` may spawn in turn.
    for (bool is_settled = false; !is_settled;) {
        const std::vector<Entity> unnamed = find_unnamed(world.resource<Vitals>());
        auto& vitals = world.resource<Vitals>();
        vitals.born = {};
        vitals.ids_settled = world.resource<shard::Tile>().ids_issued;
        for (const Entity entity : unnamed) {
            if (world.alive(entity)) world.set(entity, world.resource<shard::Tile>().new_id());
        }
        is_settled = unnamed.empty();
    }
    for (const Id id : std::exchange(world.resource<Vitals>().died, {})) {
        // The id that a clone gave up is still its original's.
        if (!keeps_addresses_ || world.get_or<Id>(resident(id)) == id) continue;
        residents_.erase(id);
        report({id, Address::dead});
    }
}

void Registry::report(Address address) {
    const std::optional<std::uint32_t> home = site_.rules.geometry.beside(site_.number, address.id.tile());
    if (home) site_.outbox.to(*home).addresses.push_back(address);
}

void Registry::note_departures(std::span<const shard::Left> all) {
    if (!keeps_addresses_) return;
    // A loop with nothing else in it lets the processor wait for the memory of several entries at once.
    for (const shard::Left& left : all) residents_.erase(left.id);
    just_left_.reserve(all.size());
    for (const shard::Left& left : all) {
        const std::uint32_t to = *site_.rules.geometry.beside(site_.number, left.to);
        just_left_.set(left.id, to);
        report({left.id, to});
    }
}

void Registry::note_arrivals(std::span<const shard::Arrived> all) {
    if (!keeps_addresses_) return;
    for (const shard::Arrived& arrived : all) residents_.set(arrived.id, arrived.entity);
}

void Registry::list_residents() {
    if (!keeps_addresses_) return;
    // Those that have yet to be settled may have the ids of others.
    std::vector<Entity> newborn = site_.world.resource<Vitals>().born;
    std::ranges::sort(newborn);
    residents_.reserve(site_.world.size());
    site_.query_all({{type_id<Id>(), TypeTerm::read}})
        .each([&](Entity entity, std::span<void* const> values) {
            if (!std::ranges::binary_search(newborn, entity))
                residents_.set(*static_cast<const Id*>(values[0]), entity);
        });
}

void Registry::announce_all() {
    residents_.each([&](Id id, Entity) {
        if (id.tile() != site_.bounds.index) report({id, site_.number});
    });
}

void Registry::update(const Batch& batch) {
    for (const auto& [id, tile] : batch.addresses) {
        if (tile != Address::dead && tile != site_.number) {
            abroad_.set(id, tile);
        } else if (const std::uint32_t* known = abroad_.find(id); known != nullptr && *known == batch.from) {
            // Only the tile that had the entity can say that it has died or come home.
            abroad_.erase(id);
        }
    }
}

Entity Registry::resident(Id id) const {
    const Entity* entity = residents_.find(id);
    return entity != nullptr ? *entity : Entity{};
}

std::optional<std::uint32_t> Registry::locate(Id id, bool reports_are_in) const {
    if (resident(id)) return site_.number;
    const std::uint32_t* tile = just_left_.find(id);
    if (tile == nullptr && reports_are_in) tile = abroad_.find(id);
    return tile != nullptr ? std::optional{*tile} : std::nullopt;
}

std::vector<Address> Registry::addresses() const {
    std::vector<Address> all;
    abroad_.each([&](Id id, std::uint32_t tile) { all.push_back({id, tile}); });
    return all;
}

void Registry::restore(std::span<const Address> addresses) {
    abroad_.reserve(addresses.size());
    for (const auto& [id, tile] : addresses) abroad_.set(id, tile);
}

}  // namespace weft::detail::sharding
