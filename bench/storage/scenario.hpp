// What the choice of storage costs with components that are dear to move. Each entity has a `Position`, a
// `Velocity` and a payload: a `Pose` of 256 bytes, or a `Dialogue` that owns two blocks of memory.
#pragma once

#include <array>
#include <optional>

#include "access/scenario.hpp"

namespace bench::storage {

inline Row row(int position, const char* name, const char* title) {
    return {.position = position,
            .name = name,
            .title = title,
            .sizes = {small, medium},
            .targets = {{.ratio = 1}},
            .checked_runs = 1};
}

inline Row life_row(int position, const char* name, const char* title) {
    Row made = row(position, name, title);
    made.prepared = true;
    return made;
}

/// A small component comes and goes. In tables that moves the payload, so each storage has its own target.
inline Row toggle_row(int position, const char* name, const char* title) {
    Row made = row(position, name, title);
    made.targets = {{.against = "flecs"}, {.subject = "Weft sparse"}};
    return made;
}

inline const Row large_loop = row(110, "large_loop", "256 bytes: iterate");
inline const Row large_life = life_row(111, "large_life", "256 bytes: spawn and despawn");
inline const Row large_toggle = toggle_row(112, "large_toggle", "256 bytes: add and remove another");
inline const Row owning_life = life_row(113, "owning_life", "owning memory: spawn and despawn");
inline const Row owning_toggle = toggle_row(114, "owning_toggle", "owning memory: add and remove another");

/// The price of sparse storage. "Weft table" shows the same loop without it.
inline const Row sparse_loop = [] {
    Row made = row(115, "sparse_loop", "iterate 2, one of them sparse");
    made.sparse = true;
    return made;
}();

struct Pose {
    static Pose make(std::size_t i) {
        Pose pose{};
        for (std::size_t j = 0; j < pose.joints.size(); ++j) pose.joints[j] = as_float(i % 512 + j);
        return pose;
    }
    void add_to(Checksum& sum, const Position& p) const { sum.add(p, joints); }

    std::array<float, 64> joints;
};

struct Dialogue {
    static Dialogue make(std::size_t i) {
        return {std::string(24 + i % 16, static_cast<char>('a' + i % 26)), std::vector<std::size_t>(4, i)};
    }
    void add_to(Checksum& sum, const Position& p) const {
        sum.add(p, line.size(), line.back(), choices.back());
    }

    std::string line;
    std::vector<std::size_t> choices;
};

template <bool Sparse>
struct Mark {
    std::uint32_t source, frames;
};

inline void follow(Position& p, const Pose& pose) {
    p.x += pose.joints[0];
    p.y += pose.joints[1];
}

template <bool Sparse>
void push(Position& p, const Mark<Sparse>& mark) {
    p.x += static_cast<float>(static_cast<std::int32_t>(mark.source));
    p.y += static_cast<float>(static_cast<std::int32_t>(mark.frames));
}

// The trials drive a contestant's `World<Payload, Sparse>`, which has `spawn(i)`, `despawn(handle)`,
// `add(handle, mark)`, `remove(handle)`, `follow_all()`, `push_all()` and `checksum()`.

/// Spawns into a new world, then despawns all but a few in random order.
template <class World>
class Life : public Trial {
public:
    explicit Life(std::size_t count) : turns_(shuffled(count)), doomed_(count) {}
    void prepare() override { world_.emplace(); }
    void run() override {
        for (std::size_t i = 0; i < turns_.size(); ++i) doomed_[turns_[i]] = world_->spawn(i);
        for (std::size_t i = 16; i < doomed_.size(); ++i) world_->despawn(doomed_[i]);
    }
    std::uint64_t checksum() override { return world_->checksum(); }

private:
    std::optional<World> world_;
    std::vector<std::uint32_t> turns_;
    std::vector<decltype(world_->spawn(0))> doomed_;
};

/// If `Marked`, the entities get their marks in random order, and the loop is over those.
template <class World, bool Marked>
class Loop : public Trial {
public:
    explicit Loop(std::size_t count) {
        std::vector<decltype(world_.spawn(0))> handles(count);
        for (std::size_t i = 0; i < count; ++i) handles[i] = world_.spawn(i);
        if (!Marked) return;
        for (const std::uint32_t i : shuffled(count)) world_.add(handles[i], {i % 8, 1});
    }
    void run() override { Marked ? world_.push_all() : world_.follow_all(); }
    std::uint64_t checksum() override { return world_.checksum(); }

private:
    World world_;
};

/// Enters a library's worlds for `Pose` and for `Dialogue` in the rows that have no `Mark`.
template <class Large, class Owning>
struct EnterWorld {
    explicit EnterWorld(const char* library) {
        const Enter<Loop<Large, false>> loop{large_loop, library};
        const Enter<Life<Large>> life{large_life, library};
        const Enter<Life<Owning>> owning{owning_life, library};
    }
};

/// Enters them in those where it comes and goes.
template <class Large, class Owning>
struct EnterToggles {
    explicit EnterToggles(const char* library, const char* variant = "") {
        const Enter<access::AddRemove<Large>> toggle{large_toggle, library, variant};
        const Enter<access::AddRemove<Owning>> owning{owning_toggle, library, variant};
    }
};

}  // namespace bench::storage
