#include "harness/weft.hpp"
#include "workloads/scenario.hpp"

namespace bench::workloads {
namespace {

using bench::checksum_of;
using weft::Entity;
using weft::stage::update;

class Things {
public:
    Entity spawn(std::size_t i) { return world_.spawn(position(i), velocity(i), brain(i)); }
    void despawn(Entity e) { world_.despawn(e); }
    template <class T>
    T& get(Entity e) {
        return world_.get<T>(e);
    }
    void remove(Entity e) { world_.remove<Position>(e); }
    void add(Entity e, Position p) { world_.set(e, p); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity, Brain>(world_); }

private:
    weft::World world_;
};

/// The screen of the frame that is running.
Screen* screen = nullptr;

void draw_on_screen(const Position& p, const Glyph& g) {
    draw(p, g, *screen);
}

template <int Systems>
class Game {
public:
    void spawn(std::size_t i, Lacks lacks) {
        const Entity e = Systems == 2 ? world_.spawn(position(i), velocity(i), brain(i))
                                      : world_.spawn(position(i), velocity(i), brain(i), role(i), vitals(i),
                                                     wound(i), Glyph{});
        if (lacks == Lacks::position) world_.remove<Position>(e);
        if (lacks == Lacks::velocity) world_.remove<Velocity>(e);
        if (lacks == Lacks::brain) world_.remove<Brain>(e);
    }
    void frame(Screen& drawn_on) {
        // One schedule serves all worlds.
        static weft::Schedule schedule = make_schedule();
        screen = &drawn_on;
        schedule.run(world_, time_step);
    }
    std::uint64_t checksum() {
        return checksum_of<Position, Velocity, Brain>(world_) + checksum_of<Vitals, Glyph>(world_);
    }

private:
    static weft::Schedule make_schedule() {
        weft::Schedule schedule;
        schedule.add<advance>(update);
        schedule.add<think>(update);
        if constexpr (Systems == 7) {
            schedule.add<turn>(update);
            schedule.add<revive>(update);
            schedule.add<bleed>(update);
            schedule.add<dress>(update);
            schedule.add<draw_on_screen>(update).main_thread();
        }
        return schedule;
    }

    weft::World world_;
};

struct Target {
    Entity entity;
};

void aim_by_world(const Position& own, const Target& target, Velocity& v, const weft::World& world) {
    aim(own, world.get<Position>(target.entity), v);
}

void aim_by_query(const Position& own, const Target& target, Velocity& v, weft::Query<const Position> all) {
    if (const Position* found = all.try_get<Position>(target.entity)) aim(own, *found, v);
}

void aim_in_batches(weft::Query<const Position, const Target, Velocity> hunters,
                    weft::Query<const Position> all) {
    hunters.chunks(
        [&](std::span<const Position> own, std::span<const Target> targets, std::span<Velocity> v) {
            all.try_get_many<Position>(targets, &Target::entity, [&](std::size_t i, const Position* found) {
                if (found != nullptr) aim(own[i], *found, v[i]);
            });
        });
}

template <auto System>
class Hunt {
public:
    Hunt() { schedule_.add<System>(update); }
    Entity spawn(std::size_t i) { return world_.spawn(position(i), velocity(i), Target{}); }
    void set_target(Entity e, Entity target) { world_.set(e, Target{target}); }
    void frame() { schedule_.run(world_, time_step); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity>(world_); }

private:
    weft::World world_;
    weft::Schedule schedule_;
};

class Ward {
public:
    Ward() {
        for_each_status([&](auto number) { schedule_.add<suffer<number()>>(update); });
    }
    Entity spawn(std::size_t i) { return world_.spawn(position(i), velocity(i), health(i)); }
    template <class S>
    void add(Entity e, S status) {
        world_.set(e, status);
    }
    template <class S>
    void remove(Entity e) {
        world_.remove<S>(e);
    }
    void frame() { schedule_.run(world_, time_step); }
    std::uint64_t checksum() { return checksum_of<Position, Health>(world_); }

private:
    weft::World world_;
    weft::Schedule schedule_;
};

const EnterThings<Things> things{"Weft"};
const EnterGames<Game<2>, Game<7>> games{"Weft"};
const Enter<Follow<Hunt<aim_by_world>>> by_world{follow_row, "Weft", "get"};
const Enter<Follow<Hunt<aim_in_batches>>> in_batches{follow_row, "Weft"};
const Enter<Follow<Hunt<aim_by_query>>> by_query{follow_row, "Weft", "try_get"};
const Enter<Statuses<Ward>> statuses{status_row, "Weft"};

}  // namespace
}  // namespace bench::workloads
