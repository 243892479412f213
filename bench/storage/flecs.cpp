#include "harness/flecs.hpp"
#include "storage/scenario.hpp"

namespace bench::storage {
namespace {

template <class Payload, bool Sparse>
class World {
public:
    World() {
        if (Sparse) world_.component<Mark<Sparse>>().add(flecs::DontFragment);
    }
    flecs::entity_t spawn(std::size_t i) { return spawn_(position(i), velocity(i), Payload::make(i)); }
    void despawn(flecs::entity_t e) { ecs_delete(world_, e); }
    void add(flecs::entity_t e, Mark<Sparse> mark) { put(world_, e, mark_, mark); }
    void remove(flecs::entity_t e) { ecs_remove_id(world_, e, mark_); }
    void follow_all() {
        if (!posed_) posed_ = world_.query_builder<Position, const Pose>().cached().build();
        over_arrays(posed_, [](Position& p, const Pose& pose) { follow(p, pose); });
    }
    void push_all() {
        if (!marked_) marked_ = world_.query_builder<Position, const Mark<Sparse>>().cached().build();
        marked_.each([](Position& p, const Mark<Sparse>& mark) { push(p, mark); });
    }
    std::uint64_t checksum() {
        Checksum sum;
        world_.each([&](const Position& p, const Payload& payload) { payload.add_to(sum, p); });
        return sum.value() + checksum_of<Position, Mark<Sparse>>(world_);
    }

private:
    flecs::world world_;
    FlecsSpawner<Position, Velocity, Payload> spawn_{world_};
    flecs::id_t mark_ = world_.component<Mark<Sparse>>();
    flecs::query<Position, const Pose> posed_;
    flecs::query<Position, const Mark<Sparse>> marked_;
};

const EnterWorld<World<Pose, false>, World<Dialogue, false>> world{"flecs"};
const EnterToggles<World<Pose, false>, World<Dialogue, false>> in_tables{"flecs"};
const EnterToggles<World<Pose, true>, World<Dialogue, true>> sparsely{"flecs", "sparse"};
const Enter<Loop<World<Pose, true>, true>> over_sparse{sparse_loop, "flecs", "sparse"};

}  // namespace
}  // namespace bench::storage
