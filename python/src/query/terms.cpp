// The terms that hand out values come first, so that their indices do not depend on the filters.

#include "query/terms.hpp"

#include <algorithm>
#include <array>

namespace weft::python {
namespace {

// In the order of `TypeTerm::Use`.
constexpr std::array<std::string_view, 14> use_names{
    "write",   "read",   "optional_write", "optional_read", "with",        "without", "added",
    "changed", "any_of", "linked",         "unlinked",      "linked_from", "via",     "inherited"};

TypeTerm term_from(nb::handle given) {
    const auto name = nb::cast<std::string>(given.attr("use"));
    const auto use = static_cast<TypeTerm::Use>(std::ranges::find(use_names, name) - use_names.begin());
    const nb::object cls = given.attr("cls");
    if (use >= TypeTerm::via) return {link_kind(given.attr("link")).id, use, component_kind(cls).id};
    if (use < TypeTerm::linked)
        return {component_kind(cls).id, use, nb::cast<std::uint32_t>(given.attr("group"))};
    std::vector<TypeTerm> filters;
    for (const nb::handle filter : given.attr("filters")) filters.push_back(term_from(filter));
    return {link_kind(cls).id, use, std::move(filters), {nb::cast<bool>(given.attr("include_disabled"))}};
}

}  // namespace

Terms::Terms(const nb::list& handed_out, const nb::list& filters, bool include_disabled) {
    query.options.include_disabled = include_disabled;
    for (const nb::handle given : handed_out) {
        Output& output = outputs.emplace_back();
        if (nb::cast<std::string>(given.attr("use")) == "entity") continue;
        output.kind = &component_kind(given.attr("cls"));
        output.term = query.terms.size();
        const TypeTerm::Use use = query.terms.emplace_back(term_from(given)).use;
        output.writes =
            (use == TypeTerm::write || use == TypeTerm::optional_write) && !output.kind->traits.immutable;
        output.is_far = use >= TypeTerm::via;
        output.stride = output.is_far ? 0 : output.kind->size;
    }
    for (const nb::handle given : filters) query.terms.push_back(term_from(given));
}

void bind_terms(nb::module_& module) {
    nb::class_<Terms>{module, "Terms"}.def(nb::init<const nb::list&, const nb::list&, bool>());
}

}  // namespace weft::python
