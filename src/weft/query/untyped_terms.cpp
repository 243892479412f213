// Each use of a `TypeTerm` becomes the term that its typed counterpart would, so both kinds of query share
// one entry of the cache and visit in one order.

#include <weft/query/private/untyped_terms.hpp>

#include <algorithm>

namespace weft::detail {
namespace {

bool tests_far_end(TypeTerm::Use use) {
    return use == TypeTerm::linked || use == TypeTerm::unlinked || use == TypeTerm::linked_from;
}

bool reads_far_end(TypeTerm::Use use) {
    return use == TypeTerm::via || use == TypeTerm::inherited;
}

// Fails if the term has a member that its use has no meaning for, or lacks one that it needs.
void check_members(std::string_view call, const TypeTerm& term) {
    if (!tests_far_end(term.use) && (!term.filters.empty() || term.options.include_disabled)) {
        fail({call, ": the term for ", term.type.name(),
              " has filters or options, which only linked, unlinked and linked_from take."});
    }
    if (reads_far_end(term.use) && !term.value) {
        fail({call, ": the via or inherited term for ", term.type.name(),
              " names no component to read. Write {kind, TypeTerm::via, component}."});
    }
    if (!reads_far_end(term.use) && term.value) {
        fail({call, ": the term for ", term.type.name(), " names the component ", term.value.name(),
              ", which only via and inherited read. As a filter, write {{component, TypeTerm::with}}."});
    }
    for (const TypeTerm& filter : term.filters) {
        const TypeTerm::Use use = filter.use;
        if (use == TypeTerm::with || use == TypeTerm::without || use == TypeTerm::any_of ||
            tests_far_end(use))
            continue;
        fail({call, ": the term for ", filter.type.name(), " cannot test the far end of ", term.type.name(),
              ". Use with, without, any_of, linked, unlinked or linked_from."});
    }
}

void require_component(std::string_view call, const TypeInfo& type) {
    if (!excludes_component(link_traits_of(type))) return;
    fail({call, ": ", type.name, " is a kind of link with `many`, `symmetric` or `data`, not a component. ",
          "Match on it with linked, unlinked or linked_from."});
}

Term far_term_for(std::string_view call, const TypeTerm& term, std::uint32_t position) {
    const TypeInfo& link = info_of(term.type);
    const bool inherits = term.use == TypeTerm::inherited;
    if (link_traits_of(link).many) {
        fail({call, ": via and inherited need a kind of link with one target, and ", link.name,
              " has `many`. Use linked, and loop over the targets."});
    }
    if (inherits && !link_traits_of(link).acyclic) {
        fail({call, ": inherited needs an acyclic kind of link, or its search might never end. Give ",
              link.name, " the link trait `acyclic`."});
    }
    return {&info_of(term.value), inherits ? TermKind::inherited : TermKind::via, Access::read, position,
            &link};
}

Term term_for(std::string_view call, const TypeTerm& term, std::uint32_t position) {
    check_members(call, term);
    if (!tests_far_end(term.use)) require_component(call, info_of(term.value ? term.value : term.type));
    const TypeInfo* type = &info_of(term.type);
    const Access write = type->traits.immutable ? Access::read : Access::write;
    const bool hides = !term.filters.empty() && !term.options.include_disabled;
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
        case TypeTerm::linked:
            return {type, TermKind::linked, Access::nothing, position, type, 0, hides};
        case TypeTerm::unlinked:
            return {type, TermKind::unlinked, Access::nothing, position, type, 0, hides};
        case TypeTerm::linked_from:
            return {type, TermKind::linked_from, Access::nothing, position, type, 0, hides};
        case TypeTerm::via:
        case TypeTerm::inherited:
            return far_term_for(call, term, position);
        case TypeTerm::added:
        case TypeTerm::changed:
            break;
    }
    require_tracked(call, *type);
    return {type, term.use == TypeTerm::added ? TermKind::added : TermKind::changed, Access::read, position};
}

void append_terms(std::string_view call, std::span<const TypeTerm> terms, std::uint32_t depth,
                  std::vector<Term>& list) {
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
        list.back().depth = depth;
        append_terms(call, term.filters, depth + 1, list);
    }
}

void refuse_writing_far_values(std::string_view call, std::span<const Term> terms) {
    for (const Term& reader : terms) {
        if (!reads_far_value(reader.kind)) continue;
        for (const Term& term : terms) {
            if (term.access != Access::write || !same_type(*term.type, *reader.type)) continue;
            fail({call, ": the terms write ", term.type->name, " and also read it through ",
                  reader.link->name,
                  ", so the result would depend on the order of entities. Write to a second component."});
        }
    }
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
    append_terms(call, terms, 0, list);
    refuse_writing_far_values(call, list);
    return list;
}

bool observes(std::span<const Term> terms) {
    return std::ranges::any_of(terms, [](const Term& term) { return reads_marks(term.kind); });
}

}  // namespace weft::detail
