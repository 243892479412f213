// flecs deletes and removes a table at a time, and has no such call for adding.
#include "harness/flecs.hpp"
#include "bulk/scenario.hpp"

namespace bench::bulk {
namespace {

class World {
public:
    flecs::entity spawn(std::size_t i) { return spawn_(position(i), velocity(i), health(i)); }
    static void add(flecs::entity e, Enemy /*tag*/) { e.add<Enemy>(); }
    static void add(flecs::entity e, Spin value) { e.set(value); }
    void despawn_enemies() { world_.delete_with<Enemy>(); }
    void freeze_enemies() {
        listed_.clear();
        for (ecs_iter_t it = ecs_each_id(world_, world_.id<Enemy>()); ecs_each_next(&it);) {
            listed_.insert(listed_.end(), it.entities, it.entities + it.count);
        }
        // From the last row on, so that no row has to fill a gap.
        for (auto e = listed_.rbegin(); e != listed_.rend(); ++e) ecs_add_id(world_, *e, frozen_);
    }
    void thaw_all() { ecs_remove_all(world_, frozen_); }
    std::uint64_t checksum() {
        Checksum frozen;
        world_.query_builder<const Position>().with<Frozen>().build().each(
            [&](const Position& p) { frozen.add(p); });
        return frozen.value() + checksum_of<Position, Velocity, Health>(world_);
    }

private:
    flecs::world world_;
    FlecsSpawner<Position, Velocity, Health> spawn_{world_};
    flecs::id_t frozen_ = world_.component<Frozen>();
    std::vector<flecs::entity_t> listed_;
};

const EnterWorld<World> world{"flecs"};

}  // namespace
}  // namespace bench::bulk
