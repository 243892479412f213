// Seven light parallel systems over the same entities, on one thread. The schedule takes them block by block,
// unless each is said to come after the last.
#include <bit>
#include <string>
#include <utility>

#include "harness/weft.hpp"

namespace bench::overlap {
namespace {

const Row fusion_row{.position = 54,
                     .name = "fusion",
                     .title = "7 light parallel systems, block by block",
                     .sizes = {large},
                     .targets = {{.ratio = 1.1, .against = "Weft in turn"}},
                     .weft_only = true};

constexpr int system_count = 7;

template <int Number>
struct Level {
    float x = 1, y = 2;
};

template <int Number>
void pour(Level<Number>& level, const Level<(Number + 1) % system_count>& next) {
    level.x = (level.x + next.y) / 2;
    level.y = (level.y + next.x) / 2;
}

template <bool InTurn>
class Cascade : public Trial {
public:
    explicit Cascade(std::size_t count) {
        [&]<int... Numbers>(std::integer_sequence<int, Numbers...>) {
            for (std::size_t i = 0; i < count; ++i) last_ = world_.spawn(Level<Numbers>{}...);
            (add<Numbers>(), ...);
        }(std::make_integer_sequence<int, system_count>{});
    }
    void run() override { schedule_.run(world_, 1.0 / 60); }
    std::uint64_t checksum() override { return std::bit_cast<std::uint64_t>(world_.get<Level<0>>(last_)); }

private:
    template <int Number>
    void add() {
        auto system =
            schedule_.add<pour<Number>>(weft::stage::update).parallel().group(std::to_string(Number));
        if (InTurn && Number != 0) system.after(std::to_string(Number - 1));
    }

    weft::World world_;
    weft::Schedule schedule_;
    weft::Entity last_;
};

const Enter<Cascade<false>> fused{fusion_row, "Weft"};
const Enter<Cascade<true>> in_turn{fusion_row, "Weft", "in turn"};

}  // namespace
}  // namespace bench::overlap
