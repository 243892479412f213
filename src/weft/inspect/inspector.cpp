// Lays out the window and its tabs, and runs the world's frame if the host asks for that. What the user
// requests while the window is drawn is carried out afterwards, so that no panel sees the world change under
// it.

#include <weft/inspect/inspector.hpp>
#include <weft/seams/detail/editing.hpp>

#include <algorithm>

#include <weft/inspect/private/panels.hpp>
#include <weft/inspect/private/timeline.hpp>

namespace weft::inspect {
namespace {

/// Suggests the right edge of the screen, for a window that the user has not placed yet.
void place_window() {
    const ImGuiViewport& screen = *ImGui::GetMainViewport();
    const float em = ImGui::GetFontSize();
    const ImVec2 size{std::min(36 * em, screen.WorkSize.x - 2 * em),
                      std::min(64 * em, screen.WorkSize.y - 2 * em)};
    ImGui::SetNextWindowPos({screen.WorkPos.x + screen.WorkSize.x - size.x - em, screen.WorkPos.y + em},
                            ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSize(size, ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowBgAlpha(1);
}

template <class Draw>
void tab(const char* name, float footer, ImGuiTabItemFlags flags, Draw draw) {
    if (!ImGui::BeginTabItem(name, nullptr, flags)) return;
    if (ImGui::BeginChild("tab", {0, -footer})) draw();
    ImGui::EndChild();
    ImGui::EndTabItem();
}

}  // namespace

struct Inspector::State {
    explicit State(InspectorOptions chosen) : options(std::move(chosen)), timeline(options.history_budget) {
        if (options.title.empty()) options.title = "###Inspector";
    }

    /// Draws the window and does what the user asked for. `simulated` is given if the inspector runs the
    /// world.
    void show(World& world, Schedule* schedule, std::optional<bool> simulated) {
        if (!options.visible) return;
        if (ImGui::GetCurrentContext() == nullptr) {
            detail::fail(
                "The inspector has no Dear ImGui context to draw in. Call it between ImGui::NewFrame() and "
                "ImGui::Render(), such as inside media::Window::run().");
        }
        attach(world);
        if (schedule != nullptr) schedule->measure();
        if (simulated.value_or(false)) timeline.note_frame(session);
        place_window();
        if (ImGui::Begin(options.title.c_str(), nullptr, ImGuiWindowFlags_NoScrollbar)) {
            if (simulated.has_value()) timeline.draw(session);
            draw_tabs(schedule);
        }
        ImGui::End();
        session.boxes.end_frame();
        for (const Session::Request& request : std::exchange(session.requests, {})) {
            session.notice.clear();
            const Result<> done = attempt(request.action);
            if (done) continue;
            session.notice = detail::join({request.subject, ": ", done.error().message});
            break;
        }
    }

    void attach(World& world) {
        session.world = &world;
        if (identity == &detail::storage_of(world) && lifeline.connected()) return;
        identity = &detail::storage_of(world);
        lifeline = world.connect<Restored>([](const Restored&) {});
        timeline.forget();
        panels = {};
        session.selected = {};
        session.notice.clear();
        if (!chosen_by_host) session.chosen.reset();
    }

    void draw_tabs(Schedule* schedule) {
        // A handle that is followed from a resource leads to the first tab. The host's choice does not, since
        // it may be made in every frame.
        const bool reveal = session.chosen.has_value() && !std::exchange(chosen_by_host, false);
        session.selected = std::exchange(session.chosen, std::nullopt).value_or(session.selected);

        constexpr std::size_t longest_notice = 400;
        const std::string notice = printable(session.notice, longest_notice);
        const float spacing = ImGui::GetStyle().ItemSpacing.y;
        float footer = ImGui::GetTextLineHeight() + spacing;
        if (!notice.empty())
            footer = ImGui::CalcTextSize(notice.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y +
                     spacing;

        if (ImGui::BeginTabBar("tabs")) {
            tab("Entities", footer, reveal ? ImGuiTabItemFlags_SetSelected : 0, [&] {
                panels.list.draw(session);
                panels.details.draw(session);
            });
            tab("Resources", footer, 0, [&] { draw_resources(session); });
            if (schedule != nullptr)
                tab("Systems", footer, 0, [&] { panels.systems.draw(session, *schedule); });
            tab("Tables", footer, 0, [&] { panels.tables.draw(*session.world); });
            if (const auto* stats = std::as_const(*session.world).try_resource<net::Stats>())
                tab("Network", footer, 0, [&] { draw_network(*stats); });
            ImGui::EndTabBar();
        }
        notice.empty() ? draw_status() : draw_notice(notice);
    }

    void draw_status() const {
        label(counted(session.world->size(), "entity", "entities"), ImGuiCol_TextDisabled);
        ImGui::SameLine();
        const auto rate = static_cast<std::uint64_t>(std::clamp(ImGui::GetIO().Framerate + 0.5F, 0.0F, 1e6F));
        label_right(counted(rate, "frame", "frames") + " a second", ImGuiCol_TextDisabled);
    }

    void draw_notice(const std::string& notice) {
        ImGui::PushStyleColor(ImGuiCol_Text, {1, 0.4F, 0.35F, 1});
        ImGui::TextWrapped("%s", notice.c_str());
        ImGui::PopStyleColor();
        if (ImGui::IsItemClicked()) session.notice.clear();
        tooltip("Click to dismiss.");
    }

    InspectorOptions options;
    Session session;
    Timeline timeline;
    Panels panels;
    /// The contents of the world last shown. `lifeline` tells them from a later world's at the same address.
    const detail::Storage* identity = nullptr;
    Subscription lifeline;
    bool chosen_by_host = false;
};

Inspector::Inspector(InspectorOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Inspector::Inspector(Inspector&& other) noexcept = default;
Inspector& Inspector::operator=(Inspector&& other) noexcept = default;
Inspector::~Inspector() = default;

Inspector::State& Inspector::state() const {
    if (state_ == nullptr) detail::fail("An Inspector was used after it was moved to another. Use that one.");
    return *state_;
}

void Inspector::run(App& app, double seconds) {
    const std::optional<double> frame = state().timeline.take_frame(seconds, app.active().schedule);
    frame ? app.run(*frame) : app.present(seconds);
    Scene& scene = app.active();
    state().show(scene.world, &scene.schedule, frame.has_value());
}

void Inspector::run(World& world, Schedule& schedule, double seconds) {
    const std::optional<double> frame = state().timeline.take_frame(seconds, schedule);
    frame ? schedule.run(world, *frame) : schedule.present(world, seconds);
    state().show(world, &schedule, frame.has_value());
}

void Inspector::draw(World& world, Schedule& schedule) {
    state().show(world, &schedule, std::nullopt);
}

void Inspector::draw(World& world) {
    state().show(world, nullptr, std::nullopt);
}

void Inspector::show(bool on) {
    state().options.visible = on;
}

bool Inspector::visible() const {
    return state().options.visible;
}

void Inspector::pause(bool on) {
    state().timeline.pause(on);
}

bool Inspector::paused() const {
    return state().timeline.paused();
}

void Inspector::step() {
    state().timeline.step();
}

void Inspector::select(Entity entity) {
    state().session.chosen = entity;
    state().chosen_by_host = true;
}

Entity Inspector::selected() const {
    return state().session.chosen.value_or(state().session.selected);
}

}  // namespace weft::inspect
