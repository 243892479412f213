// A frame in which one long system stands beside a chain of eight short ones that together take as long. On
// two threads it should take no longer than either, so it is measured against the long one alone.
#include "harness/weft.hpp"

namespace bench::overlap {
namespace {

const Row row{.position = 53,
              .name = "overlap",
              .title = "a long system beside a chain, on 2 threads",
              .unit = "frame",
              .units = [](std::size_t) -> std::size_t { return 1; },
              .sizes = {0},
              .targets = {{.ratio = 1 / 1.15, .against = "Weft critical path"}},
              .weft_only = true};

constexpr std::size_t chain_length = 8;
constexpr std::size_t rounds_per_link = 100'000;

template <int Number>
struct Noise {
    std::uint64_t bits = 1;
};

template <int Number, std::size_t Rounds>
void stir(weft::Res<Noise<Number>> noise) {
    std::uint64_t bits = noise->bits;
    for (std::size_t round = 0; round < Rounds; ++round) bits = (bits ^ bits >> 7U) * 0x9E3779B97F4A7C15U;
    noise->bits = bits;
}

template <bool WithChain>
class Frame : public Trial {
public:
    explicit Frame(std::size_t /*count*/) {
        world_.set_resource(Noise<0>{});
        world_.set_resource(Noise<1>{});
        schedule_.add<stir<0, chain_length * rounds_per_link>>(weft::stage::update);
        for (std::size_t link = 0; WithChain && link < chain_length; ++link)
            schedule_.add<stir<1, rounds_per_link>>(weft::stage::update);
        schedule_.run_on(pool_);
    }
    void run() override { schedule_.run(world_, 1.0 / 60); }
    std::uint64_t checksum() override { return world_.resource<Noise<0>>().bits; }

private:
    weft::ThreadPool pool_{WithChain ? 2 : 1};
    weft::World world_;
    weft::Schedule schedule_;
};

const Enter<Frame<true>> both{row, "Weft"};
const Enter<Frame<false>> alone{row, "Weft", "critical path"};

}  // namespace
}  // namespace bench::overlap
