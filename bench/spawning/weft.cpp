#include <tuple>

#include "harness/weft.hpp"
#include "spawning/scenario.hpp"

namespace bench::spawning {
namespace {

class World {
public:
    weft::Entity spawn(std::size_t i) { return world_.spawn(position(i), velocity(i), health(i)); }
    void spawn_all(const Batch& batch) {
        world_.spawn_many(batch.p.size(),
                          [&](std::size_t i) { return std::tuple{batch.p[i], batch.v[i], batch.h[i]}; });
    }
    void despawn(weft::Entity e) { world_.despawn(e); }
    void use_other_types() {
        for_each_other_type([&](auto value) { world_.spawn(value); });
    }
    std::uint64_t checksum() { return checksum_of<Position, Velocity, Health>(world_); }

private:
    weft::World world_;
};

class Churn : public Trial {
public:
    explicit Churn(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) world_.spawn(position(i), velocity(i), first_life(i));
    }
    void run() override {
        world_.each([](weft::Entity e, Life& life, weft::Commands& commands) {
            if (--life.frames != 0) return;
            commands.despawn(e);
            commands.spawn(position(life.number), velocity(life.number), Life{life.number, lifetime});
        });
    }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity, Life>(world_); }

private:
    weft::World world_;
};

const EnterWorld<World> world{"Weft"};
const Enter<Churn> churn{queued_churn, "Weft"};

}  // namespace
}  // namespace bench::spawning
