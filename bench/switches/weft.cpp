#include "harness/weft.hpp"
#include "switches/scenario.hpp"

template <>
inline constexpr weft::Traits weft::traits<bench::switches::Thrust>{.switchable = true};

namespace bench::switches {
namespace {

class Ships : public Trial {
protected:
    explicit Ships(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i)
            entities_.push_back(world_.spawn(position(i), Thrust{velocity(i)}));
    }
    void switch_off_one_in(std::size_t parts) {
        for (const std::uint32_t i : one_in(parts, entities_.size())) world_.switch_off<Thrust>(entities_[i]);
    }

    weft::World world_;
    std::vector<weft::Entity> entities_;
};

class OffAndOn : public Ships {
public:
    explicit OffAndOn(std::size_t count) : Ships(count) {}
    void run() override {
        for (const weft::Entity entity : entities_) world_.switch_off<Thrust>(entity);
        barrier();
        for (const weft::Entity entity : entities_) world_.switch_on<Thrust>(entity);
    }
    std::uint64_t checksum() override {
        switch_off_one_in(3);
        return checksum_of<Position, Thrust>(world_);
    }
};

class HalfOff : public Ships {
public:
    explicit HalfOff(std::size_t count) : Ships(count) { switch_off_one_in(2); }
    void run() override {
        world_.each([](Position& p, const Thrust& thrust) { advance(p, thrust.velocity); });
    }
    std::uint64_t checksum() override { return checksum_of<Position>(world_); }
};

const Enter<OffAndOn> switching{off_and_on, "Weft"};
const Enter<HalfOff> looping{half_off, "Weft"};

}  // namespace
}  // namespace bench::switches
