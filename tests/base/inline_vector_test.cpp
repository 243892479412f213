#include <algorithm>
#include <random>
#include <vector>

#include <support/errors.hpp>
#include <weft/base/inline_vector.hpp>

namespace {

using ThreeInts = weft::InlineVector<int, 3>;

static_assert(std::is_trivially_copyable_v<ThreeInts>);
static_assert(sizeof(weft::InlineVector<char, 7>) == 8);
static_assert(ThreeInts{1, 2}.back() == 2);

TEST(InlineVector, GoingPastItsCapacityIsAnErrorThatChangesNothing) {
    ThreeInts full{1, 2, 3};
    EXPECT_ERROR("push_back() needs room for 4 elements, but the capacity is 3", full.push_back(4));
    EXPECT_ERROR("insert() needs room", full.insert(full.begin(), 0));
    EXPECT_ERROR("resize() needs room for 259", full.resize(259));
    EXPECT_ERROR("needs room for 4", ThreeInts{1, 2, 3, 4});
    EXPECT_FALSE(full.try_push_back(4));
    EXPECT_EQ(full, (ThreeInts{1, 2, 3}));
}

TEST(InlineVector, AskingForAnElementPastItsSizeIsAnError) {
    ThreeInts few{1};
    EXPECT_ERROR("operator[]...the size is 1", few[1]);
    EXPECT_ERROR("erase()", few.erase(few.end()));
    EXPECT_ERROR("insert()", few.insert(few.end() + 1, 0));
    few.clear();
    EXPECT_ERROR("front()", few.front());
    EXPECT_ERROR("back()", few.back());
    EXPECT_ERROR("pop_back()", few.pop_back());
}

TEST(InlineVector, FillsEveryCapacityToTheBrim) {
    weft::InlineVector<char, 255> small;
    weft::InlineVector<char, 256> large;
    while (small.try_push_back('a')) large.push_back('a');
    large.push_back('b');
    EXPECT_EQ(small.size(), 255U);
    EXPECT_EQ(large.size(), 256U);
}

TEST(InlineVector, BehavesAsAVectorDoes) {
    std::mt19937 random{14};
    weft::InlineVector<int, 6> list;
    std::vector<int> model;
    for (int step = 1; step < 2000; ++step) {
        const auto at = static_cast<std::ptrdiff_t>(random() % (model.size() + 1));
        const auto action = random() % 5;
        if (action == 0) {
            model.resize(random() % 7);
            list.resize(model.size());
        } else if (action == 1 && at < std::ssize(model)) {
            model.erase(model.begin() + at);
            ASSERT_EQ(list.erase(list.begin() + at), list.begin() + at);
        } else if (action == 2 && !model.empty()) {
            model.pop_back();
            list.pop_back();
        } else if (model.size() < list.capacity()) {
            model.insert(model.begin() + at, step);
            ASSERT_EQ(*list.insert(list.begin() + at, step), step);
        }
        ASSERT_TRUE(std::ranges::equal(list, model));
    }
}

}  // namespace
