#pragma once

#include <iostream>

#include <weft/save.hpp>

#include "rewind.hpp"

inline weft::Schema make_schema() {
    weft::Schema schema;
    schema.component<Circle>("circle");
    schema.component<Velocity>("velocity");
    schema.component<Star>("star");
    schema.component<Meteor>("meteor");
    schema.component<Ship>("ship");
    schema.resource<Steering>("steering");
    schema.resource<Round>("round");
    schema.event<Collected>("collected");
    return schema;
}

inline void save_or_load(weft::World& world, const weft::Schema& schema, Timeline& timeline) {
    const media::Input& input = world.resource<media::InputQueue>().frame();
    if (input.pressed(media::Key::f5)) {
        const weft::Result<> saved = weft::save_file(world, schema, "stardust.json");
        std::cout << (saved ? "Saved." : saved.error().message) << '\n';
    } else if (input.pressed(media::Key::f9)) {
        const weft::Result<> loaded = weft::load_file(world, schema, "stardust.json");
        std::cout << (loaded ? "Loaded." : loaded.error().message) << '\n';
        if (loaded) timeline.forget();
    }
}
