// The fixture of Arena's tests: the real game and data, on a field that no wave comes to.
#pragma once

#include <gtest/gtest.h>

#include "features/controls.hpp"
#include "features/health.hpp"
#include "game.hpp"

namespace arena {

class Field : public testing::Test {
protected:
    Field() {
        game.scene.schedule.disable("run_waves");
        game.scene.schedule.disable("dismiss_stragglers");
        game.start({});
        hero = world.find("hero");
        // Tests measure exact damage, so the hero neither heals nor picks targets unless they say so.
        world.get<BaseStats>(hero).regen = 0;
        world.get<Targeting>(hero).range = 0;
        run(1);
    }

    void run(int steps) {
        for (int step = 0; step < steps; ++step) {
            world.resource<media::InputQueue>().push(input);
            game.scene.schedule.step(world);
            input.settle();
        }
    }
    void run_for(float seconds) { run(static_cast<int>(seconds * 60)); }

    void tap(Key key) {
        input.press(key);
        run(1);
        input.release(key);
        run(1);
    }

    Entity spawn(const char* prefab, Vec2 position) {
        return spawn_prefab(world, prefab, Transform{position});
    }

    /// An enemy that stands still and takes a lot of killing.
    Entity dummy(Vec2 position) {
        const Entity entity = spawn("enemy", position);
        world.set(entity, BaseStats{{.health = 1000}});
        return entity;
    }

    void strike(Entity target, Strike what) {
        world.send(Struck{target, what});
        run(1);
    }

    void drop(const char* item, Vec2 position) {
        Commands commands;
        drop_item(item, world.resource<const Table<Item>>(), position, {}, commands);
        commands.apply(world);
    }

    template <class Definition>
    const Definition& row(const char* name) {
        return world.resource<const Table<Definition>>()[name];
    }
    template <class Component>
    std::size_t count() {
        return world.query<With<Component>>().count();
    }
    Vec2 place(Entity entity) { return world.get<const Transform>(entity).position; }
    const Stats& stats(Entity entity) { return world.get<const Stats>(entity); }
    float wounds(Entity entity) { return stats(entity).health - world.get<const Health>(entity).points; }
    Inventory& bag() { return world.get<Inventory>(hero); }

    Game game{ARENA_SOURCE_DATA};
    World& world = game.world;
    Entity hero;
    Input input;
};

}  // namespace arena
