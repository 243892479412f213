#include <save/game.hpp>

namespace game {
namespace {

using weft::ChildOf;
using weft::Entity;
using weft::Instance;
using weft::World;

constexpr std::string_view creatures = R"({
  "chief": {
    "extends": ["goblin", "cursed"],
    "components": {"position": {"y": 9}, "health": null, "target": {"entity": "hand/axe"}},
    "children": [
      {"name": "pet", "remove": true},
      {"name": "hand", "children": [{"name": "axe", "components": {"target": {"entity": "parent"}}}]},
      {"name": "guard", "extends": "goblin"}
    ]
  },
  "goblin": {
    "components": {"position": {"x": 1, "y": 2}, "health": {}, "target": {"entity": "pet"}},
    "children": [
      {"name": "pet", "components": {"target": {"entity": "root"}}, "links": {"follows": "hand"}},
      {"name": "hand", "components": {"player": {}}}
    ]
  },
  "cursed": {"components": {"poison": {"turns": 7}}}
})";

class Prefabs : public testing::Test {
protected:
    void SetUp() override { EXPECT_OK(prefabs.parse(creatures)); }

    Instance spawn(std::string_view name) { return weft::instantiate(world, prefabs.get(name)).value(); }
    Entity target_of(Entity entity) { return world.get<Target>(entity).entity; }

    weft::Prefabs prefabs{schema()};
    World world = make_world();
};

TEST_F(Prefabs, OverridesMayBeGivenById) {
    const Health weak{5};
    const std::vector<weft::UntypedValue> overrides{{weft::type_id<Health>(), &weak},
                                                    weft::type_id<Player>()};
    const Entity goblin = weft::instantiate_values(world, prefabs.get("goblin"), overrides)->root();
    EXPECT_EQ(world.get<Health>(goblin).points, 5);
    EXPECT_TRUE(world.has<Player>(goblin));

    const std::size_t before = world.size();
    const std::vector twice(2, overrides[0]);
    EXPECT_ERROR("given twice", weft::instantiate_values(world, prefabs.get("goblin"), twice));
    EXPECT_EQ(world.size(), before);
}

TEST_F(Prefabs, EachInstanceRefersToItsOwnEntities) {
    for (const Instance& goblin : {spawn("goblin"), spawn("goblin")}) {
        const Entity pet = goblin.find("pet");
        EXPECT_EQ(goblin.entities(), (std::vector{goblin.root(), pet, goblin.find("hand")}));
        EXPECT_EQ(target_of(goblin.root()), pet);
        EXPECT_EQ(target_of(pet), goblin.root());
        EXPECT_EQ(world.target<ChildOf>(pet), goblin.root());
        EXPECT_EQ(world.target<Follows>(pet), goblin.find("hand"));
        EXPECT_EQ(world.get<Health>(goblin.root()).points, 100);
        EXPECT_FALSE(goblin.find("tail"));
    }
}

TEST_F(Prefabs, ExtendsMergesFieldsAndChildren) {
    const Instance chief = spawn("chief");
    EXPECT_EQ(world.get<Position>(chief.root()).x, 1);
    EXPECT_EQ(world.get<Position>(chief.root()).y, 9);
    EXPECT_EQ(world.get<Poison>(chief.root()).turns, 7);
    EXPECT_FALSE(world.has<Health>(chief.root()));
    EXPECT_EQ(chief.entities().size(), 6U);
    EXPECT_TRUE(world.has<Player>(chief.find("hand")));
    EXPECT_EQ(world.target<ChildOf>(chief.find("hand")), chief.root());
    EXPECT_EQ(target_of(chief.root()), chief.find("axe"));
    EXPECT_EQ(target_of(chief.find("axe")), chief.find("hand"));
    // "root" meant the goblin where it was written.
    EXPECT_EQ(target_of(chief.find("guard/pet")), chief.find("guard"));
    EXPECT_EQ(world.target<Follows>(chief.find("pet")), chief.find("guard/hand"));
}

