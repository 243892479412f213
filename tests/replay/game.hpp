#pragma once

// A random game for each seed, which uses every kind of state, and the ways to run it that must not matter.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <support/shuffler.hpp>
#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace replay {

[[nodiscard]] const weft::Schema& schema();

/// The games of higher seeds have float systems too, whose results depend on the compiler's flags.
constexpr std::uint64_t last_portable_seed = 4;

/// As a number of threads: another number in each turn, which splits the work unevenly and shuffles it.
constexpr std::size_t odd_splits = 0;

/// What differs between two runs of one game.
struct Host {
    std::size_t threads = 1;
    /// Decides the order in which the world meets its types, and when it presents or changes its capacity.
    /// With zero there is no presentation at all.
    std::uint64_t quirks = 0;
    /// Adds a system that lets presentation into the state.
    bool leaks = false;
    /// Without them, the game uses only what release 1.0 had.
    bool relations = true;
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
    support::Shuffler shuffler_;
    weft::Schedule schedule_;
    weft::Schedule inner_;
    bool by_frames_ = false;
};

}  // namespace replay
