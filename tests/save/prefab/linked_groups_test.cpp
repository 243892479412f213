// Switches, and links that are many, symmetric or carry data, as they are cloned, copied, moved and stowed.

#include <algorithm>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/validator.hpp>

#include "guilds.hpp"

namespace guilds {
namespace {

using weft::CutReference;
using weft::Instance;
using weft::type_id;

class LinkedGroups : public testing::Test {
protected:
    void TearDown() override {
        support::require_intact(world);
        support::require_intact(other);
    }

    World world;
    World other;
    Entity ada = world.spawn(Shield{2}, Cloak{});
    Entity bob = world.spawn(Shield{3});
    Entity cat = world.spawn();
    Entity dan = world.spawn();
    /// It keeps the handles of the two worlds apart.
    Entity stranger = other.spawn();
    Entities pair{ada, bob};
};

TEST_F(LinkedGroups, ACloneHasAllOutgoingLinksInOrderWithCopiesOfTheirData) {
    world.link(ada, dan, Owes{1, "a reason that is too long to fit in place", cat});
    world.link(ada, bob, Owes{2});
    world.link(cat, ada, Owes{3});
    world.link(bob, ada, Ally{4});
    world.link(ada, cat, Serves{5});
    int alliances = 0;
    const auto hook = world.on_link<Ally>([&](Entity, Entity) { ++alliances; });
    const Entity twin = world.clone(ada);

    EXPECT_EQ(listed(world.targets<Owes>(twin)), (Entities{dan, bob}));
    EXPECT_TRUE(world.sources<Owes>(twin).empty());
    EXPECT_EQ(world.link_data<Owes>(twin, dan)->reason, "a reason that is too long to fit in place");
    EXPECT_EQ(world.link_data<Owes>(ada, dan)->reason, world.link_data<Owes>(twin, dan)->reason);
    EXPECT_EQ(world.link_data<Owes>(twin, dan)->witness, cat);
    EXPECT_EQ(listed(world.targets<Ally>(bob)), (Entities{ada, twin}));
    EXPECT_EQ(world.link_data<Ally>(bob, twin)->trust, 4);
    EXPECT_EQ(world.link_data<Serves>(twin, cat)->wage, 5);
    EXPECT_EQ(alliances, 1);
}

TEST_F(LinkedGroups, ACloneHasAnyNumberOfTargets) {
    for (int amount = 0; amount < 1000; ++amount) world.link(ada, world.spawn(), Owes{amount});
    const Entity twin = world.clone(ada);
    const Entities targets = listed(world.targets<Owes>(twin));
    EXPECT_EQ(targets, listed(world.targets<Owes>(ada)));
    EXPECT_EQ(world.link_data<Owes>(twin, targets.back())->amount, 999);
}

TEST_F(LinkedGroups, ACloneKeepsTheSwitches) {
    world.switch_off<Cloak>(ada);
    world.switch_off<Shield>(bob);
    const Entity second_ada = world.clone(ada);
    EXPECT_TRUE(world.is_on<Shield>(second_ada));
    EXPECT_FALSE(world.is_on<Cloak>(second_ada));
    EXPECT_FALSE(world.is_on<Shield>(world.clone(bob)));
}

TEST_F(LinkedGroups, DataThatCannotBeCopiedCannotBeCloned) {
    world.link(ada, bob, Grips{});
    EXPECT_ERROR("Grips cannot be copied", world.clone(ada));
    EXPECT_EQ(world.size(), 4U);
}

TEST_F(LinkedGroups, AMoveListsEachLinkThatItCutsAndEachHandleInTheDataThatArrives) {
    world.link(ada, bob, Owes{1, "", cat});
    world.link(ada, cat, Owes{2, "", dan});
    world.link(dan, bob, Owes{3, "", ada});
    world.link(cat, bob, Ally{});
    const Instance moved = weft::move_entities(world, other, pair).value();
    EXPECT_EQ(moved.cut_references(), (std::vector<CutReference>{{ada, type_id<Owes>(), cat, false},
                                                                 {ada, type_id<Owes>(), cat, true},
                                                                 {bob, type_id<Ally>(), cat, true},
                                                                 {dan, type_id<Owes>(), bob, true}}));
    EXPECT_EQ(other.link_data<Owes>(moved.copy_of(ada), moved.copy_of(bob))->witness, Entity{});
    EXPECT_TRUE(world.targets<Ally>(cat).empty());
}

TEST_F(LinkedGroups, AMoveRunsEachHookOnceForASymmetricPair) {
    world.link(ada, bob, Ally{6});
    std::vector<int> trusts;
    const auto farewell = world.on_unlink<Ally>([&](Entity source, Entity target) {
        trusts.push_back(-world.link_data<Ally>(source, target)->trust);
    });
    const auto welcome = other.on_link<Ally>([&](Entity source, Entity target) {
        trusts.push_back(other.link_data<Ally>(source, target)->trust);
    });
    weft::move_entities(world, other, pair).value();
    EXPECT_EQ(trusts, (std::vector{-6, 6}));
}

TEST_F(LinkedGroups, DataWithNoDescriptionMovesOnlyIfItIsSaidToHoldNoHandles) {
    world.link(ada, bob, Grips{std::make_unique<int>(8)});
    const int* force = world.link_data<Grips>(ada, bob)->force.get();
    EXPECT_ERROR("without_handles", weft::move_entities(world, other, pair));
    EXPECT_ERROR("link<guilds::Grips>", weft::copy_entities(world, other, schema(), pair));
    const Instance moved =
        weft::move_entities(world, other, pair, {.without_handles = {type_id<Grips>()}}).value();
    EXPECT_EQ(other.link_data<Grips>(moved.copy_of(ada), moved.copy_of(bob))->force.get(), force);
}

TEST_F(LinkedGroups, OfTwoLinksThatGetTheSameTargetTheFirstStays) {
    world.link(ada, dan, Owes{1, "", cat});
    world.link(ada, bob, Owes{2});
    world.link(ada, cat, Owes{3});
    const Instance moved =
        weft::move_entities(world, other, pair, {.outside = [&](Entity) { return stranger; }}).value();
    EXPECT_EQ(listed(other.targets<Owes>(moved.root())), (Entities{stranger, moved.copy_of(bob)}));
    EXPECT_EQ(other.link_data<Owes>(moved.root(), stranger)->amount, 1);
    EXPECT_EQ(other.link_data<Owes>(moved.root(), stranger)->witness, stranger);
    EXPECT_EQ(moved.cut_references(), (std::vector<CutReference>{{ada, type_id<Owes>(), cat, true}}));
}

TEST_F(LinkedGroups, ACopyInTheSameWorldCanKeepItsAllies) {
    world.link(cat, ada, Ally{4});
    const Instance copied =
        weft::copy_entities(world, world, schema(), pair, {.outside = [](Entity same) { return same; }})
            .value();
    EXPECT_EQ(listed(world.targets<Ally>(cat)), (Entities{ada, copied.root()}));
    EXPECT_EQ(world.link_data<Ally>(cat, copied.root())->trust, 4);
    EXPECT_TRUE(copied.cut_references().empty());
}

TEST_F(LinkedGroups, EntriesThatAreDroppedFromDataAreListed) {
    world.link(ada, bob, Shares{{{bob, 1}, {cat, 2}, {dan, 3}}});
    const Instance moved = weft::move_entities(world, other, pair).value();
    EXPECT_EQ(other.link_data<Shares>(moved.root(), moved.copy_of(bob))->parts,
              (std::map<Entity, int>{{Entity{}, 2}, {moved.copy_of(bob), 1}}));
    EXPECT_EQ(moved.dropped_entries(), (std::vector<weft::DroppedEntry>{{ada, type_id<Shares>()}}));
}

TEST_F(LinkedGroups, ARefusedMoveLeavesLinksAndDataAsTheyWere) {
    world.link(ada, bob, Owes{1, "a reason that is too long to fit in place", bob});
    const auto rule = other.validate<Shield>([](const Shield& shield) { return shield.strength < 3; });
    const std::pair before{weft::hash(world, schema()), weft::hash(other, schema())};
    EXPECT_FALSE(weft::move_entities(world, other, pair));
    EXPECT_EQ(std::pair(weft::hash(world, schema()), weft::hash(other, schema())), before);
}

TEST_F(LinkedGroups, ASymmetricKindBringsAllWhoAreConnected) {
    world.link(bob, ada, Ally{});
    world.link(bob, dan, Ally{});
    const Instance moved =
        weft::move_entities(world, other, {&ada, 1}, {.bring_sources = {type_id<Ally>()}}).value();
    EXPECT_EQ(moved.entities(), (Entities{moved.copy_of(ada), moved.copy_of(bob), moved.copy_of(dan)}));
}

TEST_F(LinkedGroups, LinksAndTheirDataStayWhileAnEntityIsStowed) {
    world.link(ada, cat, Owes{1});
    world.link(ada, bob, Ally{2});
    const std::vector<std::byte> bytes = weft::stow(world, schema(), pair);
    EXPECT_EQ(world.link_data<Ally>(bob, ada)->trust, 2);
    world.link_data<Owes>(ada, cat)->amount = 5;
    weft::unstow(world, weft::read_parcel(schema(), bytes).value()).value();
    EXPECT_EQ(world.link_data<Owes>(ada, cat)->amount, 5);
}

TEST_F(LinkedGroups, ASwitchLeavesAndReturnsWithItsComponent) {
    const Entity eve = world.spawn(Shield{}, Cloak{});
    world.switch_off<Cloak>(ada);
    world.switch_off<Shield>(bob);
    world.switch_off<Shield>(eve);
    const std::vector<std::byte> bytes = weft::stow(world, schema(), Entities{eve, bob, ada});
    support::require_intact(world);
    std::vector<bool> seen;
    const auto hook = world.on_add<Shield>(
        [&](Entity entity, const Shield&) { seen.push_back(world.is_on<Shield>(entity)); });
    weft::unstow(world, weft::read_parcel(schema(), bytes).value()).value();
    EXPECT_EQ(seen, (std::vector{false, true, false}));
    EXPECT_FALSE(world.is_on<Cloak>(ada));
    EXPECT_TRUE(world.is_on<Cloak>(eve));
}

TEST_F(LinkedGroups, AComponentThatWasSetMeanwhileKeepsItsOwnSwitch) {
    world.switch_off<Shield>(ada);
    const std::vector<std::byte> bytes = weft::stow(world, schema(), pair);
    world.set(ada, Shield{});
    world.set(bob, Shield{});
    world.switch_off<Shield>(bob);
    weft::unstow(world, weft::read_parcel(schema(), bytes).value()).value();
    EXPECT_TRUE(world.is_on<Shield>(ada));
    EXPECT_FALSE(world.is_on<Shield>(bob));
}

TEST_F(LinkedGroups, AParcelThatDiffersOnlyInASwitchIsStale) {
    const std::vector<std::byte> on = weft::stow(world, schema(), pair);
    weft::unstow(world, weft::read_parcel(schema(), on).value()).value();
    world.switch_off<Shield>(bob);
    static_cast<void>(weft::stow(world, schema(), pair));
    EXPECT_TRUE(
        support::mentions(refusal(weft::unstow(world, weft::read_parcel(schema(), on).value())), "stale"));
}

/// A world of random links and switches, and a random group in it.
class RandomGuild {
public:
    explicit RandomGuild(unsigned seed) : random_(seed) {
        for (int count = 12; count > 0; --count) {
            all_.push_back(world.spawn(Shield{}, Cloak{}));
            if (below(2) == 0) world.switch_off<Shield>(all_.back());
            if (below(2) == 0) world.switch_off<Cloak>(all_.back());
        }
        for (int change = 0; change < 400; ++change) change_a_link(change);
        group = all_;
        for (std::size_t last = group.size() - 1; last > 0; --last)
            std::swap(group[last], group[below(last + 1)]);
        group.resize(1 + below(group.size()));
    }

