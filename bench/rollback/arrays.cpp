// The hash function is the one that Weft uses.
#include <xxhash.h>

#include <array>

#include "harness/arrays.hpp"
#include "rollback/scenario.hpp"

namespace bench::rollback {
namespace {

template <bool Grouped>
class Game {
public:
    explicit Game(std::size_t count) : movers_(movers_among(count)) {
        for (std::size_t i = 0; i < (Grouped ? movers_.size() : count); ++i) {
            positions_.push_back(position(Grouped ? movers_[i] : i));
            velocities_.push_back(velocity(Grouped ? movers_[i] : i));
        }
    }
    void step() {
        if constexpr (Grouped) {
            loop_over_arrays(movers_.size(), advance, positions_.data(), velocities_.data());
        } else {
            for (const std::uint32_t i : movers_) advance(positions_[i], velocities_[i]);
        }
    }
    void record(std::size_t slot) {
        snapshots_[slot] = positions_;
        hash_ = XXH3_64bits(positions_.data(), positions_.size() * sizeof(Position));
    }
    void restore(std::size_t slot) { positions_ = snapshots_[slot]; }
    [[nodiscard]] std::uint64_t checksum() const {
        Checksum sum;
        for (std::size_t i = 0; i < movers_.size(); ++i) sum.add(positions_[Grouped ? i : movers_[i]]);
        return sum.value();
    }

private:
    std::vector<std::uint32_t> movers_;
    std::vector<Position> positions_;
    std::vector<Velocity> velocities_;
    std::array<std::vector<Position>, steps_per_frame + 1> snapshots_;
    std::uint64_t hash_ = 0;
};

const Enter<Frame<Game<true>>> grouped{grouped_row, "arrays"};
const Enter<Frame<Game<false>>> scattered{scattered_row, "arrays"};

}  // namespace
}  // namespace bench::rollback
