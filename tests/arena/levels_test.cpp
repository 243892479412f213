#include "features/levels.hpp"
#include "field.hpp"

namespace arena {

using ArenaLevels = Field;

TEST_F(ArenaLevels, EnoughBountyGivesALevelAndItsStats) {
    const Experience before = world.get<Experience>(hero);
    const Entity enemy = dummy({200, 0});
    world.set(enemy, Bounty{before.needed() + 1});
    strike(enemy, {.damage = 5000});
    run(1);
    EXPECT_EQ(world.get<Experience>(hero).level, 2);
    EXPECT_EQ(world.get<Experience>(hero).points, 1);
    EXPECT_EQ(stats(hero).power, before.per_level.add.power);
}

}  // namespace arena
