// Shows what the selected entity is linked to and what is linked to it, and lets the user change its targets.
// Each change is a request, which runs once the window is drawn.

#include <algorithm>

#include <weft/base/detail/text.hpp>
#include <weft/inspect/private/panels.hpp>
#include <weft/seams/detail/editing.hpp>

namespace weft::inspect {
namespace {

Result<> link_to(World& world, TypeId kind, Entity source, std::string_view text) {
    std::optional<Entity> target = text.empty() ? Entity{} : detail::parse_handle(text);
    if (!target) {
        target = world.find(text);
        if (!*target)
            return Error(detail::join({"\"", text, "\" is not a name, or a handle such as 12v3 or null."}));
    }
    return detail::relink(world, kind, source, *target);
}

}  // namespace

void draw_link_menu(Session& session, Entity entity) {
    if (ImGui::Button("Link")) ImGui::OpenPopup("link");
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y});
    if (!ImGui::BeginPopup("link")) return;
    World& world = *session.world;
    std::vector<TypeId> kinds = world.link_kinds();
    if (std::ranges::find(kinds, type_id<ChildOf>()) == kinds.end()) kinds.push_back(type_id<ChildOf>());
    for (const TypeId kind : in_reading_order(std::move(kinds))) {
        const IdScope id{kind};
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 10);
        std::optional<std::string> typed =
            session.boxes.draw(to_string(world.target(entity, kind)), "name or handle");
        ImGui::SameLine();
        label(short_name(kind));
        if (!typed) continue;
        session.request("Linking", [&world, kind, entity, text = std::move(*typed)] {
            return link_to(world, kind, entity, text);
        });
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void draw_links(Session& session, Entity entity) {
    const World& world = *session.world;
    for (const TypeId kind : world.link_kinds()) {
        const IdScope id{kind};
        const IdScope apart_from_components{"link"};
        if (const Entity target = world.target(entity, kind)) {
            ImGui::AlignTextToFramePadding();
            label(short_name(kind), ImGuiCol_TextDisabled);
            ImGui::SameLine();
            if (text_button(session.title_of(target))) session.chosen = target;
        }
        const Sources sources = world.sources(entity, kind);
        if (sources.empty()) continue;
        const bool open = ImGui::TreeNodeEx("##sources", ImGuiTreeNodeFlags_SpanAvailWidth);
        caption(ImGui::GetTreeNodeToLabelSpacing(),
                kind == type_id<ChildOf>()
                    ? counted(sources.size(), "child", "children")
                    : counted(sources.size(), "source", "sources") + " of " + short_name(kind));
        if (!open) continue;
        constexpr std::size_t most = 100;
        for (std::size_t listed = 0; const Entity source : sources) {
            if (listed++ == most) break;
            const IdScope row{source.bits()};
            if (choice(session.title_of(source))) session.chosen = source;
        }
        if (sources.size() > most) hint("and " + grouped(sources.size() - most) + " more");
        ImGui::TreePop();
    }
}

}  // namespace weft::inspect
