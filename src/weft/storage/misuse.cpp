// Messages are built here, out of line, so that the calls that check for misuse stay small.

#include <weft/storage/detail/misuse.hpp>

namespace weft::detail {

std::string describe_call(std::string_view name, std::span<const TypeInfo* const> types, Entity entity) {
    std::string text{name};
    for (std::size_t i = 0; i < types.size(); ++i) text += join({i == 0 ? "<" : ", ", types[i]->name});
    return join({text, types.empty() ? "(" : ">(", to_string(entity), ")"});
}

std::string_view why_dead(const Slots& slots, Entity entity) {
    if (!entity) return "the handle is null";
    if (slot_of(entity) < slots.all().size() && generation_of(entity) != 0) {
        const std::uint32_t next = slots[slot_of(entity)].generation;
        if (next == 0 || generation_of(entity) < next) return "the entity was despawned";
    }
    return "there is no such entity: the handle is from another world, or from a future that was rewound";
}

void refuse_in_task(std::string_view what, std::string_view remedy) {
    fail({what, " inside par_each() or a .parallel() system, which may run on several threads. ", remedy});
}

void fail_get(const Slots& slots, Entity entity, const TypeInfo& type) {
    const TypeInfo* const types[] = {&type};
    const std::string call = describe_call("get", types, entity);
    if (slots.find(entity) == nullptr) {
        fail({call, ": ", why_dead(slots, entity), ". Use try_get() where it may be gone."});
    }
    fail({call, ": the entity has no such component. Use try_get() where it may be absent."});
}

}  // namespace weft::detail
