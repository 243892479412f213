#include <weft/world/tooling.hpp>

#include <weft/world/private/core.hpp>

namespace weft::detail {

const Storage& storage_of(const World& world) {
    return core_of(world);
}

Result<> check_rules(World& world, Entity entity, TypeId type, void* value) {
    std::optional<std::string> refusal = find_refusal(core_of(world), detail::info_of(type), entity, value);
    if (refusal) return Error(std::move(*refusal));
    return {};
}

}  // namespace weft::detail
