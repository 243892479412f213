#ifdef ARENA_HAS_COOP

#include "features/coop.hpp"

#include "features/tally.hpp"
#include "field.hpp"
#include "host/bot.hpp"

namespace arena {
namespace {

class ArenaCoop : public Field {
protected:
    ArenaCoop() {
        add_coop(game.scene, game.schema);
        game.scene.schedule.disable("dismiss_far_from_all");
        world.set_resource(Pads{std::vector<net::Seat>(most_heroes), std::vector<Pad>(most_heroes)});
        change(0, {.present = true, .joined = true});
        change(1, {.present = true, .joined = true});
    }

    Pads& pads() { return world.resource<Pads>(); }
    void change(std::size_t seat, const net::Seat& how) {
        pads().seats[seat] = how;
        run(1);
        pads().seats[seat] = {.present = how.present};
    }
};

TEST_F(ArenaCoop, EachHeroFollowsItsOwnPadAndNotTheKeyboard) {
    input.press(Key::w);
    pads().values[1].move_x = 127;
    run(30);
    EXPECT_EQ(place(hero_of(world, 0)), Vec2{});
    EXPECT_GT(place(hero_of(world, 1)).x, 90);
}

TEST_F(ArenaCoop, AnEnemyHuntsTheNearestLivingHero) {
    world.get<Transform>(hero_of(world, 1)).position = {2000, 0};
    const Entity slime = spawn("slime", {1400, 0});
    run(2);
    EXPECT_GT(world.get<Intent>(slime).move.x, 0);
    strike(hero_of(world, 1), {.damage = 5000});
    run(2);
    EXPECT_LT(world.get<Intent>(slime).move.x, 0);
}

TEST_F(ArenaCoop, AHeroWaitsForItsPlayerAndNotForAStranger) {
    const Entity own = hero_of(world, 1);
    change(1, {.left = true});
    EXPECT_EQ(count<Hero>(), 1U);
    change(1, {.present = true, .joined = true, .returned = true});
    EXPECT_EQ(hero_of(world, 1), own);
    EXPECT_EQ(count<Hero>(), 2U);
    change(1, {.left = true});
    change(1, {.present = true, .joined = true});
    EXPECT_FALSE(world.alive(own));
    EXPECT_EQ(count<Hero>(), 2U);
}

TEST_F(ArenaCoop, OneItemOrShrineServesOneOfTwoHeroes) {
    world.get<Transform>(hero_of(world, 1)).position = {};
    drop("elixir", {});
    spawn("shrine", {10, 0});
    run(2);
    for (Pad& pad : pads().values) pad.pressed = 1U << 6U;
    run(1);
    EXPECT_EQ(world.resource<Tally>().of("pickups"), 1U);
    pads().values.clear();
    run(1);
    EXPECT_EQ(world.resource<Tally>().of("interactions"), 1U);
}

TEST(ArenaCoopGame, PassesTheSyncTestWhilePlayersComeAndGo) {
    Game game{ARENA_SOURCE_DATA};
    game.start({.enemies = 30});
    add_coop(game.scene, game.schema);
    net::SyncTest<Pad> test{game.world, game.scene.schedule, game.schema, 2};
    for (std::size_t step = 0; step < 200; ++step) {
        std::vector<Pad> pads;
        for (std::size_t seat = 0; seat <= step / 30 % most_heroes; ++seat)
            pads.push_back(pad_of(bot_input(game.world, hero_of(game.world, seat), step), {}));
        const auto desync = test.step(pads);
        ASSERT_FALSE(desync) << to_string(*desync);
    }
    EXPECT_EQ(game.world.query<With<Hero>>().count(), 3U);
}

}  // namespace
}  // namespace arena

#endif
