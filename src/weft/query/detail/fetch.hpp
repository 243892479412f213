#pragma once

// How each kind of argument reaches a callback. A fetch has:
//   slice(run)     something to index by the position in a run
//   chunk(run)     the run's values as a span, or the far value that they share
//   peek(spot)     the argument for one entity
//   mark(run or spot), which leaves the change marks that handing out the argument calls for.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/query/detail/far_cursor.hpp>
#include <weft/query/filters.hpp>

namespace weft::detail {

struct Unmarked {
    static constexpr bool leaves_marks() { return false; }
    WEFT_INLINE void mark(const Run&) const {}
    WEFT_INLINE void mark(const Spot&) const {}
};

struct FetchEntity : Unmarked {
    FetchEntity(const Matches&, std::size_t, Tick) {}

    struct Slice {
        const Entity* entities;
        WEFT_INLINE Entity operator[](std::size_t index) const { return entities[index]; }
    };
    static Slice slice(const Run& run) { return {run.entities}; }
    static std::span<const Entity> chunk(const Run& run) { return {run.entities, run.count}; }
    static Entity peek(const Spot& spot) { return spot.entity; }
};

/// The same argument for every entity. `T` may be a reference.
template <class T>
struct FetchSame : Unmarked {
    T value;

    FetchSame slice(const Run&) const { return *this; }
    WEFT_INLINE T& operator[](std::size_t) { return value; }
    T& peek(const Spot&) { return value; }
};

/// What the fetches of a component share.
template <class T, bool Required>
struct FetchComponent {
    WEFT_INLINE FetchComponent(const Matches& matches, std::size_t position, Tick its_stamp)
        : store(&matches.store(position)),
          by_rank(store->values),
          stamp(its_stamp),
          incremental(is_writable<T> && store->incremental) {}

    [[nodiscard]] WEFT_INLINE bool leaves_marks() const {
        return marks_changes<T> || (is_writable<T> && incremental);
    }

    [[nodiscard]] WEFT_INLINE Location locate(Entity entity, std::uint32_t rank, std::uint32_t row) const {
        if constexpr (!Required && traits_of<T>.switchable) {
            const Location location = store->locate(entity, {0, rank, row});
            return location.is_on() ? location : Location{};
        } else if constexpr (!Required && is_sparse<T>) {
            return store->locate_in_set(entity);
        } else if constexpr (!Required) {
            return {store->by_rank.in_array(rank), row};
        } else if constexpr (is_sparse<T>) {
            return {&store->set.column(), store->set.index[slot_of(entity)] - 1};
        } else {
            return {store->by_rank.array()[rank], row};
        }
    }
    [[nodiscard]] WEFT_INLINE Location locate(const Spot& spot) const {
        if constexpr (Required && is_sparse<T>) {
            if (spot.set_row != none) return {&store->set.column(), spot.set_row};
        }
        return locate(spot.entity, spot.rank, spot.row);
    }
    [[nodiscard]] WEFT_INLINE Location locate(const Run& run) const {
        return locate(is_sparse<T> ? *run.entities : Entity{}, run.rank, run.row);
    }

    template <class Where>
    [[nodiscard]] WEFT_INLINE T* first(const Where& where) const {
        if constexpr (Required && !is_sparse<T>) {
            return value_in<T>(by_rank[where.rank], where.row);
        } else {
            const Location location = locate(where);
            return Required || location ? location.column->template as<T>(location.row) : nullptr;
        }
    }

    WEFT_INLINE void mark(const Run& run) const {
        if (!leaves_marks()) return;
        if (const Location location = locate(run))
            location.column->note_write(location.row, run.count, stamp);
    }
    WEFT_INLINE void mark(const Spot& spot) const {
        if (!leaves_marks()) return;
        if (const Location location = locate(spot)) {
            if constexpr (marks_changes<T>) location.column->mark(location.row, stamp);
            location.column->written.mark(location.row);
        }
    }

    [[nodiscard]] std::span<T> chunk(const Run& run) const {
        T* values = first(run);
        if constexpr (is_tag<T>) {
            static_assert(sizeof(T) <= sizeof(Entity),
                          "A span cannot hold an over-aligned tag. Use With<T>.");
            // Tags are never read or written, so any memory that is long enough will do.
            if (values != nullptr) values = reinterpret_cast<T*>(const_cast<Entity*>(run.entities));
        }
        return {values, values != nullptr ? run.count : 0};
    }

