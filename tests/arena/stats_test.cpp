#include "features/stats.hpp"
#include "field.hpp"

namespace arena {

using ArenaStats = Field;

TEST_F(ArenaStats, AdditionsCountBeforePercentagesAndLeaveWithTheirEntity) {
    world.get<BaseStats>(hero).speed = 100;
    const Entity added = world.spawn(Modifier{.add = {.speed = 20}});
    world.link<Affects>(world.spawn(Modifier{.percent = {.speed = 50}}), hero);
    world.link<Affects>(added, hero);
    run(1);
    EXPECT_FLOAT_EQ(stats(hero).speed, 180);
    world.despawn(added);
    run(1);
    EXPECT_FLOAT_EQ(stats(hero).speed, 150);
}

TEST_F(ArenaStats, NoStatFallsBelowZero) {
    world.link<Affects>(world.spawn(Modifier{.percent = {.speed = -300}}), hero);
    run(1);
    EXPECT_EQ(stats(hero).speed, 0);
}

}  // namespace arena
