#include "features/controls.hpp"
#include "field.hpp"

namespace arena {

using ArenaControls = Field;

TEST_F(ArenaControls, KeysBecomeIntent) {
    input.press(Key::a);
    input.press(Key::q);
    run(1);
    EXPECT_EQ(world.get<Intent>(hero).move, (Vec2{-1, 0}));
    EXPECT_EQ(world.get<Intent>(hero).casting, 0b10U);
}

TEST_F(ArenaControls, TheWandFiresAtTheTargetUnlessTheMouseAims) {
    world.get<Targeting>(hero).range = 300;
    const Entity target = dummy({100, 0});
    const Entity behind = dummy({-200, 0});
    run_for(0.3F);
    EXPECT_GT(wounds(target), 0);
    EXPECT_EQ(wounds(behind), 0);
    input.press(Key::mouse_left);
    input.mouse_world = {-50, 0};
    run_for(1);
    EXPECT_GT(wounds(behind), 0);
}

}  // namespace arena