TEST_F(Prefabs, OverridesReplaceOrAddComponentsOfTheRoot) {
    const Entity hero = world.find("hero");
    const Instance goblin = weft::instantiate(world, prefabs.get("goblin"), Target{hero}, Poison{1}).value();
    EXPECT_EQ(target_of(goblin.root()), hero);
    EXPECT_EQ(world.get<Poison>(goblin.root()).turns, 1);
    EXPECT_EQ(target_of(goblin.find("pet")), goblin.root());
    EXPECT_REFUSED("empty", weft::instantiate(world, weft::Prefab{}, Player{}));
}

TEST_F(Prefabs, RuleRefusesAnInstanceAndNothingChanges) {
    const auto rule = world.validate<Player>([](const Player&) { return false; });
    EXPECT_REFUSED("Player", weft::instantiate(world, prefabs.get("chief")));
    EXPECT_EQ(differences(world, make_world()), "");
}

TEST_F(Prefabs, LaterFilesExtendEarlierOnesAndAFaultyFileAddsNothing) {
    EXPECT_REFUSED("Did you mean \"goblin\"?", prefabs.parse(R"({"a": {}, "b": {"extends": "gobiln"}})"));
    EXPECT_EQ(prefabs.try_get("a"), nullptr);
    EXPECT_OK(
        prefabs.parse(R"({"loner": {"extends": "goblin", "children": [{"name": "pet", "remove": true}]}})"));
    EXPECT_EQ(target_of(spawn("loner").root()), Entity{});
    EXPECT_EQ(prefabs.names(), (std::vector<std::string>{"chief", "cursed", "goblin", "loner"}));
    EXPECT_ERROR("no such prefab...\"chief\"?", prefabs.get("cheif"));
}

TEST_F(Prefabs, MistakesAreNamed) {
    const std::pair<const char*, const char*> cases[] = {
        {R"({"a": {"extends": "b"}, "b": {"extends": "a"}})", R"(at b.extends: ...cycle: "a" -> "b" -> "a")"},
        {R"({"a": {"children": [{"extends": "a"}]}})", "cycle"},
        {R"({"goblin": {}})", "earlier file"},
        {R"({"a": {"Components": {}}})", "Did you mean \"components\"?"},
        {R"({"a": {"components": {"helth": {}}}})", "Did you mean \"health\"?"},
        {R"({"a": {"components": {"player": null}}})", "Write {} for a tag"},
        {R"({"a": {"extends": "goblin", "links": {"follows": "pett"}}})", "Did you mean \"pet\"?"},
        {R"({"a": {"links": {"follows": "parent"}}})", "has no parent"},
        {R"({"a": {"links": {"weft.child_of": "self"}}})", "\"children\" instead"},
        {R"({"a": {"children": [{"name": "b"}, {"name": "b"}]}})", "two children"},
        {R"({"a": {"extends": "goblin", "children": [{"name": "Pet"}]}})",
         R"(at a.children[0].name: "Pet" is nearly the inherited child "pet")"},
        {R"({"a": {"children": [{"name": "b/c"}]}})", "cannot be the name"},
        {R"({"a": {"children": [{"name": "b", "remove": true}]}})", "no inherited child"},
        {R"({"a": {"children": [{"extends": "goblin"}, {"extends": "goblin"}], "links": {"follows": "pet"}}})",
         "2 children are called \"pet\""},
        {R"({"a": {"extends": "goblin", "children": [{"name": "pet", "remove": true, "links": {}}]}})",
         "nothing else"},
        {R"({"weft_save": 1})", "load_as_prefab"},
    };
    for (const auto& [text, message] : cases) EXPECT_REFUSED(message, prefabs.parse(text)) << text;
}

TEST_F(Prefabs, PathNamesTheChildFromTheRootOrElseTheOnlyOneThatEndsSo) {
    EXPECT_OK(prefabs.parse(R"({"tree": {"children": [
        {"name": "b", "children": [{"name": "a", "children": [{"name": "b"}, {"name": "c"}]}, {"name": "c"}]},
        {"children": [{"name": "d"}, {"name": "a"}]},
        {"name": "a", "children": [{"name": "b"}, {"name": "c", "children": [{"name": "e"}]}]}]}})"));
    const Instance tree = spawn("tree");
    const std::pair<const char*, std::size_t> found[] = {
        {"b", 1}, {"b/a", 2},  {"b/a/b", 3}, {"b/a/c", 4}, {"b/c", 5},  {"d", 7},
        {"a", 9}, {"a/b", 10}, {"a/c", 11},  {"e", 12},    {"c/e", 12}, {"a/c/e", 12}};
    for (const auto& [path, index] : found) EXPECT_EQ(tree.find(path), tree.entities().at(index)) << path;
    for (const char* path : {"c", "", "a/", "b/b", "a/e", "b/a/c/e", "z/a", "0"})
        EXPECT_FALSE(tree.find(path)) << path;
}

}  // namespace

