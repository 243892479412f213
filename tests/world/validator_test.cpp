// Plants one corruption at a time, to show that the validator finds each.

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <weft/storage/tables/private/edge.hpp>
#include <weft/world/private/core.hpp>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/validator.hpp>

namespace {

struct Gauge {
    int points = 0;
};
struct Ping {
    int number = 0;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Gauge>{.tracked = true};

namespace {

using namespace support;
using namespace weft::detail;
using weft::ChildOf;
using weft::Entity;
using Sparse = Health<InSparseSet>;

class Validating : public testing::Test {
protected:
    Validating() {
        world.set(all[0], weft::Name{"first"}, Sparse{});
        world.set(all[1], Sparse{});
        for (const std::size_t child : {1U, 2U}) world.link<ChildOf>(all[child], all[0]);
        for (const std::size_t gone : {5U, 6U}) world.despawn(all[gone]);
        EXPECT_EQ(world.find("first"), all[0]);
        world.set_resource(Ping{});
        schedule.add(weft::stage::update, [](weft::EventReader<Ping>, weft::Query<weft::Changed<Gauge>>) {})
            .name("reader");
        schedule.run(world, 0);
        world.send(Ping{});
    }

    void SetUp() override { expect_intact(); }
    void TearDown() override { expect_intact(); }

    void expect_intact() const { EXPECT_EQ(find_corruption(world), std::nullopt); }

    void expect_report(std::string_view words) const {
        EXPECT_TRUE(mentions(find_corruption(world).value_or("the world is intact"), words));
    }

    template <class T>
    void plant(T& part, std::type_identity_t<T> wrong, std::string_view words) const {
        const Override planted{part, std::move(wrong)};
        expect_report(words);
    }

    weft::World world;
    weft::Schedule schedule;
    Entities all = world.spawn_many(20, [](std::size_t) { return std::tuple{Position{}, Gauge{}}; });
    Core& core = core_of(world);
    Storage& storage = core.storage;
    Table& table = storage.tables.ranked(1);
};

TEST_F(Validating, FindsWorkThatWasLeftUnfinished) {
    plant(storage.locks, 1, "still locked");
    plant(core.schedules.depth, 1, "a schedule seems to be running");
    plant(storage.hooked_type, "Gauge", "a hook seems to be running");
    core.queue.waiting.despawn(all[0]);
    expect_report("commands were left waiting");
    core.queue.waiting.clear();
    table.prepare(100);
    expect_report("half grown");
    table.abandon();
}

TEST_F(Validating, FindsBrokenSlots) {
    plant(storage.slots[3].generation, 0, "a used-up slot is in use");
    plant(storage.slots[3].generation, 2, "a row's entity is dead");
    plant(storage.slots[3].row, 4, "its slot points elsewhere");
    plant(storage.slots[3].rank, 0, "the count of entities");
    plant(storage.slots[6].row, none, "the free list misses a slot");
    plant(storage.slots[5].row, 6, "the free list is a loop");
    plant(storage.slots[5].row, 1000, "a slot that is not free");
}

TEST_F(Validating, FindsBrokenTablesAndStores) {
    Store& positions = storage.store(*type_info<Position>);
    plant(table.size, table.size - 1, "a living entity is in no table");
    plant(table.size, table.capacity + 1, "more rows than room");
    plant(table.rank, 2, "the wrong rank");
    plant(table.limit, 1, "limit is out of date");
    plant(table.watched, false, "flags are out of date");
    plant(table.filled_count, 1, "filled columns do not come first");
    plant(table.columns[0].stride, 1, "does not suit its type");
    plant(const_cast<std::uint64_t&>(storage.tables.occupied()[0]), 0, "occupied tables");
    plant(positions.by_rank.entry(1), nullptr, "the wrong column for a rank...Position");
    plant(positions.values[1], nullptr, "the wrong values for a rank...Position");
    plant(positions.shortcut->ranks, 0, "a shortcut is out of date...Position");
    weft::detail::Edge loop{table, table};
    plant(storage.store(*type_info<weft::Name>).edges.entry(table.id), &loop,
          "an edge leads to the wrong table");
    plant(positions.tables[0], nullptr, "lists the wrong tables...Position");
}

TEST_F(Validating, FindsBrokenSparseSets) {
    Store& store = storage.store(*type_info<Sparse>);
    plant(store.set.entities()[0], all[5], "holds a dead entity");
    plant(store.set.index[0], 2, "misses a row");
    plant(store.set.index[9], 1, "a stale entry");
    plant(store.watched, true, "watched by nothing");
}

TEST_F(Validating, FindsBrokenChangeMarks) {
    const Column& column = *storage.store(*type_info<Gauge>).by_rank[1];
    plant(column.added[9], storage.clock.now, "changed before it was added");
    plant(column.changed[9], storage.clock.now + 1, "from the future");
    plant(column.changed[9], storage.clock.now, "a bound hides a change mark");
}

TEST_F(Validating, FindsBrokenLinks) {
    LinkStore& links = storage.links[link_kind<ChildOf>];
    plant(links.ranked, false, "wrongly ranked");
    const auto plant_link = [&](std::uint32_t source, std::uint32_t target, std::string_view words) {
        links.link(source, target);
        expect_report(words);
        links.unlink(source);
    };
    plant_link(3, 5, "a dead end");
    plant_link(5, 3, "a dead end");
    plant_link(0, 1, "form a cycle");
    // Linked again without an unlink: to another target, and then to the first.
    links.link(1, 3);
    expect_report("a source that is not its own");
    links.link(1, 0);
    expect_report("a ring of sources is broken");
    links.clear();
}

TEST_F(Validating, FindsABrokenIndexOfNames) {
    const weft::Name& name = world.get<weft::Name>(all[0]);
    plant(const_cast<std::string&>(name.value), "other", "an index misses a value");
    // The index is not told of this removal.
    Store& store = storage.store(*type_info<weft::Name>);
    {
        const Override<ValueIndex*> unheard{store.index, nullptr};
        world.remove<weft::Name>(all[0]);
    }
    expect_report("an index has a stale entry");
    storage.drop_caches();
}

TEST_F(Validating, FindsBrokenResourcesAndHooks) {
    plant(storage.resources.slot(*type_info<Ping>).value, nullptr, "a resource is not where");
    plant(core.schedules.time_slot.value, &core.schedules.presentation_time,
          "Time is not that of the last call");
    const weft::Subscription hook = world.on_add<Position>([](Entity, Position&) {});
    plant(core.hooks.at(HookKind::add, *type_info<Position>).front()->connected, false,
          "a disconnected handler");
}

TEST_F(Validating, FindsBrokenChannelsAndSystems) {
    SystemState& state = core.schedules.systems.obtain("reader", false);
    Reader& reader = state.readers.front();
    Channel& channel = *reader.channel;
    plant(state.last_run, 1000, "last ran in the future");
    plant(reader.position, 2, "past the last event");
    plant(reader.channel, nullptr, "unknown to its channel");
    channel.open(reader);
    expect_report("a reader was left open");
    channel.close(reader);
    channel.outbox.push(Ping{});
    expect_report("left in an outbox");
    channel.flush();
}

}  // namespace
