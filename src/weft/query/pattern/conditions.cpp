// Looks up the stores of a pattern's clauses, and counts what they hold. It makes no store, so any thread may
// do it, and a store that is missing counts as one that is empty.

#include <weft/query/pattern/private/conditions.hpp>

#include <algorithm>
#include <tuple>

#include <weft/query/pattern/private/closure.hpp>
#include <weft/query/stowed.hpp>

namespace weft::detail::patterns {
namespace {

// Each of the next two returns whether any entity has the component, or any pair the link, that is asked for.

bool count_component(Condition& condition, const TypeInfo& type, const Storage& storage) {
    const Store* store = condition.store = storage.find_store(type);
    const std::size_t rows = store != nullptr ? store->count() : 0;
    if (rows == 0 || rows == store->switched_off) return false;
    if (type.traits.transient) {
        // How many have it is not state, so a guess stands in for that.
        condition.size = condition.firsts = magnitude_of(storage.slots.alive() / 16);
    } else {
        condition.size = magnitude_of(rows);
        condition.firsts = magnitude_of(rows - store->switched_off);
    }
    condition.seconds = condition.firsts;
    return true;
}

bool count_links(Condition& condition, const TypeInfo& kind, std::span<const std::uint32_t> bound,
                 const Storage& storage) {
    const LinkStore* links = condition.links = storage.links.find(kind);
    if (links == nullptr || links->size() == 0) return false;
    if (!is_positive(condition.relation)) return true;
    condition.firsts = magnitude_of(links->slots_with_targets());
    condition.seconds = magnitude_of(links->slots_with_sources());
    condition.size = magnitude_of(links->size()) + (links->kind.traits.symmetric ? twofold : 0);
    if (const std::uint32_t target = bound[condition.second]; target != none) {
        if (links->count_sources(target) == 0) return false;
        condition.size = condition.seconds + magnitude_of(links->count_sources(target));
    }
    if (const std::uint32_t source = bound[condition.first]; source != none) {
        if (links->count_targets(source) == 0) return false;
        condition.size = condition.firsts + magnitude_of(links->count_targets(source));
    }
    if (condition.relation == Relation::reaches) {
        // No count says how long the paths are. Trees tend to be shallow, and other graphs to spread.
        const Magnitude paths = condition.size + (is_forest(*links) ? 2 : 5) * twofold;
        condition.size = std::min(paths, condition.firsts + condition.seconds);
    }
    return true;
}

// Cheap tests come first, and among equals the one that fewer pass. The order of the clauses comes last.
bool is_tested_sooner(const Condition& a, const Condition& b) {
    const auto key = [](const Condition& condition) {
        const bool many = condition.links != nullptr && condition.links->kind.traits.many;
        return std::tuple{condition.relation, many, condition.size, condition.first, condition.second,
                          condition.position};
    };
    return key(a) < key(b);
}

}  // namespace

std::optional<std::span<const Condition>> conditions_of(const Definition& pattern,
                                                        std::span<const std::uint32_t> bound,
                                                        const Storage& storage, Workspace& workspace) {
    const std::size_t hiding_types = 2 + storage.hiding_stores.size();
    const auto conditions = workspace.array<Condition>(pattern.clauses.size() + hiding_types * bound.size());
    std::size_t count = 0;
    const auto draft = [&](Relation relation, std::uint32_t first, std::uint32_t second) -> Condition& {
        return conditions[count] = {relation, first, second, nullptr, nullptr, 0, 0, 0, count};
    };
    for (const Clause& clause : pattern.clauses) {
        Condition& condition = draft(clause.relation, clause.first, clause.second);
        bool occurs = true;
        if (clause.relation == Relation::with || clause.relation == Relation::without) {
            occurs = count_component(condition, *clause.type, storage);
        } else if (clause.relation != Relation::different) {
            occurs = count_links(condition, *clause.type, bound, storage);
        }
        if (occurs) {
            ++count;
        } else if (is_positive(clause.relation)) {
            return std::nullopt;
        }
    }

    const auto hide = [&](const Store* store, auto hides_from) {
        if (store == nullptr || store->count() == 0) return;
        for (std::uint32_t variable = 0; variable < bound.size(); ++variable) {
            if (!hides_from(variable)) continue;
            draft(Relation::without, variable, variable).store = store;
            ++count;
        }
    };
    hide(storage.find_store(*type_info<Disabled>),
         [&](std::uint32_t variable) { return pattern.variables[variable].hides_disabled; });
    hide(storage.find_store(*type_info<Stowed>),
         [&](std::uint32_t variable) { return pattern.variables[variable].hides_stowed; });
    for (const Store* store : storage.hiding_stores) {
        hide(store, [&](std::uint32_t variable) {
            return std::ranges::none_of(pattern.clauses, [&](const Clause& clause) {
                return clause.relation == Relation::with && clause.first == variable &&
                       storage.find_store(*clause.type) == store;
            });
        });
    }
    std::sort(conditions.data(), conditions.data() + count, is_tested_sooner);
    return conditions.first(count);
}

}  // namespace weft::detail::patterns
