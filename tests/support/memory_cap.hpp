#pragma once

#include <cstddef>
#include <fstream>

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace support {

/// While it lives, the process can map only so many more bytes, and `new` then throws `std::bad_alloc`.
/// It needs Linux, and no sanitizer, which aborts instead. Elsewhere it does nothing.
class MemoryCap {
public:
    MemoryCap(const MemoryCap&) = delete;
    MemoryCap& operator=(const MemoryCap&) = delete;

#ifdef __linux__
    explicit MemoryCap(std::size_t bytes) {
        std::size_t pages = 0;
        std::ifstream{"/proc/self/statm"} >> pages;
        const std::size_t mapped = pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        // A sanitizer reserves terabytes.
        if (mapped == 0 || mapped / (1U << 20U) > (1U << 20U) || getrlimit(RLIMIT_AS, &before_) != 0) return;
        const rlimit cap{mapped + bytes, before_.rlim_max};
        rlimit now{};
        // An emulator may accept the call and ignore it.
        holds_ = setrlimit(RLIMIT_AS, &cap) == 0 && getrlimit(RLIMIT_AS, &now) == 0 &&
                 now.rlim_cur == cap.rlim_cur;
    }
    ~MemoryCap() {
        if (holds_) setrlimit(RLIMIT_AS, &before_);
    }
#else
    explicit MemoryCap(std::size_t /*bytes*/) {}
    ~MemoryCap() = default;
#endif

    [[nodiscard]] bool holds() const { return holds_; }

private:
#ifdef __linux__
    rlimit before_{};
#endif
    bool holds_ = false;
};

}  // namespace support
