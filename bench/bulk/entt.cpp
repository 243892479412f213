// The calls that take a range of entities.
#include "harness/entt.hpp"
#include "bulk/scenario.hpp"

namespace bench::bulk {
namespace {

class World {
public:
    Handle spawn(std::size_t i) { return create(registry_, position(i), velocity(i), health(i)); }
    void add(Handle e, Enemy /*tag*/) { registry_.emplace<Enemy>(e); }
    void add(Handle e, Spin value) { registry_.emplace<Spin>(e, value); }
    void despawn_enemies() {
        const auto enemies = registry_.view<Enemy>();
        registry_.destroy(enemies.begin(), enemies.end());
    }
    void freeze_enemies() {
        const auto enemies = registry_.view<Enemy>();
        registry_.insert<Frozen>(enemies.begin(), enemies.end());
    }
    void thaw_all() { registry_.clear<Frozen>(); }
    std::uint64_t checksum() {
        Checksum frozen;
        for (const Handle e : registry_.view<Frozen>()) frozen.add(registry_.get<Position>(e));
        return frozen.value() + checksum_of<Position, Velocity, Health>(registry_);
    }

private:
    Registry registry_;
};

const EnterWorld<World> world{"EnTT"};

}  // namespace
}  // namespace bench::bulk
