// Faults in links that are many, symmetric or carry data, in switches, and in the searches over them.

#include <cstddef>
#include <functional>
#include <utility>

#include "sweep.hpp"

namespace faults {
namespace {

/// The operation in a rig that `weave` has prepared. In a bare one, it is the first use of its types.
Scenario woven(Step operate, Promise promise = Promise::all_or_nothing) {
    return {.promise = promise, .prepare = weave, .operate = std::move(operate)};
}

/// A search, which must give that count whenever it succeeds. The sweep tries it again after each fault.
Scenario searching(std::size_t expected, std::function<std::size_t(Rig&)> count) {
    return {.prepare = weave,
            .operate = [expected, count = std::move(count)](Rig& rig) { EXPECT_EQ(count(rig), expected); },
            .setups = {Setup::stocked}};
}

TEST(RelationFaults, Link) {
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.link<Knows>(rig.follower, rig.child); }));
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.link(rig.loner, rig.child, Pact{}); }));
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.link(rig.child, rig.loner, Lease{Token{'l'}}); }));
}

TEST(RelationFaults, LinkTheTargetThatMakesARingLong) {
    const auto prepare = [](Rig& rig) {
        for (int count = 8; count > 0; --count) rig.world.link(rig.loner, rig.world.spawn(), Pact{});
        rig.world.shrink_to_fit();
    };
    EXPECT_SURVIVES({.prepare = prepare,
                     .operate = [](Rig& rig) { rig.world.link(rig.loner, rig.child, Pact{}); },
                     .setups = {Setup::bare}});
}

TEST(RelationFaults, LinkAgainWithOtherData) {
    const Pact pact{Token{'n'}};
    EXPECT_SURVIVES(woven([&](Rig& rig) { rig.world.link(rig.grandchild, rig.child, pact); }));
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.link(rig.child, rig.grandchild, Lease{Token{'n'}}); }));
}

TEST(RelationFaults, UnlinkOneAndAll) {
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.unlink<Pact>(rig.grandchild, rig.child); }));
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.unlink<Pact>(rig.child); }));
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.unlink<Knows>(rig.parent); }));
}

TEST(RelationFaults, DespawnAndClear) {
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.despawn(rig.child); }));
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.clear(); }));
}

TEST(RelationFaults, Clone) {
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.clone(rig.child); }));
}

TEST(RelationFaults, Commands) {
    const auto queue = [](Rig& rig) {
        rig.world.each([&](Entity entity, Commands& commands) {
            if (entity != rig.loner) return;
            commands.link(commands.spawn(), rig.child, Pact{});
            commands.link(rig.child, rig.grandchild, Lease{Token{'c'}});
            commands.link<Knows>(entity, rig.parent);
            commands.unlink<Knows>(rig.parent, rig.child);
            commands.unlink<Pact>(rig.grandchild);
            commands.set(entity, Lamp<InTable>{});
            commands.switch_off<Lamp<InTable>>(entity);
            commands.switch_on<Lamp<InTable>>(entity);
        });
    };
    EXPECT_SURVIVES(woven(queue, Promise::carries_on));
}

STORAGE_SUITE(SwitchFaults);

// A switch by itself needs no memory, but its column does when it grows.
TYPED_TEST(SwitchFaults, GrowAndMoveRowsThatAreOff) {
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.set(rig.follower, Lamp<TypeParam>{}); }));
    EXPECT_SURVIVES(woven([](Rig& rig) { rig.world.set(rig.child, Novel<TypeParam>{}); }));
}

TYPED_TEST(SwitchFaults, ALoopThatPassesOverThem) {
    EXPECT_SURVIVES(searching(1, [](Rig& rig) {
        std::size_t lit = 0;
        rig.world.each([&](const Lamp<TypeParam>&) { ++lit; });
        return lit;
    }));
}

template <class Kind>
void watch_lamps(Rig& rig) {
    using Lit = weft::With<Lamp<Kind>>;
    using Old = weft::Without<Novel<Kind>>;
    const auto hook = [](Entity) { reach(Site::hook); };
    weft::Subscription starts = rig.world.on_match<Lit, Old>(hook);
    rig.world.on_unmatch<Lit, Old>(hook).detach();
    starts.detach();
}

