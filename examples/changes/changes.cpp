// Change tracking: health bars that are made, redrawn and dropped only when something has happened.

#include <iostream>

#include <weft/weft.hpp>

using weft::Entity;

struct Health {
    int points;
};
template <>
inline constexpr weft::Traits weft::traits<Health>{.tracked = true};

// With Health&, every entity would count as changed in every frame.
void heal(weft::Mut<Health> health) {
    if (health->points < 100) health.write().points += 5;
}

void make_bar(Entity e, weft::Added<Health>) {
    std::cout << "  new bar for " << e << '\n';
}

void redraw_bar(Entity e, const Health& health, weft::Changed<Health>) {
    std::cout << "  bar of " << e << " shows " << health.points << '\n';
}

void drop_bars(weft::Removed<Health> removed) {
    for (const Entity e : removed) std::cout << "  no more bar for " << e << '\n';
}

// As a run_if condition, this test would never pass: see docs/changes.md.
void report_calm(weft::Query<weft::Changed<Health>> changed) {
    if (!changed.empty()) return;
    std::cout << "  no health changed\n";
}

int main() {
    weft::World world;
    const Entity knight = world.spawn(Health{100});
    const Entity archer = world.spawn(Health{90});

    weft::Schedule schedule;
    schedule.add<heal>(weft::stage::update);
    schedule.add<drop_bars>(weft::stage::render);
    schedule.add<make_bar>(weft::stage::render);
    schedule.add<redraw_bar>(weft::stage::render);
    schedule.add<report_calm>(weft::stage::render);

    for (int frame = 1; frame <= 4; ++frame) {
        std::cout << "frame " << frame << '\n';
        if (frame == 4) world.despawn(archer);
        schedule.run(world, 1.0 / 60);
    }

    // Outside a schedule, a query that you keep remembers its last loop.
    auto changed = world.query<const Health, weft::Changed<Health>>();
    changed.each([](const Health&) {});
    std::cout << changed.count() << " changed since the loop\n";
    world.get<Health>(knight).points = 50;
    std::cout << changed.count() << " changed after a write\n";
}
