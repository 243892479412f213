#include <weft/space/cascade.hpp>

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
        cascade_.clear();
        world_.each([&](weft::Entity e, const Offset& own) { cascade_.set(e, place(own)); });
        cascade_.run(world_.links<weft::ChildOf>(),
                     [](const Global& parent, const Global& own) { return place({own.x, own.y}, parent); });
        world_.each([&](weft::Entity e, Global& global) { global = *cascade_.try_get(e); });
    }

    std::uint64_t checksum() override { return checksum_of<Global>(world_); }

private:
    weft::World world_;
    weft::space::Cascade<Global> cascade_;
};

const Enter<Propagate> entry{propagate, "Weft"};

}  // namespace
}  // namespace bench::transforms
