// What the link terms, `linked_to` and switches promise in loops, systems and bulk changes, and their misuse.

#include <string>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/memory.hpp>
#include <support/script_objects.hpp>
#include <support/shuffler.hpp>

namespace {

struct Stats {
    int speed = 0;
};
struct Ship {
    int distance = 0;
};
struct Planet {};
struct Shield {
    int strength = 0;
};

struct DockedTo {};
struct RuledBy {};
struct InstanceOf {};
struct Likes {};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Shield>{.tracked = true, .switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<InstanceOf>{.acyclic = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Likes>{.many = true};

namespace {

using support::Entities;
using support::matches;
using weft::Changed;
using weft::Disabled;
using weft::Entity;
using weft::IncludeDisabled;
using weft::Inherited;
using weft::Linked;
using weft::Query;
using weft::type_id;
using weft::TypeTerm;
using weft::Unlinked;
using weft::Via;
using weft::With;
using weft::World;
using weft::stage::update;

void fly(Ship& ship, Inherited<InstanceOf, const Stats> stats, Unlinked<DockedTo, With<Planet>>) {
    ship.distance += stats->speed;
}

template <class AnyQuery>
Entities entities_of(const AnyQuery& query) {
    Entities found;
    for (const auto& item : query) found.push_back(std::get<0>(item));
    return found;
}

class LinkTerms : public testing::Test {
protected:
    LinkTerms() {
        world.link<DockedTo>(third, mars);
        world.link<DockedTo>(second, moon);
        world.link<DockedTo>(first, mars);
    }

