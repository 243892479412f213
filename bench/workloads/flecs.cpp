// The C calls with ids that are looked up once, and cached queries over raw arrays, which cost less than
// systems in a pipeline do.
#include "harness/flecs.hpp"
#include "workloads/scenario.hpp"

namespace bench::workloads {
namespace {

using bench::checksum_of;

template <class... Ts>
flecs::query<Ts...> cached(flecs::world& world) {
    return world.query_builder<Ts...>().cached().build();
}

template <auto System, class... Ts>
void run(const flecs::query<Ts...>& query) {
    over_arrays(query, [](Ts&... values) { System(values...); });
}

class Things {
public:
    flecs::entity_t spawn(std::size_t i) { return spawn_(position(i), velocity(i), brain(i)); }
    void despawn(flecs::entity_t e) { ecs_delete(world_, e); }
    template <class T>
    T& get(flecs::entity_t e) {
        const flecs::id_t type = std::is_same_v<T, Position> ? position_
                                 : std::is_same_v<T, Brain>  ? brain_
                                                             : velocity_;
        return *static_cast<T*>(ecs_get_mut_id(world_, e, type));
    }
    void remove(flecs::entity_t e) { ecs_remove_id(world_, e, position_); }
    void add(flecs::entity_t e, Position p) { put(world_, e, position_, p); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity, Brain>(world_); }

private:
    flecs::world world_;
    FlecsSpawner<Position, Velocity, Brain> spawn_{world_};
    flecs::id_t position_ = world_.component<Position>();
    flecs::id_t velocity_ = world_.component<Velocity>();
    flecs::id_t brain_ = world_.component<Brain>();
};

/// A world without the addons, of which a thousand take less time and memory to make.
flecs::world bare_world() {
    flecs::world world{ecs_mini()};
    world.make_owner();
    return world;
}

template <int Systems>
class Game {
public:
    void spawn(std::size_t i, Lacks lacks) {
        const flecs::entity e =
            Systems == 2 ? spawn_few_(position(i), velocity(i), brain(i))
                         : spawn_all_(position(i), velocity(i), brain(i), role(i), vitals(i), wound(i), {});
        if (lacks == Lacks::position) e.remove<Position>();
        if (lacks == Lacks::velocity) e.remove<Velocity>();
        if (lacks == Lacks::brain) e.remove<Brain>();
    }
    void frame(Screen& screen) {
        run<advance>(moving_);
        run<think>(thinking_);
        if constexpr (Systems == 7) {
            run<turn>(turning_);
            run<revive>(living_);
            run<bleed>(wounded_);
            run<dress>(dressed_);
            over_arrays(drawn_, [&](const Position& p, const Glyph& g) { draw(p, g, screen); });
        }
    }
    std::uint64_t checksum() {
        return checksum_of<Position, Velocity, Brain>(world_) + checksum_of<Vitals, Glyph>(world_);
    }

private:
    flecs::world world_ = bare_world();
    FlecsSpawner<Position, Velocity, Brain> spawn_few_{world_};
    FlecsSpawner<Position, Velocity, Brain, Role, Vitals, Wound, Glyph> spawn_all_{world_};
    flecs::query<Position, const Velocity> moving_ = cached<Position, const Velocity>(world_);
    flecs::query<Brain> thinking_ = cached<Brain>(world_);
    flecs::query<const Position, Velocity, const Brain> turning_ =
        cached<const Position, Velocity, const Brain>(world_);
    flecs::query<Vitals> living_ = cached<Vitals>(world_);
    flecs::query<Vitals, const Wound> wounded_ = cached<Vitals, const Wound>(world_);
    flecs::query<Glyph, const Role, const Vitals> dressed_ = cached<Glyph, const Role, const Vitals>(world_);
    flecs::query<const Position, const Glyph> drawn_ = cached<const Position, const Glyph>(world_);
};

struct Target {
    flecs::entity_t entity;
};

class Hunt {
public:
    flecs::entity spawn(std::size_t i) { return spawn_(position(i), velocity(i), {}); }
    static void set_target(flecs::entity e, flecs::entity target) { e.set(Target{target}); }
    void frame() {
        over_arrays(hunters_, [&](const Position& own, const Target& target, Velocity& v) {
            aim(own, *static_cast<const Position*>(ecs_get_id(world_, target.entity, position_)), v);
        });
    }
    std::uint64_t checksum() { return checksum_of<Position, Velocity>(world_); }

private:
    flecs::world world_;
    FlecsSpawner<Position, Velocity, Target> spawn_{world_};
    flecs::id_t position_ = world_.component<Position>();
    flecs::query<const Position, const Target, Velocity> hunters_ =
        cached<const Position, const Target, Velocity>(world_);
};

class Ward {
public:
    Ward() {
        for_each_status([&](auto number) {
            types_[number] = world_.component<Status<number()>>();
            queries_[number] = cached<Health, const Status<number()>>(world_);
        });
    }
    flecs::entity_t spawn(std::size_t i) { return spawn_(position(i), velocity(i), health(i)); }
    template <int Number>
    void add(flecs::entity_t e, Status<Number> status) {
        put(world_, e, types_[Number], status);
    }
    template <class S>
    void remove(flecs::entity_t e) {
        [&]<int Number>(Status<Number>) { ecs_remove_id(world_, e, types_[Number]); }(S{});
    }
    void frame() {
        for_each_status([&]<int Number>(std::integral_constant<int, Number>) {
            ecs_iter_t it = ecs_query_iter(world_, queries_[Number].c_ptr());
            over_tables<Health, const Status<Number>>(
                it, ecs_query_next, [](Health& h, const Status<Number>& status) { suffer(h, status); });
        });
    }
    std::uint64_t checksum() { return checksum_of<Position, Health>(world_); }

private:
    flecs::world world_;
    FlecsSpawner<Position, Velocity, Health> spawn_{world_};
    std::array<flecs::id_t, status_count> types_{};
    std::array<flecs::query_base, status_count> queries_;
};

const EnterThings<Things> things{"flecs"};
const EnterGames<Game<2>, Game<7>> games{"flecs"};
const Enter<Follow<Hunt>> follow{follow_row, "flecs"};
const Enter<Statuses<Ward>> statuses{status_row, "flecs"};

}  // namespace
}  // namespace bench::workloads
