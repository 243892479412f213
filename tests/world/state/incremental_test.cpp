// What an incremental world promises beside equal results: its costs, and the audit of the program's promise.

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/validator.hpp>
#include <weft/save.hpp>

namespace blocks {

struct Spot {
    int x = 0;
};
struct Note {
    std::string text;
};
struct Debt {
    int gold = 0;
};
WEFT_FIELDS(Spot, x);
WEFT_FIELDS(Note, text);
WEFT_FIELDS(Debt, gold);

struct Holder {
    std::shared_ptr<int> held;
};

struct Unique {
    std::unique_ptr<int> held;
    int number = 0;
};
int number_of(const Unique& unique) {
    return unique.number;
}
Unique unique_from(int number) {
    return {nullptr, number};
}
WEFT_CONVERT(Unique, number_of, unique_from);

/// Counts how often values are copied, and encoded.
struct Counted {
    static inline std::size_t copies = 0;
    static inline std::size_t encodings = 0;

    Counted() = default;
    Counted(const Counted& other) : value(other.value) { ++copies; }
    Counted(Counted&&) = default;
    Counted& operator=(Counted&&) = default;
    int value = 0;
};
int encode(const Counted& counted) {
    ++Counted::encodings;
    return counted.value;
}
Counted decode(int /*value*/) {
    return {};
}
WEFT_CONVERT(Counted, encode, decode);

}  // namespace blocks

