#include <cstring>
#include <functional>

#include <save/game.hpp>

namespace game {
namespace {

using weft::Entity;
using weft::World;

struct Padded {
    char small = 0;
    double large = 0;
};
WEFT_FIELDS(Padded, small, large);

/// How the game's world differs from itself after a change. The hash must agree that it does.
std::string effect_of(const std::function<void(World&, Entity hero)>& change) {
    const World left = make_world();
    World right = make_world();
    change(right, right.find("hero"));
    std::string lines = differences(left, right);
    EXPECT_EQ(lines.empty(), weft::hash(left, schema()) == weft::hash(right, schema())) << lines;
    return lines;
}

#define EXPECT_EFFECT(text, ...) \
    EXPECT_TRUE(                 \
        support::mentions(effect_of([](World& world, [[maybe_unused]] Entity hero) { __VA_ARGS__; }), text))

TEST(Diff, NamesTheEntityComponentAndField) {
    EXPECT_EQ(effect_of([](World& world, Entity hero) { world.get<Bag>(hero).route[1].y = 9; }),
              "0v1 bag.route[1].y: 4 vs 9\n");
    EXPECT_EFFECT("0v1 bag.items.coin: nothing vs 3", world.get<Bag>(hero).items["coin"] = 3);
    EXPECT_EFFECT("0v1 bag.team: \"blue\" vs null", world.get<Bag>(hero).team.reset());
    EXPECT_EFFECT("0v1 poison: nothing vs {\"turns\": 3}", world.set(hero, Poison{}));
    EXPECT_EFFECT("entity: nothing vs", world.spawn());
}

TEST(Diff, SeesStateOutsideComponents) {
    EXPECT_EFFECT("score.points", ++world.resource<Score>().points);
    EXPECT_EFFECT("0v1 follows: nothing vs \"0v1\"", world.link<Follows>(hero, hero));
    EXPECT_EFFECT("hit[2].damage: nothing vs 1", world.send(Hit{hero, 1}));
    EXPECT_EFFECT("removed health[1]: nothing vs \"0v1\"", world.remove<Health>(hero));
    EXPECT_EFFECT("system watch.locals[0].value: 4 vs 5...time.fixed.tick: 4 vs 5",
                  make_schedule().step(world));
}

TEST(Diff, SeesOrderAndBookkeeping) {
    EXPECT_EFFECT("0v1 health (changed)", static_cast<void>(world.get<Health>(hero)));
    EXPECT_EFFECT("free[0]", world.despawn(world.spawn()));
    EXPECT_EFFECT("tables[...nothing vs [\"bag\"", world.remove<Player>(hero), world.set(hero, Player{}));
    EXPECT_EFFECT("follows (order)[0]", const Entity first = *world.sources<Follows>(hero).begin();
                  world.unlink<Follows>(first); world.link<Follows>(first, hero));
    EXPECT_EFFECT("poison (order)", const Entity rat = *world.sources<Follows>(hero).begin();
                  const Poison poison = world.get<Poison>(rat); world.remove<Poison>(rat);
                  world.set(rat, poison));
}

TEST(Diff, ComparesFloatsBitForBitAndStopsAtTheLimit) {
    World left;
    World right;
    for (int i = 0; i < 5; ++i) {
        left.spawn(Position{0.0F, 1});
        right.spawn(Position{-0.0F, 1});
    }
    const std::vector<weft::Difference> found = weft::diff(left, right, schema(), 2);
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(to_string(found[1]), "1v1 position.x: 0 vs -0.0");
}

TEST(Hash, IgnoresWhatIsNotState) {
    EXPECT_EQ(effect_of([](World& world, Entity hero) {
                  world.remove<Texture>(hero);
                  world.reserve<Position>(1000);
                  world.shrink_to_fit();
              }),
              "");
}

TEST(Hash, IgnoresPaddingAndTheOrderOfTheSchema) {
    weft::Schema schemas[2];
    schemas[0].component<Position>("position");
    for (weft::Schema& it : schemas) it.component<Padded>("padded");
    schemas[1].component<Position>("position");
    World worlds[2];
    int filler = 0;
    for (World& world : worlds) {
        auto& padded = world.get<Padded>(world.spawn(Padded{}, Position{}));
        std::memset(static_cast<void*>(&padded), ++filler, sizeof padded);
        padded.small = 1;
        padded.large = 2;
    }
    EXPECT_EQ(weft::hash(worlds[0], schemas[0]), weft::hash(worlds[1], schemas[1]));
}

TEST(Hash, ByTypeChangesOnlyWhereTheStateDoes) {
    World world = make_world();
    const std::vector<weft::TypeHash> before = weft::hash_by_type(world, schema());
    world.get<Position>(world.find("hero")).x += 1;
    const std::vector<weft::TypeHash> after = weft::hash_by_type(world, schema());
    ASSERT_EQ(before.size(), after.size());
    for (std::size_t i = 0; i < before.size(); ++i) {
        EXPECT_EQ(before[i] != after[i], before[i].name == "component position") << before[i].name;
    }
}

class CheckReplay : public testing::Test {
protected:
    std::string check() {
        const std::optional<weft::Divergence> found = weft::check_replay(world, schedule, schema(), 4);
        return found ? to_string(*found) : "";
    }

