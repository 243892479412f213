// Finds a tile's entities, whatever hides them from the model's own systems.

#include <weft/shard/tile/private/site.hpp>

#include <algorithm>

namespace weft::detail::sharding {

Site::Site(const Rules& its_rules, std::uint32_t its_number)
    : rules(its_rules),
      number(its_number),
      bounds(rules.geometry.tile(number)),
      packer(rules.model.schema, no_limits) {}

void Site::take_stock() {
    has_children = std::ranges::count(world.link_kinds(), type_id<ChildOf>()) != 0;
    hiding_types = world.component_types();
    std::erase_if(hiding_types,
                  [](TypeId type) { return !type.traits().hides || type == type_id<shard::Ghost>(); });
}

void Site::require_carried_components() {
    for (const TypeId type : world.component_types()) {
        if (type.traits().transient || std::ranges::count(rules.carried, type) != 0) continue;
        take_stock();
        std::vector<TypeTerm> terms{{type_id<shard::Ghost>(), TypeTerm::optional_read}};
        // A value that is switched off matches no term that needs it, and `query_all` names those that hide.
        if (!type.traits().switchable && !type.traits().hides) terms.emplace_back(type, TypeTerm::with);
        query_all(terms).each([&](Entity entity, std::span<void* const>) {
            if (!world.has(entity, type)) return;
            fail({name_of(entity), " has a ", type.name(), ", which the schema skips or does not list. A ",
                  "tile that changed ranks or was resumed would lose it, and go on in another order. List ",
                  "it, or make it transient."});
        });
    }
}

UntypedQuery Site::query_all(std::vector<TypeTerm> terms) {
    for (const TypeId type : hiding_types) terms.emplace_back(type, TypeTerm::optional_read);
    return world.query(terms, {.include_disabled = true});
}

std::string Site::name_of(Entity entity) const {
    return join({"entity ", to_string(entity), " (id ", to_string(world.get_or<shard::Id>(entity)), ")"});
}

}  // namespace weft::detail::sharding
