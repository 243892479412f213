// Reading parcels: old ones, bad ones, and on another thread.

#include <future>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/sealed.hpp>
#include <weft/save/io/private/files.hpp>

#include "land.hpp"

namespace land {
namespace {

using weft::detail::saving::bytes_of;
using weft::detail::saving::text_of;

/// The world and the parcel that are frozen in tests/save/format-2.
class Parcels : public testing::Test {
protected:
    [[nodiscard]] static std::string refusal_of(std::span<const std::byte> given,
                                                const weft::LoadOptions& options = {}) {
        const weft::Result<weft::Parcel> parcel = weft::read_parcel(schema(), given, options);
        return parcel ? "" : parcel.error().message;
    }

    World world;
    Entity home = world.spawn(Place{0, 0});
    Entity ada = world.spawn(Name{"Ada"}, Place{1, 2}, Diary{"Dear diary", {home, Entity{}}}, Fever{39});
    Entity bob = world.spawn(Place{3, -4}, Tame{});
    Entity bare = world.spawn();
    Bytes bytes = stow(world, {ada, bob, bare});
};

TEST_F(Parcels, AFrozenOneReturnsToItsFrozenSave) {
    const std::string frozen = weft::detail::saving::read_file(WEFT_FORMAT_2 "/region.parcel", {}).value();
    EXPECT_EQ(text_of(bytes), frozen);
    World loaded;
    weft::load_file(loaded, schema(), WEFT_FORMAT_2 "/stowed.json").value();
    weft::unstow(loaded, weft::read_parcel(schema(), bytes_of(frozen)).value()).value();
    EXPECT_EQ(loaded.get<Diary>(ada), (Diary{"Dear diary", {home, Entity{}}}));
    EXPECT_EQ(loaded.get<Fever>(ada).degrees, 39);
    EXPECT_EQ(loaded.get<Place>(bob), (Place{3, -4}));
    EXPECT_TRUE(loaded.has<Tame>(bob));
    EXPECT_TRUE(loaded.components(bare).empty());
}

TEST_F(Parcels, EveryCutAndEveryChangedByteIsRefused) {
    EXPECT_EQ(refusal_of({}), "it is empty.");
    for (std::size_t at = 1; at < bytes.size(); ++at)
        EXPECT_TRUE(support::mentions(refusal_of(std::span{bytes}.first(at)), "it is cut short"));
    for (std::byte& byte : bytes) {
        byte ^= std::byte{4};
        EXPECT_NE(refusal_of(bytes), "");
        byte ^= std::byte{4};
    }
    bytes[bytes.size() / 2] ^= std::byte{1};
    EXPECT_TRUE(support::mentions(refusal_of(bytes, {.source = "north"}), "north: it is damaged"));
}

TEST_F(Parcels, EachLimitIsNamed) {
    EXPECT_TRUE(support::mentions(refusal_of(bytes, {.limits = {.max_bytes = 50}}), "max_bytes"));
    EXPECT_TRUE(support::mentions(refusal_of(bytes, {.limits = {.max_memory = 500}}), "max_memory"));
    EXPECT_TRUE(support::mentions(refusal_of(bytes, {.limits = {.max_depth = 1}}), "max_depth"));
    EXPECT_TRUE(support::mentions(refusal_of(bytes, {.limits = {.max_entities = 2}}), "max_entities"));
    EXPECT_EQ(refusal_of(bytes, {.limits = {.max_entities = 3}}), "");
}

TEST_F(Parcels, OneThatListsASlotTwiceOrANullHandleIsRefused) {
    const auto with_bob_as = [&](Entity other) {
        std::string text{text_of(bytes)};
        const std::size_t at =
            text.find(std::string{"\2\0\0\0\1\0\0\0", 8}, weft::detail::saving::header_size);
        for (std::size_t i = 0; i < 8; ++i) text.at(at + i) = static_cast<char>(other.bits() >> (8 * i));
        return refusal_of(bytes_of(support::sealed(text)));
    };
    EXPECT_EQ(with_bob_as(bob), "");
    EXPECT_EQ(with_bob_as(ada), "entity slot 1 is used twice.");
    EXPECT_TRUE(support::mentions(with_bob_as({}), "handle is null"));
}

TEST_F(Parcels, OneIsNotTakenForASaveNorASaveForOne) {
    EXPECT_TRUE(support::mentions(refusal_of(weft::to_binary(world, schema())), "is not a Weft parcel"));
    EXPECT_ERROR("is not a binary Weft save", weft::from_binary(world, schema(), bytes).value());
}

struct Heat {
    double kelvin = 0;
    /// Makes it impossible to copy.
    std::unique_ptr<int> probe{};
};
double kelvin_of(const Heat& heat) {
    return heat.kelvin;
}
Heat heat_of(double kelvin) {
    return {kelvin};
}
WEFT_CONVERT(Heat, kelvin_of, heat_of);

struct Site {
    double north = 0;
    int x = 0;
    int floor = 7;
};
WEFT_FIELDS(Site, north, x, floor);

TEST_F(Parcels, OneMigratesLikeASaveAndOutlivesItsSchema) {
    std::vector<std::string> unknown;
    weft::Parcel parcel = [&] {
        weft::Schema next;
        next.component<Site>("site").formerly("place");
        next.rename_field<Site>("y", "north");
        next.component<Heat>("fever").version(2).migrate<Fever>(
            1, [](Fever old) { return Heat{old.degrees + 273.0}; });
        next.drop("tame");
        EXPECT_ERROR("diary...is not a known component", weft::read_parcel(next, bytes).value());
        return weft::read_parcel(next, std::exchange(bytes, {}), {.unknown = &unknown}).value();
    }();
    EXPECT_EQ(unknown.size(), 1U);
    weft::unstow(world, std::move(parcel)).value();
    EXPECT_EQ(world.get<Heat>(ada).kelvin, 312);
    EXPECT_EQ(world.get<Site>(bob).north, -4);
    EXPECT_EQ(world.get<Site>(bob).floor, 7);
    EXPECT_EQ(world.components(bob).size(), 1U);
}

TEST_F(Parcels, OneBringsARunTimeTypeWhoseWorldAndSchemaAreGone) {
    weft::Parcel parcel = [&] {
        World editor;
        weft::Schema known;
        known.component(
            editor.define_type(
                {.name = "Spot", .fields = {{"x", weft::field_type<int>()}, {"y", weft::field_type<int>()}}}),
            "place");
        std::vector<std::string> unknown;
        return weft::read_parcel(known, bytes, {.unknown = &unknown}).value();
    }();
    weft::unstow(world, std::move(parcel)).value();
    const weft::TypeId spot = world.find_type("Spot");
    weft::Schema known;
    known.component(spot, "place");
    bring_back(world, stow(world, {bob}, known)).value();
    EXPECT_EQ(world.get<Place>(bob), (Place{3, -4}));
    EXPECT_FALSE(world.has(bob, spot));
}

TEST_F(Parcels, ThreadsReadWhileTheWorldChanges) {
    const auto read = [&] { return weft::read_parcel(schema(), bytes); };
    auto first = std::async(std::launch::async, read);
    auto second = std::async(std::launch::async, read);
    bring_back(world, stow(world, {home})).value();
    EXPECT_TRUE(second.get());
    weft::unstow(world, first.get().value()).value();
    EXPECT_EQ(world.get<Diary>(ada).text, "Dear diary");
}

}  // namespace
}  // namespace land
