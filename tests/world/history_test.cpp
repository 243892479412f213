// History, its budget, and the memory that snapshots take.

#include <array>
#include <cstdlib>
#include <new>
#include <set>

#include <support/errors.hpp>

#include "state/types.hpp"

namespace {

std::size_t allocations = 0;

void* allocate(std::size_t size, std::size_t alignment) {
    ++allocations;
#ifdef _WIN32
    return _aligned_malloc(size + 1, alignment);
#else
    return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
#endif
}

void release(void* block) {
#ifdef _WIN32
    _aligned_free(block);
#else
    std::free(block);
#endif
}

}  // namespace

// Snapshots outlive worlds, and so use the heap rather than a memory resource that could do the counting.
void* operator new(std::size_t size, std::align_val_t alignment) {
    void* block = allocate(size, std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t)));
    return block != nullptr ? block : throw std::bad_alloc{};
}
void* operator new(std::size_t size) {
    return operator new(size, std::align_val_t{alignof(std::max_align_t)});
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return allocate(size, alignof(std::max_align_t));
}
[[gnu::noinline]] void operator delete(void* block) noexcept {
    release(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t) noexcept {
    release(block);
}
[[gnu::noinline]] void operator delete(void* block, std::align_val_t) noexcept {
    release(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
    release(block);
}

namespace snapshots {
namespace {

using weft::History;
using weft::World;

void populate(World& world, std::size_t count) {
    world.spawn_many(count, [](std::size_t) { return std::tuple{Position{}, Health{}, Poison{}}; });
}

// Records the ticks, each with itself as the score.
void record(History& history, World& world, std::initializer_list<int> ticks) {
    for (const int tick : ticks) {
        world.set_resource(Score{tick});
        history.record(world, static_cast<std::uint64_t>(tick));
    }
}

TEST(Snapshot, CountsTheBuffersThatItKeepsForReuse) {
    World world;
    populate(world, 1000);
    weft::Snapshot snapshot = snapshot_of(world);
    const std::size_t full = snapshot.bytes();
    EXPECT_GT(full, 1000 * (sizeof(Position) + sizeof(Health) + sizeof(Poison)));
    World{}.snapshot(snapshot);
    EXPECT_EQ(snapshot.bytes(), full);
}

TEST(History, GoesBackAndForthBetweenItsTicks) {
    World world;
    History history;
    EXPECT_FALSE(history.oldest() || history.newest() || history.latest_at(9));
    record(history, world, {2, 4, 6});

    for (const int tick : {2, 6, 4}) {
        ASSERT_TRUE(history.restore(world, static_cast<std::uint64_t>(tick)));
        EXPECT_EQ(world.resource<Score>().points, tick);
    }
    EXPECT_FALSE(history.restore(world, 5));
    EXPECT_EQ(world.resource<Score>().points, 4);
    EXPECT_EQ(history.latest_at(5), 4U);
    EXPECT_EQ(history.latest_at(6), 6U);
    EXPECT_FALSE(history.latest_at(1));
}

TEST(History, RecordingATickDropsItsOldFuture) {
    World world;
    History history;
    record(history, world, {1, 2, 3, 4});
    world.set_resource(Score{20});
    history.record(world, 2);

    EXPECT_EQ(history.size(), 2U);
    EXPECT_EQ(history.try_get(3), nullptr);
    World other;
    other.restore(*history.try_get(2));
    EXPECT_EQ(other.resource<Score>().points, 20);
}

TEST(History, ForgottenSnapshotsLetGoOfTheirValues) {
    const auto token = std::make_shared<int>();
    World world;
    world.spawn(Shares{token});
    History history;
    record(history, world, {1, 2, 3});

    history.forget_before(3);
    EXPECT_EQ(history.oldest(), 3U);
    EXPECT_EQ(token.use_count(), 1 + 1 + 1);
    history.clear();
    EXPECT_EQ(history.bytes(), 0U);
    EXPECT_EQ(token.use_count(), 1 + 1);
}

TEST(History, TheOldestMakeWayWithinTheBudget) {
    World world;
    world.set_resource(Score{});
    populate(world, 100);
    const std::size_t budget = snapshot_of(world).bytes() * 5;
    History history{budget};
    for (int tick = 1; tick <= 20; ++tick) {
        if (tick == 15) {
            EXPECT_EQ(history.size(), 4U);  // The fifth is room for the next.
            populate(world, 150);
        }
        record(history, world, {tick});
        ASSERT_LE(history.bytes(), budget) << tick;
        ASSERT_EQ(*history.oldest() + history.size() - 1, static_cast<std::uint64_t>(tick));
    }
    EXPECT_LT(history.size(), 3U);
}

TEST(History, TheNewestStaysThoughItIsOverBudget) {
    World world;
    History history{0};
    record(history, world, {1, 2});
    EXPECT_EQ(history.size(), 1U);
    EXPECT_EQ(history.bytes(), history.try_get(2)->bytes());
}

TEST(History, AFailedRecordDropsNothing) {
    struct Unique {
        std::unique_ptr<int> value;
    };
    World world;
    History history;
    record(history, world, {1, 2});
    world.set_resource(Unique{});
    EXPECT_ERROR("Unique cannot be copied", history.record(world, 1));
    ASSERT_TRUE(history.restore(world, 2));
    EXPECT_EQ(world.resource<Score>().points, 2);
}

// At a cost per kept snapshot, filling it and then sliding it along would each take billions of steps.
TEST(History, ALongOneSlidesAlongWithoutAllocating) {
    constexpr std::size_t length = 60'000;
    const World world;
    History history{snapshot_of(world).bytes() * (length + 1)};
    std::uint64_t tick = 0;
    while (tick < length + 2) history.record(world, ++tick);
    const std::size_t before = allocations;
    while (tick < 2 * length) history.record(world, ++tick);
    EXPECT_EQ(allocations, before);
    EXPECT_EQ(history.size(), length);
    EXPECT_EQ(history.oldest(), length + 1);
}

TEST(History, FindsItsTicksWhereverItHasGrownAndWrapped) {
    World world;
    World other;
    History history;
    std::set<std::uint64_t> model;
    weft::Random random{5};
    std::uint64_t tick = 10;
    for (std::uint64_t round = 0; round < 600; ++round) {
        tick = random.below(8U) == 0 ? tick - random.below(4U) : tick + 1 + random.below(2U);
        record(history, world, {static_cast<int>(tick)});
        model.erase(model.lower_bound(tick), model.end());
        model.insert(tick);
        const std::uint64_t keep_from = tick - std::min(tick, 3 + round / 10);
        history.forget_before(keep_from);
        model.erase(model.begin(), model.lower_bound(keep_from));

        ASSERT_EQ(history.size(), model.size());
        ASSERT_EQ(history.oldest(), *model.begin());
        ASSERT_EQ(history.newest(), tick);
        const std::uint64_t asked = *model.begin() + random.below(tick + 2 - *model.begin());
        ASSERT_EQ(history.latest_at(asked), *std::prev(model.upper_bound(asked)));
        ASSERT_EQ(history.restore(other, asked), model.contains(asked));
        if (model.contains(asked)) {
            ASSERT_EQ(other.resource<Score>().points, static_cast<int>(asked));
        }
    }
}

TEST(History, MovingTakesTheSnapshotsAndLeavesAnEmptyOne) {
    World world;
    std::array<History, 2> histories;
    record(histories[0], world, {1, 2, 3});
    histories[0].forget_before(2);
    const std::size_t bytes = histories[0].bytes();
    histories[1] = std::move(histories[0]);
    EXPECT_EQ(histories[1].bytes(), bytes);
    EXPECT_EQ(histories[1].oldest(), 2U);
    EXPECT_EQ(histories[0].bytes(), 0U);
    record(histories[0], world, {7});
    EXPECT_EQ(histories[0].size(), 1U);
}

TEST(History, ARollbackOfPlainDataAllocatesNothingOnceWarm) {
    World world;
    populate(world, 300);
    world.link<weft::ChildOf>(world.spawn(Red{}), world.spawn(Texture{}));
    world.set_resource(Score{});
    world.connect<weft::Restored>([](const weft::Restored&) {}).detach();
    weft::Schedule schedule;
    schedule
        .add(weft::stage::fixed_update,
             [](weft::EventReader<Hit> in, weft::EventWriter<Hit> out, weft::Local<int> runs) {
                 in.clear();
                 out.send({++*runs});
             })
        .name("a name that is too long to fit inside a string");
    schedule.step(world);

    History history{snapshot_of(world).bytes() * 6};
    std::uint64_t tick = 0;
    std::size_t in_history = 0;
    const auto play = [&] {
        in_history = 0;
        for (int round = 0; round < 20; ++round) {
            std::size_t before = allocations;
            history.record(world, ++tick);
            in_history += allocations - before;
            world.spawn(Blue{}, Poison{});
            schedule.step(world);
            before = allocations;
            history.restore(world, tick);
            in_history += allocations - before;
            schedule.step(world, weft::Replay::yes);
        }
    };
    play();
    EXPECT_GT(in_history, 0U);
    play();
    EXPECT_EQ(in_history, 0U);
}

}  // namespace
}  // namespace snapshots
