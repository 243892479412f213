// Compiled with optimisation, so that the loops are vectorised and have their AVX2 copies.

#include <bit>
#include <cstdint>
#include <vector>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace {

struct Point {
    float x, y;
};
struct Turn {
    float cosine, sine;
};

void rotate(Point& point, const Turn& turn) {
    point = {point.x * turn.cosine - point.y * turn.sine, point.x * turn.sine + point.y * turn.cosine};
}

/// Runs with dispatch on and off.
class Dispatch : public testing::TestWithParam<bool> {
protected:
    void SetUp() override { weft::set_vector_dispatch(GetParam()); }
    void TearDown() override { weft::set_vector_dispatch(true); }

    weft::World world;
};
INSTANTIATE_TEST_SUITE_P(Vectors, Dispatch, testing::Bool());

TEST_P(Dispatch, SwitchPicksTheInstructionSet) {
    const bool avx2 = GetParam() && weft::detail::processor_has_avx2();
    EXPECT_EQ(weft::instruction_set(), avx2 ? "avx2" : weft::detail::baseline_instruction_set());
}

TEST_P(Dispatch, GivesTheBitsOfArithmeticThatRoundsEveryProduct) {
    const auto times = [](float a, float b) {
        const volatile float rounded = a * b;
        return rounded;
    };
    weft::Random random{9};
    std::vector<std::uint64_t> expected;
    // A prime count leaves a remainder for every width of vector.
    for (int i = 0; i < 1009; ++i) {
        Point point{random.uniform(), random.uniform()};
        const Turn turn{random.uniform(), random.uniform()};
        world.spawn(point, turn);
        for (int step = 0; step < 10; ++step) {
            point = {times(point.x, turn.cosine) - times(point.y, turn.sine),
                     times(point.x, turn.sine) + times(point.y, turn.cosine)};
        }
        expected.push_back(std::bit_cast<std::uint64_t>(point));
    }
    for (int step = 0; step < 10; ++step) world.each<rotate>();
    std::vector<std::uint64_t> actual;
    world.each([&](const Point& point) { actual.push_back(std::bit_cast<std::uint64_t>(point)); });
    EXPECT_EQ(actual, expected);
}

TEST_P(Dispatch, LoopThatReadsARowItWritesGivesTheSequentialResult) {
    const std::vector<weft::Entity> all =
        world.spawn_many(100, [](std::size_t) { return std::tuple{Point{1, 1}}; });
    const Point& leader = world.get<Point>(all[42]);
    world.query<Point>().each([&leader](Point& point) {
        point.x += leader.x;
        point.y += leader.y;
    });
    for (std::size_t i = 0; i < all.size(); ++i) EXPECT_EQ(world.get<Point>(all[i]).y, i <= 42 ? 2 : 3) << i;
}

}  // namespace
