// The public views of described values, the walk over their handles, and edits through a world.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

#include <support/errors.hpp>
#include <support/unusual_places.hpp>

namespace value_test {
namespace {

using weft::ConstValue;
using weft::Entity;
using weft::Value;
using weft::value_of;
using weft::ValueKind;

enum class Side : std::uint8_t { red, blue = 7 };
WEFT_ENUM(Side, red, blue);

enum class Mood { calm };
WEFT_ENUM(Mood, calm);

struct Hull {
    std::int16_t points = 100;
    float mass = 1.5F;
    bool sealed = true;
};
WEFT_FIELDS(Hull, points, mass, sealed);

struct Ends {
    int low = 0;
    int high = 10;
    std::map<std::string, Entity> marks{};
};
WEFT_FIELDS(Ends, low, high, marks);

/// Keeps its ends in order, so it refuses some plain forms.
struct Span {
    Ends hidden;
};
Ends ends_of(const Span& span) {
    return span.hidden;
}
weft::Result<Span> span_from(Ends ends) {
    if (ends.low > ends.high) return weft::Error{"the ends are crossed."};
    return Span{std::move(ends)};
}
WEFT_CONVERT(Span, ends_of, span_from);

/// A conversion whose plain form holds conversions.
struct Spans {
    std::vector<Span> hidden{2};
};
std::vector<Span> list_of(const Spans& spans) {
    return spans.hidden;
}
Spans spans_from(std::vector<Span> list) {
    return {std::move(list)};
}
WEFT_CONVERT(Spans, list_of, spans_from);

struct Ship {
    std::string name = "Ada";
    Side side = Side::blue;
    Hull hull{};
    std::array<std::uint64_t, 2> codes{1, UINT64_MAX};
    std::vector<Entity> crew{};
    std::optional<Entity> target{};
    std::map<Entity, int> grudges{};
    Span range{};
};
WEFT_FIELDS(Ship, name, side, hull, codes, crew, target, grudges, range);

struct Family {
    std::vector<Family> children{};
    Entity head{};
};
WEFT_FIELDS(Family, children, head);

struct Secret {
    int code = 0;
};
struct Flagship {};

Entity handle(std::uint32_t slot) {
    return Entity::from_bits(std::uint64_t{1} << 32U | slot);
}

TEST(Value, TellsTheKindsAndNamesOfItsParts) {
    const Ship ship;
    const ConstValue whole = value_of(ship);
    std::vector<ValueKind> kinds;
    for (const weft::Field& field : whole.type().fields()) {
        kinds.push_back(field.type.kind());
        EXPECT_EQ(whole[field.name].type().name(), field.type.name());
    }
    using enum ValueKind;
    EXPECT_EQ(kinds, (std::vector{string, enumeration, record, array, list, optional, map, record}));
    EXPECT_TRUE(whole["range"].type().name().ends_with("Span"));
    EXPECT_EQ(whole["grudges"].type().key().kind(), entity);
    EXPECT_EQ(whole["grudges"].type().element().kind(), integer);
    EXPECT_EQ(whole["side"].type().enumerators()[1].value, 7);
    EXPECT_EQ(whole["hull"]["points"].type().lowest(), -32768);
    EXPECT_EQ(to_string(whole),
              "{name: \"Ada\", side: blue, hull: {points: 100, mass: 1.5, sealed: true}, "
              "codes: [1, 18446744073709551615], crew: [], target: nothing, grudges: {}, "
              "range: {low: 0, high: 10, marks: {}}}");
}

TEST(Value, ReadsBackWhatItWrites) {
    Ship ship;
    const Value whole = value_of(ship);
    whole["name"].set("Bo");
    whole["side"].set("red");
    whole["hull"].set(Hull{-3, 2, false});
    whole["hull"]["mass"].set(4);
    whole["crew"].resize(2);
    whole["crew"][1].set(handle(5));
    whole["target"].resize(1);
    whole["grudges"].insert(handle(2))->set(9);
    EXPECT_EQ(ship.name, "Bo");
    EXPECT_EQ(ship.side, Side::red);
    EXPECT_EQ(ship.hull.mass, 4);
    EXPECT_EQ(ship.crew, (std::vector{Entity{}, handle(5)}));
    EXPECT_TRUE(ship.target);
    EXPECT_EQ(ship.grudges.at(handle(2)), 9);

    EXPECT_EQ(whole["hull"]["points"].as<double>(), -3);
    EXPECT_FALSE(whole["hull"]["sealed"].as<bool>());
    EXPECT_EQ(whole["hull"].as<Hull>().points, -3);
    EXPECT_EQ(whole["side"].as<std::string>(), "red");
    EXPECT_EQ(whole["side"].as<Side>(), Side::red);
    EXPECT_EQ(whole["codes"][1].as<std::uint64_t>(), UINT64_MAX);
    EXPECT_EQ(whole["grudges"].keys()[0].as<Entity>(), handle(2));
}

TEST(Value, NamesBothWhatWasAskedForAndWhatIsThere) {
    Ship ship;
    const std::string before = to_string(value_of(ship));
    const Value whole = value_of(ship);
    const Value points = whole["hull"]["points"];
    EXPECT_ERROR("pionts...Hull...points, mass, sealed", whole["hull"]["pionts"]);
    EXPECT_ERROR("\"x\"...\"points\" is an integer...not a record", points["x"]);
    EXPECT_ERROR("set()...\"points\" is an integer...not a string", points.set("80"));
    EXPECT_ERROR("is an integer...not a real number", points.set(1.5));
    EXPECT_ERROR("is an integer...not a boolean", points.set(true));
    EXPECT_ERROR("is an integer...not an entity", points.set(handle(1)));
    EXPECT_ERROR("40000 does not fit \"points\"...-32768 to 32767", points.set(40'000));
    EXPECT_ERROR("-1 does not fit", whole["codes"][0].set(-1));
    EXPECT_ERROR("does not fit \"mass\"", whole["hull"]["mass"].set(1e300));
    EXPECT_ERROR("as()...18446744073709551615 does not fit", whole["codes"][1].as<std::int64_t>());
    EXPECT_ERROR("as()...\"name\" is a string...not a number", whole["name"].as<float>());
    const double vast = 1e300;
    EXPECT_ERROR("does not fit a float", weft::value_of(vast).as<float>());
    EXPECT_ERROR("Hull...not a record...Ends", whole["hull"].as<Ends>());
    EXPECT_ERROR("no value \"green\"...red, blue", whole["side"].set("green"));
    EXPECT_ERROR("Side...not an enumeration...Mood", whole["side"].set(Mood::calm));
    EXPECT_ERROR("[2]...\"codes\"...size() is 2", whole["codes"][2]);
    EXPECT_ERROR("is an array...not a list", whole["codes"].resize(1));
    EXPECT_ERROR("is an optional...not a list", whole["target"].resize(2));
    EXPECT_ERROR("keys()...not a map", whole["crew"].keys());
    EXPECT_ERROR("parse()...is a record", whole["hull"].parse("1"));
    EXPECT_ERROR("lowest()...not an integer", whole.type().lowest());
    EXPECT_ERROR("element()...not a container", whole.type().element());
    EXPECT_ERROR("Secret has no description", weft::ValueType{weft::type_id<Secret>()});
    EXPECT_ERROR("Hull is null", ConstValue{weft::type_id<Hull>(), nullptr});
    EXPECT_EQ(to_string(whole), before);
}

TEST(Value, ParsesWhatItPrintsAndRefusesTheRest) {
    Ship ship{.hull = {-7, 0.1F, false}};
    Hull other;
    for (std::size_t i = 0; i < 3; ++i)
        EXPECT_TRUE(value_of(other)[i].parse(to_string(value_of(ship.hull)[i])));
    EXPECT_EQ(to_string(value_of(other)), "{points: -7, mass: 0.1, sealed: false}");
    EXPECT_FALSE(value_of(other)["sealed"].parse("2"));
    EXPECT_FALSE(value_of(other)["points"].parse("40000"));
    EXPECT_EQ(value_of(ship)["range"]["low"].parse("11").error().message, "the ends are crossed.");
}

TEST(Value, OfAMapRefusesAKeyThatItHasOrLacks) {
    std::map<std::string, int> stock{{"rope", 1}};
    const Value map = value_of(stock);
    EXPECT_EQ(map.insert("rope").error().message, "the map already has the key \"rope\".");
    EXPECT_EQ(map.erase("oil").error().message, "the map has no key \"oil\".");
    EXPECT_FALSE(map.insert([](const Value&) -> weft::Result<> { return weft::Error{"no"}; }));
    EXPECT_TRUE(map.insert([](const Value& key) { key.set("oil"); }));
    EXPECT_TRUE(map.erase("rope"));
    EXPECT_EQ(stock, (std::map<std::string, int>{{"oil", 0}}));
}

TEST(Value, WritesAFieldWithoutAnAddressThroughItsOwner) {
    unusual_places::Train train{.stops = {1, 2}};
    const Value whole = value_of(train);
    whole["gear"].set(-8);
    whole["stops"][1].set(5);
    EXPECT_ERROR("8 does not fit \"gear\"...-8 to 7", whole["gear"].set(8));
    EXPECT_EQ(train, (unusual_places::Train{{1, 5}, -8}));
    EXPECT_EQ(whole.type().fields()[1].type.highest(), 7U);
    EXPECT_EQ(whole["gear"].type().lowest(), -8);
}

TEST(Value, WritesAConvertedValueBackThroughEachOwner) {
    Spans spans;
    const Value list = value_of(spans);
    const Value high = list[1]["high"];
    high.set(20);
    list[1]["marks"].insert("b")->set(handle(2));
    list[1]["marks"].insert("a")->set(handle(1));
    list.resize(40);
    high.set(high.as<int>() + 1);
    EXPECT_EQ(to_string(list[1]), "{low: 0, high: 21, marks: {\"a\": 1v1, \"b\": 2v1}}");
    EXPECT_EQ(spans.hidden[1].hidden.high, 21);
    EXPECT_EQ(spans.hidden[1].hidden.marks.size(), 2U);

    const Value first = list[0];
    first.set(Span{{3, 4}});
    EXPECT_EQ(first["low"].as<int>(), 3);
    EXPECT_EQ(first.as<Span>().hidden.high, 4);
    list.resize(1);
    EXPECT_ERROR("its element had gone", high.set(1));
}

TEST(Value, LosesNoWriteToAnotherViewOfAConvertedValue) {
    Span span;
    const Value low = value_of(span)["low"];
    value_of(span)["high"].set(50);
    low.set(40);
    EXPECT_EQ(span.hidden.low, 40);
    EXPECT_EQ(span.hidden.high, 50);
}

TEST(Value, StaysAsItWasIfItsConversionRefuses) {
    Span span;
    const Value ends = value_of(span);
    EXPECT_ERROR("set()...\"low\"...the ends are crossed", ends["low"].set(20));
    EXPECT_FALSE(ends.try_edit([](const Value& plain) { plain["low"].set(20); }));
    EXPECT_EQ(ends["low"].as<int>(), 0);
    EXPECT_TRUE(ends.try_edit([](const Value& plain) {
        plain["low"].set(20);
        plain["high"].set(30);
    }));
    EXPECT_EQ(span.hidden.low, 20);
}

Ship ship_with_handles() {
    return {.crew = {handle(1), Entity{}},
            .target = handle(2),
            .grudges = {{handle(3), 30}, {handle(4), 40}, {handle(5), 50}},
            .range = {{.marks = {{"a", handle(6)}}}}};
}

TEST(EachHandle, VisitsEveryHandleOnceAndInOrder) {
    Ship ship = ship_with_handles();
    const std::vector all{handle(1), Entity{}, handle(2), handle(3), handle(4), handle(5), handle(6)};
    std::vector<Entity> seen;
    EXPECT_EQ(weft::each_handle(std::as_const(ship), [&](Entity one) { seen.push_back(one); }), 0U);
    EXPECT_EQ(std::exchange(seen, {}), all);
    weft::each_handle(ship, [&](Entity& one) { seen.push_back(std::exchange(one, {})); });
    EXPECT_EQ(seen, all);
}

TEST(EachHandle, SortsAMapAgainAndCountsTheEntriesThatMerged) {
    Ship ship = ship_with_handles();
    const std::map<Entity, Entity> moves{
        {handle(3), handle(5)}, {handle(4), handle(1)}, {handle(6), handle(9)}};
    const Value erased{weft::type_id<Ship>(), &ship};
    EXPECT_EQ(
        weft::each_handle(erased, [&](Entity& one) { one = moves.contains(one) ? moves.at(one) : one; }), 1U);
    EXPECT_EQ(ship.grudges, (std::map<Entity, int>{{handle(1), 40}, {handle(5), 30}}));
    EXPECT_EQ(ship.range.hidden.marks.at("a"), handle(9));
}

TEST(EachHandle, ReachesKeysWithinKeysAndTypesThatHoldThemselves) {
    using Inner = std::map<Entity, int>;
    std::map<Inner, Family> families;
    families[{{handle(1), 1}, {handle(2), 2}}].children.push_back({.head = handle(3)});
    families[{{handle(4), 1}}];
    EXPECT_EQ(weft::each_handle(families, [](Entity& one) { one = handle(7); }), 2U);
    ASSERT_EQ(families.size(), 1U);
    EXPECT_EQ(families.at({{handle(7), 1}}).children.at(0).head, handle(7));
}

TEST(EachHandle, LosesNoEntryIfTheFunctionThrows) {
    Ship ship = ship_with_handles();
    const auto fail_late = [](Entity& one) {
        if (std::exchange(one, {}) == handle(5)) throw std::runtime_error{"stop"};
    };
    EXPECT_THROW(weft::each_handle(ship, fail_late), std::runtime_error);
    EXPECT_EQ(ship.grudges, ship_with_handles().grudges);
}

TEST(WorldValues, AnEditGoesThroughRulesAndHooks) {
    weft::World world;
    const Entity ship = world.spawn(Hull{});
    const weft::TypeId hull = weft::type_id<Hull>();
    std::vector<int> seen;
    const auto hook =
        world.on_set<Hull>([&](Entity, const Hull& old, Hull& now) { seen = {old.points, now.points}; });
    const auto rule = world.validate<Hull>([](const Hull& given) { return given.points >= 0; });

    world.edit(ship, hull, [](const Value& value) { value["points"].set(80); });
    const auto sink = [](const Value& value) { value["points"].set(-1); };
    EXPECT_ERROR("edit(...a rule refused", world.edit(ship, hull, sink));
    EXPECT_FALSE(world.try_edit(ship, hull, sink));
    EXPECT_ERROR("no field", world.edit(ship, hull, [](const Value& value) {
        value["points"].set(1);
        value["nope"].set(1);
    }));
    EXPECT_EQ(seen, (std::vector{100, 80}));
    EXPECT_EQ(world.value(ship, hull)["points"].as<int>(), 80);
}

TEST(WorldValues, NeedADescribedComponentThatIsThere) {
    weft::World world;
    const Entity ship = world.spawn(Secret{}, Flagship{}, weft::Name{"Ada"});
    const auto nothing = [](const Value&) {};
    EXPECT_EQ(to_string(world.value(ship, weft::type_id<Flagship>())), "{}");
    EXPECT_TRUE(world.try_edit(ship, weft::type_id<Flagship>(), nothing));
    EXPECT_ERROR("value()...Secret has no description", world.value(ship, weft::type_id<Secret>()));
    EXPECT_ERROR("value(...has no ...Hull", world.value(ship, weft::type_id<Hull>()));
    EXPECT_FALSE(world.try_edit(ship, weft::type_id<Hull>(), nothing));

    const weft::TypeId name = weft::type_id<weft::Name>();
    world.edit(ship, name, [](const Value& value) { value["value"].set("Bo"); });
    EXPECT_EQ(world.find("Bo"), ship);
    EXPECT_FALSE(world.try_edit(ship, name, [&](const Value&) { world.despawn(ship); }));
    EXPECT_ERROR("not alive", world.edit(ship, name, nothing));
}

}  // namespace
}  // namespace value_test
