// Control of the C library's heap, where it is glibc's.
#pragma once

#include <cstdlib>
#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#include <unistd.h>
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

/// The part of the heap that is in use, and all memory that was mapped apart from it.
inline double heap_in_use() {
    std::size_t data_pages = 0;
    std::ifstream figures{"/proc/self/statm"};
    for (int field = 0; field < 6; ++field) figures >> data_pages;
    const auto info = mallinfo2();
    return static_cast<double>(data_pages * static_cast<std::size_t>(getpagesize()) - info.arena +
                               info.uordblks);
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
