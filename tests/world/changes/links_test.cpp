#include <algorithm>
#include <cstddef>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <support/lineage.hpp>
#include <weft/weft.hpp>

namespace {

struct Letter {
    char value;
};
struct Likes {};
struct OwnedBy {};

}  // namespace

template <>
inline constexpr weft::LinkTraits weft::link_traits<OwnedBy>{.despawn_sources = true};

namespace {

using weft::ChildOf;
using weft::Entity;

static_assert(std::ranges::sized_range<weft::Sources> && std::ranges::forward_range<weft::Sources>);

constexpr std::size_t many = 100'000;

struct Links : testing::Test, support::Journal {
    [[nodiscard]] std::string letter(Entity entity) const { return {world.get<Letter>(entity).value}; }

    template <class Kind = ChildOf>
    [[nodiscard]] std::string sources(Entity target) const {
        std::string letters;
        for (const Entity source : world.sources<Kind>(target)) letters += letter(source);
        return letters;
    }

    /// Notes "+ab" when a is linked to b, and "-ab" when that ends.
    template <class Kind>
    void watch() {
        world.on_link<Kind>([this](Entity from, Entity to) { note("+" + letter(from) + letter(to)); })
            .detach();
        world.on_unlink<Kind>([this](Entity from, Entity to) { note("-" + letter(from) + letter(to)); })
            .detach();
    }

    std::vector<Entity> spawn(std::size_t count) {
        return world.spawn_many(count, [](std::size_t) { return std::tuple{Letter{'x'}}; });
    }

