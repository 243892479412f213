#include <stdexcept>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <weft/weft.hpp>

namespace {

namespace stage = weft::stage;
using weft::Commands;
using weft::Scene;

struct Score {
    int points = 0;
};

void score_one(weft::Res<Score> score) {
    ++score->points;
}

struct Scenes : testing::Test, support::Journal {
    /// Makes a scene whose stages note "name:stage".
    Scene& make(const std::string& name) {
        Scene& scene = app.scene(name);
        for (const weft::Stage& each :
             {stage::startup, stage::enter, stage::update, stage::exit, stage::shutdown})
            scene.schedule.add(each, noting(name + ':' + std::string{each.name()}));
        return scene;
    }

    /// Runs a frame, and returns what was noted.
    std::string frame() {
        app.run(0);
        return take();
    }

    weft::App app;
    Scene& menu = make("menu");
    Scene& game = make("game");
};

TEST_F(Scenes, TheFirstIsActiveAndOnlyItRuns) {
    EXPECT_EQ(&app.active(), &menu);
    EXPECT_EQ(&app.scene("game"), &game);
    EXPECT_EQ(app.try_scene("typo"), nullptr);
    EXPECT_EQ(frame(), "menu:startup menu:enter menu:update");
    app.switch_scene("menu");
    EXPECT_EQ(frame(), "menu:update");
}

TEST_F(Scenes, ASwitchKeepsTheStateOfBoth) {
    menu.schedule.add(stage::update, [&](weft::Local<int> frames) { note("", ++*frames); });
    frame();
    app.switch_scene("game");
    EXPECT_EQ(frame(), "menu:exit game:startup game:enter game:update");
    app.switch_scene("menu");
    EXPECT_EQ(frame(), "game:exit menu:enter menu:update 2");
    EXPECT_EQ(game.world.resource<weft::Time>().tick, 1U);
}

TEST_F(Scenes, CommandsSwitchAndQuitOnceTheFrameHasEnded) {
    menu.schedule.add(stage::input, [](Commands& commands) { commands.switch_scene("game"); });
    game.schedule.add(stage::input, [](Commands& commands) { commands.quit(); });
    EXPECT_EQ(frame(), "menu:startup menu:enter menu:update menu:exit game:startup game:enter");
    EXPECT_TRUE(app.running());
    EXPECT_EQ(frame(), "game:update");
    EXPECT_FALSE(app.running());

    weft::World alone;
    EXPECT_ERROR("commands.quit() needs a world that is a scene", game.schedule.run(alone, 0));
}

TEST_F(Scenes, PresentAppliesSwitchesButDoesNotSimulate) {
    game.schedule.add(stage::render, [&](weft::Res<const weft::Time> time) {
        note("", static_cast<int>(time->fraction * 100));
    });
    app.switch_scene("game");
    app.present(1);
    app.present(1, 0.5F);
    EXPECT_EQ(take(), "game:startup game:enter 0 50");
}

TEST_F(Scenes, ShareTheAppsResourcesUnlessTheyHaveTheirOwn) {
    app.set_resource(Score{});
    game.world.set_resource(Score{100});
    menu.schedule.add<score_one>(stage::update);
    game.schedule.add<score_one>(stage::update);
    frame();
    app.switch_scene("game");
    frame();
    EXPECT_EQ(app.resource<Score>().points, 1);
    EXPECT_EQ(game.world.resource<Score>().points, 101);

    game.world.remove_resource<Score>();
    frame();
    EXPECT_EQ(app.resource<Score>().points, 2);
    EXPECT_TRUE(app.remove_resource<Score>());
    EXPECT_ERROR("no resource ...Score", frame());
}

TEST_F(Scenes, StayPartOfTheAppWhenGivenAnotherWorld) {
    app.set_resource(Score{});
    menu.schedule.add<score_one>(stage::update);
    menu.world = weft::World{};
    frame();
    weft::World other;
    std::swap(menu.world, other);
    frame();
    EXPECT_EQ(app.resource<Score>().points, 2);
}

TEST_F(Scenes, RemovingOneShutsItDownIfItHasStarted) {
    make("unused");
    frame();
    EXPECT_ERROR("active scene...switch_scene()", app.remove_scene("menu"));
    EXPECT_TRUE(app.remove_scene("unused"));
    EXPECT_FALSE(app.remove_scene("unused"));
    EXPECT_EQ(take(), "");

    menu.schedule.add(stage::input, [&] {
        app.switch_scene("game");
        app.remove_scene("menu");
    });
    EXPECT_EQ(frame(), "menu:update menu:exit game:startup game:enter menu:shutdown");
    EXPECT_EQ(app.try_scene("menu"), nullptr);
}

TEST_F(Scenes, TheOneAboutToBeEnteredCannotBeRemoved) {
    menu.schedule.add(stage::exit, [&] { EXPECT_ERROR("active scene", app.remove_scene("game")); });
    frame();
    app.switch_scene("game");
    EXPECT_EQ(frame(), "menu:exit game:startup game:enter game:update");
}

TEST_F(Scenes, AShutdownSystemMaySwitchAndRemove) {
    make("end");
    menu.schedule.add(stage::shutdown, [&] {
        app.switch_scene("end");
        app.remove_scene("game");
    });
    frame();
    app.switch_scene("game");
    frame();
    app.remove_scene("menu");
    EXPECT_EQ(frame(), "menu:shutdown game:exit end:startup end:enter game:shutdown end:update");
}

TEST_F(Scenes, ShutdownEndsEveryStartedOneEvenIfASystemThrows) {
    make("unused");
    game.schedule.add(stage::exit, [] { throw std::out_of_range{"thrown"}; });
    frame();
    app.switch_scene("game");
    frame();
    EXPECT_THROW(app.shutdown(), std::out_of_range);
    EXPECT_EQ(take(), "game:exit game:shutdown menu:shutdown");
    EXPECT_ERROR("no scene...app.scene(", frame());
}

TEST_F(Scenes, TheAppsResourcesOutlastShutdownAndRemovalHooks) {
    {
        weft::App brief;
        Scene& scene = brief.scene("only");
        brief.set_resource(Score{6});
        scene.schedule.add<score_one>(stage::shutdown);
        scene.world.spawn(weft::Name{"last"});
        scene.world
            .on_remove<weft::Name>([&](weft::Entity, const weft::Name&, weft::Res<const Score> score) {
                note("", score->points);
            })
            .detach();
        brief.run(0);
    }
    EXPECT_EQ(take(), "7");
}

TEST_F(Scenes, OneWhoseStartupThrowsIsEnteredOnceThatSucceeds) {
    const weft::System thrower =
        menu.schedule.add(stage::startup, [] { throw std::out_of_range{"thrown"}; }).priority(1);
    EXPECT_THROW(frame(), std::out_of_range);
    thrower.disable();
    EXPECT_EQ(frame(), "menu:startup menu:enter menu:update");
}

TEST_F(Scenes, MisuseIsExplained) {
    EXPECT_ERROR("switch to scene 'gmae'...'menu', 'game'", app.switch_scene("gmae"));
    menu.schedule.add(stage::update, [&] {
        EXPECT_ERROR("App::run() was called during a frame", app.run(0));
        EXPECT_ERROR("App::shutdown() was called during a frame", app.shutdown());
        EXPECT_ERROR("App::remove_resource() was called during a frame", app.remove_resource<Score>());
    });
    EXPECT_EQ(frame(), "menu:startup menu:enter menu:update");

    menu.schedule.add(stage::enter, [&] { app.switch_scene("game"); });
    game.schedule.add(stage::enter, [&] { app.switch_scene("menu"); });
    app.switch_scene("game");
    EXPECT_ERROR("switch back and forth", frame());
}

TEST(App, SharesAResourceWhoseTypeOutlivesTheWorldThatDefinedIt) {
    weft::App app;
    weft::TypeId volume;
    {
        weft::World definer;
        volume = definer.define_type({.name = "Volume", .size = sizeof(int), .alignment = alignof(int)});
        const int loud = 11;
        app.set_resource({volume, &loud});
    }
    EXPECT_EQ(*static_cast<int*>(app.scene("menu").world.try_resource(volume)), 11);
    EXPECT_TRUE(app.remove_resource(volume));
    EXPECT_EQ(app.try_resource(volume), nullptr);
}

}  // namespace
