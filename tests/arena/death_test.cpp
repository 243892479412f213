#include "features/death.hpp"
#include "features/tally.hpp"
#include "field.hpp"

namespace arena {

using ArenaDeath = Field;

TEST_F(ArenaDeath, AnEnemyDiesOnceHoweverManyBlowsLand) {
    const Entity enemy = dummy({200, 0});
    world.send(Struck{enemy, {.damage = 5000}});
    strike(enemy, {.damage = 5000});
    EXPECT_FALSE(world.alive(enemy));
    EXPECT_EQ(world.resource<Tally>().of("kills"), 1);
}

TEST_F(ArenaDeath, TheHeroLiesStillAndThenGetsUpWhole) {
    input.press(Key::d);
    strike(hero, {.damage = 5000});
    run_for(world.get<Respawns>(hero).seconds - 0.1F);
    EXPECT_TRUE(world.has<Dead>(hero));
    EXPECT_LT(place(hero).x, 5);
    run_for(0.2F);
    EXPECT_FALSE(world.has<Dead>(hero));
    EXPECT_EQ(wounds(hero), 0);
}

}  // namespace arena