    /// All that a copy must keep of the members, with each entity as its place among them.
    static std::string describe(const World& in, const Entities& members) {
        const auto place = [&](Entity entity) {
            return std::ranges::find(members, entity) - members.begin();
        };
        const auto is_member = [&](Entity entity) { return std::ranges::count(members, entity) != 0; };
        std::string text;
        const auto add = [&](auto number) { text += std::to_string(number) + ' '; };
        for (const Entity member : members) {
            add(in.is_on<Shield>(member) + 2 * in.is_on<Cloak>(member));
            for (const weft::TypeId kind :
                 {type_id<Likes>(), type_id<Ally>(), type_id<Owes>(), type_id<Serves>()}) {
                for (const Entities& ring :
                     {listed(in.targets(member, kind)), listed(in.sources(member, kind))}) {
                    for (const Entity end : ring) {
                        if (is_member(end)) add(place(end));
                    }
                    text += "| ";
                }
            }
            for (const Entity target : members) {
                if (const Ally* ally = in.link_data<Ally>(member, target)) add(ally->trust);
                if (const Serves* serves = in.link_data<Serves>(member, target)) add(serves->wage);
                if (const Owes* owes = in.link_data<Owes>(member, target))
                    add(owes->amount), add(place(owes->witness));
            }
            text += '\n';
        }
        return text;
    }

