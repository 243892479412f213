// Checkpoints: resuming, refusing, and surviving a failure to write. programs.py kills real runs.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>

#ifdef __linux__
#include <sys/resource.h>
#endif

#include "field.hpp"
#include "wanderers.hpp"

namespace field {
namespace {

namespace fs = std::filesystem;
using wanderers::hash_after;
using wanderers::usual_model;

struct ShardCheckpoints : testing::Test {
    ShardCheckpoints() { fs::remove_all(folder); }
    ~ShardCheckpoints() override { fs::remove_all(folder); }

    [[nodiscard]] std::string refusal(const shard::Model& model = usual_model()) const {
        const weft::Result<Simulation> resumed = Simulation::resume(model, folder);
        return resumed ? "" : resumed.error().message;
    }

    [[nodiscard]] std::set<std::string> files() const {
        std::set<std::string> names;
        for (const fs::directory_entry& file : fs::directory_iterator{folder})
            names.insert(file.path().filename().string());
        return names;
    }

    void flip_a_bit(const char* name) const {
        std::fstream file{folder / name, std::ios::in | std::ios::out | std::ios::binary};
        const auto middle = static_cast<std::streamoff>(fs::file_size(folder / name) / 2);
        const int byte = file.seekg(middle).get();
        file.seekp(middle).put(static_cast<char>(byte ^ 1));
    }

