#include <dlfcn.h>

#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>

#include "game.hpp"

namespace game {
struct Resized {
    int now[2];
};
struct Retraited {};
}  // namespace game

namespace {

using namespace game;
using weft::Entity;

struct Plugins : testing::Test {
    // The plugin stays loaded, since worlds and schedules keep its code and its types.
    void SetUp() override {
        static void* const library = dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_LOCAL);
        ASSERT_NE(library, nullptr) << dlerror();
        plugin = static_cast<const Plugin*>(dlsym(library, "plugin"));
        ASSERT_NE(plugin, nullptr) << dlerror();
    }

    const Plugin* plugin = nullptr;
    weft::World world;
    weft::Schedule schedule;
};

TEST_F(Plugins, HaveTypeRecordsOfTheirOwnThatEqualTheHosts) {
    EXPECT_NE(&weft::detail::info_of(plugin->health_type()), &weft::detail::info_of(weft::type_id<Health>()));
    EXPECT_EQ(plugin->health_type(), weft::type_id<Health>());
}

TEST_F(Plugins, TheHostReadsWhatAPluginMadeFirst) {
    const Entity prey = world.spawn();
    const Entity hunter = plugin->spawn_hunter(world, prey);
    EXPECT_EQ(world.get<Health>(hunter).points, 50);
    EXPECT_EQ(world.get<Poisoned>(hunter).by.size(), 40U);
    EXPECT_EQ(world.find("hunter"), hunter);
    EXPECT_EQ(world.target<Hunts>(hunter), prey);
    EXPECT_EQ(world.query<const Health>().count(), 1U) << "the plugin's Disabled is the host's";
    EXPECT_EQ(world.sources<weft::ChildOf>(hunter).size(), 1U);

    const std::size_t tables = world.tables().size();
    world.spawn(Health{}, weft::Name{"in the same table"});
    EXPECT_EQ(world.tables().size(), tables);
}

TEST_F(Plugins, ShareResourcesEventsSignalsHooksAndChangeMarksWithTheHost) {
    const Entity sick = world.spawn(Health{100}, Poisoned{});
    world.spawn(Health{100});
    std::vector<Entity> seen;
    schedule.add(weft::stage::update, [&](Entity entity, weft::Changed<Health>) { seen.push_back(entity); });
    schedule.add(weft::stage::update, [&](weft::EventReader<Hurt> hurts) {
        for (const Hurt& hurt : hurts) seen.push_back(hurt.victim);
    });
    plugin->install(world, schedule);
    world.emit(Rules{10});
    schedule.run(world, 0);
    seen.clear();
    schedule.run(world, 0);
    EXPECT_EQ(seen, (std::vector{sick, sick}));
    EXPECT_EQ(world.get<Health>(sick).points, 70);
    world.remove<Poisoned>(sick);
    EXPECT_EQ(world.get<Health>(sick).points, 1000);
    EXPECT_TRUE(support::mentions(schedule.to_graphviz(), "events game::Hurt: read, then sent"));
}

TEST_F(Plugins, ATypeWhoseSizeOrTraitsDifferIsAnError) {
    world.spawn(Resized{}, Retraited{});
    EXPECT_ERROR("disagree on game::Resized: its size is 8 in one and 12", plugin->spawn_resized(world));
    EXPECT_ERROR("disagree on the traits of game::Retraited", plugin->spawn_retraited(world));
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Plugins, ANameThatTwoOfTheHostsTypesShareIsAmbiguous) {
    spawn_twins(world);
    EXPECT_ERROR("Twin is ambiguous", plugin->spawn_twins(world));
    EXPECT_EQ(world.size(), 2U);
}

TEST_F(Plugins, ATemplateIsOneTypeWithOrWithoutItsDefaultArguments) {
    const Entity entity = world.spawn(Bag<int>{{1}});
    const weft::TypeId ours = weft::type_id<Bag<int>>();
    EXPECT_EQ(plugin->usual_bag(), ours);
    EXPECT_EQ(std::hash<weft::TypeId>{}(plugin->usual_bag()), std::hash<weft::TypeId>{}(ours));
    EXPECT_EQ(world.try_get(entity, plugin->usual_bag()), &world.get<Bag<int>>(entity));
    EXPECT_NE(plugin->other_bag(), ours);
    EXPECT_FALSE(world.has(entity, plugin->other_bag()));
}

TEST_F(Plugins, GrowALargeArrayThatTheHostMadeAndTheReverse) {
    const Entity entity = world.spawn(Tile{{7}});
    world.reserve<Tile>(10'000);
    plugin->reserve_tiles(world, 20'000);
    world.shrink_to_fit();
    plugin->reserve_tiles(world, 20'000);
    world.reserve<Tile>(40'000);
    EXPECT_EQ(world.get<Tile>(entity).bytes[0], 7);
}

}  // namespace
