// A game with its timeline: rewinding, saves and recordings. The window and the headless run both drive one.
#pragma once

#include "options.hpp"
#include "recording.hpp"
#include "rewind.hpp"

namespace arena {

enum class ReplayEnd : std::uint8_t { as_recorded, differently, unknown };

class Session {
public:
    /// Starts a new run, or from the save or the recording that the options name. Throws if it cannot.
    explicit Session(const Options& chosen);

    /// The world only ever advances by whole steps, so its state does not depend on the frame rate.
    void step();
    /// A step with this input, unless a recording is being played back.
    void step_with(const weft::media::Input& input);
    /// Begins a new run with the next seed.
    void restart();
    /// Changes nothing if it fails.
    weft::Result<> load(const std::filesystem::path& path);
    /// Writes the recording, if one was asked for, and prints the hash.
    void finish();

    Options options;
    weft::ThreadPool pool;
    Game game;
    Rewind rewind{game};
    Recorder recorder{game};
    std::optional<Recording> replayed;    ///< What is being played back.
    std::optional<ReplayEnd> replay_end;  ///< Known once its last step has run.

private:
    void begin_timeline();
};

inline const char* replay_verdict(ReplayEnd end) {
    if (end == ReplayEnd::as_recorded) return "The replay ended exactly as it was recorded.";
    if (end == ReplayEnd::unknown)
        return "The replay ended. Another release recorded it, so its hash cannot be compared.";
    return "The replay ended differently: the data, the game or the world was edited.";
}

/// Has the bot, or a recording, play as fast as it can, and reports. Returns the exit status.
int run_headless(Session& session);
/// Lets a person play. Returns the exit status.
int run_in_window(Session& session);

}  // namespace arena
