#pragma once

// The inspector's control over time. It pauses and steps the simulation, and keeps a `History` of frames to
// rewind to.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <weft/inspect/private/session.hpp>

namespace weft::inspect {

/// Pausing, stepping and the history of frames, with their controls.
class Timeline {
public:
    explicit Timeline(std::size_t budget) : history_(budget), allowed_(budget != 0), recording_(allowed_) {}

    /// The length of the frame to simulate now, or nothing if the simulation is paused.
    [[nodiscard]] std::optional<double> take_frame(double seconds, const Schedule& schedule);
    /// Call after a frame was simulated.
    void note_frame(Session& session);
    /// Drops the history.
    void forget() { history_.clear(); }
    void draw(Session& session);

    void pause(bool on) {
        paused_ = on;
        stepping_ = false;
    }
    void step() { paused_ = stepping_ = true; }
    [[nodiscard]] bool paused() const { return paused_; }

private:
    void record(Session& session);
    void seek(Session& session, std::uint64_t frame);
    void draw_slider(Session& session);

    History history_;
    /// How many frames pass between snapshots.
    std::uint64_t spacing_ = 1;
    bool allowed_;
    bool recording_;
    /// Whether the user has set `recording_`.
    bool asked_ = false;
    bool paused_ = false;
    bool stepping_ = false;
};

}  // namespace weft::inspect