    /// How many links have one end in the group and one outside it.
    [[nodiscard]] std::ptrdiff_t count_crossings(bool inward_too) const {
        const auto is_outside = [&](Entity entity) { return std::ranges::count(group, entity) == 0; };
        std::ptrdiff_t count = 0;
        for (const weft::TypeId kind : world.link_kinds()) {
            for (const Entity member : group) {
                count += std::ranges::count_if(listed(world.targets(member, kind)), is_outside);
                if (inward_too && !kind.link_traits().symmetric)
                    count += std::ranges::count_if(listed(world.sources(member, kind)), is_outside);
            }
        }
        return count;
    }

    World world;
    Entities group;

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }
    Entity any() { return all_[below(all_.size())]; }

    void change_a_link(int number) {
        const Entity source = any();
        const Entity target = any();
        switch (below(9)) {
            case 0:
                world.unlink<Likes>(source, target);
                break;
            case 1:
                world.unlink<Ally>(source, target);
                break;
            case 2:
                world.unlink<Owes>(source, target);
                break;
            case 3:
                world.link(source, target, Serves{number});
                break;
            case 4:
                world.link(source, target, Owes{number, "", any()});
                break;
            case 5:
                world.link(source, target, Ally{number});
                break;
            default:
                world.link<Likes>(source, target);
        }
    }

