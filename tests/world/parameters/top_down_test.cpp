#include <utility>
#include <vector>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/lineage.hpp>

namespace top_down {
struct Total {
    int value = 0;
};
}  // namespace top_down

template <>
inline constexpr weft::Traits weft::traits<top_down::Total>{.tracked = true};

namespace top_down {
namespace {

using support::Entities;
using weft::ChildOf;
using weft::Entity;

STORAGE_SUITE(TopDown);

TYPED_TEST(TopDown, SumsEachBranchWhereverItsEntitiesLie) {
    using Own = support::Health<TypeParam>;
    weft::World world;
    weft::Random random{5};
    Entities made;
    std::vector<int> expected;
    for (int i = 0, parent = 0; i < 400; ++i) {
        made.push_back(world.spawn(Own{i}, Total{i}));
        if (random.chance(0.1)) world.set(made.back(), support::Position{});
        if (i != 0 && random.chance(0.2)) parent = static_cast<int>(random.below(made.size() - 1));
        if (i != 0) world.link<ChildOf>(made.back(), made[static_cast<std::size_t>(parent)]);
        expected.push_back(i != 0 ? i + expected[static_cast<std::size_t>(parent)] : 0);
    }
    world.links<ChildOf>().top_down(
        world.query<const Total>(), world.query<const Own, Total>(),
        [](const Total& parent, const Own& own, Total& total) { total.value = parent.value + own.points; });
    for (std::size_t i = 0; i < made.size(); ++i)
        ASSERT_EQ(world.get<const Total>(made[i]).value, expected[i]);
}

TYPED_TEST(TopDown, SkipsALinkIfEitherEndDoesNotMatch) {
    using Frozen = support::Frozen<TypeParam>;
    weft::World world;
    const auto child_of = [&](Entity parent, auto... values) {
        const Entity child = world.spawn(values...);
        world.link<ChildOf>(child, parent);
        return child;
    };
    const Entity root = world.spawn();
    const Entity frozen = child_of(root, Frozen{});
    const Entity plain = child_of(root);
    child_of(root, weft::Disabled{});
    child_of(frozen);
    const Entity grandchild = child_of(plain);

    Entities visited;
    const auto free = world.query<Entity, weft::Without<Frozen>>();
    world.links<ChildOf>().top_down(free, free, [&](Entity, Entity child) { visited.push_back(child); });
    EXPECT_EQ(visited, (Entities{plain, grandchild}));
}

TEST(TopDownLoop, SiblingsInSuccessiveRowsOfDifferentTablesAreNotOneRun) {
    weft::World world;
    const Entity parent = world.spawn();
    world.spawn(Total{}, support::Position{});
    const Entities children{world.spawn(Total{}), world.spawn(Total{}, support::Position{})};
    for (const Entity child : children) world.link<ChildOf>(child, parent);
    EXPECT_EQ(support::children_top_down(world), children);
}

TEST(TopDownLoop, AChangeRunsDownItsOwnBranchAlone) {
    weft::World world;
    Entities chain;
    for (std::size_t i = 0; i < 4; ++i) {
        chain.push_back(world.spawn(Total{}));
        if (i != 0) world.link<ChildOf>(chain[i], chain[i - 1]);
    }
    Entities visited;
    weft::Schedule schedule;
    schedule.add(
        weft::stage::update, [&](weft::Links<ChildOf> family, weft::Query<weft::Changed<Total>> changed,
                                 weft::Query<Entity, Total> children) {
            visited.clear();
            family.top_down(changed, children, [&](Entity child, Total&) { visited.push_back(child); });
        });
    schedule.run(world, 0);
    schedule.run(world, 0);
    EXPECT_EQ(visited, Entities{});
    world.get<Total>(chain[1]).value = 1;
    schedule.run(world, 0);
    EXPECT_EQ(visited, (Entities{chain[2], chain[3]}));
}

TEST(TopDownLoop, KeptQueriesDoNotReportItsWritesAgain) {
    weft::World world;
    Entity last = world.spawn(Total{});
    for (int i = 0; i < 3; ++i) {
        const Entity parent = std::exchange(last, world.spawn(Total{}));
        world.link<ChildOf>(last, parent);
    }
    const auto changed = world.query<weft::Changed<Total>>();
    const auto onlooker = changed;
    onlooker.each([] {});
    for (int pass = 0; pass < 2; ++pass) {
        world.links<ChildOf>().top_down(changed, world.query<Total>(), [](Total& total) { ++total.value; });
    }
    EXPECT_EQ(world.get<const Total>(last).value, 1);
    EXPECT_EQ(onlooker.count(), 3U);
}

TEST(TopDownLoop, RefusesStructuralChangesAndAnotherWorldsQuery) {
    weft::World world;
    weft::World other;
    world.link<ChildOf>(world.spawn(), world.spawn());
    const auto all = world.query<Entity>();
    const auto orphan = [&](Entity, Entity child) { world.unlink<ChildOf>(child); };
    EXPECT_ERROR("commands.unlink", world.links<ChildOf>().top_down(all, all, orphan));
    EXPECT_ERROR("another world", world.links<ChildOf>().top_down(all, other.query<Entity>(), orphan));
}

}  // namespace
}  // namespace top_down
