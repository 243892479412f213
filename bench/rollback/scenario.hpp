// A rollback frame: one restore, and then nine steps, each with a snapshot and a hash. Every entity has five
// components, and one in fifty moves. The arrays do the same steps, but copy and hash only the least that the
// row allows, so they are the limit and no rival.
#pragma once

#include <algorithm>

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::rollback {

inline constexpr std::size_t entity_count = 200'000;
inline constexpr std::size_t steps_per_frame = 9;

inline Row row(int position, const char* name, const char* title, double times_the_limit) {
    return {.position = position,
            .name = name,
            .title = title,
            .unit = "frame",
            .units = [](std::size_t) -> std::size_t { return 1; },
            .sizes = {entity_count},
            .targets = {{.ratio = 1 / times_the_limit, .against = "arrays"}}};
}

/// The limit is the movers' positions.
inline const Row grouped_row = row(71, "rollback_grouped", "rollback frame, movers in their own table", 6);
/// The limit is all positions.
inline const Row scattered_row =
    row(72, "rollback_scattered", "rollback frame, movers written by handle", 1.2);

inline const Row memory_row{
    .position = 73,
    .name = "rollback_memory",
    .title = "ten snapshots, movers in their own table",
    .unit = "ten",
    .units = [](std::size_t) -> std::size_t { return 1; },
    .sizes = {entity_count},
    .at_most = 20e6,
    .measure = Measure::heap_growth,
    .checked_runs = 0,
    .weft_only = true,
};

/// The numbers of the entities that move, in order.
inline std::vector<std::uint32_t> movers_among(std::size_t count) {
    std::vector<std::uint32_t> movers = shuffled(count);
    movers.resize(count / 50);
    std::ranges::sort(movers);
    return movers;
}

/// Drives a contestant's `Game`, which has `step()`, `record(slot)`, `restore(slot)` and `checksum()`.
/// `record` takes a snapshot into one of ten slots, and a hash. Each frame goes back to the second state of
/// the frame before, so the game gains a step.
template <class Game>
class Frame : public Trial {
public:
    explicit Frame(std::size_t count) : game_(count) { game_.record(0); }
    void run() override {
        game_.restore(first_ % slots);
        for (std::size_t step = 1; step <= steps_per_frame; ++step) {
            game_.step();
            game_.record((first_ + step) % slots);
        }
        ++first_;
    }
    std::uint64_t checksum() override { return game_.checksum(); }

private:
    static constexpr std::size_t slots = steps_per_frame + 1;

    Game game_;
    std::size_t first_ = 0;
};

}  // namespace bench::rollback
