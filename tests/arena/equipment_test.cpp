#include "features/equipment.hpp"
#include "field.hpp"

namespace arena {

using ArenaEquipment = Field;

TEST_F(ArenaEquipment, GearChangesStatsAndSwapsWithWhatWasInItsSlot) {
    bag() = {{{"wand_fork", 1}, {"wand_lance", 1}}, "wand_fork"};
    tap(Key::f);
    EXPECT_EQ(stats(hero).shots, row<Item>("wand_fork").modifier.add.shots);
    tap(Key::f);
    EXPECT_EQ(stats(hero).shots, 0);
    EXPECT_EQ(stats(hero).pierce, row<Item>("wand_lance").modifier.add.pierce);
    EXPECT_EQ(bag().count("wand_fork"), 1);
    EXPECT_EQ(count<Worn>(), 1);
}

}  // namespace arena
