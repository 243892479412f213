// By default the sources of each target have a table to themselves, so the target's value is a constant of
// the loop. A `DontFragment` pair keeps them in one table, and each looks its target up.
#include "harness/flecs.hpp"
#include "link_terms/scenario.hpp"

namespace bench::link_terms {
namespace {

class Sources : public Trial {
public:
    std::uint64_t checksum() override { return checksum_of<Position>(world_); }

protected:
    void populate(Spread spread, std::size_t count, flecs::entity_t kind) {
        std::vector<flecs::entity> targets(target_count(spread, count));
        for (std::size_t i = 0; i < targets.size(); ++i)
            targets[i] = (kind == flecs::IsA ? world_.prefab() : world_.entity()).set(velocity(i));
        std::size_t i = 0;
        for (const std::uint32_t target : targets_of_sources(spread, count))
            world_.entity().set(position(i++)).add(kind, targets[target]);
    }

    /// For a query whose first field is `Position`, and whose results each have one target.
    template <class VelocityOf>
    void advance_each_result(const ecs_query_t* query, VelocityOf velocity_of) {
        for (ecs_iter_t it = ecs_query_iter(world_, query); ecs_query_next(&it);) {
            const Velocity shared = *static_cast<const Velocity*>(velocity_of(it));
            loop_over_arrays(
                static_cast<std::size_t>(it.count), [&](Position& p) { advance(p, shared); },
                static_cast<Position*>(ecs_field_w_size(&it, sizeof(Position), 0)));
        }
    }

    flecs::world world_;
};

// The query's cache remembers where each table's target has its value.
template <bool IsA>
class ByTraversal : public Sources {
public:
    ByTraversal(Spread spread, std::size_t count) {
        if (IsA) world_.component<Velocity>().add(flecs::OnInstantiate, flecs::Inherit);
        const flecs::entity_t kind = IsA ? flecs::IsA : world_.entity().add(flecs::Traversable).id();
        populate(spread, count, kind);
        query_ = world_.query_builder<Position, const Velocity>().term_at(1).up(kind).cached().build();
    }
    void run() override {
        advance_each_result(query_.c_ptr(),
                            [](const ecs_iter_t& it) { return ecs_field_w_size(&it, sizeof(Velocity), 1); });
    }

private:
    flecs::query<Position, const Velocity> query_;
};

// The query gives the pair, and the loop asks its target for the value.
template <bool Fragments>
class ByWildcard : public Sources {
public:
    ByWildcard(Spread spread, std::size_t count) {
        const flecs::entity kind = world_.entity().add(flecs::Exclusive);
        if (!Fragments) kind.add(flecs::DontFragment);
        populate(spread, count, kind);
        query_ = world_.query_builder<Position>().with(kind, flecs::Wildcard).cached().build();
    }
    void run() override {
        const flecs::id_t velocity_id = world_.id<Velocity>();
        advance_each_result(query_.c_ptr(), [&](const ecs_iter_t& it) {
            return ecs_get_id(it.world, ecs_pair_second(it.world, ecs_field_id(&it, 1)), velocity_id);
        });
    }

private:
    flecs::query<Position> query_;
};

// The loop asks each source for its target.
class ByLookUp : public Sources {
public:
    ByLookUp(Spread spread, std::size_t count) { populate(spread, count, kind_); }
    void run() override {
        const flecs::id_t velocity_id = world_.id<Velocity>();
        for (ecs_iter_t it = ecs_query_iter(world_, query_.c_ptr()); ecs_query_next(&it);) {
            const auto update = [&](const ecs_entity_t& source, Position& p) {
                const ecs_entity_t target = ecs_get_target(it.world, source, kind_, 0);
                advance(p, *static_cast<const Velocity*>(ecs_get_id(it.world, target, velocity_id)));
            };
            loop_over_arrays(static_cast<std::size_t>(it.count), update, it.entities,
                             static_cast<Position*>(ecs_field_w_size(&it, sizeof(Position), 0)));
        }
    }

private:
    flecs::entity_t kind_ = world_.entity().add(flecs::Exclusive).add(flecs::DontFragment);
    flecs::query<Position> query_ = world_.query_builder<Position>().cached().build();
};

const EnterInEach<ByTraversal<false>> up{via, "flecs", "up"};
const EnterInEach<ByWildcard<true>> wildcard{via, "flecs", "wildcard"};
const EnterInEach<ByWildcard<false>> unfragmented{via, "flecs", "DontFragment wildcard"};
const EnterInEach<ByLookUp> look_up{via, "flecs", "DontFragment"};
const EnterInEach<ByTraversal<true>> is_a{inherited, "flecs", "IsA"};

}  // namespace
}  // namespace bench::link_terms
