#include "harness/harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

namespace bench {

std::vector<Entry>& entries() {
    static std::vector<Entry> all;
    return all;
}

void barrier() {
    benchmark::ClobberMemory();
}

std::vector<std::uint32_t> shuffled(std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    std::shuffle(order.begin(), order.end(), std::mt19937{1});
    return order;
}

std::uint64_t Checksum::mix(std::uint64_t hash, const void* bytes, std::size_t size) {
    for (std::size_t at = 0; at < size; at += sizeof(std::uint64_t)) {
        std::uint64_t word = 0;
        std::memcpy(&word, static_cast<const char*>(bytes) + at, std::min(sizeof word, size - at));
        hash = (hash ^ (hash >> 29) ^ word) * 0x9E3779B97F4A7C15U + 1;
        hash ^= hash >> 32;
    }
    return hash;
}

}  // namespace bench
