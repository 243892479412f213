#include "features/interaction.hpp"
#include "field.hpp"

namespace arena {

using ArenaInteraction = Field;

TEST_F(ArenaInteraction, AChestOpensOnlyWithinReach) {
    const Entity chest = spawn("chest", {100, 0});
    run(1);
    tap(Key::e);
    EXPECT_TRUE(world.alive(chest));
    world.get<Transform>(hero).position.x = 52;
    tap(Key::e);
    EXPECT_FALSE(world.alive(chest));
    EXPECT_EQ(count<Pickup>(), row<Loot>("chest").rolls);
}

TEST_F(ArenaInteraction, AShrineCastsItsAbilityOnTheUser) {
    spawn("shrine", {30, 0});
    strike(hero, {.damage = 50});
    tap(Key::e);
    EXPECT_EQ(wounds(hero), 0);
}

}  // namespace arena
