#include "harness/entt_archive.hpp"
#include "snapshot/scenario.hpp"

namespace bench::snapshot {
namespace {

class State {
public:
    explicit State(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) create(registry_, position(i), velocity(i), health(i));
    }
    void take() { archive_.save(registry_); }
    void restore() {
        registry_.clear<Position, Velocity, Health>();
        registry_.storage<Handle>().clear();
        archive_.load(registry_);
    }
    void disturb() { registry_.view<Position, const Velocity>().each(advance); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity, Health>(registry_); }

private:
    Registry registry_;
    EnttArchive<Position, Velocity, Health> archive_;
};

const Enter<RoundTrip<State>> entry{snapshot_and_restore, "EnTT"};

}  // namespace
}  // namespace bench::snapshot
