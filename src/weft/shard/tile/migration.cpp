// Entities leave in the order of the tile's rows, and arrive in the order of the tiles that they come from,
// so the rows and handles that they get follow from state alone.

#include <weft/shard/tile/private/migration.hpp>

#include <cmath>
#include <limits>

namespace weft::detail::sharding {
namespace {

using space::Transform;
using space::Vec2;

[[noreturn]] void fail_to_move(const Error& cause) {
    fail({"an entity cannot move to another tile, since ", cause.message,
          " Only ChildOf takes entities along. Refer to any other entity by its shard::Id."});
}

/// False for NaN.
bool is_between(Vec2 at, Vec2 low, Vec2 high) {
    return at.x > low.x && at.x < high.x && at.y > low.y && at.y < high.y;
}

void add_descendants(const World& world, std::vector<Entity>& entities) {
    for (std::size_t next = 0; next < entities.size(); ++next) {
        for (const Entity child : world.sources<ChildOf>(entities[next])) entities.push_back(child);
    }
}

Placed locate(const Site& site, Entity entity) {
    const Transform place = space::locate(site.world, entity);
    if (!std::isfinite(place.position.x) || !std::isfinite(place.position.y))
        fail({site.name_of(entity), " is at ", to_text(place.position), ". Keep positions finite."});
    return {entity, site.world.get<shard::Id>(entity), place};
}

}  // namespace

Migration::Migration(Site& site, Registry& registry) : site_(site), registry_(registry) {
    site.world.set_event_capacity<shard::Left>(std::numeric_limits<std::size_t>::max());
    site.world.set_event_capacity<shard::Arrived>(std::numeric_limits<std::size_t>::max());
}

std::map<std::uint32_t, std::vector<Entity>> Migration::find_leavers(std::vector<Placed>& near_border) {
    World& world = site_.world;
    const Geometry& geometry = site_.rules.geometry;
    const Vec2 low = site_.bounds.low + Vec2{geometry.reach(), geometry.reach()};
    const Vec2 high = site_.bounds.high - Vec2{geometry.reach(), geometry.reach()};
    std::map<std::uint32_t, std::vector<Entity>> leavers;
    const auto look_closer = [&](Placed placed) {
        const Entity entity = placed.entity;
        if (site_.has_children && world.target<ChildOf>(entity)) return;
        const Vec2 position = placed.place.position;
        if (is_between(position, site_.bounds.low, site_.bounds.high)) return near_border.push_back(placed);
        Vec2& wrapped = placed.place.position;
        const std::optional<std::uint32_t> index = geometry.place(wrapped);
        if (!index) {
            fail({site_.name_of(entity), " is at ", to_text(position),
                  ", which is off the grid from (0, 0) to ", to_text(site_.rules.model.grid.size),
                  ". Keep positions finite, and within the grid unless it wraps."});
        }
        if (wrapped != position) world.get<Transform>(entity).position = wrapped;
        if (*index == site_.bounds.index) return near_border.push_back(placed);
        leavers[*geometry.beside(site_.number, *index)].push_back(entity);
    };
    const UntypedQuery positioned =
        site_.query_all({{type_id<Transform>(), TypeTerm::read}, {type_id<shard::Id>(), TypeTerm::read}});
    positioned.chunks([&](const UntypedChunk& chunk) {
        const std::span<const Transform> places = chunk.values<const Transform>(0);
        const std::span<const shard::Id> ids = chunk.values<const shard::Id>(1);
        for (std::size_t row = 0; row < places.size(); ++row) {
            if (is_between(places[row].position, low, high)) continue;
            look_closer({chunk.entities()[row], ids[row], places[row]});
        }
    });
    return leavers;
}

std::vector<Placed> Migration::depart() {
    std::vector<Placed> near_border;
    if (!site_.rules.geometry.is_bounded()) return near_border;
    std::vector<Entity> all;
    for (auto& [to, entities] : find_leavers(near_border)) {
        if (site_.has_children) add_descendants(site_.world, entities);
        Result<Bytes> packed = site_.packer.pack(site_.world, entities);
        if (!packed) fail_to_move(packed.error());
        site_.outbox.to(to).migrants = std::move(*packed);
        for (const Entity entity : entities) {
            const shard::Id id = site_.world.get<shard::Id>(entity);
            left_.push_back({entity, id, site_.rules.geometry.index_of(to)});
            all.push_back(entity);
        }
    }
    if (const Result<> removed = site_.packer.remove(site_.world, all); !removed)
        fail_to_move(removed.error());
    registry_.note_departures(left_);
    if (!site_.has_children) return near_border;
    // A child may stand anywhere, wherever its root is.
    const UntypedQuery children =
        site_.query_all({{type_id<Transform>(), TypeTerm::with}, {type_id<ChildOf>(), TypeTerm::linked}});
    children.each([&](Entity child, std::span<void* const>) { near_border.push_back(locate(site_, child)); });
    return near_border;
}

std::vector<Placed> Migration::arrive(std::span<const Batch> batches) {
    World& world = site_.world;
    std::vector<Placed> placed;
    for (const Batch& batch : batches) {
        if (batch.migrants.empty()) continue;
        const std::uint32_t from = site_.rules.geometry.index_of(batch.from);
        for (const Entity entity : site_.packer.unpack(world, batch.migrants).value()) {
            arrived_.push_back({entity, world.get<shard::Id>(entity), from});
            if (world.has<Transform>(entity)) placed.push_back(locate(site_, entity));
        }
    }
    registry_.note_arrivals(arrived_);
    return placed;
}

std::size_t Migration::announce() {
    const auto tell = [&](auto& news) {
        for (const auto& each : news) {
            site_.world.send(each);
            site_.world.emit(each);
        }
        return std::exchange(news, {}).size();
    };
    const std::size_t count = tell(left_);
    tell(arrived_);
    return count;
}

}  // namespace weft::detail::sharding
