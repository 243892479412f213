// The standard library's ordinary types, bit-fields and `InlineVector`, through all that reads descriptions.

#include <array>
#include <optional>
#include <stdexcept>
#include <vector>

#include <weft/save.hpp>
#include <weft/save/detail/examine.hpp>
#include <weft/save/io/private/files.hpp>
#include <weft/weft.hpp>

#include <support/errors.hpp>
#include <support/ordinary_types.hpp>
#include <support/sealed.hpp>

namespace ordinary {
namespace {

using support::mentions;
using weft::Entity;
using weft::World;
using namespace weft::detail::saving;

template <class T>
struct Box {
    T held{};
};
WEFT_TEMPLATE_FIELDS((class T), (Box<T>), held);

weft::Schema game_schema() {
    weft::Schema schema;
    schema.component<Squad>("squad");
    schema.component<Camp>("camp");
    return schema;
}

struct Game {
    World world;
    weft::Schema schema = game_schema();
    Entity wolf = world.spawn();
    Entity bear = world.spawn();
    Entity hero = world.spawn(full_squad(wolf, bear), full_camp(wolf));
};

template <class T>
weft::Schema box_schema() {
    weft::Schema schema;
    schema.resource<Box<T>>("box");
    return schema;
}

std::string message_of(const auto& result) {
    return result ? "it was accepted" : result.error().message;
}

/// A binary and a JSON save of one value.
struct Saved {
    template <class T>
    explicit Saved(T value) {
        World world;
        world.set_resource(Box<T>{std::move(value)});
        binary = weft::to_binary(world, box_schema<T>());
        json = weft::to_json(world, box_schema<T>());
    }

    template <class T>
    [[nodiscard]] bool loads_as(const T& expected, const weft::Schema& schema = box_schema<T>()) const {
        World first;
        World second;
        weft::from_binary(first, schema, binary).value();
        weft::from_json(second, schema, json).value();
        return first.resource<Box<T>>().held == expected && second.resource<Box<T>>().held == expected;
    }

    void expect_refusal(const weft::Schema& schema, std::string_view words,
                        const weft::LoadOptions& options = {}) const {
        World world;
        EXPECT_TRUE(mentions(message_of(weft::from_binary(world, schema, binary, options)), words));
        EXPECT_TRUE(mentions(message_of(weft::from_json(world, schema, json, options)), words));
    }

