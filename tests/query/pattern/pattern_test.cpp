#include <algorithm>
#include <array>
#include <atomic>
#include <stdexcept>
#include <vector>

#include <gmock/gmock.h>

#include <support/errors.hpp>
#include <support/memory.hpp>
#include <weft/weft.hpp>

namespace {

struct Ship {};
struct Besieged {};
struct Selected {};
struct Engine {
    int power = 0;
};
struct DockedTo {};
struct RuledBy {};
struct MemberOf {};
struct Ally {};
struct Road {};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Selected>{.transient = true};
template <>
inline constexpr weft::Traits weft::traits<Engine>{.switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Ally>{.many = true, .symmetric = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Road>{.many = true};

namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using weft::Entity;
using weft::Pattern;
using weft::World;

// The variable's entity in each match.
std::vector<Entity> values(const World& world, const Pattern& pattern, Pattern::Variable variable,
                           std::initializer_list<Pattern::Binding> bindings = {}) {
    std::vector<Entity> found;
    world.match(pattern, bindings, [&](const weft::Match& m) { found.push_back(m[variable]); });
    return found;
}

void ignore(const weft::Match&) {}

// Red and blue are allies. Blue rules Mars, and green rules Venus.
class Patterns : public testing::Test {
protected:
    Patterns() {
        world.link<Ally>(red, blue);
        world.link<RuledBy>(mars, blue);
        world.link<RuledBy>(venus, green);
    }

    Entity dock(Entity side, Entity planet) {
        const Entity made = world.spawn(Ship{});
        world.link<MemberOf>(made, side);
        world.link<DockedTo>(made, planet);
        return made;
    }

    support::CountingMemory memory;
    World world{&memory};
    Entity red = world.spawn();
    Entity blue = world.spawn();
    Entity green = world.spawn();
    Entity mars = world.spawn();
    Entity venus = world.spawn();
};

TEST_F(Patterns, FindsShipsDockedAtAPlanetOfAnAlly) {
    const Entity guest = dock(red, mars);
    dock(red, venus);
    dock(green, mars);
    std::vector<Entity> greeted;
    const auto greet = [&](Entity who, Entity where) { greeted.insert(greeted.end(), {who, where}); };

    weft::Pattern docked;
    const auto [ship, planet, ruler, side] = docked.variables<4>();
    docked.with<Ship>(ship).link<DockedTo>(ship, planet).link<RuledBy>(planet, ruler);
    docked.link<MemberOf>(ship, side).link<Ally>(side, ruler);
    world.match(docked, [&](const weft::Match& m) { greet(m[ship], m[planet]); });
    EXPECT_THAT(greeted, ElementsAre(guest, mars));

    std::vector<Entity> guests;
    world.match(docked, {{planet, mars}}, [&](const weft::Match& m) { guests.push_back(m[ship]); });
    EXPECT_THAT(guests, ElementsAre(guest));
    EXPECT_THAT(values(world, docked, ship, {{planet, venus}}), IsEmpty());
    world.despawn(mars);
    world.link<RuledBy>(world.spawn(), blue);
    EXPECT_THAT(values(world, docked, planet, {{planet, mars}}), IsEmpty());
    EXPECT_THAT(values(world, docked, planet, {{planet, Entity{}}}), IsEmpty());
}

TEST_F(Patterns, EveryOrderOfClausesGivesTheSameVisits) {
    const std::array sides{red, blue, green};
    weft::Random random{1};
    for (int i = 0; i < 700; ++i) dock(sides[random.below(3U)], random.chance(0.5) ? mars : venus);
    std::vector<Entity> expected;
    world.each([&](Entity entity, const Ship&) {
        if (world.linked<MemberOf>(entity, red) && world.linked<DockedTo>(entity, mars))
            expected.push_back(entity);
    });
    std::vector<Entity> first;
    std::array order{0, 1, 2, 3, 4};
    do {
        Pattern docked;
        const auto [ship, planet, ruler, side] = docked.variables<4>();
        for (const int clause : order) {
            if (clause == 0) docked.with<Ship>(ship);
            if (clause == 1) docked.link<DockedTo>(ship, planet);
            if (clause == 2) docked.link<RuledBy>(planet, ruler);
            if (clause == 3) docked.link<MemberOf>(ship, side);
            if (clause == 4) docked.link<Ally>(side, ruler);
        }
        if (first.empty()) first = values(world, docked, ship);
        ASSERT_EQ(values(world, docked, ship), first);
    } while (std::ranges::next_permutation(order).found);
    std::ranges::sort(first);
    EXPECT_EQ(first, expected);
}

TEST_F(Patterns, SymmetricLinkMatchesFromBothEnds) {
    Pattern allies;
    const auto [one, other] = allies.variables<2>();
    allies.link<Ally>(one, other);
    EXPECT_THAT(values(world, allies, one), UnorderedElementsAre(red, blue));
}

TEST_F(Patterns, ReachesVisitsEachPairOnceThroughDiamondsAndCycles) {
    for (const Entity middle : {blue, green}) {
        world.link<Road>(red, middle);
        world.link<Road>(middle, mars);
    }
    Pattern route;
    const auto [from, to] = route.variables<2>();
    route.reaches<Road>(from, to);
    EXPECT_THAT(values(world, route, to, {{from, red}}), UnorderedElementsAre(blue, green, mars));
    world.link<Road>(mars, red);
    EXPECT_THAT(values(world, route, to, {{from, red}}), UnorderedElementsAre(red, blue, green, mars));
    EXPECT_EQ(values(world, route, to).size(), 16U);
    EXPECT_EQ(values(world, route.different(from, to), to).size(), 12U);
}

TEST_F(Patterns, ReachesFollowsALongChainBothWays) {
    std::vector<Entity> chain{world.spawn()};
    for (int i = 0; i < 20'000; ++i) {
        chain.push_back(world.spawn());
        world.link<Road>(chain.back(), chain[chain.size() - 2]);
    }
    Pattern route;
    const auto [from, to] = route.variables<2>();
    route.reaches<Road>(from, to);
    EXPECT_EQ(values(world, route, from, {{to, chain[0]}}), std::vector(chain.begin() + 1, chain.end()));
    EXPECT_EQ(values(world, route, to, {{from, chain.back()}}),
              std::vector(chain.rbegin() + 1, chain.rend()));
}

TEST_F(Patterns, NoVariableTakesADisabledEntityUnlessItAsks) {
    const Entity guest = dock(red, mars);
    world.set(mars, weft::Disabled{});
    weft::Pattern docked;
    const auto [ship, planet] = docked.variables<2>();
    docked.link<DockedTo>(ship, planet);
    EXPECT_THAT(values(world, docked, ship), IsEmpty());
    EXPECT_THAT(values(world, docked, ship, {{planet, mars}}), IsEmpty());
    EXPECT_THAT(values(world, Pattern{docked}.with<weft::Disabled>(planet), ship), ElementsAre(guest));
    docked.include_disabled(planet);
    EXPECT_THAT(values(world, docked, ship), ElementsAre(guest));
}

TEST_F(Patterns, ComponentThatIsOffIsAbsent) {
    const Entity moving = world.spawn(Ship{}, Engine{});
    const Entity adrift = world.spawn(Ship{}, Engine{});
    world.switch_off<Engine>(adrift);
    Pattern ships;
    const Pattern::Variable ship = ships.variable();
    ships.with<Ship>(ship);
    EXPECT_THAT(values(world, Pattern{ships}.with<Engine>(ship), ship), ElementsAre(moving));
    EXPECT_THAT(values(world, Pattern{ships}.without<Engine>(ship), ship), ElementsAre(adrift));
}

TEST_F(Patterns, TransientSetNeverDecidesTheOrder) {
    for (const Entity entity : {venus, red, mars}) world.set(entity, Selected{});
    Pattern selection;
    const Pattern::Variable one = selection.variable();
    EXPECT_THAT(values(world, selection.with<Selected>(one), one), ElementsAre(red, mars, venus));
}

TEST_F(Patterns, TakesTypesThatWereDefinedAtRunTimeAndKeepsThemAlive) {
    Pattern pattern;
    const auto [debtor, creditor] = pattern.variables<2>();
    {
        World scripted;
        const weft::TypeId poor = scripted.define_type({.name = "Poor"});
        const weft::TypeId owes = scripted.define_type({.name = "Owes", .link_traits = {.many = true}});
        const Entity ada = scripted.spawn();
        const Entity bob = scripted.spawn();
        scripted.set_copy(ada, poor);
        scripted.link(ada, bob, owes);
        scripted.link(bob, ada, owes);
        pattern.with(debtor, poor).link(debtor, creditor, owes);
        EXPECT_THAT(values(scripted, pattern, creditor), ElementsAre(bob));
    }
    EXPECT_THAT(values(world, pattern, creditor), IsEmpty());
}

TEST_F(Patterns, SystemsRunThemThroughAMatcher) {
    const Entity first = dock(red, mars);
    Pattern docked;
    const Pattern::Variable ship = docked.variable();
    docked.link<DockedTo>(ship, docked.variable());
    std::vector<Entity> seen;
    const auto run = [&](weft::Matcher matcher) {
        matcher.match(docked, [&](const weft::Match& m) { seen.push_back(m[ship]); });
    };
    const auto run_untyped = [&](const weft::UntypedContext& context) { run(context.matcher()); };
    weft::Schedule schedule;
    schedule.add(weft::stage::update, run);
    schedule.add(weft::stage::update, {.patterns = true}, run_untyped);
    schedule.run(world, 0.1);
    EXPECT_THAT(seen, ElementsAre(first, first));

    schedule.add(weft::stage::update, weft::AccessList{}, run_untyped);
    EXPECT_ERROR("Set `patterns`", schedule.run(world, 0.1));
}

TEST_F(Patterns, FunctionMayRunTheSamePatternAgainOrReplaceIt) {
    const Entity first = dock(red, mars);
    const Entity second = dock(blue, mars);
    Pattern docked;
    const auto [ship, planet] = docked.variables<2>();
    docked.link<DockedTo>(ship, planet);
    const Pattern copy = docked;
    std::vector<Entity> seen;
    world.match(docked, [&](const weft::Match& m) {
        docked = {};
        EXPECT_THAT(values(world, copy, ship, {{planet, m[planet]}}), ElementsAre(first, second));
        seen.push_back(m[ship]);
    });
    EXPECT_THAT(seen, ElementsAre(first, second));
}

TEST_F(Patterns, SteadyUseAllocatesNothing) {
    for (int i = 0; i < 5000; ++i) world.link<Road>(red, dock(red, mars));

    Pattern pattern;
    const auto [from, ship, planet] = pattern.variables<3>();
    pattern.reaches<Road>(from, ship).link<DockedTo>(ship, planet);
    ASSERT_EQ(values(world, pattern, ship).size(), 5000U);
    world.match(pattern, ignore);
    memory.limit = memory.allocations;
    for (int i = 0; i < 3; ++i) EXPECT_EQ(values(world, pattern, ship).size(), 5000U);
}

TEST_F(Patterns, RunningOutOfMemoryLeavesTheWorldUnlocked) {
    for (int i = 0; i < 2000; ++i) dock(red, mars);
    Pattern pattern;
    const auto [ship, planet] = pattern.variables<2>();
    pattern.link<DockedTo>(ship, planet);
    world.shrink_to_fit();
    memory.limit = memory.allocations;
    EXPECT_THROW(world.match(pattern, ignore), std::bad_alloc);
    memory.limit = support::CountingMemory::unlimited;
    dock(red, mars);
    EXPECT_EQ(values(world, pattern, ship).size(), 2001U);
}

TEST_F(Patterns, ThreadsMayRunOnePatternAtOnce) {
    for (int i = 0; i < 100; ++i) world.link<Road>(dock(red, i % 2 == 0 ? mars : venus), red);
    world.link<Road>(red, green);
    Pattern pattern;
    const auto [ship, planet, neighbour, goal] = pattern.variables<4>();
    pattern.link<DockedTo>(ship, planet).link<DockedTo>(neighbour, planet).reaches<Road>(neighbour, goal);
    const Entity first = dock(red, mars);
    const std::vector<Entity> expected = values(world, pattern, neighbour, {{ship, first}});
    ASSERT_EQ(expected.size(), 100U);
    weft::ThreadPool pool{4};
    std::atomic<int> agreed = 0;
    world.query<const Ship>().par_each(pool, [&](const Ship&) {
        if (values(world, pattern, neighbour, {{ship, first}}) == expected) ++agreed;
    });
    EXPECT_EQ(agreed, 101);
}

TEST_F(Patterns, WorldIsLockedWhileItRuns) {
    Pattern pattern;
    const auto [planet, ruler] = pattern.variables<2>();
    pattern.link<RuledBy>(planet, ruler);
    const auto destroy = [&](const weft::Match& m) { world.despawn(m[planet]); };
    EXPECT_ERROR("despawn...while a loop", world.match(pattern, destroy));
    EXPECT_TRUE(world.despawn(mars));
}

TEST_F(Patterns, VariableThatNothingConstrainsIsAnErrorThatNamesIt) {
    Pattern pattern;
    const auto [ship, stray] = pattern.variables<2>();
    pattern.with<Ship>(ship);
    EXPECT_ERROR("nothing constrains variable 2", values(world, pattern, ship));
    EXPECT_ERROR("nothing constrains variable 2", values(world, pattern, ship, {{ship, Entity{}}}));
    pattern.without<Besieged>(stray).different(ship, stray).unlinked<Ally>(ship, stray);
    EXPECT_ERROR("nothing constrains variable 2...or bind it", values(world, pattern, ship));
    const Entity only = dock(red, mars);
    EXPECT_THAT(values(world, pattern, ship, {{stray, red}}), ElementsAre(only));
    const Pattern::Variable escort = pattern.variable("escort");
    EXPECT_ERROR("nothing constrains variable 'escort'", values(world, pattern, escort, {{stray, red}}));
}

TEST_F(Patterns, VariableOfAnotherPatternIsAnErrorThatNamesIt) {
    Pattern pattern;
    const auto [planet, ruler] = pattern.variables<2>();
    pattern.link<RuledBy>(planet, ruler);
    Pattern other;
    const auto foreign = other.variables<3>();
    EXPECT_ERROR("Pattern::link<...Ally>() was given variable 2 of another pattern",
                 pattern.link<Ally>(ruler, foreign[1]));
    EXPECT_ERROR("include_disabled...variable 3 of another", pattern.include_disabled(foreign[2]));
    EXPECT_ERROR("match() was given variable 1 of another",
                 values(world, pattern, planet, {{foreign[0], red}}));
    EXPECT_ERROR("Match...variable 1 of another", values(world, pattern, foreign[0]));
    EXPECT_ERROR("Match...variable 3 of another", values(world, pattern, foreign[2]));
    EXPECT_ERROR("a variable that no pattern made", pattern.with<Ship>({}));
    EXPECT_THAT(values(world, pattern, planet), UnorderedElementsAre(mars, venus));

    Pattern copy = pattern;
    const Pattern::Variable later = pattern.variable();
    copy.with<Ship>(copy.variable());
    EXPECT_ERROR("variable 3 of another", copy.with<Ship>(later));
}

TEST_F(Patterns, OtherMisuseIsAnError) {
    Pattern pattern;
    EXPECT_ERROR("has no variables", world.match(pattern, ignore));
    const Pattern::Variable ship = pattern.variable("ship");
    pattern.with<Ship>(ship);
    EXPECT_ERROR("variable 'ship' would both need and exclude...Ship", pattern.without<Ship>(ship));
    EXPECT_ERROR("different() was given variable 'ship' twice", pattern.different(ship, ship));
    EXPECT_ERROR("Ally is a kind of link", pattern.with(ship, weft::type_id<Ally>()));
    EXPECT_ERROR("ChildOf is a kind of link", pattern.without(ship, weft::type_id<weft::ChildOf>()));
    EXPECT_ERROR("null TypeId", pattern.link(ship, ship, weft::TypeId{}));
    EXPECT_ERROR("variable 'ship' is bound twice", values(world, pattern, ship, {{ship, red}, {ship, red}}));
}

}  // namespace
