// Messages by id. The property test sends them by the thousand, and these show each rule alone.

#include "field.hpp"

namespace field {
namespace {

using shard::Send;

struct ShardMessages : testing::Test {
    void listen(weft::Schedule& schedule) {
        schedule.add(weft::stage::fixed_update,
                     [this](weft::EventReader<shard::Message<Note>> notes,
                            weft::EventReader<shard::Bounced<Note>> bounces,
                            weft::EventReader<shard::Message<Nudge>> nudges, const World& world) {
                         const auto note = [&](const std::string& what, Entity entity) {
                             log.push_back(what + " for " + to_string(world.get_or<Id>(entity)) + " on " +
                                           std::to_string(world.resource<shard::Tile>().index));
                         };
                         for (const auto& each : notes) note(each.body.text, each.entity);
                         for (const auto& each : bounces) note("bounced " + each.body.text, each.entity);
                         for (const auto& each : nudges)
                             note("nudge of " + to_string(each.from), each.entity);
                     });
    }

    /// Runs the step that sends and the one that reads, and gives what that has read.
    std::vector<std::string> delivered() {
        simulation.step();
        EXPECT_THAT(log, IsEmpty());
        simulation.step();
        return std::exchange(log, {});
    }

    void send(std::uint32_t index, Id to, const char* text, Id from = {}) {
        tile(simulation, index).send(Send<Note>{to, {text}, from});
    }

    std::vector<std::string> log;
    Simulation simulation{make_model(3, [this](World&, weft::Schedule& schedule) { listen(schedule); })};
};

TEST_F(ShardMessages, FollowAMoverAndComeInOrderOfSourceAndSequence) {
    const Id id = spawn(tile(simulation, 0), {7.5, 6});
    simulation.step();
    // The target's own tile, one with its ghost, its birth tile, a stranger, and the tile that it is going
    // to.
    for (const std::uint32_t index : {4U, 5U, 0U, 2U, 6U}) {
        for (const char* turn : {"a", "b"}) send(index, id, (std::to_string(index) + turn).c_str());
    }
    put(simulation, id, {1, 11});
    std::string order;
    for (const std::string& line : delivered()) {
        EXPECT_EQ(line.substr(2), " for 0:1 on 6");
        order += line.substr(0, 2);
    }
    EXPECT_EQ(order, "0a0b2a2b4a4b5a5b6a6b");
    EXPECT_EQ(simulation.stats().messages, 10U);
}

TEST_F(ShardMessages, ReachAnEntityThatWasBornInTheSameStep) {
    const Id id = spawn(tile(simulation, 0), {10, 10});
    tile(simulation, 3).send(Send<Nudge>{id, {}, id});
    EXPECT_THAT(delivered(), ElementsAre("nudge of 0:1 for 0:1 on 8"));
}

TEST_F(ShardMessages, BounceToWhereTheSenderHasGoneIfTheTargetHasDied) {
    const Id target = spawn(tile(simulation, 0), {7.5, 6});
    const Id sender = spawn(tile(simulation, 2), {10, 2});
    simulation.step();
    tile(simulation, 4).despawn(tile(simulation, 4).find(target));
    send(2, target, "far", sender);
    send(5, target, "near");
    put(simulation, sender, {2, 10});
    EXPECT_THAT(delivered(), ElementsAre("bounced near for null on 5", "bounced far for 2:1 on 6"));

    send(1, target, "later");
    send(1, Id{}, "null");
    send(1, Id{~std::uint64_t{0}}, "made up");
    EXPECT_THAT(delivered(), ElementsAre("bounced later for null on 1", "bounced null for null on 1",
                                         "bounced made up for null on 1"));
}

TEST_F(ShardMessages, StillReachAnEntityWhoseCloneHasDied) {
    const Id id = spawn(tile(simulation, 0), {6, 6});
    simulation.step();
    World& world = tile(simulation, 4);
    world.despawn(world.clone(world.find(id)));
    world.clone(world.find(id));
    send(8, id, "hello");
    EXPECT_THAT(delivered(), ElementsAre("hello for 0:1 on 4"));
}

TEST_F(ShardMessages, CannotHoldAHandle) {
    World& world = tile(simulation, 0);
    world.send(Send<Note>{spawn(world, {1, 1}), {"look", world.spawn()}});
    EXPECT_ERROR("message 'note' holds the handle 1v1...shard::Id", simulation.step());
}

}  // namespace
}  // namespace field
