// Translates run-time terms into those of a typed query, and hands out a pointer per term. It takes one match
// at a time, and marks a tracked value that is handed out for writing, as a typed loop would.

#include <weft/query/untyped_query.hpp>

#include <algorithm>
#include <vector>

namespace weft {
namespace {

using detail::Access;
using detail::Term;
using detail::TermKind;

Term term_for(const TypeTerm& term, std::uint32_t position) {
    const detail::TypeInfo* type = &detail::info_of(term.type);
    const Access write = type->traits.immutable ? Access::read : Access::write;
    switch (term.use) {
        case TypeTerm::write:
            return {type, TermKind::required, write, position};
        case TypeTerm::read:
            return {type, TermKind::required, Access::read, position};
        case TypeTerm::optional_write:
            return {type, TermKind::optional, write, position};
        case TypeTerm::optional_read:
            return {type, TermKind::optional, Access::read, position};
        case TypeTerm::with:
            return {type, TermKind::required, Access::nothing, position};
        case TypeTerm::without:
            return {type, TermKind::excluded, Access::nothing, position};
        case TypeTerm::added:
        case TypeTerm::changed:
            break;
    }
    if (!type->traits.tracked) {
        detail::fail({"query(): ", type->name, " is not tracked, so its changes cannot be asked for. ",
                      "Give it the trait `tracked`."});
    }
    return {type, term.use == TypeTerm::added ? TermKind::added : TermKind::changed, Access::read, position};
}

detail::Matches& matches_for(detail::QueryCache& cache, std::span<const TypeTerm> terms,
                             QueryOptions options) {
    std::vector<Term> list;
    list.reserve(terms.size());
    for (const TypeTerm& term : terms)
        list.push_back(term_for(term, static_cast<std::uint32_t>(list.size())));
    return cache.matches_by_content({list, options.include_disabled});
}

bool reads_marks(const Term& term) {
    return detail::reads_marks(term.kind);
}

}  // namespace

void* detail::address_of(Location location) {
    if (!location) return nullptr;
    return location.column->stride != 0 ? location.value() : location.column->type->tag;
}

UntypedQuery::UntypedQuery(detail::QueryCache& cache, std::span<const TypeTerm> terms, QueryOptions options)
    : view_(matches_for(cache, terms, options)) {}

bool UntypedQuery::contains(Entity entity) const {
    detail::Spot spot{};
    return view_.matches().find(entity, view_.peek().since, spot);
}

std::size_t UntypedQuery::count() const {
    return view_.matches().count(view_.peek().since);
}

bool UntypedQuery::empty() const {
    detail::Spot spot{};
    return view_.matches().find_single(view_.peek().since, spot) == 0;
}

void UntypedQuery::each_erased(void* function, void (*call)(void*, Entity, std::span<void* const>)) const {
    detail::Matches& matches = view_.matches();
    detail::Pass pass = view_.begin(std::ranges::any_of(matches.terms(), reads_marks));
    const detail::Scratch<void*> values{matches.storage.scratch, matches.terms().size()};
    detail::Cursor cursor{matches, pass.window.since};
    for (detail::Spot spot{}; cursor.next(&spot, 1) != 0;) {
        for (const Term& term : matches.terms()) {
            detail::Location location;
            if (term.access != Access::nothing && !reads_marks(term)) {
                location = matches.store(term.position).locate(spot.entity, {0, spot.rank, spot.row});
            }
            if (location && term.access == Access::write && term.type->traits.tracked) {
                location.column->mark(location.row, pass.window.stamp);
            }
            values[term.position] = detail::address_of(location);
        }
        call(function, spot.entity, {values.begin(), matches.terms().size()});
    }
    pass.lock.release();
}

}  // namespace weft
