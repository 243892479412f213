// Two owning groups line the storages up, and each system runs over their raw pages. EnTT has no scheduler.
#include "harness/entt.hpp"
#include "frames/scenario.hpp"

namespace bench::frames {
namespace {

class Frame : public Trial {
public:
    explicit Frame(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const entt::entity e =
                create(registry_, position(i), velocity(i), acceleration(i), spin(i), health(i), Sprite{});
            if (has_damage(i)) registry_.emplace<Damage>(e, damage(i));
            if (has_cooldown(i)) registry_.emplace<Cooldown>(e, cooldown(i));
        }
    }
    void run() override {
        const std::size_t moving = registry_.group<Position, Velocity, Acceleration>().size();
        run_system<accelerate, Velocity, Acceleration>(moving);
        run_system<advance, Position, Velocity>(moving);
        run_system<bounce, Position, Velocity>(moving);
        run_system<rotate, Spin>(registry_.storage<Spin>().size());
        run_system<hurt, Health, Damage>(registry_.group<Damage, Health, Sprite>().size());
        run_system<cool, Cooldown>(registry_.storage<Cooldown>().size());
        // All have both of these, and the group swaps them alike, so they line up beyond its end too.
        run_system<animate, Sprite, Health>(registry_.storage<Sprite>().size());
    }
    std::uint64_t checksum() override {
        return checksum_of<Position, Velocity, Spin, Health, Sprite>(registry_) +
               checksum_of<Cooldown>(registry_);
    }

private:
    template <auto System, class... Ts>
    void run_system(std::size_t count) {
        over_pages(count, [](Ts&... values) { System(values...); }, registry_.storage<Ts>()...);
    }

    entt::registry registry_;
};

const Enter<Frame> serial{serial_frame, "EnTT", "pages"};

}  // namespace
}  // namespace bench::frames
