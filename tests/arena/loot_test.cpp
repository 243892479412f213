#include "features/loot.hpp"
#include "field.hpp"

namespace arena {

using ArenaLoot = Field;

TEST_F(ArenaLoot, TheDeadDropEachRollOfTheirTable) {
    const Entity ogre = spawn("ogre", {300, 0});
    strike(ogre, {.damage = 1e6F});
    const auto& hoard = row<Loot>("hoard");
    EXPECT_EQ(count<Pickup>(), hoard.rolls);
    for (const auto [pickup] : world.query<const Pickup>()) {
        EXPECT_TRUE(hoard.items.contains(std::string{pickup.item.text()}));
    }
}

TEST_F(ArenaLoot, DrawsFollowTheWeights) {
    Random random{1};
    int rare = 0;
    for (int draw = 0; draw < 1000; ++draw) rare += draw_from({{"common", 9}, {"rare", 1}}, random) == "rare";
    EXPECT_NEAR(rare, 100, 30);
}

}  // namespace arena
