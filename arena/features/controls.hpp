// Turns the step's input into intent. No other feature knows of keys, so a bot or a recording can play.
#pragma once

#include "interaction.hpp"
#include "players.hpp"
#include "quickbar.hpp"
#include "targeting.hpp"

namespace arena {

using media::Input;
using media::Key;

inline constexpr std::array quickbar_keys{Key::digit1, Key::digit2, Key::digit3, Key::digit4};

inline void steer_hero(With<Hero>, Without<Dead>, Intent& intent, const Targeting& targeting,
                       const Transform& at, const Player* player, Res<const Input> own) {
    const Input input = player != nullptr ? input_of(player->pad, at.position) : *own;
    intent.move = input.direction();
    if (input.held(Key::mouse_left) || (!targeting.target && intent.move == Vec2{})) {
        intent.aim = input.mouse_world;
    } else {
        intent.aim = targeting.target ? targeting.position : at.position + intent.move * 200;
    }
    intent.casting = targeting.target ? 1U : 0U;
    for (std::size_t place = 0; place < ability_keys.size(); ++place) {
        if (input.held(ability_keys[place])) intent.casting |= 1U << place;
    }
}

inline void handle_things(Entity hero, Without<Dead>, Inventory& inventory, const Quickbar& bar,
                          const Transform& at, const Player* player, Res<const Input> own,
                          EventWriter<UseItem> uses, EventWriter<Interact> interactions) {
    const Input input = player != nullptr ? input_of(player->pad, at.position) : *own;
    for (std::size_t place = 0; place < quickbar_keys.size(); ++place) {
        if (input.pressed(quickbar_keys[place])) uses.send({hero, bar.items[place]});
    }
    if (input.pressed(Key::tab)) inventory.select_next();
    if (input.pressed(Key::f)) uses.send({hero, inventory.selected});
    if (input.pressed(Key::e)) interactions.send({hero, at.position});
}

inline void add_controls(Scene& scene, Schema&) {
    scene.schedule.add<steer_hero>(think).after("pick_target");
    scene.schedule.add<handle_things>(think);
}

}  // namespace arena
