// What 1.1 added for taking described values apart.

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "../1.0/check.hpp"

namespace proof {
namespace {

using weft::ValueKind;

enum class Banner { red, blue };
WEFT_ENUM(Banner, red, blue);

struct Galley {
    bool afloat = true;
    short oars = 2;
    float speed = 0;
    Banner banner = Banner::blue;
    std::string name{};
    Entity captain{};
    Position position{};
    std::array<int, 2> masts{};
    std::vector<Entity> crew{};
    std::optional<int> prize{};
    std::map<std::string, int> cargo{};
};
WEFT_FIELDS(Galley, afloat, oars, speed, banner, name, captain, position, masts, crew, prize, cargo);

CASE(a_type_tells_what_it_is_made_of) {
    CHECK(weft::type_id<Galley>().described());
    const weft::ValueType type{weft::type_id<Galley>()};
    CHECK(type.name().ends_with("Galley") && type.size() == sizeof(Galley));
    const std::vector<weft::Field> fields = type.fields();
    std::vector<ValueKind> kinds;
    kinds.reserve(fields.size());
    for (const weft::Field& field : fields) kinds.push_back(field.type.kind());
    CHECK(lists(kinds, {ValueKind::boolean, ValueKind::integer, ValueKind::real, ValueKind::enumeration,
                        ValueKind::string, ValueKind::entity, ValueKind::record, ValueKind::array,
                        ValueKind::list, ValueKind::optional, ValueKind::map}));
    CHECK(type.kind() != ValueKind::opaque);
    CHECK(fields[1].name == "oars" && fields[1].type.lowest() == -32768 && fields[1].type.highest() == 32767);
    const weft::Enumerator blue = fields[3].type.enumerators()[1];
    CHECK(blue.name == "blue" && blue.value == 1);
    const weft::ValueType cargo = fields[10].type;
    CHECK(cargo.key().kind() == ValueKind::string && cargo.element().kind() == ValueKind::integer);
    CHECK(cargo.can_grow());
}

CASE(a_value_is_read_and_written_by_name) {
    Galley galley;
    const weft::Value value = weft::value_of(galley);
    value["oars"].set(80);
    value["crew"].resize(2);
    CHECK(value[2].parse("1.5"));
    CHECK(value["cargo"].insert("rope") && value["cargo"].insert("oil") && value["cargo"].erase("oil"));
    CHECK(value.try_edit([](const weft::Value& whole) { whole.parts()[0].set(false); }));
    CHECK(galley.oars == 80 && galley.speed == 1.5F && !galley.afloat);
    CHECK_MISUSE(value["sails"]);

    const weft::ConstValue shown{weft::type_id<Galley>(), &galley};
    CHECK(shown["crew"].size() == 2 && shown[1].as<int>() == 80 && shown.type().kind() == ValueKind::record);
    CHECK(weft::to_string(shown["cargo"].keys()[0]) == "rope" && shown["cargo"].parts().size() == 1);

    const Entity hero = World{}.spawn();
    CHECK(weft::each_handle(weft::Value{weft::type_id<Galley>(), &galley},
                            [&](Entity& one) { one = hero; }) == 0);
    CHECK(galley.captain == hero && galley.crew[1] == hero);
}

CASE(a_world_edits_a_component_of_any_described_type) {
    World world;
    const Entity hero = world.spawn(Health{});
    const weft::TypeId health = weft::type_id<Health>();
    const auto wound = [](const weft::Value& value) { value["points"].set(80); };
    world.edit(hero, health, wound);
    CHECK(world.value(hero, health)["points"].as<int>() == 80);
    CHECK(!world.try_edit(world.spawn(), health, wound));
}

}  // namespace
}  // namespace proof
