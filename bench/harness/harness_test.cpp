// The harness's own rules, tried on made-up contestants and samples: which rows a mean covers, whose
// figure a ratio takes, and when the check of the results fails.
#include <gmock/gmock.h>

#include <deque>

#include "harness/summary.hpp"

namespace bench {
namespace {

using testing::HasSubstr;

template <int Sum, int Copy = 0>
class Gives : public Trial {
public:
    void run() override {}
    std::uint64_t checksum() override { return Sum; }
};

class Harness : public testing::Test {
protected:
    Result timed(const char* library, double time, const char* variant = "") {
        return {&entries_.emplace_back(Entry{&row_, library, variant, {}}), {time}};
    }

    template <class T>
    Result entered(const char* library, const char* variant = "") {
        const auto make = [](std::size_t) { return std::make_unique<T>(); };
        return {&entries_.emplace_back(Entry{&row_, library, variant, make})};
    }

    template <class... Results>
    const Heat& checked(Results... results) {
        add_heat(std::move(results)...);
        heats_.back().check();
        return heats_.back();
    }

    template <class... Results>
    void add_heat(Results... results) {
        std::vector<Result> all;
        (all.push_back(std::move(results)), ...);
        heats_.emplace_back(row_, small, std::move(all));
    }

    Row row_{.core = true};
    std::deque<Entry> entries_;
    std::vector<Heat> heats_;
};

TEST_F(Harness, MeanCoversOnlyTheRowsThatBothPeersRan) {
    add_heat(timed("Weft", 1), timed("EnTT", 2, "group"), timed("flecs", 3));
    add_heat(timed("Weft", 1), timed("EnTT", 50));
    add_heat(timed("Weft", 1), timed("flecs", 50), timed("Box2D", 50));
    add_heat(timed("Weft", 1), timed("flecs", 50), Result{timed("EnTT", 0).entry});
    const Summary summary = summarise(heats_);
    EXPECT_EQ(summary.core.mean.count(), 1);
    EXPECT_DOUBLE_EQ(summary.core.mean.value(), 2);
}

TEST_F(Harness, RatioIsForDefaultStorageThoughAVariantIsFaster) {
    add_heat(timed("Weft", 4), timed("Weft", 1, "sparse"), timed("EnTT", 2), timed("flecs", 3));
    EXPECT_DOUBLE_EQ(summarise(heats_).core.mean.value(), 0.5);
}

TEST_F(Harness, RowAboutSparseStorageKeepsItsTargetButIsInNoMean) {
    row_.sparse = true;
    row_.targets = {{.ratio = 3}};
    add_heat(timed("Weft", 1), timed("EnTT", 2), timed("flecs", 3));
    const Score score = summarise(heats_).core;
    EXPECT_EQ(score.mean.count(), 0);
    EXPECT_EQ(score.targets, 1);
    EXPECT_EQ(score.targets_met, 0);
}

TEST_F(Harness, CheckPassesWhenAnotherLibraryAgrees) {
    const Heat& heat = checked(entered<Gives<1>>("Weft"), entered<Gives<1, 1>>("EnTT"));
    EXPECT_EQ(heat.failure(), "");
    EXPECT_TRUE(heat.is_compared());
}

TEST_F(Harness, CheckFailsWhenLibrariesDisagreeOrShareTheirCode) {
    EXPECT_THAT(checked(entered<Gives<1>>("Weft"), entered<Gives<2>>("EnTT")).failure(),
                HasSubstr("differs"));
    EXPECT_THAT(checked(entered<Gives<1>>("Weft"), entered<Gives<1>>("EnTT")).failure(),
                HasSubstr("same code"));
}

TEST_F(Harness, CheckFailsWhenWeftIsComparedWithNoOtherLibrary) {
    const auto lonely = HasSubstr("needs a checksum");
    EXPECT_THAT(checked(entered<Gives<1>>("Weft")).failure(), lonely);
    EXPECT_THAT(checked(entered<Gives<1>>("Weft"), entered<Gives<1, 1>>("Weft", "sparse")).failure(), lonely);
    EXPECT_THAT(checked(entered<Gives<1>>("arrays"), entered<Gives<1, 1>>("EnTT")).failure(), lonely);
    row_.checked_runs = 0;
    EXPECT_THAT(checked(entered<Gives<1>>("Weft"), entered<Gives<1, 1>>("EnTT")).failure(), lonely);
}

TEST_F(Harness, RowThatOnlyWeftCanRunPassesAsUnchecked) {
    row_.weft_only = true;
    const Heat& heat = checked(entered<Gives<1>>("Weft"));
    EXPECT_EQ(heat.failure(), "");
    EXPECT_FALSE(heat.is_compared());
}

}  // namespace
}  // namespace bench
