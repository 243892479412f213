#pragma once

// The hot loops, into which the user's function is inlined. The shape of a query picks one at compile
// time: runs of neighbouring rows, the same with far values or with a mask of switches, a sieve over one
// sparse set, or batches of scattered matches.

#include <bit>
#include <cstddef>
#include <cstdint>

#include <weft/base/dispatch.hpp>
#include <weft/query/detail/fetch.hpp>

namespace weft::detail {

template <class F, class... Slices>
WEFT_INLINE void each_row(F& function, std::size_t count, Slices... slices) {
    for (std::size_t i = 0; i < count; ++i) function(slices[i]...);
}

template <class F, class... Slices>
WEFT_AVX2 WEFT_VECTORISE WEFT_FLATTEN void each_row_avx2(F& function, std::size_t count, Slices... slices) {
    each_row(function, count, slices...);
}

template <class F, class... Slices>
WEFT_VECTORISE void each_row_vectorised(F& function, std::size_t count, Slices... slices) {
    each_row(function, count, slices...);
}

/// The fewest rows that gain from a copy of their loop.
inline constexpr std::size_t worth_a_call = 16;

/// A long run goes to a copy of the loop that is compiled for vectors, if the build gains from one.
template <bool Vectorises, class F, class... Slices>
WEFT_INLINE void each_in_run(F& function, std::size_t count, Slices... slices) {
    if constexpr (Vectorises && wants_avx2_copy) {
        if (count >= worth_a_call && uses_avx2_copies()) return each_row_avx2(function, count, slices...);
    } else if constexpr (Vectorises && wants_vectorised_copy) {
        if (count >= worth_a_call) return each_row_vectorised(function, count, slices...);
    }
    each_row(function, count, slices...);
}

/// The same for a function that has a loop of its own over that many rows, and is called once.
template <class F>
void once_for_run(F& function, [[maybe_unused]] std::size_t count) {
    if constexpr (wants_avx2_copy) {
        if (count >= worth_a_call && uses_avx2_copies()) return each_row_avx2(function, 1);
    } else if constexpr (wants_vectorised_copy) {
        if (count >= worth_a_call) return each_row_vectorised(function, 1);
    }
    function();
}

/// The loop of a query that has `FarTerms` far values, and otherwise takes whole tables.
template <std::size_t FarTerms, bool Vectorises, class F, class... Fetches>
WEFT_INLINE void each_with_far_values(Matches& matches, const Piece* piece, F& function,
                                      Fetches&... fetches) {
    FarCursor::Found found[FarTerms];
    FarCursor cursor{matches, piece, found};
    for (Run run; cursor.next(run);) {
        (fetches.mark(run), ...);
        if (cursor.is_uniform()) {
            each_in_run<Vectorises>(function, run.count, slice_of<true>(fetches, run, found)...);
        } else {
            each_row(function, run.count, slice_of<false>(fetches, run, found)...);
        }
    }
}

template <class F, class... Slices>
WEFT_INLINE void each_bit(F& function, std::uint64_t mask, Slices... slices) {
    for (; mask != 0; mask &= mask - 1) function(slices[static_cast<std::size_t>(std::countr_zero(mask))]...);
}

/// The loop of a query in which only switches decide about a row.
template <bool Vectorises, class F, class... Fetches>
WEFT_INLINE void each_switched_in(Cursor& cursor, F& function, Fetches&... fetches) {
    std::uint64_t mask = 0;
    for (Run run; cursor.next_masked(run, mask);) {
        if (mask == Cursor::all_rows) {
            (fetches.mark(run), ...);
            each_in_run<Vectorises>(function, run.count, fetches.slice(run)...);
            continue;
        }
        if ((fetches.leaves_marks() || ...)) {
            for (std::uint64_t bits = mask; bits != 0; bits &= bits - 1)
                (fetches.mark(run.spot(static_cast<std::uint32_t>(std::countr_zero(bits)))), ...);
        }
        each_bit(function, mask, fetches.slice(run)...);
    }
}

/// The loop of `try_get_many`. It is a function of its own so that what it reads stays in registers.
template <class T, class Fetch, class HandleAt, class F>
WEFT_ONE_COPY void each_found(TableFinder finder, Fetch fetch, std::size_t count, HandleAt handle_at,
                              F& function) {
    const auto find = [&](std::size_t index) -> T* {
        Spot spot{};
        if (!finder.locate(handle_at(index), spot) || !finder.matches(spot)) [[unlikely]] {
            return nullptr;
        }
        fetch.mark(spot);
        return fetch.first(spot);
    };
    // With fewer slots than this, a look-up seldom waits for memory.
    constexpr std::size_t fit_in_cache = 32'768;
    if (finder.slot_count < fit_in_cache) {
        for (std::size_t index = 0; index < count; ++index) function(+index, find(index));
        return;
    }
    // Each handle passes three stages, this many handles apart: its slot is asked for, its value is asked
    // for, and the function gets it.
    constexpr std::size_t gap = 32;
    T* found[gap];
    for (std::size_t index = 0; index < count + gap; ++index) {
        if (index >= gap) function(index - gap, +found[index % gap]);
        if (index + gap < count) finder.prefetch(handle_at(index + gap));
        if (index < count) prefetch(found[index % gap] = find(index));
    }
}

/// Calls the function for each match in the piece, or with null in the whole pass. `Form` is the query's
/// `QueryShape`. A function is `Sealed` if it can write no component but those that it is handed.
template <class Form, bool Vectorises, bool Sealed, class F, class... Fetches>
WEFT_INLINE void each_match(Matches& matches, Tick since, const Piece* piece, F& function,
                            Fetches... fetches) {
    if constexpr (Form::only_far_values) {
        each_with_far_values<Form::far_values, Vectorises>(matches, piece, function, fetches...);
    } else if constexpr (Form::only_switches) {
        Cursor cursor{matches, since, piece};
        each_switched_in<Vectorises>(cursor, function, fetches...);
    } else if constexpr (Form::has_one_set) {
        Cursor cursor{matches, since, piece};
        const Sieve sieve{matches};
        for (Run next; cursor.next_candidates(next);) {
            const Run run = next;  // A copy, which can stay in registers.
            for (std::uint32_t i = 0; i < run.count; ++i) {
                if (Spot spot{}; sieve.passes(run, i, spot)) [[likely]] {
                    function(take(fetches, spot)...);
                }
            }
        }
    } else if constexpr (Form::scatters || Form::far_values != 0) {
        Cursor cursor{matches, since, piece};
        constexpr std::size_t batch = 64;
        // Left uninitialised: for a query with a few matches, clearing it would be most of the work.
        alignas(Spot) std::byte room[batch * sizeof(Spot)];
        auto* spots = reinterpret_cast<Spot*>(room);
        for (std::size_t count = batch; count == batch;) {
            count = cursor.next(spots, batch);
            for (std::size_t i = 0; i < count; ++i) function(take(fetches, spots[i])...);
        }
    } else {
        std::conditional_t<Sealed && Form::only_changed, ChangeCursor, typename Form::Walker> cursor{
            matches, since, piece};
        for (Run run; cursor.next(run);) {
            (fetches.mark(run), ...);
            each_in_run<Vectorises>(function, run.count, fetches.slice(run)...);
        }
    }
}

}  // namespace weft::detail
