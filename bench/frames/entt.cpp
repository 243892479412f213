// A type can have one owner, so the groups own what most systems read together. EnTT has no scheduler.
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
        const auto moving = registry_.group<Position, Velocity, Acceleration>();
        moving.each([](const Position&, Velocity& v, const Acceleration& a) { accelerate(v, a); });
        moving.each([](Position& p, const Velocity& v, const Acceleration&) { advance(p, v); });
        moving.each([](const Position& p, Velocity& v, const Acceleration&) { bounce(p, v); });
        registry_.view<Spin>().each([](Spin& s) { rotate(s); });
        registry_.group<Damage>(entt::get<Health>).each([](const Damage& d, Health& h) { hurt(h, d); });
        registry_.view<Cooldown>().each([](Cooldown& c) { cool(c); });
        registry_.group<Sprite, Health>().each([](Sprite& s, const Health& h) { animate(s, h); });
    }
    std::uint64_t checksum() override {
        return checksum_of<Position, Velocity, Spin, Health, Sprite>(registry_) +
               checksum_of<Cooldown>(registry_);
    }

private:
    entt::registry registry_;
};

const Enter<Frame> serial{serial_frame, "EnTT", "group"};

}  // namespace
}  // namespace bench::frames
