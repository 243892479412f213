#include "harness/weft.hpp"
#include "transforms/scenario.hpp"

namespace bench::transforms {
namespace {

class Propagate : public Trial {
public:
    explicit Propagate(std::size_t count) {
        std::vector<weft::Entity> made;
        for (std::size_t i = 0; i < count; ++i) {
            made.push_back(world_.spawn(offset(i), Global{}));
            if (i >= root_count(count)) world_.link<weft::ChildOf>(made[i], made[parent_of(i, count)]);
        }
    }

    void run() override {
        const auto parts = world_.query<const Offset, Global>();
        parts.each([](const Offset& own, Global& global) { global = place(own); });
        world_.links<weft::ChildOf>().top_down(
            world_.query<const Global>(), parts,
            [](const Global& parent, const Offset& own, Global& global) { global = place(own, parent); });
    }

    std::uint64_t checksum() override { return checksum_of<Global>(world_); }

private:
    weft::World world_;
};

const Enter<Propagate> entry{propagate, "Weft"};

}  // namespace
}  // namespace bench::transforms
