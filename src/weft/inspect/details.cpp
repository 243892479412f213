// The panels for the components of one entity and for the resources. A component is edited as a copy that is
// then set, so its rules and hooks run, while a resource is edited in place.

#include <algorithm>

#include <weft/base/detail/text.hpp>
#include <weft/inspect/private/fields.hpp>
#include <weft/inspect/private/panels.hpp>
#include <weft/seams/detail/editing.hpp>
#include <weft/seams/detail/values.hpp>

namespace weft::inspect {
namespace {

using detail::join;

/// The core leaves `Time` undescribed, since no schema lists it.
struct ShownTime : Time {};
WEFT_FIELDS(ShownTime, delta, fraction, elapsed, tick);

Result<> add_component(World& world, Entity entity, TypeId type) {
    if (!world.alive(entity)) return Error("the entity was despawned.");
    detail::Values fresh{detail::storage_of(world).memory, &detail::info_of(type)};
    fresh.push_default();
    Result<> result = detail::check_rules(world, entity, type, fresh.data());
    if (result) world.set_copy(entity, type);
    return result;
}

std::string facts_about(TypeId type) {
    const Traits traits = type.traits();
    return join({type.size() == 0 ? "tag" : byte_size(type.size()),
                 traits.transient ? ", transient"
                 : traits.sparse  ? ", sparse"
                                  : "",
                 traits.tracked ? ", tracked" : "", traits.immutable ? ", immutable" : "",
                 traits.switchable ? ", switchable" : "", traits.hides ? ", hides" : "",
                 traits.copyable ? "" : ", not copyable"});
}

/// A bar with the type's name, and with a button that clears `kept` if that is given.
bool type_header(TypeId type, ImGuiTreeNodeFlags flags, bool* kept = nullptr) {
    const bool open =
        ImGui::CollapsingHeader("##type", kept, type.size() == 0 ? ImGuiTreeNodeFlags_Leaf : flags);
    const float reach =
        caption(ImGui::GetTreeNodeToLabelSpacing() + ImGui::GetStyle().FramePadding.x, short_name(type));
    if (ImGui::GetMousePos().x < ImGui::GetItemRectMin().x + reach)
        tooltip(join({type.name(), ": ", facts_about(type)}));
    return open && type.size() != 0;
}

void draw_switch(Session& session, Entity entity, TypeId type) {
    World& world = *session.world;
    bool on = world.is_on(entity, type);
    if (ImGui::Checkbox("##on", &on)) {
        session.request("Switching " + short_name(type), [&world, entity, type, on]() -> Result<> {
            if (!world.has(entity, type)) return Error("the component is gone.");
            on ? world.switch_on(entity, type) : world.switch_off(entity, type);
            return {};
        });
    }
    tooltip(on ? "On. Click to hide it from queries." : "Off, so queries do not see it.");
    ImGui::SameLine();
}

void draw_component(Session& session, Entity entity, TypeId type) {
    World& world = *session.world;
    const IdScope id{type};
    if (type.traits().switchable) draw_switch(session, entity, type);
    bool kept = true;
    if (type_header(type, ImGuiTreeNodeFlags_DefaultOpen, &kept)) {
        for (Edit& edit :
             draw_value(session, entity, type, world.try_get(entity, type), type.traits().copyable)) {
            session.request("Setting " + short_name(type), [&world, entity, type, edit = std::move(edit)] {
                return world.try_edit(entity, type, edit);
            });
        }
    }
    if (kept) return;
    session.request("Removing " + short_name(type),
                    [&world, entity, type]() -> Result<> { return world.remove(entity, type), Result<>{}; });
}

}  // namespace

std::vector<Edit> draw_value(Session& session, Entity owner, TypeId type, const void* value, bool editable) {
    if (type == type_id<Time>()) {
        const ShownTime time{*static_cast<const Time*>(value)};
        return draw_fields(session, owner, value_of(time), false);
    }
    if (type.described()) return draw_fields(session, owner, {type, value}, editable);
    if (detail::info_of(type).binary != nullptr) {
        hint(join({byte_size(type.size()), ". Describe the type with WEFT_FIELDS to see inside."}));
        return {};
    }
    constexpr std::size_t most_bytes = 128;
    std::string bytes;
    for (const unsigned char byte :
         std::span{static_cast<const unsigned char*>(value), std::min(type.size(), most_bytes)})
        bytes += detail::in_hex(byte) + ' ';
    hint(type.size() > most_bytes ? bytes + "..." : bytes);
    return {};
}

void EntityDetails::draw_add_menu(Session& session) {
    if (ImGui::Button("Add")) {
        filter_.clear();
        ImGui::OpenPopup("add");
    }
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetFontSize() * 24});
    if (!ImGui::BeginPopup("add")) return;
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 18);
    // Enter takes the first that is listed.
    bool entered = input_text(filter_, "Component", ImGuiInputTextFlags_EnterReturnsTrue);
    World& world = *session.world;
    const Entity entity = session.selected;
    std::vector<TypeId> types = world.component_types();
    for (const TypeId stock : {type_id<Name>(), type_id<Disabled>()}) {
        if (std::ranges::find(types, stock) == types.end()) types.push_back(stock);
    }
    // It would hide the entity, with no parcel to bring it back.
    std::erase(types, type_id<Stowed>());
    for (const TypeId type : in_reading_order(std::move(types))) {
        const std::string name = short_name(type);
        if (world.has(entity, type) || !contains(name, filter_)) continue;
        const IdScope id{type};
        const bool possible = detail::info_of(type).has_default();
        ImGui::BeginDisabled(!possible);
        if (choice(name) || (possible && std::exchange(entered, false))) {
            session.request("Adding " + name,
                            [&world, entity, type] { return add_component(world, entity, type); });
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndDisabled();
        tooltip(join({type.name(), ": ", facts_about(type), possible ? "" : ", no default constructor"}));
    }
    ImGui::EndPopup();
}

