// JSON as people write it.

#include <bit>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <limits>

#include <save/game.hpp>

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

template <class Unit>
std::string encoded(std::basic_string_view<Unit> text, bool big_endian) {
    std::string bytes;
    for (const Unit unit : text) {
        for (std::size_t i = 0; i < sizeof unit; ++i)
            bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof unit - 1 - i : i)));
    }
    return bytes;
}

/// The text in each encoding and byte order, with and without a byte order mark.
std::vector<std::string> in_every_encoding(const std::u32string& text) {
    std::vector<std::string> all;
    for (const std::u32string& whole : {text, U'\uFEFF' + text}) {
        // A path is the standard library's one converter between all three.
        const std::filesystem::path converter{whole};
        all.push_back(encoded<char8_t>(converter.u8string(), false));
        for (const bool big_endian : {false, true}) {
            all.push_back(encoded<char16_t>(converter.u16string(), big_endian));
            all.push_back(encoded<char32_t>(whole, big_endian));
        }
    }
    return all;
}

TEST(Definitions, LoadIntoPlainDataWithDefaults) {
    const Items items =
        weft::parse_definitions<Items>(R"({"axe": {"price": 9, "team": "blue"}, "air": {}})").value();
    EXPECT_TRUE(items == (Items{{"axe", {.price = 9, .team = Team::blue}}, {"air", {}}}));
    EXPECT_REFUSED("absent.json: it cannot be read", weft::load_definitions<Items>("absent.json"));
}

TEST(Json, UntidyTextReadsLikeCleanText) {
    const Item clean{.label = "é😀, ]", .price = 5, .weight = 2, .size = {1, 2}};
    for (const std::string& text : {
             std::string{"\xEF\xBB\xBF{\r\n\"size\": [1, 2],\r\n\"weight\": 2, \"price\": 5.0, \"label\": "
                         "\"é😀, ]\"}\r\n"},
             std::string{
                 "// \"\n{\"label\": \"\\u00e9\\ud83d\\ude00, ]\", /* , } */ \"price\": 0.5e1, // it's\r"
                 "\"weight\": 2, \"size\": [1, 2, /**/ ], // last\n} // end"},
             std::string{"\xEF\xBB\xBF\xEF\xBB\xBF/* caf\xE9 **/{\"label\"/**/:/**/\"é😀, ]\", \"price\": 5,"
                         "\"weight\": 2E+0, \"size\": [1, 2]}"},
         }) {
        const weft::Result<Item> read = item(text);
        EXPECT_TRUE(read && *read == clean) << refusal(read);
    }
    EXPECT_TRUE(std::signbit(item(R"({"weight": -0})")->weight));
    EXPECT_EQ(item(R"({"serial": 18446744073709551615})")->serial, ~0ULL);
}

TEST(Json, EveryEncodingAndLineEndingGivesTheSameValuesAndLineNumbers) {
    for (const std::u32string_view end : {U"\n", U"\r\n", U"\r"}) {
        const auto with_fourth_line = [&](const char32_t* fourth) {
            std::u32string text;
            for (const char32_t* line : {U"// 日本", UR"({"label": "é😀\u0000", /* two)",
                                         UR"(lines */ "size": [1, 2,], // three)", fourth, U""})
                text.append(line).append(end);
            return in_every_encoding(text);
        };
        for (const std::string& text : with_fourth_line(UR"("price": 5,})")) {
            const weft::Result<Item> read = item(text);
            const Item expected{.label = {"é😀\0", 7}, .price = 5, .size = {1, 2}};
            EXPECT_TRUE(read && *read == expected) << refusal(read);
        }
        const std::pair<const char32_t*, const char*> mistakes[] = {
            {UR"("prise": 5})", "line 4, at prise: "},
            {UR"("price": 1.5})", "line 4, at price: "},
            {UR"("price": "5"})", "line 4, at price: "},
            {UR"("price": 99999})", "line 4, at price: "},
            {UR"("size": [3, 4]})", "line 4: the key"},
            {UR"("price" 5})", "line 4: this is not valid JSON"},
            {UR"("team": "red)", "line 4: this is not valid JSON"},
        };
        for (const auto& [mistake, message] : mistakes) {
            for (const std::string& text : with_fourth_line(mistake)) EXPECT_REFUSED(message, item(text));
        }
    }
}

