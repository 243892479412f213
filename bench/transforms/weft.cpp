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
        // Siblings come together, so each parent is looked up once. Every root here has children.
        weft::Entity parent;
        Global above{};
        for (const weft::LinkStep& step : world_.links<weft::ChildOf>().top_down()) {
            if (step.target != parent) {
                parent = step.target;
                auto& global = world_.get<Global>(parent);
                if (step.parent == weft::LinkStep::root) global = place(world_.get<const Offset>(parent));
                above = global;
            }
            world_.get<Global>(step.source) = place(world_.get<const Offset>(step.source), above);
        }
    }

    std::uint64_t checksum() override { return checksum_of<Global>(world_); }

private:
    weft::World world_;
};

const Enter<Propagate> entry{propagate, "Weft"};

}  // namespace
}  // namespace bench::transforms