    const fs::path folder =
        std::string{"checkpoint-"} + testing::UnitTest::GetInstance()->current_test_info()->name();
    Simulation simulation{usual_model()};
};

TEST_F(ShardCheckpoints, AResumedRunGoesOnAsIfUnbroken) {
    const std::uint64_t halfway = hash_after(simulation, 4);
    const std::vector<std::byte> attachment = weft::encode(std::string{"notes"});
    simulation.checkpoint(folder, attachment).value();

    const shard::Checkpoint checkpoint = shard::read_checkpoint(folder).value();
    EXPECT_EQ(checkpoint.steps, 4U);
    EXPECT_EQ(checkpoint.settings, usual_model().settings);
    EXPECT_EQ(checkpoint.attachment, attachment);
    Simulation resumed = Simulation::resume(usual_model(), folder).value();
    EXPECT_EQ(resumed.steps(), 4U);
    EXPECT_EQ(resumed.hash(), halfway);
    EXPECT_EQ(hash_after(resumed, 8), hash_after(simulation, 8));
}

TEST_F(ShardCheckpoints, ANewOneReplacesTheOldAndWhatAKillLeftButNoOtherFile) {
    simulation.checkpoint(folder).value();
    for (const char* name : {"tile-6.7.weft-claim", "tile-2.7.weft", "tile-3.7.weft.weft-draft",
                             "tile-1.notes.weft", "results.csv"})
        std::ofstream{folder / name} << "something";
    EXPECT_EQ(refusal(), "");
    simulation.checkpoint(folder).value();
    EXPECT_THAT(files(), ElementsAre("checkpoint.weft", "results.csv", "tile-0.2.weft", "tile-1.2.weft",
                                     "tile-1.notes.weft", "tile-2.2.weft", "tile-3.2.weft", "tile-4.2.weft",
                                     "tile-5.2.weft"));
}

TEST_F(ShardCheckpoints, FilesThatAreOnlyNamedLikePiecesAreKept) {
    fs::create_directories(folder);
    const std::set<std::string> own{"tile-0.1.weft", "tile-3.3.weft", "tile-1.18446744073709551615.weft"};
    for (const std::string& name : own) std::ofstream{folder / name} << "mine";
    for (int count = 0; count < 3; ++count) simulation.checkpoint(folder).value();
    EXPECT_EQ(refusal(), "");
    ASSERT_THAT(files(), testing::IsSupersetOf(own));
    EXPECT_EQ(files().size(), own.size() + 7);
    for (const std::string& name : own) EXPECT_EQ(fs::file_size(folder / name), 4U);
}

TEST_F(ShardCheckpoints, AnotherFileWithTheManifestsNameIsNotReplaced) {
    fs::create_directories(folder);
    weft::save_file(World{}, weft::Schema{}, folder / "checkpoint.weft").value();
    EXPECT_ERROR("not safe to replace...it is not the manifest", simulation.checkpoint(folder).value());
    EXPECT_THAT(files(), ElementsAre("checkpoint.weft"));
}

TEST_F(ShardCheckpoints, ADamagedOrMissingPieceIsNamed) {
    using support::mentions;
    EXPECT_TRUE(mentions(refusal(), "holds no complete checkpoint"));
    simulation.checkpoint(folder).value();
    flip_a_bit("tile-5.1.weft");
    EXPECT_TRUE(mentions(refusal(), "tile 5...tile-5.1.weft...damaged"));
    fs::resize_file(folder / "tile-4.1.weft", 10);
    EXPECT_TRUE(mentions(refusal(), "tile-4.1.weft...damaged"));
    fs::copy_file(folder / "tile-0.1.weft", folder / "tile-3.1.weft", fs::copy_options::overwrite_existing);
    EXPECT_TRUE(mentions(refusal(), "tile-3.1.weft...not the piece"));
    fs::remove(folder / "tile-2.1.weft");
    EXPECT_TRUE(mentions(refusal(), "tile-2.1.weft: it is missing"));
    flip_a_bit("checkpoint.weft");
    EXPECT_TRUE(mentions(refusal(), "checkpoint.weft...damaged"));
    weft::save_file(World{}, weft::Schema{}, folder / "checkpoint.weft").value();
    EXPECT_TRUE(mentions(refusal(), "checkpoint.weft: it is not the manifest"));
}

TEST_F(ShardCheckpoints, AnotherModelIsRefusedWithWhatDiffers) {
    simulation.checkpoint(folder).value();
    EXPECT_TRUE(support::mentions(refusal(usual_model(2)), "seed is '2' here and '1' in the checkpoint"));
    shard::Model other = usual_model();
    other.halo = 1;
    other.grid.rows = 3;
    EXPECT_TRUE(
        support::mentions(refusal(other), "the halo is '1' here...tiles is '3 by 3' here and '3 by 2'"));
}

TEST_F(ShardCheckpoints, AFolderThatCannotBeMadeIsAFailureAndTheRunGoesOn) {
    std::ofstream{folder} << "a file";
    EXPECT_ERROR("cannot hold a checkpoint", simulation.checkpoint(folder).value());
    EXPECT_EQ(hash_after(simulation, 2), hash_after(usual_model(), 2));
}

#ifdef __linux__
TEST_F(ShardCheckpoints, RunningOutOfRoomLeavesThePreviousOneWhole) {
    const std::uint64_t first = simulation.hash();
    simulation.checkpoint(folder).value();
    const std::set<std::string> before = files();
    simulation.step();

    const auto save_within = [&](rlim_t bytes) {
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{bytes, usual.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &tight);
        weft::Result<> saved = simulation.checkpoint(folder, std::vector<std::byte>(1'000'000));
        setrlimit(RLIMIT_FSIZE, &usual);
        std::signal(SIGXFSZ, handler);
        return saved;
    };
    EXPECT_ERROR("tile-0.2.weft: it cannot be saved", save_within(100).value());
    EXPECT_ERROR("checkpoint.weft: it cannot be saved", save_within(500'000).value());
    EXPECT_EQ(files(), before);
    EXPECT_EQ(Simulation::resume(usual_model(), folder).value().hash(), first);
}
#endif

// The files of format-1 never change. They have two entities on a grid of 2 by 2, of which one has left its
// birth tile, has a ghost, and has an unread message.
TEST(ShardCheckpointFormat, TheFrozenOneStillResumes) {
    const shard::Checkpoint checkpoint = shard::read_checkpoint(WEFT_CHECKPOINT_1).value();
    EXPECT_EQ(checkpoint.steps, 2U);
    EXPECT_EQ(weft::decode<std::string>(checkpoint.attachment).value(), "frozen");

    std::vector<std::string> notes;
    shard::Model model = make_model(2, [&](World&, weft::Schedule& schedule) {
        const auto read = [&](weft::EventReader<shard::Message<Note>> messages) {
            for (const auto& message : messages) notes.push_back(message.body.text);
        };
        schedule.add(weft::stage::fixed_update, read).name("read");
    });
    model.settings = {{"season", "winter"}};
    Simulation simulation = Simulation::resume(model, WEFT_CHECKPOINT_1).value();
    const Id traveller{1};
    const World& home = tile(simulation, 3);
    const World& next_door = tile(simulation, 2);
    const Entity ghost = next_door.find(traveller);
    EXPECT_EQ(home.get<Purse>(home.find(traveller)).contents, "coins");

    tile(simulation, 1).send(shard::Send<Note>{traveller, {"new"}});
    simulation.step();
    simulation.step();
    EXPECT_THAT(notes, ElementsAre("unread", "new"));
    EXPECT_EQ(next_door.get<Coat>(ghost).color, 7);
    EXPECT_EQ(to_string(spawn(tile(simulation, 0), {1, 1})), "0:3");
}

}  // namespace
}  // namespace field
