// Single values as bytes, and snapshots in place of worlds.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <weft/save.hpp>

#include <support/errors.hpp>
#include <support/ordinary_types.hpp>
#include <support/unusual_places.hpp>

namespace encoding_test {
namespace {

using Bytes = std::vector<std::byte>;

struct Point {
    float x = 0, y = 0;
};
WEFT_FIELDS(Point, x, y);

/// Has padding, and lists its members out of order.
struct Padded {
    std::uint8_t small = 0;
    std::uint32_t large = 0;
};
WEFT_FIELDS(Padded, large, small);

struct Orders {
    bool urgent = false;
    std::int16_t delay = 0;
    std::string text{};
    std::vector<Point> route{};
    std::vector<Padded> loads{};
    std::optional<weft::Entity> target{};
    std::map<std::uint8_t, bool> flags{};
    std::vector<Orders> then{};
};
WEFT_FIELDS(Orders, urgent, delay, text, route, loads, target, flags, then);

Bytes bytes_of(std::initializer_list<int> numbers) {
    Bytes bytes;
    for (const int number : numbers) bytes.push_back(static_cast<std::byte>(number));
    return bytes;
}

Orders sample() {
    return {true,
            -2,
            "go",
            {{1, -2}},
            {{1, 2}},
            weft::Entity::from_bits(0x100000003),
            {{4, true}, {5, false}},
            {Orders{}}};
}

template <class T>
std::string refusal(const Bytes& bytes, const weft::LoadOptions& options = {}) {
    const weft::Result<T> result = weft::decode<T>(bytes, options);
    return result ? "" : result.error().message;
}

TEST(Encoding, GivesTheSameBytesOnEveryPlatform) {
    // clang-format off
    const Bytes expected = bytes_of({1,  0xFE, 0xFF,  2, 'g', 'o',  1, 0, 0, 0x80, 0x3F, 0, 0, 0, 0xC0,
                                     1, 2, 0, 0, 0, 1,  1, 3, 0, 0, 0, 1, 0, 0, 0,  2, 4, 1, 5, 0,
                                     1, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    // clang-format on
    const Orders orders = sample();
    EXPECT_EQ(weft::encode(orders), expected);
    EXPECT_EQ(weft::encode(weft::value_of(orders)), expected);
    const Orders back = weft::decode<Orders>(expected).value();
    EXPECT_EQ(to_string(weft::value_of(back)), to_string(weft::value_of(orders)));
    EXPECT_EQ(weft::decode<int>(weft::encode(-7)).value(), -7);
}

TEST(Encoding, TakesTheOrdinaryTypes) {
    const auto both =
        std::pair{ordinary::full_squad({}, weft::Entity::from_bits(0x100000003)), ordinary::full_camp({})};
    EXPECT_TRUE(weft::decode<std::remove_const_t<decltype(both)>>(weft::encode(both)).value() == both);
    EXPECT_TRUE(support::mentions(refusal<ordinary::Order>(bytes_of({3, 0})), "unknown alternative"));
    EXPECT_TRUE(support::mentions(refusal<weft::InlineVector<char, 1>>(bytes_of({2, 0, 0})), "at most 1"));
}

/// Would take the bytes that stand for a value as one more thing to be made from.
struct Greedy {
    Greedy() = default;
    explicit Greedy(const auto& /*anything*/) : number(-1) {}
    int number = 0;
};
WEFT_FIELDS(Greedy, number);

TEST(Encoding, CopiesElementsWhateverTheirConstructors) {
    EXPECT_EQ(weft::decode<std::vector<Greedy>>(bytes_of({1, 7, 0, 0, 0})).value().at(0).number, 7);
}

TEST(Encoding, KeepsEveryElementOfALongList) {
    std::vector<std::array<std::int32_t, 3>> rows;
    rows.reserve(1000);
    for (std::int32_t i = 0; i < 1000; ++i) rows.push_back({i, -i, 7});
    EXPECT_EQ(weft::decode<decltype(rows)>(weft::encode(rows)).value(), rows);
}

TEST(Encoding, SaysThatEveryShorterInputIsCutShort) {
    for (Bytes bytes = weft::encode(sample()); !bytes.empty();) {
        bytes.pop_back();
        EXPECT_TRUE(support::mentions(refusal<Orders>(bytes), "cut short")) << bytes.size();
    }
}

TEST(Encoding, NamesWhatIsWrongWithDamagedBytes) {
    using support::mentions;
    EXPECT_TRUE(mentions(refusal<bool>(bytes_of({2}), {.source = "packet"}), "packet...a bool...damaged"));
    EXPECT_TRUE(mentions(refusal<std::string>(bytes_of({0x80, 0})), "a count...damaged"));
    EXPECT_TRUE(mentions(refusal<std::int16_t>(bytes_of({1, 2, 3})), "ends after 2 of its 3 bytes"));
    EXPECT_TRUE(mentions(refusal<std::map<char, char>>(bytes_of({2, 1, 1, 1, 1})), "same key twice"));
    EXPECT_TRUE(
        mentions(refusal<std::vector<Orders>>(bytes_of({0xFF, 0xFF, 0xFF, 0xFF, 0x7F})), "ends before"));
    EXPECT_TRUE(mentions(refusal<unusual_places::Train>(bytes_of({0, 8})), "out of range"));
}

TEST(Encoding, KeepsWithinItsLimits) {
    using support::mentions;
    const Bytes bytes = weft::encode(sample());
    EXPECT_TRUE(mentions(refusal<Orders>(bytes, {.limits = {.max_bytes = 10}}), "max_bytes"));
    EXPECT_TRUE(mentions(refusal<Orders>(bytes, {.limits = {.max_memory = 100}}), "max_memory"));
    Orders deep;
    Orders* last = &deep;
    for (int level = 0; level < 70; ++level) last = &last->then.emplace_back();
    EXPECT_TRUE(mentions(refusal<Orders>(weft::encode(deep)), "max_depth"));
    EXPECT_EQ(refusal<Orders>(weft::encode(deep), {.limits = {.max_depth = 200}}), "");
}

struct Bulky {
    Bulky() { ++made; }
    std::optional<std::array<char, 4096>> room;
    static inline int made = 0;
};
WEFT_FIELDS(Bulky, room);

TEST(Encoding, AddsUpTheMemoryBeforeItMakesAnyElement) {
    using Lists = std::vector<std::vector<Bulky>>;
    const Bytes bytes = weft::encode(Lists(20, std::vector<Bulky>(10)));
    Bulky::made = 0;
    EXPECT_TRUE(support::mentions(refusal<Lists>(bytes, {.limits = {.max_memory = 500'000}}), "max_memory"));
    EXPECT_EQ(Bulky::made, 0);
    EXPECT_EQ(refusal<Lists>(bytes, {.limits = {.max_memory = 900'000}}), "");
}

struct Rooted : virtual Point {};
WEFT_FIELDS(Rooted, x, y);

TEST(Encoding, FindsAVirtualBaseInALargerObject) {
    struct Larger : Rooted {
        std::array<int, 4> more{9, 9, 9, 9};
    } larger;
    static_cast<Point&>(larger) = {1, 2};
    EXPECT_EQ(weft::encode(static_cast<const Rooted&>(larger)), weft::encode(Point{1, 2}));
}

TEST(Encoding, MayOverwriteTheValueThatHoldsTheBytes) {
    const std::vector<std::string> letter{std::string(100, 'a'), std::string(100, 'b'), "c"};
    const Bytes bytes = weft::encode(letter);
    std::vector<std::string> envelope{{reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
    EXPECT_TRUE(weft::decode_into(weft::value_of(envelope), std::as_bytes(std::span{envelope[0]})));
    EXPECT_EQ(envelope, letter);
}

TEST(Encoding, OverwritesAValueOrChangesNothing) {
    Orders orders = sample();
    const weft::Value value = weft::value_of(orders);
    EXPECT_FALSE(weft::decode_into(value["flags"], bytes_of({2, 1, 1, 1, 1})));
    EXPECT_EQ(weft::encode(orders), weft::encode(sample()));
    EXPECT_TRUE(weft::decode_into(value, weft::encode(Orders{})));
    EXPECT_EQ(weft::encode(orders), weft::encode(Orders{}));

    unusual_places::Train train;
    const weft::Value gear = weft::value_of(train)["gear"];
    EXPECT_TRUE(weft::decode_into(gear, bytes_of({0xFF})));
    EXPECT_FALSE(weft::decode_into(gear, bytes_of({8})));
    EXPECT_EQ(weft::encode(gear), bytes_of({0xFF}));
}

class SnapshotAsAWorld : public testing::Test {
protected:
    SnapshotAsAWorld() {
        schema.component<Point>("point");
        schema.component<Orders>("orders");
        schema.resource<Padded>("padded");
        schema.local<int>("count");
        world.despawn(world.spawn());
        world.link<weft::ChildOf>(world.spawn(sample()), ship);
        world.set_resource(Padded{1, 2});
        schedule.add(weft::stage::update, [](weft::Local<int> runs) { ++*runs; }).name("count");
        schedule.run(world, 0.1);
        world.snapshot(snapshot);
    }

    weft::Schema schema;
    weft::World world;
    weft::Schedule schedule;
    weft::Entity ship = world.spawn(Point{1, 2});
    weft::Snapshot snapshot;
};

TEST_F(SnapshotAsAWorld, HashesAndSavesAsItsWorldDid) {
    const std::uint64_t hash = weft::hash(world, schema);
    const std::vector<weft::TypeHash> parts = weft::hash_by_type(world, schema);
    const std::string json = weft::to_json(world, schema);
    const Bytes binary = weft::to_binary(world, schema);
    world = {};
    EXPECT_EQ(weft::hash(snapshot, schema), hash);
    EXPECT_EQ(weft::hash_by_type(snapshot, schema), parts);
    EXPECT_EQ(weft::to_json(snapshot, schema), json);
    EXPECT_EQ(weft::to_binary(snapshot, schema), binary);

    const std::filesystem::path path = "snapshot-as-a-world.weft";
    weft::save_file(snapshot, schema, path).value();
    weft::load_file(world, schema, path).value();
    std::filesystem::remove(path);
    EXPECT_EQ(weft::hash(world, schema), hash);
}

TEST_F(SnapshotAsAWorld, DiffersOnEitherSide) {
    EXPECT_TRUE(weft::diff(snapshot, world, schema).empty());
    world.get<Point>(ship).x = 5;
    weft::Snapshot later;
    world.snapshot(later);
    EXPECT_EQ(to_string(weft::diff(snapshot, later, schema).at(0)), "0v1 point.x: 1 vs 5");
    EXPECT_EQ(weft::diff(snapshot, world, schema).at(0).right, "5");
    EXPECT_EQ(weft::diff(world, snapshot, schema).at(0).left, "5");
}

TEST_F(SnapshotAsAWorld, MustHoldStateThatTheSchemaKnows) {
    EXPECT_ERROR("hash(): the snapshot is empty", weft::hash(weft::Snapshot{}, schema));
    EXPECT_ERROR("to_binary()...Point", weft::to_binary(snapshot, weft::Schema{}));
}

}  // namespace
}  // namespace encoding_test
