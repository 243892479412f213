// Helpers for contestants that work on plain arrays.
#pragma once

#include "harness/harness.hpp"

namespace bench {

/// The values `make(0)` to `make(count - 1)`.
template <class T>
std::vector<T> array_of(std::size_t count, T (*make)(std::size_t)) {
    std::vector<T> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = make(i);
    return values;
}

/// The loop that compilers vectorise most readily.
template <class Fn, class... Ts>
void loop_over_arrays(std::size_t count, const Fn& fn, Ts* __restrict... arrays) {
    for (std::size_t i = 0; i < count; ++i) fn(arrays[i]...);
}

template <class First, class... Rest>
std::uint64_t checksum_of(const std::vector<First>& first, const std::vector<Rest>&... rest) {
    Checksum sum;
    for (std::size_t i = 0; i < first.size(); ++i) sum.add(first[i], rest[i]...);
    return sum.value();
}

}  // namespace bench
