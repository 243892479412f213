#include "features/tally.hpp"
#include "field.hpp"

namespace arena {

using ArenaTally = Field;

TEST_F(ArenaTally, AKillScoresAPointAndDyingCostsHalf) {
    world.resource<Tally>().score = 9;
    strike(dummy({200, 0}), {.damage = 5000});
    EXPECT_EQ(world.resource<Tally>().score, 10);
    strike(hero, {.damage = 5000});
    EXPECT_EQ(world.resource<Tally>().score, 5);
    EXPECT_EQ(world.resource<Tally>().of("hits"), 2);
    EXPECT_EQ(world.resource<Tally>().of("deaths"), 1);
}

}  // namespace arena
