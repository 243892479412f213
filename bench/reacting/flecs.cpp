// Both rows use observers, which run at once: flecs buffers no events, and detects changes only by table.
#include "harness/flecs.hpp"
#include "reacting/scenario.hpp"

namespace bench::reacting {
namespace {

class Events : public Trial {
public:
    explicit Events(std::size_t count) : count_(count) {
        channel_.observe([this](Hit& event) { tally_.count(event); });
    }
    void run() override {
        for (std::size_t i = 0; i < count_; ++i) channel_.emit<Hit>(hit(i));
    }
    std::uint64_t checksum() override { return tally_.total; }

private:
    std::size_t count_;
    Tally tally_;
    flecs::world world_;
    flecs::entity channel_ = world_.entity();
};

class World {
public:
    World() {
        world_.observer<const Score, Label>()
            .term_at(1)
            .filter()
            .event(flecs::OnSet)
            .each([](const Score& score, Label& label) { refresh(score, label); });
    }
    flecs::entity_t spawn() { return spawn_({}, {}); }
    void raise(flecs::entity_t handle, std::uint32_t bonus) {
        const flecs::entity e(world_, handle);
        auto& score = e.get_mut<Score>();
        score = {score.points + 1, bonus};
        e.modified<Score>();
    }
    void react() {}
    std::uint64_t checksum() { return checksum_of<Score, Label>(world_); }

private:
    flecs::world world_;
    FlecsSpawner<Score, Label> spawn_{world_};
};

const Enter<Events> events{send_and_read, "flecs", "observer"};
const Enter<FewChanges<World>> changes{few_changes, "flecs", "observer"};

}  // namespace
}  // namespace bench::reacting
