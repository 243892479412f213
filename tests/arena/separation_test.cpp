#include "features/separation.hpp"
#include "field.hpp"

namespace arena {

using ArenaSeparation = Field;

TEST_F(ArenaSeparation, EnemiesOnOneSpotSpreadOut) {
    const Entity first = dummy({100, 0});
    const Entity second = dummy({100, 0});
    run(30);
    EXPECT_NEAR(distance(place(first), place(second)), 2 * world.get<Collider>(first).radius, 2);
}

TEST_F(ArenaSeparation, TheHeroShovesAndIsNotShoved) {
    const Entity enemy = dummy({5, 0});
    run(30);
    EXPECT_EQ(place(hero), Vec2{});
    EXPECT_GT(place(enemy).x, 17);
}

}  // namespace arena
