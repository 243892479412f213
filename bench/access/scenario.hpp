// Reaching one entity at a time through its handle. Each entity has four components to begin with.
#pragma once

#include <utility>

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::access {

inline const Row sparse_add_remove{
    .position = 30,
    .name = "add_remove_sparse",
    .title = "add and remove, sparse",
    .targets = {{.ratio = 1.5}},
    .checked_runs = 1,
    .sparse = true,
    .core = true,
};

/// The same work in each library's default storage. EnTT has only one kind, so it runs the same code in both.
inline const Row table_add_remove{
    .position = 31,
    .name = "add_remove_table",
    .title = "add and remove, in tables",
    .targets = {{.ratio = 2.5}},
    .checked_runs = 1,
    .core = true,
};

inline const Row random_get{
    .position = 32,
    .name = "get",
    .title = "get in random order",
    .targets = {{.ratio = 1.2, .against = "EnTT registry"}},
    .core = true,
};

template <bool Sparse>
struct Status {
    std::uint32_t source, frames;
};

// Each trial below drives a contestant's `World`, which has `spawn(i)`, `add(handle, status)`,
// `remove(handle)`, `health_of(handle)`, and a `checksum()` over `Position` and `Status`.

template <class World>
class AddRemove : public Trial {
public:
    explicit AddRemove(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) handles_.push_back(world_.spawn(i));
    }
    void run() override {
        add_all();
        barrier();
        for (const auto handle : handles_) world_.remove(handle);
    }
    std::uint64_t checksum() override {
        add_all();
        for (std::size_t i = 0; i < handles_.size(); i += 2) world_.remove(handles_[i]);
        const std::uint64_t sum = world_.checksum();
        for (std::size_t i = 1; i < handles_.size(); i += 2) world_.remove(handles_[i]);
        return sum + world_.checksum();
    }

private:
    void add_all() {
        std::uint32_t i = 0;
        for (const auto handle : handles_) world_.add(handle, {i++, 60});
    }

    World world_;
    std::vector<decltype(world_.spawn(0))> handles_;
};

template <class World>
class Get : public Trial {
public:
    explicit Get(std::size_t count) : handles_(count) {
        std::size_t i = 0;
        for (const std::uint32_t turn : shuffled(count)) handles_[turn] = world_.spawn(i++);
    }
    void run() override {
        std::uint64_t sum = 0;
        for (const auto handle : handles_)
            sum = sum * 3 + static_cast<std::uint32_t>(world_.health_of(handle).points);
        sum_ = sum;
    }
    std::uint64_t checksum() override { return sum_; }

private:
    World world_;
    std::vector<decltype(world_.spawn(0))> handles_;
    std::uint64_t sum_ = 0;
};

}  // namespace bench::access
