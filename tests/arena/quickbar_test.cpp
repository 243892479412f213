#include "features/quickbar.hpp"
#include "field.hpp"

namespace arena {

using ArenaQuickbar = Field;

TEST_F(ArenaQuickbar, ANewConsumableTakesAFreeKeyThatUsesIt) {
    for (const char* item : {"boots", "potion", "elixir"}) drop(item, {});
    run(2);
    EXPECT_EQ(world.get<Quickbar>(hero).items, (std::array<Id, 4>{"potion", "elixir", {}, {}}));
    tap(Key::digit3);
    tap(Key::digit2);
    EXPECT_EQ(bag().count("elixir"), 0);
    EXPECT_GT(stats(hero).haste, 0);
}

}  // namespace arena
