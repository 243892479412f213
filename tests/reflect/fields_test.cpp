// Types at run time, and the descriptions that WEFT_FIELDS and its relatives make.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <support/errors.hpp>
#include <support/unusual_places.hpp>
#include <weft/reflect/detail/value_view.hpp>
#include <weft/reflect/fields.hpp>

namespace game {

enum class Mood : std::int8_t { grim = -1, calm };
WEFT_ENUM(Mood, grim, calm);

struct Hero {
    Mood mood = Mood::grim;
    std::string title;
    std::vector<Hero> squires;
    std::optional<weft::Entity> rival;
    std::map<std::string, double> skills;
    float reach[2] = {};
};
WEFT_FIELDS(Hero, mood, title, squires, rival, skills, reach);

struct Percent {
    int value = 0;
};
inline int to_number(const Percent& percent) {
    return percent.value;
}
inline weft::Result<Percent> to_percent(int number) {
    if (number > 100) return weft::Error{"over 100"};
    return Percent{number};
}
WEFT_CONVERT(Percent, to_number, to_percent);

struct Marker {};
struct Texture {};

}  // namespace game

template <>
inline constexpr weft::Traits weft::traits<game::Texture>{.transient = true};

namespace {

using weft::Entity;
using weft::detail::description_of;
using weft::detail::Shape;
using weft::detail::ValueView;

TEST(TypeId, TellsWhatTheCompilerKnows) {
    const weft::TypeId hero = weft::type_id<game::Hero>();
    EXPECT_EQ(hero, weft::type_id<const game::Hero>());
    EXPECT_NE(hero, weft::type_id<game::Mood>());
    EXPECT_EQ(hero.name(), "game::Hero");
    EXPECT_EQ(hero.size(), sizeof(game::Hero));
    EXPECT_EQ(weft::type_id<game::Marker>().size(), 0U);
    EXPECT_TRUE(weft::type_id<game::Texture>().traits().sparse);
    EXPECT_FALSE(weft::type_id<std::unique_ptr<int>>().traits().copyable);
    EXPECT_ERROR("null TypeId", weft::TypeId{}.name());
}

TEST(Fields, ListMembersByNameShapeAndPlace) {
    game::Hero hero;
    const std::pair<const char*, Shape> expected[] = {
        {"mood", Shape::signed_integer}, {"title", Shape::string}, {"squires", Shape::vector},
        {"rival", Shape::optional},      {"skills", Shape::map},   {"reach", Shape::array}};
    const auto fields = description_of<game::Hero>().fields;
    ASSERT_EQ(fields.size(), std::size(expected));
    for (std::size_t i = 0; i < fields.size(); ++i) {
        EXPECT_EQ(fields[i].name, expected[i].first);
        EXPECT_EQ(fields[i].type().shape, expected[i].second);
    }
    const ValueView view{description_of<game::Hero>(), &hero};
    EXPECT_EQ(view.field(fields[1]).address(), &hero.title);
    EXPECT_EQ(view.field(fields[5]).part(1).value().address(), &hero.reach[1]);

    fields[2].type().resize(&hero.squires, 2);
    EXPECT_EQ(hero.squires.size(), 2U);
    std::string key = "archery";
    EXPECT_NE(fields[4].type().insert(&hero.skills, &key), nullptr);
    EXPECT_TRUE(hero.skills.contains("archery"));
}

TEST(Fields, EnumsKeepTheirNamesAndSigns) {
    const auto& type = description_of<game::Mood>();
    const game::Mood mood = game::Mood::grim;
    ASSERT_EQ(type.enumerators.size(), 2U);
    EXPECT_EQ(type.enumerators[0].name, "grim");
    EXPECT_EQ(type.enumerators[0].value, weft::detail::ConstValueView(type, &mood).bits());
    EXPECT_EQ(static_cast<std::int64_t>(weft::detail::ConstValueView(type, &mood).bits()), -1);
}

TEST(Fields, ConversionThatRefusesLeavesTheValueAlone) {
    const auto& type = description_of<game::Percent>();
    game::Percent percent{40};
    int plain = 101;
    EXPECT_EQ(type.from_plain(&percent, &plain).error().message, "over 100");
    type.to_plain(&percent, &plain);
    EXPECT_EQ(plain, 40);
}

TEST(ValueView, AFieldWithNoAddressIsWrittenThroughItsOwnerAndOnlyWithinItsWidth) {
    unusual_places::Train train;
    const ValueView gear = ValueView{description_of<unusual_places::Train>(), &train}.part(1).value();
    EXPECT_EQ(gear.address(), nullptr);
    EXPECT_EQ(gear.range().text(), "from -8 to 7");
    EXPECT_TRUE(gear.set_bits(0xF8));
    EXPECT_EQ(static_cast<std::int64_t>(gear.bits()), -8);
    EXPECT_FALSE(gear.set_bits(8));
    EXPECT_FALSE(gear.set_bits(0xF7));
    EXPECT_EQ(+train.gear, -8);
}

TEST(ValueView, FillingASequenceStopsAtTheFirstRefusal) {
    unusual_places::Stops stops{9, 9, 9, 9};
    const ValueView view{description_of<unusual_places::Stops>(), &stops};
    std::uint64_t next = 0;
    EXPECT_FALSE(view.fill(3, [&](const ValueView& stop) {
        stop.set_bits(++next);
        return next < 2;
    }));
    EXPECT_EQ(stops, (unusual_places::Stops{1, 2, 0}));
    EXPECT_EQ(view.part(1).value().bits(), 2U);
    EXPECT_FALSE(view.part(3));
}

}  // namespace
