// Follows links for a query's terms, and for `linked_to`. Both ends of a link are alive, so the slots that
// are found here need no check.

#include <weft/query/private/link_terms.hpp>

#include <algorithm>

#include <weft/query/stowed.hpp>
#include <weft/query/untyped_query.hpp>

namespace weft::detail {
namespace {

// The query that the far end of the first term must match, or null if any far end will do.
Matches* far_end_of(QueryCache& cache, std::span<const Term> terms) {
    Vector<Term> filters{&cache.storage.memory};
    for (const Term& term : terms.subspan(1)) {
        if (term.depth == 0) break;
        --filters.emplace_back(term).depth;
    }
    const bool hides = terms.front().hides;
    if (filters.empty() && !hides) return nullptr;
    return &cache.matches_by_content({.terms = view(filters), .include_disabled = !hides, .constant = false});
}

}  // namespace

const void* FarTerm::value_from(std::uint32_t slot) const {
    for (; slot != none; slot = links->target_of(slot)) {
        const Slot& place = links->slots[slot];
        if (const Location location = locate_if_on(*store, links->slots.entity_in(slot), place))
            return address_of(location);
        if (!inherits || (stowed != nullptr && stowed->column_in(place.rank) != nullptr)) break;
    }
    return nullptr;
}

LinkTerms::LinkTerms(QueryCache& cache, std::span<const Term> terms)
    : storage_(cache.storage), filters_(&storage_.memory), far_terms_(&storage_.memory) {
    Storage& storage = cache.storage;
    for (std::size_t index = 0; index < terms.size(); ++index) {
        const Term& term = terms[index];
        if (term.link == nullptr || term.depth != 0) continue;
        const LinkStore& links = storage.links[{&storage.meet(*term.link), link_traits_of(*term.link)}];
        if (reads_far_value(term.kind)) {
            far_terms_.push_back({&links, &storage.store(*term.type), &cache.targets(links), term.position,
                                  term.kind == TermKind::inherited});
        } else {
            filters_.push_back({&links, term.kind, far_end_of(cache, terms.subspan(index))});
        }
    }
}

void LinkTerms::catch_up() {
    for (const Filter& filter : filters_) {
        if (filter.far_end != nullptr) filter.far_end->refresh();
    }
    for (FarTerm& term : far_terms_) term.stowed = storage_.find_store(*type_info<Stowed>);
}

bool LinkTerms::holds(const Filter& filter, std::uint32_t slot) {
    const LinkStore& links = *filter.links;
    const auto passes = [&](std::uint32_t other) {
        const Matches* wanted = filter.far_end;
        if (wanted == nullptr) return true;
        const Slot& place = links.slots[other];
        if (!wanted->has_rank(place.rank)) return false;
        return !wanted->tests_rows_ ||
               wanted->passes({links.slots.entity_in(other), place.rank, place.row}, 0, nullptr);
    };
    if (filter.kind == TermKind::linked_from) return links.any_source(slot, passes);
    return links.any_target(slot, passes) == (filter.kind == TermKind::linked);
}

bool LinkTerms::hold_for(std::uint32_t slot) const {
    return std::ranges::all_of(filters_, [&](const Filter& filter) { return holds(filter, slot); }) &&
           std::ranges::all_of(far_terms_,
                               [&](const FarTerm& term) { return term.value_for(slot) != nullptr; });
}

std::size_t Matches::far_index(std::size_t position) const {
    const std::span<const FarTerm> terms = link_terms_->far_terms();
    std::size_t index = 0;
    while (terms[index].position != position) ++index;
    return index;
}

const void* Matches::far_value(std::size_t index, Entity entity) const {
    return link_terms_->far_terms()[index].value_for(slot_of(entity));
}

// The kind's store is looked for anew each time, since a task that narrows a query may not make one.
Stretch sources_in(const Storage& storage, const Piece& piece) {
    if (piece.rows.count != none) return piece.rows;
    const LinkStore* links = storage.links.find(*piece.link);
    if (links == nullptr || storage.slots.find(piece.target) == nullptr) return {0, 0};
    const std::uint32_t count = links->count_sources(slot_of(piece.target));
    return {count != 0 ? links->first_source(slot_of(piece.target)) : 0, count};
}

bool is_source_in(const Storage& storage, const Piece& piece, Entity entity) {
    const LinkStore* links = storage.links.find(*piece.link);
    return links != nullptr && storage.slots.find(piece.target) != nullptr &&
           links->find(slot_of(entity), slot_of(piece.target)) != none;
}

}  // namespace weft::detail
