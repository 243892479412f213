// However a game is run, each of its turns ends in the same state. To try more seeds, set WEFT_REPLAY_SEEDS.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/validator.hpp>

#include "game.hpp"

namespace replay {
namespace {

constexpr std::uint64_t turns = 30;
constexpr std::string_view continue_flag = "--continue";

std::string this_program;

std::uint64_t count_seeds() {
    const char* wanted = std::getenv("WEFT_REPLAY_SEEDS");
    return wanted != nullptr ? std::stoull(wanted) : 6;
}

// A straight run on one thread, without presentation.
class Truth {
public:
    explicit Truth(std::uint64_t seed, bool leaks = false) : seed_(seed) {
        Game game{seed, {.leaks = leaks}};
        for (std::uint64_t turn = 0; turn <= turns; ++turn) {
            if (turn != 0) game.play(turn);
            hashes.push_back(weft::hash(game.world, schema()));
            states.record(game.world, turn);
        }
    }

    [[nodiscard]] testing::AssertionResult matches(const weft::World& world, std::uint64_t turn) const {
        support::require_intact(world);
        if (weft::hash(world, schema()) == hashes[static_cast<std::size_t>(turn)])
            return testing::AssertionSuccess();
        weft::World expected;
        states.restore(expected, turn);
        testing::AssertionResult failure = testing::AssertionFailure();
        failure << "seed " << seed_ << " differs after turn " << turn;
        for (const weft::Difference& difference : weft::diff(expected, world, schema(), 5))
            failure << "\n  " << to_string(difference);
        return failure;
    }

    // Plays the turns after `done`.
    [[nodiscard]] testing::AssertionResult is_followed_by(Game& game, std::uint64_t done = 0) const {
        testing::AssertionResult result = matches(game.world, done);
        while (result && done < turns) {
            game.play(++done);
            result = matches(game.world, done);
        }
        return result;
    }