    World world = make_world();
    weft::Schedule schedule = make_schedule();
    int hidden = 0;
};

TEST_F(CheckReplay, AdvancesARepeatableWorldLikeStep) {
    weft::ThreadPool pool{2};
    schedule.run_on(pool);
    EXPECT_EQ(check(), "");
    EXPECT_EQ(&schedule.executor(), &pool);
    EXPECT_EQ(schedule.set_profiler(nullptr), nullptr);
    World plain = make_world();
    for (int step = 0; step < 4; ++step) schedule.step(plain);
    EXPECT_EQ(differences(world, plain), "");
}

TEST_F(CheckReplay, NamesTheFirstSystemThatKeepsStateOutsideTheWorld) {
    schedule
        .add(weft::stage::fixed_update,
             [this](Bag& bag, weft::Res<const weft::Time> time) {
                 bag.weight = time->tick >= 6 ? ++hidden : 0;
             })
        .name("leak");
    schedule.add(weft::stage::fixed_update, [](Bag& bag) { bag.weight = 0; }).name("cover up");
    EXPECT_EQ(check(), "step 6: system 'leak' is not repeatable: 0v1 bag.weight: 1 vs 2");
}

TEST_F(CheckReplay, BlamesCommandsOnTheSystemThatQueuedThem) {
    const auto late = [this](weft::Commands& commands) {
        if (hidden++ == 1) commands.spawn(Player{});
    };
    schedule.add(weft::stage::fixed_update, late).name("late").priority(1);
    EXPECT_TRUE(support::mentions(check(), "system 'late'...entity: nothing vs"));
}

TEST_F(CheckReplay, BlamesAConditionOnItsSystem) {
    schedule.add(weft::stage::fixed_update, [](Bag& bag) { ++bag.weight; })
        .name("fickle")
        .priority(1)
        .run_if([this] { return hidden++ % 2 == 0; });
    EXPECT_TRUE(support::mentions(check(), "step 5: system 'fickle'...3.5 vs 2.5"));
    EXPECT_TRUE(support::mentions((hidden = 1, check()), "step 6: system 'fickle'...2.5 vs 3.5"));
}

TEST_F(CheckReplay, RunsStartupOnceAndShowsPresentationEachEventOnce) {
    world = {};
    schedule = {};
    int seen = 0;
    schedule.add(weft::stage::startup, [this](World&) { ++hidden; });
    schedule.add(weft::stage::fixed_update, [](weft::EventWriter<Hit> hits) { hits.send(Hit{{}, 1}); });
    schedule.add(weft::stage::render, [&](weft::EventReader<Hit> hits) {
        for (const Hit& hit : hits) seen += hit.damage;
    });
    schedule.present(world, 0);
    EXPECT_EQ(check(), "");
    schedule.present(world, 0);
    EXPECT_EQ(hidden, 1);
    EXPECT_EQ(seen, 4);
}

TEST_F(CheckReplay, ReportsATypeThatAStepBringsInAndTheSchemaLacks) {
    schedule.add(weft::stage::fixed_update, [](World& it) { it.spawn(Padded{}); });
    EXPECT_ERROR("check_replay()...Padded", check());
    EXPECT_EQ(schedule.set_profiler(nullptr), nullptr);
}

}  // namespace
}  // namespace game
