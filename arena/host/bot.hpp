// A player for headless runs. It has no memory, so it carries on the same after a load or a rewind.
#pragma once

#include "features/controls.hpp"
#include "features/equipment.hpp"

namespace arena {

/// Towards the nearest chest or useful item, and away from the enemies that are close.
inline Vec2 bot_heading(const World& world, Vec2 here, const Inventory& bag) {
    const auto& broadphase = world.resource<Broadphase>();
    const auto& items = world.resource<Table<Item>>();
    Vec2 goal{};
    float best = unlimited;
    broadphase.each_in_radius(here, 400, {.layers = layer::pickup | layer::prop}, [&](const Body& body) {
        const Pickup* pickup = world.try_get<Pickup>(body.entity);
        if (pickup != nullptr && bag.count(pickup->item) >= items[pickup->item].stack) return;
        if (distance(here, body.position) >= best) return;
        best = distance(here, body.position);
        goal = normalized(body.position - here);
    });
    Vec2 fear{};
    broadphase.each_in_radius(here, 70, {.layers = layer::enemy},
                              [&](const Body& body) { fear += normalized(here - body.position); });
    return limited(goal + limited(fear * 0.7F, 1.5F), 1);
}

inline void bot_use_bag(const World& world, Entity hero, bool crowded, Input& input) {
    const auto& items = world.resource<Table<Item>>();
    const auto& bag = world.get<Inventory>(hero);
    const bool hurt = world.get<Health>(hero).points < world.get<Stats>(hero).health / 2;
    const auto& bar = world.get<Quickbar>(hero).items;
    for (std::size_t place = 0; place < bar.size(); ++place) {
        if (!is_set(bar[place]) || !is_set(items[bar[place]].ability)) continue;
        const bool heals = world.resource<Table<Ability>>()[items[bar[place]].ability].strike.healing > 0;
        if (heals ? hurt : crowded) input.press(quickbar_keys[place]);
    }
    if (!is_set(bag.selected)) return;
    const Slot slot = items[bag.selected].slot;
    input.press(slot != Slot::none && !worn_in(world, hero, slot) ? Key::f : Key::tab);
}

/// That hero's input for the step after `tick`.
inline Input bot_input(const World& world, Entity hero, std::uint64_t tick) {
    Input input;
    if (!world.has<Transform, Targeting, Inventory, Quickbar, Health, Stats>(hero)) return input;
    const Vec2 here = world.get<Transform>(hero).position;
    const auto& targeting = world.get<Targeting>(hero);
    const float danger = targeting.target ? distance(here, targeting.position) : unlimited;

    // For a quarter of each two minutes it stands and shoots at nothing, so that a long run sees it die.
    const bool dazed = tick % 7200 >= 5400;
    if (tick % 30 == 0) bot_use_bag(world, hero, danger < 40 && !dazed, input);
    if (dazed) {
        input.press(Key::mouse_left);
        input.mouse_world = here + Vec2{0, -100};
        return input;
    }

    input.left_stick = bot_heading(world, here, world.get<Inventory>(hero));
    if (danger < 250) input.press(Key::q);
    if (danger < 60) input.press(Key::space);
    if (danger < 30) input.press(Key::left_shift);
    if (within_reach(world.resource<Broadphase>(), here)) input.press(Key::e);
    return input;
}

/// The same for the only hero.
inline Input bot_input(const World& world, std::uint64_t tick) {
    const auto found = world.query<Entity, With<Hero>>().try_single();
    return found ? bot_input(world, std::get<0>(*found), tick) : Input{};
}

}  // namespace arena