    std::vector<std::uint64_t> hashes;
    weft::History states;

private:
    std::uint64_t seed_;
};

/// Each test needs the same few, and they take as long to make as the test takes.
const Truth& truth_of(std::uint64_t seed) {
    static std::map<std::uint64_t, Truth> truths;
    return truths.try_emplace(seed, seed).first->second;
}

// The new process. Its arguments are the seed, the threads, the turns that are done, a save, and a file for
// the hash of each turn from there.
int continue_from_save(char** arguments) {
    const std::uint64_t seed = std::stoull(arguments[0]);
    Game game{seed, {.threads = std::stoul(arguments[1]), .quirks = seed + 77}};
    weft::load_file(game.world, schema(), arguments[3]).value();
    std::ofstream hashes{arguments[4]};
    for (std::uint64_t turn = std::stoull(arguments[2]);; game.play(++turn)) {
        hashes << weft::hash(game.world, schema()) << '\n';
        if (turn == turns) return 0;
    }
}

class Replay : public testing::TestWithParam<std::size_t> {
protected:
    static Host host(std::uint64_t quirks) { return {.threads = GetParam(), .quirks = quirks}; }
};

TEST_P(Replay, AStraightRunIsTheSameWithAnyPresentation) {
    for (std::uint64_t seed = 1; seed <= count_seeds(); ++seed) {
        const Truth& truth = truth_of(seed);
        for (const std::uint64_t quirks : {std::uint64_t{0}, seed}) {
            Game game{seed, host(quirks)};
            ASSERT_TRUE(truth.is_followed_by(game)) << "with quirks " << quirks;
        }
    }
}

TEST_P(Replay, RollbacksThroughOtherFuturesLeaveNoTrace) {
    for (std::uint64_t seed = 1; seed <= count_seeds(); ++seed) {
        const Truth& truth = truth_of(seed);
        Game game{seed, host(seed)};
        game.world.set_incremental(seed % 2 == 1);
        weft::History history;
        weft::Random random{seed};
        for (std::uint64_t done = 0; done < turns; ++done) {
            history.record(game.world, done);
            if (done == 0 || random.chance(0.25)) {
                std::uint64_t turn = done - random.below(std::min<std::uint64_t>(done, 4) + 1);
                const std::uint64_t last = done + random.between(1U, 4U);
                for (std::uint64_t wrong = done + 1; wrong <= last; ++wrong) game.play(wrong, done + 1);
                ASSERT_FALSE(truth.matches(game.world, std::min(last, turns)));
                ASSERT_TRUE(history.restore(game.world, turn));
                ASSERT_TRUE(truth.matches(game.world, turn));
                while (turn < done) game.play(++turn, 0, weft::Replay::yes);
            }
            game.play(done + 1);
            ASSERT_TRUE(truth.matches(game.world, done + 1));
        }
    }
}

TEST_P(Replay, ASnapshotContinuesInAWorldThatHasPlayedAnotherFuture) {
    for (std::uint64_t seed = 1; seed <= count_seeds(); ++seed) {
        const Truth& truth = truth_of(seed);
        Game game{seed, host(seed)};
        for (std::uint64_t turn = 1; turn <= seed % 8; ++turn) game.play(turn, 1);
        const std::uint64_t done = weft::Random{seed}.below(turns);
        ASSERT_TRUE(truth.states.restore(game.world, done));
        ASSERT_TRUE(truth.is_followed_by(game, done));
    }
}

TEST_P(Replay, ASaveInEitherFormatContinuesInANewProcess) {
#ifdef __wasm__
    GTEST_SKIP() << "WebAssembly cannot start its own program.";
#endif
    const std::filesystem::path folder = "saves-" + std::to_string(std::random_device{}());
    std::filesystem::create_directory(folder);
    for (std::uint64_t seed = 1; seed <= count_seeds(); ++seed) {
        const Truth& truth = truth_of(seed);
        Game game{seed, host(seed)};
        weft::Random random{seed};
        std::uint64_t done = 0;
        for (const char* name : {"save.json", "save.weft"}) {
            for (std::uint64_t left = random.below(turns / 2); left > 0; --left) game.play(++done);
            const std::string save = (folder / name).string();
            const std::string report = (folder / "hashes").string();
            weft::save_file(game.world, schema(), save).value();

            std::ostringstream command;
            command << std::filesystem::path{this_program} << ' ' << continue_flag << ' ' << seed << ' '
                    << GetParam() << ' ' << done << ' ' << save << ' ' << report;
            ASSERT_EQ(std::system(command.str().c_str()), 0) << command.str();
            std::ifstream hashes{report};
            for (std::uint64_t turn = done, hash = 0; turn <= turns; ++turn) {
                ASSERT_TRUE(hashes >> hash && hash == truth.hashes[static_cast<std::size_t>(turn)])
                    << command.str() << ": turn " << turn;
            }
        }
    }
    std::filesystem::remove_all(folder);
}

INSTANTIATE_TEST_SUITE_P(Threads, Replay, testing::Values(1U, 2U, 5U, odd_splits),
                         testing::PrintToStringParamName{});

TEST(RandomGames, NoTwoTurnsEndAlike) {
    std::set<std::uint64_t> hashes;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        const Truth& truth = truth_of(seed);
        hashes.insert(truth.hashes.begin() + 1, truth.hashes.end());
    }
    EXPECT_EQ(hashes.size(), 4 * turns);
}

TEST(RandomGames, HaveEachSortOfLinkAndSwitchAndLookAtThem) {
    Game game{1, {}};
    std::set<std::string> parts;
    for (std::uint64_t turn = 1; turn <= turns; ++turn) {
        game.play(turn);
        for (const weft::TypeHash& part : weft::hash_by_type(game.world, schema())) parts.insert(part.name);
    }
    for (const char* part : {"link ally", "link_data liege", "link_data owes", "link_data treaty",
                             "switches flag", "switches stock", "target_order needs", "target_order owes"}) {
        EXPECT_TRUE(parts.contains(part)) << part;
    }
    // A system that has seen nothing still has zero in its `Local`.
    const std::string json = weft::to_json(game.world, schema());
    int lookers = 0;
    for (std::size_t at = 0; (at = json.find("\"see ", at + 1)) != std::string::npos; ++lookers)
        EXPECT_NE(json.substr(json.find("\"value\"", at), 11), "\"value\": 0}") << json.substr(at, 20);
    EXPECT_EQ(lookers, 8);
}

TEST(RandomGames, ALeakFromPresentationIsNoticed) {
    Game game{1, {.quirks = 1, .leaks = true}};
    EXPECT_FALSE(Truth(1, true).is_followed_by(game));
}

TEST(RandomGames, CheckReplayFindsNoFaultInThem) {
    for (std::uint64_t seed = 1; seed <= count_seeds(); ++seed) {
        Game game{seed, {.quirks = seed}};
        for (std::uint64_t turn = 1; turn <= 3; ++turn) {
            game.play(turn);
            const auto divergence = game.check_step();
            ASSERT_FALSE(divergence) << "seed " << seed << ", " << to_string(*divergence);
        }
    }
}

// CI builds this with two compilers.
TEST(RandomGames, EndAsTheyDoInEveryBuild) {
    std::uint64_t sum = 0;
    for (std::uint64_t seed = 1; seed <= last_portable_seed; ++seed) {
        Game game{seed, {.relations = false}};
        for (std::uint64_t turn = 1; turn <= turns; ++turn) game.play(turn);
        sum += game.checksum();
    }
    EXPECT_EQ(sum, 1568663560099682643U);
}

// The hashes of systems are left out, since compilers spell the names of templates differently.
TEST(RandomGames, EndWithTheSameRelationsInEveryBuild) {
    std::uint64_t sum = 0;
    for (std::uint64_t seed = 1; seed <= last_portable_seed; ++seed) {
        Game game{seed, {}};
        for (std::uint64_t turn = 1; turn <= turns; ++turn) game.play(turn);
        for (const weft::TypeHash& part : weft::hash_by_type(game.world, schema())) {
            if (!part.name.starts_with("system ") || part.name.starts_with("system see ")) sum += part.hash;
        }
    }
    EXPECT_EQ(sum, 2640214039270569684U);
}

}  // namespace
}  // namespace replay

int main(int argc, char** argv) {
    if (argc == 7 && argv[1] == replay::continue_flag) return replay::continue_from_save(argv + 2);
    replay::this_program = std::filesystem::absolute(argv[0]).string();  // The working folder may change.
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
