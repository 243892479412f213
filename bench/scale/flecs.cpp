#include "harness/flecs.hpp"
#include "scale/scenario.hpp"

namespace bench::scale {
namespace {

class World {
public:
    flecs::entity_t spawn(std::size_t i) { return spawn_(position(i), velocity(i)); }
    void advance_all() {
        over_arrays(moving_, [](Position& p, const Velocity& v) { advance(p, v); });
    }
    const Position& position_of(flecs::entity_t e) {
        return *static_cast<const Position*>(ecs_get_id(world_, e, position_));
    }
    std::uint64_t checksum() { return checksum_of<Position, Velocity>(world_); }

private:
    flecs::world world_;
    FlecsSpawner<Position, Velocity> spawn_{world_};
    flecs::id_t position_ = world_.component<Position>();
    flecs::query<Position, const Velocity> moving_ =
        world_.query_builder<Position, const Velocity>().cached().build();
};

const Enter<Grow<World>> grow{worst_frame, "flecs"};
const Enter<spawning::SpawnSingly<World>> one_by_one{huge_spawn, "flecs"};
const Enter<Loop<World>> loop{huge_loop, "flecs"};
const Enter<Get<World>> lookup{huge_get, "flecs"};

}  // namespace
}  // namespace bench::scale
