// Storages are looked up once, which is quicker than going through the registry for each value.
#include "harness/entt.hpp"
#include "spawning/scenario.hpp"

namespace bench::spawning {
namespace {

template <class Third>
struct Storages {
    Handle add(const Position& position, const Velocity& velocity, const Third& value) {
        const Handle e = registry.create();
        p.emplace(e, position);
        v.emplace(e, velocity);
        third.emplace(e, value);
        return e;
    }
    void despawn(Handle e) { registry.destroy(e); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity, Third>(registry); }

    Registry registry;
    Storage<Position>& p = registry.storage<Position>();
    Storage<Velocity>& v = registry.storage<Velocity>();
    Storage<Third>& third = registry.storage<Third>();
};

struct World : Storages<Health> {
    Handle spawn(std::size_t i) { return add(position(i), velocity(i), health(i)); }
    void spawn_all(const Batch& batch) {
        std::vector<Handle> made(batch.p.size());
        registry.storage<Handle>().reserve(made.size());
        registry.create(made.begin(), made.end());
        const auto fill = [&](auto& storage, const auto& values) {
            storage.reserve(made.size());
            storage.insert(made.begin(), made.end(), values.begin());
        };
        fill(p, batch.p);
        fill(v, batch.v);
        fill(third, batch.h);
    }
    void use_other_types() {
        // To `destroy`, a storage under another name is the same as one of another type.
        for (entt::id_type name = 0; name < other_types; ++name) {
            registry.storage<Health>(name).emplace(registry.create());
        }
    }
};

// EnTT has no command buffer, so its users keep a list.
class Churn : public Trial {
public:
    explicit Churn(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) world_.add(position(i), velocity(i), first_life(i));
    }
    void run() override {
        for (auto [e, life] : world_.third.each()) {
            if (--life.frames == 0) ended_.emplace_back(e, life.number);
        }
        for (const auto& [e, i] : ended_) {
            world_.despawn(e);
            world_.add(position(i), velocity(i), {i, lifetime});
        }
        ended_.clear();
    }
    std::uint64_t checksum() override { return world_.checksum(); }

private:
    Storages<Life> world_;
    std::vector<std::pair<Handle, std::uint32_t>> ended_;
};

const EnterWorld<World> world{"EnTT"};
const Enter<Churn> churn{queued_churn, "EnTT"};

}  // namespace
}  // namespace bench::spawning
