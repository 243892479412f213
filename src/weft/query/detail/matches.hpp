#pragma once

// A query without its C++ types: a list of terms, and the cache of the tables that satisfy them. A world
// keeps one `Matches` for each distinct query, and never moves or removes it. What a table cannot decide,
// such as a sparse type, a change, a switch or a link, is tested row by row.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/base/executor.hpp>
#include <weft/storage/detail/storage.hpp>

namespace weft::detail {

enum class TermKind : std::uint8_t {
    required,
    optional,
    excluded,
    any_of,
    added,
    changed,
    linked,
    unlinked,
    linked_from,
    via,
    inherited
};
enum class Access : std::uint8_t { nothing, read, write };

constexpr bool reads_marks(TermKind kind) {
    return kind == TermKind::added || kind == TermKind::changed;
}

/// Whether it hands out a far value, which is one that it finds by following links.
constexpr bool reads_far_value(TermKind kind) {
    return kind == TermKind::via || kind == TermKind::inherited;
}

/// Whether only entities that have the type can match.
constexpr bool is_needed(TermKind kind) {
    return kind == TermKind::required || reads_marks(kind);
}

/// What a query asks about one type.
struct Term {
    /// The component. A link term that names none has its kind of link here too.
    const TypeInfo* type = nullptr;
    TermKind kind = TermKind::required;
    Access access = Access::nothing;
    /// Which of the query's arguments it comes from. The members of an `AnyOf` share one.
    std::uint32_t position = 0;
    /// The kind of link, or null unless it is a link term.
    const TypeInfo* link = nullptr;
    /// How many link terms it is a filter of. The filters of a link term follow it, one level deeper.
    std::uint32_t depth = 0;
    /// For a link term, whether `Disabled` and `Stowed` hide the far end as they would from a query.
    bool hides = false;

    friend bool operator==(const Term&, const Term&) = default;
};

struct QuerySpec {
    std::span<const Term> terms;
    bool include_disabled = false;
    std::uint64_t hash = 0;
    /// Whether its address stands for its terms for good. That of an access list may be reused.
    bool constant = true;
};

/// A matching entity, and its row in the table of that rank.
struct Spot {
    Entity entity;
    std::uint32_t rank;
    std::uint32_t row;
    /// Its row in the query's only sparse set, if that is at hand.
    std::uint32_t set_row = none;
};

/// Some of the rows that a pass looks at, counted across its tables. By default, all.
struct Stretch {
    std::uint32_t first = 0;
    std::uint32_t count = none;
};

/// The part of a query's rows that one call of its loop takes: consecutive rows of a parallel pass, or the
/// sources that `linked_to` has narrowed it to. The former is good while the world stays locked.
struct Piece {
    /// The sparse set whose rows they are, or null for those of tables.
    const Store* driver = nullptr;
    /// The first table is the lowest of these bits, which are those still to visit of that word of ranks.
    std::size_t word = 0;
    std::uint64_t bits = 0;
    /// Counted from the start of the set, or of the first table.
    Stretch rows{};
    /// No run is longer. It keeps pieces apart that were joined for one call.
    std::uint32_t longest_run = none;
    /// If there is a kind of link, the rows are this target's sources. Unless they are all of them,
    /// `rows.first` is the position of the first in the `LinkStore`.
    const TypeInfo* link = nullptr;
    Entity target{};
};

/// The entities that a query looks among. It converts to a piece, which is null if they are all the world's.
struct Scope {
    operator const Piece*() const { return sources.link != nullptr ? &sources : nullptr; }

    Piece sources;
};

/// The position of the first of a piece's sources, and how many there are.
[[nodiscard]] Stretch sources_in(const Storage& storage, const Piece& piece);
/// Whether the living entity is a source of the piece's target.
[[nodiscard]] bool is_source_in(const Storage& storage, const Piece& piece, Entity entity);

/// All that it takes to find an entity among a query's tables. It lasts until the next structural change.
struct TableFinder {
    /// False for a dead handle, unless its slot is free, which gives rank zero.
    [[nodiscard]] WEFT_INLINE bool locate(Entity entity, Spot& spot) const {
        if (slot_of(entity) >= slot_count) [[unlikely]] {
            return false;
        }
        const Slot& slot = slots[slot_of(entity)];
        spot = {entity, slot.rank, slot.row};
        return slot.generation == generation_of(entity);
    }
    /// The query must be up to date.
    [[nodiscard]] WEFT_INLINE bool matches(const Spot& spot) const {
        return matching[spot.rank] == SharedFlag::raised;
    }
    WEFT_INLINE void prefetch(Entity entity) const {
        if (slot_of(entity) < slot_count) detail::prefetch(slots + slot_of(entity));
    }

