// Flat states that no world could have made, as a damaged or edited save gives them.

#include <limits>

#include <support/errors.hpp>
#include <weft/seams/detail/state.hpp>
#include <weft/world/private/core.hpp>

#include "types.hpp"

namespace snapshots {
namespace {

using namespace weft::detail;
using weft::Entity;

void listen(weft::EventReader<Hit>, weft::Local<int>, weft::Query<weft::Changed<Health>>) {}

template <class T>
void add_value(Values& values, T value) {
    values.assign(*type_info<T>, &value, 1);
}

class ImpossibleStates : public testing::Test {
protected:
    // Slots 0 and 1 are in table 1, slot 2 in table 2, and slots 4 and 3 are free, in that order.
    ImpossibleStates() {
        all = {source.spawn(Health{1}, Poison{}), source.spawn(Health{2}, Poison{}), source.spawn(Position{}),
               source.spawn(Position{}), source.spawn(Position{})};
        source.despawn(all[3]);
        source.despawn(all[4]);
        source.link<weft::ChildOf>(all[1], all[0]);
        source.link<weft::ChildOf>(all[2], all[1]);
        source.set_resource(Score{3});
        source.send(Hit{});
        weft::Schedule schedule;
        schedule.add<listen>(weft::stage::fixed_update);
        schedule.step(source);
        capture(core_of(source).state(), flat);
    }

    // Checks that a load refuses the flat state in these words, and mends it.
    testing::AssertionResult is_refused(std::string_view words) {
        weft::World world;
        const Entity only = world.spawn(Red{});
        const std::string problem = load(world, flat).value_or("it was loaded");
        flat = {};
        capture(core_of(source).state(), flat);
        if (!world.has<Red>(only)) return testing::AssertionFailure() << "the world changed: " << problem;
        return support::mentions(problem, words);
    }

    Slot& slot(std::size_t index) const { return flat.slots.as<Slot>()[index]; }
    FlatColumn& health() { return flat.tables[0].columns[0]; }
    LinkPair& link(std::size_t index) { return flat.links[0].pairs.as<LinkPair>()[index]; }
    FlatSystem& system() { return flat.systems[0]; }

