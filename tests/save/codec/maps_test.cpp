// Maps whose keys are not plain numbers or strings.

#include <array>
#include <map>
#include <string>
#include <string_view>

#include <weft/save.hpp>
#include <weft/save/detail/examine.hpp>
#include <weft/weft.hpp>

#include <support/errors.hpp>
#include <support/sealed.hpp>

namespace {

using weft::Entity;
using weft::World;

struct Grudges {
    std::map<Entity, std::string> against;
};
WEFT_FIELDS(Grudges, against);

struct Word {
    std::string letters;
    friend auto operator<=>(const Word&, const Word&) = default;
};
std::string to_plain(const Word& word) {
    return word.letters;
}
weft::Result<Word> from_plain(const std::string& letters) {
    if (letters.empty()) return weft::Error{"a word has letters."};
    return Word{letters};
}
WEFT_CONVERT(Word, to_plain, from_plain);

template <class Map>
std::string refusal_of(std::string_view text) {
    const weft::Result<Map> read = weft::parse_definitions<Map>(text);
    return read ? "it was accepted" : read.error().message;
}

TEST(MapKeys, HandlesAreRemappedAndOfThoseThatPointOutsideTheFirstStays) {
    weft::Schema schema;
    schema.component<Grudges>("grudges");
    World from;
    const std::array outsiders{from.spawn(), from.spawn()};
    const std::array pair{from.spawn(), from.spawn()};
    from.set(pair[0], Grudges{{{outsiders[0], "first"}, {outsiders[1], "second"}, {pair[1], "inside"}}});

    World to;
    const weft::Instance copy = weft::copy_entities(from, to, schema, pair).value();
    const std::map<Entity, std::string> expected{{Entity{}, "first"}, {copy.copy_of(pair[1]), "inside"}};
    EXPECT_EQ(to.get<Grudges>(copy.copy_of(pair[0])).against, expected);
}

TEST(MapKeys, APrefabNamesItsChildrenInThem) {
    weft::Schema schema;
    schema.component<Grudges>("grudges");
    weft::Prefabs prefabs{schema};
    prefabs
        .parse(R"({"lord": {"components": {"grudges": {"against": {"heir": "late"}}},
                            "children": [{"name": "heir"}]}})")
        .value();
    World world;
    const weft::Instance lord = weft::instantiate(world, prefabs.get("lord")).value();
    EXPECT_EQ(world.get<Grudges>(lord.root()).against.at(lord.find("heir")), "late");
}

TEST(MapKeys, ConvertedOnesAreReadThroughTheirConversion) {
    using Counts = std::map<Word, int>;
    EXPECT_EQ(weft::parse_definitions<Counts>(R"({"weft": 4})").value().at(Word{"weft"}), 4);
    EXPECT_TRUE(support::mentions(refusal_of<Counts>(R"({"": 0})"), "a word has letters"));
}

/// Its conversion loses the fraction.
struct Rounded {
    float exact = 0;
    friend auto operator<=>(const Rounded&, const Rounded&) = default;
};
int to_whole(const Rounded& key) {
    return static_cast<int>(key.exact);
}
Rounded from_whole(int whole) {
    return {static_cast<float>(whole)};
}
WEFT_CONVERT(Rounded, to_whole, from_whole);

struct Heights {
    std::vector<std::map<Rounded, bool>> maps;
};
WEFT_FIELDS(Heights, maps);

TEST(MapKeys, TwoThatAreSavedAsOneStopTheSaveRatherThanItsLoad) {
    weft::Schema schema;
    schema.resource<Heights>("heights");
    World world;
    world.set_resource(Heights{{{{{1.25F}, true}}, {{{1.25F}, true}, {{2}, true}}}});
    EXPECT_TRUE(weft::from_json(world, schema, weft::to_json(world, schema)));
    world.resource<Heights>().maps[1][{2.5F}] = false;
    EXPECT_ERROR("to_json(): two keys of a map or a set in the resource \"heights\"",
                 weft::to_json(world, schema));
    EXPECT_ERROR("to_binary(): two keys", weft::to_binary(world, schema));
}

TEST(MapKeys, TheToolRefusesASaveThatHasOneTwice) {
    using namespace weft::detail::saving;
    weft::Schema schema;
    schema.component<Grudges>("grudges");
    World world;
    const Entity first = Entity::from_bits(0x4141414141414141);
    world.spawn(Grudges{{{first, ""}, {Entity::from_bits(0x4141414141414142), ""}}});
    std::string save{text_of(weft::to_binary(world, schema))};
    EXPECT_TRUE(examine(bytes_of(save), {}));
    save[save.find("BAAAAAAA")] = 'A';
    save = support::sealed(save);
    EXPECT_EQ(examine(bytes_of(save), {}).error().message,
              "component \"grudges\": a map or a set has the same key twice.");
}

TEST(MapKeys, OthersComeInPairs) {
    using Cells = std::map<std::array<int, 2>, int>;
    EXPECT_EQ(weft::parse_definitions<Cells>("[[[1, 2], 3]]").value().at({1, 2}), 3);
    EXPECT_TRUE(support::mentions(refusal_of<Cells>(R"({"1": 3})"), "is an array of [key, value] pairs"));
    EXPECT_TRUE(support::mentions(refusal_of<Cells>("[[[1, 2]]]"), "a [key, value] pair"));
}

}  // namespace
