#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <weft/weft.hpp>

namespace support {

/// Claims any number of threads, and runs tasks on the calling one in a seeded random order.
class Shuffler final : public weft::Executor {
public:
    explicit Shuffler(std::uint64_t seed) : random_(seed) {}

    void run(weft::Tasks& tasks) override {
        ++calls;
        std::vector<std::size_t> left(tasks.size());
        std::iota(left.begin(), left.end(), std::size_t{0});
        for (; !left.empty(); left.pop_back()) {
            std::swap(left[random_.below(left.size())], left.back());
            tasks.run(left.back());
        }
    }
    [[nodiscard]] std::size_t thread_count() const override { return threads; }
    [[nodiscard]] double grain_seconds() const override { return grain; }

    std::size_t calls = 0;
    std::size_t threads = 3;
    double grain = 0;

private:
    weft::Random random_;
};

}  // namespace support
