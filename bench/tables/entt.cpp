// Frames get an owning group. Structural changes get a registry with neither groups nor signals to keep up.
#include "harness/entt.hpp"
#include "tables/scenario.hpp"

namespace bench::tables {
namespace {

template <class Entity>
class World {
public:
    World() {
        for (entt::id_type name = 0; name < part_types; ++name) {
            parts_.push_back(&registry_.template storage<Part>(name));
        }
    }

    Entity spawn(Body body, std::size_t i) {
        const Entity e = registry_.create();
        if (body == Body::none) return e;
        positions_.emplace(e, position(i));
        healths_.emplace(e, health(i));
        if (body == Body::moving) velocities_.emplace(e, velocity(i));
        return e;
    }
    void add_part(Entity e, Part part) { parts_[part.type]->emplace(e, part); }
    Part part_of(Entity e, std::uint32_t type) { return parts_[type]->get(e); }
    void despawn(Entity e) { registry_.destroy(e); }
    void add(Entity e, Burning<true> burning) { burning_.emplace(e, burning); }
    void remove(Entity e) { burning_.erase(e); }
    void settle() {}
    void frame() {
        const std::size_t moving = registry_.template group<Position, Velocity>().size();
        over_pages(moving, [](Position& p, const Velocity& v) { advance(p, v); }, positions_, velocities_);
        over_pages(healths_.size(), [](Health& h) { heal(h); }, healths_);
    }
    std::uint64_t checksum() {
        return checksum_of<Position, Health>(registry_) + checksum_of<Position, Burning<true>>(registry_);
    }

private:
    template <class T>
    using StorageOf = entt::storage_for_t<T, Entity>;

    entt::basic_registry<Entity> registry_;
    StorageOf<Position>& positions_ = registry_.template storage<Position>();
    StorageOf<Velocity>& velocities_ = registry_.template storage<Velocity>();
    StorageOf<Health>& healths_ = registry_.template storage<Health>();
    StorageOf<Burning<true>>& burning_ = registry_.template storage<Burning<true>>();
    std::vector<StorageOf<Part>*> parts_;
};

const EnterFrames<World<entt::entity>> frames{"EnTT", "pages"};
const EnterChanges<World<Handle>> changes{"EnTT"};

}  // namespace
}  // namespace bench::tables
