#include <bit>
#include <cstring>
#include <limits>
#include <memory>

#include <glm/vec3.hpp>

#include "game.hpp"

WEFT_FIELDS(glm::vec3, x, y, z);

namespace game {
namespace {

using weft::Entity;
using weft::World;

struct Floats {
    std::vector<float> narrow;
    std::vector<double> wide;
};
WEFT_FIELDS(Floats, narrow, wide);

struct Branch {
    std::string label;
    std::vector<Branch> branches;
    bool operator==(const Branch&) const = default;
};
WEFT_FIELDS(Branch, label, branches);

struct Oddments {
    std::int64_t lowest = 0;
    std::uint64_t highest = 0;
    std::vector<std::string> texts;
    std::map<std::string, int> by_bytes;
    std::map<std::int64_t, Team> by_number;
    std::map<Team, std::vector<bool>> by_team;
    std::map<Entity, char> by_entity;
    std::vector<std::optional<std::optional<int>>> maybes;
    std::vector<std::optional<Entity>> handles;
    short grid[2][2]{};
    Branch tree;
    bool operator==(const Oddments&) const = default;
};
WEFT_FIELDS(Oddments, lowest, highest, texts, by_bytes, by_number, by_team, by_entity, maybes, handles, grid,
            tree);

struct Body {
    glm::vec3 place{};
};
WEFT_FIELDS(Body, place);

struct Boxed {
    std::unique_ptr<int> number;
};
int unbox(const Boxed& boxed) {
    return *boxed.number;
}
weft::Result<Boxed> box(int number) {
    if (number < 0) return weft::Error{"a box cannot be negative."};
    return Boxed{std::make_unique<int>(number)};
}
WEFT_CONVERT(Boxed, unbox, box);

class RoundTrip : public EachFormat {
protected:
    /// What becomes of a component in a save and a load.
    template <class T>
    static T through_a_save(T value) {
        weft::Schema schema;
        schema.component<T>("value");
        World from;
        World to;
        const Entity entity = from.spawn(std::move(value));
        transfer(GetParam(), from, schema, to, schema).value();
        return std::move(to.get<T>(entity));
    }

