// The untyped side, as a language binding uses it: types that a script defines at run time, with a system, a
// hook and an event on them, beside a C++ component.

#include <array>
#include <cstddef>
#include <iostream>
#include <span>
#include <string>

#include <weft/weft.hpp>

using weft::TypeTerm;

struct Health {
    int points;
};

// Stands for an object of the script. A component holds a pointer to one.
using Object = std::string;

int main() {
    weft::World world;
    const weft::TypeId health = weft::type_id<Health>();
    const int usual_rate = 5;
    const weft::TypeId regrowth = world.define_type(
        {.name = "Regrowth", .size = sizeof(int), .alignment = alignof(int), .default_value = &usual_rate});
    const weft::TypeId healed = world.define_type(
        {.name = "Healed", .size = sizeof(weft::Entity), .alignment = alignof(weft::Entity)});

    const auto copy = [](void* /*context*/, void* place, const void* from) {
        *static_cast<Object**>(place) = new Object{**static_cast<Object* const*>(from)};
    };
    const auto destroy = [](void* /*context*/, void* value) { delete *static_cast<Object**>(value); };
    const weft::TypeId motto = world.define_type({.name = "Motto",
                                                  .size = sizeof(void*),
                                                  .alignment = alignof(void*),
                                                  .copy = copy,
                                                  .destroy = destroy});

    const weft::Subscription greeting = world.on_add(motto, {}, [](weft::Entity entity, void* value) {
        std::cout << entity << " says: " << **static_cast<Object**>(value) << '\n';
    });

    const Health wounded{90};
    auto* words = new Object{"I'll be back"};
    const weft::Entity troll = world.spawn_values({{health, &wounded}, {regrowth}});
    world.set_values(troll, {weft::UntypedValue::moved(motto, static_cast<void*>(&words))});

    const std::array<Health, 3> goblins{{{80}, {96}, {99}}};
    world.spawn_arrays(goblins.size(), {{health, goblins.data()}, {regrowth}});

    const auto regrow = [=](const weft::UntypedChunk& chunk, const weft::UntypedContext& context) {
        const std::span<Health> bodies = chunk.values<Health>(0);
        const std::span<const int> rates = chunk.values<const int>(1);
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            bodies[row].points += rates[row];
            if (bodies[row].points >= 100) context.send({healed, &chunk.entities()[row]});
        }
    };
    const auto finish = [=](const weft::UntypedContext& context) {
        for (auto events = context.events(healed); const void* event = events.next();) {
            const weft::Entity entity = *static_cast<const weft::Entity*>(event);
            std::cout << entity << " is whole\n";
            context.commands().remove(entity, regrowth);
        }
    };
    weft::Schedule schedule;
    schedule
        .add(weft::stage::update, {.terms = {health, {regrowth, TypeTerm::read}}, .sends_events = {healed}},
             regrow)
        .parallel();
    schedule.add(weft::stage::update, {.reads_events = {healed}, .commands = true}, finish).main_thread();
    for (int frame = 0; frame < 2; ++frame) schedule.run(world, 1.0 / 60);

    const weft::UntypedQuery healing = world.query({{health, TypeTerm::read}, {regrowth, TypeTerm::with}});
    healing.each([](weft::Entity entity, std::span<void* const> values) {
        std::cout << entity << " still has " << static_cast<const Health*>(values[0])->points << " points\n";
    });

    std::cout << "The troll has:";
    for (const weft::TypeId type : world.components(troll)) std::cout << ' ' << type.name();
    std::cout << '\n';
}
