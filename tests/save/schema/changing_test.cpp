// Saves from an older version of a game, loaded by a newer one.

#include <save/game.hpp>

namespace game {
namespace {

using weft::Entity;
using weft::World;

namespace before {
enum class Colour : std::uint8_t { red, green, blue };
WEFT_ENUM(Colour, red, green, blue);
struct Unit {
    std::int16_t hp;
    float speed;
    Colour colour;
    bool legacy;
    std::int32_t ammo;
};
WEFT_FIELDS(Unit, hp, speed, colour, legacy, ammo);
}  // namespace before

enum class Colour : std::int32_t { azure = 10, red, green };
WEFT_ENUM(Colour, azure, red, green);

struct Unit {
    Colour colour = Colour::red;
    double speed = 0;
    std::string title = "recruit";
    std::int64_t health = 0;
    std::uint8_t ammo = 0;
};
WEFT_FIELDS(Unit, colour, speed, title, health, ammo);

struct Percent {
    double share = 0;
};
WEFT_FIELDS(Percent, share);

struct Gauge {
    std::string reading;
};
WEFT_FIELDS(Gauge, reading);

struct TablePoison {
    std::uint8_t turns = 0;
};
WEFT_FIELDS(TablePoison, turns);

struct SparsePosition {
    float x = 0, y = 0;
};
WEFT_FIELDS(SparsePosition, x, y);

}  // namespace
}  // namespace game

template <>
inline constexpr weft::Traits weft::traits<game::SparsePosition>{.sparse = true, .tracked = true};

namespace game {
namespace {

class Changing : public EachFormat {
protected:
    weft::Result<> load(const weft::LoadOptions& options = {}) {
        return transfer(GetParam(), old_world, old_schema, world, new_schema, options);
    }

    Entity save_a_unit(std::int32_t ammo) {
        old_schema.component<before::Unit>("unit");
        new_schema.component<Unit>("unit");
        new_schema.rename_field<Unit>("hp", "health");
        new_schema.rename_field<Colour>("blue", "azure");
        old_world.spawn(before::Unit{1, 1, before::Colour::green, false, 1});
        return old_world.spawn(before::Unit{-7, 1.5F, before::Colour::blue, true, ammo});
    }

    weft::Schema old_schema;
    weft::Schema new_schema;
    World old_world;
    World world;
};
INSTANTIATE_TEST_SUITE_P(Saves, Changing, testing::Bool(), EachFormat::name);

TEST_P(Changing, FieldsMayBeAddedReorderedWidenedRenamedAndDropped) {
    const Entity entity = save_a_unit(200);
    new_schema.drop_field<Unit>("legacy");
    EXPECT_OK(load());
    const Unit& unit = world.get<Unit>(entity);
    EXPECT_EQ(unit.colour, Colour::azure);
    EXPECT_EQ(unit.speed, 1.5);
    EXPECT_EQ(unit.title, "recruit");
    EXPECT_EQ(unit.health, -7);
    EXPECT_EQ(unit.ammo, 200);
}

TEST_P(Changing, ValueThatNoLongerFitsIsRefused) {
    save_a_unit(256);
    new_schema.drop_field<Unit>("legacy");
    EXPECT_REFUSED("ammo: 256 is out of range: it must be from 0 to 255", load());
    EXPECT_EQ(world.size(), 0U);
}

TEST_P(Changing, UnknownDataIsAnErrorUnlessAllowedAndThenReportedOnce) {
    const Entity entity = save_a_unit(1);
    EXPECT_REFUSED("\"legacy\" is not a known field of ...Unit", load());
    old_schema.resource<Score>("score");
    old_world.set_resource(Score{});
    EXPECT_REFUSED("\"score\" is not a known resource", load());

    std::vector<std::string> unknown;
    EXPECT_OK(load({.unknown = &unknown}));
    EXPECT_EQ(world.get<Unit>(entity).health, -7);
    ASSERT_EQ(unknown.size(), 2U);
    EXPECT_TRUE(support::mentions(unknown[0] + unknown[1], "score...legacy"));
}

TEST_P(Changing, TypesMayBeRenamedOrDropped) {
    old_schema = schema();
    old_world = make_world();
    new_schema.component<Health>("life").formerly("health");
    new_schema.link<Follows>("tails").formerly("follows");
    for (const char* name : {"position", "poison", "target", "bag", "player", "score", "hit", "count"}) {
        new_schema.drop(name);
    }
    EXPECT_OK(load());
    const Entity hero = world.find("hero");
    EXPECT_EQ(world.size(), old_world.size());
    EXPECT_EQ(world.get<Health>(hero).points, 70);
    EXPECT_EQ(world.sources<Follows>(hero).size(), 2U);
    EXPECT_FALSE(world.has<Position>(hero));
}

TEST_P(Changing, TwoOldNamesForOneComponentOfAnEntityAreRefused) {
    old_schema.component<Poison>("poison");
    old_schema.component<TablePoison>("venom");
    old_world.spawn(Poison{}, TablePoison{});
    new_schema.component<Poison>("poison").formerly("venom");
    EXPECT_REFUSED("has ...\"poison\"", load());
}

TEST_P(Changing, ComponentsMayMoveBetweenTablesAndSparseSets) {
    old_schema.component<Position>("position");
    old_schema.component<Poison>("poison");
    const Entity both = old_world.spawn(Position{1, 2}, Poison{3});
    const Entity placed = old_world.spawn(Position{4, 5});
    const Entity poisoned = old_world.spawn(Poison{6});
    new_schema.component<SparsePosition>("position");
    new_schema.component<TablePoison>("poison");
    EXPECT_OK(load());
    EXPECT_EQ(world.get<SparsePosition>(both).y, 2);
    EXPECT_EQ(world.get<SparsePosition>(placed).y, 5);
    EXPECT_EQ(world.get<TablePoison>(both).turns, 3);
    EXPECT_EQ(world.get<TablePoison>(poisoned).turns, 6);
    EXPECT_FALSE(world.has<TablePoison>(placed));
    EXPECT_FALSE(world.has<SparsePosition>(poisoned));
}

TEST_P(Changing, VersionsMigrateInAChainFromWhereverTheSaveIs) {
    new_schema.component<Gauge>("health")
        .version(3)
        .migrate<Percent>(2, [](Percent old) { return Gauge{old.share > 0.4 ? "high" : "low"}; })
        .migrate<Health>(1, [](const Health& old) { return Percent{old.points / 100.0}; });
    old_schema.component<Health>("health");
    const Entity first = old_world.spawn(Health{50});
    EXPECT_OK(load());
    EXPECT_EQ(world.get<Gauge>(first).reading, "high");

    old_schema = {};
    old_world = {};
    old_schema.component<Percent>("health").version(2);
    const Entity second = old_world.spawn(Percent{0.1});
    EXPECT_OK(load());
    EXPECT_EQ(world.get<Gauge>(second).reading, "low");
}

TEST_P(Changing, VersionThatCannotBeReachedIsRefused) {
    old_schema.component<Health>("health").version(2);
    old_world.spawn(Health{});
    auto entry = new_schema.component<Gauge>("health");
    EXPECT_REFUSED("saved at version 2...newer version of the game", load());
    entry.version(4);
    EXPECT_REFUSED("Add .migrate<Old>(2, upgrade)", load());
    entry.migrate<Health>(2, [](Health) { return Percent{}; });
    EXPECT_REFUSED("migrations stop at ...Percent", load());
}

}  // namespace
}  // namespace game
