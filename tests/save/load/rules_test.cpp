// During a load, rules judge the loaded world.

#include <string>

#include <support/errors.hpp>
#include <weft/save.hpp>

namespace {

using weft::Entity;
using weft::Name;
using weft::Res;
using weft::World;

struct Target {
    Entity who;
};
WEFT_FIELDS(Target, who);
struct Level {
    int number = 0;
};
WEFT_FIELDS(Level, number);
struct Cap {
    int most = 0;
};
WEFT_FIELDS(Cap, most);
struct Settings {
    int most = 0;
};

bool is_unique(Entity owner, const Name& name, const World& world) {
    const Entity holder = world.find(name.value);
    return !holder || holder == owner;
}

struct RulesInALoad : testing::Test {
    RulesInALoad() {
        schema.component<Target>("target");
        schema.component<Level>("level");
        schema.resource<Cap>("cap");
        schema.skip<Settings>();
    }
    weft::Result<> load() { return weft::from_binary(world, schema, weft::to_binary(saved, schema)); }

    weft::Schema schema;
    World saved;
    World world;
};

TEST_F(RulesInALoad, DoNotSeeTheEntitiesThatAreAboutToGo) {
    const Entity ada = saved.spawn(Name{"Ada"});
    world.validate<Name>(is_unique).detach();
    world.spawn();
    world.spawn(Name{"Ada"});
    ASSERT_TRUE(load());
    EXPECT_EQ(world.find("Ada"), ada);
    EXPECT_EQ(weft::hash(world, schema), weft::hash(saved, schema));
}

TEST_F(RulesInALoad, SeeAClashWithinTheSaveAndThenNothingHasChanged) {
    saved.spawn(Name{"Ada"});
    saved.spawn(Name{"Ada"});
    const Name* bob = &world.get<Name>(world.spawn(Name{"Bob"}));
    int calls = 0;
    world.validate<Name>(is_unique).detach();
    world.on_remove<Name>([&](Entity, const Name&) { ++calls; }).detach();
    world.connect<weft::Restored>([&](const weft::Restored&) { ++calls; }).detach();
    const std::uint64_t before = weft::hash(world, schema);
    EXPECT_TRUE(support::mentions(load().error().message, "for entity 1v1...a rule refused"));
    EXPECT_EQ(weft::hash(world, schema), before);
    EXPECT_EQ(&world.get<Name>(world.find("Bob")), bob);
    EXPECT_EQ(calls, 0);
    world = World{};
}

TEST_F(RulesInALoad, SeeLoadedEntitiesAndLinksThroughParametersAndACapturedWorld) {
    const Entity prey = saved.spawn(Level{3});
    saved.link<weft::ChildOf>(saved.spawn(Target{prey}), prey);
    const auto rule = [&](Entity own, const Target& target, weft::Query<const Level> levels,
                          weft::Links<weft::ChildOf> links) {
        return levels.contains(target.who) && links.target(own) == target.who && world.alive(target.who);
    };
    world.validate<Target>(rule).detach();
    EXPECT_TRUE(load());
}

TEST_F(RulesInALoad, SeeSavedResourcesAndThoseThatALoadKeeps) {
    saved.set_resource(Cap{9});
    saved.spawn(Level{7});
    world.set_resource(Cap{1});
    world.set_resource(Settings{8});
    const auto rule = [](const Level& level, Res<const Cap> cap, Res<const Settings> settings) {
        return level.number <= cap->most && level.number <= settings->most;
    };
    world.validate<Level>(rule).detach();
    EXPECT_TRUE(load());
    world.set_resource(Settings{6});
    EXPECT_FALSE(load());
    saved.remove_resource<Cap>();
    EXPECT_ERROR("There is no resource...Cap", load());
    EXPECT_EQ(world.resource<Cap>().most, 9);
}

}  // namespace