    std::vector<std::byte> binary;
    std::string json;
};

template <class T>
std::string refusal_of(std::string_view text) {
    return message_of(weft::parse_definitions<T>(text));
}

TEST(OrdinaryTypes, LoadFromBothFormatsAsTheyWereSaved) {
    const Game game;
    World binary;
    World json;
    weft::from_binary(binary, game.schema, weft::to_binary(game.world, game.schema)).value();
    weft::from_json(json, game.schema, weft::to_json(game.world, game.schema)).value();
    for (const World* loaded : {&binary, &json}) {
        EXPECT_TRUE(loaded->get<Squad>(game.hero) == full_squad(game.wolf, game.bear));
        EXPECT_TRUE(loaded->get<Camp>(game.hero) == full_camp(game.wolf));
        EXPECT_EQ(weft::hash(*loaded, game.schema), weft::hash(game.world, game.schema));
    }
}

TEST(OrdinaryTypes, TheirFrozenSavesStillLoadAndAreWrittenTheSame) {
    const Game game;
    const std::string json = read_file("format-2/ordinary.json", {}).value();
    const std::string binary = read_file("format-2/ordinary.weft", {}).value();
    EXPECT_EQ(weft::to_json(game.world, game.schema), json);
    EXPECT_EQ(text_of(weft::to_binary(game.world, game.schema)), binary);
    for (const char* path : {"format-2/ordinary.json", "format-2/ordinary.weft"}) {
        World world;
        weft::load_file(world, game.schema, path).value();
        EXPECT_TRUE(weft::diff(world, game.world, game.schema).empty()) << path;
    }
}

TEST(OrdinaryTypes, AreDecodedAsTheyWereEncoded) {
    const Game game;
    const std::pair both{full_squad(game.wolf, game.bear), full_camp(game.wolf)};
    EXPECT_TRUE((weft::decode<std::pair<Squad, Camp>>(weft::encode(both)).value() == both));
    const std::vector<std::byte> twins = weft::encode(std::vector{1, 1, 1});
    EXPECT_TRUE(mentions(message_of(weft::decode<std::set<int>>(twins)), "the same element twice"));
    EXPECT_TRUE(mentions(message_of(weft::decode<weft::InlineVector<int, 2>>(twins)), "holds at most 2"));
}

TEST(OrdinaryTypes, AreWrittenAsPeopleWouldWriteThem) {
    const Game game;
    const std::string json = weft::to_json(game.world, game.schema);
    EXPECT_TRUE(mentions(json,
                         R"({"orders": [{"Move": {"x": 4, "speed": 2}}, {"Attack": {"target": "1v1"}}, )"
                         R"({"Idle": {}}], "seen": ["0v1", "1v1"], "perks": [false, true, true], )"
                         R"("banner": [7, "wolves"], "rank": 5})"));
    EXPECT_TRUE(mentions(json, R"({"gate": {"first": -3, "second": true}, "log": ["dawn", "dusk"], )"
                               R"("rolls": [1, 6, 6], "debts": [["ada", 9], ["ada", 2], ["bo", 4]], )"
                               R"("watch": {"left": 1500}, "rest": 0.5, "guards": ["0v1"], )"
                               R"("loot": {"2": "gold"}, "slope": -8, "lit": true, "stance": "flee"})"));
}

TEST(OrdinaryTypes, AChangeToAnyOfThemChangesTheHashAndIsNamedByTheDiff) {
    const std::pair<void (*)(Squad&), const char*> changes[] = {
        {[](Squad& squad) { squad.orders[0] = Move{5, 2}; }, "orders[0].Move.x: 4 vs 5"},
        {[](Squad& squad) { squad.orders[2] = Attack{}; }, "orders[2]."},
        {[](Squad& squad) { squad.seen.erase(--squad.seen.end()); }, "seen[1]: \"1v1\" vs nothing"},
        {[](Squad& squad) { squad.perks.set(0); }, "perks[0]: false vs true"},
        {[](Squad& squad) { std::get<0>(squad.banner) = 8; }, "banner[0]: 7 vs 8"},
        {[](Squad& squad) { squad.rank = 7; }, "rank: 5 vs 7"}};
    const Game before;
    for (const auto& [change, words] : changes) {
        Game after;
        change(after.world.get<Squad>(after.hero));
        EXPECT_NE(weft::hash(before.world, before.schema), weft::hash(after.world, after.schema)) << words;
        EXPECT_TRUE(mentions(to_string(weft::diff(before.world, after.world, before.schema).at(0)), words));
    }
}

struct Army {
    std::vector<Squad> squads;
};
WEFT_FIELDS(Army, squads);

TEST(OrdinaryTypes, ReachAMigrationWhole) {
    const Game game;
    weft::Schema later;
    later.component<Camp>("camp");
    later.component<Army>("squad").version(2).migrate<Squad>(1, [](const Squad& old) { return Army{{old}}; });
    World binary;
    World json;
    weft::from_binary(binary, later, weft::to_binary(game.world, game.schema)).value();
    weft::from_json(json, later, weft::to_json(game.world, game.schema)).value();
    for (const World* loaded : {&binary, &json})
        EXPECT_TRUE(loaded->get<Army>(game.hero).squads.at(0) == full_squad(game.wolf, game.bear));
}

TEST(OrdinaryTypes, HandlesWithinThemAreRemappedByACopy) {
    const Game game;
    World to;
    to.spawn();
    const weft::Instance copy =
        weft::copy_entities(game.world, to, game.schema, std::array{game.hero, game.bear, game.wolf}).value();
    const Entity wolf = copy.copy_of(game.wolf);
    EXPECT_TRUE(to.get<Squad>(copy.copy_of(game.hero)) == full_squad(wolf, copy.copy_of(game.bear)));
    EXPECT_TRUE(to.get<Camp>(copy.copy_of(game.hero)) == full_camp(wolf));
}

TEST(OrdinaryTypes, ListsOfEveryKindAreSavedAsAVectorIs) {
    const Saved vector{std::vector{1, 2, 2}};
    EXPECT_EQ((Saved{std::deque{1, 2, 2}}.binary), vector.binary);
    EXPECT_EQ((Saved{std::list{1, 2, 2}}.binary), vector.binary);
    EXPECT_EQ((Saved{std::multiset{2, 1, 2}}.binary), vector.binary);
    EXPECT_EQ((Saved{weft::InlineVector<int, 3>{1, 2, 2}}.binary), vector.binary);
    EXPECT_TRUE(vector.loads_as(std::deque{1, 2, 2}));
    EXPECT_TRUE((Saved{std::vector{2, 1}}.loads_as(std::set{1, 2})));
    EXPECT_TRUE((Saved{std::map<int, int>{{1, 2}}}.loads_as(std::multimap<int, int>{{1, 2}})));
}

TEST(Sets, AnElementThatComesTwiceIsRefused) {
    Saved{std::vector{1, 2, 1}}.expect_refusal(box_schema<std::set<int>>(),
                                               "held[2]: the set has this element twice");

    std::string save{text_of(Saved{std::set{0x41414141, 0x41414142}}.binary)};
    EXPECT_TRUE(examine(bytes_of(save), {}));
    save[save.find("BAAA")] = 'A';
    save = support::sealed(save);
    World world;
    EXPECT_TRUE(mentions(message_of(weft::from_binary(world, box_schema<std::set<int>>(), bytes_of(save))),
                         "a set has the same element twice"));
    EXPECT_TRUE(mentions(message_of(examine(bytes_of(save), {})), "twice"));
}

/// Its description loses the fraction.
struct Rounded {
    float exact = 0;
    friend auto operator<=>(const Rounded&, const Rounded&) = default;
};
WEFT_CONVERT(
    Rounded, [](Rounded key) { return static_cast<int>(key.exact); },
    [](int whole) { return Rounded{static_cast<float>(whole)}; });

TEST(Sets, TwoElementsThatAreSavedAsOneStopTheSaveRatherThanItsLoad) {
    using Nested = std::variant<int, std::set<Rounded>>;
    EXPECT_ERROR("are saved as the same value", Saved{Nested{std::set<Rounded>{{1.25F}, {1.5F}}}});
}

struct Walk {
    int x = 0;
    friend bool operator==(const Walk&, const Walk&) = default;
};
WEFT_FIELDS(Walk, x);
using OldOrder = std::variant<Attack, Walk>;
WEFT_VARIANT(OldOrder, Attack, Walk);
using Named = std::variant<Idle, Walk>;
WEFT_VARIANT(Named, Walk, Idle);

TEST(Variants, SurviveReorderingAndRenaming) {
    EXPECT_TRUE(Saved{OldOrder{Attack{}}}.loads_as(Order{Attack{}}));
    weft::Schema schema = box_schema<Order>();
    schema.rename_field<Order>("Walk", "Move");
    EXPECT_TRUE(Saved{OldOrder{Walk{9}}}.loads_as(Order{Move{9, 1}}, schema));
}

TEST(Variants, MayGainNamesLater) {
    EXPECT_TRUE((Saved{std::variant<int, Walk>{Walk{9}}}.loads_as(Named{Walk{9}})));
}

TEST(OrdinaryTypes, IntegersMayBecomeRealsAsKeysAndInQuotes) {
    EXPECT_TRUE((Saved{std::map<int, int>{{-3, 1}}}.loads_as(std::map<double, int>{{-3.0, 1}})));
    EXPECT_TRUE(Saved{std::uint64_t{1} << 60U}.loads_as(0x1p60));
}

TEST(Variants, AnUnknownAlternativeNamesTheKnownOnes) {
    constexpr std::string_view known = R"(The known alternatives are "Idle", "Move", "Attack".)";
    const Saved walk{OldOrder{Walk{}}};
    walk.expect_refusal(box_schema<Order>(), "\"Walk\" is not an alternative of");
    walk.expect_refusal(box_schema<Order>(), known);
    for (const char* text : {R"("move")", "{}", "3", R"({"Idle": {}, "Move": {}})"})
        EXPECT_TRUE(mentions(refusal_of<Order>(text), known));
    EXPECT_TRUE(mentions(message_of(weft::decode<Order>(bytes_of("\3"))), known));

    std::string save{text_of(Saved{Order{Move{0x5A5A5A5A}}}.binary)};
    save[save.find("ZZZZ") - 1] = 3;
    EXPECT_TRUE(mentions(message_of(examine(bytes_of(support::sealed(save)), {})), known));
}

TEST(Variants, ANameAloneStandsForTheDefaultValueOfItsAlternative) {
    EXPECT_TRUE(weft::parse_definitions<Order>(R"("Move")").value() == Order{Move{}});
}

using Gold = Walk;
using Wood = Walk;
using Price = std::variant<Gold, Wood>;
WEFT_VARIANT(Price, Gold, Wood);

TEST(Variants, AliasesTellApartAlternativesOfOneType) {
    EXPECT_EQ(weft::parse_definitions<Price>(R"({"Wood": {"x": 3}})").value().index(), 1U);
}

TEST(Variants, APrefabThatOverridesOneReplacesItWhole) {
    weft::Schema schema;
    schema.component<Box<std::pair<Order, int>>>("plan");
    weft::Prefabs prefabs{schema};
    prefabs
        .parse(R"({"scout": {"components": {"plan": {"held": [{"Move": {"x": 4, "speed": 9}}, 7]}}},
                   "heir": {"extends": "scout", "components": {"plan": {"held": {"second": 8}}}},
                   "rebel": {"extends": "scout", "components": {"plan": {"held": {"first": {"Move": {"x": 5}}}}}}})")
        .value();
    World world;
    const auto plan_of = [&](const char* name) {
        return world
            .get<Box<std::pair<Order, int>>>(weft::instantiate(world, prefabs.get(name)).value().root())
            .held;
    };
    EXPECT_TRUE(plan_of("heir") == std::pair(Order{Move{4, 9}}, 8));
    EXPECT_TRUE(plan_of("rebel") == std::pair(Order{Move{5, 1}}, 7));
}

struct Fragile {
    Fragile() = default;
    explicit Fragile(int /*unused*/) { throw std::runtime_error{"it broke"}; }
    std::string text;
};
WEFT_FIELDS(Fragile, text);

TEST(Variants, OneThatAnExceptionLeftWithoutAValueCannotBeSaved) {
    std::variant<int, Fragile> lost;
    EXPECT_THROW(lost.emplace<Fragile>(0), std::runtime_error);
    EXPECT_ERROR("without a value, so it cannot be saved", Saved{lost});
}

struct Demanding {
    explicit Demanding(int number) : value(number) {}
    int value;
};
WEFT_FIELDS(Demanding, value);

TEST(Variants, EachAlternativeNeedsADefaultConstructor) {
    EXPECT_ERROR("Demanding needs a default constructor", box_schema<std::variant<int, Demanding>>());
}

TEST(Tuples, AnArrayOfAnotherLengthIsRefused) {
    EXPECT_TRUE(
        mentions(refusal_of<Squad>(R"({"banner": [1]})"), "banner: expected 2 elements, but found 1"));
    EXPECT_TRUE(mentions(refusal_of<Squad>(R"({"banner": 1})"), "banner: expected an array"));
    EXPECT_TRUE(mentions(refusal_of<Squad>(R"({"perks": [true]})"), "perks: expected 3 elements"));
}

struct Flags {
    std::uint64_t wide : 63 = 0;
    int : 2;
    std::int64_t whole : 64 = 0;
    char letter : 7 = 0;
};
struct Unmarked {};
struct Heir : Flags, Unmarked {
    std::string name;
};
enum class Tile : char { grass, sand, water, wall };
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // For the bit-fields: see docs/saves.md.
struct Square {
    Tile tile : 2 = Tile::grass;
    friend bool operator==(const Square&, const Square&) = default;
};
WEFT_FIELDS(Heir, wide, whole, letter, name);
WEFT_FIELDS(Square, tile);
#pragma GCC diagnostic pop

TEST(BitFields, TakeAllThatTheirWidthHoldsAndNoMore) {
    EXPECT_TRUE(mentions(refusal_of<Squad>(R"({"rank": 8})"), "from 0 to 7"));
    EXPECT_TRUE(mentions(refusal_of<Camp>(R"({"slope": -9})"), "from -8 to 7"));
    EXPECT_TRUE(mentions(refusal_of<Camp>(R"({"stance": 4})"), "from 0 to 3"));
    EXPECT_TRUE(mentions(refusal_of<Heir>(R"({"wide": "9223372036854775808"})"), "to 9223372036854775807"));
    const Heir heir =
        weft::parse_definitions<Heir>(R"({"whole": "-9223372036854775808", "letter": 127})").value();
    EXPECT_TRUE(mentions(Saved{heir}.json, R"("wide": 0, "whole": "-9223372036854775808", "letter": 127)"));
}

TEST(BitFields, AnEnumOfCharHasNoSign) {
    const Square square = weft::parse_definitions<Square>(R"({"tile": 3})").value();
    EXPECT_TRUE(mentions(Saved{square}.json, R"("tile": 3)"));
    EXPECT_TRUE(Saved{square}.loads_as(square));
}

TEST(InlineVectors, ALoadThatOverflowsOneIsRefused) {
    Saved{std::vector{1, 2, 3}}.expect_refusal(box_schema<weft::InlineVector<int, 2>>(),
                                               "a list has 3 elements, but ...holds at most 2");
}

TEST(OrdinaryTypes, TheirNodesAndEmptyBlocksCountTowardsTheLimitOnMemory) {
    constexpr weft::LoadLimits frugal{.max_memory = 300'000};
    const Saved empties{std::vector<std::vector<char>>(1000)};
    World world;
    EXPECT_TRUE(weft::from_json(world, box_schema<std::vector<std::vector<char>>>(), empties.json,
                                {.limits = frugal}));
    empties.expect_refusal(box_schema<std::vector<std::deque<char>>>(), "max_memory", {.limits = frugal});

    const Saved letters{std::vector<char>(20'000)};
    EXPECT_TRUE(
        weft::from_binary(world, box_schema<std::vector<char>>(), letters.binary, {.limits = frugal}));
    letters.expect_refusal(box_schema<std::list<char>>(), "max_memory", {.limits = frugal});
    letters.expect_refusal(box_schema<std::multiset<char>>(), "max_memory", {.limits = frugal});
}

TEST(OrdinaryTypes, NonsenseUnderAGoodChecksumIsRefusedOrGivesAWorldThatSaves) {
    const Game game;
    const std::string whole{text_of(weft::to_binary(game.world, game.schema))};
    std::size_t refused = 0;
    for (std::size_t at = header_size; at + checksum_size < whole.size(); ++at) {
        for (const int value : {0, 0xFF, whole[at] + 1}) {
            std::string bytes = whole;
            bytes[at] = static_cast<char>(value);
            World world;
            if (weft::from_binary(world, game.schema, bytes_of(support::sealed(bytes)))) {
                ASSERT_TRUE(weft::from_json(world, game.schema, weft::to_json(world, game.schema)));
            } else {
                ++refused;
            }
        }
    }
    EXPECT_GT(refused, whole.size());
}

}  // namespace
}  // namespace ordinary
