#include "harness/weft.hpp"
#include "tables/scenario.hpp"

template <>
inline constexpr weft::Traits weft::traits<bench::tables::Burning<true>>{.sparse = true};

namespace bench::tables {
namespace {

template <bool Sparse>
class World {
public:
    World() {
        for (std::uint32_t type = 0; type < part_types; ++type) {
            const std::string name = std::string("Part").append(std::to_string(type));
            parts_.push_back(
                world_.define_type({.name = name, .size = sizeof(Part), .alignment = alignof(Part)}));
        }
        schedule_.add<advance>(weft::stage::update);
        schedule_.add<heal>(weft::stage::update);
    }

    weft::Entity spawn(Body body, std::size_t i) {
        if (body == Body::moving) return world_.spawn(position(i), health(i), velocity(i));
        return body == Body::still ? world_.spawn(position(i), health(i)) : world_.spawn();
    }
    void add_part(weft::Entity e, Part part) { world_.set_copy(e, parts_[part.type], &part); }
    Part part_of(weft::Entity e, std::uint32_t type) {
        return *static_cast<const Part*>(world_.try_get(e, parts_[type]));
    }
    void despawn(weft::Entity e) { world_.despawn(e); }
    void add(weft::Entity e, Burning<Sparse> burning) { world_.set(e, burning); }
    void remove(weft::Entity e) { world_.remove<Burning<Sparse>>(e); }
    void settle() {}
    void frame() { schedule_.run(world_, time_step); }
    std::uint64_t checksum() {
        return checksum_of<Position, Health>(world_) + checksum_of<Position, Burning<Sparse>>(world_);
    }

private:
    weft::World world_;
    weft::Schedule schedule_;
    std::vector<weft::TypeId> parts_;
};

const EnterFrames<World<false>> frames{"Weft"};
const EnterChanges<World<false>> changes{"Weft"};
const Enter<AddRemove<World<true>>> sparsely{scattered_add_remove, "Weft", "sparse"};
const Enter<Frame<LoneTable<World<false>, Beside::nothing>>> without_unmatched{beside_unmatched, "Weft",
                                                                               "alone"};
const Enter<Frame<LoneTable<World<false>, Beside::nothing>>> without_empty{beside_empty, "Weft", "alone"};

}  // namespace
}  // namespace bench::tables
