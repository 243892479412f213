// JSON as people write it.

#include <clocale>
#include <cmath>

#include "game.hpp"

namespace game {
namespace {

using weft::World;

struct Item {
    std::string label = "unnamed";
    std::int16_t price = 1;
    float weight = 0;
    std::uint64_t serial = 0;
    Team team = Team::red;
    bool stacks = false;
    std::array<int, 2> size{};
    bool operator==(const Item&) const = default;
};
WEFT_FIELDS(Item, label, price, weight, serial, team, stacks, size);

using Items = std::map<std::string, Item>;

weft::Result<Item> item(std::string_view text) {
    return weft::parse_definitions<Item>(text);
}

std::string encoded(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        for (const bool high : {big_endian, !big_endian})
            bytes += static_cast<char>(high ? unit >> 8U : unit);
    }
    return bytes;
}

TEST(Definitions, LoadIntoPlainDataWithDefaults) {
    const Items items =
        weft::parse_definitions<Items>(R"({"axe": {"price": 9, "team": "blue"}, "air": {}})").value();
    EXPECT_TRUE(items == (Items{{"axe", {.price = 9, .team = Team::blue}}, {"air", {}}}));
    EXPECT_REFUSED("absent.json: it cannot be read", weft::load_definitions<Items>("absent.json"));
}

TEST(Json, UntidyTextReadsLikeCleanText) {
    const Item clean{.label = "é😀, ]", .price = 5, .weight = 2, .size = {1, 2}};
    const std::u16string wide = uR"({"label": "é😀, ]", "price": 5, "weight": 2.0, "size": [1, 2]})";
    for (const std::string& text : {
             std::string{"\xEF\xBB\xBF{\r\n\"size\": [1, 2],\r\n\"weight\": 2, \"price\": 5.0, \"label\": "
                         "\"é😀, ]\"}\r\n"},
             std::string{
                 "// \"\n{\"label\": \"\\u00e9\\ud83d\\ude00, ]\", /* , } */ \"price\": 0.5e1, // it's\r"
                 "\"weight\": 2, \"size\": [1, 2, /**/ ], // last\n} // end"},
             encoded(u"\uFEFF" + wide, false),
             encoded(u"\uFEFF" + wide, true),
             encoded(wide, false),
             encoded(wide, true),
         }) {
        const weft::Result<Item> read = item(text);
        EXPECT_TRUE(read && *read == clean) << refusal(read);
    }
    EXPECT_TRUE(std::signbit(item(R"({"weight": -0})")->weight));
    EXPECT_EQ(item(R"({"serial": 18446744073709551615})")->serial, ~0ULL);
}

TEST(Json, NumbersReadTheSameInALocaleWithADecimalComma) {
    const std::string before = std::setlocale(LC_NUMERIC, nullptr);
    if (std::setlocale(LC_NUMERIC, "de_DE.UTF-8") == nullptr) GTEST_SKIP() << "de_DE.UTF-8 is not installed.";
    const weft::Result<Item> read = item(R"({"weight": 1.25e1})");
    std::setlocale(LC_NUMERIC, before.c_str());
    EXPECT_EQ(read.value().weight, 12.5F);
}

TEST(Json, MistakesGetTheLineThePathAndTheNearestName) {
    EXPECT_EQ(refusal(weft::parse_definitions<Items>("{\r\n \"axe\": {\r\n  \"prcie\": 1\r\n }}",
                                                     {.source = "items.json"}))
                  .substr(0, 64),
              "items.json: line 3, at axe.prcie: \"prcie\" is not a known field o");
    EXPECT_REFUSED("Did you mean \"price\"?", item(R"({"prcie": 1})"));
    EXPECT_REFUSED("Did you mean \"label\"?", item(R"({"LABEL": ""})"));
    EXPECT_REFUSED("at team: \"Blue\" is not a value...Did you mean \"blue\"?", item(R"({"team": "Blue"})"));
    EXPECT_REFUSED("line 2: the key \"price\" appears twice", item("{\"price\": 1,\n\"price\": 1}"));
}