void EntityDetails::draw(Session& session) {
    World& world = *session.world;
    const Entity entity = session.selected;
    if (!entity) return hint("Select an entity to see and edit its components.");
    if (!world.alive(entity)) return hint(to_string(entity) + " is not alive.");
    const std::vector<TypeId> types = in_reading_order(world.components(entity));

    draw_add_menu(session);
    ImGui::SameLine();
    draw_link_menu(session, entity);
    ImGui::SameLine();
    ImGui::BeginDisabled(world.has<Stowed>(entity) ||
                         !std::ranges::all_of(types, [](TypeId type) { return type.traits().copyable; }));
    if (ImGui::Button("Clone")) {
        session.request("Cloning", [&session, entity]() -> Result<> {
            session.chosen = session.world->clone(entity);
            return {};
        });
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Despawn"))
        session.request("Despawning",
                        [&world, entity]() -> Result<> { return world.despawn(entity), Result<>{}; });
    ImGui::SameLine();
    label_right(session.title_of(entity));

    if (ImGui::BeginChild("components")) {
        draw_links(session, entity);
        for (const TypeId type : types) draw_component(session, entity, type);
    }
    ImGui::EndChild();
}

void draw_resources(Session& session) {
    World& world = *session.world;
    for (const TypeId type : in_reading_order(world.resource_types())) {
        const IdScope id{type};
        if (!type_header(type, 0)) continue;
        for (Edit& edit : draw_value(session, {}, type, world.try_resource(type), !type.traits().immutable)) {
            session.request("Setting " + short_name(type),
                            [&world, type, edit = std::move(edit)]() -> Result<> {
                                void* value = world.try_resource(type);
                                if (value == nullptr) return Error("the resource is gone.");
                                return edit({type, value});
                            });
        }
    }
}

}  // namespace weft::inspect