TEST(Json, SavesPrefabsAndEvenTheShortestTextsMayBeInAnyEncoding) {
    for (const std::string& text :
         in_every_encoding(UR"({"entities": [{"components": {"weft.name": "狼"}}], "weft_save": 1})")) {
        World world;
        EXPECT_OK(weft::from_json(world, schema(), text));
        EXPECT_TRUE(world.find("狼"));
    }
    for (const std::string& text : in_every_encoding(UR"({"狼": {}})")) {
        weft::Prefabs prefabs{schema()};
        EXPECT_OK(prefabs.parse(text));
        EXPECT_NE(prefabs.try_get("狼"), nullptr);
    }
    for (const std::string& text : in_every_encoding(U"5"))
        EXPECT_EQ(weft::parse_definitions<int>(text).value(), 5);
    for (const std::string& text : in_every_encoding(U"\"狼\""))
        EXPECT_EQ(weft::parse_definitions<std::string>(text).value(), "狼");
}

TEST(Json, TextThatIsNotUnicodeIsRefused) {
    using namespace std::string_view_literals;
    for (const bool big_endian : {false, true}) {
        for (const std::string& text : {
                 encoded(u"{\"label\": \"\xD83D\"}"sv, big_endian),
                 encoded(u"{\"label\": \"\xDE00\"}"sv, big_endian),
                 encoded(U"{\"label\": \"\xD83D\"}"sv, big_endian),
                 encoded(U"{\"label\": \"\x110000\"}"sv, big_endian),
             }) {
            EXPECT_REFUSED("line 1: this is not...UTF-8", item(text));
        }
        EXPECT_REFUSED("zero byte", item(encoded(u"{} \0{}"sv, big_endian)));
    }
    for (const char* text :
         {R"({"label": "\ud83d"})", R"({"label": "\ude00"})", "{\"\xC0\x80\": 1}", "{\"label\": \"a\tb\"}"})
        EXPECT_REFUSED("line 1: this is not", item(text)) << text;
}

TEST(Json, ANumberGivesTheNearestDoubleAndTheNearestFloat) {
    const auto largest = std::to_string(std::numeric_limits<double>::max());
    const std::pair<std::string, std::uint64_t> doubles[] = {
        {"0.1", 0x3FB999999999999A},
        {"2.2250738585072011e-308", 0x000FFFFFFFFFFFFF},
        {"2.4703282292062327e-324", 0},
        {"2.4703282292062328e-324", 1},
        {"-1e-99999999999", 0x8000000000000000},
        {"0e999", 0},
        {"0.0e99999999999", 0},
        {"9007199254740993", 0x4340000000000000},
        {"9007199254740993.00000000000000000000000000000001", 0x4340000000000001},
        {"-9223372036854775809", 0xC3E0000000000000},
        {"18446744073709551616", 0x43F0000000000000},
        {"1" + std::string(400, '0') + "e-400", 0x3FF0000000000000},
        {"1.7976931348623158e308", 0x7FEFFFFFFFFFFFFF},
        {largest, 0x7FEFFFFFFFFFFFFF},
    };
    for (const auto& [text, bits] : doubles) {
        const weft::Result<double> read = weft::parse_definitions<double>(text);
        EXPECT_TRUE(read && std::bit_cast<std::uint64_t>(*read) == bits) << text << refusal(read);
    }
    for (const char* text : {"1.8e308", "-1e999", "1e99999999999"})
        EXPECT_REFUSED("line 1: ...overflow", weft::parse_definitions<double>(text)) << text;
    // Going through a double would round these twice, and wrongly.
    EXPECT_EQ(item(R"({"weight": 1.00000005960464477539062501})")->weight, 1.00000012F);
    EXPECT_EQ(item(R"({"weight": 7.038531e-26})")->weight, 7.038531e-26F);
}

TEST(Json, NumbersReadAndWriteTheSameInALocaleWithADecimalComma) {
    // The build makes this locale where the C library is GNU's.
    if (!std::filesystem::exists("locales/comma"))
        GTEST_SKIP() << "The sources of locales are not installed.";
#ifdef __unix__
    setenv("LOCPATH", std::filesystem::absolute("locales").c_str(), 1);
#endif
    const std::string before = std::setlocale(LC_NUMERIC, nullptr);
    const weft::detail::Finally restore{[&] { std::setlocale(LC_NUMERIC, before.c_str()); }};
    const std::string save = weft::to_json(make_world(), schema());
    ASSERT_NE(std::setlocale(LC_NUMERIC, "comma"), nullptr);
    ASSERT_STREQ(std::localeconv()->decimal_point, ",");
    EXPECT_EQ(weft::parse_definitions<float>("1.25e1").value(), 12.5F);
    EXPECT_EQ(weft::parse_definitions<double>("1.25e1").value(), 12.5);
    EXPECT_EQ(weft::to_json(make_world(), schema()), save);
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
    EXPECT_REFUSED("save format 3", weft::from_json(world, schema(), R"({"new": 1, "weft_save": 3})"));
    EXPECT_EQ(differences(world, make_world()), "");
}

}  // namespace
}  // namespace game
