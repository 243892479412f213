// A save from the first version of a game, loaded by the second.

#include <iostream>
#include <string>

#include <weft/save.hpp>

struct Position {
    float x = 0, y = 0;
};
WEFT_FIELDS(Position, x, y);

struct Selected {};

namespace first {

struct Health {
    int percent = 100;
};
WEFT_FIELDS(Health, percent);

struct Mana {
    int amount = 0;
};
WEFT_FIELDS(Mana, amount);

std::string play_and_save() {
    weft::Schema schema;
    schema.component<Position>("position");
    schema.component<Health>("health");
    schema.component<Mana>("mana");
    schema.skip<Selected>();

    weft::World world;
    world.spawn(weft::Name{"hero"}, Position{1.5F, 2}, Health{50}, Mana{30}, Selected{});
    return weft::to_json(world, schema);
}

}  // namespace first

struct Health {
    int points = 0, maximum = 0;
};
WEFT_FIELDS(Health, points, maximum);

struct Energy {
    double level = 0;
    double recharge = 0.5;
};
WEFT_FIELDS(Energy, level, recharge);

Health upgrade(first::Health old) {
    return {old.percent * 2, 200};
}

int main() {
    const std::string text = first::play_and_save();
    std::cout << text;

    weft::Schema schema;
    schema.component<Position>("position");
    schema.component<Health>("health").version(2).migrate<first::Health>(1, upgrade);
    schema.component<Energy>("energy").formerly("mana");
    schema.rename_field<Energy>("amount", "level");

    weft::World world;
    if (const weft::Result<> loaded = weft::from_json(world, schema, text); !loaded) {
        std::cerr << loaded.error().message << '\n';
        return 1;
    }
    const weft::Entity hero = world.find("hero");
    std::cout << "health " << world.get<Health>(hero).points << ", energy " << world.get<Energy>(hero).level
              << ", recharge " << world.get<Energy>(hero).recharge << '\n';

    weft::World twin;
    weft::from_binary(twin, schema, weft::to_binary(world, schema)).value();
    std::cout << "same hash: " << (weft::hash(world, schema) == weft::hash(twin, schema)) << '\n';
    twin.get<Position>(hero).x = 4;
    for (const weft::Difference& difference : weft::diff(world, twin, schema)) {
        std::cout << to_string(difference) << '\n';
    }
}
