#include "features/bites.hpp"
#include "features/separation.hpp"
#include "field.hpp"

namespace arena {

using ArenaBites = Field;

TEST_F(ArenaBites, OnlyAnEnemyThatTouchesBitesAndOnlyOncePerInterval) {
    const Entity touching = dummy({12, 0});
    world.remove<Crowded>(touching);
    world.set(touching, Bite{{.damage = 5}, 1});
    world.set(dummy({60, 0}), Bite{{.damage = 50}, 1});
    run_for(0.9F);
    EXPECT_EQ(wounds(hero), 5);
    run_for(0.2F);
    EXPECT_EQ(wounds(hero), 10);
}

}  // namespace arena
