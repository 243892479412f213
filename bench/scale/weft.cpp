#include "harness/weft.hpp"
#include "scale/scenario.hpp"

namespace bench::scale {
namespace {

class World {
public:
    weft::Entity spawn(std::size_t i) { return world_.spawn(position(i), velocity(i)); }
    void advance_all() { world_.each<advance>(); }
    const Position& position_of(weft::Entity e) { return world_.get<const Position>(e); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity>(world_); }

private:
    weft::World world_;
};

const Enter<Grow<World>> grow{worst_frame, "Weft"};
const Enter<spawning::SpawnSingly<World>> one_by_one{huge_spawn, "Weft"};
const Enter<Loop<World>> loop{huge_loop, "Weft"};
const Enter<Get<World>> lookup{huge_get, "Weft"};

}  // namespace
}  // namespace bench::scale
