// Each entity has a cell of its own, and a run finds every one by its cell, in random order. Neither peer has
// an index of values.
#pragma once

#include "harness/harness.hpp"

namespace bench::find {

inline const Row by_value{
    .position = 160,
    .name = "find",
    .title = "find by an indexed value",
    .targets = {{.ratio = 1, .against = "arrays unordered_map"}},
};

struct Cell {
    std::int32_t x, y;
    friend bool operator==(const Cell&, const Cell&) = default;
};

inline Cell cell(std::size_t i) {
    return {static_cast<std::int32_t>(i % 1024), static_cast<std::int32_t>(i / 1024)};
}

/// `Index` is made from the number of entities, and its `find` gives the number of a cell's entity.
template <class Index>
class FindEach : public Trial {
public:
    explicit FindEach(std::size_t count) : index_(count) {
        for (const std::uint32_t i : shuffled(count)) wanted_.push_back(cell(i));
    }
    void run() override {
        std::uint64_t sum = 0;
        for (const Cell& wanted : wanted_) sum = sum * 3 + index_.find(wanted);
        sum_ = sum;
    }
    std::uint64_t checksum() override { return sum_; }

private:
    Index index_;
    std::vector<Cell> wanted_;
    std::uint64_t sum_ = 0;
};

}  // namespace bench::find
