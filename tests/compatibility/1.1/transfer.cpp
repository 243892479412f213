// What 1.1 added to copying and moving entities between worlds.

#ifdef WITH_SAVE

#include <map>
#include <memory>
#include <vector>

#include <weft/save.hpp>

#include "../1.0/check.hpp"

namespace proof {
namespace {

struct Feuds {
    std::map<weft::Entity, int> with;
};
WEFT_FIELDS(Feuds, with);

struct Boiler {
    std::unique_ptr<int> pressure;
};

CASE(a_copy_reports_what_it_lost) {
    weft::Schema schema;
    schema.component<Feuds>("feuds");
    World from;
    World to;
    const weft::Entity rival = from.spawn();
    const weft::Entity lord = from.spawn(Feuds{{{rival, 1}, {from.spawn(), 2}}});
    weft::TransferOptions options;
    options.bring_sources.clear();
    const weft::Instance copy = weft::copy_entities(from, to, schema, {&lord, 1}, options).value();

    const weft::CutReference cut = copy.cut_references().at(0);
    CHECK(cut.holder == lord && cut.type == weft::type_id<Feuds>() && cut.target == rival && !cut.is_link);
    const weft::DroppedEntry dropped = copy.dropped_entries().at(0);
    CHECK(dropped.holder == lord && dropped.type == weft::type_id<Feuds>());
    CHECK(weft::Instance{copy}.cut_references().at(0) == cut);
    CHECK(weft::Instance{copy}.dropped_entries().at(0) == dropped);
}

CASE(entities_move_to_another_world) {
    World from;
    World to;
    const weft::Entity ship = from.spawn(Boiler{std::make_unique<int>(4)});
    from.link<weft::ChildOf>(ship, from.spawn());
    const weft::Entity harbour = to.spawn();
    weft::TransferOptions options;
    options.outside = [&](weft::Entity) { return harbour; };
    options.without_handles = {weft::type_id<Boiler>()};
    const weft::Entity moved = weft::move_entities(from, to, {&ship, 1}, options)->root();
    CHECK(*to.get<Boiler>(moved).pressure == 4 && to.target<weft::ChildOf>(moved) == harbour);
    CHECK(weft::move_entities(to, from, {})->entities().empty());
}

CASE(a_prefab_takes_overrides_by_id) {
    World world;
    world.spawn();
    const weft::UntypedValue override{weft::type_id<Health>()};
    const weft::Prefab prefab = weft::make_prefab(world, weft::Schema{});
    CHECK(world.has<Health>(weft::instantiate_values(world, prefab, {&override, 1})->root()));
}

}  // namespace
}  // namespace proof

#endif
