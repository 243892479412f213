#include <support/errors.hpp>

#include "folder.hpp"
#include "host/bot.hpp"
#include "host/session.hpp"

namespace arena {
namespace {

Options small_run() {
    return {.setup = {.enemies = 20}, .data = ARENA_SOURCE_DATA};
}

/// Returns the hash after the steps.
std::uint64_t play(Session& session, int steps) {
    for (int step = 0; step < steps; ++step) {
        session.step_with(bot_input(session.game.world, session.game.tick()));
    }
    return hash(session.game.world, session.game.schema);
}

}  // namespace

TEST(ArenaRewind, GoesBackToTheVeryStateAndThenLeadsToTheSameFuture) {
    Session session{small_run()};
    const std::uint64_t past = play(session, 20);
    const std::uint64_t future = play(session, 30);
    session.rewind.go_back_to(20);
    EXPECT_EQ(play(session, 0), past);
    EXPECT_EQ(play(session, 30), future);
}

TEST(ArenaRewind, ReachesEightSecondsBackAndNoFurther) {
    Session session{{.data = ARENA_SOURCE_DATA}};
    session.game.scene.schedule.disable("run_waves");
    play(session, 500);
    session.rewind.go_back_to(0);
    EXPECT_NEAR(static_cast<double>(session.game.tick()), 500 - Rewind::reach, 3);
}

TEST(ArenaRecording, FollowsALoadAndARewind) {
    const std::filesystem::path folder = fresh_folder();
    Options options = small_run();
    options.record = (folder / "run").string();
    Session live{options};
    play(live, 10);
    ASSERT_TRUE(save_file(live.game.world, live.game.schema, folder / "save"));
    live.restart();
    play(live, 5);
    ASSERT_TRUE(live.load(folder / "save"));
    Input astray;
    astray.press(Key::w);
    for (int step = 0; step < 20; ++step) live.step_with(astray);
    live.rewind.go_back_to(20);
    const std::uint64_t ending = play(live, 15);
    ASSERT_TRUE(live.recorder.write(options.record));

    Session again{{.data = options.data, .replay = options.record}};
    while (again.replayed) again.step();
    EXPECT_EQ(play(again, 0), ending);
    EXPECT_EQ(again.replay_end, ReplayEnd::as_recorded);
}

TEST(ArenaSaves, OneThatNamesAnUnknownItemIsRefusedAndTheRunGoesOn) {
    const std::filesystem::path file = fresh_folder() / "save";
    Session session{small_run()};
    ASSERT_TRUE(save_file(session.game.world, session.game.schema, file));
    const std::uint64_t before = play(session, 3);
    session.game.app.resource<Table<Item>>().rows.erase("potion");
    EXPECT_ERROR("'potion' is not in items.json", session.load(file).value());
    EXPECT_EQ(play(session, 0), before);
}

}  // namespace arena
