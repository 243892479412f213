// Splits a query's terms into checks per table and checks per row, and keeps the set of matching tables up to
// date. A pass walks either the tables or the smallest sparse set that it needs. A transient set never
// decides the order in which state is visited.

#include <weft/query/detail/matches.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <string>

#include <weft/query/detail/cursor.hpp>
#include <weft/query/private/link_terms.hpp>
#include <weft/query/private/target_cache.hpp>
#include <weft/query/stowed.hpp>

namespace weft::detail {
namespace {

void refuse_contradictions(std::span<const Term> terms) {
    for (const Term& excluded : terms) {
        if (excluded.kind != TermKind::excluded) continue;
        for (const Term& term : terms) {
            if (is_needed(term.kind) && same_type(*term.type, *excluded.type)) {
                fail({"A query both needs and excludes ", term.type->name,
                      ", so it could never match. Drop one of the two."});
            }
        }
    }
}

// Whether every check holds. Those of an `AnyOf`, which lie side by side, count as one.
template <class Checks, class Holds>
bool all_hold(const Checks& checks, Holds holds) {
    for (auto check = checks.begin(); check != checks.end();) {
        const std::uint32_t position = check->position;
        const bool alternatives = check->kind == TermKind::any_of;
        bool held = holds(*check++);
        for (; alternatives && check != checks.end() && check->position == position; ++check) {
            held = held || holds(*check);
        }
        if (!held) return false;
    }
    return true;
}

}  // namespace

Matches::Matches(QueryCache& owner, const QuerySpec& spec)
    : storage(owner.storage),
      cache(owner),
      by_position_(&storage.memory),
      matching_(&storage.memory),
      words_(&storage.memory),
      table_checks_(&storage.memory),
      row_checks_(&storage.memory),
      drivers_(&storage.memory),
      fetched_sets_(&storage.memory),
      switch_checks_(&storage.memory),
      optional_switches_(&storage.memory),
      terms_(spec.terms.begin(), spec.terms.end(), &storage.memory),
      nested_terms_(&storage.memory),
      include_disabled_(spec.include_disabled) {
    if (std::erase_if(terms_, [](const Term& term) { return term.depth != 0; }) != 0)
        nested_terms_.assign(spec.terms.begin(), spec.terms.end());
    refuse_contradictions(terms_);
    if (std::ranges::any_of(terms_, [](const Term& term) { return term.link != nullptr; }))
        link_terms_ = make_owned<LinkTerms>(storage.memory, cache, spec.terms);
    add_checks();
    catch_up();
}

Matches::~Matches() = default;

void Matches::add_checks(const Term& term, const Store& store) {
    // The members of an `AnyOf` are checked together, so each is treated as the most demanding of them.
    const auto any_has = [&](bool Traits::* trait) {
        return std::ranges::any_of(terms_, [&](const Term& other) {
            const bool together = term.kind == TermKind::any_of && other.position == term.position;
            return (&other == &term || together) && other.type->traits.*trait;
        });
    };
    const bool sparse = any_has(&Traits::sparse);
    const bool switchable = any_has(&Traits::switchable);
    const Check check{&store, term.kind, term.type->traits.switchable, term.position};
    if (term.kind == TermKind::optional) {
        if (switchable) optional_switches_.push_back(&store);
    } else {
        if (sparse || switchable || reads_marks(term.kind)) row_checks_.push_back(check);
        if (!sparse && switchable) switch_checks_.push_back(check);
        // A table that has an excluded type may still have rows in which it is off.
        if (!sparse && !(switchable && term.kind == TermKind::excluded)) table_checks_.push_back(check);
    }
    if (store.sparse && term.access != Access::nothing && !reads_marks(term.kind))
        fetched_sets_.push_back(&store);
    if (is_needed(term.kind) && store.sparse) drivers_.push_back(&store);
    if (is_needed(term.kind) || term.kind == TermKind::any_of)
        tables_may_drive_ = tables_may_drive_ || !sparse;
}

void Matches::add_checks() {
    const auto any_term = [&](auto test) { return std::ranges::any_of(terms_, test); };
    const Store& disabled = storage.store(*type_info<Disabled>);
    bool hides_disabled = !include_disabled_;
    for (const Term& term : terms_) {
        if (term.link != nullptr) continue;
        Store& its = storage.store(*term.type);
        by_position_.resize(std::max<std::size_t>(by_position_.size(), term.position + 1));
        by_position_[term.position] = &its;
        if (&its == &disabled) hides_disabled = false;
        add_checks(term, its);
    }
    if (hides_disabled) table_checks_.push_back({&disabled, TermKind::excluded, false, none});

    const bool has_links = link_terms_ != nullptr;
    tests_rows_ = !row_checks_.empty() || has_links;
    rows_differ_ = !optional_switches_.empty() || (has_links && !link_terms_->far_terms().empty());
    whole_tables_ = !tests_rows_ && !rows_differ_ && fetched_sets_.empty();
    only_switches_ = !whole_tables_ && !has_links && fetched_sets_.empty() &&
                     row_checks_.size() == switch_checks_.size() &&
                     !any_term([](const Term& term) { return reads_marks(term.kind); });
    if (row_checks_.size() == 1 && !row_checks_[0].switchable && !has_links && !rows_differ_)
        only_check_ = row_checks_.data();

    // The order of a transient set is not state, so it must not decide the order in which state is visited.
    const bool needs_state = any_term([](const Term& term) {
        if (term.link != nullptr) return term.kind != TermKind::unlinked;
        return (is_needed(term.kind) || term.kind == TermKind::any_of) && !term.type->traits.transient;
    });
    const bool writes_state = any_term(
        [](const Term& term) { return term.access == Access::write && !term.type->traits.transient; });
    if (needs_state || writes_state)
        std::erase_if(drivers_, [](const Store* set) { return set->type->traits.transient; });
    // Nor may it decide where the chunks of state begin and end.
    lone_rows_ =
        writes_state && any_term([](const Term& term) {
            return term.access != Access::nothing && !reads_marks(term.kind) && term.type->traits.transient;
        });
}

bool Matches::is_for(const QuerySpec& spec) const {
    return include_disabled_ == spec.include_disabled &&
           std::ranges::equal(nested_terms_.empty() ? terms_ : nested_terms_, spec.terms);
}

bool Matches::accepts(std::uint32_t rank, const Store* hidden) const {
    if (hidden != nullptr && hidden->column_in(rank) != nullptr) return false;
    for (const Store* hiding : storage.hiding_stores) {
        if (hiding->column_in(rank) != nullptr && !names(*hiding)) return false;
    }
    return all_hold(table_checks_, [&](const Check& check) {
        return (check.store->column_in(rank) != nullptr) != (check.kind == TermKind::excluded);
    });
}

// The store is looked for anew each time and never made, so a world that stows nothing has none.
const Store* Matches::hiding_stowed() const {
    const Store* stowed = include_disabled_ ? nullptr : storage.find_store(*type_info<Stowed>);
    return stowed == nullptr || names(*stowed) ? nullptr : stowed;
}

bool Matches::names(const Store& store) const {
    return std::ranges::any_of(terms_, [&](const Term& term) {
        return term.link == nullptr && storage.find_store(*term.type) == &store;
    });
}

void Matches::catch_up() {
    const Tables& tables = storage.tables;
    if (link_terms_ != nullptr) link_terms_->catch_up();
    // A word's worth of ranks at a time, so that most new tables cost a query no memory.
    matching_.resize(std::max(matching_.size(), (tables.by_rank().size() / 64 + 1) * 64));
    words_.reserve(matching_.capacity() / 64);
    if (std::exchange(epoch_, tables.epoch) != tables.epoch) {
        std::ranges::fill(matching_, SharedFlag::lowered);
        words_.clear();
        ranks_seen_ = 0;
    }
    const Store* hidden = hiding_stowed();
    while (ranks_seen_ < tables.by_rank().size()) {
        const std::uint32_t rank = ++ranks_seen_;
        if (!accepts(rank, hidden)) continue;
        matching_[rank] = SharedFlag::raised;
        if (words_.empty() || words_.back().index != rank / 64) words_.push_back({0, rank / 64});
        words_.back().bits |= std::uint64_t{1} << (rank % 64);
    }
    version_ = tables.version;
}

bool Matches::passes(const Spot& spot, Tick since, const Store* driver) const {
    const bool has_components = all_hold(row_checks_, [&](const Check& check) {
        if (check.store == driver && check.kind == TermKind::required && !check.switchable) return true;
        const Location location = check.store->locate(spot.entity, {0, spot.rank, spot.row});
        if (!location || (check.switchable && location.column->is_off(location.row)))
            return check.kind == TermKind::excluded;
        if (check.kind == TermKind::added) return location.column->added[location.row] > since;
        if (check.kind == TermKind::changed) return location.column->changed[location.row] > since;
        return check.kind != TermKind::excluded;
    });
    return has_components && (link_terms_ == nullptr || link_terms_->hold_for(slot_of(spot.entity)));
}

std::uint64_t Matches::switched_in(std::uint32_t rank, std::size_t word) const {
    const auto rows_with = [&](const Check& check) -> std::uint64_t {
        const Column* column = check.store->column_in(rank);
        if (column == nullptr) return 0;
        return ~(check.switchable ? column->off[word] : 0);
    };
    std::uint64_t rows = ~std::uint64_t{0};
    for (auto check = switch_checks_.begin(); check != switch_checks_.end();) {
        const Check& first = *check++;
        std::uint64_t held = rows_with(first);
        while (first.kind == TermKind::any_of && check != switch_checks_.end() &&
               check->position == first.position)
            held |= rows_with(*check++);
        rows &= first.kind == TermKind::excluded ? ~held : held;
    }
    return rows;
}

bool Matches::are_alike(const Spot& a, const Spot& b) const {
    const auto has = [](const Store& store, const Spot& spot) {
        return store.locate(spot.entity, {0, spot.rank, spot.row}).is_on();
    };
    for (const Store* store : optional_switches_) {
        if (has(*store, a) != has(*store, b)) return false;
    }
    return link_terms_ == nullptr || std::ranges::all_of(link_terms_->far_terms(), [&](const FarTerm& term) {
               return term.value_for(slot_of(a.entity)) == term.value_for(slot_of(b.entity));
           });
}

std::size_t Matches::table_rows(std::size_t enough) const {
    std::size_t rows = 0;
    for (const Word& word : words_) {
        std::uint64_t bits = word.bits & storage.tables.occupied()[word.index];
        for (; bits != 0 && rows < enough; bits &= bits - 1) {
            rows +=
                storage.tables.ranked(word.index * 64 + static_cast<std::uint32_t>(std::countr_zero(bits)))
                    .size;
        }
    }
    return rows;
}

const Store* Matches::choose_driver() const {
    const Store* smallest = nullptr;
    for (const Store* store : drivers_) {
        if (smallest == nullptr || store->set.size < smallest->set.size) smallest = store;
    }
    if (smallest != nullptr && tables_may_drive_ && table_rows(smallest->set.size) < smallest->set.size) {
        return nullptr;
    }
    return smallest;
}

std::size_t Matches::candidates() {
    refresh();
    const Store* driver = choose_driver();
    return driver != nullptr ? driver->set.size : table_rows(std::numeric_limits<std::size_t>::max());
}

std::size_t Matches::count(Tick since, const Piece* scope) {
    if (!tests_rows_ && scope == nullptr) return candidates();
    std::size_t total = 0;
    Cursor cursor{*this, since, scope};
    for (Run run; cursor.next(run);) total += run.count;
    return total;
}

std::size_t Matches::find_single(Tick since, Spot& spot, const Piece* scope) {
    std::array<Spot, 2> spots{};
    const std::size_t found = Cursor{*this, since, scope}.next(spots.data(), spots.size());
    spot = spots[0];
    return found;
}

void Matches::fail_single(Tick since, const Piece* scope) {
    std::string types;
    for (const Term& term : terms_) {
        if (is_needed(term.kind)) types += join({types.empty() ? " for " : ", ", term.type->name});
    }
    fail({"single() needs exactly one match, but the query", types, " has ",
          std::to_string(count(since, scope)), ". Use try_single() where there may be none or several."});
}

QueryCache::QueryCache(Storage& owner) : storage(owner), by_spec_(owner.memory), all_(&owner.memory) {}

QueryCache::~QueryCache() = default;

Matches& QueryCache::matches_by_content(const QuerySpec& spec) {
    std::uint64_t hash = 0;
    for (const Term& term : spec.terms)
        hash = hash * 31 + term.type->name_hash + static_cast<unsigned>(term.kind);
    auto known = std::ranges::lower_bound(all_, hash, {}, &Known::hash);
    for (; known != all_.end() && known->hash == hash; ++known) {
        if (known->matches->is_for(spec)) return *known->matches;
    }
    // Making it adds the queries for the filters of its link terms, so its place is found afterwards.
    Owned<Matches> made = make_owned<Matches>(storage.memory, *this, spec);
    return *all_.insert(std::ranges::upper_bound(all_, hash, {}, &Known::hash), {hash, std::move(made)})
                ->matches;
}

Matches& QueryCache::look_up(const QuerySpec& spec) {
    Matches& found = matches_by_content(spec);
    if (spec.constant) by_spec_.add(&spec, spec.hash, &found);
    return found;
}

void QueryCache::run_threaded(Executor& on, std::size_t count, void* context,
                              void (*work)(void*, std::size_t)) {
    if (storage.threaded) return run_tasks(on, count, context, work);
    // Every query is brought up to date now, so that the tasks only read the cache.
    if (refreshed_at_ != storage.tables.version) {
        for (const Known& known : all_) known.matches->refresh();
        refreshed_at_ = storage.tables.version;
    }
    const Override threaded{storage.threaded, true};
    run_tasks(on, count, context, work);
}

}  // namespace weft::detail
