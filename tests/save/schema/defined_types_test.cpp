// Types that are made at run time are the equals of C++ ones in saves, hashes, diffs, prefabs and migrations.

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include <support/errors.hpp>
#include <weft/save.hpp>

namespace twins {

enum class Team : std::int8_t { wild = -1, red, blue };
WEFT_ENUM(Team, wild, red, blue);

struct Spot {
    std::array<float, 2> at{};
};
WEFT_FIELDS(Spot, at);

struct Unit {
    bool awake = false;
    std::int32_t points = 100;
    Team team = Team::red;
    weft::Entity target{};
    std::array<Spot, 2> route{};
    std::array<float, 2> heading{};
};
WEFT_FIELDS(Unit, awake, points, team, target, route, heading);

struct Label {
    std::string text;
    weft::Name owner;
};
WEFT_FIELDS(Label, text, owner);

struct Marked {};
struct Owns {};

}  // namespace twins

template <>
inline constexpr weft::Traits weft::traits<twins::Unit>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<twins::Label>{.sparse = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<twins::Owns>{.despawn_sources = true};

namespace twins {
namespace {

using weft::Entity;
using weft::field_type;
using weft::TypeId;
using weft::Value;
using weft::World;

/// The game in C++ types.
struct Compiled {
    Compiled() {
        schema.component<Spot>("spot");
        schema.component<Unit>("unit");
        schema.component<Label>("label");
        schema.component<Marked>("marked");
        schema.resource<Spot>("home");
        schema.event<Unit>("report");
        schema.local<Spot>("memory");
        schema.link<Owns>("owns");
        schedule
            .add(weft::stage::update,
                 [](weft::EventReader<Unit> reports, weft::Local<Spot> memory) {
                     for (const Unit& report : reports) memory->at[1] += static_cast<float>(report.points);
                 })
            .name("listen");
    }

    World world;
    weft::Schema schema;
    weft::Schedule schedule;
};

/// The same game in run-time types.
struct Defined {
    Defined() {
        schema.component(spot, "spot");
        schema.component(unit, "unit");
        schema.component(label, "label");
        schema.component(marked, "marked");
        schema.resource(spot, "home");
        schema.event(unit, "report");
        schema.local(spot, "memory");
        schema.link(owns, "owns");
        const auto listen = [spot_id = spot, unit_id = unit](const weft::UntypedContext& context) {
            const Value sum = Value{spot_id, context.local(spot_id)}["at"][1];
            for (auto reports = context.events(unit_id); const void* report = reports.next();)
                sum.set(sum.as<float>() + weft::ConstValue{unit_id, report}["points"].as<float>());
        };
        schedule.add(weft::stage::update, {.reads_events = {unit}, .locals = {spot}}, listen).name("listen");
    }

    World world;
    weft::Schema schema;
    weft::Schedule schedule;
    std::int32_t full = 100;
    TypeId spot = world.define_type({.name = "Spot", .fields = {{"at", field_type<float>(), 2}}});
    TypeId unit = world.define_type(
        {.name = "Unit",
         .traits = {.tracked = true},
         .fields = {{"awake", field_type<bool>()},
                    {"points", field_type<std::int32_t>(), 0, &full},
                    {"team", field_type<std::int8_t>(), 0, nullptr, {{"wild", -1}, {"red", 0}, {"blue", 1}}},
                    {"target", field_type<Entity>()},
                    {"route", spot, 2},
                    {"heading", field_type<float>(), 2}}});
    TypeId label = world.define_type(
        {.name = "Label",
         .traits = {.sparse = true},
         .fields = {{"text", field_type<std::string>()}, {"owner", field_type<weft::Name>()}}});
    TypeId marked = world.define_type({.name = "Marked"});
    TypeId owns = world.define_type({.name = "Owns", .link_traits = {.despawn_sources = true}});
};

/// Plays both games with the same random operations.
class Twins {
public:
    explicit Twins(std::uint64_t seed) : random_(seed) {}

    void step() {
        const Entity one = pick();
        const Entity other = pick();
        const auto number = static_cast<std::int32_t>(below(1000));
        switch (below(14)) {
            case 0:
            case 1:
                ASSERT_EQ(a_.spawn(Unit{}, Spot{}), b_.spawn_values({defined.unit, defined.spot}));
                break;
            case 2:
                a_.despawn(one);
                b_.despawn(one);
                break;
            case 3:
            case 4:
                if (a_.has<Unit>(one)) command(one, other, number);
                break;
            case 5:
                write_label(one, std::string(below(40), 'x'));
                break;
            case 6:
                a_.set(one, Marked{});
                b_.set_values(one, {defined.marked});
                break;
            case 7:
                ASSERT_EQ(a_.remove<Unit>(one), b_.remove(one, defined.unit));
                ASSERT_EQ(a_.remove<Label>(other), b_.remove(other, defined.label));
                break;
            case 8:
                if (one != other) a_.link<Owns>(one, other);
                if (one != other) b_.link(one, other, defined.owns);
                break;
            case 9:
                a_.send(Unit{});
                b_.send({defined.unit});
                a_.set_resource(Spot{{0, static_cast<float>(number)}});
                Value{defined.spot, b_.set_resource({defined.spot})}["at"][1].set(number);
                break;
            case 10:
                compiled.schedule.run(a_, 0.25);
                defined.schedule.run(b_, 0.25);
                break;
            case 11:
                ASSERT_EQ(copy(a_, compiled.schema, one), copy(b_, defined.schema, one));
                break;
            case 12:
                rewind_or_remember();
                break;
            default:
                swap_saves(number % 2 == 0);
        }
    }

    Compiled compiled;
    Defined defined;

private:
    std::size_t below(std::size_t end) { return static_cast<std::size_t>(random_() % end); }

    Entity pick() {
        std::vector<Entity> living;
        a_.query<Entity>().each([&](Entity entity) { living.push_back(entity); });
        if (!living.empty()) return living[below(living.size())];
        b_.spawn();
        return a_.spawn();
    }

    void command(Entity entity, Entity target, std::int32_t number) {
        Unit unit = a_.get<const Unit>(entity);
        unit.awake = true;
        unit.points = number;
        unit.team = Team::wild;
        unit.target = target;
        unit.route[1].at[0] = static_cast<float>(number);
        a_.set(entity, unit);
        b_.edit(entity, defined.unit, [&](const Value& value) {
            value["awake"].set(true);
            value["points"].set(number);
            value["team"].set("wild");
            value["target"].set(target);
            value["route"][1]["at"][0].set(number);
        });
    }

    void write_label(Entity entity, const std::string& text) {
        a_.set(entity, Label{text, {}});
        b_.set_values(entity, {defined.label});
        b_.edit(entity, defined.label, [&](const Value& value) { value["text"].set(text); });
    }

    static Entity copy(World& world, const weft::Schema& schema, Entity entity) {
        return weft::instantiate(world, weft::make_prefab(world, schema, {&entity, 1})).value().root();
    }

    void rewind_or_remember() {
        if (past_a_.empty() || below(2) == 0) {
            a_.snapshot(past_a_);
            b_.snapshot(past_b_);
        } else {
            a_.restore(past_a_);
            b_.restore(past_b_);
        }
    }

    /// Each game loads the other's save.
    void swap_saves(bool as_json) {
        if (as_json) {
            const std::string text = weft::to_json(a_, compiled.schema);
            weft::from_json(a_, compiled.schema, weft::to_json(b_, defined.schema)).value();
            weft::from_json(b_, defined.schema, text).value();
        } else {
            const std::vector<std::byte> bytes = weft::to_binary(a_, compiled.schema);
            weft::from_binary(a_, compiled.schema, weft::to_binary(b_, defined.schema)).value();
            weft::from_binary(b_, defined.schema, bytes).value();
        }
    }

    std::mt19937_64 random_;
    World& a_ = compiled.world;
    World& b_ = defined.world;
    weft::Snapshot past_a_;
    weft::Snapshot past_b_;
};

TEST(DefinedTypesInSaves, GiveTheSavesAndHashesOfCppTypesUnderTheSameRandomOperations) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        Twins twins{seed};
        const auto& [a, b] = std::tie(twins.compiled, twins.defined);
        for (int step = 0; step < 150; ++step) {
            SCOPED_TRACE(testing::Message{} << "seed " << seed << ", step " << step);
            ASSERT_NO_FATAL_FAILURE(twins.step());
            ASSERT_EQ(weft::to_json(a.world, a.schema), weft::to_json(b.world, b.schema));
            ASSERT_EQ(weft::to_binary(a.world, a.schema), weft::to_binary(b.world, b.schema));
            ASSERT_EQ(weft::hash(a.world, a.schema), weft::hash(b.world, b.schema));
        }
    }
}

TEST(DefinedTypesInSaves, LoadIntoAWorldThatHasNotDefinedThemAndOutliveTheSchema) {
    Compiled game;
    const Entity hero = game.world.spawn(Unit{.points = 7}, Label{std::string(50, 'h'), {}});
    game.world.link<Owns>(game.world.spawn(Marked{}), hero);
    game.world.set_resource(Spot{});
    game.schedule.run(game.world, 1);
    World world;
    {
        const weft::Schema schema = Defined{}.schema;
        weft::from_binary(world, schema, weft::to_binary(game.world, game.schema)).value();
    }
    EXPECT_EQ(world.value(hero, world.find_type("Unit"))["points"].as<int>(), 7);
    EXPECT_TRUE(world.find_type("Owns").link_traits().despawn_sources);
    EXPECT_EQ(weft::hash(world, Defined{}.schema), weft::hash(game.world, game.schema));
}

TEST(DefinedTypesInSaves, AreWrittenAsTheManualSays) {
    World world;
    const float top_speed = 4;
    const weft::TypeId rider = world.define_type(
        {.name = "Rider",
         .fields = {
             {"position", weft::field_type<float>(), 2},
             {.name = "speed", .type = weft::field_type<float>(), .default_value = &top_speed},
             {.name = "gait", .type = weft::field_type<int>(), .enumerators = {{"walk", 0}, {"trot", 1}}},
             {"horse", weft::field_type<weft::Entity>()}}});
    weft::Schema schema;
    schema.component(rider, "rider");
    world.spawn_values({rider});
    EXPECT_TRUE(
        support::mentions(weft::to_json(world, schema),
                          R"("rider": {"position": [0, 0], "speed": 4, "gait": "walk", "horse": null})"));
}

TEST(DefinedTypesInSaves, AreKeptByAWorldThatOnlyHasAReaderOfThem) {
    World world;
    weft::from_json(world, Defined{}.schema, R"({"weft_save": 2,
        "systems": [{"name": "listen", "readers": [{"event": "report"}]}]})")
        .value();
    EXPECT_TRUE(world.find_type("Unit"));
}

