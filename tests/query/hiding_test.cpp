// The trait `hides`, in each place where entities are matched.

#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <weft/weft.hpp>

#include <support/errors.hpp>

namespace hiding {

struct Stone {};
struct Moss {};
struct Buried {};
struct Sunk {
    int depth = 0;
};

}  // namespace hiding

template <>
inline constexpr weft::Traits weft::traits<hiding::Moss>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<hiding::Buried>{.hides = true};
template <>
inline constexpr weft::Traits weft::traits<hiding::Sunk>{.hides = true};

namespace hiding {
namespace {

using testing::ElementsAre;
using weft::ChildOf;
using weft::Entity;
using weft::Optional;
using weft::With;
using weft::World;

TEST(Hiding, AQuerySeesAnEntityOnlyIfItNamesEachTypeThatHidesIt) {
    World world;
    const auto older_than_the_types = world.query<With<Stone>>();
    world.spawn(Stone{}, Moss{});
    EXPECT_EQ(older_than_the_types.count(), 1U);
    const Entity buried = world.spawn(Stone{}, Moss{}, Buried{});
    world.spawn(Stone{}, Buried{}, Sunk{});

    EXPECT_EQ(older_than_the_types.count(), 1U);
    EXPECT_FALSE(older_than_the_types.contains(buried));
    EXPECT_EQ(world.query<With<Moss>>().count(), 1U);
    EXPECT_EQ((world.query<Entity, weft::IncludeDisabled>().count()), 1U);
    EXPECT_EQ(world.query<With<Buried>>().count(), 1U);
    EXPECT_EQ((world.query<With<Stone>, Optional<const Buried>>().count()), 2U);
    EXPECT_EQ((world.query<Optional<const Buried>, Optional<Sunk>>().count()), 3U);
    EXPECT_EQ(world.query({{weft::type_id<Stone>(), weft::TypeTerm::with}}).count(), 1U);

    world.remove<Buried>(buried);
    EXPECT_EQ(older_than_the_types.count(), 2U);
}

TEST(Hiding, AppliesAtTheFarEndOfALinkAndInAPattern) {
    World world;
    world.link<ChildOf>(world.spawn(), world.spawn(Stone{}, Buried{}));
    EXPECT_EQ(world.query<weft::Linked<ChildOf>>().count(), 1U);
    EXPECT_EQ((world.query<weft::Linked<ChildOf, With<Stone>>>().count()), 0U);
    EXPECT_EQ((world.query<weft::Linked<ChildOf, With<Stone, Buried>>>().count()), 1U);

    weft::Pattern pattern;
    const auto [child, parent] = pattern.variables<2>();
    int matches = 0;
    world.match(pattern.link<ChildOf>(child, parent), [&](const weft::Match&) { ++matches; });
    EXPECT_EQ(matches, 0);
    world.match(pattern.with<Buried>(parent), [&](const weft::Match&) { ++matches; });
    EXPECT_EQ(matches, 1);
}

TEST(Hiding, EndsAndStartsAMatchForHooks) {
    World world;
    std::vector<char> log;
    world.on_match<With<Stone>>([&](Entity) { log.push_back('+'); }).detach();
    const auto ending = world.on_unmatch<With<Stone>>([&](Entity) { log.push_back('-'); });
    world.spawn(Stone{}, Sunk{});
    const Entity stone = world.spawn(Stone{});
    world.set(stone, Buried{});
    world.remove<Buried>(stone);
    EXPECT_THAT(log, ElementsAre('+', '-', '+'));
}

TEST(Hiding, WorksForADefinedTypeThatIsKeptInTables) {
    World world;
    world.set_copy(world.spawn(Stone{}), world.define_type({.name = "Veiled", .traits = {.hides = true}}));
    EXPECT_EQ(world.query<With<Stone>>().count(), 0U);
    EXPECT_ERROR("hides cannot be sparse",
                 world.define_type({.name = "Odd", .traits = {.sparse = true, .hides = true}}));
}

}  // namespace
}  // namespace hiding
