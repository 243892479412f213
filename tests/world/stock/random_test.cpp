// The numbers that `Random` gives are promised to every later release.

#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <vector>

#include <support/errors.hpp>
#include <weft/world/stock/random.hpp>

namespace {

using weft::Entity;
using weft::Random;
using weft::detail::make_entity;

TEST(Random, GivesThePublishedNumbersOfSplitMix64) {
    Random random{1234567};
    for (const std::uint64_t expected :
         {6457827717110365317ULL, 3203168211198807973ULL, 9817491932198370423ULL, 4593380528125082431ULL,
          16408922859458223821ULL}) {
        EXPECT_EQ(random.next(), expected);
    }
    static_assert(Random{}.next() == 0xE220A8397B1DCDAFU);
}

// Saved games and replays depend on these.
TEST(Random, DerivedNumbersNeverChange) {
    Random random{1234567};
    EXPECT_EQ(random.below(1000), 133);
    EXPECT_EQ(random.between(-50, 50), -13);
    EXPECT_EQ(random.uniform(), 8928956.0F / 16777216);
    EXPECT_EQ(Random::stream(1, 2, make_entity(3, 4)).next(), 5022315818355892503U);
    EXPECT_EQ(Random::stream(1, 2, make_entity(3, 4).bits()).next(), 5022315818355892503U);
}

TEST(Random, IntegersCoverTheirRangeEvenlyAndStayInIt) {
    Random random{1};
    std::map<int, int> counts;
    for (int i = 0; i < 5000; ++i) ++counts[random.between(-2, 2)];
    ASSERT_EQ(counts.size(), 5U);
    for (int value = -2; value <= 2; ++value) EXPECT_NEAR(counts[value], 1000, 120);
    EXPECT_EQ(random.below(1), 0);
    EXPECT_EQ(random.between(7, 7), 7);

    using Limits = std::numeric_limits<std::int64_t>;
    std::set<bool> signs;
    for (int i = 0; i < 20; ++i) signs.insert(random.between(Limits::min(), Limits::max()) < 0);
    EXPECT_EQ(signs.size(), 2U);
    EXPECT_ERROR("at least 1", random.below(0));
    EXPECT_ERROR("lower bound first", random.between(2, 1));
}

TEST(Random, FractionsAndChancesKeepToTheirBounds) {
    Random random{2};
    int hits = 0;
    for (int i = 0; i < 5000; ++i) {
        const float unit = random.uniform();
        const float ranged = random.between(-0.3F, 0.1F);
        ASSERT_TRUE(unit >= 0 && unit < 1 && ranged >= -0.3F && ranged <= 0.1F);
        ASSERT_TRUE(random.chance(1) && !random.chance(0));
        hits += random.chance(0.2) ? 1 : 0;
    }
    EXPECT_NEAR(hits, 1000, 120);
}

TEST(Random, StreamsDifferBySeedTickAndEntity) {
    std::set<std::uint64_t> firsts;
    for (std::uint32_t i = 0; i < 512; ++i) {
        firsts.insert(Random::stream(i % 8, i / 8 % 8, Entity::from_bits(i / 64)).next());
    }
    EXPECT_EQ(firsts.size(), 512U);
}

}  // namespace
