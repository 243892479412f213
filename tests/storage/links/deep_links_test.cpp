// The check for cycles in trees that are too deep to walk: its answers, and its cost in steps.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <weft/seams/detail/hierarchy.hpp>
#include <weft/storage/links/private/ancestor_index.hpp>
#include <weft/weft.hpp>

namespace {

using weft::ChildOf;
using weft::Entity;

constexpr std::size_t length = 4000;

struct DeepLinks : testing::Test {
    void spawn(std::size_t count) {
        while (chain.size() < count) chain.push_back(world.spawn());
    }

    void join(std::size_t index) { world.link<ChildOf>(chain[index], chain[index - 1]); }

    void make_chain(std::size_t count) {
        spawn(count);
        for (std::size_t i = 1; i < count; ++i) join(i);
    }

    [[nodiscard]] bool is_at_or_above(Entity above, Entity entity) const {
        while (entity && entity != above) entity = world.target<ChildOf>(entity);
        return entity == above;
    }

    /// Walking up would take about `length / 2` steps for each link.
    void expect_few_steps_for_each_of(std::size_t links) const {
        ASSERT_NE(store.ancestor_index(), nullptr);
        EXPECT_LT(store.ancestor_index()->steps(), 100 * links);
    }

    weft::World world;
    const weft::detail::LinkStore& store = weft::detail::store_of(world.links<ChildOf>());
    std::vector<Entity> chain;
    weft::Random random{3};
};

TEST_F(DeepLinks, ShallowTreesGetNoIndex) {
    make_chain(60);
    EXPECT_ERROR("cycle", world.link<ChildOf>(chain.front(), chain.back()));
    EXPECT_EQ(store.ancestor_index(), nullptr);
}

TEST_F(DeepLinks, ARopeWhoseSegmentsAlreadyHaveChildrenIsCheapToBuild) {
    spawn(length);
    for (std::size_t i = 1; i < length; ++i) {
        world.link<ChildOf>(world.spawn(), chain[i]);
        join(i);
    }
    expect_few_steps_for_each_of(length);
}

TEST_F(DeepLinks, AChainIsCheapToBuildInARandomOrder) {
    spawn(length);
    std::vector<std::size_t> order(length - 1);
    std::iota(order.begin(), order.end(), 1);
    for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
    for (const std::size_t index : order) join(index);
    expect_few_steps_for_each_of(length);
}

TEST_F(DeepLinks, AChainIsCheapToCutAndMendAnywhere) {
    make_chain(length);
    for (std::size_t round = 0; round < length; ++round) {
        const std::size_t index = 1 + random.below(length - 1);
        world.unlink<ChildOf>(chain[index]);
        join(index);
    }
    expect_few_steps_for_each_of(length);
}

TEST_F(DeepLinks, HalfOfAChainIsCheapToMoveAlongTheOther) {
    make_chain(length);
    for (std::size_t round = 0; round < length; ++round)
        world.link<ChildOf>(chain[length / 2], chain[random.below(length / 2)]);
    expect_few_steps_for_each_of(length);
}

TEST_F(DeepLinks, ExactlyTheCyclesAreFoundAsTheForestChanges) {
    make_chain(1200);
    weft::Snapshot whole;
    world.snapshot(whole);
    const std::vector<Entity> original = chain;
    int cycles = 0;
    for (int round = 1; round <= 3000; ++round) {
        const Entity one = chain[random.below(chain.size())];
        const Entity other = chain[random.below(chain.size())];
        const bool cycle = is_at_or_above(one, other);
        ASSERT_EQ(store.would_close_cycle(weft::detail::slot_of(one), weft::detail::slot_of(other)), cycle);
        cycles += cycle ? 1 : 0;
        if (round % 100 == 0) {
            world.restore(whole);
            chain = original;
        } else if (round % 170 == 0) {
            world.shrink_to_fit();
        } else if (round % 100 == 70) {
            // The slots of the dead come back as a new chain.
            world.despawn(one);
            for (std::size_t i = 0; i < chain.size(); ++i) {
                if (world.alive(chain[i])) continue;
                chain[i] = world.spawn();
                if (i != 0) join(i);
            }
        } else if (round % 25 == 0) {
            world.unlink<ChildOf>(one);
        } else if (!cycle && round % 5 == 0) {
            world.link<ChildOf>(one, other);
        }
    }
    EXPECT_GT(cycles, 300);
}

}  // namespace
