#include "features/health.hpp"
#include "field.hpp"

namespace arena {

using ArenaHealth = Field;

TEST_F(ArenaHealth, AHundredArmourHalvesDamage) {
    world.get<BaseStats>(hero).armor = 100;
    strike(hero, {.damage = 30});
    EXPECT_FLOAT_EQ(wounds(hero), 15);
}

TEST_F(ArenaHealth, HealingAndRegenerationStopAtFullHealth) {
    strike(hero, {.damage = 30});
    strike(hero, {.healing = 20});
    EXPECT_FLOAT_EQ(wounds(hero), 10);
    strike(hero, {.healing = 20});
    EXPECT_EQ(wounds(hero), 0);

    strike(hero, {.damage = 30});
    world.get<BaseStats>(hero).regen = 120;
    run(10);
    EXPECT_NEAR(wounds(hero), 10, 0.01);
    run(10);
    EXPECT_EQ(wounds(hero), 0);
}

}  // namespace arena
