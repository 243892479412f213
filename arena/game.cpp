#include "game.hpp"

#include "content.hpp"
#include "features/bites.hpp"
#include "features/controls.hpp"
#include "features/ranges.hpp"
#include "features/separation.hpp"
#include "features/tally.hpp"
#include "features/waves.hpp"

namespace arena {

Game::Game(const std::filesystem::path& data) {
    // Within a stage, systems run in this order unless they say otherwise.
    for (const auto add :
         {add_basics,      add_lifetime,  add_stats,     add_movement, add_health,    add_status_effects,
          add_projectiles, add_bites,     add_abilities, add_death,    add_targeting, add_enemy_ai,
          add_separation,  add_inventory, add_equipment, add_pickups,  add_quickbar,  add_loot,
          add_interaction, add_controls,  add_levels,    add_waves,    add_tally,     add_ranges}) {
        add(scene, schema);
    }
    world.set_resource(Random{});
    world.snapshot(blank_);
    load_content(*this, data);
    world.restore(blank_);
}

void Game::start(const Setup& setup) {
    world.restore(blank_);
    world.set_resource(Random{setup.seed});
    if (setup.enemies != 0) {
        world.set_resource(Siege{.wave = app.resource<Waves>().all.size() - 1, .fixed_horde = setup.enemies});
    }
    spawn_prefab(world, "hero");
}

}  // namespace arena
