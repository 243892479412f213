// An `Exclusive` pair, through the C calls. By default each target gives its sources a table of their own.
#include "harness/flecs.hpp"
#include "links/scenario.hpp"

namespace bench::links {
namespace {

template <bool Fragments>
class FlecsWorld {
public:
    FlecsWorld(std::size_t sources, std::size_t targets) {
        if (!Fragments) ecs_add_id(world_, kind_, flecs::DontFragment);
        const FlecsSpawner<Position, Velocity> spawn{world_};
        query_ = world_.query_builder<Position, const Velocity>().cached().build();
        for (std::size_t i = 0; i < targets; ++i) targets_.push_back(ecs_new(world_));
        for (std::size_t i = 0; i < sources; ++i) sources_.push_back(spawn(position(i), velocity(i)));
    }

    void link(std::size_t source, std::uint32_t target) {
        ecs_add_id(world_, sources_[source], ecs_pair(kind_, targets_[target]));
    }
    void unlink(std::size_t source, std::uint32_t target) {
        ecs_remove_id(world_, sources_[source], ecs_pair(kind_, targets_[target]));
    }
    [[nodiscard]] std::uint32_t target_of(std::size_t source) const {
        const ecs_entity_t target = ecs_get_target(world_, sources_[source], kind_, 0);
        return target != 0 ? static_cast<std::uint32_t>(target - targets_[0]) : no_target;
    }
    void despawn_target(std::uint32_t target) { ecs_delete(world_, targets_[target]); }
    void advance_all() {
        over_arrays(query_, [](Position& p, const Velocity& v) { advance(p, v); });
    }
    std::uint64_t checksum() { return checksum_of<Position>(world_); }

private:
    flecs::world world_;
    flecs::entity_t kind_ = world_.entity().add(flecs::Exclusive);
    flecs::query<Position, const Velocity> query_;
    std::vector<flecs::entity_t> sources_;
    std::vector<flecs::entity_t> targets_;
};

const EnterWorld<FlecsWorld<true>> fragmenting{"flecs"};
const EnterWorld<FlecsWorld<false>> not_fragmenting{"flecs", "DontFragment"};

}  // namespace
}  // namespace bench::links