    weft::World world;
    Entity a = world.spawn(Letter{'a'});
    Entity b = world.spawn(Letter{'b'});
    Entity c = world.spawn(Letter{'c'});
    Entity d = world.spawn(Letter{'d'});
};

TEST_F(Links, SourcesKeepTheOrderOfLinking) {
    for (const Entity child : {d, b, c}) world.link<ChildOf>(child, a);
    EXPECT_EQ(sources(a), "dbc");
    world.link<ChildOf>(d, a);
    EXPECT_EQ(sources(a), "dbc") << "linking again changes nothing";
    EXPECT_TRUE(world.unlink<ChildOf>(d));
    EXPECT_FALSE(world.unlink<ChildOf>(d));
    world.link<ChildOf>(d, a);
    EXPECT_EQ(sources(a), "bcd");
    EXPECT_EQ(world.sources<ChildOf>(a).size(), 3U);
}

TEST_F(Links, ASourceHasOneTargetOfEachKind) {
    world.link<ChildOf>(a, b);
    world.link<Likes>(a, b);
    world.link<ChildOf>(a, c);
    EXPECT_EQ(world.target<ChildOf>(a), c);
    EXPECT_EQ(world.target<Likes>(a), b);
    EXPECT_FALSE(world.target<OwnedBy>(a));
    EXPECT_EQ(sources(b), "");
}

TEST_F(Links, ADeadSourceLeavesItsTargetAndTheNewOwnerOfItsSlotInheritsNothing) {
    for (const Entity child : {b, c, d}) world.link<ChildOf>(child, a);
    world.link<Likes>(a, c);
    world.despawn(c);
    EXPECT_EQ(sources(a), "bd");
    EXPECT_FALSE(world.target<Likes>(a));

    const Entity heir = world.spawn(Letter{'h'});
    EXPECT_FALSE(world.target<ChildOf>(heir));
    world.link<ChildOf>(heir, a);
    world.link<Likes>(a, heir);
    EXPECT_FALSE(world.target<ChildOf>(c));
    EXPECT_FALSE(world.unlink<ChildOf>(c));
    EXPECT_EQ(sources<Likes>(c), "");
    EXPECT_EQ(sources(a), "bdh");
}

TEST_F(Links, ADeadEndIsAnErrorThatSaysWhich) {
    world.despawn(b);
    EXPECT_ERROR("link<weft::ChildOf>...target, the entity was despawned", world.link<ChildOf>(a, b));
    EXPECT_ERROR("source, the entity was despawned", world.link<ChildOf>(b, a));
    EXPECT_ERROR("the handle is null...unlink()", world.link<ChildOf>(a, {}));
}

TEST_F(Links, ACycleOfParentsIsRefusedBeforeAnythingChanges) {
    world.link<ChildOf>(a, d);
    world.link<ChildOf>(b, a);
    world.link<ChildOf>(c, b);
    watch<ChildOf>();
    EXPECT_ERROR("would close a cycle", world.link<ChildOf>(a, c));
    EXPECT_ERROR("its own target", world.link<ChildOf>(c, c));
    EXPECT_EQ(world.target<ChildOf>(a), d);
    EXPECT_EQ(take(), "");
}

TEST_F(Links, ACycleOfOwnersDiesTogetherAndOnce) {
    world.link<OwnedBy>(a, b);
    world.link<OwnedBy>(b, a);
    world.link<OwnedBy>(c, c);
    watch<OwnedBy>();
    world.despawn(a);
    world.despawn(c);
    EXPECT_EQ(take(), "-ab -ba -cc");
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Links, ACascadeGoesByRankOfKindWhileEveryParentIsStillReadable) {
    const auto hook = world.on_remove<Letter>([this](Entity, Letter& lost) { note(letter(a) + lost.value); });
    world.link<OwnedBy>(d, a);
    world.link<ChildOf>(b, a);
    world.link<ChildOf>(c, d);
    world.despawn(a);
    EXPECT_EQ(take(), "aa ad ab ac");
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Links, HooksFireOncePerLinkOnEveryPath) {
    watch<Likes>();
    world.link<Likes>(a, b);
    world.link<Likes>(a, b);
    world.link<Likes>(a, c);
    world.unlink<Likes>(a);
    EXPECT_EQ(take(), "+ab -ab +ac -ac");

    world.link<Likes>(a, b);
    world.link<Likes>(b, c);
    world.despawn(b);
    EXPECT_EQ(take(), "+ab +bc -bc -ab");

    world.link<Likes>(c, d);
    world.clone(c);
    world.clear();
    EXPECT_EQ(take(), "+cd +cd -cd -cd");

    world.link<Likes>(world.spawn(Letter{'e'}), world.spawn(Letter{'f'}));
    world = weft::World{};
    EXPECT_EQ(take(), "+ef -ef");
}

TEST_F(Links, ACloneHasTheParentButNotTheChildren) {
    world.link<ChildOf>(b, a);
    world.link<ChildOf>(c, b);
    EXPECT_EQ(sources(world.clone(b)), "");
    EXPECT_EQ(sources(a), "bb");
}

TEST_F(Links, ChangingThemDuringALoopOverSourcesIsRefused) {
    world.link<ChildOf>(b, a);
    const auto orphan_all = [&] {
        for (const Entity child : world.sources<ChildOf>(a)) world.unlink<ChildOf>(child);
    };
    EXPECT_ERROR("unlink<weft::ChildOf>...commands.unlink()", orphan_all());
    EXPECT_TRUE(world.unlink<ChildOf>(b));
}

TEST_F(Links, ASystemReadsThemAndQueuesChanges) {
    world.link<ChildOf>(b, a);
    world.link<ChildOf>(c, b);
    world.each([](Entity entity, weft::Links<ChildOf> family, weft::Commands& commands) {
        if (const Entity grandparent = family.target(family.target(entity)))
            commands.link<ChildOf>(entity, grandparent);
        if (family.target(entity) && !family.sources(entity).empty()) commands.unlink<ChildOf>(entity);
    });
    EXPECT_EQ(sources(a), "c");
}

TEST_F(Links, AChainOf100000DiesWithoutRecursionAndMakesNoTables) {
    const std::vector<Entity> chain = spawn(many);
    const std::size_t tables = world.tables().size();
    for (std::size_t i = 1; i < many; ++i) world.link<ChildOf>(chain[i], chain[i - 1]);
    EXPECT_EQ(world.tables().size(), tables);
    EXPECT_EQ(support::children_top_down(world).back(), chain.back());
    EXPECT_ERROR("cycle", world.link<ChildOf>(chain.front(), chain.back()));
    world.despawn(chain.front());
    EXPECT_EQ(world.size(), 4U);
}

// At a cost per sibling, this would take billions of steps.
TEST_F(Links, HalfOf100000ChildrenAreUnlinkedAndTheRestKeepTheirOrder) {
    const std::vector<Entity> children = spawn(many);
    for (const Entity child : children) world.link<ChildOf>(child, a);
    std::vector<Entity> kept;
    for (std::size_t i = 0; i < many; i += 2) {
        kept.push_back(children[i]);
        world.unlink<ChildOf>(children[i + 1]);
    }
    EXPECT_TRUE(std::ranges::equal(world.sources<ChildOf>(a), kept));
    world.despawn(a);
    EXPECT_EQ(world.size(), 3 + many / 2);
}

TEST_F(Links, TopDownListsEachLinkOnceAfterItsParentsAsTheForestChanges) {
    std::vector<Entity> entities = spawn(60);
    const weft::Links<ChildOf> family = world.links<ChildOf>();
    weft::Random random{11};
    for (int round = 0; round < 300; ++round) {
        const Entity one = entities[random.below(entities.size())];
        const Entity other = entities[random.below(entities.size())];
        Entity ancestor = other;
        while (ancestor && ancestor != one) ancestor = family.target(ancestor);
        if (round == 200) {
            world.clear();
        } else if (round % 10 == 0) {
            world.despawn(one);
        } else if (ancestor) {
            world.unlink<ChildOf>(other);
        } else {
            world.link<ChildOf>(one, other);
        }

        std::size_t linked = 0;
        for (Entity& entity : entities) {
            if (!world.alive(entity)) entity = world.spawn();
            linked += family.target(entity) ? 1U : 0U;
        }
        std::set<Entity> visited;
        const auto all = world.query<Entity>();
        family.top_down(all, all, [&](Entity target, Entity source) {
            EXPECT_EQ(target, family.target(source));
            EXPECT_EQ(visited.contains(target), static_cast<bool>(family.target(target)));
            EXPECT_TRUE(visited.insert(source).second);
        });
        ASSERT_EQ(visited.size(), linked);
    }
}

}  // namespace
