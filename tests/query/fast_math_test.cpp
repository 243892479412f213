// Compiled with -O3 -ffast-math, under which loops of different widths would approximate different rows.

#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace {

struct Pull {
    float strength;
};

void weigh(Pull& pull) {
    pull.strength = (pull.strength + 2) / (std::sqrt(pull.strength * pull.strength + 1) + 0.3F);
}

std::vector<float> weighed(int rows, bool dispatch) {
    weft::set_vector_dispatch(dispatch);
    weft::World world;
    weft::Random random{1};
    for (int row = 0; row < rows; ++row) world.spawn(Pull{random.uniform()});
    world.each<weigh>();
    std::vector<float> strengths;
    world.each([&](const Pull& pull) { strengths.push_back(pull.strength); });
    return strengths;
}

TEST(FastMath, GivesOneResultWithAndWithoutVectorDispatch) {
    for (int rows = 16; rows < 80; ++rows) ASSERT_EQ(weighed(rows, false), weighed(rows, true)) << rows;
}

}  // namespace
