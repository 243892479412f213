// Worlds of `Position` and `Velocity` that grow very large. Nobody reserves room.
#pragma once

#include "spawning/scenario.hpp"

namespace bench::scale {

inline constexpr std::size_t spawns_per_frame = 5'000;

/// Each frame spawns 5,000 entities and moves them all. The longest shows the hitch when arrays are regrown.
inline const Row worst_frame{
    .position = 120,
    .name = "worst_frame",
    .title = "the worst frame while growing",
    .units = [](std::size_t size) { return size / spawns_per_frame; },
    .sizes = {large},
    .targets = {{.ratio = 1}},
    .measure = Measure::longest_run,
    .prepared = true,
    .checked_runs = 1,
};

inline constexpr std::size_t huge = 10'000'000;

inline const Row huge_spawn{
    .position = 121,
    .name = "huge_spawn",
    .title = "spawn 2 components one by one",
    .sizes = {huge},
    .targets = {{.ratio = 1}},
    .prepared = true,
    .checked_runs = 1,
    .slow = true,
};

inline const Row huge_loop{
    .position = 122,
    .name = "huge_loop",
    .title = "iterate 2 components",
    .sizes = {huge},
    .targets = {{.ratio = 1}},
    .checked_runs = 1,
    .slow = true,
};

inline constexpr std::size_t one_in = 10;

inline const Row huge_get{
    .position = 123,
    .name = "huge_get",
    .title = "get a tenth in random order",
    .units = [](std::size_t size) { return size / one_in; },
    .sizes = {huge},
    .targets = {{.ratio = 1, .against = "EnTT registry"}},
    .checked_runs = 1,
    .slow = true,
};

// The trials drive a contestant's `World`, which has `spawn(i)`, `advance_all()`, `position_of(handle)` and
// `checksum()`.

template <class World>
class Grow : public spawning::SpawnSingly<World> {
public:
    using spawning::SpawnSingly<World>::SpawnSingly;
    void prepare() override {
        this->world_.emplace();
        spawned_ = 0;
    }
    void run() override {
        for (std::size_t i = 0; i < spawns_per_frame; ++i) this->world_->spawn(spawned_++);
        this->world_->advance_all();
    }

private:
    std::size_t spawned_ = 0;
};

template <class World>
class Loop : public Trial {
public:
    explicit Loop(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) world_.spawn(i);
    }
    void run() override { world_.advance_all(); }
    std::uint64_t checksum() override { return world_.checksum(); }

private:
    World world_;
};

template <class World>
class Get : public Trial {
public:
    explicit Get(std::size_t count) : handles_(count / one_in) {
        const std::vector<std::uint32_t> turns = shuffled(handles_.size());
        for (std::size_t i = 0; i < count; ++i) {
            const auto handle = world_.spawn(i);
            if (i % one_in == 0) handles_[turns[i / one_in]] = handle;
        }
    }
    void run() override {
        std::uint64_t sum = 0;
        for (const auto handle : handles_)
            sum = sum * 3 + static_cast<std::uint32_t>(world_.position_of(handle).y);
        sum_ = sum;
    }
    std::uint64_t checksum() override { return sum_; }

private:
    World world_;
    std::vector<decltype(world_.spawn(0))> handles_;
    std::uint64_t sum_ = 0;
};

}  // namespace bench::scale
