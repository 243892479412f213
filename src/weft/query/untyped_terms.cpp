// Each use of a `TypeTerm` becomes the term that its typed counterpart would, so both kinds of query share
// one entry of the cache and visit in one order.

#include <weft/query/private/untyped_terms.hpp>

#include <algorithm>

namespace weft::detail {
namespace {

Term term_for(std::string_view call, const TypeTerm& term, std::uint32_t position) {
    const TypeInfo* type = &info_of(term.type);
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
        case TypeTerm::any_of:
            return {type, TermKind::any_of, Access::nothing, position};
        case TypeTerm::added:
        case TypeTerm::changed:
            break;
    }
    require_tracked(call, *type);
    return {type, term.use == TypeTerm::added ? TermKind::added : TermKind::changed, Access::read, position};
}

}  // namespace

void require_tracked(std::string_view call, const TypeInfo& type) {
    if (type.traits.tracked) return;
    fail({call, ": ", type.name, " is not tracked, so its changes cannot be asked for. ",
          "Give it the trait `tracked`."});
}

std::vector<Term> terms_for(std::string_view call, std::span<const TypeTerm> terms) {
    std::vector<Term> list;
    list.reserve(terms.size());
    for (std::uint32_t index = 0; index < terms.size(); ++index) {
        const TypeTerm& term = terms[index];
        const auto is_alternative = [&](const TypeTerm& other) {
            return term.use == TypeTerm::any_of && other.use == TypeTerm::any_of && other.group == term.group;
        };
        const bool continues = index != 0 && is_alternative(terms[index - 1]);
        if (!continues && std::ranges::any_of(terms.first(index), is_alternative)) {
            fail({call, ": the any_of term for ", term.type.name(),
                  " stands apart from the others of its group. ",
                  "Put them side by side, or give it a group of its own."});
        }
        list.push_back(term_for(call, term, continues ? list.back().position : index));
    }
    return list;
}

bool observes(std::span<const Term> terms) {
    return std::ranges::any_of(terms, [](const Term& term) { return reads_marks(term.kind); });
}

}  // namespace weft::detail
