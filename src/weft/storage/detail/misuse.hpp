#pragma once

// The pieces that messages about misuse have in common, so that they all name a call and its cause alike.

#include <span>
#include <string>
#include <string_view>

#include <weft/reflect/type.hpp>
#include <weft/storage/tables/detail/slots.hpp>

namespace weft::detail {

/// As in "set<Health, Poisoned>(12v3)".
[[nodiscard]] std::string describe_call(std::string_view name, std::span<const TypeInfo* const> types,
                                        Entity entity);
/// Says why the handle is dead, as in "the entity was despawned".
[[nodiscard]] std::string_view why_dead(const Slots& slots, Entity entity);

/// Reports what the function of `par_each` or of a parallel system may not do, on any executor.
[[noreturn]] WEFT_COLD void refuse_in_task(std::string_view what, std::string_view remedy);
/// Reports that `get` found no such entity, or no such component.
[[noreturn]] WEFT_COLD void fail_get(const Slots& slots, Entity entity, const TypeInfo& type);

}  // namespace weft::detail
