#include "harness/entt.hpp"
#include "scale/scenario.hpp"

namespace bench::scale {
namespace {

template <class Entity>
struct World {
    Entity spawn(std::size_t i) {
        const Entity e = registry.create();
        p.emplace(e, position(i));
        v.emplace(e, velocity(i));
        return e;
    }
    // Every entity has both, so the storages line up as a group would keep them, without its upkeep.
    void advance_all() {
        over_pages(p.size(), [](Position& at, const Velocity& speed) { advance(at, speed); }, p, v);
    }
    const Position& position_of(Entity e) { return p.get(e); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity>(registry); }

    entt::basic_registry<Entity> registry;
    entt::basic_storage<Position, Entity>& p = registry.template storage<Position>();
    entt::basic_storage<Velocity, Entity>& v = registry.template storage<Velocity>();
};

struct ByRegistry : World<WideHandle> {
    const Position& position_of(WideHandle e) { return registry.get<Position>(e); }
};

const Enter<Grow<World<Handle>>> grow{worst_frame, "EnTT"};
const Enter<spawning::SpawnSingly<World<WideHandle>>> one_by_one{huge_spawn, "EnTT"};
const Enter<Loop<World<WideHandle>>> loop{huge_loop, "EnTT", "pages"};
const Enter<Get<World<WideHandle>>> get_by_storage{huge_get, "EnTT", "storage"};
const Enter<Get<ByRegistry>> get_by_registry{huge_get, "EnTT", "registry"};

}  // namespace
}  // namespace bench::scale
