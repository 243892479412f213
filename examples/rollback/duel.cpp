#include "duel.hpp"

#include <algorithm>
#include <cmath>

namespace duel {
namespace {

struct Position {
    float x = 0, y = 0;
};
struct Velocity {
    float x = 0, y = 0;
};
struct Ship {
    std::uint32_t player = 0;
    int reload = 0;
    int shield = 100;
    int losses = 0;
};
struct Bullet {
    int steps_left = 45;
};
struct Hit {
    weft::Entity ship;
};
struct FiredBy {};

WEFT_FIELDS(Position, x, y);
WEFT_FIELDS(Velocity, x, y);
WEFT_FIELDS(Ship, player, reload, shield, losses);
WEFT_FIELDS(Bullet, steps_left);
WEFT_FIELDS(Hit, ship);

constexpr float arena_size = 100;

void launch(weft::Commands& commands) {
    commands.spawn(Ship{.player = 0}, Position{25, 50}, Velocity{});
    commands.spawn(Ship{.player = 1}, Position{75, 50}, Velocity{});
}

void steer(const Ship& ship, Velocity& velocity, weft::Res<const Input> input) {
    const Controls& controls = input->players[ship.player];
    velocity.x = velocity.x * 0.9F + static_cast<float>(controls.x) * 4;
    velocity.y = velocity.y * 0.9F + static_cast<float>(controls.y) * 4;
}

void shoot(weft::Query<weft::Entity, Ship, const Position> ships, weft::Res<const Input> input,
           weft::Res<weft::Random> random, weft::Commands& commands) {
    for (auto [shooter, ship, from] : ships) {
        ship.reload = std::max(0, ship.reload - 1);
        if (ship.reload != 0 || !input->players[ship.player].fire) continue;
        ship.reload = 15;
        for (auto [target, other, to] : ships) {
            if (target == shooter) continue;
            const float x = to.x - from.x + random->between(-8.0F, 8.0F);
            const float y = to.y - from.y + random->between(-8.0F, 8.0F);
            const float scale = 120 / std::max(1.0F, std::sqrt(x * x + y * y));
            commands.link<FiredBy>(commands.spawn(Bullet{}, from, Velocity{x * scale, y * scale}), shooter);
        }
    }
}

void move(Position& position, const Velocity& velocity, weft::Res<const weft::Time> time) {
    position.x = std::clamp(position.x + velocity.x * time->delta, 0.0F, arena_size);
    position.y = std::clamp(position.y + velocity.y * time->delta, 0.0F, arena_size);
}

void strike(weft::Entity entity, Bullet& bullet, const Position& at,
            weft::Query<weft::Entity, const Position, weft::With<Ship>> ships, weft::Links<FiredBy> fired_by,
            weft::EventWriter<Hit> hits, weft::Commands& commands) {
    for (auto [ship, position] : ships) {
        if (ship == fired_by.target(entity)) continue;
        if (std::abs(position.x - at.x) > 4 || std::abs(position.y - at.y) > 4) continue;
        hits.send({ship});
        bullet.steps_left = 0;
    }
    if (--bullet.steps_left <= 0) commands.despawn(entity);
}

void take_damage(weft::EventReader<Hit> hits, weft::Query<Ship> ships) {
    for (const Hit& hit : hits) {
        auto [ship] = *ships.try_get(hit.ship);
        ship.shield -= 30;
        if (ship.shield <= 0) ship = {.player = ship.player, .losses = ship.losses + 1};
    }
}

void draw(weft::EventReader<Hit> hits, weft::Res<Shown> shown) {
    ++shown->frames;
    shown->explosions += hits.size();
    hits.clear();
}

}  // namespace

void set_up(weft::World& world, weft::Schedule& schedule, const Rules& rules) {
    world.set_resource(weft::Random{rules.seed});
    world.set_resource(Shown{});
    schedule.add<launch>(weft::stage::startup);
    schedule.add<steer>(weft::stage::fixed_update);
    schedule.add<shoot>(weft::stage::fixed_update);
    schedule.add<move>(weft::stage::fixed_update);
    schedule.add<strike>(weft::stage::fixed_update);
    schedule.add<take_damage>(weft::stage::fixed_update);
    schedule.add<draw>(weft::stage::render);
    if (rules.bug_from == 0) return;

    // The planted bug: `calls` is captured, so it does not rewind. It should be a weft::Local<int>.
    const auto recharge = [calls = 0, from = rules.bug_from](Ship& ship,
                                                             weft::Res<const weft::Time> time) mutable {
        calls = (calls + 1) % 7;
        if (time->tick >= from) ship.shield += calls;
    };
    schedule.add(weft::stage::fixed_update, recharge).name("recharge");
}

weft::Schema make_schema() {
    weft::Schema schema;
    schema.component<Position>("position");
    schema.component<Velocity>("velocity");
    schema.component<Ship>("ship");
    schema.component<Bullet>("bullet");
    schema.link<FiredBy>("fired_by");
    schema.event<Hit>("hit");
    schema.resource<Input>("input");
    return schema;
}

Controls read_controls(const Rules& rules, std::size_t player, std::uint64_t step) {
    weft::Random random = weft::Random::stream(rules.seed + player, (step + player * 5) / 12);
    return {.x = random.between(-1, 1), .y = random.between(-1, 1), .fire = random.chance(0.6)};
}

}  // namespace duel
