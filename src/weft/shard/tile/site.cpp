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

UntypedQuery Site::query_all(std::vector<TypeTerm> terms) {
    for (const TypeId type : hiding_types) terms.emplace_back(type, TypeTerm::optional_read);
    return world.query(terms, {.include_disabled = true});
}

std::string Site::name_of(Entity entity) const {
    return join({"entity ", to_string(entity), " (id ", to_string(world.get_or<shard::Id>(entity)), ")"});
}

}  // namespace weft::detail::sharding
