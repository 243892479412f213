// The tabs that report on the systems' times, the tables' memory and a network session. Their figures are
// refreshed a few times a second, or smoothed by the session, so that they can be read.

#include <algorithm>
#include <cmath>

#include <weft/inspect/private/panels.hpp>

namespace weft::inspect {
namespace {

constexpr ImGuiTableFlags table_flags =
    ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX;

/// True four times a second, which is as often as changing figures can be read.
bool reading_is_due(double& next) {
    if (ImGui::GetTime() < next) return false;
    next = ImGui::GetTime() + 0.25;
    return true;
}

std::string milliseconds(double seconds) {
    const auto microseconds = std::llround(seconds * 1e6);
    return detail::join({std::to_string(microseconds / 1000), ".",
                         std::to_string(1000 + microseconds % 1000).substr(1), " ms"});
}

void number_column(const char* widest) {
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, ImGui::CalcTextSize(widest).x);
}

void number_cell(std::string_view text, ImGuiCol color = ImGuiCol_Text) {
    ImGui::TableNextColumn();
    label_right(text, color);
}

void heading_row() {
    ImGui::TableNextRow();
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ImGui::GetColorU32(ImGuiCol_TableHeaderBg));
    ImGui::TableNextColumn();
}

void bar_cell(double share) {
    ImGui::TableNextColumn();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = std::ceil(ImGui::GetContentRegionAvail().x * static_cast<float>(share));
    const float height = ImGui::GetTextLineHeight();
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + 2},
                                              {corner.x + width, corner.y + height - 2},
                                              ImGui::GetColorU32(ImGuiCol_PlotHistogram));
}

}  // namespace

void SystemTable::draw(Session& session, const Schedule& schedule) {
    std::vector<SystemInfo> systems;
    const Result<> listed = attempt([&]() -> Result<> { return systems = schedule.systems(), Result<>{}; });
    if (!listed) return hint(listed.error().message);

    const bool due = reading_is_due(next_reading_);
    double longest = 0;
    for (const SystemInfo& system : systems) {
        Timing& timing = timings_[system.name];
        if (system.runs > timing.runs_before && (due || timing.runs_before == 0)) {
            const auto runs = static_cast<double>(system.runs - timing.runs_before);
            timing = {(system.total_seconds - timing.total_before) / runs, system.total_seconds, system.runs};
        }
        if (system.enabled) longest = std::max(longest, timing.seconds);
    }

    hint("In the order in which they run, with the mean time of a run.");
    if (!ImGui::BeginTable("systems", 3, table_flags)) return;
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
    number_column("000.000 ms");
    number_column("000.000 ms");
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    for (const Stage* stage = nullptr; const SystemInfo& system : systems) {
        if (stage == nullptr || *stage != system.stage) {
            stage = &system.stage;
            heading_row();
            label(stage->name());
        }
        const IdScope id{system.name};
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        if (bool on = system.enabled; ImGui::Checkbox("##on", &on)) {
            session.request("Switching " + system.name, [handle = system.handle, on]() -> Result<> {
                on ? handle.enable() : handle.disable();
                return {};
            });
        }
        ImGui::SameLine();
        label(system.name, system.enabled ? ImGuiCol_Text : ImGuiCol_TextDisabled);
        if (!system.enabled || system.runs == 0) {
            number_cell(system.enabled ? "-" : "off", ImGuiCol_TextDisabled);
            continue;
        }
        const double seconds = timings_[system.name].seconds;
        number_cell(milliseconds(seconds));
        if (longest > 0) bar_cell(seconds / longest);
    }
    ImGui::PopStyleVar();
    ImGui::EndTable();
}

void MemoryTable::read(const World& world) {
    rows_.clear();
    std::size_t bytes = 0;
    std::size_t sets = 0;
    for (const TableInfo& table : world.tables()) {
        const std::string types = table.types.empty() ? "no components" : short_names(table.types);
        rows_.push_back(
            {table.sparse ? types + " (sparse)" : types, table.size, table.capacity, table.bytes});
        bytes += table.bytes;
        sets += table.sparse ? 1 : 0;
    }
    std::ranges::sort(rows_, [](const Row& a, const Row& b) {
        return a.bytes != b.bytes ? a.bytes > b.bytes : a.types < b.types;
    });
    summary_ = detail::join({byte_size(bytes), " in ", counted(rows_.size() - sets, "table", "tables"),
                             " and ", counted(sets, "sparse set", "sparse sets"), "."});
}

void MemoryTable::draw(const World& world) {
    if (reading_is_due(next_reading_)) read(world);
    hint(summary_);
    if (!ImGui::BeginTable("tables", 4, table_flags)) return;
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
    for (const char* widest : {"1,000,000", "1,000,000", "100.0 MiB"}) number_column(widest);
    heading_row();
    label("components");
    for (const char* heading : {"entities", "capacity", "memory"}) number_cell(heading);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Row& row = rows_[static_cast<std::size_t>(index)];
            ImGui::TableNextRow();
            ImGui::TableNextColumn();
            label(row.types, row.size != 0 ? ImGuiCol_Text : ImGuiCol_TextDisabled);
            tooltip(row.types);
            number_cell(grouped(row.size));
            number_cell(grouped(row.capacity), ImGuiCol_TextDisabled);
            number_cell(byte_size(row.bytes));
        }
    }
    ImGui::EndTable();
}

void draw_network(const net::Stats& stats) {
    label(detail::join({"Step ", grouped(stats.step), ", confirmed up to ", grouped(stats.confirmed_step)}));
    label(
        detail::join({"Deepest rollback ", counted(stats.deepest_rollback, "step", "steps"), ", input delay ",
                      grouped(stats.input_delay), ", ", counted(stats.desyncs, "desync", "desyncs")}));
    if (!ImGui::BeginTable("peers", 6, table_flags)) return;
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
    for (const char* widest : {"round trip", "100%", "kbit/s out", "kbit/s in", "1,000"})
        number_column(widest);
    heading_row();
    label("peer");
    for (const char* heading : {"round trip", "loss", "kbit/s out", "kbit/s in", "late"})
        number_cell(heading);
    const auto rounded = [](double value) {
        return grouped(static_cast<std::uint64_t>(std::llround(value)));
    };
    for (const net::PeerStats& peer : stats.peers) {
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        label(peer.name);
        number_cell(rounded(peer.round_trip * 1000) + " ms");
        number_cell(rounded(peer.loss * 100) + "%");
        number_cell(rounded(peer.send_rate * 8 / 1000));
        number_cell(rounded(peer.receive_rate * 8 / 1000));
        number_cell(grouped(peer.late_inputs));
    }
    ImGui::EndTable();
}

}  // namespace weft::inspect
