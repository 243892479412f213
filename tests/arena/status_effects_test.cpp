#include "features/status_effects.hpp"
#include "field.hpp"

namespace arena {

using ArenaStatusEffects = Field;

TEST_F(ArenaStatusEffects, PoisonStacksToItsLimitHurtsAndExpires) {
    const auto& poison = row<Effect>("poison");
    for (int hit = 0; hit < poison.stacks + 3; ++hit) world.send(Struck{hero, {.status = "poison"}});
    run(1);
    EXPECT_EQ(count<Status>(), poison.stacks);
    run_for(1.1F);
    EXPECT_FLOAT_EQ(wounds(hero), static_cast<float>(poison.stacks) * poison.damage_per_second);
    run_for(poison.seconds);
    EXPECT_EQ(count<Status>(), 0);
}

TEST_F(ArenaStatusEffects, SlowLastsUntilItExpires) {
    const float speed = stats(hero).speed;
    strike(hero, {.status = "slow"});
    run(1);
    EXPECT_FLOAT_EQ(stats(hero).speed, raised(speed, row<Effect>("slow").modifier.percent.speed));
    run_for(row<Effect>("slow").seconds + 0.1F);
    EXPECT_EQ(stats(hero).speed, speed);
}

TEST_F(ArenaStatusEffects, StacksDieWithTheirBearer) {
    const Entity enemy = dummy({200, 0});
    strike(enemy, {.status = "slow"});
    ASSERT_EQ(count<Status>(), 1);
    strike(enemy, {.damage = 5000, .status = "slow"});
    EXPECT_EQ(count<Status>(), 0);
}

}  // namespace arena
