#include "features/inventory.hpp"
#include "field.hpp"

namespace arena {

using ArenaInventory = Field;

TEST_F(ArenaInventory, UsingAnItemCastsItsAbilityAndUsesItUp) {
    bag() = {{{"potion", 1}}, "potion"};
    strike(hero, {.damage = 90});
    tap(Key::f);
    tap(Key::f);
    EXPECT_FLOAT_EQ(wounds(hero), 90 - row<Ability>("heal").strike.healing);
    EXPECT_TRUE(bag().stacks.empty());
    EXPECT_FALSE(is_set(bag().selected));
}

TEST_F(ArenaInventory, TheSelectionGoesRound) {
    bag() = {{{"potion", 1}, {"boots", 1}}, "potion"};
    tap(Key::tab);
    EXPECT_EQ(bag().selected.text(), "boots");
    tap(Key::tab);
    EXPECT_EQ(bag().selected.text(), "potion");
}

}  // namespace arena
