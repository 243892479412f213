// A ship with several lights. An entity has one component of each type, so each light is a child.

#include <iostream>
#include <string>

#include <weft/weft.hpp>

using weft::ChildOf, weft::Entity, weft::Name;

struct Light {
    std::string colour;
};
struct Offset {
    float x;
};
struct Position {
    float x = 0;
};

// A kind of link of our own. By default its sources outlive their target.
struct Chasing {};

void build_ship(weft::Commands& commands) {
    const weft::Pending ship = commands.spawn(Name{"ship"}, Position{100});
    commands.link<ChildOf>(commands.spawn(Light{"red"}, Offset{-2}, Position{}), ship);
    commands.link<ChildOf>(commands.spawn(Light{"green"}, Offset{2}, Position{}), ship);

    const weft::Pending mast = commands.spawn(Offset{1}, Position{});
    commands.link<ChildOf>(mast, ship);
    commands.link<ChildOf>(commands.spawn(Light{"white"}, Offset{0.5F}, Position{}), mast);
}

// Parents come before their children, so one pass serves any depth.
void follow_parents(weft::Links<ChildOf> family, weft::Query<const Position> parents,
                    weft::Query<Position, const Offset> children) {
    family.top_down(parents, children, [](const Position& parent, Position& position, const Offset& offset) {
        position.x = parent.x + offset.x;
    });
}

void shine(const Light& light, const Position& position) {
    std::cout << light.colour << " shines at " << position.x << '\n';
}

int main() {
    weft::World world;
    weft::Schedule schedule;
    schedule.add<build_ship>(weft::stage::startup);
    schedule.add<follow_parents>(weft::stage::update);
    schedule.add<shine>(weft::stage::render);
    schedule.run(world, 1.0 / 60);

    const Entity ship = world.find("ship");
    for (const Entity child : world.sources<ChildOf>(ship)) {
        const Light* light = world.try_get<Light>(child);
        std::cout << "on the ship: " << (light != nullptr ? light->colour : "the mast") << '\n';
    }

    const Entity pirate = world.spawn(Name{"pirate"});
    world.link<Chasing>(pirate, ship);
    std::cout << world.size() << " entities, and the pirate chases " << world.target<Chasing>(pirate) << '\n';

    world.despawn(ship);
    std::cout << world.size() << " entity, and the pirate chases " << world.target<Chasing>(pirate) << '\n';
}