struct Holds {};

}  // namespace game

template <>
inline constexpr weft::LinkTraits weft::link_traits<game::Holds>{.acyclic = true};

namespace game {
namespace {

TEST(PrefabLinks, CycleOfAnAcyclicKindIsRefusedWhenTheFileIsRead) {
    weft::Schema holding;
    holding.link<Holds>("holds");
    weft::Prefabs prefabs{holding};
    EXPECT_REFUSED("\"holds\" form a cycle", prefabs.parse(R"({"a": {"links": {"holds": "b"},
        "children": [{"name": "b", "links": {"holds": "root"}}]}})"));
    EXPECT_OK(prefabs.parse(R"({"a": {"children": [{"name": "b", "links": {"holds": "root"}},
        {"links": {"holds": "b"}}]}})"));
}

TEST(Scenes, HandleThatPointsOutsideBecomesNullAndNeverAStranger) {
    World from;
    const Entity outside = from.spawn(Player{});
    const Entity parent = from.spawn(Target{outside});
    const Entity child = from.spawn(Target{parent}, Texture{});
    from.link<ChildOf>(child, parent);
    from.link<Follows>(parent, outside);

    World to = make_world();
    ASSERT_TRUE(to.alive(outside));
    const Instance copy = weft::copy_entities(from, to, schema(), {&parent, 1}).value();
    EXPECT_EQ(copy.entities().size(), 2U);
    EXPECT_EQ(to.get<Target>(copy.root()).entity, Entity{});
    EXPECT_EQ(to.target<Follows>(copy.root()), Entity{});
    EXPECT_EQ(to.get<Target>(copy.copy_of(child)).entity, copy.root());
    EXPECT_EQ(to.target<ChildOf>(copy.copy_of(child)), copy.root());
    EXPECT_EQ(copy.copy_of(outside), Entity{});
}

TEST(Scenes, HookThatFollowsAHandleFindsItRemapped) {
    World from;
    const Entity hunter = from.spawn(Target{});
    from.set(hunter, Target{from.spawn(Position{42, 0})});
    World to = make_world();
    float seen = 0;
    const auto hook = to.on_add<Target>(
        [&](Entity, Target& target, const World& world) { seen = world.get<Position>(target.entity).x; });
    EXPECT_OK(weft::instantiate(to, weft::make_prefab(from, schema())));
    EXPECT_EQ(seen, 42);
}

TEST(Scenes, SaveOfEitherFormatMergesIntoALiveWorld) {
    World world = make_world();
    const Entity hero = world.find("hero");
    for (const char* path : {"format-1/world.json", "format-1/world.weft"}) {
        const Instance scene = weft::instantiate(world, weft::load_as_prefab(schema(), path).value()).value();
        const Entity twin = scene.copy_of(hero);
        EXPECT_NE(twin, hero);
        ASSERT_EQ(world.sources<Follows>(twin).size(), 2U);
        // The rat was linked before the wolf, though it was spawned after.
        EXPECT_EQ(world.get<Position>(*world.sources<Follows>(twin).begin()).x, 6);
    }
    EXPECT_EQ(world.size(), 18U);
}

TEST(Scenes, CopyingNeedsLivingEntitiesAndListedTypes) {
    World world;
    const Entity entity = world.spawn(Holds{});
    EXPECT_ERROR("make_prefab()...Holds", weft::make_prefab(world, schema()));
    world.despawn(entity);
    EXPECT_ERROR("0v1 is not alive", weft::make_prefab(world, schema(), {&entity, 1}));
}

}  // namespace
}  // namespace game