template <>
inline constexpr weft::Traits weft::traits<blocks::Holder>{.sparse = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<blocks::Debt>{.many = true, .data = true};

namespace blocks {
namespace {

using weft::Entity;
using weft::Snapshot;
using weft::World;

constexpr std::size_t block_rows = 1024;

struct Incremental : testing::Test {
    Incremental() {
        schema.component<Spot>("spot");
        schema.component<Note>("note");
        schema.component<Counted>("counted");
        schema.component<Unique>("unique");
        schema.link<Debt>("debt");
        world.set_incremental(true);
    }

    template <class T>
    std::vector<Entity> spawn_blocks(std::size_t count) {
        return world.spawn_many(count * block_rows, [](std::size_t) { return std::tuple<T>{}; });
    }

    /// The message of the first audit that fails, within as many snapshots as the world can need.
    std::string audit() {
        return support::error_of([&] {
            for (int turn = 0; turn < 8; ++turn) world.snapshot(snapshot);
        });
    }

    weft::Schema schema;
    World world;
    Snapshot snapshot;
};

TEST_F(Incremental, SnapshotsHashesAndRestoresTouchOnlyTheWrittenBlock) {
    const std::vector<Entity> all = spawn_blocks<Counted>(8);
    world.snapshot(snapshot);
    const std::uint64_t before = weft::hash(world, schema);

    world.get<Counted>(all[5000]).value = 1;
    Snapshot later;
    Counted::copies = 0;
    world.snapshot(later);
    EXPECT_EQ(Counted::copies, block_rows);

    Counted::encodings = 0;
    EXPECT_NE(weft::hash(world, schema), before);
    EXPECT_EQ(weft::hash(later, schema), weft::hash(world, schema));
    EXPECT_EQ(Counted::encodings, block_rows);

    Counted::copies = Counted::encodings = 0;
    world.restore(snapshot);
    EXPECT_EQ(weft::hash(world, schema), before);
    EXPECT_EQ(world.get<const Counted>(all[5000]).value, 0);
    EXPECT_EQ(Counted::copies, block_rows);
    EXPECT_EQ(Counted::encodings, 0U);
}

TEST_F(Incremental, ReadingMarksNothing) {
    const std::vector<Entity> all = spawn_blocks<Counted>(2);
    world.snapshot(snapshot);
    world.each([](const Counted&) {});
    world.each([](weft::Mut<Counted>) {});
    EXPECT_EQ(world.get<const Counted>(all[0]).value, 0);
    EXPECT_TRUE(world.has<Counted>(all[1]));
    Counted::copies = 0;
    world.snapshot(snapshot);
    EXPECT_EQ(Counted::copies, 0U);
}

TEST_F(Incremental, AHistoryCountsASharedBlockOnceAndKeepsToItsBudget) {
    const std::vector<Entity> all = spawn_blocks<Spot>(32);
    world.snapshot(snapshot);
    const std::size_t whole = snapshot.bytes();
    EXPECT_GT(whole, 32 * block_rows * (sizeof(Spot) + sizeof(Entity)));
    snapshot = {};

    weft::History history{whole * 3 / 2};
    for (std::size_t tick = 0; tick < 200; ++tick) {
        world.get<Spot>(all[tick * 997 % all.size()]).x = static_cast<int>(tick);
        history.record(world, tick);
        ASSERT_GE(history.bytes(), whole + (history.size() - 1) * block_rows * sizeof(Spot));
        ASSERT_LE(history.bytes(), whole * 3 / 2);
    }
    EXPECT_GT(history.size(), 20U);
    EXPECT_LT(history.size(), 200U);
    ASSERT_TRUE(history.restore(world, 190));
    EXPECT_EQ(world.get<const Spot>(all[190 * 997 % all.size()]).x, 190);
    EXPECT_EQ(world.get<const Spot>(all[191 * 997 % all.size()]).x, 0);
}

TEST_F(Incremental, AWriteThroughAKeptReferenceIsAnErrorThatNamesTheType) {
    const std::vector<Entity> all = spawn_blocks<Spot>(20);
    Spot& kept = world.get<Spot>(all[17'000]);
    EXPECT_EQ(audit(), "");
    kept.x = 5;
    EXPECT_TRUE(
        support::mentions(audit(), "snapshot(): the blocks::Spot of 17000v1 was written...keep no pointer"));

    // It is reported once, and the next snapshot has the value.
    EXPECT_EQ(audit(), "");
    World other;
    other.restore(snapshot);
    EXPECT_EQ(other.get<Spot>(all[17'000]).x, 5);
}

TEST_F(Incremental, TheSnapshotAfterAFailedAuditHasEveryUnseenWrite) {
    spawn_blocks<Spot>(20);
    std::span<Spot> kept;
    world.query<Spot>().chunks([&](std::span<Spot> spots) { kept = spots; });
    world.snapshot(snapshot);
    for (Spot& spot : kept) spot.x = 5;
    EXPECT_NE(audit(), "");
    world.snapshot(snapshot);
    World other;
    other.restore(snapshot);
    other.each([](const Spot& spot) { ASSERT_EQ(spot.x, 5); });
}

TEST_F(Incremental, LetsGoOfTheLastValueOfASparseSet) {
    const auto texture = std::make_shared<int>();
    const Entity entity = world.spawn(Holder{texture});
    world.snapshot(snapshot);
    world.remove<Holder>(entity);
    world.snapshot(snapshot);
    EXPECT_EQ(texture.use_count(), 1);
}

TEST_F(Incremental, TheAuditLooksInsideDescribedValuesAndAtLinkData) {
    const Entity ada = world.spawn(Note{std::string(40, 'a')});
    const Entity bob = world.spawn();
    world.link(ada, bob, Debt{1});
    Debt* debt = world.link_data<Debt>(ada, bob);
    EXPECT_EQ(audit(), "");
    const_cast<Note&>(world.get<const Note>(ada)).text[39] = 'b';
    EXPECT_TRUE(support::mentions(audit(), "the blocks::Note of 0v1 was written"));
    EXPECT_EQ(audit(), "");
    debt->gold = 2;
    EXPECT_TRUE(
        support::mentions(audit(), "the data of the link of kind blocks::Debt from 0v1 to 1v1 was written"));
    EXPECT_EQ(audit(), "");
}

TEST_F(Incremental, AValueThatCannotBeCopiedIsStillHashed) {
    World plain;
    for (World* each : {&world, &plain}) {
        const Entity entity = each->spawn(Unique{}, Spot{});
        static_cast<void>(weft::hash(*each, schema));
        each->get<Unique>(entity).number = 3;
    }
    EXPECT_EQ(weft::hash(world, schema), weft::hash(plain, schema));
    EXPECT_ERROR("Unique cannot be copied", world.snapshot(snapshot));
}

TEST_F(Incremental, CanBeTurnedOffAndOnAgainButNotInALoop) {
    const std::vector<Entity> all = spawn_blocks<Spot>(2);
    world.snapshot(snapshot);
    world.set_incremental(false);
    world.get<Spot>(all[0]).x = 1;
    world.set_incremental(true);
    world.restore(snapshot);
    EXPECT_EQ(world.get<const Spot>(all[0]).x, 0);
    support::require_intact(world);
    EXPECT_ERROR("set_incremental() was called while a loop",
                 world.each([&](const Spot&) { world.set_incremental(false); }));
}

TEST_F(Incremental, ASnapshotOutlivesItsWorldAndTheTypesThatItDefined) {
    const int seven = 7;
    const Entity entity = world.spawn_values(
        {{world.define_type({.name = "Script", .fields = {{"x", weft::field_type<int>()}}}), &seven}});
    world.snapshot(snapshot);
    world = World{};
    world.set_incremental(true);
    world.restore(snapshot);
    EXPECT_EQ(*static_cast<const int*>(world.try_get(entity, world.find_type("Script"))), 7);
    world = World{};
    world.snapshot(snapshot);
}

TEST_F(Incremental, TasksMarkAtOnceWhileAnotherThreadHashesAndDropsASnapshot) {
    const std::vector<Entity> all = spawn_blocks<Spot>(4);
    weft::ThreadPool pool{3, 0};
    for (int round = 1; round <= 10; ++round) {
        Snapshot lent;
        world.snapshot(lent);
        std::uint64_t elsewhere = 0;
        std::thread reader{
            [&, own = std::move(lent)]() mutable { elsewhere = weft::hash(std::exchange(own, {}), schema); }};
        const std::uint64_t here = weft::hash(world, schema);
        world.query<Spot>().par_each(pool, [](Spot& spot) { ++spot.x; });
        world.snapshot(snapshot);
        reader.join();
        ASSERT_EQ(elsewhere, here);
    }
    World other;
    other.restore(snapshot);
    other.each([](const Spot& spot) { ASSERT_EQ(spot.x, 10); });
}

// Assigning a vector of these does not compile, although the vector claims that it does.
struct Fixed {
    const int value;
};
struct HoldsFixed {
    int before;
    struct {
        int first;
        std::vector<Fixed> list;
    } inner;
};
struct Route : std::vector<int> {
    std::vector<Fixed> stops;
};
struct Ticket {  // NOLINT(cppcoreguidelines-special-member-functions)
    std::string holder;
    ~Ticket() { holder.clear(); }
};
struct Tree {
    std::vector<Tree> children;
};
struct Rich {
    std::vector<std::pair<int, std::string>> list;
    std::map<std::string, std::vector<int>> table;
    std::optional<Note> note;
    std::array<std::string, 2> names;
};

TEST(WarmSnapshots, AssignOnlyValuesThatOwnNothingButMemory) {
    using weft::detail::type_info;
    EXPECT_NE(type_info<Note>->assign, nullptr);
    EXPECT_NE(type_info<Rich>->assign, nullptr);
    EXPECT_EQ(type_info<HoldsFixed>->assign, nullptr);
    EXPECT_EQ(type_info<Route>->assign, nullptr);
    EXPECT_EQ(type_info<Ticket>->assign, nullptr);
    EXPECT_EQ(type_info<Counted>->assign, nullptr);
    EXPECT_EQ(type_info<std::shared_ptr<int>>->assign, nullptr);
    EXPECT_EQ((type_info<std::unordered_map<int, int>>->assign), nullptr);

    World world;
    const Entity entity = world.spawn(HoldsFixed{1, {2, {{3}}}}, Tree{{{}, {}}}, Note{"first"});
    world.spawn(HoldsFixed{}, Tree{}, Note{"second"});
    Snapshot snapshot;
    world.snapshot(snapshot);
    world.despawn(entity);
    world.snapshot(snapshot);
    const Entity third = world.spawn(HoldsFixed{}, Tree{}, Note{"third"});
    world.snapshot(snapshot);
    world.clear();
    world.restore(snapshot);
    EXPECT_EQ(world.size(), 2U);
    EXPECT_EQ(world.get<Note>(third).text, "third");
}

}  // namespace
}  // namespace blocks
