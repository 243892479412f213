// The loop that a programmer would write for this one question.
#include <array>

#include "patterns/scenario.hpp"

namespace bench::patterns {
namespace {

template <bool Many>
class ArrayJoin : public Trial {
public:
    explicit ArrayJoin(std::size_t count) {
        const Galaxy galaxy{count, Many};
        for (std::size_t i = 0; i < galaxy.ships; ++i) {
            ships_.push_back({static_cast<std::uint32_t>(galaxy.planet_of(i)),
                              static_cast<std::uint32_t>(Galaxy::side_of(i))});
        }
        for (std::size_t i = 0; i < galaxy.planets; ++i)
            rulers_.push_back(static_cast<std::uint32_t>(Galaxy::ruler_of(i)));
        for (std::size_t i = 0; i < allied_.size(); ++i) allied_[i] = are_allies(i / sides, i % sides);
    }

    void run() override {
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < ships_.size(); ++i) {
            const auto [planet, side] = ships_[i];
            sum += score(i, planet) * std::uint64_t{allied_[side * sides + rulers_[planet]]};
        }
        sum_ += sum;
    }
    std::uint64_t checksum() override { return sum_; }

private:
    struct Ship {
        std::uint32_t planet;
        std::uint32_t side;
    };

    std::vector<Ship> ships_;
    std::vector<std::uint32_t> rulers_;
    std::array<bool, sides * sides> allied_{};
    std::uint64_t sum_ = 0;
};

const Enter<ArrayJoin<false>> few{few_planets, "arrays"};
const Enter<ArrayJoin<true>> many{many_planets, "arrays"};

}  // namespace
}  // namespace bench::patterns
