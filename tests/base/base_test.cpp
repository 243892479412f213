#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <unordered_set>
#include <vector>

#include <support/errors.hpp>
#include <weft/reflect/fields.hpp>
#include <weft/world/stock/random.hpp>
#include <weft/base/result.hpp>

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
using weft::Random;
using weft::detail::description_of;
using weft::detail::make_entity;
using weft::detail::Shape;

TEST(Entity, IsNullByDefault) {
    static_assert(sizeof(Entity) == 8 && std::is_trivially_copyable_v<Entity>);
    EXPECT_FALSE(Entity{});
    EXPECT_TRUE(make_entity(0, 1));
    EXPECT_EQ(to_string(Entity{}), "null");
}

TEST(Entity, PrintsComparesHashesAndConverts) {
    const Entity entity = make_entity(12, 3);
    std::ostringstream text;
    text << entity;
    EXPECT_EQ(text.str(), "12v3");
    EXPECT_EQ(Entity::from_bits(entity.bits()), entity);
    EXPECT_LT(entity, make_entity(13, 3));
    std::unordered_set<std::size_t> hashes;
    for (std::uint32_t i = 0; i < 100; ++i) hashes.insert(std::hash<Entity>{}(make_entity(i % 10, i / 10)));
    EXPECT_EQ(hashes.size(), 100U);
}

TEST(Random, GivesThePublishedNumbersOfSplitMix64) {
    Random random{1234567};
    for (const std::uint64_t expected :
         {6457827717110365317ULL, 3203168211198807973ULL, 9817491932198370423ULL, 4593380528125082431ULL,
          16408922859458223821ULL}) {
        EXPECT_EQ(random.next(), expected);
    }
    static_assert(Random{}.next() == 0xE220A8397B1DCDAFU);
}

// Saved games and replays depend on these.
TEST(Random, DerivedNumbersNeverChange) {
    Random random{1234567};
    EXPECT_EQ(random.below(1000), 133);
    EXPECT_EQ(random.between(-50, 50), -13);
    EXPECT_EQ(random.uniform(), 8928956.0F / 16777216);
    EXPECT_EQ(Random::stream(1, 2, make_entity(3, 4)).next(), 5022315818355892503U);
}

TEST(Random, IntegersCoverTheirRangeEvenlyAndStayInIt) {
    Random random{1};
    std::map<int, int> counts;
    for (int i = 0; i < 5000; ++i) ++counts[random.between(-2, 2)];
    ASSERT_EQ(counts.size(), 5U);
    for (int value = -2; value <= 2; ++value) EXPECT_NEAR(counts[value], 1000, 120);
    EXPECT_EQ(random.below(1), 0);
    EXPECT_EQ(random.between(7, 7), 7);

    using Limits = std::numeric_limits<std::int64_t>;
    std::set<bool> signs;
    for (int i = 0; i < 20; ++i) signs.insert(random.between(Limits::min(), Limits::max()) < 0);
    EXPECT_EQ(signs.size(), 2U);
    EXPECT_ERROR("at least 1", random.below(0));
    EXPECT_ERROR("lower bound first", random.between(2, 1));
}

TEST(Random, FractionsAndChancesKeepToTheirBounds) {
    Random random{2};
    int hits = 0;
    for (int i = 0; i < 5000; ++i) {
        const float unit = random.uniform();
        const float ranged = random.between(-0.3F, 0.1F);
        ASSERT_TRUE(unit >= 0 && unit < 1 && ranged >= -0.3F && ranged <= 0.1F);
        ASSERT_TRUE(random.chance(1) && !random.chance(0));
        hits += random.chance(0.2) ? 1 : 0;
    }
    EXPECT_NEAR(hits, 1000, 120);
}

TEST(Random, StreamsDifferBySeedTickAndEntity) {
    std::set<std::uint64_t> firsts;
    for (std::uint32_t i = 0; i < 512; ++i) {
        firsts.insert(Random::stream(i % 8, i / 8 % 8, Entity::from_bits(i / 64)).next());
    }
    EXPECT_EQ(firsts.size(), 512U);
}

TEST(Result, HoldsAValueOrSaysWhyNot) {
    weft::Result<std::unique_ptr<int>> good = std::make_unique<int>(3);
    ASSERT_TRUE(good);
    EXPECT_ERROR("a Result that succeeded", good.error());
    EXPECT_EQ(**std::move(good), 3);

    const weft::Result<int> bad = weft::Error{"no luck"};
    EXPECT_FALSE(bad);
    EXPECT_STREQ(bad.error().what(), "no luck");
    EXPECT_ERROR("no luck", *bad);
    EXPECT_TRUE(weft::Result<>{});
    EXPECT_ERROR("no luck", weft::Result<>{bad.error()}.value());
}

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
    EXPECT_EQ(fields[1].in(&hero), &hero.title);
    EXPECT_EQ(fields[5].type().at(fields[5].in(&hero), 1), &hero.reach[1]);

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
    EXPECT_EQ(type.enumerators[0].value, read_integer(type, &mood));
    EXPECT_EQ(static_cast<std::int64_t>(read_integer(type, &mood)), -1);
}

TEST(Fields, ConversionThatRefusesLeavesTheValueAlone) {
    const auto& type = description_of<game::Percent>();
    game::Percent percent{40};
    int plain = 101;
    EXPECT_EQ(type.from_plain(&percent, &plain).error().message, "over 100");
    type.to_plain(&percent, &plain);
    EXPECT_EQ(plain, 40);
}

}  // namespace
