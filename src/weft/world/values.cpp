// The calls of `World` that read and change a component through a `Value`. An edit works on a copy that is
// then set, so that rules can refuse it and hooks see both the old value and the new.

#include <weft/reflect/private/value_checks.hpp>
#include <weft/world/private/core.hpp>
#include <weft/world/world.hpp>

namespace weft {
namespace {

std::string why_absent(const World& world, Entity entity, TypeId type) {
    return world.alive(entity) ? detail::join({"the entity has no ", type.name(), "."})
                               : "the entity is not alive.";
}

}  // namespace

ConstValue World::value(Entity entity, TypeId type) const {
    const detail::Description& description = detail::description_for("value()", type);
    const void* live = try_get(entity, type);
    if (live == nullptr)
        detail::fail(
            {"value(", to_string(entity), "): ", why_absent(*this, entity, type), " Check has() first."});
    return detail::ValueAccess::show(detail::ConstValueView{description, live});
}

// `call` starts the message of a failure, unless it is empty.
Result<> World::edit_copy(std::string_view call, Entity entity, TypeId type, detail::ValueEdit change) {
    const auto refuse = [&](const std::string& why) {
        return Error(call.empty() ? why : detail::join({call, "(", to_string(entity), "): ", why}));
    };
    const detail::Description& description = detail::description_for("edit()", type);
    const detail::TypeInfo& info = detail::info_of(type);
    if (!info.traits.copyable)
        detail::fail({"edit(): ", info.name, " cannot be copied. Use set() with its C++ type."});
    const void* live = try_get(entity, type);
    if (live == nullptr) return refuse(why_absent(*this, entity, type));

    detail::Values copy{storage().memory, &info};
    copy.assign(info, live, 1);
    void* const edited = info.size != 0 ? copy.data() : info.tag;
    const Value whole = detail::ValueAccess::show(detail::ValueView{description, edited});
    if (const Result<> changed = change(whole); !changed) return refuse(changed.error().message);
    // `change` may have used the world.
    if (!has(entity, type)) return refuse(why_absent(*this, entity, type));
    if (const auto refusal = detail::core_of(*this).hooks.find_refusal(info, entity, edited))
        return refuse(*refusal);
    set_copy(entity, type, edited);
    return {};
}

}  // namespace weft
