// A component with `CanToggle` has a bit per row, which an entity gets when it is first switched.
#include "harness/flecs.hpp"
#include "switches/scenario.hpp"

namespace bench::switches {
namespace {

class Ships : public Trial {
protected:
    explicit Ships(std::size_t count) {
        const FlecsSpawner<Position, Thrust> spawn{world_};
        for (std::size_t i = 0; i < count; ++i) {
            entities_.push_back(spawn(position(i), Thrust{velocity(i)}));
            ecs_enable_id(world_, entities_.back(), thrust_, true);
        }
    }
    void switch_off_one_in(std::size_t parts) {
        for (const std::uint32_t i : one_in(parts, entities_.size()))
            ecs_enable_id(world_, entities_[i], thrust_, false);
    }

    flecs::world world_;
    flecs::entity_t thrust_ = world_.component<Thrust>().add(flecs::CanToggle);
    std::vector<flecs::entity_t> entities_;
};

class OffAndOn : public Ships {
public:
    explicit OffAndOn(std::size_t count) : Ships(count) {}
    void run() override {
        for (const flecs::entity_t entity : entities_) ecs_enable_id(world_, entity, thrust_, false);
        barrier();
        for (const flecs::entity_t entity : entities_) ecs_enable_id(world_, entity, thrust_, true);
    }
    std::uint64_t checksum() override {
        switch_off_one_in(3);
        Checksum sum;
        over_arrays(world_.query<const Position, const Thrust>(),
                    [&](const Position& p, const Thrust& thrust) { sum.add(p, thrust); });
        return sum.value();
    }
};

class HalfOff : public Ships {
public:
    explicit HalfOff(std::size_t count) : Ships(count) { switch_off_one_in(2); }
    void run() override {
        over_arrays(query_, [](Position& p, const Thrust& thrust) { advance(p, thrust.velocity); });
    }
    std::uint64_t checksum() override { return checksum_of<Position>(world_); }

private:
    flecs::query<Position, const Thrust> query_ =
        world_.query_builder<Position, const Thrust>().cached().build();
};

const Enter<OffAndOn> switching{off_and_on, "flecs"};
const Enter<HalfOff> looping{half_off, "flecs"};

}  // namespace
}  // namespace bench::switches
