#pragma once

// The hot loops, into which the user's function is inlined.

#include <cstddef>

#include <weft/base/dispatch.hpp>
#include <weft/query/fetch.hpp>

namespace weft::detail {

template <class F, class... Lanes>
WEFT_INLINE void each_row(F& function, std::size_t count, Lanes... lanes) {
    for (std::size_t i = 0; i < count; ++i) function(lanes[i]...);
}

template <class F, class... Lanes>
WEFT_AVX2 WEFT_VECTORISE WEFT_FLATTEN void each_row_avx2(F& function, std::size_t count, Lanes... lanes) {
    each_row(function, count, lanes...);
}

template <bool Vectorises, class F, class... Fetches>
WEFT_INLINE void each_run(Cursor& cursor, F& function, Fetches&... fetches) {
    for (Run run; cursor.next(run);) {
        (fetches.mark(run), ...);
        if constexpr (Vectorises && wants_avx2_copy) {
            constexpr std::uint32_t worth_a_call = 16;
            if (run.count >= worth_a_call && uses_avx2_copies()) {
                each_row_avx2(function, run.count, fetches.lane(run)...);
                continue;
            }
        }
        each_row(function, run.count, fetches.lane(run)...);
    }
}

template <class F, class... Fetches>
WEFT_VECTORISE void each_run_vectorised(Cursor& cursor, F& function, Fetches... fetches) {
    each_run<true>(cursor, function, fetches...);
}

/// Calls the function for each match that the cursor has left.
template <bool Scatters, bool Vectorises, class F, class... Fetches>
WEFT_INLINE void each_match(Cursor& cursor, F& function, Fetches... fetches) {
    if constexpr (Scatters) {
        constexpr std::size_t batch = 64;
        // Left uninitialised: for a query with a few matches, clearing it would be most of the work.
        alignas(Spot) std::byte room[batch * sizeof(Spot)];
        auto* spots = reinterpret_cast<Spot*>(room);
        for (std::size_t count = batch; count == batch;) {
            count = cursor.next(spots, batch);
            for (std::size_t i = 0; i < count; ++i) function(take(fetches, spots[i])...);
        }
    } else if constexpr (Vectorises) {
        each_run_vectorised(cursor, function, fetches...);
    } else {
        each_run<false>(cursor, function, fetches...);
    }
}

}  // namespace weft::detail
