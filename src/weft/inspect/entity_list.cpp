// The list of entities, as a hierarchy or as the matches of a search. Only the rows in sight are drawn, and a
// very long list is split into pages.

#include <algorithm>
#include <cmath>

#include <weft/inspect/private/panels.hpp>

namespace weft::inspect {
namespace {

constexpr std::size_t most_children = 1000;
/// Dear ImGui places rows by floats, which miss pixels past a few million.
constexpr std::size_t page_rows = 200'000;

}  // namespace

std::vector<EntityList::Branch> EntityList::open_branches(const World& world) {
    std::erase_if(open_, [&](Entity entity) { return !world.alive(entity); });
    std::vector<Branch> branches;
    if (search_.has_words()) return branches;
    const std::span<const Entity> roots = search_.results();
    for (const Entity root : open_) {
        const auto place = std::ranges::lower_bound(roots, detail::slot_of(root), {}, detail::slot_of);
        if (place == roots.end() || *place != root) continue;
        Branch& branch = branches.emplace_back(Branch{static_cast<std::size_t>(place - roots.begin()), {}});
        for (std::vector<Row> waiting{{root}}; !waiting.empty();) {
            const Row row = waiting.back();
            waiting.pop_back();
            if (row.depth != 0) branch.rows.push_back(row);
            if (row.hidden != 0 || !open_.contains(row.entity)) continue;
            const auto first = static_cast<std::ptrdiff_t>(waiting.size());
            const Sources children = world.sources<ChildOf>(row.entity);
            for (std::size_t listed = 0; const Entity child : children) {
                if (listed++ == most_children) {
                    waiting.push_back({row.entity, row.depth + 1, children.size() - most_children});
                    break;
                }
                waiting.push_back({child, row.depth + 1});
            }
            std::reverse(waiting.begin() + first, waiting.end());
        }
    }
    std::ranges::sort(branches, {}, &Branch::root);
    return branches;
}

EntityList::Row EntityList::row_at(std::size_t index, const std::vector<Branch>& branches) const {
    for (const Branch& branch : branches) {
        if (index <= branch.root) break;
        if (index - branch.root <= branch.rows.size()) return branch.rows[index - branch.root - 1];
        index -= branch.rows.size();
    }
    return {search_.results()[index]};
}

void EntityList::draw_row(Session& session, const Row& row) {
    const World& world = *session.world;
    const IdScope id{row.hidden == 0 ? row.entity.bits() : ~row.entity.bits()};
    constexpr std::size_t deepest_indent = 16;
    const float indent = static_cast<float>(std::min(row.depth, deepest_indent)) * ImGui::GetFontSize();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + indent);

    const bool opens = row.hidden == 0 && !search_.has_words() && !world.sources<ChildOf>(row.entity).empty();
    ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_OpenOnArrow | ImGuiTreeNodeFlags_SpanAvailWidth |
                               ImGuiTreeNodeFlags_NoTreePushOnOpen;
    if (!opens) flags |= ImGuiTreeNodeFlags_Leaf;
    if (row.hidden == 0 && row.entity == session.selected) flags |= ImGuiTreeNodeFlags_Selected;
    if (opens) ImGui::SetNextItemOpen(open_.contains(row.entity));
    ImGui::TreeNodeEx("##row", flags);
    const float start = ImGui::GetTreeNodeToLabelSpacing();
    if (row.hidden != 0) {
        caption(start, "and " + grouped(row.hidden) + " more", ImGuiCol_TextDisabled);
        if (ImGui::IsItemClicked()) text_ = "parent:" + to_string(row.entity);
        return;
    }

    if (opens && ImGui::IsItemToggledOpen()) {
        if (open_.erase(row.entity) == 0) open_.insert(row.entity);
    } else if (ImGui::IsItemClicked()) {
        session.chosen = row.entity;
    }
    const bool active =
        world.alive(row.entity) && !world.has<Disabled>(row.entity) && !world.has<Stowed>(row.entity);
    const float reach =
        caption(start, session.title_of(row.entity), active ? ImGuiCol_Text : ImGuiCol_TextDisabled);
    std::vector<TypeId> types = world.components(row.entity);
    std::erase(types, type_id<Name>());
    const float column = ImGui::GetFontSize() * 12 - indent;
    caption(std::max(column, reach + ImGui::GetFontSize()), short_names(std::move(types)),
            ImGuiCol_TextDisabled);
}

void EntityList::draw_divider() {
    ImGui::InvisibleButton("##divider", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), 4});
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated())
        share_ = std::clamp(share_ + ImGui::GetIO().MouseDelta.y / ImGui::GetWindowHeight(), 0.05F, 0.8F);
    const ImVec2 low = ImGui::GetItemRectMin();
    const float middle = std::floor((low.x + ImGui::GetItemRectMax().x) / 2);
    ImGui::GetWindowDrawList()->AddRectFilled(
        {middle - 20, low.y + 1}, {middle + 20, low.y + 3},
        ImGui::GetColorU32(lit ? ImGuiCol_SeparatorActive : ImGuiCol_Separator));
}

void EntityList::draw(Session& session) {
    ImGui::SetNextItemWidth(-ImGui::CalcTextSize(" 1,000,000 found").x);
    input_text(text_, "Search by name or component", ImGuiInputTextFlags_AutoSelectAll);
    if (!ImGui::IsItemActive())
        tooltip("Every word must match. Also: name:orc has:health parent:ship -dead 12v3");
    const bool changed = text_ != asked_;
    if (changed) search_.ask(asked_ = text_);
    search_.advance(*session.world);
    ImGui::SameLine();
    label_right(!search_.complete()   ? "searching"
                : search_.has_words() ? grouped(search_.results().size()) + " found"
                                      : counted(search_.results().size(), "root", "roots"),
                ImGuiCol_TextDisabled);

    const std::vector<Branch> branches = open_branches(*session.world);
    std::size_t rows = search_.results().size();
    for (const Branch& branch : branches) rows += branch.rows.size();
    const int pages = std::max(1, static_cast<int>((rows + page_rows - 1) / page_rows));
    page_ = std::min(page_, pages);
    if (pages > 1) {
        ImGui::SetNextItemWidth(-FLT_MIN);
        const std::string format = "page %d of " + std::to_string(pages);
        ImGui::SliderInt("##page", &page_, 1, pages, format.c_str(), ImGuiSliderFlags_AlwaysClamp);
    }

    if (ImGui::BeginChild("list", {0, std::ceil(ImGui::GetWindowHeight() * share_)}, true)) {
        if (changed) ImGui::SetScrollY(0);
        const std::size_t first = static_cast<std::size_t>(page_ - 1) * page_rows;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(std::min(rows - first, page_rows)),
                      ImGui::GetTextLineHeightWithSpacing());
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index)
                draw_row(session, row_at(first + static_cast<std::size_t>(index), branches));
        }
    }
    ImGui::EndChild();
    draw_divider();
}

}  // namespace weft::inspect
