#include "features/pickups.hpp"
#include "field.hpp"

namespace arena {

using ArenaPickups = Field;

TEST_F(ArenaPickups, AnItemUnderfootWaitsUntilTheBagHasRoom) {
    const int full = row<Item>("potion").stack;
    bag() = {{{"potion", full - 1}}, "potion"};
    drop("potion", {});
    drop("potion", {});
    drop("boots", {200, 0});
    run(2);
    EXPECT_EQ(bag().count("potion"), full);
    EXPECT_EQ(count<Pickup>(), 2);
    tap(Key::f);
    EXPECT_EQ(bag().count("potion"), full);
    EXPECT_EQ(count<Pickup>(), 1);
}

}  // namespace arena
