// A host that loads a plugin with dlopen, and shares a world and a schedule with it.

#include <dlfcn.h>

#include <iostream>

#include "game.hpp"

void play(decltype(install)& install_plugin) {
    weft::World world;
    const weft::Entity hero = world.spawn(weft::Name{"hero"}, game::Health{100});

    weft::Schedule schedule;
    install_plugin(world, schedule);
    for (int frame = 0; frame < 3; ++frame) schedule.run(world, 1.0 / 60);

    std::cout << "the hero has " << world.get<game::Health>(hero).points << " points:";
    for (const weft::TypeId type : world.components(hero)) std::cout << ' ' << type.name();
    std::cout << '\n';
}

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: example-plugin BUILD_FOLDER/lib/libexample-plugin-poison.so\n";
        return 2;
    }
    void* plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    void* entry = plugin != nullptr ? dlsym(plugin, "install") : nullptr;
    if (entry == nullptr) {
        std::cerr << dlerror() << '\n';
        return 1;
    }
    play(*reinterpret_cast<decltype(&install)>(entry));

    // Only now: the world and the schedule pointed into the plugin's code.
    dlclose(plugin);
}
