#include "features/projectiles.hpp"
#include "field.hpp"

namespace arena {

using ArenaProjectiles = Field;

TEST_F(ArenaProjectiles, ABoltStrikesEachBodyOnceUntilItIsSpent) {
    const std::array line{dummy({100, 0}), dummy({150, 0}), dummy({200, 0})};
    world.spawn(Transform{}, Motion{{300, 0}}, Collider::circle(6, 0, layer::enemy), Bolt{{.damage = 7}, 2});
    run_for(1);
    EXPECT_EQ(wounds(line[0]), 7);
    EXPECT_EQ(wounds(line[1]), 7);
    EXPECT_EQ(wounds(line[2]), 0);
    EXPECT_EQ(count<Bolt>(), 0);
}

TEST_F(ArenaProjectiles, AShellArcsOverEnemiesAndBlastsWhereItLands) {
    const Entity under = dummy({100, 0});
    const Entity aimed_at = dummy({200, 0});
    const Entity shell = world.spawn(Transform{}, Motion{{200, 0}},
                                     Shell{{{200, 0}, 30, layer::enemy, {.damage = 9}}, Shell::gravity / 2});
    run_for(0.5F);
    EXPECT_NEAR(world.get<Shell>(shell).height, Shell::gravity / 8, 5);
    run_for(0.55F);
    EXPECT_FALSE(world.alive(shell));
    EXPECT_EQ(wounds(under), 0);
    EXPECT_EQ(wounds(aimed_at), 9);
}

}  // namespace arena
