#include "harness/entt.hpp"
#include "storage/scenario.hpp"

namespace bench::storage {
namespace {

template <class Payload, bool Sparse>
class World {
public:
    Handle spawn(std::size_t i) {
        const Handle e = registry_.create();
        positions_.emplace(e, position(i));
        velocities_.emplace(e, velocity(i));
        payloads_.emplace(e, Payload::make(i));
        return e;
    }
    void despawn(Handle e) { registry_.destroy(e); }
    void add(Handle e, Mark<Sparse> mark) { marks_.emplace(e, mark); }
    void remove(Handle e) { marks_.erase(e); }
    // Every entity has both, so the storages line up as a group would keep them.
    void follow_all() {
        over_pages(
            payloads_.size(), [](Position& p, const Pose& pose) { follow(p, pose); }, positions_, payloads_);
    }
    void push_all() {
        entt::basic_view{positions_, marks_}.each(
            [](Position& p, const Mark<Sparse>& mark) { push(p, mark); });
    }
    std::uint64_t checksum() {
        Checksum sum;
        for (const auto& [e, payload] : payloads_.each()) payload.add_to(sum, positions_.get(e));
        return sum.value() + checksum_of<Position, Mark<Sparse>>(registry_);
    }

private:
    Registry registry_;
    Storage<Position>& positions_ = registry_.storage<Position>();
    Storage<Velocity>& velocities_ = registry_.storage<Velocity>();
    Storage<Payload>& payloads_ = registry_.storage<Payload>();
    Storage<Mark<Sparse>>& marks_ = registry_.storage<Mark<Sparse>>();
};

const EnterWorld<World<Pose, true>, World<Dialogue, true>> world{"EnTT"};
const EnterToggles<World<Pose, true>, World<Dialogue, true>> toggles{"EnTT"};
const Enter<Loop<World<Pose, true>, true>> over_sparse{sparse_loop, "EnTT", "view"};

}  // namespace
}  // namespace bench::storage
