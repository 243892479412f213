// What 1.1 added for types that are made at run time from fields.

#include <cstdint>

#ifdef WITH_SAVE
#include <weft/save.hpp>
#endif

#include "../1.0/check.hpp"

namespace proof {
namespace {

weft::TypeId define_banner(World& world) {
    const std::int32_t colours[] = {1, 0};
    weft::EnumeratorDefinition gold;
    gold.name = "gold";
    gold.value = 1;
    weft::FieldDefinition field{"", weft::FieldType{}};
    field.name = "colours";
    field.type = weft::field_type<std::int32_t>();
    field.length = 2;
    field.default_value = colours;
    field.enumerators = {gold};
    weft::TypeDefinition definition{"Banner"};
    definition.fields = {field, {"owner", weft::FieldType{weft::type_id<weft::Name>()}}};
    return world.define_type(definition);
}

CASE(a_defined_type_has_fields) {
    World world;
    const weft::TypeId banner = define_banner(world);
    CHECK(banner.offset_of("owner") == 8);
    CHECK(*static_cast<const std::int32_t*>(world.try_get(world.spawn_values({banner}), banner)) == 1);
}

#ifdef WITH_SAVE
CASE(a_schema_lists_types_by_id) {
    World world;
    const weft::TypeId banner = define_banner(world);
    const weft::TypeId serves = world.define_type({"Serves"});
    weft::Schema schema;
    schema.component(banner, "banner").version(2).migrate(1, serves, banner, [](const void*, void* next) {
        *static_cast<std::int32_t*>(next) = 5;
    });
    schema.resource(banner, "banner");
    schema.event(banner, "banner");
    schema.local(banner, "banner");
    schema.link(serves, "serves");
    schema.rename_field(banner, "colors", "colours");
    schema.drop_field(banner, "pole");
    weft::from_json(world, schema, R"({"weft_save": 2, "versions": {"component": {"banner": 1}},
        "resources": {"banner": {"colors": [7, "gold"], "pole": 3}},
        "entities": [{"components": {"weft.name": "herald", "banner": {}}}]})")
        .value();
    CHECK(*static_cast<const std::int32_t*>(world.try_resource(banner)) == 7);
    CHECK(*static_cast<const std::int32_t*>(world.try_get(world.find("herald"), banner)) == 5);
}
#endif

}  // namespace
}  // namespace proof
