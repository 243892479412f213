// Ships from a file of prefabs, and their weapons from a table. Run it in this folder.

#include <iostream>
#include <map>
#include <string>

#include <weft/save.hpp>

struct Position {
    float x = 0, y = 0;
};

struct Hull {
    int points = 1, armour = 0;
};
WEFT_FIELDS(Hull, points, armour);

struct Gun {
    std::string weapon;
    weft::Entity owner;
};
WEFT_FIELDS(Gun, weapon, owner);

enum class Kind { beam, kinetic };
WEFT_ENUM(Kind, beam, kinetic);

struct Weapon {
    int damage = 0;
    Kind kind = Kind::beam;
};
WEFT_FIELDS(Weapon, damage, kind);

int report(const weft::Error& error) {
    std::cerr << error.message << '\n';
    return 1;
}

int main() {
    weft::Schema schema;
    schema.component<Hull>("hull");
    schema.component<Gun>("gun");

    weft::Prefabs prefabs{schema};
    if (const weft::Result<> loaded = prefabs.load("ships.json"); !loaded) return report(loaded.error());

    weft::World world;
    const weft::Instance cruiser = weft::instantiate(world, prefabs.get("cruiser"), Position{8, 3}).value();
    world.get<Hull>(cruiser.find("escort")).points = 60;

    const auto weapons = weft::load_definitions<std::map<std::string, Weapon>>("weapons.json");
    if (!weapons) return report(weapons.error());

    world.query<const Gun>().each([&](const Gun& gun) {
        const Hull& hull = world.get<Hull>(gun.owner);
        std::cout << gun.weapon << ", damage " << weapons->at(gun.weapon).damage << ", on a hull of "
                  << hull.points << " with armour " << hull.armour << '\n';
    });

    weft::World dock;
    const weft::Entity escort = cruiser.find("escort");
    const weft::Instance docked = weft::move_entities(world, dock, {&escort, 1}).value();
    std::cout << docked.entities().size() << " entities docked\n";
    for (const weft::CutReference& cut : docked.cut_references())
        std::cout << "cut: " << cut.type.name() << '\n';

    const weft::TransferOptions keep{.outside = [](weft::Entity same) { return same; }};
    const weft::Entity gun = cruiser.find("gun");
    const weft::Instance spare = weft::copy_entities(world, world, schema, {&gun, 1}, keep).value();
    std::cout << "the spare gun is on a hull of "
              << world.get<Hull>(world.get<Gun>(spare.root()).owner).points << '\n';

    const weft::Result<> typo = prefabs.parse(R"({"barge": {"components": {"hull": {"armor": 2}}}})");
    std::cout << typo.error().message << '\n';
}
