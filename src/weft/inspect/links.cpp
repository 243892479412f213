// Shows what the selected entity is linked to and what is linked to it, and lets the user make links, cut
// them and edit their data. A list draws only its visible rows, since it may have any number. Each change is
// a request, which runs once the window is drawn.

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
    if (!*target && kind.link_traits().many) {
        if (text.empty()) return {};
        return Error("this kind has many targets. Cut a link with the cross beside it.");
    }
    return detail::relink(world, kind, source, *target);
}

/// The links of one kind that the selected entity has.
class KindPanel {
public:
    KindPanel(Session& session, Entity entity, TypeId kind)
        : session_(session),
          entity_(entity),
          slot_(detail::slot_of(entity)),
          kind_(kind),
          links_(*detail::storage_of(*session.world).links.find(detail::info_of(kind))) {}

    void draw() {
        if (links_.kind.traits.many) {
            list(Side::targets);
        } else if (const Entity target = links_.target(entity_)) {
            only_target(target);
        }
        // The sources of a symmetric kind are its targets.
        if (!links_.kind.traits.symmetric) list(Side::sources);
    }

private:
    enum class Side : std::uint8_t { targets, sources };

    struct Pair {
        Entity source;
        Entity target;
    };

    [[nodiscard]] Pair pair_with(Entity other, Side side) const {
        return side == Side::targets ? Pair{entity_, other} : Pair{other, entity_};
    }
    [[nodiscard]] bool has_fields() const { return links_.kind.traits.data && kind_.size() != 0; }

    void only_target(Entity target) {
        ImGui::AlignTextToFramePadding();
        label(short_name(kind_), ImGuiCol_TextDisabled);
        ImGui::SameLine();
        if (text_button(session_.title_of(target))) session_.chosen = target;
        ImGui::SameLine();
        cut_button({entity_, target});
        if (has_fields()) fields({entity_, target});
    }

    [[nodiscard]] std::string heading(Side side, std::size_t count) const {
        if (kind_ == type_id<ChildOf>()) return counted(count, "child", "children");
        return (side == Side::targets ? counted(count, "target", "targets")
                                      : counted(count, "source", "sources")) +
               " of " + short_name(kind_);
    }

    void list(Side side) {
        const std::uint32_t count =
            side == Side::targets ? links_.count_targets(slot_) : links_.count_sources(slot_);
        if (count == 0) return;
        const bool open = ImGui::TreeNodeEx(side == Side::targets ? "##targets" : "##sources",
                                            ImGuiTreeNodeFlags_SpanAvailWidth);
        caption(ImGui::GetTreeNodeToLabelSpacing(), heading(side, count));
        if (!open) return;
        const ImGuiID id = ImGui::GetID("##list");
        constexpr std::uint32_t most_rows = 8;
        const float height =
            static_cast<float>(std::min(count, most_rows)) * ImGui::GetFrameHeightWithSpacing();
        if (ImGui::BeginChild(id, {0, height - ImGui::GetStyle().ItemSpacing.y})) rows(side, count, id);
        ImGui::EndChild();
        if (session_.opened_link.list == id && session_.world->alive(session_.opened_link.other)) {
            const Entity other = session_.opened_link.other;
            fields(pair_with(other, side), other);
        }
        ImGui::TreePop();
    }

    void rows(Side side, std::uint32_t count, ImGuiID list) {
        const bool outward = side == Side::targets;
        std::uint32_t position = outward ? links_.first_target(slot_) : links_.first_source(slot_);
        int index = 0;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(count), ImGui::GetFrameHeightWithSpacing());
        // The clipper gives its ranges in ascending order, so one walk of the ring serves them all.
        while (clipper.Step()) {
            for (; index < clipper.DisplayEnd; ++index) {
                if (index >= clipper.DisplayStart) {
                    const std::uint32_t other =
                        outward ? links_.target_at(position) : links_.source_at(position);
                    row(side, links_.slots.entity_in(other), list);
                }
                position = outward ? links_.next_target(position) : links_.next_source(position);
            }
        }
    }

    void row(Side side, Entity other, ImGuiID list) {
        const IdScope id{other.bits()};
        cut_button(pair_with(other, side));
        ImGui::SameLine();
        if (has_fields()) {
            Session::OpenedLink& opened = session_.opened_link;
            const bool is_open = opened.list == list && opened.other == other;
            if (ImGui::Button(is_open ? "Hide###data" : "Data###data"))
                opened = is_open ? Session::OpenedLink{} : Session::OpenedLink{list, other};
            ImGui::SameLine();
        }
        if (text_button(session_.title_of(other))) session_.chosen = other;
    }

    void cut_button(Pair pair) {
        if (ImGui::Button("x", {ImGui::GetFrameHeight(), 0})) {
            session_.request("Unlinking", [&world = *session_.world, kind = kind_, pair]() -> Result<> {
                world.unlink(pair.source, pair.target, kind);
                return {};
            });
        }
        tooltip("Cut this link.");
    }

    /// The data of a link, if the pair is linked. A line above it names `other`, unless that is null.
    void fields(Pair pair, Entity other = {}) {
        World& world = *session_.world;
        const void* data = std::as_const(world).link_data(pair.source, pair.target, kind_);
        if (data == nullptr) return;
        if (other) label(short_name(kind_) + " with " + session_.title_of(other), ImGuiCol_TextDisabled);
        // A half-typed field must not pass to the next link that is shown in its place.
        const IdScope source{pair.source.bits()};
        const IdScope target{pair.target.bits()};
        for (Edit& edit : draw_value(session_, pair.source, kind_, data, !kind_.traits().immutable)) {
            session_.request("Setting " + short_name(kind_),
                             [&world, kind = kind_, pair, edit = std::move(edit)]() -> Result<> {
                                 void* value = world.link_data(pair.source, pair.target, kind);
                                 if (value == nullptr) return Error("the link is gone.");
                                 return edit({kind, value});
                             });
        }
    }

    Session& session_;
    Entity entity_;
    std::uint32_t slot_;
    TypeId kind_;
    const detail::LinkStore& links_;
};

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
            kind.link_traits().many
                ? session.boxes.draw("", "add a target")
                : session.boxes.draw(to_string(world.target(entity, kind)), "name or handle");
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
    for (const TypeId kind : session.world->link_kinds()) {
        const IdScope id{kind};
        const IdScope apart_from_components{"link"};
        KindPanel{session, entity, kind}.draw();
    }
}

}  // namespace weft::inspect