TEST(DefinedTypesInSaves, AreDiffedByField) {
    Defined left;
    Defined right;
    left.world.spawn_values({left.unit});
    right.world.edit(right.world.spawn_values({right.unit}), right.unit,
                     [](const Value& unit) { unit["team"].set("blue"); });
    const std::vector<weft::Difference> found = weft::diff(left.world, right.world, left.schema);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(to_string(found[0]), R"(0v1 unit.team: "red" vs "blue")");
}

TEST(DefinedTypesInSaves, AreKeptAliveByAPrefab) {
    weft::Prefab prefab;
    {
        weft::Prefabs prefabs{Defined{}.schema};
        prefabs
            .parse(R"({"knight": {"components": {"unit": {"team": "blue", "target": "squire"}},
                                  "children": [{"name": "squire"}], "links": {"owns": "squire"}}})")
            .value();
        prefab = prefabs.get("knight");
    }
    World world;
    const weft::Instance knight = weft::instantiate(world, prefab).value();
    prefab = {};
    const weft::ConstValue unit = world.value(knight.root(), world.find_type("Unit"));
    EXPECT_EQ(unit["points"].as<int>(), 100);
    EXPECT_EQ(unit["target"].as<Entity>(), knight.find("squire"));
    EXPECT_EQ(world.target(knight.root(), world.find_type("Owns")), knight.find("squire"));
}

