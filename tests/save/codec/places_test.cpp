// Saves do not depend on where a value's parts lie: a list is saved as a vector is, and a field with no
// address as any other.

#include <string>

#include <gtest/gtest.h>

#include <weft/save.hpp>
#include <weft/weft.hpp>

#include <support/unusual_places.hpp>

namespace {

using unusual_places::PlainTrain;
using unusual_places::Train;

template <class T>
struct Yard {
    explicit Yard(const T& value) : train(world.spawn(value)) { schema.component<T>("train"); }

    weft::World world;
    weft::Schema schema;
    weft::Entity train;
};

TEST(UnusualPlaces, GiveTheSavesAndTheHashOfOrdinaryOnes) {
    const Yard unusual{Train{{4, -5, 600}, -3}};
    const Yard plain{PlainTrain{{4, -5, 600}, -3}};
    EXPECT_EQ(weft::to_binary(unusual.world, unusual.schema), weft::to_binary(plain.world, plain.schema));
    EXPECT_EQ(weft::to_json(unusual.world, unusual.schema), weft::to_json(plain.world, plain.schema));
    EXPECT_EQ(weft::hash(unusual.world, unusual.schema), weft::hash(plain.world, plain.schema));
}

TEST(UnusualPlaces, LoadFromBothFormats) {
    const Train train{{4, -5, 600}, -3};
    const Yard from{train};
    Yard binary{Train{}};
    ASSERT_TRUE(weft::from_binary(binary.world, binary.schema, weft::to_binary(from.world, from.schema)));
    EXPECT_EQ(binary.world.get<Train>(from.train), train);
    Yard json{Train{}};
    ASSERT_TRUE(weft::from_json(json.world, json.schema, weft::to_json(from.world, from.schema)));
    EXPECT_EQ(json.world.get<Train>(from.train), train);
}

TEST(UnusualPlaces, ANumberTooWideForItsBitFieldIsRefusedInBothFormats) {
    const Yard from{PlainTrain{{}, 8}};
    Yard to{Train{}};
    const weft::Result<> binary =
        weft::from_binary(to.world, to.schema, weft::to_binary(from.world, from.schema));
    ASSERT_FALSE(binary);
    EXPECT_NE(binary.error().message.find("out of range for its bit-field"), std::string::npos);
    const weft::Result<> json = weft::from_json(to.world, to.schema, weft::to_json(from.world, from.schema));
    ASSERT_FALSE(json);
    EXPECT_NE(json.error().message.find("8 is out of range: it must be from -8 to 7."), std::string::npos);
}

}  // namespace
