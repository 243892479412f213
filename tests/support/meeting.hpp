#pragma once

#include <atomic>
#include <cstddef>
#include <thread>

namespace support {

/// Holds each thread that arrives until all have. `std::latch` would do, but that of MinGW's g++ 12 can miss
/// its wake-up.
class Meeting {
public:
    explicit Meeting(std::size_t threads) : missing_(threads) {}

    void arrive_and_wait() {
        --missing_;
        while (!is_complete()) std::this_thread::yield();
    }
    [[nodiscard]] bool is_complete() const { return missing_ == 0; }

private:
    std::atomic<std::size_t> missing_;
};

}  // namespace support