    const Store* store;
    std::byte* const* by_rank;
    Tick stamp;
    bool incremental;
};

template <class T>
struct FetchReference : FetchComponent<T, true> {
    using FetchComponent<T, true>::FetchComponent;

    struct Slice {
        T* values;
        WEFT_INLINE T& operator[](std::size_t index) const { return values[is_tag<T> ? 0 : index]; }
    };
    [[nodiscard]] WEFT_INLINE Slice slice(const Run& run) const { return {this->first(run)}; }
    [[nodiscard]] WEFT_INLINE T& peek(const Spot& spot) const { return *this->first(spot); }
};

template <class T>
struct FetchPointer : FetchComponent<T, false> {
    using FetchComponent<T, false>::FetchComponent;

    struct Slice {
        T* values;
        WEFT_INLINE T* operator[](std::size_t index) const {
            return values == nullptr || is_tag<T> ? values : values + index;
        }
    };
    [[nodiscard]] WEFT_INLINE Slice slice(const Run& run) const { return {this->first(run)}; }
    [[nodiscard]] T* peek(const Spot& spot) const { return this->first(spot); }
};

template <class T>
struct FetchMut : FetchComponent<const T, true> {
    using FetchComponent<const T, true>::FetchComponent;

    struct Slice {
        Location location;
        Tick stamp;
        WEFT_INLINE Mut<T> operator[](std::size_t index) const {
            return {*location.column, location.row + index, stamp};
        }
    };
    [[nodiscard]] Slice slice(const Run& run) const { return {this->locate(run), this->stamp}; }
    [[nodiscard]] Mut<T> peek(const Spot& spot) const { return Slice{this->locate(spot), this->stamp}[0]; }

    template <class Where>
    void chunk(const Where&) const {
        static_assert(never<Where>, "chunks() cannot give a Mut<T>. Query T, which marks the whole chunk.");
    }
};

/// The value of a `Via` or `Inherited` term.
template <class T>
struct FetchFar : Unmarked {
    FetchFar(const Matches& its_matches, std::size_t position, Tick)
        : matches(&its_matches), far_index(its_matches.far_index(position)) {}

    struct Slice {
        const T* value;
        WEFT_INLINE const T& operator[](std::size_t) const { return *value; }
    };
    /// For a run of a `FarCursor` that is not uniform.
    struct MixedSlice {
        const void* const* values;
        const std::uint16_t* indices;
        WEFT_INLINE const T& operator[](std::size_t index) const {
            return *static_cast<const T*>(values[indices[index]]);
        }
    };

    [[nodiscard]] const T* find(Entity entity) const {
        return static_cast<const T*>(matches->far_value(far_index, entity));
    }
    [[nodiscard]] Slice slice(const Run& run) const { return {find(*run.entities)}; }
    [[nodiscard]] const T& chunk(const Run& run) const { return *find(*run.entities); }
    [[nodiscard]] const T& peek(const Spot& spot) const { return *find(spot.entity); }

    template <bool Uniform>
    [[nodiscard]] WEFT_INLINE auto slice(const Run& run, const FarCursor::Found* found) const {
        const std::uint16_t* indices = found[far_index].indices + run.row % FarCursor::block_rows;
        if constexpr (Uniform) {
            return Slice{static_cast<const T*>(found[far_index].values[*indices])};
        } else {
            return MixedSlice{found[far_index].values, indices};
        }
    }

    const Matches* matches;
    std::size_t far_index;
};

/// Any fetch's slice of a run that a `FarCursor` gave.
template <bool Uniform, class Fetch>
WEFT_INLINE auto slice_of(const Fetch& fetch, const Run& run,
                          [[maybe_unused]] const FarCursor::Found* found) {
    if constexpr (requires { fetch.far_index; }) {
        return fetch.template slice<Uniform>(run, found);
    } else {
        return fetch.slice(run);
    }
}

/// The argument for one entity, marked as handed out.
template <class Fetch>
WEFT_INLINE decltype(auto) take(Fetch&& fetch, const Spot& spot) {
    fetch.mark(spot);
    return fetch.peek(spot);
}

}  // namespace weft::detail
