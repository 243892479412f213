// Decides whether each frame is simulated, and records snapshots for the slider to go back to. A larger world
// is recorded less often, which keeps the mean cost of a frame level.

#include <weft/inspect/private/timeline.hpp>

#include <algorithm>

namespace weft::inspect {
namespace {

/// A larger world is recorded less often, so that the mean cost of a frame stays about this much copying.
constexpr std::size_t bytes_per_frame = std::size_t{1} << 20U;
constexpr std::uint64_t frames_kept = 3600;
/// Past this, one snapshot can take longer than a frame, so recording waits until the user asks for it.
constexpr std::size_t most_entities_unasked = 200'000;

std::uint64_t frame_of(const World& world) {
    return world.resource<Time>().tick;
}

}  // namespace

std::optional<double> Timeline::take_frame(double seconds, const Schedule& schedule) {
    if (std::exchange(stepping_, false)) return schedule.fixed_step();
    return paused_ ? std::nullopt : std::optional{seconds};
}

void Timeline::note_frame(Session& session) {
    if (recording_ && !asked_ && session.world->size() > most_entities_unasked) {
        recording_ = false;
        forget();
    }
    if (!recording_) return;
    const std::uint64_t now = frame_of(*session.world);
    const std::optional<std::uint64_t> newest = history_.newest();
    // After a rewind, recording at once drops the future that was left behind.
    if (paused_ || !newest || *newest >= now || now - *newest >= spacing_) record(session);
}

void Timeline::record(Session& session) {
    const std::uint64_t now = frame_of(*session.world);
    const Result<> recorded =
        attempt([&]() -> Result<> { return history_.record(*session.world, now), Result<>{}; });
    if (!recorded) {
        recording_ = false;
        forget();
        session.notice = "Recording stopped: " + recorded.error().message;
        return;
    }
    spacing_ = 1 + history_.try_get(now)->bytes() / bytes_per_frame;
    if (now > frames_kept) history_.forget_before(now - frames_kept);
}

void Timeline::seek(Session& session, std::uint64_t frame) {
    pause(true);
    const std::uint64_t now = frame_of(*session.world);
    if (frame == now) return;
    // Keep the present, with any edits, to come back to.
    if (recording_ && now >= history_.newest()) record(session);
    std::optional<std::uint64_t> target = history_.latest_at(frame);
    if (!target) target = history_.oldest();
    if (target && *target != now) history_.restore(*session.world, *target);
}

void Timeline::draw_slider(Session& session) {
    const std::uint64_t now = frame_of(*session.world);
    ImU64 frame = now;
    const ImU64 first = std::min(now, history_.oldest().value_or(now));
    const ImU64 last = std::max(now, history_.newest().value_or(now));
    const ImGuiStyle& style = ImGui::GetStyle();
    ImGui::SetNextItemWidth(-(ImGui::CalcTextSize("Record").x + ImGui::GetFrameHeight() +
                              style.ItemInnerSpacing.x + style.ItemSpacing.x));
    ImGui::BeginDisabled(first == last);
    if (ImGui::SliderScalar("##frame", ImGuiDataType_U64, &frame, &first, &last, "frame %llu",
                            ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoInput)) {
        session.request("Rewinding",
                        [this, &session, frame]() -> Result<> { return seek(session, frame), Result<>{}; });
    }
    ImGui::EndDisabled();
    if (ImGui::IsItemActivated()) pause(true);
    ImGui::SameLine();
    if (ImGui::Checkbox("Record", &recording_)) {
        asked_ = true;
        forget();
    }
}

void Timeline::draw(Session& session) {
    const float width = ImGui::CalcTextSize("Resume").x + 4 * ImGui::GetStyle().FramePadding.x;
    const ImVec4 color = ImGui::GetStyleColorVec4(paused_ ? ImGuiCol_ButtonActive : ImGuiCol_Button);
    ImGui::PushStyleColor(ImGuiCol_Button, color);
    if (ImGui::Button(paused_ ? "Resume###pause" : "Pause###pause", {width, 0})) pause(!paused_);
    ImGui::PopStyleColor();
    ImGui::SameLine();
    if (ImGui::Button("Step")) step();
    ImGui::SameLine();
    if (!allowed_) return label("frame " + std::to_string(frame_of(*session.world)));
    draw_slider(session);
    if (history_.size() == 0)
        return tooltip("Keeps snapshots for the slider. In a very large world each one holds up a frame.");
    tooltip(
        detail::join({counted(history_.size(), "snapshot", "snapshots"), " in ", byte_size(history_.bytes()),
                      ", one every ", spacing_ == 1 ? "frame" : grouped(spacing_) + " frames", "."}));
}

}  // namespace weft::inspect