    static weft::Result<> copy(const World& from, World& to, const weft::Schema& with = schema()) {
        return transfer(GetParam(), from, with, to, with);
    }
};
INSTANTIATE_TEST_SUITE_P(Saves, RoundTrip, testing::Bool(), EachFormat::name);

TEST_P(RoundTrip, LoadedWorldContinuesExactlyAsTheSavedOne) {
    World saved = make_world();
    World loaded;
    loaded.spawn(Poison{}, Bag{}, Target{});
    EXPECT_OK(copy(saved, loaded));
    EXPECT_EQ(loaded.get<Bag>(loaded.find("hero")).items.at("épée"), 2);
    weft::Schedule schedule = make_schedule();
    for (int step = 0; step < 5; ++step) {
        EXPECT_EQ(differences(saved, loaded), "");
        EXPECT_EQ(weft::hash(saved, schema()), weft::hash(loaded, schema()));
        schedule.step(saved);
        schedule.step(loaded);
    }
    EXPECT_EQ(saved.resource<Score>().points, loaded.resource<Score>().points);
}

TEST_P(RoundTrip, SpawningInBothWorldsGivesTheSameHandles) {
    World saved = make_world();
    World loaded;
    EXPECT_OK(copy(saved, loaded));
    for (int i = 0; i < 5; ++i) EXPECT_EQ(saved.spawn(), loaded.spawn());
}

TEST_P(RoundTrip, RetiredSlotsStayRetired) {
    World saved;
    EXPECT_OK(weft::from_json(saved, schema(), R"({"weft_save": 1, "entities": [{"id": "0v4294967295"}]})"));
    saved.despawn(Entity::from_bits(0xFFFFFFFFULL << 32U));
    World loaded;
    EXPECT_OK(copy(saved, loaded));
    EXPECT_EQ(to_string(loaded.spawn()), "1v1");
}

TEST_P(RoundTrip, EmptyWorldReplacesAFullOne) {
    World world = make_world();
    EXPECT_OK(copy(World{}, world));
    EXPECT_EQ(world.size(), 0U);
    EXPECT_EQ(differences(world, World{}), "");
}

TEST_P(RoundTrip, FloatsKeepEveryBit) {
    // Zeros, the extremes, infinities, NaNs, and a float that goes wrong if it is parsed as a double first.
    std::vector<std::uint32_t> narrow{0,          0x80000000, 1,          0x7F7FFFFF,
                                      0xFF800000, 0x7FC00000, 0xFFA00001, 0x15AE43FD};
    std::vector<std::uint64_t> wide{1ULL << 63U, 1, 0x7FEFFFFFFFFFFFFF, 0x7FF0000000000000,
                                    0xFFF0000000000001};
    weft::Random random{1};
    while (wide.size() < 500) {
        wide.push_back(random.next());
        wide.push_back(std::bit_cast<std::uint64_t>(static_cast<double>(random.next() >> random.below(20U))));
        narrow.push_back(static_cast<std::uint32_t>(random.next()));
    }
    Floats given{std::vector<float>(narrow.size()), std::vector<double>(wide.size())};
    std::memcpy(given.narrow.data(), narrow.data(), 4 * narrow.size());
    std::memcpy(given.wide.data(), wide.data(), 8 * wide.size());
    const Floats got = through_a_save(given);
    ASSERT_EQ(got.narrow.size() + got.wide.size(), narrow.size() + wide.size());
    EXPECT_EQ(std::memcmp(got.narrow.data(), narrow.data(), 4 * narrow.size()), 0);
    EXPECT_EQ(std::memcmp(got.wide.data(), wide.data(), 8 * wide.size()), 0);
}

TEST_P(RoundTrip, EveryKindOfFieldSurvives) {
    using namespace std::string_literals;
    constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
    const Oddments given{
        .lowest = lowest,
        .highest = ~0ULL,
        .texts = {"", "a\0b"s, "\"\\\n\x1F\x7F", "\xFF\xC0\x80", "😀", "nan", "/* ,] */ // ,}"},
        .by_bytes = {{"\xFF", 1}, {"hex", 2}},
        .by_number = {{lowest, Team::wild}, {5, Team{77}}},
        .by_team = {{Team::red, {true, false, true}}, {Team{9}, {}}},
        .by_entity = {{Entity{}, 'a'}, {Entity::from_bits(12), '\xFE'}},
        .maybes = {std::nullopt, std::optional<int>{}, 3},
        .handles = {std::nullopt, Entity{}, Entity::from_bits(~0ULL)},
        .grid = {{1, -2}, {3, 4}},
        .tree = {"trunk", {{"bough", {{"twig", {}}}}}},
    };
    EXPECT_TRUE(through_a_save(given) == given);
    EXPECT_EQ(through_a_save(Team::wild), Team::wild);
}

TEST_P(RoundTrip, TypesOfOtherLibrariesCanBeDescribed) {
    EXPECT_TRUE(through_a_save(Body{{1, 2, 3}}).place == glm::vec3(1, 2, 3));
}

TEST_P(RoundTrip, ConversionCarriesATypeThatCannotBeCopiedAndMayRefuse) {
    EXPECT_EQ(*through_a_save(*box(4)).number, 4);
    EXPECT_ERROR("value...a box cannot be negative", through_a_save(Boxed{std::make_unique<int>(-1)}));
}

TEST_P(RoundTrip, StateThatIsNeitherListedNorSkippedIsAnError) {
    World world;
    world.spawn(Body{});
    world.set_resource(Floats{});
    EXPECT_ERROR("component<...Body>, resource<...Floats>...schema.skip", copy(world, world));
}

TEST_P(RoundTrip, SkippedTypesAreLeftOutAndTheirResourcesStay) {
    weft::Schema partial = schema();
    partial.skip<Player>();
    partial.skip<Score>();
    World saved;
    saved.set_resource(Score{1});
    const Entity first = saved.spawn(Position{1, 1});
    const Entity second = saved.spawn(Position{2, 2}, Player{});
    World loaded;
    loaded.set_resource(Score{2});
    EXPECT_OK(copy(saved, loaded, partial));
    EXPECT_EQ(loaded.get<Position>(first).x, 1);
    EXPECT_EQ(loaded.get<Position>(second).x, 2);
    EXPECT_FALSE(loaded.has<Player>(second));
    EXPECT_EQ(loaded.resource<Score>().points, 2U);
    EXPECT_EQ(weft::hash(saved, partial), weft::hash(loaded, partial));
}

TEST_P(RoundTrip, RuleRefusesALoadAndNothingChanges) {
    World world;
    const Entity survivor = world.spawn(Position{});
    const auto rule = world.validate<Health>([](const Health& health) { return health.points > 50; });
    EXPECT_REFUSED("for entity...Health", copy(make_world(), world));
    EXPECT_TRUE(world.alive(survivor));
    EXPECT_EQ(world.size(), 1U);
}

TEST_P(RoundTrip, EachLimitRefusesByName) {
    const World saved = make_world();
    World world;
    const auto within = [&](weft::LoadLimits limits) {
        return transfer(GetParam(), saved, schema(), world, schema(), {.limits = limits, .source = "slot 1"});
    };
    EXPECT_REFUSED("slot 1: ...max_bytes", within({.max_bytes = 100}));
    EXPECT_REFUSED("max_memory", within({.max_memory = 1000}));
    EXPECT_REFUSED("max_depth", within({.max_depth = 1}));
    EXPECT_REFUSED("max_entities", within({.max_entities = 7}));
    EXPECT_EQ(world.size(), 0U);
    EXPECT_OK(within({.max_entities = 9}));
}

TEST(Schema, RefusesNamesThatWouldBeAmbiguous) {
    weft::Schema it = schema();
    EXPECT_ERROR("\"bag\" is taken by game::Bag", it.component<Body>("bag"));
    EXPECT_ERROR("already listed as \"bag\"", it.component<Bag>("sack"));
    EXPECT_ERROR("cannot be the name", it.component<Body>(""));
    EXPECT_ERROR("\"poison\" is taken", it.component<Body>("body").formerly("poison"));
    EXPECT_ERROR("still has \"x\"", it.drop_field<Position>("x"));
    EXPECT_ERROR("Did you mean \"points\"", it.rename_field<Health>("hp", "point"));
}

}  // namespace
}  // namespace game
