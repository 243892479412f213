// Types that are made at run time from fields: their layout, defaults, description and lifetime.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include <support/errors.hpp>
#include <weft/weft.hpp>

namespace defined_fields_test {
namespace {

using weft::field_type;
using weft::TypeId;
using weft::World;

struct Gun {
    std::uint8_t slot = 2;
    double range = 9.5;
};
WEFT_FIELDS(Gun, slot, range);

struct Ship {
    bool docked;
    std::array<std::int16_t, 3> hull;
    Gun gun;
    weft::Entity target;
    char grade;
};

struct Bare {
    int number;
};

TypeId define_ship(World& world) {
    const std::array<std::int16_t, 3> hull{1, 2, 3};
    return world.define_type(
        {.name = "Ship",
         .fields = {{"docked", field_type<bool>()},
                    {"hull", field_type<std::int16_t>(), 3, hull.data()},
                    {"gun", weft::type_id<Gun>()},
                    {"target", field_type<weft::Entity>()},
                    {"grade", field_type<char>(), 0, nullptr, {{"poor"}, {"fine", 200}}}}});
}

TEST(DefinedFields, AreLaidOutAsInACStruct) {
    World world;
    const TypeId ship = define_ship(world);
    EXPECT_EQ(ship.size(), sizeof(Ship));
    EXPECT_EQ(ship.alignment(), alignof(Ship));
    EXPECT_EQ(ship.offset_of("hull"), offsetof(Ship, hull));
    EXPECT_EQ(ship.offset_of("gun"), offsetof(Ship, gun));
    EXPECT_EQ(ship.offset_of("target"), offsetof(Ship, target));
    EXPECT_EQ(ship.offset_of("grade"), offsetof(Ship, grade));
    EXPECT_EQ(weft::type_id<Gun>().offset_of("range"), offsetof(Gun, range));
    EXPECT_EQ(world.define_type({.name = "Wide", .alignment = 64, .fields = {{"a", ship}}}).size(), 64U);
    EXPECT_ERROR("offset_of(\"hul\"): Ship has no field", static_cast<void>(ship.offset_of("hul")));
    EXPECT_ERROR("has no fields", static_cast<void>(weft::type_id<Bare>().offset_of("number")));
}

TEST(DefinedFields, StartAsTheirDefaultsAndAreReadAndWrittenAsValues) {
    World world;
    const TypeId ship = define_ship(world);
    const weft::Entity entity = world.spawn_values({ship});
    EXPECT_EQ(to_string(world.value(entity, ship)),
              "{docked: false, hull: [1, 2, 3], gun: {slot: 2, range: 9.5}, target: null, grade: poor}");
    world.edit(entity, ship, [&](const weft::Value& value) {
        value["hull"][2].set(80);
        value["grade"].set("fine");
        weft::each_handle(value, [&](weft::Entity& handle) { handle = entity; });
    });
    const auto& bytes = *static_cast<const Ship*>(world.try_get(entity, ship));
    EXPECT_EQ(bytes.hull[2], 80);
    EXPECT_EQ(bytes.target, entity);
    EXPECT_EQ(static_cast<unsigned char>(bytes.grade), 200);
    const weft::ConstValue hull = world.value(entity, ship)["hull"];
    EXPECT_EQ(hull.parts().size(), 3U);
    EXPECT_EQ(hull.type().element().kind(), weft::ValueKind::integer);
}

TEST(DefinedFields, ThatOwnMemorySurviveMovesAndOutliveTheWorldsThatDefinedThem) {
    const std::string motto(100, 'm');
    weft::Snapshot snapshot;
    weft::Entity last;
    {
        World first;
        const TypeId sign =
            first.define_type({.name = "Sign", .fields = {{"text", field_type<std::string>(), 0, &motto}}});
        World second;
        const TypeId shop = second.define_type(
            {.name = "Shop", .fields = {{"signs", sign, 2}, {"short", field_type<std::string>()}}});
        for (int i = 0; i < 100; ++i) last = second.spawn_values({shop});
        second.edit(last, shop, [](const weft::Value& value) { value["short"].set("inn"); });
        second.set(last, Bare{});
        second.snapshot(snapshot);
    }
    World world;
    world.restore(snapshot);
    const weft::ConstValue shop = world.value(last, world.find_type("Shop"));
    EXPECT_EQ(shop["signs"][1]["text"].as<std::string>(), motto);
    EXPECT_EQ(shop["short"].as<std::string>(), "inn");
}

TEST(DefinedFields, MustAgreeForTwoDefinitionsToBeOneType) {
    World world;
    const auto define = [&](weft::FieldDefinition field) {
        return world.define_type({.name = "One", .fields = {std::move(field)}});
    };
    const int other_default = 4;
    const TypeId one = define({"a", field_type<int>()});
    EXPECT_EQ(define({"a", field_type<int>(), 0, &other_default}), one);
    EXPECT_ERROR("different type", define({"b", field_type<int>()}));
    EXPECT_ERROR("different type", define({"a", field_type<float>()}));
    EXPECT_ERROR("different type", define({"a", field_type<int>(), 1}));
    EXPECT_ERROR("different type", define({"a", field_type<int>(), 0, nullptr, {{"zero"}}}));
    EXPECT_ERROR("different type", world.define_type({"One", sizeof(int), alignof(int)}));
}

TEST(DefinedFields, AreNotReadAsACppTypeOfTheSameNameAndSize) {
    World world;
    const TypeId gun = world.define_type(
        {.name = std::string{weft::type_id<Gun>().name()}, .fields = {{"ends", field_type<double>(), 2}}});
    EXPECT_ERROR("as()", static_cast<void>(world.value(world.spawn_values({gun}), gun).as<Gun>()));
}

TEST(DefinedFields, ThatAreFlawedAreRefusedByName) {
    World world;
    const auto define = [&](std::vector<weft::FieldDefinition> fields) {
        world.define_type({.name = "Bad", .fields = std::move(fields)});
    };
    constexpr weft::FieldType byte = field_type<std::uint8_t>();
    EXPECT_ERROR("\"a\" needs a name that no other", define({{"a", byte}, {"a", byte}}));
    EXPECT_ERROR("\"\" needs a name", define({{"", byte}}));
    EXPECT_ERROR("\"a\" has no type", define({{"a", {}}}));
    EXPECT_ERROR("\"a\" is a tag", define({{"a", weft::type_id<weft::Disabled>()}}));
    EXPECT_ERROR("Bare, which has no description", define({{"a", weft::type_id<Bare>()}}));
    EXPECT_ERROR("16 MiB", define({{"a", field_type<double>(), SIZE_MAX / 8 + 2}}));
    EXPECT_ERROR("\"b\" makes the type larger", define({{"a", byte, 1U << 24U}, {"b", byte}}));
    EXPECT_ERROR("must be an integer", define({{"a", field_type<float>(), 0, nullptr, {{"x"}}}}));
    EXPECT_ERROR("different name for each", define({{"a", byte, 0, nullptr, {{"x"}, {"x", 1}}}}));
    EXPECT_ERROR("from 0 to 255, and \"x\"", define({{"a", byte, 0, nullptr, {{"x", -1}}}}));
    EXPECT_ERROR("its size says 2", world.define_type({.name = "Bad", .size = 2, .fields = {{"a", byte}}}));
    EXPECT_ERROR("both fields and callbacks",
                 world.define_type({.name = "Bad", .destroy = [](void*, void*) {}, .fields = {{"a", byte}}}));
    EXPECT_FALSE(world.find_type("Bad"));
}

}  // namespace
}  // namespace defined_fields_test
