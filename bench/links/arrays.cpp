// Each source holds the number of its target. No target knows its sources, so a dead one is only marked.
#include "harness/arrays.hpp"
#include "links/scenario.hpp"

namespace bench::links {
namespace {

class ArrayWorld {
public:
    ArrayWorld(std::size_t sources, std::size_t targets)
        : positions_(array_of(sources, position)),
          velocities_(array_of(sources, velocity)),
          targets_(sources, no_target),
          dead_(targets) {}

    void link(std::size_t source, std::uint32_t target) { targets_[source] = target; }
    void unlink(std::size_t source, std::uint32_t /*target*/) { targets_[source] = no_target; }
    [[nodiscard]] std::uint32_t target_of(std::size_t source) const {
        return targets_[source] == no_target || dead_[targets_[source]] ? no_target : targets_[source];
    }
    void despawn_target(std::uint32_t target) { dead_[target] = true; }
    void advance_all() {
        loop_over_arrays(positions_.size(), advance, positions_.data(), velocities_.data());
    }
    [[nodiscard]] std::uint64_t checksum() const { return checksum_of(positions_); }

private:
    std::vector<Position> positions_;
    std::vector<Velocity> velocities_;
    std::vector<std::uint32_t> targets_;
    std::vector<bool> dead_;
};

const EnterWorld<ArrayWorld> arrays_entries{"arrays"};

}  // namespace
}  // namespace bench::links
