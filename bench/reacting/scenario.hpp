// Work that follows from what happened earlier in the frame.
#pragma once

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::reacting {

/// Each frame sends as many `Hit`s as the row has entities, and one reader adds them up.
inline const Row send_and_read{
    .position = 61,
    .name = "events",
    .title = "send and read events",
    .unit = "event",
    .targets = {{.ratio = 1}},
};

inline constexpr std::size_t changes_per_frame = 100;

/// Each frame changes the `Score` of 100 scattered entities, then brings every `Label` up to date.
inline const Row few_changes{
    .position = 62,
    .name = "changed",
    .title = "change 100 values and find them",
    .unit = "frame",
    .units = [](std::size_t) -> std::size_t { return 1; },
    .targets = {{.ratio = 20, .size = large, .against = "Weft full pass"}},
};

/// The same without the time of the writes. The peers do their work as they write, so they are left out.
inline const Row change_query{
    .position = 63,
    .name = "change_query",
    .title = "the query for them alone",
    .unit = "frame",
    .units = [](std::size_t) -> std::size_t { return 1; },
    .sizes = {large},
    .prepared = true,
    .weft_only = true,
};

struct Hit {
    std::uint32_t target, damage;
};

inline Hit hit(std::size_t i) {
    return {static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(i % 8)};
}

struct Tally {
    void count(const Hit& event) { total += event.target ^ event.damage; }
    std::uint64_t total = 0;
};

struct Score {
    std::uint32_t points, bonus;
};
struct Label {
    std::uint32_t points, total;
};

inline void refresh(const Score& score, Label& label) {
    label = {score.points, score.points + score.bonus};
}

/// Drives a contestant's `World`, which has `spawn()`, `raise(handle, bonus)`, `react()` and `checksum()`.
template <class World>
class FewChanges : public Trial {
public:
    explicit FewChanges(std::size_t count) : handles_(count) {
        for (const std::uint32_t turn : shuffled(count)) handles_[turn] = world_.spawn();
        world_.react();
    }
    void run() override {
        change();
        world_.react();
    }
    std::uint64_t checksum() override { return world_.checksum(); }

protected:
    void change() {
        for (std::size_t i = 0; i < changes_per_frame; ++i) {
            world_.raise(handles_[next_ + i], static_cast<std::uint32_t>(i));
        }
        next_ = (next_ + changes_per_frame) % handles_.size();
    }

    World world_;

private:
    std::vector<decltype(world_.spawn())> handles_;
    std::size_t next_ = 0;
};

template <class World>
class ChangeQuery : public FewChanges<World> {
public:
    using FewChanges<World>::FewChanges;
    void prepare() override {
        // A timed run stands alone, so these bring the caches to where a series of frames leaves them.
        for (int frame = 0; frame < 8; ++frame) FewChanges<World>::run();
        this->change();
    }
    void run() override { this->world_.react(); }
};

}  // namespace bench::reacting
