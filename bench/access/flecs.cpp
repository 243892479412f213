// The C calls, with component ids that are looked up once.
#include "harness/flecs.hpp"
#include "access/scenario.hpp"

namespace bench::access {
namespace {

template <bool Sparse>
class World {
public:
    World() {
        if (Sparse) world_.component<Status<Sparse>>().add(flecs::DontFragment);
    }
    flecs::entity_t spawn(std::size_t i) { return spawn_(position(i), velocity(i), spin(i), health(i)); }
    void add(flecs::entity_t e, Status<Sparse> status) { put(world_, e, status_, status); }
    void remove(flecs::entity_t e) { ecs_remove_id(world_, e, status_); }
    const Health& health_of(flecs::entity_t e) {
        return *static_cast<const Health*>(ecs_get_id(world_, e, health_));
    }
    std::uint64_t checksum() { return checksum_of<Position, Status<Sparse>>(world_); }

private:
    flecs::world world_;
    FlecsSpawner<Position, Velocity, Spin, Health> spawn_{world_};
    flecs::id_t status_ = world_.component<Status<Sparse>>();
    flecs::id_t health_ = world_.component<Health>();
};

const Enter<AddRemove<World<true>>> sparse{sparse_add_remove, "flecs"};
const Enter<AddRemove<World<false>>> table{table_add_remove, "flecs"};
const Enter<Get<World<false>>> get{random_get, "flecs"};

}  // namespace
}  // namespace bench::access