    const Slot* slots;
    std::size_t slot_count;
    const SharedFlag* matching;
};

class LinkTerms;
class QueryCache;
class TargetCache;

/// Which of a world's entities a query matches. What can be decided per table is cached.
class Matches {
public:
    Matches(QueryCache& owner, const QuerySpec& spec);
    ~Matches();

    /// The store of the query's argument at that position.
    [[nodiscard]] WEFT_INLINE Store& store(std::size_t position) const { return *by_position_[position]; }

    /// Takes in the tables that were ranked since the last call.
    void refresh() {
        if (version_ != storage.tables.version) [[unlikely]] {
            catch_up();
        }
    }

    /// Whether the entity matches, and if so where it is.
    [[nodiscard]] bool find(Entity entity, Tick since, Spot& spot) {
        const Slot* slot = storage.slots.find(entity);
        if (slot == nullptr) return false;
        refresh();
        spot = {entity, slot->rank, slot->row};
        return has_rank(slot->rank) && (!tests_rows_ || passes(spot, since, nullptr));
    }
    /// The same for a query in which tables alone decide. It writes nothing, so that a loop can keep what it
    /// reads in registers.
    [[nodiscard]] WEFT_INLINE bool find_by_table(Entity entity, Spot& spot) const {
        const TableFinder finder = table_finder();
        const std::size_t known = ranks_seen_ * static_cast<std::size_t>(epoch_ == storage.tables.epoch);
        if (!finder.locate(entity, spot)) return false;
        if (spot.rank <= known) [[likely]] {
            return finder.matches(spot);
        }
        return accepts(spot.rank, hiding_stowed());
    }
    [[nodiscard]] WEFT_INLINE TableFinder table_finder() const {
        return {storage.slots.data(), storage.slots.size(), matching_.data()};
    }
    // The next three take the piece of a `Scope`.
    [[nodiscard]] std::size_t count(Tick since, const Piece* scope = nullptr);
    /// Finds up to two matches, and returns how many.
    [[nodiscard]] std::size_t find_single(Tick since, Spot& spot, const Piece* scope = nullptr);
    [[noreturn]] WEFT_COLD void fail_single(Tick since, const Piece* scope);
    /// How many rows a pass has to look at, which is at least the count.
    [[nodiscard]] std::size_t candidates();

    /// How many of the terms before that position hand out a far value.
    [[nodiscard]] std::size_t far_index(std::size_t position) const;
    /// The far value with that index, for an entity that matches.
    [[nodiscard]] const void* far_value(std::size_t index, Entity entity) const;

    /// The query's own terms, without the filters of its link terms.
    [[nodiscard]] std::span<const Term> terms() const { return view(terms_); }
    /// Whether every row of a matching table matches, and hands out nothing sparse or switchable.
    [[nodiscard]] bool takes_whole_tables() const { return whole_tables_; }
    [[nodiscard]] bool is_for(const QuerySpec& spec) const;

    Storage& storage;
    QueryCache& cache;

private:
    friend class ChangeCursor;
    friend class Cursor;
    friend class Cutter;
    friend class FarCursor;
    friend class LinkTerms;
    friend class Sieve;
    friend class SlotCursor;
    friend class TableCursor;

    struct Check {
        const Store* store;
        TermKind kind;
        bool switchable;
        std::uint32_t position;
    };

    /// The matching tables among 64 ranks.
    struct Word {
        std::uint64_t bits;
        std::uint32_t index;
    };

