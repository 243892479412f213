#include <array>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <weft/weft.hpp>

namespace {

struct Sail {
    int area = 0;
};
struct Oar {};
struct Engine {};
struct Anchored {};
struct Wake {};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Sail>{.switchable = true};
template <>
inline constexpr weft::Traits weft::traits<Engine>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<Anchored>{.sparse = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<Wake>{.transient = true};

namespace {

using weft::AnyOf;
using weft::Entity;
using weft::With;
using weft::Without;

struct MatchHooks : testing::Test, support::Journal {
    template <class... Filters>
    void watch() {
        world.on_match<Filters...>([this](Entity) { note("in"); }).detach();
        world.on_unmatch<Filters...>([this](Entity) { note("out"); }).detach();
    }

    weft::World world;
};

TEST_F(MatchHooks, RunOnceForTheNetEffectOfACall) {
    watch<AnyOf<Sail, Oar>, Without<Anchored>>();
    const Entity boat = world.spawn();
    world.set(boat, Sail{}, Oar{});
    EXPECT_EQ(take(), "in");
    world.set(boat, Sail{2});
    world.remove<Sail>(boat);
    EXPECT_EQ(take(), "");
    world.set(boat, Sail{}, Anchored{});
    EXPECT_EQ(take(), "out");
    world.remove<Anchored, Sail, Oar>(boat);
    world.spawn(Oar{}, Anchored{});
    EXPECT_EQ(take(), "");
}

TEST_F(MatchHooks, AnUnmatchCanStillReadWhatIsAboutToGo) {
    world
        .on_unmatch<With<Sail>>([this](Entity boat, const weft::World& seen) {
            note(seen.is_on<Sail>(boat) ? "on" : "off", seen.get<Sail>(boat).area);
        })
        .detach();
    world.remove<Sail>(world.spawn(Sail{1}));
    world.switch_off<Sail>(world.spawn(Sail{2}));
    world.despawn(world.spawn(Sail{3}));
    world.spawn(Sail{4});
    world.clear();
    EXPECT_EQ(take(), "on1 on2 on3 on4");
}

TEST_F(MatchHooks, NeitherWhatMatchedBeforeNorARestoreCounts) {
    const Entity boat = world.spawn(Sail{});
    weft::Snapshot before;
    world.snapshot(before);
    watch<With<Sail>>();
    world.set(boat, Oar{}, Sail{});
    EXPECT_EQ(take(), "");
    world.despawn(boat);
    world.spawn(Sail{}, Oar{});
    EXPECT_EQ(take(), "out in");
    world.restore(before);
    EXPECT_EQ(take(), "");
}

TEST_F(MatchHooks, OneThatIsConnectedDuringAChangeIgnoresWhatMatchedAlready) {
    const Entity boat = world.spawn(Sail{}, Oar{});
    world.on_remove<Oar>([this](Entity, Oar&) { watch<With<Sail>>(); }).detach();
    world.remove<Oar>(boat);
    EXPECT_EQ(take(), "");
}

TEST_F(MatchHooks, TheirCommandsApplyBeforeTheCallReturns) {
    watch<With<Oar>>();
    world.on_match<With<Sail>>([](Entity boat, weft::Commands& commands) { commands.set(boat, Oar{}); })
        .detach();
    const Entity boat = world.spawn();
    world.set(boat, Sail{});
    EXPECT_TRUE(world.has<Oar>(boat));
    EXPECT_EQ(take(), "in");
}

TEST_F(MatchHooks, AFilterOnATransientTypeMayNotChangeState) {
    EXPECT_ERROR("transient type ...Wake may not change state",
                 world.on_match<With<Sail>, Without<Wake>>([](Entity, weft::Query<Sail>) {}));
}

TEST_F(MatchHooks, TheUntypedFormTakesOnlyFilters) {
    const weft::TypeId oar = world.define_type({.name = "Paddle"});
    weft::Subscription in =
        world.on_match({{{oar, weft::TypeTerm::with}}}, {}, [this](Entity) { note("in"); });
    const weft::Subscription out =
        world.on_unmatch({{{oar, weft::TypeTerm::with}}}, {}, [this](Entity) { note("out"); });
    world.despawn(world.spawn_values({{oar}}));
    in.disconnect();
    world.despawn(world.spawn_values({{oar}}));
    EXPECT_EQ(take(), "in out out");
    EXPECT_ERROR("on_match() takes only...Paddle", world.on_match({{oar}}, {}, [](Entity) {}));
    EXPECT_ERROR("on_unmatch() needs a component",
                 world.on_unmatch({{{oar, weft::TypeTerm::without}}}, {}, [](Entity) {}));
}

/// The matches of some filters, known only through the two hooks.
template <class... Filters>
class Mirror {
public:
    explicit Mirror(weft::World& world)
        : query_(world.query<Entity, Filters...>()),
          in_(world.on_match<Filters...>(
              [this](Entity entity) { EXPECT_TRUE(known_.insert(entity).second); })),
          out_(world.on_unmatch<Filters...>([this](Entity entity) { EXPECT_EQ(known_.erase(entity), 1U); })) {
    }

    [[nodiscard]] bool is_right() {
        std::set<Entity> matches;
        query_.each([&](Entity entity) { matches.insert(entity); });
        return matches == known_;
    }

private:
    std::set<Entity> known_;
    weft::Query<Entity, Filters...> query_;
    weft::Subscription in_;
    weft::Subscription out_;
};

TEST(MatchHooksModel, KeepASetEqualToTheQuery) {
    weft::World world;
    Mirror<With<Oar>, Without<Anchored>> rowing{world};
    Mirror<AnyOf<Sail, Engine>, AnyOf<Oar, Anchored>> rigged{world};
    Mirror<With<Sail>, weft::IncludeDisabled> sailing{world};
    const std::array types{weft::type_id<Sail>(), weft::type_id<Anchored>(), weft::type_id<Oar>(),
                           weft::type_id<Engine>(), weft::type_id<weft::Disabled>()};
    weft::Random random{3};
    std::vector<Entity> boats(30);
    for (int step = 0; step < 3000; ++step) {
        Entity& boat = boats[random.below(boats.size())];
        const Entity other = boats[random.below(boats.size())];
        const std::size_t type = random.below(types.size());
        const int choice = random.below(100);
        if (!world.alive(boat)) {
            boat = world.alive(other) && choice < 50 ? world.clone(other)
                   : choice < 75
                       ? world.spawn_values({{types[type]}})
                       : world.spawn_many(1, [](std::size_t) { return std::tuple{Sail{}, Oar{}}; })[0];
            if (choice % 4 == 0 && world.alive(other) && other != boat)
                world.link<weft::ChildOf>(boat, other);
        } else if (choice < 30) {
            world.set_values(boat, {{types[type]}, {types[(type + 2) % types.size()]}});
        } else if (choice < 60) {
            world.remove(boat, types[type]);
        } else if (choice < 65) {
            world.remove<Anchored, Oar, weft::Disabled>(boat);
        } else if (choice < 88 && world.has(boat, types[type % 2])) {
            choice < 77 ? world.switch_off(boat, types[type % 2]) : world.switch_on(boat, types[type % 2]);
        } else if (choice < 96) {
            world.despawn(boat);
        } else if (choice == 96) {
            world.set_all(world.query<With<Oar>>(), Sail{});
        } else if (choice == 97) {
            world.remove_all<Oar>(world.query<Entity>());
        } else if (choice == 98) {
            world.despawn_all(world.query<With<Oar>>());
        } else {
            world.clear();
        }
        ASSERT_TRUE(rowing.is_right() && rigged.is_right() && sailing.is_right()) << "step " << step;
    }
}

}  // namespace
