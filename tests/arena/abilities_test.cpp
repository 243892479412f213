#include "features/abilities.hpp"
#include "field.hpp"

namespace arena {

using ArenaAbilities = Field;

TEST_F(ArenaAbilities, AHeldAbilityWaitsForItsCooldownWhichHasteShortens) {
    const auto& nova = row<Ability>("nova");
    const Entity enemy = dummy({40, 0});
    world.set(enemy, Motion{.max_speed = 0});
    world.get<BaseStats>(hero).haste = 100;
    input.press(Key::space);
    run_for(nova.cooldown / 2 - 0.1F);
    EXPECT_FLOAT_EQ(wounds(enemy), nova.strike.damage);
    run_for(0.2F);
    EXPECT_FLOAT_EQ(wounds(enemy), 2 * nova.strike.damage);
    EXPECT_EQ(wounds(hero), 0);
}

TEST_F(ArenaAbilities, StatsDecideTheNumberAndStrengthOfBolts) {
    world.set(hero, BaseStats{{.health = 1, .power = 50, .shots = 2, .pierce = 3}});
    tap(Key::mouse_left);
    EXPECT_EQ(count<Bolt>(), 3);
    for (const auto [bolt] : world.query<const Bolt>()) {
        EXPECT_FLOAT_EQ(bolt.strike.damage, 1.5F * row<Ability>("bolt").strike.damage);
        EXPECT_EQ(bolt.hits_left, 4);
    }
}

}  // namespace arena