TEST(DefinedTypesInSaves, AreRenamedDroppedAndMigrated) {
    World old_world;
    const std::int32_t half = 50;
    const TypeId old = old_world.define_type(
        {.name = "Old",
         .fields = {{"percent", field_type<std::int32_t>(), 0, &half}, {"luck", field_type<bool>()}}});
    const Entity hero = old_world.spawn_values({old});
    weft::Schema before;
    before.component(old, "health");
    const std::vector<std::byte> save = weft::to_binary(old_world, before);

    World world;
    const weft::TypeDefinition definition{.name = "Health", .fields = {{"points", field_type<double>()}}};
    const TypeId health = world.define_type(definition);
    weft::Schema renaming;
    renaming.component(health, "health");
    renaming.rename_field(health, "percent", "points");
    EXPECT_FALSE(weft::from_binary(world, renaming, save));
    // Another world's id of the same type serves as well.
    renaming.drop_field(World{}.define_type(definition), "luck");
    weft::from_binary(world, renaming, save).value();
    EXPECT_EQ(world.value(hero, health)["points"].as<double>(), 50);

    weft::Schema migrating;
    migrating.component(health, "health").version(2).migrate(1, old, health, [=](const void* from, void* to) {
        Value{health, to}["points"].set(weft::ConstValue{old, from}["percent"].as<double>() / 100);
    });
    old_world = World{};
    before = {};
    weft::from_binary(world, migrating, save).value();
    EXPECT_EQ(world.value(hero, health)["points"].as<double>(), 0.5);
}

