#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/journal.hpp>
#include <weft/weft.hpp>

namespace {

template <bool Sparse>
struct Tracked {
    int id = 0;
};
using Health = Tracked<false>;
struct Marker {};

}  // namespace

template <bool Sparse>
inline constexpr weft::Traits weft::traits<Tracked<Sparse>>{.sparse = Sparse, .tracked = true};

namespace {

namespace stage = weft::stage;
using weft::Changed;
using weft::Entity;

struct Changes : testing::Test, support::Journal {
    Changes() { schedule.set_fixed_step(1); }

    /// Adds a system that notes the id of each changed value after the word.
    template <class T = Health>
    weft::System watch(const weft::Stage& when, const char* word = "") {
        return schedule.add(when, [this, word](const T& value, Changed<T>) { note(word, value.id); });
    }

    /// Runs a frame with that many fixed steps, and returns what was noted.
    std::string frame(int steps = 0) {
        schedule.run(world, steps);
        return take();
    }

    weft::World world;
    weft::Schedule schedule;
};

template <class T>
struct Marks : Changes {
    Marks() { watch<T>(stage::update); }
};
using Storages = testing::Types<Tracked<false>, Tracked<true>>;
TYPED_TEST_SUITE(Marks, Storages, );

TYPED_TEST(Marks, MutableAccessMarksItsRowAndNothingElseDoes) {
    using T = TypeParam;
    weft::World& own = this->world;
    const Entity entities[] = {own.spawn(T{0}), own.spawn(T{1}), own.spawn(T{2}), own.spawn(T{3})};
    EXPECT_EQ(this->frame(), "0 1 2 3") << "added implies changed";

    static_cast<void>(own.get<const T>(entities[0]));
    static_cast<void>(own.get_or<T>(entities[0]));
    own.each([](const T&) {});
    EXPECT_EQ(this->frame(), "");

    static_cast<void>(own.get<T>(entities[0]));
    static_cast<void>(own.try_get<T>(entities[1]));
    own.set(entities[3], T{3});
    EXPECT_EQ(this->frame(), "0 1 3");

    own.each([](weft::Mut<T> value) {
        if (value->id == 2) value.write();
    });
    EXPECT_EQ(this->frame(), "2");

    own.set(entities[3], Marker{});
    own.each([](T&, weft::With<Marker>) {});
    EXPECT_EQ(this->frame(), "3");
}

TYPED_TEST(Marks, FollowTheirValuesWhenRowsMove) {
    using T = TypeParam;
    weft::World& own = this->world;
    const Entity entities[] = {own.spawn(T{0}), own.spawn(T{1}), own.spawn(T{2}), own.spawn(T{3})};
    this->frame();
    own.set(entities[3], T{3});
    own.despawn(entities[0]);
    own.set(entities[1], Marker{});
    own.set(entities[3], Marker{});
    own.shrink_to_fit();
    EXPECT_EQ(this->frame(), "3");
}

TYPED_TEST(Marks, AddedAndRemovedReportEachComingAndGoing) {
    using T = TypeParam;
    weft::World& own = this->world;
    std::vector<Entity> removed;
    this->schedule.add(stage::update, [this](const T& value, weft::Added<T>) { this->note("+", value.id); });
    this->schedule.add(stage::update,
                       [&](weft::Removed<T> lost) { removed.assign(lost.begin(), lost.end()); });
    const Entity a = own.spawn(T{1});
    const Entity b = own.spawn(T{2});
    const Entity child = own.spawn(T{3});
    own.link<weft::ChildOf>(child, b);
    EXPECT_EQ(this->frame(), "1 2 3 +1 +2 +3");
    own.set(a, T{4});
    EXPECT_EQ(this->frame(), "4");
    EXPECT_TRUE(removed.empty());

    own.despawn(b);
    own.remove<T>(a);
    own.set(a, T{5});
    EXPECT_EQ(this->frame(), "5 +5");
    EXPECT_EQ(removed, (std::vector{b, child, a}));
    own.clear();
    this->frame();
    EXPECT_EQ(removed, std::vector{a});
}

TYPED_TEST(Marks, AQueryFindsExactlyTheScatteredChangesAmongThousands) {
    using T = TypeParam;
    weft::World& own = this->world;
    std::vector<Entity> entities = own.spawn_many(3000, [](std::size_t) { return std::tuple{T{}}; });
    const auto changed = own.query<Entity, Changed<T>>();
    std::set<Entity> expected{entities.begin(), entities.end()};
    weft::Random random{3};
    for (int round = 0; round < 30; ++round) {
        std::set<Entity> found;
        changed.each([&](Entity entity) { EXPECT_TRUE(found.insert(entity).second); });
        ASSERT_EQ(found, expected) << "in round " << round;
        expected.clear();
        for (int step = random.below(40); step > 0; --step) {
            Entity& entity = entities[random.below(entities.size())];
            const int choice = random.below(4);
            if (choice == 0) {
                expected.erase(entity);
                own.despawn(entity);
                entity = own.spawn(T{});
            }
            if (choice == 1) own.set(entity, T{});
            if (choice <= 1) expected.insert(entity);
            if (choice > 1 && !own.remove<Marker>(entity)) own.set(entity, Marker{});
        }
    }
}

TEST_F(Changes, ASystemSeesEveryWriteButItsOwnOnce) {
    watch(stage::update, "before");
    schedule.add(stage::update, [&](Health& health, Changed<Health>) { note("writer", health.id++); });
    watch(stage::update, "after");
    world.spawn(Health{1});
    EXPECT_EQ(frame(), "before1 writer1 after2");
    EXPECT_EQ(frame(), "before2");
    EXPECT_EQ(frame(), "");
}

TEST_F(Changes, MadeByCommandsAreSeenOnTheNextRun) {
    schedule.add(stage::startup, [](weft::Commands& commands) { commands.spawn(Health{1}); });
    schedule.add(stage::update,
                 [&](Entity entity, const Health& health, Changed<Health>, weft::Commands& commands) {
                     note("", health.id);
                     if (health.id < 2) commands.set(entity, Health{2});
                 });
    EXPECT_EQ(frame(), "1");
    EXPECT_EQ(frame(), "2");
    EXPECT_EQ(frame(), "");
}

TEST_F(Changes, WaitForASystemThatDoesNotRun) {
    bool paused = false;
    watch(stage::fixed_update, "fixed");
    const weft::System disabled = watch(stage::update, "disabled");
    watch(stage::update, "paused").run_if([&] { return !paused; });
    watch(stage::render, "drawn").run_if([&] { return !paused; });
    const Entity entity = world.spawn(Health{1});
    frame(1);

    paused = true;
    disabled.disable();
    world.set(entity, Health{2});
    EXPECT_EQ(frame() + frame(), "");
    paused = false;
    disabled.enable();
    EXPECT_EQ(frame(5), "fixed2 disabled2 paused2 drawn2");
}

TEST_F(Changes, CanBeAConditionForTheWholeSystem) {
    schedule.add(stage::update, noting("ran")).run_if([](weft::Query<Changed<Health>> changed) {
        return !changed.empty();
    });
    EXPECT_EQ(frame(), "");
    world.spawn(Health{});
    EXPECT_EQ(frame(), "ran");
    EXPECT_EQ(frame(), "");
}

TEST_F(Changes, ThatNothingChangedIsSeenInsideASystemButNeverByItsCondition) {
    using Wounded = weft::Query<Changed<Health>>;
    schedule.add(stage::update, noting("condition")).run_if([](Wounded wounded) { return wounded.empty(); });
    schedule.add(stage::update, [this](Wounded wounded) {
        if (wounded.empty()) note("inside");
    });
    const Entity knight = world.spawn(Health{});
    for (int wound = 1; wound <= 2; ++wound) {
        EXPECT_EQ(frame(), "");
        EXPECT_EQ(frame(), "inside");
        world.set(knight, Health{wound});
    }
}

TEST_F(Changes, PresentationAndSimulationEachSeeThemOnce) {
    watch(stage::fixed_update, "step");
    watch(stage::render, "drawn");
    const Entity entity = world.spawn(Health{1});
    schedule.present(world, 0);
    schedule.present(world, 0);
    world.set(entity, Health{2});
    schedule.present(world, 0);
    schedule.step(world);
    schedule.step(world);
    schedule.present(world, 0);
    EXPECT_EQ(take(), "drawn1 drawn2 step2");
}

TEST_F(Changes, AQueryThatOutlastsItsSystemsRunMarksAsOfNow) {
    std::optional<weft::Query<Health>> kept;
    const auto heal = [&](weft::World&) { kept->each([](Health& health) { ++health.id; }); };
    bool queues = false;
    schedule.add(stage::update, [&](weft::Query<Health> query, weft::Commands& commands) {
        kept = query;
        if (std::exchange(queues, false)) commands.call(heal);
    });
    watch(stage::update);
    world.spawn(Health{1});
    EXPECT_EQ(frame(), "1");
    heal(world);
    EXPECT_EQ(frame(), "2");
    queues = true;
    EXPECT_EQ(frame(), "");
    EXPECT_EQ(frame(), "3");
}

TEST_F(Changes, AKeptQueryRemembersItsOwnLastLoopWhichCountingIsNot) {
    const auto one = world.query<const Health, Changed<Health>>();
    const auto other = world.query<const Health, Changed<Health>>();
    world.spawn(Health{1});
    EXPECT_EQ(one.count(), 1U);
    for (const auto [health] : one) note("", health.id);
    EXPECT_EQ(take(), "1");
    EXPECT_EQ(one.count(), 0U);
    EXPECT_EQ(other.count(), 1U);

    world.query<Health>().chunks([](std::span<Health>) {});
    EXPECT_EQ(one.count(), 1U);
}

}  // namespace