    std::mt19937 random_;
    Entities all_;
};

TEST(RandomGuilds, KeepBothOrdersTheirDataAndTheirSwitchesHoweverTheyTravel) {
    for (unsigned seed = 0; seed < 25; ++seed) {
        SCOPED_TRACE(seed);
        RandomGuild guild{seed};
        const std::string expected = RandomGuild::describe(guild.world, guild.group);
        const std::ptrdiff_t outward = guild.count_crossings(false);
        const std::ptrdiff_t crossing = guild.count_crossings(true);
        World to;
        const auto check = [&](const Instance& instance, std::ptrdiff_t cut_links) {
            EXPECT_EQ(RandomGuild::describe(to, instance.entities()), expected);
            EXPECT_EQ(std::ranges::count(instance.cut_references(), true, &CutReference::is_link), cut_links);
        };
        check(weft::instantiate(to, weft::make_prefab(guild.world, schema(), guild.group)).value(), 0);
        check(weft::copy_entities(guild.world, to, schema(), guild.group).value(), outward);
        EXPECT_EQ(RandomGuild::describe(guild.world, guild.group), expected);
        check(weft::move_entities(guild.world, to, guild.group).value(), crossing);
        support::require_intact(guild.world);
        support::require_intact(to);
    }
}

}  // namespace
}  // namespace guilds
