// Plays the tutorial's finished game through its keys, in a window that is only in memory.
#include <filesystem>

#include <gtest/gtest.h>

#include "stardust/saves.hpp"

namespace {

class Stardust : public testing::Test {
protected:
    Stardust() { play(1); }

    void play(int frames, std::initializer_list<media::Key> keys = {}) {
        media::Input input;
        for (const media::Key key : keys) input.press(key);
        for (int frame = 0; frame < frames; ++frame) {
            const double seconds = window.begin_frame();
            world.resource<media::InputQueue>().push(input);
            save_or_load(world, schema, timeline);
            timeline.advance(seconds);
            window.end_frame().value();
            input.settle();
        }
    }

    weft::Entity ship() { return std::get<0>(world.query<weft::Entity, weft::With<Ship>>().single()); }

    template <class Kind>
    void drop_on_ship(Kind kind) {
        world.spawn(kind, world.get<Circle>(ship()), Velocity{});
        play(1);
    }

    Round& round() { return world.resource<Round>(); }

    weft::App app;
    weft::Scene& game = add_game(app);
    weft::World& world = game.world;
    Timeline timeline{app, game};
    weft::Schema schema = make_schema();
    media::Window window =
        media::Window::open(app, {.width = 64, .height = 64, .display = media::Display::none}).value();
};

TEST_F(Stardust, KeysMoveTheShipAsFarAsTheEdge) {
    play(90, {media::Key::d});
    EXPECT_NEAR(world.get<Circle>(ship()).x, half_width - 1, 1);
}

TEST_F(Stardust, AStarScoresAndGrowsTheShipWhichIsDrawn) {
    drop_on_ship(Star{5});
    EXPECT_EQ(round().score, 5);
    EXPECT_EQ(world.get<Circle>(ship()).radius, 11.25F);

    world.resource<media::Camera>().position = {0, 220};
    play(1);
    EXPECT_EQ(window.capture()->at(32, 12).b, 255);
}

TEST_F(Stardust, TheRoundEndsAfterAMinute) {
    round().steps = round_steps - 2;
    play(1);
    EXPECT_FALSE(round().over);
    play(1);
    EXPECT_TRUE(round().over);
}

TEST_F(Stardust, RewindingUndoesACrashAndCostsFuel) {
    const weft::Entity first = ship();
    play(10);
    const std::uint64_t before = hash(world, schema);
    play(10);
    drop_on_ship(Meteor{});
    EXPECT_FALSE(world.alive(first));

    play(10, {media::Key::space});
    EXPECT_EQ(ship(), first);
    EXPECT_EQ(hash(world, schema), before);
    EXPECT_NEAR(app.resource<Fuel>().seconds, 6 - 10.0 / 60, 1e-9);
}

TEST_F(Stardust, WithoutFuelOnlyANewRoundHelps) {
    drop_on_ship(Meteor{});
    app.resource<Fuel>().seconds = 0;
    play(2, {media::Key::space});
    EXPECT_TRUE(round().over);

    play(1, {media::Key::enter});
    EXPECT_FALSE(round().over);
    EXPECT_EQ(round().steps, 1);
    EXPECT_EQ(app.resource<Fuel>().seconds, 6);
}

TEST_F(Stardust, ALoadedRoundGoesOnAsTheSavedOneDid) {
    std::filesystem::remove("stardust.json");
    play(30);
    play(30, {media::Key::f5});
    const std::uint64_t later = hash(world, schema);
    drop_on_ship(Meteor{});

    play(30, {media::Key::f9});
    EXPECT_EQ(hash(world, schema), later);
}

}  // namespace
