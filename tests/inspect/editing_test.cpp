#include <map>
#include <optional>
#include <stdexcept>

#include <support/ordinary_types.hpp>
#include <support/unusual_places.hpp>

#include "fixture.hpp"

namespace {

using weft::Entity;
using weft::Name;
using Editing = InspectorTest;

enum class Team { red, blue };
WEFT_ENUM(Team, red, blue);

struct Point {
    float x = 0, y = 0;
};
WEFT_FIELDS(Point, x, y);

struct Unit {
    Point home{1.5F, 100000};
    Team team = Team::red;
    bool awake = false;
    std::uint8_t level = 7;
    std::int64_t debt = -3;
    Entity enemy{};
};
WEFT_FIELDS(Unit, home, team, awake, level, debt, enemy);

struct Tint {
    std::uint8_t r = 0, g = 0, b = 0;
};
WEFT_FIELDS(Tint, r, g, b);

struct Bag {
    std::vector<int> coins{};
    std::optional<double> charm{};
    std::map<std::string, int> stock{};
};
WEFT_FIELDS(Bag, coins, charm, stock);

struct Even {
    int half = 4;
};
weft::Result<Even> to_even(int whole) {
    if (whole % 2 != 0) return weft::Error("it is odd.");
    return Even{whole / 2};
}
WEFT_CONVERT(Even, [](Even even) { return even.half * 2; }, to_even);

struct Unique {
    Unique() = default;
    Unique(Unique&&) = default;
    int id = 41;
};
WEFT_FIELDS(Unique, id);

TEST_F(Editing, TypingSetsTheFinishedValueOnceThroughHooks) {
    const Entity orc = spawn_selected(Health{});
    std::vector<std::pair<int, int>> sets;
    const auto hook = world.on_set<Health>(
        [&](Entity, const Health& old, Health& now) { sets.emplace_back(old.points, now.points); });
    click("points 100");
    for (const char* digit : {"2", "5", "0"}) type(digit);
    EXPECT_EQ(world.get<Health>(orc).points, 100);
    press(ImGuiKey_Enter);
    EXPECT_EQ(sets, (std::vector<std::pair<int, int>>{{100, 250}}));
    EXPECT_TRUE(shows("points 250"));
}

TEST_F(Editing, ARuleRefusesAValueAndItsReasonIsShown) {
    const Entity orc = spawn_selected(Health{});
    const auto rule = world.validate<Health>([](const Health& health) -> weft::Result<> {
        if (health.points < 0) return weft::Error("%s%n##negative");
        return {};
    });
    enter("points 100", "-5");
    EXPECT_EQ(world.get<Health>(orc).points, 100);
    EXPECT_TRUE(shows("Setting Health: a rule refused"));
    EXPECT_TRUE(shows("%s%n##negative"));
    enter("points 100", "5");
    EXPECT_EQ(world.get<Health>(orc).points, 5);
    EXPECT_FALSE(shows("refused"));
}

TEST_F(Editing, AHookThatThrowsIsShownAndTheWindowGoesOn) {
    spawn_selected(Health{});
    const auto hook =
        world.on_set<Health>([](Entity, const Health&, Health&) { throw std::runtime_error("ouch"); });
    enter("points 100", "1");
    EXPECT_TRUE(shows("Setting Health: ouch"));
}

TEST_F(Editing, EscapeAndAnUntouchedBoxLeaveAChangingValueAlone) {
    const Entity orc = spawn_selected(Health{});
    click("points 100");
    world.get<Health>(orc).points = 60;
    click("1 entity");
    EXPECT_EQ(world.get<Health>(orc).points, 60);
    click("points 60");
    type("9");
    press(ImGuiKey_Escape);
    EXPECT_EQ(world.get<Health>(orc).points, 60);
}

TEST_F(Editing, AHalfTypedValueGoesToItsOwnEntityWhenAnotherIsClicked) {
    const Entity orc = spawn_selected(Health{});
    const Entity elf = world.spawn(Name{"elf"}, Health{});
    click("points 100");
    type("12");
    click("elf");
    EXPECT_EQ(inspector.selected(), elf);
    EXPECT_EQ(world.get<Health>(orc).points, 12);
    EXPECT_EQ(world.get<Health>(elf).points, 100);
}

TEST_F(Editing, AHalfTypedValueIsDroppedWhenTheHostSelectsAnother) {
    const Entity orc = spawn_selected(Health{});
    click("points 100");
    type("12");
    const Entity elf = spawn_selected(Health{});
    press(ImGuiKey_Enter);
    EXPECT_EQ(world.get<Health>(orc).points, 100);
    EXPECT_EQ(world.get<Health>(elf).points, 100);
}

TEST_F(Editing, AStringOfSeveralLinesKeepsThem) {
    const Entity sign = spawn_selected(Name{"keep\nout"});
    click("out", 40);
    press(ImGuiKey_Enter);
    type("please");
    click("1 entity");
    EXPECT_EQ(world.get<Name>(sign).value, "keep\nout\nplease");
}

TEST_F(Editing, AColorHasAPicker) {
    const Entity lamp = spawn_selected(Tint{});
    const ImVec2 channel = place_of("value r");
    drag({channel.x - 16, channel.y}, 0);
    frames(2);
    drag({channel.x + 40, channel.y + 40}, 150);
    EXPECT_GT(world.get<Tint>(lamp).r, 200);
    EXPECT_LT(world.get<Tint>(lamp).g, 100);
}

TEST_F(Editing, AnEditKeepsWhatSystemsWroteToOtherFieldsMeanwhile) {
    const Entity scout = spawn_selected(Unit{});
    click("level 7");
    type("9");
    world.get<Unit>(scout).debt = 55;
    press(ImGuiKey_Enter);
    EXPECT_EQ(world.get<Unit>(scout).level, 9);
    EXPECT_EQ(world.get<Unit>(scout).debt, 55);
}

TEST_F(Editing, NumbersAreReadAsPeopleTypeThem) {
    const Entity scout = spawn_selected(Unit{});
    enter("x 1.5", " +0.1f ");
    enter("y 100000", "-2e3");
    enter("level 7", "0xFF");
    enter("debt -3", "-9223372036854775808");
    const Unit& unit = world.get<Unit>(scout);
    EXPECT_EQ(unit.home.x, 0.1F);
    EXPECT_EQ(unit.home.y, -2000);
    EXPECT_EQ(unit.level, 255);
    EXPECT_EQ(unit.debt, INT64_MIN);
    EXPECT_TRUE(shows("home x 0.1 y -2000"));
}

TEST_F(Editing, TextThatDoesNotFitTheFieldIsRefusedWithItsRange) {
    const Entity scout = spawn_selected(Unit{});
    for (const char* text : {"256", "-1", "2.5", "seven"}) {
        enter("level 7", text);
        EXPECT_TRUE(shows('"' + std::string{text} + "\" is not a whole number from 0 to 255."));
    }
    enter("x 1.5", "1e99");
    EXPECT_TRUE(shows("is not a number that fits a float"));
    enter("enemy null", "bob");
    EXPECT_TRUE(shows("is not an entity"));
    EXPECT_EQ(world.get<Unit>(scout).level, 7);
    EXPECT_EQ(world.get<Unit>(scout).home.x, 1.5F);
}

TEST_F(Editing, DraggingANameMovesItsNumberWithinItsRange) {
    const Entity scout = spawn_selected(Unit{});
    drag(place_of("home x"), 25);
    EXPECT_EQ(world.get<Unit>(scout).home.x, 1.75F);
    drag(place_of("debt"), -20);
    EXPECT_EQ(world.get<Unit>(scout).debt, -23);
    drag(place_of("level"), 300);
    EXPECT_EQ(world.get<Unit>(scout).level, 255);
    drag(place_of("level"), -300);
    EXPECT_EQ(world.get<Unit>(scout).level, 0);
}

TEST_F(Editing, EnumsBoolsAndHandlesHaveTheirOwnControls) {
    const Entity boss = world.spawn(Name{"boss"});
    const Entity scout = spawn_selected(Unit{});
    click("team red");
    click("blue");
    drag({place_of("level 7").x, place_of("awake").y}, 0);
    enter("enemy null", to_string(boss).c_str());
    EXPECT_EQ(world.get<Unit>(scout).team, Team::blue);
    EXPECT_TRUE(world.get<Unit>(scout).awake);
    EXPECT_EQ(world.get<Unit>(scout).enemy, boss);
    click("enemy " + to_string(boss) + " boss");
    EXPECT_EQ(inspector.selected(), boss);
}

TEST_F(Editing, VectorsAndOptionalsGrowAndShrink) {
    const Entity owner = spawn_selected(Bag{.coins = {5}});
    const Bag& bag = world.get<Bag>(owner);
    click("coins");
    click("coins +");
    enter("[1] 0", "8");
    EXPECT_EQ(bag.coins, (std::vector{5, 8}));
    click("coins + -");
    EXPECT_EQ(bag.coins, std::vector{5});
    click("has a value");
    enter("value 0", "0.25");
    EXPECT_EQ(bag.charm, 0.25);
    click("has a value");
    EXPECT_FALSE(bag.charm);
}

TEST_F(Editing, AListAndAFieldWithNoAddressAreEditedLikeAnyOther) {
    using unusual_places::Train;
    const Entity train = spawn_selected(Train{.stops = {4, 5}});
    enter("gear 0", "8");
    EXPECT_TRUE(shows("from -8 to 7"));
    enter("gear 0", "-3");
    click("stops");
    click("stops +");
    enter("[1] 5", "60");
    EXPECT_EQ(world.get<Train>(train), (Train{{4, 60, 0}, -3}));
}

TEST_F(Editing, AVariantInADequeChangesItsAlternativeAndItsFields) {
    const Entity squad = spawn_selected(ordinary::Squad{});
    click("orders");
    click("orders +");
    click("[0] Idle");
    click("Move");
    enter("speed 1", "6");
    EXPECT_EQ(world.get<ordinary::Squad>(squad).orders, (std::deque<ordinary::Order>{ordinary::Move{0, 6}}));
}

TEST_F(Editing, ASetGainsAndLosesElementsButNoneChangesInPlace) {
    const Entity wolf = world.spawn();
    const Entity squad = spawn_selected(ordinary::Squad{});
    const std::string handle = to_string(wolf);
    click("seen");
    enter("add a key", handle.c_str());
    enter("[0] " + handle, "null");
    EXPECT_EQ(world.get<ordinary::Squad>(squad).seen, std::set{wolf});
    enter("add a key", handle.c_str());
    EXPECT_TRUE(shows("the set already has"));
    enter("remove a key", handle.c_str());
    EXPECT_TRUE(world.get<ordinary::Squad>(squad).seen.empty());
}

TEST_F(Editing, ABitsetATupleAndABitFieldAreEditedInTheirParts) {
    const Entity squad = spawn_selected(ordinary::Squad{.banner = {7, "wolves"}});
    enter("rank 0", "8");
    EXPECT_TRUE(shows("from 0 to 7"));
    enter("rank 0", "6");
    click("perks");
    drag({place_of("rank 6").x, place_of("[1]").y}, 0);
    click("banner");
    enter("1 wolves", "bears");
    EXPECT_EQ(world.get<ordinary::Squad>(squad), (ordinary::Squad{{}, {}, 0b010, {7, "bears"}, 6}));
}

struct Hand {
    weft::InlineVector<int, 1> cards;
};
WEFT_FIELDS(Hand, cards);

TEST_F(Editing, AnInlineVectorGrowsOnlyToItsCapacity) {
    const Entity player = spawn_selected(Hand{});
    click("cards +");
    click("cards +");
    EXPECT_EQ(world.get<Hand>(player).cards.size(), 1U);
    EXPECT_FALSE(shows("capacity"));
}

TEST_F(Editing, AnyElementOfALongVectorIsAFewClicksAway) {
    const Entity owner = spawn_selected(Bag{.coins = std::vector<int>(20'005)});
    click("coins");
    click("[20000..20004]");
    enter("[20003] 0", "6");
    EXPECT_EQ(world.get<Bag>(owner).coins[20'003], 6);
}

TEST_F(Editing, MapEntriesAreAddedEditedAndRemovedByKey) {
    const Entity owner = spawn_selected(Bag{.stock = {{"rope", 2}}});
    click("stock");
    enter("add a key", "%n##axe");
    enter("%n##axe 0", "3");
    enter("add a key", "rope");
    EXPECT_TRUE(shows("already has the key \"rope\""));
    enter("remove a key", "rope");
    EXPECT_EQ(world.get<Bag>(owner).stock, (std::map<std::string, int>{{"%n##axe", 3}}));
}

TEST_F(Editing, AConvertedTypeIsEditedInItsPlainFormAndMayRefuse) {
    const Entity owner = spawn_selected(Even{});
    enter("value 8", "9");
    EXPECT_TRUE(shows("Setting Even: it is odd."));
    enter("value 8", "20");
    EXPECT_EQ(world.get<Even>(owner).half, 10);
}

TEST_F(Editing, RenamingAnImmutableNameKeepsFindRight) {
    const Entity orc = spawn_selected(Name{"orc"});
    ASSERT_EQ(world.find("orc"), orc);
    const std::string name = "Gr\xC3\xBC\xC3\x9F " + std::string(100, 'o');
    enter("value orc", name.c_str());
    EXPECT_EQ(world.find(name), orc);
    EXPECT_FALSE(world.find("orc"));
}

TEST_F(Editing, AStringThatABoxWouldDamageIsReadOnly) {
    const std::string name{"a\0b\xFF", 4};
    const Entity odd = spawn_selected(Name{name});
    enter("value a\\x00b\\xff", "new");
    EXPECT_EQ(world.get<Name>(odd).value, name);
}

TEST_F(Editing, AValueThatCannotBeCopiedIsReadOnlyAndStopsTheRecording) {
    const Entity owner = spawn_selected(Unique{});
    EXPECT_TRUE(shows("Recording stopped"));
    enter("id 41", "1");
    click("Clone");
    EXPECT_EQ(world.get<Unique>(owner).id, 41);
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Editing, ComponentsAreAddedAndRemovedThroughHooks) {
    const Entity orc = spawn_selected(Name{"orc"});
    std::string log;
    const auto added =
        world.on_add<Health>([&](Entity, Health& health) { log += std::to_string(health.points); });
    const auto removed = world.on_remove<Health>([&](Entity, Health&) { log += " gone"; });
    world.reserve<Health, Frozen>(0);
    click("Add");
    click("Health");
    EXPECT_EQ(log, "100");
    click_row_end("Health");
    EXPECT_EQ(log, "100 gone");
    EXPECT_FALSE(world.has<Health>(orc));

    click("Add");
    frames(2);
    type("fro");
    press(ImGuiKey_Enter);
    EXPECT_TRUE(world.has<Frozen>(orc));
}

TEST_F(Editing, AnEntityCanBeNamedInAWorldWithNoNames) {
    const Entity orc = spawn_selected(Frozen{});
    click("Add");
    click("Name");
    drag({window_right - 100, place_of("value").y}, 0);
    type("orc");
    press(ImGuiKey_Enter);
    EXPECT_EQ(world.find("orc"), orc);
}

TEST_F(Editing, ARuleRefusesAnAddedDefault) {
    const Entity orc = spawn_selected(Name{"orc"});
    world.reserve<Health>(0);
    const auto rule = world.validate<Health>([](const Health& health) { return health.points < 50; });
    click("Add");
    click("Health");
    EXPECT_FALSE(world.has<Health>(orc));
    EXPECT_TRUE(shows("Adding Health: a rule refused"));
}

TEST_F(Editing, CloneSelectsTheCopyAndDespawnLeavesANote) {
    const Entity orc = spawn_selected(Health{33});
    click("Clone");
    const Entity copy = inspector.selected();
    ASSERT_NE(copy, orc);
    EXPECT_EQ(world.get<Health>(copy).points, 33);
    click("Despawn");
    EXPECT_FALSE(world.alive(copy));
    EXPECT_TRUE(shows(to_string(copy) + " is not alive."));
}

TEST_F(Editing, TypesWithNoDescriptionSayWhatIsKnown) {
    struct Opaque {
        double secret;
    };
    const Entity thing = spawn_selected(Opaque{});
    const unsigned char bytes[] = {0xAB, 0x01};
    world.set_copy(thing, world.define_type({.name = "%n##lua::mana", .size = 2}), bytes);
    EXPECT_TRUE(shows("8 B. Describe the type with WEFT_FIELDS"));
    EXPECT_TRUE(shows("%n##lua::mana, Opaque"));
    EXPECT_TRUE(shows("ab 01"));
}

TEST_F(Editing, ResourcesAreEditedUnlessImmutable) {
    world.set_resource(Health{});
    world.set_resource(Name{"fixed"});
    click("Resources");
    click("Health");
    enter("points 100", "4");
    EXPECT_EQ(world.resource<Health>().points, 4);
    click("Name");
    enter("value fixed", "loose");
    EXPECT_EQ(world.resource<Name>().value, "fixed");
}

}  // namespace
