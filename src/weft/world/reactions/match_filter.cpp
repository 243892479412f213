// A filter is a list of checks on single types. An entity is hidden by `Disabled` and `Stowed` as it is from
// a query, unless the filter names them or includes the disabled. Any type that `hides` must be named.

#include <weft/world/reactions/private/match_filter.hpp>

#include <algorithm>

#include <weft/query/stowed.hpp>

namespace weft::detail {

MatchFilter::MatchFilter(Storage& storage, std::string_view call, const QuerySpec& spec) {
    for (const Term& term : spec.terms) {
        const bool is_filter = term.kind == TermKind::required || term.kind == TermKind::excluded ||
                               term.kind == TermKind::any_of;
        if (!is_filter || term.access != Access::nothing)
            fail({call, "() takes only the terms with, without and any_of. Check ", term.type->name, "."});
        checks_.push_back({&storage.store(storage.meet(*term.type)), term.kind, term.position});
    }
    if (std::ranges::count(checks_, TermKind::excluded, &Check::kind) == std::ssize(checks_))
        fail({call, "() needs a component that the entity must have. Add a with or any_of term."});
    for (const TypeInfo* hiding : {type_info<Disabled>, type_info<Stowed>}) {
        Store* store = &storage.store(*hiding);
        if (!spec.include_disabled && std::ranges::count(checks_, store, &Check::store) == 0)
            checks_.push_back({store, TermKind::excluded, none});
    }
}

bool MatchFilter::holds(const Storage& storage, Entity entity, const ComingChange& change) const {
    const auto is_present = [&](const Store* store) {
        const bool stays = store->locate(entity, storage.slots[slot_of(entity)]).is_on() &&
                           std::ranges::count(change.lost, store) == 0;
        return stays || (std::ranges::count(change.gained, store, &NewValue::store) != 0 &&
                         std::ranges::count(change.off, store) == 0);
    };
    for (const Store* hiding : storage.hiding_stores) {
        if (is_present(hiding) && std::ranges::count(checks_, hiding, &Check::store) == 0) return false;
    }
    const auto passes = [&](const Check& check) {
        return is_present(check.store) != (check.kind == TermKind::excluded);
    };
    return std::ranges::all_of(checks_, [&](const Check& check) {
        if (check.kind != TermKind::any_of) return passes(check);
        return std::ranges::any_of(
            checks_, [&](const Check& other) { return other.position == check.position && passes(other); });
    });
}

}  // namespace weft::detail
