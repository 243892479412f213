// Creating and destroying entities of three components. The spawn rows start from a new, empty world.
#pragma once

#include <optional>
#include <utility>

#include "harness/arrays.hpp"
#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::spawning {

inline const Row spawn_singly{
    .position = 20,
    .name = "spawn_singly",
    .title = "spawn one by one",
    .targets = {{.ratio = 1.5}},
    .prepared = true,
    .checked_runs = 1,
    .core = true,
};

inline const Row spawn_batch{
    .position = 21,
    .name = "spawn_batch",
    .title = "spawn in a batch",
    .targets = {{.ratio = 2, .size = small}, {.ratio = 1.3, .size = large}},
    .prepared = true,
    .checked_runs = 1,
    .core = true,
};

/// Entities left alive, for the checksum to cover.
inline constexpr std::size_t survivors = 16;

/// The world also holds `other_types` unrelated types, and EnTT's `destroy` visits the storage of each.
inline const Row despawn_randomly{
    .position = 22,
    .name = "despawn",
    .title = "despawn in random order",
    .units = [](std::size_t size) { return size - survivors; },
    .targets = {{.ratio = 1.5}},
    .prepared = true,
    .checked_runs = 1,
    .core = true,
};

inline constexpr std::int32_t lifetime = 10;

/// Each frame a loop counts down every `Life`, and queues a despawn and a spawn for those that end.
inline const Row queued_churn{
    .position = 40,
    .name = "queued",
    .title = "queued despawn and spawn of 10%",
    .unit = "pair",
    .units = [](std::size_t size) { return size / lifetime; },
    .targets = {{.ratio = 1.3}},
    .core = true,
};

inline const Row heap_bytes{
    .position = 90,
    .name = "heap",
    .title = "heap beyond the components",
    .at_most = 22,
    .measure = Measure::heap_growth,
    .payload = sizeof(Position) + sizeof(Velocity) + sizeof(Health),
    .prepared = true,
    .checked_runs = 1,
    .core = true,
};

struct Life {
    std::uint32_t number;
    std::int32_t frames;
};

inline Life first_life(std::size_t i) {
    return {static_cast<std::uint32_t>(i), static_cast<std::int32_t>(i % lifetime) + 1};
}

inline constexpr int other_types = 32;

template <int Number>
struct Other {
    float x, y;
};

/// Calls `use(value)` for each of the types that the entities under test do not have.
template <class Use>
void for_each_other_type(Use use) {
    [&]<int... Number>(std::integer_sequence<int, Number...>) {
        (use(Other<Number>{}), ...);
    }(std::make_integer_sequence<int, other_types>{});
}

/// The values that a batch is spawned from.
struct Batch {
    explicit Batch(std::size_t count)
        : p(array_of(count, position)), v(array_of(count, velocity)), h(array_of(count, health)) {}
    std::vector<Position> p;
    std::vector<Velocity> v;
    std::vector<Health> h;
};

// Each trial below drives a contestant's `World`, which has `spawn(i)`, `spawn_all(batch)`,
// `despawn(handle)`, `use_other_types()` and `checksum()`.

template <class World>
class SpawnSingly : public Trial {
public:
    explicit SpawnSingly(std::size_t count) : count_(count) {}
    void prepare() override { world_.emplace(); }
    void run() override {
        for (std::size_t i = 0; i < count_; ++i) world_->spawn(i);
    }
    std::uint64_t checksum() override { return world_->checksum(); }

protected:
    std::size_t count_;
    std::optional<World> world_;
};

template <class World>
class SpawnBatch : public SpawnSingly<World> {
public:
    explicit SpawnBatch(std::size_t count) : SpawnSingly<World>(count), batch_(count) {}
    void run() override { this->world_->spawn_all(batch_); }

private:
    Batch batch_;
};

template <class World>
class Despawn : public SpawnSingly<World> {
public:
    explicit Despawn(std::size_t count)
        : SpawnSingly<World>(count), turns_(shuffled(count)), doomed_(count) {}
    void prepare() override {
        this->world_.emplace().use_other_types();
        for (std::size_t i = 0; i < turns_.size(); ++i) doomed_[turns_[i]] = this->world_->spawn(i);
    }
    void run() override {
        for (std::size_t i = survivors; i < doomed_.size(); ++i) this->world_->despawn(doomed_[i]);
    }

private:
    std::vector<std::uint32_t> turns_;
    std::vector<decltype(std::declval<World>().spawn(0))> doomed_;
};

/// Enters a `World` in each of those rows.
template <class World>
struct EnterWorld {
    explicit EnterWorld(const char* library) {
        const Enter<SpawnSingly<World>> singly{spawn_singly, library};
        const Enter<SpawnBatch<World>> batch{spawn_batch, library};
        const Enter<Despawn<World>> despawn{despawn_randomly, library};
        const Enter<SpawnSingly<World>> heap{heap_bytes, library};
    }
};

}  // namespace bench::spawning
