#include "harness/weft.hpp"
#include "bulk/scenario.hpp"

namespace bench::bulk {
namespace {

class World {
public:
    weft::Entity spawn(std::size_t i) { return world_.spawn(position(i), velocity(i), health(i)); }
    void add(weft::Entity e, auto value) { world_.set(e, value); }
    void despawn_enemies() { world_.despawn_all(world_.query<weft::With<Enemy>>()); }
    void freeze_enemies() { world_.set_all(world_.query<weft::With<Enemy>>(), Frozen{}); }
    void thaw_all() { world_.remove_all<Frozen>(world_.query<weft::With<Frozen>>()); }
    std::uint64_t checksum() {
        Checksum frozen;
        world_.query<const Position, weft::With<Frozen>>().each([&](const Position& p) { frozen.add(p); });
        return frozen.value() + checksum_of<Position, Velocity, Health>(world_);
    }

private:
    weft::World world_;
};

const EnterWorld<World> world{"Weft"};

}  // namespace
}  // namespace bench::bulk
