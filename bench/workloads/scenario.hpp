// Work that this project did not choose. The first rows follow the public abeimler/ecs_benchmark, and the
// last three are what games do. Weft has its default storage in all of them.
#pragma once

#include <deque>
#include <optional>
#include <random>
#include <span>

#include "workloads/game.hpp"

namespace bench::workloads {

inline Row row(int position, const char* name, const char* title, double at_small, double at_large) {
    return {.position = position,
            .name = name,
            .title = title,
            .targets = {{.ratio = at_small, .size = small}, {.ratio = at_large, .size = large}},
            .workload = true};
}

inline Row prepared(Row made) {
    made.prepared = true;
    made.checked_runs = 1;
    return made;
}

/// A frame's cost drifts as entities leave the screen, so each sample is the same frames of a new world.
inline Row in_frames(Row made) {
    made.fixed_runs = [](std::size_t size) -> std::size_t { return size == small ? 200 : 5; };
    return made;
}

inline const Row create_row = prepared(row(1, "work_create", "create with 3 components", 3, 3));
inline const Row destroy_row = prepared(row(2, "work_destroy", "destroy", 2.5, 2.5));
inline const Row get_1_row = row(3, "work_get_1", "get one component", 1, 1);
inline const Row get_2_row = row(4, "work_get_2", "get two components", 1, 1);
inline const Row get_3_row = row(5, "work_get_3", "get three components", 1, 1);
inline const Row toggle_row = row(6, "work_remove_add", "remove and add a component", 0.9, 0.9);
inline const Row two_row = in_frames(row(7, "work_2_uniform", "2 systems, uniform entities", 1.4, 1.2));
inline const Row two_mixed_row = in_frames(row(8, "work_2_mixed", "2 systems, mixed entities", 1.4, 1.2));
inline const Row seven_row = in_frames(row(9, "work_7_uniform", "7 systems, uniform entities", 1.5, 1.3));
inline const Row seven_mixed_row = in_frames(row(10, "work_7_mixed", "7 systems, mixed entities", 1.5, 1.3));
inline const Row follow_row = row(11, "work_follow", "read a target's position by handle", 1, 1.5);
inline const Row status_row = row(12, "work_statuses", "2% change status, then 8 systems", 1.2, 2.5);

inline constexpr std::size_t entities_per_world = 50;

inline const Row worlds_row{
    .position = 13,
    .name = "work_worlds",
    .title = "1,000 worlds of 50 entities, 7 systems",
    .sizes = {1'000 * entities_per_world},
    .targets = {{.ratio = 1.3}},
    .fixed_runs = [](std::size_t) -> std::size_t { return 40; },
    .workload = true,
};

// The next four trials drive a contestant's `Things`, whose entities have a `Position`, a `Velocity` and a
// `Brain`. It has `spawn(i)`, `despawn(handle)`, `get<T>(handle)`, `remove(handle)` and `add(handle,
// position)` for the `Position`, and `checksum()`. Handles come in the order of spawning.

template <class Things>
class Create : public Trial {
public:
    explicit Create(std::size_t count) : count_(count) {}
    void prepare() override { things_.emplace(); }
    void run() override {
        Things& things = *things_;
        for (std::size_t i = 0; i < count_; ++i) things.spawn(i);
    }
    std::uint64_t checksum() override { return things_->checksum(); }

private:
    std::size_t count_;
    std::optional<Things> things_;
};

template <class Things>
class Filled : public Trial {
public:
    explicit Filled(std::size_t count) : handles_(count) { fill(); }
    std::uint64_t checksum() override { return things_->checksum(); }

protected:
    void fill() {
        things_.emplace();
        for (std::size_t i = 0; i < handles_.size(); ++i) handles_[i] = things_->spawn(i);
    }

    std::optional<Things> things_;
    std::vector<decltype(things_->spawn(0))> handles_;
};

template <class Things>
class Destroy : public Filled<Things> {
public:
    using Filled<Things>::Filled;
    void prepare() override { this->fill(); }
    /// The last is left for the checksum.
    void run() override {
        Things& things = *this->things_;
        for (const auto handle : std::span{this->handles_}.first(this->handles_.size() - 1))
            things.despawn(handle);
    }
};

/// The components are taken for writing, and one of them is written.
template <class Things, int Count>
class Get : public Filled<Things> {
public:
    using Filled<Things>::Filled;
    void run() override {
        Things& things = *this->things_;
        for (const auto handle : this->handles_) {
            Position& p = things.template get<Position>(handle);
            float step = 1;
            if constexpr (Count >= 2) step += things.template get<Velocity>(handle).x;
            if constexpr (Count >= 3) step += as_float(things.template get<Brain>(handle).phase);
            p.x += step;
        }
    }
};

template <class Things>
class RemoveAdd : public Filled<Things> {
public:
    using Filled<Things>::Filled;
    void run() override {
        Things& things = *this->things_;
        float x = 0;
        for (const auto handle : this->handles_) {
            things.remove(handle);
            things.add(handle, {x += 1, 2});
        }
    }
};

/// Drives a contestant's `Game<Systems>`, which has `spawn(i, lacks)`, `frame(screen)` and `checksum()`.
template <class Game, bool Mixed>
class Frames : public Trial {
public:
    explicit Frames(std::size_t count) : Frames(1, count) {}
    void run() override {
        for (Game& game : games_) game.frame(screen_);
    }
    std::uint64_t checksum() override {
        std::uint64_t sum = checksum_of(screen_);
        for (Game& game : games_) sum += game.checksum();
        return sum;
    }

protected:
    Frames(std::size_t games, std::size_t count) : games_(games) {
        for (Game& game : games_) {
            for (std::size_t i = 0; i < count; ++i) game.spawn(i, Mixed ? lack_of(i, count) : Lacks::nothing);
        }
    }

private:
    std::deque<Game> games_;
    Screen screen_;
};

template <class Game>
class Worlds : public Frames<Game, false> {
public:
    explicit Worlds(std::size_t count)
        : Frames<Game, false>(count / entities_per_world, entities_per_world) {}
};

/// Drives a contestant's `Hunt`, which has `spawn(i)`, `set_target(handle, target)`, `frame()` and
/// `checksum()`. Each entity has a random target.
template <class Hunt>
class Follow : public Trial {
public:
    explicit Follow(std::size_t count) {
        std::vector<decltype(hunt_.spawn(0))> handles(count);
        for (std::size_t i = 0; i < count; ++i) handles[i] = hunt_.spawn(i);
        for (std::size_t i = 0; const std::uint32_t target : shuffled(count))
            hunt_.set_target(handles[i++], handles[target]);
    }
    void run() override { hunt_.frame(); }
    std::uint64_t checksum() override { return hunt_.checksum(); }

private:
    Hunt hunt_;
};

/// Drives a contestant's `Ward`, whose entities have a `Position`, a `Velocity` and a `Health`. It has
/// `spawn(i)`, `add(handle, status)`, `remove<Status>(handle)`, `frame()` and `checksum()`. An entity starts
/// with each status at odds of one in eight. The changes repeat after 16 frames, so that stays so.
template <class Ward>
class Statuses : public Trial {
public:
    explicit Statuses(std::size_t count) : per_frame_(count / 50), held_(count) {
        std::mt19937 random{2};
        for (std::size_t i = 0; i < count; ++i) {
            handles_.push_back(ward_.spawn(i));
            for (std::uint32_t status = 0; status < status_count; ++status) {
                if (random() % 8 == 0) toggle({static_cast<std::uint32_t>(i), status});
            }
        }
        changes_.resize(8 * per_frame_);
        for (Change& change : changes_) {
            change.entity = static_cast<std::uint32_t>(random() % count);
            change.status = static_cast<std::uint32_t>(random() % status_count);
        }
    }
    void run() override {
        for (const Change change : std::span{changes_}.subspan(next_, per_frame_)) toggle(change);
        next_ = (next_ + per_frame_) % changes_.size();
        ward_.frame();
    }
    std::uint64_t checksum() override { return ward_.checksum(); }

private:
    struct Change {
        std::uint32_t entity, status;
    };

    void toggle(Change change) {
        const bool gains = ((held_[change.entity] ^= 1U << change.status) >> change.status & 1U) != 0;
        for_each_status([&]<int Number>(std::integral_constant<int, Number>) {
            if (change.status != Number) return;
            if (gains) {
                ward_.add(handles_[change.entity], Status<Number>{1});
            } else {
                ward_.template remove<Status<Number>>(handles_[change.entity]);
            }
        });
    }

    Ward ward_;
    std::size_t per_frame_;
    std::size_t next_ = 0;
    std::vector<decltype(ward_.spawn(0))> handles_;
    std::vector<std::uint32_t> held_;
    std::vector<Change> changes_;
};

template <class Things>
struct EnterThings {
    explicit EnterThings(const char* library, const char* variant = "") {
        const Enter<Create<Things>> create{create_row, library, variant};
        const Enter<Destroy<Things>> destroy{destroy_row, library, variant};
        const Enter<Get<Things, 1>> one{get_1_row, library, variant};
        const Enter<Get<Things, 2>> two{get_2_row, library, variant};
        const Enter<Get<Things, 3>> three{get_3_row, library, variant};
        const Enter<RemoveAdd<Things>> toggle{toggle_row, library, variant};
    }
};

/// Enters a library's games of two systems and of seven.
template <class Two, class Seven>
struct EnterGames {
    explicit EnterGames(const char* library) {
        const Enter<Frames<Two, false>> two{two_row, library};
        const Enter<Frames<Two, true>> two_mixed{two_mixed_row, library};
        const Enter<Frames<Seven, false>> seven{seven_row, library};
        const Enter<Frames<Seven, true>> seven_mixed{seven_mixed_row, library};
        const Enter<Worlds<Seven>> worlds{worlds_row, library};
    }
};

}  // namespace bench::workloads
