// A prefab file with what 1.1 added to the format: variants, switches, and links that are many, symmetric or
// carry data.

#ifdef WITH_SAVE

#include <variant>

#include <weft/save.hpp>

#include "../1.0/check.hpp"

namespace proof::band {

struct Camp {};
struct March {
    int miles = 0;
};
WEFT_FIELDS(March, miles);
using Task = std::variant<March, Camp>;
WEFT_VARIANT(Task, March, Camp);

struct Plan {
    Task task{};
};
WEFT_FIELDS(Plan, task);

struct Knows {};
struct Ally {};
struct Owes {
    int gold = 0;
};
WEFT_FIELDS(Owes, gold);

}  // namespace proof::band

template <>
inline constexpr weft::Traits weft::traits<proof::band::Plan>{.switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<proof::band::Knows>{.many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<proof::band::Ally>{.many = true, .symmetric = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<proof::band::Owes>{.many = true, .data = true};

namespace proof::band {
namespace {

CASE(a_prefab_file_has_variants_switches_and_every_kind_of_link) {
    weft::Schema schema;
    schema.component<Plan>("plan");
    schema.link<Knows>("knows");
    schema.link<Ally>("ally");
    schema.link<Owes>("owes");
    weft::Prefabs prefabs{schema};
    CHECK(prefabs.load(DATA_FOLDER "/band.json"));

    World world;
    const weft::Instance older = weft::instantiate(world, prefabs.get("older band")).value();
    const Entity ada = older.find("ada");
    const Entity bob = older.find("bob");
    const Entity cat = older.find("cat");
    CHECK(std::get<March>(world.get<Plan>(older.root()).task).miles == 3);
    CHECK(std::holds_alternative<Camp>(world.get<Plan>(bob).task) && !world.is_on<Plan>(bob));
    CHECK(lists(world.targets<Knows>(older.root()), {cat, ada}) && world.linked<Ally>(cat, bob));
    CHECK(lists(world.targets<Owes>(ada), {cat}) && world.link_data<Owes>(ada, cat)->gold == 45);
}

}  // namespace
}  // namespace proof::band

#endif
