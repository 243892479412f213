#include "features/waves.hpp"
#include "field.hpp"

namespace arena {

using ArenaWaves = Field;

TEST_F(ArenaWaves, EachWaveFillsItsHordeAtItsRateAndTheLastNeverEnds) {
    game.app.set_resource(Waves{
        {{.seconds = 1, .horde = 5, .per_second = 10, .enemies = {{"slime", 1}}},
         {.seconds = 0.5F, .horde = 30, .per_second = 600, .enemies = {{"bat", 1}}, .arrivals = {"chest"}}}});
    game.scene.schedule.enable("run_waves");
    run(20);
    EXPECT_EQ(count<InHorde>(), 3);
    run(35);
    EXPECT_EQ(count<InHorde>(), 5);
    run(45);
    EXPECT_EQ(count<InHorde>(), 30);
    EXPECT_EQ(count<Interactable>(), 2);
    EXPECT_EQ(world.resource<Siege>().wave, 2);
}

TEST_F(ArenaWaves, ThereIsNoRunningAway) {
    world.resource<Siege>().fixed_horde = 10;
    game.scene.schedule.enable("run_waves");
    game.scene.schedule.enable("dismiss_stragglers");
    run(1);
    world.get<Transform>(hero).position = {5000, 0};
    run(1);
    EXPECT_EQ(count<InHorde>(), 10);
    for (const auto [at] : world.query<const Transform, With<InHorde>>()) {
        EXPECT_NEAR(distance(at.position, place(hero)), ring_inside, 5);
    }
}

}  // namespace arena
