#include "features/targeting.hpp"
#include "field.hpp"

namespace arena {

using ArenaTargeting = Field;

TEST_F(ArenaTargeting, TheTargetIsTheNearestEnemyInRange) {
    world.get<Targeting>(hero).range = 150;
    dummy({0, 200});
    spawn("chest", {30, 0});
    run(2);
    EXPECT_FALSE(world.get<Targeting>(hero).target);
    dummy({-140, 0});
    const Entity nearest = dummy({100, 0});
    run(2);
    EXPECT_EQ(world.get<Targeting>(hero).target, nearest);
}

}  // namespace arena
