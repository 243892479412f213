#include <weft/space.hpp>

#include "broadphase/scenario.hpp"

namespace bench::broadphase {
namespace {

using namespace weft::space;

/// A whole step of a world with the module installed. The masks are empty, as Box2D sends no events either.
class Crowd : public Trial {
public:
    explicit Crowd(std::size_t count) {
        install(world_, schedule_);
        for (std::size_t i = 0; i < count; ++i) {
            const Circle at = circle(i, count);
            world_.spawn(Transform{{at.x, at.y}}, Motion{{at.speed_x, at.speed_y}},
                         Collider::circle(radius, 1, 0));
        }
    }

    void run() override {
        if (++steps_ % steps_each_way == 0)
            world_.each([](Motion& motion) { motion.velocity = -motion.velocity; });
        schedule_.step(world_);
        sum_ = 0;
        world_.resource<Broadphase>().each_pair_on(
            1, [&](const Body& a, const Body& b) { sum_ += pair_sum(a.position.x, b.position.x); });
    }

    std::uint64_t checksum() override { return sum_; }

private:
    weft::World world_;
    weft::Schedule schedule_;
    std::uint64_t steps_ = 0;
    std::uint64_t sum_ = 0;
};

const Enter<Crowd> weft_entry{all_pairs, "Weft"};

}  // namespace
}  // namespace bench::broadphase
