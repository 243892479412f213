// A table of names: create, read, update and delete, with hooks that log and a rule that refuses bad names.

#include <iostream>

#include <weft/weft.hpp>

using weft::Entity, weft::Name;

struct Level {
    int value = 1;
};

weft::Result<> check_name(Entity owner, const Name& name, const weft::World& world) {
    if (name.value.empty()) return weft::Error{"a name cannot be empty."};
    const Entity holder = world.find(name.value);
    if (holder && holder != owner) return weft::Error{"'" + name.value + "' is taken."};
    return {};
}

void attempt(auto change) {
    try {
        change();
    } catch (const weft::Error& error) {
        std::cout << error.message << '\n';
    }
}

int main() {
    weft::World world;
    world.validate<Name>(check_name).detach();

    // Name is immutable, so no write can get past the rule or these hooks.
    const weft::Subscription log[] = {
        world.on_add<Name>([](Entity, const Name& name) { std::cout << "+ " << name.value << '\n'; }),
        world.on_set<Name>([](Entity, const Name& old, const Name& now) {
            std::cout << "~ " << old.value << " is now " << now.value << '\n';
        }),
        world.on_remove<Name>([](Entity, const Name& name) { std::cout << "- " << name.value << '\n'; }),
    };

    // Create
    const Entity ada = world.spawn(Name{"Ada"}, Level{7});
    const Entity bob = world.spawn(Name{"Bob"});

    // Read
    std::cout << "Ada has level " << world.get<const Level>(world.find("Ada")).value << '\n';
    std::cout << "Bob has level " << world.get_or<Level>(bob).value << '\n';

    // Update
    world.get<Level>(ada).value += 1;
    world.set(bob, Name{"Robert"}, Level{2});

    // Refused: neither the name nor the level changes, and no entity is made.
    attempt([&] { world.set(bob, Name{"Ada"}, Level{99}); });
    attempt([&] { world.spawn(Name{""}); });
    world.each([](const Name& name, const Level& level) {
        std::cout << "| " << name.value << " | " << level.value << " |\n";
    });

    // Delete
    attempt([&] { world.each([&](Entity e, const Name&) { world.despawn(e); }); });
    world.despawn(bob);
    attempt([&] { std::cout << world.get<Level>(bob).value; });
    std::cout << world.size() << " left, and Robert is " << world.find("Robert") << '\n';
}
