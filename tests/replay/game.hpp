#pragma once

// A random game for each seed, which uses every kind of state, and the ways to run it that must not matter.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace replay {

[[nodiscard]] const weft::Schema& schema();

/// What differs between two runs of one game.
struct Host {
    std::size_t threads = 1;
    /// Decides the order in which the world meets its types, and when it presents or changes its capacity.
    /// With zero there is no presentation at all.
    std::uint64_t quirks = 0;
    /// Adds a system that lets presentation into the state.
    bool leaks = false;
};

class Game {
public:
    Game(std::uint64_t seed, Host host);

    /// Plays a turn. Its input depends on the seed, the turn and the `future`, which is zero for the true
    /// one.
    void play(std::uint64_t turn, std::uint64_t future = 0, weft::Replay replay = weft::Replay::no);

    /// Takes one more step under `weft::check_replay`.
    [[nodiscard]] std::optional<weft::Divergence> check_step() {
        return weft::check_replay(world, schedule_, schema());
    }

    /// Covers the handles, positions and order of the entities, without the help of `weft::hash`.
    [[nodiscard]] std::uint64_t checksum();

    weft::World world;

private:
    void add_systems(weft::Random& random);
    void add_hooks();
    void add_presentation();
    void meet_types();

    std::uint64_t seed_;
    Host host_;
    weft::Random quirks_;
    weft::ThreadPool pool_;
    weft::Schedule schedule_;
    weft::Schedule inner_;
    bool by_frames_ = false;
};

}  // namespace replay
