#include "harness/weft.hpp"
#include "frames/scenario.hpp"

namespace bench::frames {
namespace {

template <bool Threaded>
class Frame : public Trial {
public:
    explicit Frame(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const weft::Entity e =
                world_.spawn(position(i), velocity(i), acceleration(i), spin(i), health(i), Sprite{});
            if (has_damage(i)) world_.set(e, damage(i));
            if (has_cooldown(i)) world_.set(e, cooldown(i));
        }
        add<accelerate, advance, bounce, rotate, hurt, cool, animate>();
        if (Threaded) schedule_.run_on(pool_);
    }
    void run() override { schedule_.run(world_, time_step); }
    std::uint64_t checksum() override {
        return checksum_of<Position, Velocity, Spin, Health, Sprite>(world_) + checksum_of<Cooldown>(world_);
    }

private:
    template <auto... Systems>
    void add() {
        if constexpr (Threaded) {
            (schedule_.add<Systems>(weft::stage::update).parallel(), ...);
        } else {
            (schedule_.add<Systems>(weft::stage::update), ...);
        }
    }

    weft::ThreadPool pool_{Threaded ? thread_count : 1};
    weft::World world_;
    weft::Schedule schedule_;
};

class Overhead : public Trial {
public:
    explicit Overhead(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) world_.spawn(position(i), velocity(i));
        for (std::size_t i = 0; i < system_count; ++i) schedule_.add<advance>(weft::stage::update);
    }
    void run() override { schedule_.run(world_, time_step); }
    std::uint64_t checksum() override { return checksum_of<Position, Velocity>(world_); }

private:
    weft::World world_;
    weft::Schedule schedule_;
};

const Enter<Frame<false>> serial{serial_frame, "Weft"};
const Enter<Frame<true>> threaded{threaded_frame, "Weft"};
const Enter<Frame<false>> unthreaded{threaded_frame, "Weft", "serial"};
const Enter<Overhead> overhead{system_overhead, "Weft"};

}  // namespace
}  // namespace bench::frames
