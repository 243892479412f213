// Systems in the stock pipeline, each run over raw arrays.
#include "harness/flecs.hpp"
#include "frames/scenario.hpp"

namespace bench::frames {
namespace {

template <bool Threaded>
class Frame : public Trial {
public:
    explicit Frame(std::size_t count) {
        const FlecsSpawner<Position, Velocity, Acceleration, Spin, Health, Sprite> spawn(world_);
        for (std::size_t i = 0; i < count; ++i) {
            const flecs::entity e = spawn(position(i), velocity(i), acceleration(i), spin(i), health(i), {});
            if (has_damage(i)) e.set(damage(i));
            if (has_cooldown(i)) e.set(cooldown(i));
        }
        add_system<accelerate, Velocity, const Acceleration>(world_, Threaded);
        add_system<advance, Position, const Velocity>(world_, Threaded);
        add_system<bounce, const Position, Velocity>(world_, Threaded);
        add_system<rotate, Spin>(world_, Threaded);
        add_system<hurt, Health, const Damage>(world_, Threaded);
        add_system<cool, Cooldown>(world_, Threaded);
        add_system<animate, Sprite, const Health>(world_, Threaded);
        if (Threaded) world_.set_threads(thread_count);
    }
    void run() override { world_.progress(time_step); }
    std::uint64_t checksum() override {
        return checksum_of<Position, Velocity, Spin, Health, Sprite>(world_) + checksum_of<Cooldown>(world_);
    }

private:
    flecs::world world_;
};

class Overhead : public Trial {
public:
    explicit Overhead(std::size_t count) {
        const FlecsSpawner<Position, Velocity> spawn(world_);
        for (std::size_t i = 0; i < count; ++i) spawn(position(i), velocity(i));
        for (std::size_t i = 0; i < system_count; ++i) add_system<advance, Position, const Velocity>(world_);
    }
    void run() override { world_.progress(time_step); }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity>(world_); }

private:
    flecs::world world_;
};

const Enter<Frame<false>> serial{serial_frame, "flecs"};
const Enter<Frame<true>> threaded{threaded_frame, "flecs"};
const Enter<Overhead> overhead{system_overhead, "flecs"};

}  // namespace
}  // namespace bench::frames