TEST(Json, NothingIsMisreadSilently) {
    using namespace std::string_literals;
    const std::pair<std::string, const char*> cases[] = {
        {R"({"price": 1.5})", "expected a whole number, but found 1.5"},
        {R"({"price": "5"})", "expected a whole number, but found \"5\""},
        {R"({"price": true})", "expected a whole number"},
        {R"({"price": null})", "but found null"},
        {R"({"price": 32768})", "from -32768 to 32767"},
        {R"({"price": 1e30})", "out of range"},
        {R"({"serial": -1})", "out of range"},
        {R"({"serial": 18446744073709551616})", "out of range"},
        {R"({"serial": 9007199254740993.0})", "may have been rounded"},
        {R"({"weight": 1e39})", "out of range for a float"},
        {R"({"weight": 1e999})", "line 1...overflow"},
        {R"({"weight": "1,5"})", "expected a number"},
        {R"({"weight": "nan:1"})", "expected a number"},
        {R"({"weight": NaN})", "Write \"nan\""},
        {R"({"stacks": 1})", "expected true or false"},
        {R"({"label": 5})", "expected a string"},
        {R"({"label": {"hex": "f"}})", "two hex digits"},
        {R"({"size": [1]})", "expected 2 elements, but found 1"},
        {R"({"size": [1, []]})", "at size[1]"},
        {R"({"size": [1,,]})", "not valid JSON"},
        {R"({,})", "not valid JSON"},
        {R"([])", "expected an object"},
        {"{}\n{}", "line 2: this is not valid JSON"},
        {"{\"price\": 1", "end of input"},
        {"{} /* open", "not valid JSON"},
        {"{}  \0{}"s, "zero byte"},
        {"{\"label\": \"caf\xE9\"}", "not UTF-8"},
        {" \n", "it is empty"},
        {std::string(100'000, '['), "max_depth"},
    };
    for (const auto& [text, message] : cases) EXPECT_REFUSED(message, item(text)) << text.substr(0, 40);
    EXPECT_REFUSED("this key twice",
                   weft::parse_definitions<std::map<int, bool>>(R"({"1": true, "01": true})"));
}

weft::Result<> load(World& world, const std::string& members) {
    return weft::from_json(world, schema(), R"({"weft_save": 1, )" + members + "}");
}

TEST(JsonSaves, CanBeWrittenByHand) {
    World world;
    EXPECT_OK(load(world, R"("entities": [
        {"components": {"weft.name": "wolf", "target": {"entity": "2v5"}, "poison": {}}},
        {"components": {"health": {}, "player": {}}, "id": "2v5"}])"));
    const weft::Entity wolf = world.find("wolf");
    EXPECT_EQ(world.get<Health>(world.get<Target>(wolf).entity).points, 100);
    EXPECT_EQ(world.get<Poison>(wolf).turns, 3);
    // Slots 0 and 1 may be those of entities that someone has deleted, and that handles still name.
    EXPECT_EQ(to_string(wolf) + " " + to_string(world.spawn()), "3v1 4v1");
}

TEST(JsonSaves, HandleOfADeletedLastEntityStaysDead) {
    World world;
    const weft::Entity hunter = world.spawn(Target{});
    world.set(hunter, Target{world.spawn(Target{})});
    std::string text = weft::to_json(world, schema());
    // One entity is deleted, and another written in its place.
    const std::string_view id = R"("id": "1v1",)";
    text.erase(text.find(id), id.size());
    EXPECT_OK(weft::from_json(world, schema(), text));
    world.spawn();
    EXPECT_EQ(world.size(), 3U);
    EXPECT_FALSE(world.alive(world.get<Target>(hunter).entity));
}

TEST(JsonSaves, ContradictionsAreRefusedBeforeAnythingChanges) {
    const std::string two = R"("entities": [{"id": "0v1"}, {"id": "1v1"}], )";
    const std::pair<std::string, const char*> cases[] = {
        {two + R"("links": [{"kind": "weft.child_of", "pairs": [["0v1", "1v1"],
            ["1v1", "0v1"], ["0v1", "0v1"]]}])",
         "line 2, at links[0].pairs[1]: ...cycle"},
        {two + R"("links": [{"kind": "follows", "pairs": [["0v1", "1v1"], ["1v1", "0v1"], ["1v1", "1v1"]]}])",
         "line 1, at links[0].pairs[2]: entity 1v1 has two links"},
        {two + R"("links": [{"kind": "follows", "pairs": [["0v1", "7v1"]]}])",
         "pairs[0]: entity 7v1 is not alive"},
        {two + R"("links": [{"pairs": []}])", "at links[0]: \"kind\" is missing"},
        {two + R"("free": ["1v2"])", "line 1, at entities[1]: slot 1 is used twice"},
        {R"("entities": [{"id": "0v1"}, {"id": "0v2"}])", "line 1, at entities[1]: slot 0 is used twice"},
        {R"("slots": 4000000000)", "max_entities"},
        {R"("entities": [{"id": "hero"}])", "not an entity's handle"},
        {R"("entities": [{"id": "4000000000v1"}])", "max_entities"},
        {R"("entities": [{"components": {"name": {}}}])", "Did you mean \"weft.name\"?"},
        {R"("entities": [{"position": {}}])", "\"position\" is not a known key"},
        {R"("entities": [{"components": {"health": {}}, "marks": {"health": [1, 9]}}])",
         "at entities[0].marks.health: change marks"},
        {R"("systems": [{"name": "a", "readers": [{"event": "hit", "position": 1}]}])", "do not exist"},
        {R"("systems": [{"name": "a\nb", "last_run": 9}])", "system 'a?b' last ran in the future"},
        {R"("time": {"owed": -1})", "negative"},
        {R"("versions": {"component": {"health": 0}})", "versions start at 1"},
    };
    World world = make_world();
    for (const auto& [members, message] : cases) EXPECT_REFUSED(message, load(world, members)) << members;
    EXPECT_REFUSED("not a Weft save", weft::from_json(world, schema(), "{}"));
    EXPECT_REFUSED("save format 2", weft::from_json(world, schema(), R"({"new": 1, "weft_save": 2})"));
    EXPECT_EQ(differences(world, make_world()), "");
}

}  // namespace
}  // namespace game
