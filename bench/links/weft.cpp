#include "harness/weft.hpp"
#include "links/scenario.hpp"

namespace bench::links {
namespace {

struct Follows {};

class WeftWorld {
public:
    WeftWorld(std::size_t sources, std::size_t targets) {
        for (std::size_t i = 0; i < targets; ++i) targets_.push_back(world_.spawn());
        for (std::size_t i = 0; i < sources; ++i) sources_.push_back(world_.spawn(position(i), velocity(i)));
    }

    void link(std::size_t source, std::uint32_t target) {
        world_.link<Follows>(sources_[source], targets_[target]);
    }
    void unlink(std::size_t source, std::uint32_t target) {
        world_.unlink<Follows>(sources_[source], targets_[target]);
    }
    [[nodiscard]] std::uint32_t target_of(std::size_t source) const {
        const weft::Entity target = world_.target<Follows>(sources_[source]);
        return target ? static_cast<std::uint32_t>(target.bits() - targets_[0].bits()) : no_target;
    }
    void despawn_target(std::uint32_t target) { world_.despawn(targets_[target]); }
    void advance_all() {
        world_.each([](Position& p, const Velocity& v) { advance(p, v); });
    }
    std::uint64_t checksum() { return checksum_of<Position>(world_); }

private:
    weft::World world_;
    std::vector<weft::Entity> sources_;
    std::vector<weft::Entity> targets_;
};

const EnterWorld<WeftWorld> weft_entries{"Weft"};
const EnterInEach<PlainLoop<WeftWorld, false>> without_links{plain_loop, "Weft", "without links"};

}  // namespace
}  // namespace bench::links
