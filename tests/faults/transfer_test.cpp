// Copies and moves between a rig's world and a second one. The rig is first the world that entities leave and
// then the one that they enter, and the other is checked through `observe`.

#include <memory>

#include <support/validator.hpp>

#include "sweep.hpp"

namespace faults {
namespace {

/// The second world is a resource of the rig's app, so that it ends with the rig.
struct Neighbour {
    std::unique_ptr<Rig> rig;
};

Rig& neighbour_of(Rig& rig) {
    return *rig.app.resource<Neighbour>().rig;
}

/// Leaves the rig with a child that has handles to the inside and the outside.
void entangle(Rig& rig) {
    weave(rig);
    rig.world.set(rig.child, Ledger{{{rig.grandchild, {}}, {rig.parent, {}}, {rig.loner, {}}}},
                  Tether{rig.grandchild});
}

Scenario between_worlds(Setup other, Step operate) {
    const auto prepare = [other](Rig& rig) {
        rig.app.set_resource(Neighbour{std::make_unique<Rig>(other)});
        entangle(rig);
        entangle(neighbour_of(rig));
        rig.world.validate<Tether>([](const Tether&) { return reach(Site::rule), true; }).detach();
    };
    const auto observe = [](Rig& rig) {
        const World& world = neighbour_of(rig).world;
        support::require_intact(world);
        return weft::hash(world, schema());
    };
    return {.prepare = prepare, .operate = std::move(operate), .observe = observe};
}

void move_child(Rig& from, Rig& to) {
    const auto outside = [&](Entity target) { return target == from.parent ? to.loner : Entity{}; };
    weft::move_entities(from.world, to.world, {&from.child, 1},
                        {.outside = outside, .without_handles = {weft::type_id<Glow>()}})
        .value();
}

TEST(TransferFaults, MoveOut) {
    EXPECT_SURVIVES(between_worlds(Setup::bare, [](Rig& rig) { move_child(rig, neighbour_of(rig)); }));
}

TEST(TransferFaults, MoveIn) {
    EXPECT_SURVIVES(between_worlds(Setup::hooked, [](Rig& rig) { move_child(neighbour_of(rig), rig); }));
}

TEST(TransferFaults, CopyIn) {
    EXPECT_SURVIVES(between_worlds(Setup::stocked, [](Rig& rig) {
        const Rig& from = neighbour_of(rig);
        weft::copy_entities(from.world, rig.world, schema(), {&from.child, 1}).value();
    }));
}

}  // namespace
}  // namespace faults
