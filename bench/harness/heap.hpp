// Control of the C library's heap, where it is glibc's.
#pragma once

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {

#ifdef __GLIBC__
inline constexpr bool can_measure_heap = true;

/// glibc tunes itself by what was freed before, which would make a row depend on those that ran earlier.
/// These are the values that it ends up with.
inline void settle_heap() {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

/// Makes the next run pay for its own page faults, whatever the previous contestant left behind.
inline void return_free_pages() {
    malloc_trim(0);
}

inline double heap_in_use() {
    const auto info = mallinfo2();
    return static_cast<double>(info.uordblks + info.hblkhd);
}
#else
inline constexpr bool can_measure_heap = false;
inline void settle_heap() {}
inline void return_free_pages() {}
inline double heap_in_use() {
    return 0;
}
#endif

}  // namespace bench
