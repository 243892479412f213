// Damage events: one writer, three readers that each get every event once, and a signal.

#include <iostream>

#include <weft/weft.hpp>

struct Health {
    int points;
};
struct Burning {};

struct Damage {
    weft::Entity victim;
    int amount;
};
struct Died {
    weft::Entity who;
};

void burn(weft::Entity e, weft::With<Burning>, weft::EventWriter<Damage> damage) {
    damage.send({e, 10});
}

void hurt(weft::EventReader<Damage> damage, weft::Query<Health> living) {
    for (const Damage& hit : damage) {
        if (Health* health = living.try_get<Health>(hit.victim)) health->points -= hit.amount;
    }
}

// It runs in every third frame only. Its events wait for it.
void tally(weft::EventReader<Damage> damage, weft::Local<int> total) {
    for (const Damage& hit : damage) *total += hit.amount;
    std::cout << "  " << damage.size() << " hits since the last tally, for " << *total << " in all\n";
}

void show_numbers(weft::EventReader<Damage> damage) {
    for (const Damage& hit : damage) std::cout << "  -" << hit.amount << " over " << hit.victim << '\n';
}

void bury(weft::Entity e, const Health& health, weft::Commands& commands) {
    if (health.points > 0) return;
    commands.emit(Died{e});
    commands.despawn(e);
}

int main() {
    weft::World world;
    world.spawn(weft::Name{"goblin"}, Health{20}, Burning{});
    const weft::Entity knight = world.spawn(weft::Name{"knight"}, Health{100});

    // The handler runs as the command applies, so before the despawn that was queued after it.
    const weft::Subscription obituary = world.connect<Died>([](const Died& died, const weft::World& w) {
        std::cout << "  the " << w.get<weft::Name>(died.who).value << " dies\n";
    });

    weft::Schedule schedule;
    schedule.add<burn>(weft::stage::update);
    schedule.add<hurt>(weft::stage::update);
    schedule.add<bury>(weft::stage::update);
    schedule.add<tally>(weft::stage::update).run_if([](weft::Res<const weft::Time> time) {
        return time->tick % 3 == 0;
    });
    schedule.add<show_numbers>(weft::stage::render);

    world.send(Damage{knight, 25});
    for (int frame = 1; frame <= 3; ++frame) {
        std::cout << "frame " << frame << '\n';
        schedule.run(world, 1.0 / 60);
    }
    std::cout << "the knight has " << world.get<Health>(knight).points << " points\n";
}
