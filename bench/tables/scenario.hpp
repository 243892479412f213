// Worlds as a game leaves them after an hour: 200 component types over 5,000 tables, nine in ten of them
// empty. Four of the types are C++ types. The rest, the parts, are made at run time, which costs no
// compiling.
#pragma once

#include <utility>

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::tables {

// EnTT has no tables, so where it is the tables that cost, the target is against flecs.

inline const Row scattered_frame{
    .position = 100,
    .name = "tables_frame",
    .title = "5,000 tables: a frame of 2 systems",
    .sizes = {small, medium},
    .targets = {{.against = "flecs pruned"}},
};

inline const Row scattered_add_remove{
    .position = 101,
    .name = "tables_add_remove",
    .title = "5,000 tables: add and remove",
    .sizes = {small},
    .targets = {{.against = "flecs"}, {.subject = "Weft sparse"}},
    .checked_runs = 1,
};

inline const Row scattered_replace{
    .position = 102,
    .name = "tables_replace",
    .title = "5,000 tables: despawn, spawn and add 2",
    .sizes = {small},
    .targets = {{.ratio = 1}},
    .checked_runs = 1,
};

// In these two the frame's own entities share one table, and "Weft alone" has no others.

inline const Row beside_unmatched{
    .position = 103,
    .name = "tables_unmatched",
    .title = "a frame beside 5,000 tables that do not match",
    .unit = "frame",
    .units = [](std::size_t) -> std::size_t { return 1; },
    .sizes = {1'000},
    .targets = {{.ratio = 0.9, .against = "Weft alone"}},
};

inline const Row beside_empty{
    .position = 104,
    .name = "tables_empty",
    .title = "a frame beside 5,000 empty tables that match",
    .unit = "frame",
    .units = [](std::size_t) -> std::size_t { return 1; },
    .sizes = {1'000},
    .targets = {{.ratio = 0.8, .against = "Weft alone"}},
};

inline constexpr std::uint32_t part_types = 196;
inline constexpr std::size_t table_count = 5'000;

struct Part {
    std::uint32_t owner, type;
};
template <bool Sparse>
struct Burning {
    std::uint32_t source, frames;
};

/// Nothing; `Position` and `Health`; or those and `Velocity`.
enum class Body { none, still, moving };

/// The second system. The first is `advance`.
inline void heal(Health& h) {
    h.points += h.points < h.maximum ? 1 : 0;
}

/// Calls `use(type)` for each part of a kit: none for kit 0, then each part alone, then pairs. A pair's first
/// part is a kit too, so adding the parts one by one makes no further tables.
template <class Use>
void for_each_part(std::size_t kit, Use use) {
    if (kit == 0) return;
    const auto first = static_cast<std::uint32_t>((kit - 1) % part_types);
    const auto gap = static_cast<std::uint32_t>((kit - 1) / part_types);
    use(first);
    if (gap != 0) use((first + gap) % part_types);
}

// The trials drive a contestant's `World`, which has `spawn(body, i)`, `add_part(handle, part)`,
// `part_of(handle, type)`, `despawn(handle)`, `add(handle, burning)`, `remove(handle)`, `settle()` for the
// end of the set-up, `frame()`, and a `checksum()` over the C++ types.

template <class World>
class Populated : public Trial {
public:
    std::uint64_t checksum() override { return world_.checksum(); }

protected:
    auto spawn(Body body, std::size_t kit, std::size_t i) {
        const auto handle = world_.spawn(body, i);
        for_each_part(
            kit, [&](std::uint32_t type) { world_.add_part(handle, {static_cast<std::uint32_t>(i), type}); });
        return handle;
    }

    void make_empty_tables() {
        for (std::size_t kit = 0; kit < table_count / 2; ++kit) {
            for (const Body body : {Body::still, Body::moving}) world_.despawn(spawn(body, kit, 0));
        }
    }

    World world_;
};

enum class Beside { nothing, unmatched, empty };

template <class World, Beside What>
class LoneTable : public Populated<World> {
public:
    explicit LoneTable(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) this->spawn(Body::moving, 0, i);
        if (What == Beside::empty) this->make_empty_tables();
        for (std::size_t kit = 1; What == Beside::unmatched && kit <= table_count; ++kit) {
            this->spawn(Body::none, kit, 0);
        }
        this->world_.settle();
    }
};

template <class World>
class Scattered : public Populated<World> {
public:
    explicit Scattered(std::size_t count) : handles_(count), turns_(shuffled(count)) {
        this->make_empty_tables();
        for (std::size_t i = 0; i < count; ++i) respawn(i);
        this->world_.settle();
    }
    std::uint64_t checksum() override {
        Checksum parts;
        for (std::size_t i = 0; i < handles_.size(); ++i) {
            for_each_part(kit_of(i),
                          [&](std::uint32_t type) { parts.add(i, this->world_.part_of(handles_[i], type)); });
        }
        return parts.value() + this->world_.checksum();
    }

protected:
    void respawn(std::size_t i) {
        handles_[i] = this->spawn(i % 2 == 0 ? Body::still : Body::moving, kit_of(i), i);
    }

    std::vector<decltype(std::declval<World>().spawn(Body::none, 0))> handles_;
    std::vector<std::uint32_t> turns_;

private:
    static std::size_t kit_of(std::size_t i) { return i / 2 * 10 % (table_count / 2); }
};

template <class SetUp>
class Frame : public SetUp {
public:
    using SetUp::SetUp;
    void run() override { this->world_.frame(); }
};

template <class World>
class AddRemove : public Scattered<World> {
public:
    using Scattered<World>::Scattered;
    void run() override {
        add_all();
        remove_all();
    }
    std::uint64_t checksum() override {
        add_all();
        const std::uint64_t with = Scattered<World>::checksum();
        remove_all();
        return 3 * with + Scattered<World>::checksum();
    }

private:
    void add_all() {
        for (const std::uint32_t i : this->turns_) this->world_.add(this->handles_[i], {i, 60});
    }
    void remove_all() {
        for (const std::uint32_t i : this->turns_) this->world_.remove(this->handles_[i]);
    }
};

template <class World>
class Replace : public Scattered<World> {
public:
    using Scattered<World>::Scattered;
    void run() override {
        for (const std::uint32_t i : this->turns_) {
            this->world_.despawn(this->handles_[i]);
            this->respawn(i);
        }
    }
};

/// Enters a `World` in the rows that time a frame.
template <class World>
struct EnterFrames {
    explicit EnterFrames(const char* library, const char* variant = "") {
        const Enter<Frame<Scattered<World>>> scattered{scattered_frame, library, variant};
        const Enter<Frame<LoneTable<World, Beside::empty>>> empty{beside_empty, library, variant};
        const Enter<Frame<LoneTable<World, Beside::unmatched>>> unmatched{beside_unmatched, library, variant};
    }
};

/// Enters it in those that time structural changes.
template <class World>
struct EnterChanges {
    explicit EnterChanges(const char* library) {
        const Enter<AddRemove<World>> add_remove{scattered_add_remove, library};
        const Enter<Replace<World>> replace{scattered_replace, library};
    }
};

}  // namespace bench::tables
