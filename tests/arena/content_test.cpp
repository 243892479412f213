#include <fstream>
#include <sstream>

#include <support/errors.hpp>

#include "features/abilities.hpp"
#include "folder.hpp"
#include "game.hpp"

namespace arena {
namespace {

/// A copy of the data, with the first `old` in one file replaced.
std::filesystem::path edited(const char* file, const std::string& old, const std::string& now) {
    std::filesystem::path folder = fresh_folder();
    copy(ARENA_SOURCE_DATA, folder, std::filesystem::copy_options::recursive);
    std::ostringstream read;
    read << std::ifstream{folder / file}.rdbuf();
    std::string text = read.str();
    std::ofstream{folder / file} << text.replace(text.find(old), old.size(), now);
    return folder;
}

}  // namespace

TEST(ArenaContent, AnEditNeedsNoRebuild) {
    Game game{edited("abilities.json", "Arcane bolt", "Spark")};
    EXPECT_EQ(game.app.resource<Table<Ability>>()["bolt"].title, "Spark");
}

TEST(ArenaContent, AMistakeInATableNamesItsFileAndPlace) {
    EXPECT_ERROR("abilities.json...cooldwn...cooldown",
                 Game{edited("abilities.json", "cooldown", "cooldwn")});
    EXPECT_ERROR("abilities.json: nova.strike.status: 'slw' is not in effects.json...slow",
                 Game{edited("abilities.json", "\"slow\"", "\"slw\"")});
    EXPECT_ERROR("items.json: potion.image...art/poton.png",
                 Game{edited("items.json", "potion.png", "poton.png")});
    EXPECT_ERROR("loot.json: scraps.items.potion: -6 is not from 1 to",
                 Game{edited("loot.json", "\"potion\": ", "\"potion\": -")});
}

TEST(ArenaContent, WhatWouldLoadAndThenPlayWronglyIsRefused) {
    EXPECT_ERROR("'slime' needs a base_stats.health above 0",
                 Game{edited("prefabs.json", "\"health\": 16,", "")});
    EXPECT_ERROR("[0].enemies: 'chest' needs each of", Game{edited("waves.json", "slime", "chest")});
    EXPECT_ERROR("bolt.shape...its own caster", Game{edited("abilities.json", "\"shape\": \"bolt\",", "")});
    EXPECT_ERROR("potion.image...not 32 by 16", Game{edited("items.json", "potion.png", "ground.png")});
}

TEST(ArenaContent, AMistakeInAPrefabOrAWaveNamesItsFileAndPlace) {
    EXPECT_ERROR("prefabs.json: ogre...'horde' is not in loot.json",
                 Game{edited("prefabs.json", "hoard", "horde")});
    EXPECT_ERROR("prefabs.json: hero: it needs", Game{edited("prefabs.json", "\"hero\": {},", "")});
    EXPECT_ERROR("waves.json: [0].enemies: 'slim' is not in prefabs.json",
                 Game{edited("waves.json", "slime", "slim")});
}

}  // namespace arena
