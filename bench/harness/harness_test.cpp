// The harness's own rules, tried on made-up contestants and samples: which rows a mean covers, and whose
// figure a ratio takes.
#include <gmock/gmock.h>

#include <deque>

#include "harness/summary.hpp"

namespace bench {
namespace {

class Harness : public testing::Test {
protected:
    Result timed(const char* library, double time, const char* variant = "") {
        return {&entries_.emplace_back(Entry{&row_, library, variant, {}}), {time}};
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

}  // namespace
}  // namespace bench
