#include "harness/arrays.hpp"
#include "snapshot/scenario.hpp"

namespace bench::snapshot {
namespace {

// The bytes that any table-based world must copy: components, each row's handle, and each handle's slot.
struct Arrays {
    std::vector<Position> p;
    std::vector<Velocity> v;
    std::vector<Health> h;
    std::vector<std::uint64_t> handles;
    std::vector<std::uint64_t> slots;
};

class State {
public:
    explicit State(std::size_t count)
        : live_{array_of(count, position), array_of(count, velocity), array_of(count, health),
                std::vector<std::uint64_t>(count, 1), std::vector<std::uint64_t>(count, 1)} {}
    void take() { saved_ = live_; }
    void restore() { live_ = saved_; }
    void disturb() {
        for (std::size_t i = 0; i < live_.p.size(); ++i) advance(live_.p[i], live_.v[i]);
    }
    [[nodiscard]] std::uint64_t checksum() const { return checksum_of(live_.p, live_.v, live_.h); }

private:
    Arrays live_;
    Arrays saved_;
};

const Enter<RoundTrip<State>> entry{snapshot_and_restore, "arrays", "memcpy"};

}  // namespace
}  // namespace bench::snapshot