TEST(DefinedTypesInSaves, AreNeverTakenForANamesakeWithOtherFields) {
    const Defined game;
    World world;
    const TypeId other = world.define_type({.name = "Spot", .fields = {{"at", field_type<Entity>()}}});
    const Entity kept = world.spawn_values({other});
    EXPECT_ERROR("component<Spot>...same definition", static_cast<void>(weft::hash(world, game.schema)));
    const char* text = R"({"weft_save": 2, "entities": [{"components": {"spot": {}}}, {}]})";
    EXPECT_ERROR("disagree on Spot", static_cast<void>(weft::from_json(world, game.schema, text)));
    EXPECT_TRUE(world.size() == 1 && world.has(kept, other));
}

TEST(DefinedTypesInSaves, CanBeSkippedAfterBeingListed) {
    Defined game;
    game.world.spawn_values({game.spot});
    game.world.set_resource({game.spot});
    game.schema.skip(game.spot);
    const std::string text = weft::to_json(game.world, game.schema);
    EXPECT_EQ(text.find("spot"), std::string::npos);
    weft::from_json(game.world, game.schema, text).value();
    EXPECT_NE(game.world.try_resource(game.spot), nullptr);
}

TEST(DefinedTypesInSaves, AreRefusedByASchemaIfNoFileCouldHoldThem) {
    World world;
    weft::Schema schema;
    EXPECT_ERROR("Bytes has no description...Define it with fields",
                 schema.component(world.define_type({"Bytes", 4}), "bytes"));
    EXPECT_ERROR(
        "cannot hold the name",
        schema.component(world.define_type({.name = "A", .fields = {{"a\nb", field_type<int>()}}}), "a"));
    weft::TypeDefinition wide{"Wide"};
    for (int i = 0; i <= 4096; ++i) wide.fields.push_back({std::to_string(i), field_type<int>()});
    EXPECT_ERROR("more members", schema.component(world.define_type(wide), "wide"));
}

}  // namespace
}  // namespace twins
