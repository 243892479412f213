// One change to all the matches of a query: every second entity, which are those with the tag `Enemy`.
// All have `Position`, `Velocity` and `Health`, and half of each side have `Spin`. The figures are per match.
#pragma once

#include <optional>

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::bulk {

inline const Row despawn_matches{
    .position = 130,
    .name = "bulk_despawn",
    .title = "despawn all matches",
    .unit = "match",
    .units = [](std::size_t size) { return size / 2; },
    .targets = {{.ratio = 1}},
    .prepared = true,
    .checked_runs = 1,
};

inline const Row tag_matches{
    .position = 131,
    .name = "bulk_tag",
    .title = "tag and untag all matches",
    .unit = "match",
    .units = [](std::size_t size) { return size / 2; },
    .targets = {{.ratio = 1}},
    .checked_runs = 1,
};

struct Enemy {};
struct Frozen {};

// The trials drive a contestant's `World`, which has `spawn(i)`, `add(handle, value)`, `despawn_enemies()`,
// `freeze_enemies()`, `thaw_all()`, and a `checksum()` over all entities and again over the frozen ones.

template <class World>
void populate(World& world, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const auto handle = world.spawn(i);
        if (i % 2 == 0) world.add(handle, Enemy{});
        if (i % 4 < 2) world.add(handle, spin(i));
    }
}

template <class World>
class Despawn : public Trial {
public:
    explicit Despawn(std::size_t count) : count_(count) {}
    void prepare() override { populate(world_.emplace(), count_); }
    void run() override { world_->despawn_enemies(); }
    std::uint64_t checksum() override { return world_->checksum(); }

private:
    std::size_t count_;
    std::optional<World> world_;
};

template <class World>
class Tag : public Trial {
public:
    explicit Tag(std::size_t count) { populate(world_, count); }
    void run() override {
        world_.freeze_enemies();
        barrier();
        world_.thaw_all();
    }
    std::uint64_t checksum() override {
        world_.freeze_enemies();
        const std::uint64_t frozen = world_.checksum();
        world_.thaw_all();
        return 3 * frozen + world_.checksum();
    }

private:
    World world_;
};

/// Enters a `World` in both rows.
template <class World>
struct EnterWorld {
    explicit EnterWorld(const char* library, const char* variant = "") {
        const Enter<Despawn<World>> despawn{despawn_matches, library, variant};
        const Enter<Tag<World>> tag{tag_matches, library, variant};
    }
};

}  // namespace bench::bulk
