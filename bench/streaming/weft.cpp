// Stowing a region of 10,000 entities, reading its parcel and unstowing it, in a world of a million and in
// one of a tenth of that. Each run takes the next region. No other library has such a call.
#include "harness/weft.hpp"
#include "save/described.hpp"

namespace bench::streaming {
namespace {

constexpr std::size_t region_size = small;

const Row stow_row{.position = 73,
                   .name = "stow",
                   .title = "stow, read and unstow 10,000",
                   .units = [](std::size_t) { return region_size; },
                   .sizes = {large},
                   .targets = {{.ratio = 1 / 1.2, .against = "Weft in a tenth of the world"}},
                   .weft_only = true};

template <std::size_t Divisor>
class StowAndUnstow : public Trial {
public:
    explicit StowAndUnstow(std::size_t count) : world_(save::make_world(count / Divisor)) {
        world_.each([&](weft::Entity entity) { entities_.push_back(entity); });
    }

    void run() override {
        const std::span region = std::span{entities_}.subspan(next_, region_size);
        const std::vector<std::byte> bytes = weft::stow(world_, schema_, region);
        weft::unstow(world_, weft::read_parcel(schema_, bytes).value()).value();
        next_ = (next_ + region_size) % entities_.size();
    }

    /// Covers the regions that have travelled, which are the same in both worlds.
    std::uint64_t checksum() override {
        Checksum sum;
        for (const weft::Entity entity : std::span{entities_}.first(next_))
            sum.add(world_.get<Position>(entity), world_.get<Velocity>(entity), world_.get<Health>(entity));
        return sum.value();
    }

private:
    weft::Schema schema_ = save::make_schema();
    weft::World world_;
    std::vector<weft::Entity> entities_;
    std::size_t next_ = 0;
};

const Enter<StowAndUnstow<1>> whole{stow_row, "Weft"};
const Enter<StowAndUnstow<10>> tenth{stow_row, "Weft", "in a tenth of the world"};

}  // namespace
}  // namespace bench::streaming
