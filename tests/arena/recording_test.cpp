// The files in format-1/ were written by version 1.0, and those in format-2/ by 1.1. They never change.

#include <fstream>

#include <support/errors.hpp>

#include "features/waves.hpp"
#include "folder.hpp"
#include "host/session.hpp"

namespace arena {
namespace {

std::string frozen_file(const char* name, const char* folder = "format-1") {
    return (std::filesystem::path{ARENA_SOURCE_DATA} / "../../tests/arena" / folder / name).string();
}

Vec2 hero_in(const World& world) {
    Vec2 position;
    world.query<const Transform, With<Hero>>().each([&](const Transform& at) { position = at.position; });
    return position;
}

}  // namespace

TEST(ArenaFormat1, SaveStillLoadsAndPlays) {
    Session session{{.data = ARENA_SOURCE_DATA, .load = frozen_file("save.weft")}};
    EXPECT_EQ(session.game.tick(), 90U);
    EXPECT_EQ(session.game.world.resource<Siege>().fixed_horde, 6);
    session.step();
    EXPECT_EQ(session.game.world.query<With<Hero>>().count(), 1U);
}

TEST(ArenaFormat1, RecordingStillPlaysToTheStateInTheSave) {
    Session replay{{.data = ARENA_SOURCE_DATA, .replay = frozen_file("recording.weft")}};
    EXPECT_EQ(replay.game.tick(), 30U);
    while (replay.replayed) replay.step();
    EXPECT_EQ(replay.game.tick(), 90U);
    ASSERT_EQ(replay.replay_end, ReplayEnd::unknown);
    EXPECT_TRUE(support::mentions(replay_verdict(ReplayEnd::unknown), "its hash cannot be compared"));
    // Not the whole hash, which any change to the rules or the data would move.
    const Session saved{{.data = ARENA_SOURCE_DATA, .load = frozen_file("save.weft")}};
    EXPECT_NE(hero_in(saved.game.world), Vec2{});
    EXPECT_EQ(hero_in(replay.game.world), hero_in(saved.game.world));
}

TEST(ArenaFormat2, SaveStillLoadsAndRecordingStillPlaysToIt) {
    Session saved{{.data = ARENA_SOURCE_DATA, .load = frozen_file("save.weft", "format-2")}};
    EXPECT_EQ(saved.game.tick(), 90U);
    EXPECT_EQ(saved.game.world.resource<Siege>().fixed_horde, 6);

    Session replay{{.data = ARENA_SOURCE_DATA, .replay = frozen_file("recording.weft", "format-2")}};
    while (replay.replayed) replay.step();
    EXPECT_EQ(replay.game.tick(), 90U);
    EXPECT_NE(hero_in(saved.game.world), Vec2{});
    EXPECT_EQ(hero_in(replay.game.world), hero_in(saved.game.world));
    saved.step();
    EXPECT_EQ(saved.game.world.query<With<Hero>>().count(), 1U);
}

TEST(ArenaRecording, NamesTheVersionOfItsHash) {
    weft::Schema schema;
    schema.component<Transform>("transform");
    World world;
    world.spawn(Transform{});
    // When this hash changes, so must the version.
    EXPECT_EQ(std::pair(current_hash_version, hash(world, schema)),
              std::pair(2U, std::uint64_t{15087353432847340658U}));
}

TEST(ArenaSaves, OneCannotAskForMoreThanTheLargestHorde) {
    EXPECT_EQ(Siege{.fixed_horde = 2'000'000'000}.horde({}), largest_horde);
}

TEST(ArenaRecording, OneThatIsRefusedChangesNothing) {
    Session session{{.data = ARENA_SOURCE_DATA}};
    Game& game = session.game;
    const std::uint64_t before = hash(game.world, game.schema);
    EXPECT_ERROR("is a save, not a recording", session.recorder.replay(frozen_file("save.weft")).value());
    const std::filesystem::path file = fresh_folder() / "run.json";
    std::ofstream{file}
        << R"({"weft_save": 1, "resources": {"recording": {"inputs": [{"tick": 2}, {"tick": 1}]}}})";
    EXPECT_ERROR("not in order", session.recorder.replay(file).value());
    std::ofstream{file} << R"({"weft_save": 1, "resources": {"recording": {}},
                               "entities": [{"components": {"experience": {"level": 40000}}}]})";
    EXPECT_ERROR("level must be from 1 to 10000", session.recorder.replay(file).value());
    EXPECT_EQ(hash(game.world, game.schema), before);
}

}  // namespace arena
