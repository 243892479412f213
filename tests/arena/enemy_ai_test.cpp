#include "features/enemy_ai.hpp"
#include "field.hpp"

namespace arena {

using ArenaEnemyAi = Field;

TEST_F(ArenaEnemyAi, ASpitterClosesInKeepsItsDistanceAndSpits) {
    const Entity spitter = spawn("spitter", {350, 0});
    run_for(4);
    EXPECT_NEAR(place(spitter).x, world.get<Brain>(spitter).keep_away, 10);
    EXPECT_GT(wounds(hero), 0);
}

TEST_F(ArenaEnemyAi, TheHordeLeavesADeadHeroAlone) {
    strike(hero, {.damage = 5000});
    const Entity slime = spawn("slime", {100, 0});
    run(30);
    EXPECT_EQ(place(slime), (Vec2{100, 0}));
}

}  // namespace arena
