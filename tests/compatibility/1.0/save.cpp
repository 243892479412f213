// weft::save.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weft/save.hpp>

#include "check.hpp"

namespace proof {
namespace {

using weft::Schema;

enum class Team { red, blue };
WEFT_ENUM(Team, red, blue);

class Even {
public:
    Even() = default;
    explicit Even(int number) : half_(number / 2) {}
    [[nodiscard]] int number() const { return half_ * 2; }
    friend bool operator==(const Even&, const Even&) = default;

private:
    int half_ = 0;
};
int to_number(const Even& even) {
    return even.number();
}
weft::Result<Even> to_even(int number) {
    if (number % 2 != 0) return weft::Error{"it is odd"};
    return Even{number};
}
WEFT_CONVERT(Even, to_number, to_even);

struct Everything {
    bool flag = false;
    std::uint64_t big = 0;
    double real = 0;
    Team team = Team::red;
    std::string text{};
    Entity owner{};
    Even even{};
    std::array<std::int8_t, 2> pair{};
    std::vector<float> list{};
    std::optional<int> maybe{};
    std::map<std::string, int> table{};

    friend bool operator==(const Everything&, const Everything&) = default;
};
WEFT_FIELDS(Everything, flag, big, real, team, text, owner, even, pair, list, maybe, table);

Schema game_schema() {
    Schema schema;
    schema.component<Position>("position");
    schema.component<Health>("health");
    schema.component<Everything>("everything");
    schema.resource<Score>("score");
    schema.event<Hit>("hit");
    schema.local<int>("count");
    schema.link<Follows>("follows");
    schema.skip<Frozen>();
    schema.skip(weft::type_id<Player>());
    return schema;
}

CASE(a_world_survives_each_format) {
    const Schema original = game_schema();
    Schema schema;
    schema = Schema{original};
    World world;
    const Entity owner = world.spawn(weft::Name{"owner"}, Health{3}, Frozen{});
    const Everything all{true, ~0ULL, 0.1, Team::blue, "é", owner, Even{4}, {1, -2}, {1.5F}, 7, {{"a", 1}}};
    const Entity thing = world.spawn(all);
    world.link<Follows>(thing, owner);
    world.set_resource(Score{9});
    world.send(Hit{2});

    const auto arrives = [&](const auto& load) {
        World other;
        return load(other) && other.get<Everything>(thing) == all && other.target<Follows>(thing) == owner &&
               !other.has<Frozen>(owner) && weft::hash(other, schema) == weft::hash(world, schema);
    };
    const std::string text = weft::to_json(world, schema);
    const std::vector<std::byte> bytes = weft::to_binary(world, schema);
    CHECK(arrives([&](World& other) { return weft::from_json(other, schema, text); }));
    CHECK(arrives([&](World& other) { return weft::from_binary(other, schema, bytes); }));
    for (const std::filesystem::path path : {"compatibility.json", "compatibility.weft"}) {
        CHECK(weft::save_file(world, schema, path));
        CHECK(arrives([&](World& other) { return weft::load_file(other, schema, path); }));
        CHECK(weft::load_as_prefab(schema, path)->size() == 2);
        std::filesystem::remove(path);
        CHECK(!weft::load_file(world, schema, path) && world.size() == 2);
    }
    CHECK_MISUSE(weft::to_json(world, Schema{}));
}

struct OldHealth {
    int percent = 0;
};
WEFT_FIELDS(OldHealth, percent);

CASE(an_older_save_is_brought_up_to_date) {
    Schema schema;
    Schema::Entry health = schema.component<Health>("health");
    health.version(2).formerly("life").migrate<OldHealth>(
        1, [](OldHealth old) { return Health{old.percent * 2}; });
    schema.component<Position>("position");
    schema.rename_field<Position>("left", "x");
    schema.drop_field<Position>("z");
    schema.drop("luck");

    World world;
    const weft::Result<> loaded = weft::from_json(world, schema, R"({
        "weft_save": 1,
        "versions": {"component": {"life": 1}},
        "entities": [{"id": "0v1", "components": {
            "weft.name": "hero", "life": {"percent": 21}, "position": {"left": 5, "z": 1}, "luck": {}}}]
    })");
    loaded.value();
    const Entity hero = world.find("hero");
    CHECK(world.get<Health>(hero).points == 42 && world.get<Position>(hero).x == 5);
}

CASE(options_govern_a_read) {
    constexpr weft::LoadLimits limits{};
    static_assert(limits.max_bytes >= 1U << 30U && limits.max_memory >= 1U << 31U && limits.max_depth >= 128);
    static_assert(limits.max_entities >= 1U << 24U && limits.max_prefab_entities >= 250'000);
    static_assert(limits.max_unlisted_slots >= 1U << 20U);

    const std::string text = R"({"x": 1, "depth": 2})";
    const weft::Result<Position> strict = weft::parse_definitions<Position>(text, {.source = "level 1"});
    CHECK(!strict && strict.error().message.find("level 1") != std::string::npos);

    std::vector<std::string> unknown;
    weft::LoadOptions options{.unknown = &unknown};
    CHECK(weft::parse_definitions<Position>(text, options)->x == 1 && unknown.size() == 1);
    options.limits.max_bytes = 4;
    CHECK(!weft::parse_definitions<Position>(text, options));

    CHECK(weft::parse_definitions<Team>(R"("blue")").value() == Team::blue);
    CHECK(weft::parse_definitions<Even>("4") && !weft::parse_definitions<Even>("3"));
}

CASE(prefabs_and_definitions_come_from_files) {
    const std::filesystem::path folder = DATA_FOLDER;
    CHECK(weft::load_definitions<std::map<std::string, Hit>>(folder / "weapons.json")->at("axe").damage == 7);

    weft::Prefabs loaded{game_schema()};
    loaded.load(folder / "ships.json").value();
    weft::Prefabs prefabs{std::move(loaded)};
    prefabs.parse(R"({"cruiser": {"extends": "ship", "components": {"health": {"points": 50}}}})").value();
    loaded = std::move(prefabs);
    CHECK(loaded.names() == std::vector<std::string>{"cruiser", "ship"} && !loaded.try_get("raft"));
    CHECK_MISUSE(loaded.get("raft"));

    weft::Prefab prefab;
    CHECK(prefab.size() == 0);
    prefab = weft::Prefab{loaded.get("cruiser")};
    World world;
    const weft::Instance ship = weft::instantiate(world, prefab, Position{8, 3}).value();
    const Entity gun = ship.find("gun");
    CHECK(ship.entities() == Entities{ship.root(), gun} && world.target<ChildOf>(gun) == ship.root());
    CHECK(world.get<Health>(ship.root()).points == 50 && world.get<Position>(ship.root()).x == 8);
    CHECK(world.get<Everything>(gun).owner == ship.root() && world.target<Follows>(gun) == ship.root());
    CHECK(weft::instantiate(world, prefab).value().entities().size() == 2);
}

CASE(entities_are_copied_between_worlds) {
    const Schema schema = game_schema();
    World from;
    const Entity outsider = from.spawn();
    const Entities parent{from.spawn(Health{4})};
    const Entity child = from.spawn(Everything{.owner = outsider});
    from.link<ChildOf>(child, parent[0]);
    CHECK(weft::make_prefab(from, schema).size() == 3 && weft::make_prefab(from, schema, parent).size() == 2);

    World to;
    const weft::Instance copy = *weft::copy_entities(from, to, schema, parent);
    CHECK(to.get<Health>(copy.root()).points == 4 && !to.get<Everything>(copy.copy_of(child)).owner);
    CHECK(!copy.copy_of(outsider));
}

CASE(differences_are_named) {
    const Schema schema = game_schema();
    World left;
    World right;
    const Entity entity = left.spawn(Position{1, 2});
    right.spawn(Position{1, 2});
    CHECK(weft::diff(left, right, schema).empty());
    CHECK(weft::hash_by_type(left, schema) == weft::hash_by_type(right, schema));

    right.set(entity, Position{3, 4});
    const std::vector<weft::Difference> found = weft::diff(left, right, schema, 1);
    const weft::Difference& first = found.at(0);
    CHECK(found.size() == 1 && first.entity == entity && first.type == "position" && first.field == "x");
    CHECK(std::stod(first.left) == 1 && std::stod(first.right) == 3 && !weft::to_string(first).empty());

    const std::vector<weft::TypeHash> ours = weft::hash_by_type(left, schema);
    const std::vector<weft::TypeHash> theirs = weft::hash_by_type(right, schema);
    for (std::size_t i = 0; i < ours.size(); ++i) {
        CHECK((ours[i] == theirs.at(i)) == (ours[i].name != "component position"));
        CHECK((ours[i] == theirs.at(i)) == (ours[i].hash == theirs.at(i).hash));
    }
    CHECK(weft::hash(left, schema) != weft::hash(right, schema));
}

void count(weft::Local<int> runs, Res<Score> score) {
    score->value = ++*runs;
}

CASE(a_renamed_system_keeps_its_state) {
    const Schema schema = game_schema();
    World world;
    world.set_resource(Score{});
    weft::Schedule before;
    before.add<count>(weft::stage::fixed_update);
    before.step(world);

    World loaded;
    weft::from_json(loaded, schema, weft::to_json(world, schema)).value();
    weft::Schedule after;
    after.add<count>(weft::stage::fixed_update).name("tally").formerly("count");
    after.step(loaded);
    CHECK(loaded.resource<Score>().value == 2);
}

CASE(a_system_that_does_not_repeat_is_named) {
    const Schema schema = game_schema();
    World world;
    world.set_resource(Score{});
    weft::Schedule schedule;
    schedule.add<count>(weft::stage::fixed_update);
    CHECK(!weft::check_replay(world, schedule, schema, 2) && world.resource<Score>().value == 2);

    int captured = 0;
    schedule.add(weft::stage::fixed_update, [&](Res<Score> score) { score->value = ++captured; })
        .name("cheat");
    const weft::Divergence found = weft::check_replay(world, schedule, schema).value();
    CHECK(found.tick == 3 && found.system == "cheat" && found.differences.at(0).type == "score");
    CHECK(!weft::to_string(found).empty());
}

}  // namespace
}  // namespace proof
