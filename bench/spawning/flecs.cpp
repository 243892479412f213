#include "harness/flecs.hpp"
#include "spawning/scenario.hpp"

namespace bench::spawning {
namespace {

class World {
public:
    flecs::entity_t spawn(std::size_t i) { return spawn_(position(i), velocity(i), health(i)); }
    void spawn_all(const Batch& batch) {
        const void* columns[] = {batch.p.data(), batch.v.data(), batch.h.data()};
        ecs_bulk_desc_t bulk{};
        bulk.count = static_cast<std::int32_t>(batch.p.size());
        bulk.ids[0] = world_.id<Position>();
        bulk.ids[1] = world_.id<Velocity>();
        bulk.ids[2] = world_.id<Health>();
        bulk.data = const_cast<void**>(columns);  // Plain values are only read.
        ecs_bulk_init(world_, &bulk);
    }
    void despawn(flecs::entity_t e) { ecs_delete(world_, e); }
    void use_other_types() {
        for_each_other_type([&](auto value) { world_.entity().set(value); });
    }
    std::uint64_t checksum() { return checksum_of<Position, Velocity, Health>(world_); }

private:
    flecs::world world_;
    FlecsSpawner<Position, Velocity, Health> spawn_{world_};
};

class Churn : public Trial {
public:
    explicit Churn(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) spawn_(position(i), velocity(i), first_life(i));
    }
    void run() override {
        world_.defer([&] {
            lives_.each([&](flecs::entity e, Life& life) {
                if (--life.frames != 0) return;
                e.destruct();
                world_.entity()
                    .set(position(life.number))
                    .set(velocity(life.number))
                    .set(Life{life.number, lifetime});
            });
        });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity, Life>(world_); }

protected:
    flecs::world world_;
    FlecsSpawner<Position, Velocity, Life> spawn_{world_};
    flecs::query<Life> lives_ = world_.query_builder<Life>().cached().build();
};

// A list of the user's own, as EnTT has, in place of the command queue.
class ChurnByList : public Churn {
public:
    using Churn::Churn;
    void run() override {
        lives_.each([&](flecs::entity e, Life& life) {
            if (--life.frames == 0) ended_.emplace_back(e, life.number);
        });
        for (const auto& [e, i] : ended_) {
            ecs_delete(world_, e);
            spawn_(position(i), velocity(i), {i, lifetime});
        }
        ended_.clear();
    }

private:
    std::vector<std::pair<flecs::entity_t, std::uint32_t>> ended_;
};

const EnterWorld<World> world{"flecs"};
const Enter<Churn> churn{queued_churn, "flecs"};
const Enter<ChurnByList> churn_by_list{queued_churn, "flecs", "list"};

}  // namespace
}  // namespace bench::spawning
