#include "harness/weft.hpp"
#include "snapshot/scenario.hpp"

namespace bench::snapshot {
namespace {

class State {
public:
    explicit State(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) world_.spawn(position(i), velocity(i), health(i));
    }
    void take() { world_.snapshot(snapshot_); }
    void restore() { world_.restore(snapshot_); }
    void disturb() { world_.each(advance); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity, Health>(world_); }

private:
    weft::World world_;
    weft::Snapshot snapshot_;
};

const Enter<RoundTrip<State>> entry{snapshot_and_restore, "Weft"};

}  // namespace
}  // namespace bench::snapshot