    void add_checks();
    /// Adds the checks for a term that is about the entity's own component.
    void add_checks(const Term& term, const Store& store);
    void catch_up();
    [[nodiscard]] WEFT_READS_ONLY WEFT_COLD bool accepts(std::uint32_t rank, const Store* hidden) const;
    /// The store of `Stowed`, if the world has one and the query must pass over its tables.
    [[nodiscard]] WEFT_READS_ONLY const Store* hiding_stowed() const;
    /// Whether a term of the query's own is about the type.
    [[nodiscard]] bool names(const Store& store) const;
    [[nodiscard]] bool has_rank(std::uint32_t rank) const { return matching_[rank] == SharedFlag::raised; }
    [[nodiscard]] bool passes(const Spot& spot, Tick since, const Store* driver) const;
    /// A bit for each of the 64 rows in that word of a matching table, set unless a switch rules the row out.
    [[nodiscard]] std::uint64_t switched_in(std::uint32_t rank, std::size_t word) const;
    /// Whether two matches have the same far values, and the same optional components switched off.
    [[nodiscard]] bool are_alike(const Spot& a, const Spot& b) const;
    /// The rows of matching tables, counted until they reach `enough`.
    [[nodiscard]] std::size_t table_rows(std::size_t enough) const;
    /// The sparse set whose rows to walk, or null to walk the tables.
    [[nodiscard]] const Store* choose_driver() const;

    Vector<Store*> by_position_;
    /// By rank, whether the table matches. Rank zero never does.
    Vector<SharedFlag> matching_;
    /// The same as bits, without the words that are zero, so that a walk spends nothing on tables that do not
    /// match.
    Vector<Word> words_;
    std::uint64_t version_ = 0;
    std::uint64_t epoch_ = 0;
    std::uint32_t ranks_seen_ = 0;
    Vector<Check> table_checks_;
    Vector<Check> row_checks_;
    /// The sparse sets that every match is in, and whose rows may therefore be walked in place of the tables.
    Vector<const Store*> drivers_;
    /// The sparse sets whose values are handed out.
    Vector<const Store*> fetched_sets_;
    /// Whether there are checks per row or link terms.
    bool tests_rows_ = false;
    bool tables_may_drive_ = false;
    /// Whether the rows of a matching table need no further look.
    bool whole_tables_ = false;
    /// Whether no run may be longer than one row.
    bool lone_rows_ = false;
    /// Whether a run must end where `are_alike` fails.
    bool rows_differ_ = false;
    /// Whether the switches of table types are all that tells one row of a matching table from another.
    bool only_switches_ = false;
    /// The check per row, if there is just one and the query has no switchable type and no link term.
    const Check* only_check_ = nullptr;
    /// Those of the checks per row that the switches of a table can decide for 64 rows at once.
    Vector<Check> switch_checks_;
    /// The switchable types of optional terms.
    Vector<const Store*> optional_switches_;
    /// Null if there are none.
    Owned<LinkTerms> link_terms_;
    Vector<Term> terms_;
    /// All the terms, if any of them has filters.
    Vector<Term> nested_terms_;
    bool include_disabled_;
};

/// A world's queries, each made once.
class QueryCache {
public:
    explicit QueryCache(Storage& owner);
    ~QueryCache();

    /// Quick for a spec that is a constant.
    Matches& matches(const QuerySpec& spec) {
        void* known = by_spec_.find(&spec, spec.hash);
        return known != nullptr ? *static_cast<Matches*>(known) : look_up(spec);
    }
    /// For any spec.
    Matches& matches_by_content(const QuerySpec& spec);

    /// The cache for a kind with one target, which is made on first use and never moves.
    TargetCache& targets(const LinkStore& links);
    /// Frees what those caches hold. The world must not be locked.
    void shrink_to_fit() noexcept;

    /// Calls `work(context, index)` for each index on the executor. It must not throw, and the world must
    /// be locked.
    void run_threaded(Executor& on, std::size_t count, void* context, void (*work)(void*, std::size_t));

    Storage& storage;
    /// That of the running schedule, or null.
    Executor* executor = nullptr;

private:
    Matches& look_up(const QuerySpec& spec);

    struct Known {
        std::uint64_t hash;
        Owned<Matches> matches;
    };

    AddressMap by_spec_;
    /// In order of the hashes of their terms.
    Vector<Known> all_;
    /// The first of a list.
    Owned<TargetCache> target_caches_;
    std::uint64_t refreshed_at_ = 0;
};

}  // namespace weft::detail
