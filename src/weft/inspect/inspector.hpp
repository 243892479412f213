#pragma once

// The inspector's public face: one Dear ImGui window onto a world. The host owns the Dear ImGui context and
// calls the inspector once in each frame.

#include <cstddef>
#include <memory>
#include <string>

#include <weft/weft.hpp>

namespace weft::inspect {

/// How an `Inspector` starts.
struct InspectorOptions {
    /// The name of its Dear ImGui window. Two inspectors need two titles.
    std::string title = "Inspector";
    /// Whether it starts shown.
    bool visible = true;
    /// The bytes that its `History` may take. With zero it records nothing, and has no slider.
    std::size_t history_budget = History::default_budget;
};

/// A Dear ImGui window that shows and edits a world, times its systems, and pauses, steps and rewinds it.
/// Call one of `run` and `draw` in each frame, between `ImGui::NewFrame` and `ImGui::Render`. Looking changes
/// no state. Given another world, it drops the selection and the history of the one before.
class Inspector {
public:
    /// An inspector that is not paused and has nothing selected.
    explicit Inspector(InspectorOptions options = {});
    /// The other inspector can then only be assigned to.
    Inspector(Inspector&& other) noexcept;
    /// Takes over the other's settings, selection and history.
    Inspector& operator=(Inspector&& other) noexcept;
    /// Frees the history. The world stays as it is.
    ~Inspector();

    /// Call this in place of `app.run(seconds)`. It runs a frame of the active scene, or only presents it
    /// while paused, and then draws the window.
    void run(App& app, double seconds);
    /// Call this in place of `schedule.run(world, seconds)`, in a host without an `App`.
    void run(World& world, Schedule& schedule, double seconds);

    /// Draws the window without the controls over time, for a host that advances the world itself. Call it
    /// between frames, or from a system that takes `World&`.
    void draw(World& world, Schedule& schedule);
    /// Draws the window without the controls over time, and without the systems.
    void draw(World& world);

    /// Shows or hides the window. A hidden inspector neither draws nor records, but stays paused.
    void show(bool on = true);
    /// Whether the window is shown.
    [[nodiscard]] bool visible() const;

    /// Stops or resumes the simulation in `run`.
    void pause(bool on = true);
    /// Whether the simulation is stopped.
    [[nodiscard]] bool paused() const;
    /// Pauses, and has the next `run` simulate one frame that lasts one fixed step.
    void step();

    /// Shows this entity's components, such as those of the one under the mouse. Null selects none.
    void select(Entity entity);
    /// The selected entity, which may have died, or null.
    [[nodiscard]] Entity selected() const;

private:
    struct State;
    [[nodiscard]] State& state() const;

    std::unique_ptr<State> state_;
};

}  // namespace weft::inspect