    weft::World source;
    Entities all;
    FlatState flat;
};

TEST_F(ImpossibleStates, ASoundImageLoadsAfterAClearAndKeepsTheResourcesItIsToldTo) {
    weft::World world;
    world.spawn(Red{});
    world.set_resource(Position{4});
    world.set_resource(Blue{});
    int farewells = 0;
    std::size_t appeared = 0;
    const auto hook = world.on_remove<Red>([&](Entity, Red&) { ++farewells; });
    const auto listener = world.connect<weft::Restored>(
        [&](const weft::Restored& restored) { appeared = restored.appeared.size(); });

    const TypeInfo* const kept[] = {type_info<Position>};
    EXPECT_EQ(load(world, flat, kept), std::nullopt);
    EXPECT_EQ(farewells, 1);
    EXPECT_EQ(appeared, 3U);
    EXPECT_EQ(world.get<Health>(all[1]).points, 2);
    EXPECT_EQ(world.resource<Position>().x, 4);
    EXPECT_EQ(world.try_resource<Blue>(), nullptr);
    EXPECT_EQ(world.spawn(), source.spawn());
}

TEST_F(ImpossibleStates, AValueThatARuleRefusesStopsTheLoad) {
    weft::World world;
    const auto rule = world.validate<Health>([](const Health& value) { return value.points < 2; });
    EXPECT_TRUE(support::mentions(load(world, flat).value_or(""), "entity 1v1...a rule refused...Health"));
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(ImpossibleStates, InClocks) {
    flat.now = 0;
    EXPECT_TRUE(is_refused("change counter"));
    flat.now = std::numeric_limits<Tick>::max();
    EXPECT_TRUE(is_refused("change counter"));
    flat.time.owed = std::numeric_limits<double>::quiet_NaN();
    EXPECT_TRUE(is_refused("not a number"));
    flat.time.fixed.delta = -1;
    EXPECT_TRUE(is_refused("negative"));
}

TEST_F(ImpossibleStates, InTheListOfFreeSlots) {
    for (const std::uint32_t next : {4U, 0U, 5U}) {  // A loop, a living slot, and none that exists.
        slot(3).row = next;
        EXPECT_TRUE(is_refused("free slots is broken")) << next;
    }
    flat.first_free = 3;
    EXPECT_TRUE(is_refused("a free slot is missing"));
}

TEST_F(ImpossibleStates, InWhereEntitiesAre) {
    slot(1).row = 0;
    EXPECT_TRUE(is_refused("1v1...not where its slot says"));
    slot(2).rank = 99;
    EXPECT_TRUE(is_refused("2v1...not where its slot says"));
    flat.tables[0].entities.as<Entity>()[1] = all[0];
    EXPECT_TRUE(is_refused("0v1 is listed twice"));
    flat.tables[1].entities.as<Entity>()[0] = make_entity(1000, 1);
    EXPECT_TRUE(is_refused("1000v1"));
    flat.slots.push(Slot{1, 1, 2});
    EXPECT_TRUE(is_refused("in no table"));
    flat.sets[0].entities.as<Entity>()[1] = all[0];
    EXPECT_TRUE(is_refused("0v1 has...Poison twice"));
    flat.sets[0].entities.as<Entity>()[1] = all[3];
    EXPECT_TRUE(is_refused("3v1...not alive"));
}

TEST_F(ImpossibleStates, InColumns) {
    health().values.push(Health{});
    EXPECT_TRUE(is_refused("Health are not as many"));
    health().changed.clear();
    EXPECT_TRUE(is_refused("Health are not as many"));
    health().changed.as<Tick>()[1] = flat.now + tick_of(1);
    EXPECT_TRUE(is_refused("change mark of...Health"));
    health().added.as<Tick>()[0] = 0;
    EXPECT_TRUE(is_refused("change mark of...Health"));
    add_value(flat.tables[1].columns.add().values, Position{});
    EXPECT_TRUE(is_refused("same component twice"));
    add_value(flat.tables[1].columns.add().values, Poison{});
    EXPECT_TRUE(is_refused("Poison is in the wrong kind of storage"));
    flat.sets[0].column.values.reset(*type_info<Texture>);
    EXPECT_TRUE(is_refused("Texture is transient"));
    flat.tables.add().columns.add().values.reset(*type_info<Position>);
    EXPECT_TRUE(is_refused("two tables have the same components"));
    FlatSet& again = flat.sets.add();
    add_value(again.entities, all[2]);
    add_value(again.column.values, Poison{});
    EXPECT_TRUE(is_refused("sparse component is listed twice"));
}

TEST_F(ImpossibleStates, InLinks) {
    link(0).target = all[3];
    EXPECT_TRUE(is_refused("ChildOf from 1v1 to 3v1...not alive"));
    link(1).source = all[1];
    EXPECT_TRUE(is_refused("1v1 has two links"));
    link(0).target = all[1];
    EXPECT_TRUE(is_refused("cycle through entity 1v1"));
    flat.links[0].pairs.push(LinkPair{all[0], all[2]});
    EXPECT_TRUE(is_refused("ChildOf form a cycle"));
    flat.links.add().kind = type_info<weft::ChildOf>;
    EXPECT_TRUE(is_refused("kind of link is listed twice"));
}

TEST_F(ImpossibleStates, InResourcesAndEvents) {
    add_value(flat.resources.add(), Score{});
    EXPECT_TRUE(is_refused("resource is listed twice"));
    add_value(flat.resources.add(), weft::Time{});
    EXPECT_TRUE(is_refused("Time is not one value of state"));
    flat.resources[0].clear();
    EXPECT_TRUE(is_refused("Score is not one value"));
    flat.channels[0].key.removals = true;
    EXPECT_TRUE(is_refused("events of...Hit...another type"));
    FlatChannel& again = flat.channels.add();
    again.key = {type_info<Hit>};
    add_value(again.events, Hit{});
    EXPECT_TRUE(is_refused("event is listed twice"));
}

TEST_F(ImpossibleStates, InWhatSystemsKeep) {
    system().last_run = counter_of(flat.now) + 1;
    EXPECT_TRUE(is_refused("'listen' last ran in the future"));
    add_value(system().locals.add().value, 0);
    EXPECT_TRUE(is_refused("same Local twice"));
    add_value(system().locals[0].value, Texture{});
    EXPECT_TRUE(is_refused("Local that is not one value of state"));
    for (const std::int64_t position : {std::int64_t{2}, std::numeric_limits<std::int64_t>::min()}) {
        system().readers[0].position = position;
        EXPECT_TRUE(is_refused("read events that do not exist"));
    }
    system().readers.add().key = {type_info<Hit>};
    EXPECT_TRUE(is_refused("same event reader twice"));
    flat.systems.add().name = "listen";
    EXPECT_TRUE(is_refused("system is listed twice"));
}

}  // namespace
}  // namespace snapshots
