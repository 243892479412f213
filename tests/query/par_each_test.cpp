#include <atomic>
#include <functional>
#include <span>
#include <thread>
#include <vector>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/meeting.hpp>

namespace {

using namespace support;
using weft::Entity;
using weft::World;

template <class Kind>
struct Charge {
    int level = 0;
};

struct Glow {
    int level = 0;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Glow>{.transient = true};

template <class Kind>
inline constexpr weft::Traits weft::traits<Charge<Kind>>{.sparse = Kind::sparse, .tracked = true};

namespace {

STORAGE_SUITE(ParEach);

TYPED_TEST(ParEach, VisitsAndMarksEachMatchOnceOnAnyNumberOfThreads) {
    using Value = Charge<TypeParam>;
    using Ice = Frozen<TypeParam>;
    for (const int threads : {1, 2, 7}) {
        weft::ThreadPool pool{threads};
        for (const int count : {0, 1, 5, 1000}) {
            World world;
            for (int i = 0; i < count; ++i) {
                const Entity entity = world.spawn(Value{});
                if (i % 3 == 1) world.set(entity, Position{});
                if (i % 5 == 4) world.set(entity, Ice{});
            }
            const auto changed = world.query<weft::Changed<Value>>();
            changed.each([] {});
            world.query<Value, weft::Without<Ice>>().par_each(pool, [](Value& charge) { ++charge.level; });
            world.each([&](Entity entity, const Value& charge, const Ice* ice) {
                ASSERT_EQ(charge.level, ice == nullptr ? 1 : 0);
                ASSERT_EQ(changed.contains(entity), ice == nullptr);
            });
        }
    }
}

TYPED_TEST(ParEach, CallsItsLoopForTheSamePiecesHoweverManyTasksShareThem) {
    using namespace weft::detail;
    using Value = Charge<TypeParam>;
    struct Log {
        Matches& matches;
        std::vector<Entities> pieces;
    };
    const PieceWork note = [](void* erased, const Piece* piece, std::size_t number) {
        Log& log = *static_cast<Log*>(erased);
        ASSERT_EQ(number, log.pieces.size());
        Entities& entities = log.pieces.emplace_back();
        Cursor cursor{log.matches, 0, piece};
        for (Spot spot{}; cursor.next(&spot, 1) != 0;) entities.push_back(spot.entity);
    };
    for (const int count : {1, 31, 333, 2050}) {
        World world;
        for (int i = 0; i < count; ++i) {
            const Entity entity = world.spawn(Value{});
            if (i % 3 == 1) world.set(entity, Position{});
            if (i % 50 == 7) world.set(entity, Frozen<InTable>{});
        }
        const auto query = world.query<const Value>();
        Log whole{Selection{query}.view.matches(), {}};
        run_share(whole.matches, {}, Joining::forbidden, &whole, note);
        Entities all;
        for (const Entities& piece : whole.pieces) all.insert(all.end(), piece.begin(), piece.end());
        EXPECT_EQ(all, matches<Value>(world));
        EXPECT_LE(whole.pieces.size(), most_pieces(whole.matches));
        for (std::size_t parts = 2; parts < 40; ++parts) {
            Log split{whole.matches, {}};
            for (std::size_t index = 0; index < parts; ++index)
                run_share(split.matches, {index, parts}, Joining::forbidden, &split, note);
            ASSERT_EQ(split.pieces, whole.pieces) << count << " rows in " << parts;
        }
    }
}

TEST(JoinedPieces, TakeOneCallForEachShareAndKeepTheirRuns) {
    using namespace weft::detail;
    struct Log {
        Matches& matches;
        std::vector<Entities> runs;
        std::size_t calls = 0;
    };
    const PieceWork note = [](void* erased, const Piece* piece, std::size_t /*number*/) {
        Log& log = *static_cast<Log*>(erased);
        ++log.calls;
        TableCursor cursor{log.matches, 0, piece};
        for (weft::detail::Run run; cursor.next(run);)
            log.runs.emplace_back(run.entities, run.entities + run.count);
    };
    for (const int count : {1, 31, 333, 768, 2050}) {
        World world;
        for (int i = 0; i < count; ++i) {
            const Entity entity = world.spawn(Position{});
            if (i % 3 == 1) world.set(entity, Charge<InTable>{});
            if (i % 50 == 7 && count != 768) world.set(entity, Frozen<InTable>{});
        }
        const auto query = world.query<const Position>();
        Log apart{Selection{query}.view.matches(), {}};
        run_share(apart.matches, {}, Joining::forbidden, &apart, note);
        for (std::size_t parts = 1; parts < 40; ++parts) {
            Log joined{apart.matches, {}};
            for (std::size_t index = 0; index < parts; ++index)
                run_share(joined.matches, {index, parts}, Joining::allowed, &joined, note);
            ASSERT_EQ(joined.runs, apart.runs) << count << " rows in " << parts;
            EXPECT_LE(joined.calls, parts);
        }
    }
}

TEST(Chunks, OfStateDoNotDependOnTheOrderOfATransientSet) {
    const auto sizes = [](bool reversed) {
        World world;
        const Entities all = world.spawn_many(4, [](std::size_t) { return std::tuple{Position{}}; });
        for (std::size_t i = 0; i < all.size(); ++i) world.set(all[reversed ? 3 - i : i], Glow{});
        std::vector<std::size_t> found;
        world.query<Position, const Glow>().chunks(
            [&](std::span<Position> positions, std::span<const Glow>) { found.push_back(positions.size()); });
        return found;
    };
    EXPECT_EQ(sizes(false), sizes(true));
}

TEST(ParEachOnAPool, UsesTheThreadsOfTheRunningSchedule) {
    World world;
    world.spawn(Position{});
    world.spawn(Position{});
    weft::ThreadPool pool{2};
    weft::Schedule schedule;
    schedule.run_on(pool);
    support::Meeting both{2};
    schedule.add(weft::stage::update, [&](weft::Query<Position> query) {
        query.par_each([&](Position&) { both.arrive_and_wait(); });
    });
    schedule.run(world, 0);
    EXPECT_TRUE(both.is_complete());
}

TEST(ParEachOnAPool, ThrowsTheErrorOfTheEarliestRow) {
    World world;
    for (int i = 0; i < 100; ++i) world.spawn(Health<InTable>{i});
    weft::ThreadPool pool{4};
    const auto bury = [&](Entity entity, const Health<InTable>& health) {
        if (health.points >= 42) world.despawn(entity);
    };
    EXPECT_ERROR("despawn(42v1)...commands.despawn()", world.query<Health<InTable>>().par_each(pool, bury));
    world.spawn();
    EXPECT_EQ(world.size(), 101U);
}

TEST(ParEachOnAPool, TasksMayReadTheWorldAndLoopOverOtherQueries) {
    World world;
    const auto names = world.query<weft::Name>();
    const Entity hero = world.spawn(weft::Name{"hero"}, Health<InSparseSet>{3});
    world.spawn(weft::Name{"hero"});
    for (int i = 0; i < 100; ++i) world.spawn(Position{});
    weft::ThreadPool pool{4};
    std::atomic<int> sum = 0;
    world.query<const Position>().par_each(pool, [&](const Position&) {
        if (world.find("hero") == hero && !world.find("villain"))
            sum += world.get<Health<InSparseSet>>(hero).points;
        names.each_pair([&](const weft::Name&, const weft::Name&) { ++sum; });
    });
    EXPECT_EQ(sum, 400);
}

TEST(Tasks, MayDoTheSameOnEveryExecutor) {
    struct Unused {};
    for (const int threads : {1, 3}) {
        weft::ThreadPool pool{threads, 0};
        World world;
        world.spawn(Position{});
        world.spawn(Position{});
        const auto positions = world.query<const Position>();
        const auto in_a_loop = [&](auto action) {
            positions.par_each(pool, [&](const Position&) { action(); });
        };
        const auto in_a_system = [&](auto action) {
            weft::Schedule schedule;
            schedule.run_on(pool);
            schedule.add(weft::stage::update, [&](const Position&) { action(); }).parallel();
            schedule.run(world, 0);
        };
        const auto expect_refusal = [&](const char* text, const std::function<void()>& action) {
            EXPECT_ERROR(text, in_a_loop(action));
            EXPECT_ERROR(text, in_a_system(action));
        };
        expect_refusal("world.query()...before the loop", [&] { static_cast<void>(world.query<Entity>()); });
        expect_refusal("world.query()", [&] { static_cast<void>(world.query<const Position>()); });
        expect_refusal("world.query()", [&] { static_cast<void>(world.query({weft::type_id<Position>()})); });
        expect_refusal("world.each()", [&] { world.each([](Entity) {}); });
        expect_refusal("world.send<...EventWriter", [&] { world.send(Unused{}); });
        expect_refusal("was connected", [&] { world.connect<Unused>([](Unused) {}).detach(); });
        positions.par_each(pool, [&](Entity entity, const Position&) {
            EXPECT_TRUE(world.sources<Unused>(entity).empty());
        });
    }
}

TEST(WorldsOnTwoThreads, AreIndependentInWhicheverOrderTheyMeetTheirTypes) {
    const auto play = [](World& world) {
        for (int i = 0; i < 500; ++i) {
            const Entity entity = world.spawn(Position{});
            if (i % 2 == 0) world.set(entity, Health<InTable>{i}, Label<InSparseSet>{});
            if (i % 7 == 0) world.despawn(entity);
        }
        return matches<Position>(world);
    };
    Entities theirs;
    std::thread other{[&] {
        World world;
        world.reserve<Label<InSparseSet>, Health<InTable>, Position>(1);
        theirs = play(world);
    }};
    World world;
    const Entities mine = play(world);
    other.join();
    EXPECT_EQ(mine, theirs);
}

}  // namespace
