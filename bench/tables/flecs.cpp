#include "harness/flecs.hpp"
#include "tables/scenario.hpp"

namespace bench::tables {
namespace {

class World {
public:
    World() {
        for (std::uint32_t type = 0; type < part_types; ++type) {
            ecs_component_desc_t part{};
            part.entity = ecs_new_low_id(world_);
            part.type.size = sizeof(Part);
            part.type.alignment = alignof(Part);
            parts_.push_back(ecs_component_init(world_, &part));
        }
        add_system<advance, Position, const Velocity>(world_);
        add_system<heal, Health>(world_);
    }

    flecs::entity_t spawn(Body body, std::size_t i) {
        if (body == Body::moving) return moving_(position(i), health(i), velocity(i));
        return body == Body::still ? still_(position(i), health(i)) : world_.entity();
    }
    void add_part(flecs::entity_t e, Part part) { put(world_, e, parts_[part.type], part); }
    Part part_of(flecs::entity_t e, std::uint32_t type) {
        return *static_cast<const Part*>(ecs_get_id(world_, e, parts_[type]));
    }
    void despawn(flecs::entity_t e) { ecs_delete(world_, e); }
    void add(flecs::entity_t e, Burning<false> burning) { put(world_, e, burning_, burning); }
    void remove(flecs::entity_t e) { ecs_remove_id(world_, e, burning_); }
    void settle() {}
    void frame() { world_.progress(time_step); }
    std::uint64_t checksum() {
        return checksum_of<Position, Health>(world_) + checksum_of<Position, Burning<false>>(world_);
    }

protected:
    flecs::world world_;

private:
    FlecsSpawner<Position, Health> still_{world_};
    FlecsSpawner<Position, Health, Velocity> moving_{world_};
    flecs::id_t burning_ = world_.component<Burning<false>>();
    std::vector<flecs::id_t> parts_;
};

// flecs's remedy for empty tables is to delete them now and then. That is not timed here.
struct Pruned : World {
    void settle() {
        ecs_delete_empty_tables_desc_t at_once{};
        at_once.delete_generation = 1;
        for (int round = 0; round < 2; ++round) ecs_delete_empty_tables(world_, &at_once);
    }
};

const EnterFrames<World> frames{"flecs"};
const EnterFrames<Pruned> pruned_frames{"flecs", "pruned"};
const EnterChanges<World> changes{"flecs"};

}  // namespace
}  // namespace bench::tables
