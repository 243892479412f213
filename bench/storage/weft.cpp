#include "harness/weft.hpp"
#include "storage/scenario.hpp"

template <>
inline constexpr weft::Traits weft::traits<bench::storage::Mark<true>>{.sparse = true};

namespace bench::storage {
namespace {

template <class Payload, bool Sparse>
class World {
public:
    weft::Entity spawn(std::size_t i) { return world_.spawn(position(i), velocity(i), Payload::make(i)); }
    void despawn(weft::Entity e) { world_.despawn(e); }
    void add(weft::Entity e, Mark<Sparse> mark) { world_.set(e, mark); }
    void remove(weft::Entity e) { world_.remove<Mark<Sparse>>(e); }
    void follow_all() {
        world_.query<Position, const Pose>().each([](Position& p, const Pose& pose) { follow(p, pose); });
    }
    void push_all() {
        world_.query<Position, const Mark<Sparse>>().each(
            [](Position& p, const Mark<Sparse>& mark) { push(p, mark); });
    }
    std::uint64_t checksum() {
        Checksum sum;
        world_.query<const Position, const Payload>().each(
            [&](const Position& p, const Payload& payload) { payload.add_to(sum, p); });
        return sum.value() + checksum_of<Position, Mark<Sparse>>(world_);
    }

private:
    weft::World world_;
};

const EnterWorld<World<Pose, false>, World<Dialogue, false>> world{"Weft"};
const EnterToggles<World<Pose, false>, World<Dialogue, false>> in_tables{"Weft"};
const EnterToggles<World<Pose, true>, World<Dialogue, true>> sparsely{"Weft", "sparse"};
const Enter<Loop<World<Pose, true>, true>> over_sparse{sparse_loop, "Weft"};
const Enter<Loop<World<Pose, false>, true>> over_table{sparse_loop, "Weft", "table"};

}  // namespace
}  // namespace bench::storage
