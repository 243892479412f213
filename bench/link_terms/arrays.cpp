// Each source holds the index of its target's value.
#include "harness/arrays.hpp"
#include "link_terms/scenario.hpp"

namespace bench::link_terms {
namespace {

class ByIndex : public Trial {
public:
    ByIndex(Spread spread, std::size_t count)
        : positions_(array_of(count, position)),
          velocities_(array_of(target_count(spread, count), velocity)),
          targets_(targets_of_sources(spread, count)) {}

    void run() override {
        const auto update = [shared = velocities_.data()](Position& p, std::uint32_t target) {
            advance(p, shared[target]);
        };
        loop_over_arrays(positions_.size(), update, positions_.data(), targets_.data());
    }
    std::uint64_t checksum() override { return checksum_of(positions_); }

private:
    std::vector<Position> positions_;
    std::vector<Velocity> velocities_;
    std::vector<std::uint32_t> targets_;
};

const EnterInEach<ByIndex> targets{via, "arrays"};
const EnterInEach<ByIndex> prototypes{inherited, "arrays"};

}  // namespace
}  // namespace bench::link_terms