STORAGE_SUITE(MatchFaults);

TYPED_TEST(MatchFaults, EachChangeThatStartsOrEndsAMatch) {
    using Light = Lamp<TypeParam>;
    const auto prepare = [](Rig& rig) {
        rig.world.set(rig.parent, Light{});
        rig.world.set(rig.follower, Light{});
        rig.world.switch_off<Light>(rig.follower);
        watch_lamps<TypeParam>(rig);
    };
    const auto watched = [&](Step operate) {
        return Scenario{.prepare = prepare, .operate = std::move(operate), .setups = {Setup::bare}};
    };
    EXPECT_SURVIVES({.operate = watch_lamps<TypeParam>, .setups = {Setup::bare}});
    EXPECT_SURVIVES(watched([](Rig& rig) { rig.world.spawn(Light{}); }));
    EXPECT_SURVIVES(watched([](Rig& rig) { rig.world.set(rig.loner, Light{}); }));
    EXPECT_SURVIVES(watched([](Rig& rig) { rig.world.set(rig.parent, Novel<TypeParam>{}); }));
    EXPECT_SURVIVES(watched([](Rig& rig) { rig.world.remove<Light>(rig.parent); }));
    EXPECT_SURVIVES(watched([](Rig& rig) { rig.world.switch_off<Light>(rig.parent); }));
    EXPECT_SURVIVES(watched([](Rig& rig) { rig.world.switch_on<Light>(rig.follower); }));
    EXPECT_SURVIVES(watched([](Rig& rig) { rig.world.despawn(rig.parent); }));
}

TEST(SearchFaults, FindAllByValue) {
    const weft::Name name{"the first child of the parent"};
    EXPECT_SURVIVES(searching(1, [&](Rig& rig) { return rig.world.find_all(name).size(); }));
}

TEST(SearchFaults, LinkTerms) {
    using Acquainted = weft::Linked<Knows, weft::Linked<Pact, weft::With<Count<InTable>>>>;
    EXPECT_SURVIVES(searching(
        1, [](Rig& rig) { return rig.world.query<Entity, Acquainted, weft::Unlinked<Lease>>().count(); }));
    EXPECT_SURVIVES(
        searching(3, [](Rig& rig) { return rig.world.query<Entity, weft::LinkedFrom<Knows>>().count(); }));
    EXPECT_SURVIVES(
        searching(3, [](Rig& rig) { return rig.world.query<Entity>().linked_to<Pact>(rig.child).count(); }));
}

// These loops remember each row's target, which must not be left half filled.
TEST(SearchFaults, ReadThroughALink) {
    EXPECT_SURVIVES(searching(2, [](Rig& rig) {
        std::size_t children = 0;
        rig.world.each([&](weft::Via<ChildOf, const Count<InTable>>) { ++children; });
        return children;
    }));
    EXPECT_SURVIVES(searching(2, [](Rig& rig) {
        std::size_t lit = 0;
        rig.world.each([&](weft::Inherited<ChildOf, const Lamp<InSparseSet>>) { ++lit; });
        return lit;
    }));
}

TEST(SearchFaults, BuildAndMatchAPattern) {
    EXPECT_SURVIVES(searching(2, [](Rig& rig) {
        weft::Pattern pattern;
        const auto [elder, known, partner] = pattern.variables<3>();
        pattern.reaches<Knows>(elder, known).link<Pact>(known, partner).with<Lamp<InTable>>(partner);
        pattern.different(elder, known).link<Lease>(known, partner).with<Count<InTable>>(elder);
        const weft::Pattern copy = pattern;
        std::size_t matches = 0;
        for (const weft::Pattern* one : {&std::as_const(pattern), &copy})
            rig.world.match(*one, [&](const weft::Match&) { ++matches; });
        return matches;
    }));
}

}  // namespace
}  // namespace faults