    World world;
    Entity mars = world.spawn(Planet{}, Stats{4});
    Entity moon = world.spawn(Stats{2});
    Entity first = world.spawn(Ship{1});
    Entity second = world.spawn(Ship{2});
    Entity third = world.spawn(Ship{3});
    Entity adrift = world.spawn(Ship{4});
};

TEST_F(LinkTerms, FiltersTestTheFarEndAndMayNest) {
    const auto at_free_planets =
        world.query<Entity, const Ship, Linked<DockedTo, With<Planet>, Unlinked<RuledBy>>>();
    EXPECT_EQ(entities_of(at_free_planets), (Entities{first, third}));
    world.link<RuledBy>(mars, moon);
    EXPECT_TRUE(at_free_planets.empty());
}

TEST_F(LinkTerms, ADisabledTargetIsHiddenOnlyFromFilters) {
    world.set(mars, Disabled{});
    EXPECT_EQ(matches<Linked<DockedTo>>(world), (Entities{first, second, third}));
    EXPECT_EQ((matches<Linked<DockedTo, With<Stats>>>(world)), Entities{second});
    EXPECT_EQ((matches<Linked<DockedTo, With<Planet>, IncludeDisabled>>(world)), (Entities{first, third}));
    EXPECT_EQ((matches<Linked<DockedTo, With<Disabled>>>(world)), (Entities{first, third}));
    EXPECT_EQ((matches<Via<DockedTo, const Stats>>(world)), (Entities{first, second, third}));
    // A filter that names `Disabled` says nothing of the query's own entities.
    world.set(first, Disabled{});
    EXPECT_EQ((matches<Linked<DockedTo, With<Disabled>>>(world)), Entities{third});
}

TEST_F(LinkTerms, InstancesFollowAnEditToTheirDisabledPrototype) {
    const Entity scout = world.spawn(Stats{10}, Disabled{});
    for (const Entity ship : {first, second, adrift}) world.link<InstanceOf>(ship, scout);
    world.set(adrift, Stats{100});
    world.each<fly>();
    world.get<Stats>(scout).speed = 20;
    world.each<fly>();
    EXPECT_EQ(world.get<Ship>(first).distance, 1);
    EXPECT_EQ(world.get<Ship>(second).distance, 32);
    EXPECT_EQ(world.get<Ship>(adrift).distance, 204);
}

TEST_F(LinkTerms, ALoopSeesWhatItsOwnEarlierCallsWroteToTheTarget) {
    for (int i = 0; i < 100; ++i) world.link<RuledBy>(world.spawn(Ship{}), moon);
    int expected = 2;
    world.query<Ship, Via<RuledBy, const Stats>>().each([&](Ship&, const Stats& stats) {
        EXPECT_EQ(&stats, &world.get<Stats>(moon));
        EXPECT_EQ(stats.speed, expected++);
        ++world.get<Stats>(moon).speed;
    });
    EXPECT_EQ(expected, 102);
}

TEST_F(LinkTerms, AChunkEndsWhereItsFarValueChanges) {
    world.link<DockedTo>(adrift, mars);
    std::vector<std::pair<std::size_t, int>> chunks;
    world.query<const Ship, Via<DockedTo, const Stats>>().chunks(
        [&](std::span<const Ship> ships, const Stats& port) {
            chunks.emplace_back(ships.size(), port.speed);
        });
    EXPECT_EQ(chunks, (decltype(chunks){{1, 4}, {1, 2}, {2, 4}}));
    world.query({{type_id<DockedTo>(), TypeTerm::via, type_id<Stats>()}})
        .chunks([](const weft::UntypedChunk& chunk) {
            EXPECT_EQ(chunk.values<const Stats>(0).size(), 1U);
            EXPECT_ERROR("only reads", chunk.values<Stats>(0));
        });
}

TEST_F(LinkTerms, LookUpsSortingAndPairsHandOutFarValues) {
    const auto docked = world.query<const Ship, Via<DockedTo, const Stats>>();
    EXPECT_EQ(std::get<1>(docked.try_get(second).value()).speed, 2);
    EXPECT_FALSE(docked.try_get(adrift));
    EXPECT_EQ(docked.try_get<Ship>(adrift), nullptr);
    Entities order;
    docked.each_sorted([](const Ship&, const Stats& port) { return port.speed; },
                       [&](Entity ship, const Ship&, const Stats&) { order.push_back(ship); });
    EXPECT_EQ(order, (Entities{second, first, third}));
    std::vector<int> products;
    docked.each_pair([&](const Ship&, const Stats& a, const Ship&, const Stats& b) {
        products.push_back(a.speed * b.speed);
    });
    EXPECT_EQ(products, (std::vector{8, 16, 8}));
}

TEST_F(LinkTerms, AQueryMayReadBothItsOwnValueAndItsTargets) {
    world.link<RuledBy>(moon, mars);
    const auto [own, rulers] = world.query<const Stats, Via<RuledBy, const Stats>>().single();
    EXPECT_EQ(own.speed, 2);
    EXPECT_EQ(rulers.speed, 4);
}

TEST_F(LinkTerms, TopDownTakesLinkTermsAndNarrowedQueries) {
    for (const Entity child : {first, second, third}) world.link<weft::ChildOf>(child, adrift);
    const auto children = world.query<Entity, Via<DockedTo, const Stats>>();
    std::vector<std::pair<Entity, int>> seen;
    const auto note = [&](Entity child, const Stats& port) { seen.emplace_back(child, port.speed); };
    world.links<weft::ChildOf>().top_down(world.query<Unlinked<DockedTo>>(),
                                          children.linked_to<DockedTo>(mars), note);
    world.links<weft::ChildOf>().top_down(world.query<Linked<DockedTo>>(), children, note);
    EXPECT_EQ(seen, (decltype(seen){{first, 4}, {third, 4}}));
}

TEST_F(LinkTerms, BulkChangesTakeTheMatchesFromBeforeTheyBegan) {
    EXPECT_EQ(world.set_all(world.query<Linked<DockedTo, With<Planet>>>(), Shield{}), 2U);
    EXPECT_EQ(matches<With<Shield>>(world), (Entities{first, third}));
    world.switch_off<Shield>(first);
    EXPECT_EQ(world.despawn_all(world.query<With<Shield>>()), 1U);
    EXPECT_EQ(world.despawn_all(world.query<weft::LinkedFrom<DockedTo>>()), 2U);
    EXPECT_EQ(world.query<Entity>().count(), 3U);
}

TEST_F(LinkTerms, LinkedToGivesATargetsSourcesInOrderOfLinking) {
    const auto ships = world.query<Entity, Ship>();
    const auto at_mars = ships.linked_to<DockedTo>(mars);
    EXPECT_EQ(entities_of(at_mars), (Entities{third, first}));
    EXPECT_TRUE(at_mars.contains(first));
    EXPECT_FALSE(at_mars.contains(second));
    EXPECT_EQ(at_mars.try_get<Ship>(second), nullptr);
    EXPECT_ERROR("has 2", at_mars.single());
    EXPECT_EQ(std::get<0>(ships.linked_to<DockedTo>(moon).single()), second);
    int pairs = 0;
    at_mars.each_pair([&](Entity, Ship&, Entity, Ship&) { ++pairs; });
    EXPECT_EQ(pairs, 1);
    Entities order;
    at_mars.each_sorted([](Entity, const Ship& ship) { return ship.distance; },
                        [&](Entity entity, Ship&) { order.push_back(entity); });
    EXPECT_EQ(order, (Entities{first, third}));

    const auto liking_moon = ships.linked_to<Likes>(moon);
    EXPECT_TRUE(liking_moon.empty());
    world.link<Likes>(adrift, moon);
    EXPECT_EQ(entities_of(liking_moon), Entities{adrift});

    world.despawn(mars);
    world.link<DockedTo>(first, world.spawn());
    EXPECT_EQ(at_mars.count(), 0U);
    EXPECT_FALSE(at_mars.contains(first));
    EXPECT_TRUE(ships.linked_to<DockedTo>(Entity{}).empty());
}

TEST_F(LinkTerms, BulkChangesTakeANarrowedQuery) {
    const auto at_mars = world.query<Ship>().linked_to<DockedTo>(mars);
    EXPECT_EQ(world.set_all(at_mars, Planet{}), 2U);
    EXPECT_EQ((entities_of(world.query<Entity, With<Ship, Planet>>())), (Entities{third, first}));
    world.set(second, Planet{});
    EXPECT_EQ(world.remove_all<Planet>(at_mars), 2U);
    EXPECT_EQ((entities_of(world.query<Entity, With<Ship, Planet>>())), Entities{second});
    EXPECT_EQ(world.despawn_all(at_mars), 2U);
    EXPECT_EQ(world.despawn_all(world.query({type_id<Ship>()}).linked_to(moon, type_id<DockedTo>())), 1U);
    EXPECT_EQ((entities_of(world.query<Entity, With<Ship>>())), Entities{adrift});
}

TEST_F(LinkTerms, UntypedViewsSeeTheFirstLinkOfTheirKind) {
    const weft::Targets targets = world.targets(first, type_id<InstanceOf>());
    const weft::Sources sources = world.sources(moon, type_id<InstanceOf>());
    world.link<InstanceOf>(first, moon);
    EXPECT_EQ(targets.front(), moon);
    EXPECT_EQ(sources.front(), first);
}

TEST_F(LinkTerms, ANarrowedParallelLoopVisitsEachSourceOnce) {
    for (int i = 0; i < 300; ++i) world.link<RuledBy>(world.spawn(Ship{}), i % 3 == 0 ? moon : mars);
    weft::ThreadPool pool{3, 0};
    world.query<Ship>().linked_to<RuledBy>(mars).par_each(pool, [](Ship& ship) { ++ship.distance; });
    world.each([](const Ship& ship, Via<RuledBy, const Stats> ruler) {
        EXPECT_EQ(ship.distance, (*ruler).speed == 4 ? 1 : 0);
    });
}

TEST_F(LinkTerms, ANarrowedLoopLeavesChangesForTheWholeQueryToSee) {
    for (const Entity ship : {first, second}) world.set(ship, Shield{});
    const auto changed = world.query<Entity, Changed<Shield>>();
    EXPECT_EQ(entities_of(changed.linked_to<DockedTo>(mars)), Entities{first});
    EXPECT_EQ(entities_of(changed), (Entities{first, second}));
    EXPECT_TRUE(changed.linked_to<DockedTo>(mars).empty());
}

TEST_F(LinkTerms, TypesDefinedAtRunTimeWorkInUntypedSystems) {
    const weft::TypeId fee = world.define_type(support::int_type("Fee"));
    const int five = 5;
    world.set_copy(mars, fee, &five);
    const weft::TypeId docked_to = type_id<DockedTo>();
    const TypeTerm at_planet{docked_to, TypeTerm::linked, {{type_id<Planet>(), TypeTerm::with}}};
    weft::Schedule schedule;
    schedule.add(update, {.terms = {at_planet, {docked_to, TypeTerm::via, fee}, type_id<Ship>()}},
                 [](const weft::UntypedChunk& chunk) {
                     for (Ship& ship : chunk.values<Ship>(2)) ship.distance += chunk.values<const int>(1)[0];
                 });
    schedule.run(world, 0);
    EXPECT_EQ(world.get<Ship>(first).distance, 6);
    EXPECT_EQ(world.get<Ship>(second).distance, 2);
}

TEST_F(LinkTerms, UntypedTermsAreRefusedWhereTypedOnesWouldNotCompile) {
    const weft::TypeId stats = type_id<Stats>();
    const weft::TypeId docked_to = type_id<DockedTo>();
    const weft::TypeId likes = type_id<Likes>();
    EXPECT_ERROR("query()...Likes has `many`", world.query({{likes, TypeTerm::via, stats}}));
    EXPECT_ERROR("inherited needs an acyclic...DockedTo",
                 world.query({{docked_to, TypeTerm::inherited, stats}}));
    EXPECT_ERROR("write ...Stats and also read it", world.query({stats, {docked_to, TypeTerm::via, stats}}));
    EXPECT_ERROR("Shield cannot test the far end",
                 world.query({{docked_to, TypeTerm::linked, {{type_id<Shield>(), TypeTerm::changed}}}}));
    EXPECT_ERROR("Likes is a kind of link", world.query({{likes, TypeTerm::with}}));
    EXPECT_ERROR("names no component", world.query({{docked_to, TypeTerm::via}}));
    EXPECT_ERROR("only via and inherited read", world.query({{docked_to, TypeTerm::linked, stats}}));
    EXPECT_ERROR("has filters", world.query({{stats, TypeTerm::with, {{stats, TypeTerm::with}}}}));
    EXPECT_ERROR("already narrowed", world.query({stats}).linked_to(mars, docked_to).linked_to(moon, likes));
}

TEST(LinkTermMemory, ALoopThatRanOutOfMemoryIsRightTheNextTimeAndThenAllocatesNothing) {
    support::CountingMemory memory;
    World world{&memory};
    const Entities ports{world.spawn(Stats{1}), world.spawn(Stats{10})};
    for (std::size_t i = 0; i < 100; ++i) world.link<DockedTo>(world.spawn(Ship{}), ports[i % 2]);
    const auto docked = world.query<With<Ship>, Via<DockedTo, const Stats>>();
    const auto total_with = [&](std::size_t allocations) {
        memory.limit = memory.allocations + allocations;
        int total = 0;
        try {
            docked.each([&](const Stats& port) { total += port.speed; });
        } catch (const std::bad_alloc&) {
            return -1;
        }
        return total;
    };
    int total = total_with(0);
    EXPECT_EQ(total, -1);
    for (int attempt = 0; total == -1 && attempt < 20; ++attempt) total = total_with(1);
    EXPECT_EQ(total, 550);
    EXPECT_EQ(total_with(0), 550);
}

void tune(Stats& stats, With<Disabled>) {
    ++stats.speed;
}

void paint(Shield&, Linked<InstanceOf, With<Stats, Ship>, IncludeDisabled>) {}

TEST(LinkTermSchedules, AReaderOfAFarValueWaitsForItsWriterThoughTheirEntitiesDiffer) {
    weft::Schedule schedule;
    schedule.add(update, tune);
    schedule.add(update, fly);
    EXPECT_TRUE(support::mentions(schedule.to_graphviz(), "Stats: written, then read"));
}

TEST(LinkTermSchedules, FiltersAtTheFarEndMakeNoSystemWait) {
    weft::Schedule schedule;
    schedule.add(update, tune);
    schedule.add(update, paint);
    EXPECT_EQ(schedule.to_graphviz().find("->"), std::string::npos);
}

TEST(LinkTermSchedules, EveryExecutorGivesTheSerialResult) {
    const auto distances = [](weft::Executor& executor) {
        World world;
        const Entities kinds{world.spawn(Stats{1}, Disabled{}), world.spawn(Stats{50}, Disabled{})};
        for (std::size_t i = 0; i < 1500; ++i) world.link<InstanceOf>(world.spawn(Ship{}), kinds[i % 2]);
        weft::Schedule schedule;
        schedule.run_on(executor);
        schedule.add(update, tune);
        schedule.add(update, fly).parallel();
        std::vector<int> all;
        for (std::size_t frame = 0; frame < 3; ++frame) {
            schedule.run(world, 0);
            world.link<InstanceOf>(world.spawn(Ship{}), kinds[frame % 2]);
        }
        world.each([&](const Ship& ship) { all.push_back(ship.distance); });
        return all;
    };
    const std::vector<int> serial = distances(weft::serial_executor());
    EXPECT_EQ(serial[0], 2 + 3 + 4);
    support::Shuffler shuffler{1};
    EXPECT_EQ(distances(shuffler), serial);
    weft::ThreadPool pool{4, 0};
    EXPECT_EQ(distances(pool), serial);
}

TEST(LinkTermSchedules, AParallelSystemMayNotWriteWhatItsQueryReadsThroughALink) {
    const auto run = [] {
        World world;
        weft::Schedule schedule;
        schedule.add(update, [](Stats&, Query<Via<DockedTo, const Stats>>) {}).parallel();
        schedule.run(world, 0);
    };
    EXPECT_ERROR("its Query reads ...Stats of other entities", run());
}

TEST(SwitchesInQueries, ALoopMarksOnlyTheRowsThatAreOn) {
    World world;
    Entities all;
    for (int i = 0; i < 200; ++i) all.push_back(world.spawn(Shield{}));
    for (std::size_t i = 0; i < 100; i += 2) world.switch_off<Shield>(all[i]);
    const auto changed = world.query<Entity, Changed<Shield>>();
    EXPECT_EQ(entities_of(changed).size(), 150U);
    world.each([](Shield& shield) { ++shield.strength; });
    EXPECT_EQ(entities_of(changed), matches<With<Shield>>(world));
    EXPECT_EQ(world.get<const Shield>(all[0]).strength, 0);
    EXPECT_EQ(world.get<const Shield>(all[1]).strength, 1);
}

TEST(SwitchesInQueries, ChangeFiltersPassOverWhatIsOffAndSwitchingOnIsAChange) {
    World world;
    const Entity ship = world.spawn(Shield{});
    world.switch_off<Shield>(ship);
    const auto changed = world.query<Entity, Changed<Shield>>();
    const auto added = world.query<Entity, weft::Added<Shield>>();
    EXPECT_EQ(entities_of(changed), Entities{});
    EXPECT_EQ(entities_of(added), Entities{});
    world.switch_on<Shield>(ship);
    EXPECT_EQ(entities_of(changed), Entities{ship});
    EXPECT_EQ(entities_of(added), Entities{});
}

}  // namespace
