#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <weft/weft.hpp>

namespace {

template <bool Sparse>
struct Stored {
    int value = 0;
};
using Health = Stored<false>;
struct Armour {
    int value = 0;
};
struct Marker {};
struct Owner {
    std::unique_ptr<int> value;
};
struct Texture {
    int id = 0;
};
struct Score {
    int value = 0;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Stored<true>>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<Texture>{.transient = true};

namespace {

using weft::Commands;
using weft::Entity;
using weft::World;

struct Hooks : testing::Test, support::Journal {
    /// Notes "+1" for an add, "1>2" for a set and "-2" for a removal.
    template <class T>
    void watch() {
        world.on_add<T>([this](Entity, T& added) { note("+", added.value); }).detach();
        world
            .on_set<T>(
                [this](Entity, const T& old, T& now) { note(std::to_string(old.value) + ">", now.value); })
            .detach();
        world.on_remove<T>([this](Entity, T& lost) { note("-", lost.value); }).detach();
    }

    World world;
};

template <class T>
struct HookPaths : Hooks {
    HookPaths() { watch<T>(); }
};
using Storages = testing::Types<Stored<false>, Stored<true>>;
TYPED_TEST_SUITE(HookPaths, Storages, );

TYPED_TEST(HookPaths, EachDirectCallFiresOncePerValue) {
    weft::World& own = this->world;
    const Entity entity = own.spawn(TypeParam{1});
    own.set(entity, TypeParam{2});
    const Entity copy = own.clone(entity);
    EXPECT_EQ(this->take(), "+1 1>2 +2");

    own.set(entity, Marker{});
    own.remove<Marker>(entity);
    own.get<TypeParam>(entity).value = 3;
    EXPECT_EQ(this->take(), "") << "neither a move between tables nor a write in place is a hook's moment";

    own.remove<TypeParam>(entity);
    own.remove<TypeParam>(entity);
    own.set(entity, TypeParam{4});
    own.despawn(copy);
    own.despawn(copy);
    EXPECT_EQ(this->take(), "-3 +4 -2");
}

TYPED_TEST(HookPaths, BulkCallsCascadesAndTeardownFireOncePerValue) {
    weft::World& own = this->world;
    const auto made =
        own.spawn_many(4, [](std::size_t i) { return std::tuple{TypeParam{static_cast<int>(i)}}; });
    EXPECT_EQ(this->take(), "+0 +1 +2 +3");

    own.link<weft::ChildOf>(made[3], made[2]);
    own.despawn(made[2]);
    EXPECT_EQ(this->take(), "-2 -3");
    own.clear();
    EXPECT_EQ(this->take(), "-0 -1");

    own.spawn(TypeParam{5});
    own = World{};
    EXPECT_EQ(this->take(), "+5 -5");
}

TYPED_TEST(HookPaths, CommandsFireThemAsTheyApply) {
    Commands commands;
    const weft::Pending pending = commands.spawn(TypeParam{1});
    commands.set(pending, TypeParam{2});
    commands.upsert(pending, TypeParam{}, [](TypeParam& present) { present.value += 10; });
    commands.remove<TypeParam>(pending);
    commands.upsert(pending, TypeParam{7}, [](TypeParam& initial) { ++initial.value; });
    commands.despawn(pending);
    EXPECT_EQ(this->take(), "");
    commands.apply(this->world);
    EXPECT_EQ(this->take(), "+1 1>2 2>12 -12 +8 -8");
}

TEST_F(Hooks, RunInOrderOfConnectingWhateverTheOrderOfTypes) {
    const auto first = world.on_add<Armour>([&](Entity, Armour&) { note("first"); });
    const auto second = world.on_add<Health>([&](Entity, Health&) { note("second"); });
    const auto third = world.on_add<Armour>([&](Entity, Armour&) { note("third"); });
    world.spawn(Health{}, Armour{});
    world.set(world.spawn(), Armour{}, Health{});
    EXPECT_EQ(take(), "first second third first second third");
}

TEST_F(Hooks, ConnectedLateSeeEntitiesThatExist) {
    const Entity entity = world.spawn(Health{1});
    watch<Health>();
    world.spawn(Health{2});
    world.despawn(entity);
    EXPECT_EQ(take(), "+2 -1");
}

TEST_F(Hooks, CanReadTheOtherComponentsAndAdjustTheirOwn) {
    const auto added = world.on_add<Health>([](Entity entity, Health& health, const World& seen) {
        health.value += seen.get<Armour>(entity).value;
    });
    const auto removed = world.on_remove<Health>(
        [&](Entity entity, Health&) { note("armour", world.get<Armour>(entity).value); });
    const Entity entity = world.spawn(Health{1}, Armour{10});
    EXPECT_EQ(world.get<Health>(entity).value, 11);
    world.remove<Armour, Health>(entity);
    world.despawn(world.spawn(Armour{20}, Health{}));
    EXPECT_EQ(take(), "armour10 armour20");
}

TEST_F(Hooks, WorkForTagsAndMoveOnlyTypes) {
    const auto tag = world.on_add<Marker>([&](Entity, Marker) { note("tag"); });
    const auto set = world.on_set<Owner>(
        [&](Entity, const Owner& old, Owner& now) { note("", *old.value * 10 + *now.value); });
    const Entity entity = world.spawn(Marker{}, Owner{std::make_unique<int>(1)});
    world.set(entity, Marker{}, Owner{std::make_unique<int>(2)});
    EXPECT_EQ(take(), "tag 12");
}

TEST_F(Hooks, ResourcesOutlastEntitiesAndHandlersOutlastResources) {
    const auto farewell = [&](const char* word) {
        return std::shared_ptr<void>{nullptr, [this, word](void*) { note(word); }};
    };
    struct Keepsake {
        std::shared_ptr<void> farewell;
    };
    {
        World brief;
        brief.spawn(Health{});
        brief.set_resource(Score{7});
        brief.set_resource(Keepsake{farewell("resource")});
        brief
            .on_remove<Health>(
                [this, kept = farewell("handler")](Entity, Health&, weft::Res<const Score> score) {
                    note("score", score->value);
                })
            .detach();
    }
    EXPECT_EQ(take(), "score7 resource handler");
}

TEST_F(Hooks, TeardownEndsEvenIfHooksThrowOrKeepSpawning) {
    int calls = 0;
    world
        .on_remove<Health>([&](Entity, Health&, Commands& commands) {
            ++calls;
            commands.spawn(Health{});
            throw std::runtime_error{"ignored"};
        })
        .detach();
    world.spawn(Health{});
    world = World{};
    EXPECT_GT(calls, 1) << "what a hook spawns gets its hook too";
}

TEST_F(Hooks, AStructuralChangeInAHookIsRefusedWithTheRemedy) {
    const auto hook = world.on_add<Health>([&](Entity entity, Health&) { world.despawn(entity); });
    EXPECT_ERROR("despawn(...a hook on ...commands.despawn()", world.spawn(Health{}));
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Hooks, CommandsApplyFirstInFirstOutBeforeTheCallReturns) {
    watch<Health>();
    const auto split = world.on_add<Health>([](Entity, Health& health, Commands& commands) {
        if (health.value >= 100) return;
        commands.spawn(Health{health.value * 10 + 1});
        commands.spawn(Health{health.value * 10 + 2});
    });
    world.spawn(Health{1});
    EXPECT_EQ(take(), "+1 +11 +12 +111 +112 +121 +122");
}

TEST_F(Hooks, CommandsWaitForTheLoopInWhichTheHookRan) {
    const auto hook = world.on_set<Health>(
        [](Entity entity, const Health&, Health&, Commands& commands) { commands.despawn(entity); });
    world.spawn(Health{});
    world.spawn(Health{});
    world.each([&](Entity entity, const Health&) {
        world.set(entity, Health{1});
        note("alive", world.size());
    });
    EXPECT_EQ(take(), "alive2 alive2");
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Hooks, AnEndlessCascadeStopsAtTheLimitAndLeavesTheWorldUsable) {
    world.set_cascade_limit(50);
    auto hook = world.on_add<Health>([](Entity, Health&, Commands& commands) { commands.spawn(Health{}); });
    EXPECT_ERROR("cascade limit of 50...set_cascade_limit()", world.spawn(Health{}));
    const std::size_t made = world.size();
    EXPECT_NEAR(static_cast<double>(made), 50, 2);
    hook.disconnect();
    world.spawn(Health{});
    EXPECT_EQ(world.size(), made + 1) << "the dropped commands stay dropped";
}

TEST_F(Hooks, TheCascadeLimitDoesNotCountTheSizeOfABulkCall) {
    world.set_cascade_limit(5);
    const auto hook =
        world.on_remove<Health>([](Entity, Health&, Commands& commands) { commands.spawn(Marker{}); });
    for (int i = 0; i < 100; ++i) world.spawn(Health{});
    world.clear();
    EXPECT_EQ(world.size(), 100U);
}

TEST_F(Hooks, ThatSetWhatTheyWatchAreRefusedQuickly) {
    const auto again = [&](Entity entity, const Health&, Health&) { world.set(entity, Health{}); };
    const auto one = world.on_set<Health>(again);
    const auto two = world.on_set<Health>(again);
    const auto innocent = world.on_set<Health>(
        [](Entity entity, const Health&, Health&, Commands& commands) { commands.despawn(entity); });
    watch<Armour>();
    EXPECT_ERROR("nested...sets what it watches", world.set(world.spawn(Health{}, Armour{1}), Health{}));
    EXPECT_EQ(take(), "+1 -1") << "the commands of other hooks still apply, with their own hooks";
}

TEST_F(Hooks, IfOneThrowsTheRestRunAndTheFirstExceptionPropagates) {
    const auto first = world.on_remove<Health>([](Entity, Health&, Commands& commands) {
        commands.spawn(Marker{});
        throw std::out_of_range{"first"};
    });
    const auto second = world.on_remove<Health>([](Entity, Health&) { throw std::runtime_error{"second"}; });
    watch<Health>();
    const Entity parent = world.spawn(Health{1});
    world.link<weft::ChildOf>(world.spawn(Health{2}), parent);
    EXPECT_THROW(world.despawn(parent), std::out_of_range);
    EXPECT_EQ(take(), "+1 +2 -1 -2");
    EXPECT_EQ(world.query<Marker>().count(), 2U);
    EXPECT_EQ(world.size(), 2U);
}

TEST_F(Hooks, OnTransientTypesMayNotChangeState) {
    EXPECT_ERROR("transient type ...Texture may not change state...Score",
                 world.on_add<Texture>([](Entity, Texture&, weft::Res<Score>) {}));
    EXPECT_ERROR("Texture may not change state...Armour",
                 world.on_add<Texture>([](Entity, Texture&, weft::Query<Armour>) {}));
    EXPECT_ERROR("Texture may not change state...Score",
                 world.on_add<Texture>([](Entity, Texture&, weft::EventWriter<Score>) {}));

    const auto hook = world.on_add<Texture>([](Entity entity, Texture& texture, Commands& commands) {
        texture.id == 0 ? commands.remove<Texture>(entity) : commands.despawn(entity);
    });
    const Entity entity = world.spawn(Texture{0});
    EXPECT_FALSE(world.has<Texture>(entity));
    EXPECT_ERROR("Texture queued a command that changes state", world.set(entity, Texture{1}));
    EXPECT_TRUE(world.alive(entity));
}

using Rules = Hooks;

TEST_F(Rules, RefuseAValueBeforeAnythingChanges) {
    watch<Health>();
    const auto rule = world.validate<Health>([](const Health& health) { return health.value >= 0; });
    const Entity entity = world.spawn(Health{1});
    EXPECT_ERROR("spawn()...a rule refused", world.spawn(Armour{}, Health{-1}));
    EXPECT_ERROR("set<...a rule refused", world.set(entity, Armour{}, Health{-1}));
    EXPECT_ERROR("spawn_many()...a rule refused", world.spawn_many(3, [](std::size_t i) {
        return std::tuple{Health{1 - static_cast<int>(i)}};
    }));
    EXPECT_EQ(take(), "+1");
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.get<Health>(entity).value, 1);
    EXPECT_FALSE(world.has<Armour>(entity));
}

TEST_F(Rules, CanSayWhyAndLookAtTheWorld) {
    const auto unique = world.validate<weft::Name>(
        [](Entity entity, const weft::Name& name, const World& seen) -> weft::Result<> {
            const Entity owner = seen.find(name.value);
            if (owner && owner != entity) return weft::Error{name.value + " is taken"};
            return {};
        });
    const Entity hero = world.spawn(weft::Name{"hero"});
    world.set(hero, weft::Name{"hero"});
    EXPECT_ERROR("weft::Name: hero is taken", world.spawn(weft::Name{"hero"}));
}

TEST_F(Rules, ARefusedCommandDoesNotStopLaterOnes) {
    const auto rule = world.validate<Health>([](const Health& health) { return health.value >= 0; });
    Commands commands;
    commands.set(commands.spawn(Health{-1}), Armour{});
    commands.spawn(Health{1});
    EXPECT_ERROR("a rule refused", commands.apply(world));
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.query<Armour>().count(), 0U);
}

struct Subscriptions : Hooks {
    weft::Subscription noting_adds(const char* word) {
        return world.on_add<Health>([this, word](Entity, Health&) { note(word); });
    }
};

TEST_F(Subscriptions, DisconnectWhenDestroyedOrAssignedToUnlessDetached) {
    static_cast<void>(noting_adds("destroyed"));
    noting_adds("detached").detach();
    weft::Subscription kept = noting_adds("replaced");
    kept = noting_adds("kept");
    weft::Subscription moved = std::move(kept);
    world.spawn(Health{});
    EXPECT_EQ(take(), "detached kept");
    EXPECT_TRUE(moved.connected());

    moved.disconnect();
    moved.disconnect();
    world.spawn(Health{});
    EXPECT_EQ(take(), "detached");
    EXPECT_FALSE(moved.connected());
}

TEST_F(Subscriptions, FollowAMovedWorldAndMayOutliveIt) {
    weft::Subscription hook = noting_adds("hook");
    std::optional<World> other{std::move(world)};
    other->spawn(Health{});
    EXPECT_EQ(take(), "hook");
    other.reset();
    EXPECT_FALSE(hook.connected());
    hook.disconnect();
}

TEST_F(Subscriptions, MayBeOwnedByAComponentOrByAnotherHandler) {
    struct Listener {
        weft::Subscription subscription;
    };
    const Entity listener = world.spawn(Listener{noting_adds("component")});
    auto outer = world.on_add<Marker>([inner = noting_adds("inner")](Entity, Marker&) {});
    world.spawn(Health{});
    EXPECT_EQ(take(), "component inner");
    world.despawn(listener);
    outer.disconnect();
    world.spawn(Health{});
    EXPECT_EQ(take(), "");
}

}  // namespace
