#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/link_kinds.hpp>
#include <weft/weft.hpp>

namespace {

struct Grip {
    std::shared_ptr<int> held;
};

}  // namespace

template <>
inline constexpr weft::LinkTraits weft::link_traits<Grip>{.many = true, .symmetric = true, .data = true};

namespace {

using namespace kinds;
using testing::ElementsAre;
using testing::IsEmpty;
using weft::Entity;

struct ManyLinks : testing::Test {
    [[nodiscard]] char name_of(Entity entity) const {
        return entity == a ? 'a' : entity == b ? 'b' : entity == c ? 'c' : 'd';
    }

    /// Notes "+ab" when a is linked to b, and "-ab" when that ends. The link stands during both hooks.
    template <class Kind>
    void watch() {
        const auto noting = [this](char sign) {
            return [this, sign](Entity from, Entity to, weft::Links<Kind> links) {
                EXPECT_TRUE(links.linked(from, to));
                notes += {sign, name_of(from), name_of(to)};
            };
        };
        world.on_link<Kind>(noting('+')).detach();
        world.on_unlink<Kind>(noting('-')).detach();
    }
    std::string take_notes() { return std::exchange(notes, {}); }

    std::string notes;
    weft::World world;
    Entity a = world.spawn();
    Entity b = world.spawn();
    Entity c = world.spawn();
    Entity d = world.spawn();
};

TEST_F(ManyLinks, TargetsAndSourcesEachKeepTheirOrderOfLinking) {
    world.link<Knows>(a, c);
    world.link<Knows>(b, d);
    world.link<Knows>(a, d);
    world.link<Knows>(a, b);
    EXPECT_THAT(listed(world.targets<Knows>(a)), ElementsAre(c, d, b));
    EXPECT_THAT(listed(world.sources<Knows>(d)), ElementsAre(b, a));
    EXPECT_EQ(world.targets<Knows>(a).front(), c);
    EXPECT_TRUE(world.linked<Knows>(a, b));
    EXPECT_FALSE(world.linked<Knows>(b, a));

    EXPECT_TRUE(world.unlink<Knows>(a, d));
    EXPECT_FALSE(world.unlink<Knows>(a, d));
    EXPECT_THAT(listed(world.targets<Knows>(a)), ElementsAre(c, b));
    EXPECT_TRUE(world.unlink<Knows>(a));
    EXPECT_THAT(listed(world.targets<Knows>(a)), IsEmpty());
    EXPECT_THAT(listed(world.sources<Knows>(d)), ElementsAre(b));
}

TEST_F(ManyLinks, AKindWithOneTargetAnswersTheNewCallsToo) {
    world.link<weft::ChildOf>(a, b);
    EXPECT_THAT(listed(world.targets<weft::ChildOf>(a)), ElementsAre(b));
    EXPECT_THAT(listed(world.targets<weft::ChildOf>(b)), IsEmpty());
    EXPECT_TRUE(world.linked<weft::ChildOf>(a, b));
    EXPECT_FALSE(world.unlink<weft::ChildOf>(a, c));
    EXPECT_TRUE(world.unlink<weft::ChildOf>(a, b));
    EXPECT_FALSE(world.target<weft::ChildOf>(a));
}

TEST_F(ManyLinks, LinkingAgainReplacesTheDataKeepsThePlaceAndRunsNoHook) {
    watch<Owes>();
    world.link(a, b, Owes{30});
    world.link<Owes>(a, c);
    EXPECT_EQ(take_notes(), "+ab+ac");
    EXPECT_EQ(world.link_data<Owes>(a, c)->gold, 7);
    // It is no structural change, so a loop may do it.
    for (const Entity creditor : world.targets<Owes>(a)) world.link(a, creditor, Owes{1});
    world.link(a, b, Owes{2});
    EXPECT_EQ(take_notes(), "");
    EXPECT_THAT(listed(world.targets<Owes>(a)), ElementsAre(b, c));
    EXPECT_EQ(world.link_data<Owes>(a, b)->gold, 2);
    EXPECT_EQ(world.link_data<Owes>(a, c)->gold, 1);
    EXPECT_EQ(world.link_data<Owes>(b, a), nullptr);
}

TEST_F(ManyLinks, ASymmetricPairHasOneValueAndRunsEachHookOnce) {
    watch<Treaty>();
    world.link(a, b, Treaty{"peace"});
    world.link(b, a, Treaty{"trade"});
    EXPECT_EQ(world.link_data<Treaty>(a, b), world.link_data<Treaty>(b, a));
    EXPECT_EQ(world.link_data<Treaty>(a, b)->text, "trade");
    EXPECT_THAT(listed(world.targets<Treaty>(b)), ElementsAre(a));
    EXPECT_THAT(listed(world.sources<Treaty>(a)), ElementsAre(b));
    world.unlink<Treaty>(b, a);
    EXPECT_FALSE(world.linked<Treaty>(a, b));
    EXPECT_EQ(take_notes(), "+ab-ba");
}

TEST_F(ManyLinks, ADespawnReportsEachLinkOnce) {
    world.link<Knows>(a, b);
    world.link<Knows>(c, a);
    world.link<Knows>(a, a);
    world.link<Ally>(b, a);
    world.link<Ally>(a, d);
    world.link<Ally>(a, a);
    world.link<Ally>(b, c);
    world.link<weft::ChildOf>(d, a);
    watch<Knows>();
    watch<Ally>();
    world.despawn(a);
    EXPECT_EQ(take_notes(), "-ab-aa-ab-ad-aa-ca");
    EXPECT_THAT(listed(world.targets<Ally>(b)), ElementsAre(c));
    world.clear();
    EXPECT_EQ(take_notes(), "-bc");
}

TEST_F(ManyLinks, ANewTargetBringsItsOwnData) {
    watch<Tether>();
    world.link(a, b, Tether{"rope"});
    world.link(a, c, Tether{"chain"});
    EXPECT_EQ(take_notes(), "+ab-ab+ac");
    EXPECT_EQ(world.link_data<Tether>(a, b), nullptr);
    EXPECT_EQ(world.link_data<Tether>(a, c)->label, "chain");
}

TEST_F(ManyLinks, DataIsDestroyedOnceHoweverTheLinkEnds) {
    const auto token = std::make_shared<int>();
    for (const Entity other : {a, b, c, d}) world.link(a, other, Grip{token});
    world.link(b, c, Grip{token});
    world.link(c, b, Grip{token});
    EXPECT_EQ(token.use_count(), 6);
    world.unlink<Grip>(d, a);
    EXPECT_EQ(token.use_count(), 5);
    world.despawn(b);
    EXPECT_EQ(token.use_count(), 3);
    world = weft::World{};
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(ManyLinks, DataStaysInPlaceWhileOtherLinksComeAndGo) {
    world.link(a, b, Owes{5});
    const Owes* debt = world.link_data<Owes>(a, b);
    for (int index = 0; index < 10'000; ++index) world.link(a, world.spawn(), Owes{index});
    world.shrink_to_fit();
    EXPECT_EQ(world.link_data<Owes>(a, b), debt);
}

TEST_F(ManyLinks, MisuseIsRefusedAndChangesNothing) {
    world.link<Needs>(a, b);
    world.link<Needs>(a, c);
    world.link<Needs>(b, c);
    EXPECT_ERROR("link<...Needs>...would close a cycle", world.link<Needs>(c, a));
    world.despawn(d);
    EXPECT_ERROR("for the target, ...despawned", world.link(a, d, Owes{}));
    EXPECT_FALSE(world.linked<Needs>(a, d));
    for (const Entity target : world.targets<Needs>(a)) {
        EXPECT_ERROR("unlink<...Needs>(...commands.unlink()", world.unlink<Needs>(a, target));
        EXPECT_ERROR("commands.link()", world.link(a, target, Owes{}));
    }
    EXPECT_THAT(listed(world.targets<Needs>(a)), ElementsAre(b, c));
    EXPECT_THAT(listed(world.targets<Needs>(c)), IsEmpty());
}

TEST_F(ManyLinks, CommandsCarryDataAndSkipADeadEnd) {
    weft::Commands commands;
    commands.link(a, commands.spawn(), Treaty{"new"});
    commands.link(a, b, Treaty{"old"});
    commands.link(a, c, Treaty{"lost"});
    commands.link<Treaty>(a, d);
    commands.unlink<Treaty>(b, a);
    world.despawn(c);
    EXPECT_EQ(commands.apply(world), 1U);
    ASSERT_EQ(world.targets<Treaty>(a).size(), 2U);
    EXPECT_EQ(world.link_data<Treaty>(a, world.targets<Treaty>(a).front())->text, "new");
    EXPECT_EQ(world.link_data<Treaty>(a, d)->text, "");
}

TEST_F(ManyLinks, AKindThatIsMadeAtRunTimeDoesTheSame) {
    const int standard = 3;
    const weft::TypeId debt = world.define_type({.name = "Debt",
                                                 .size = sizeof(int),
                                                 .alignment = alignof(int),
                                                 .link_traits = {.many = true, .data = true},
                                                 .default_value = &standard});
    const int gold = 40;
    world.link(a, b, {debt, &gold});
    world.link(a, c, debt);
    weft::Commands commands;
    commands.link(a, d, {debt, &gold});
    commands.unlink(a, b, debt);
    commands.apply(world);
    EXPECT_THAT(listed(world.targets(a, debt)), ElementsAre(c, d));
    EXPECT_FALSE(world.linked(a, b, debt));
    EXPECT_EQ(*static_cast<int*>(world.link_data(a, c, debt)), 3);
    EXPECT_EQ(*static_cast<int*>(world.link_data(a, d, debt)), 40);
    EXPECT_TRUE(world.unlink(a, c, debt));

    EXPECT_ERROR("Debt say many...targets()", world.target(a, debt));
    EXPECT_ERROR("Debt is a kind of link, not a component", world.set_copy(a, debt));
    EXPECT_ERROR("Debt is a kind of link, not a component", world.spawn_values({{debt}}));
    EXPECT_ERROR("Knows has no value", world.link_data(a, b, weft::type_id<Knows>()));
    EXPECT_ERROR("needs `many`", world.define_type({.name = "X", .link_traits = {.symmetric = true}}));
    EXPECT_ERROR("`despawn_sources`",
                 world.define_type({.name = "X", .link_traits = {.despawn_sources = true, .many = true}}));
    EXPECT_ERROR(
        "`acyclic`",
        world.define_type({.name = "X", .link_traits = {.acyclic = true, .many = true, .symmetric = true}}));
}

/// The links of one kind as plain lists.
struct PlainLinks {
    void link(Entity source, Entity target) {
        if (linked(source, target)) return;
        add(source, target);
        if (symmetric && source != target) add(target, source);
    }
    void unlink(Entity source, Entity target) {
        std::erase(targets[source], target);
        std::erase(sources[target], source);
        if (symmetric && linked(target, source)) unlink(target, source);
    }
    bool linked(Entity source, Entity target) { return std::ranges::count(targets[source], target) != 0; }
    bool reaches(Entity from, Entity to) {
        std::set<Entity> seen{from};
        for (std::vector<Entity> open{from}; !open.empty();) {
            const Entity next = open.back();
            open.pop_back();
            for (const Entity target : targets[next]) {
                if (seen.insert(target).second) open.push_back(target);
            }
        }
        return seen.contains(to);
    }
    void add(Entity source, Entity target) {
        targets[source].push_back(target);
        sources[target].push_back(source);
    }

    bool symmetric;
    std::map<Entity, std::vector<Entity>> targets{};
    std::map<Entity, std::vector<Entity>> sources{};
};

// Rings grow past the length at which they are indexed, and shrink below it again.
void compare_with_plain_lists(weft::TypeId kind, std::uint64_t seed) {
    weft::World world;
    weft::Random random{seed};
    PlainLinks plain{kind.link_traits().symmetric};
    std::vector<Entity> entities(24);
    for (Entity& entity : entities) entity = world.spawn();
    for (int step = 0; step < 3000; ++step) {
        Entity& source = entities[random.below(random.below(2U) == 0 ? 3U : 24U)];
        const Entity target = entities[random.below(24U)];
        const std::uint32_t choice = random.below(100U);
        if (choice < 2) {
            for (const Entity other : entities) plain.unlink(source, other);
            if (choice == 0) world.unlink(source, kind);
            if (choice == 0) continue;
            for (const Entity other : entities) plain.unlink(other, source);
            world.despawn(source);
            source = world.spawn();
        } else if (choice < (step / 500 % 2 == 0 ? 25U : 75U)) {
            ASSERT_EQ(world.unlink(source, target, kind), plain.linked(source, target));
            plain.unlink(source, target);
        } else if (kind.link_traits().acyclic && plain.reaches(target, source)) {
            EXPECT_ERROR("cycle", world.link(source, target, kind));
        } else {
            world.link(source, target, kind);
            plain.link(source, target);
        }
        ASSERT_EQ(listed(world.targets(source, kind)), plain.targets[source]) << "step " << step;
        ASSERT_EQ(listed(world.sources(target, kind)), plain.sources[target]) << "step " << step;
        for (const Entity other : entities)
            ASSERT_EQ(world.linked(source, other, kind), plain.linked(source, other)) << "step " << step;
    }
}

TEST(ManyLinksModel, RandomChangesMatchPlainLists) {
    compare_with_plain_lists(weft::type_id<Owes>(), 1);
    compare_with_plain_lists(weft::type_id<Treaty>(), 2);
    compare_with_plain_lists(weft::type_id<Needs>(), 3);
}

}  // namespace
