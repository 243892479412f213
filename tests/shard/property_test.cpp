// Runs the wanderers on random grids and in one plain world, and compares all of them after every step.
// `WEFT_SHARD_SEEDS=2000 build/test/bin/shard_test --gtest_filter='ShardProperty.*'` tries more seeds.

#include <cstdlib>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include <support/validator.hpp>

#include "../../examples/epidemic/one_world.hpp"
#include "wanderers.hpp"

namespace wanderers {
namespace {

struct Portrait {
    Vec2 position;
    std::uint64_t mood;
    Memory memory;
    std::vector<std::uint64_t> pets;

    friend bool operator==(const Portrait&, const Portrait&) = default;
};

struct Roll {
    /// By key. One that is doubled is there twice.
    std::multimap<std::uint64_t, Portrait> all;
    std::uint64_t dead_letters = 0;
    std::size_t pets = 0;

    void add(const World& world) {
        dead_letters += world.resource<DeadLetters>().count;
        pets += world.query<const Pet>().count();
        world.query<const Key, const Transform, const Mood, const Memory>().each(
            [&](Entity entity, const Key& key, const Transform& at, const Mood& mood, const Memory& memory) {
                Portrait portrait{at.position, mood.value, memory, {}};
                for (const Entity pet : world.sources<weft::ChildOf>(entity))
                    portrait.pets.push_back(world.get<Pet>(pet).age);
                all.emplace(key.value, std::move(portrait));
            });
    }
};

/// Checks that a key and an id always go together, on residents and ghosts alike.
struct Identities {
    std::map<Id, std::uint64_t> keys;
    std::map<std::uint64_t, Id> ids;

    void check(const World& world) {
        world.query<const Id, const Key, Optional<const shard::Ghost>>().each(
            [&](const Id& id, const Key& key, const shard::Ghost*) {
                EXPECT_EQ(keys.emplace(id, key.value).first->second, key.value);
                EXPECT_EQ(ids.emplace(key.value, id).first->second, id);
            });
    }
};

/// The first 16 seeds have every grid of 1 and 2 tiles a side, with every wrap.
Setup random_setup(std::uint64_t seed) {
    Random random{seed};
    const auto cells = [&](unsigned bit) {
        return seed < 16 ? 1 + static_cast<std::uint32_t>(seed >> bit & 1U) : random.between(1U, 6U);
    };
    const shard::Grid grid{{side, side}, cells(2), cells(3), (seed & 1U) != 0, (seed & 2U) != 0};
    const int widest = 96 / static_cast<int>(std::max(grid.columns, grid.rows));
    return {seed, grid, random.chance(0.15) ? eighths(random, widest, widest) : eighths(random, 4, 16)};
}

struct Coverage {
    std::size_t seen = 0;
    std::size_t heard = 0;
    std::size_t bounced = 0;
    std::uint64_t migrations = 0;
};

void compare_with_one_world(const Setup& setup, int steps, Coverage& coverage) {
    shard::Simulation tiles{make_model(setup)};
    World plain;
    weft::Schedule schedule;
    plain.set_resource(shard::Tile{});
    install({setup.seed, setup.grid, setup.halo, true}, plain, schedule);
    schedule.add<epidemic::deliver_at_once<Word>>(weft::Stage::after(weft::stage::fixed_update, "post"));

    Identities identities;
    for (int step = 1; step <= steps; ++step) {
        tiles.step();
        schedule.step(plain);
        Roll expected;
        expected.add(plain);
        Roll found;
        tiles.each_tile([&](World& world) {
            found.add(world);
            identities.check(world);
            if (step == steps) support::require_intact(world);
        });
        ASSERT_TRUE(found.all == expected.all) << "step " << step;
        ASSERT_EQ(found.pets, expected.pets) << "step " << step;
        ASSERT_EQ(found.dead_letters, expected.dead_letters) << "step " << step;
        for (const auto& [key, portrait] : found.all) {
            coverage.seen += portrait.memory.seen.size();
            coverage.heard += portrait.memory.heard.size();
            coverage.bounced += portrait.memory.bounced.size();
        }
    }
    coverage.migrations += tiles.stats().migrations;
}

TEST(ShardProperty, TilesTellTheSameStoryAsOneWorld) {
#ifdef WEFT_TEST_FEW_SEEDS
    constexpr std::uint64_t stride = 12;
#else
    constexpr std::uint64_t stride = 1;
#endif
    const char* asked = std::getenv("WEFT_SHARD_SEEDS");
    const std::uint64_t seeds = asked != nullptr ? std::stoull(asked) : 32;
    Coverage coverage;
    for (std::uint64_t seed = 3 % stride; seed < seeds && !HasFailure(); seed += stride) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        compare_with_one_world(random_setup(seed), 12, coverage);
    }
    EXPECT_GT(coverage.seen, 1000U);
    EXPECT_GT(coverage.heard, 100U);
    EXPECT_GT(coverage.bounced, 10U);
    EXPECT_GT(coverage.migrations, 100U);
}

}  // namespace
}  // namespace wanderers
