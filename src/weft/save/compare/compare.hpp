#pragma once

// Tells whether two states are the same, and where they are not. A hash is for machines that compare states
// over a network, a diff is for finding the field that differs, and the replay check finds the system that
// made it differ.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/save/schema/schema.hpp>

namespace weft {

class Schedule;
class Snapshot;
class World;

/// A hash of the world's state, values and order both. Equal states give the same one on every platform.
/// State that the schema neither lists nor skips is misuse, here and in `diff` and `check_replay`.
[[nodiscard]] std::uint64_t hash(const World& world, const Schema& schema);
/// The hash that the world had when the snapshot was taken. Any thread may ask for it while that world runs
/// on. An empty snapshot is misuse, here and wherever else a snapshot stands for a world.
[[nodiscard]] std::uint64_t hash(const Snapshot& snapshot, const Schema& schema);

/// The hash of one part of a world's state.
struct TypeHash {
    /// "entities", "time", or a category and a name, as in "component health" and "system bury".
    std::string name;
    /// Changes with that part alone.
    std::uint64_t hash = 0;

    /// Compares the name and the hash.
    friend bool operator==(const TypeHash&, const TypeHash&) = default;
};

/// The parts that `hash` is made from, sorted by name, so that two machines can tell where they differ.
[[nodiscard]] std::vector<TypeHash> hash_by_type(const World& world, const Schema& schema);
/// The parts of a snapshot's hash.
[[nodiscard]] std::vector<TypeHash> hash_by_type(const Snapshot& snapshot, const Schema& schema);

/// One place where two worlds differ.
struct Difference {
    /// Null for state that belongs to no entity.
    Entity entity;
    /// The name in the schema, or a part of the state such as "time" or "tables".
    std::string type;
    /// The path within the value, as in "items[2].count". Empty for the whole. For the value of a link it
    /// starts with the target, as in "[5v1].amount".
    std::string field;
    /// What the first world has there, as JSON, or "nothing".
    std::string left;
    /// What the second world has there, as JSON, or "nothing".
    std::string right;
};

/// As in "12v3 health.points: 90 vs 85".
[[nodiscard]] std::string to_string(const Difference& difference);

/// The first `most` differences: values first, then order and bookkeeping. There are none exactly when the
/// states are equal. Floats are compared bit for bit.
[[nodiscard]] std::vector<Difference> diff(const World& left, const World& right, const Schema& schema,
                                           std::size_t most = 100);
/// The differences between two snapshots.
[[nodiscard]] std::vector<Difference> diff(const Snapshot& left, const Snapshot& right, const Schema& schema,
                                           std::size_t most = 100);
/// The differences between a snapshot and a world.
[[nodiscard]] std::vector<Difference> diff(const Snapshot& left, const World& right, const Schema& schema,
                                           std::size_t most = 100);
/// The differences between a world and a snapshot.
[[nodiscard]] std::vector<Difference> diff(const World& left, const Snapshot& right, const Schema& schema,
                                           std::size_t most = 100);

/// Where running a step twice from one state gave two results.
struct Divergence {
    /// The `Time::tick` of the step.
    std::uint64_t tick = 0;
    /// The first system after which, or after whose commands, the two runs differed.
    std::string system;
    /// What differed then. The first run is on the left.
    std::vector<Difference> differences;
};

/// Names the step, the system and the first difference.
[[nodiscard]] std::string to_string(const Divergence& divergence);

/// Advances the world like that many calls of `schedule.step`, but runs each step twice from one state, on
/// the calling thread, and compares the runs after every system. Stops after the first step that does not
/// repeat. Startup runs once, unchecked.
[[nodiscard]] std::optional<Divergence> check_replay(World& world, Schedule& schedule, const Schema& schema,
                                                     std::size_t steps = 1);

}  // namespace weft
