#include <weft/world/private/system_states.hpp>

#include <weft/base/error.hpp>

namespace weft::detail {

LocalSlot& SystemState::local(const TypeInfo& type, std::uint32_t ordinal) {
    for (LocalSlot& slot : locals) {
        if (slot.ordinal == ordinal && same_type(*slot.value.type(), type)) return slot;
    }
    return locals.emplace_back(LocalSlot{Values{*locals.get_allocator().resource(), &type}, ordinal});
}

Reader& SystemState::reader(Channel& channel, std::uint32_t ordinal) {
    for (Reader& known : readers) {
        if (known.ordinal == ordinal && known.channel == &channel) return known;
    }
    Reader& fresh = readers.emplace_back(Reader{.ordinal = ordinal, .presentation = presentation});
    Finally undo{[&] { readers.pop_back(); }};
    channel.add_reader(fresh);
    undo.dismiss();
    return fresh;
}

void SystemState::reset() noexcept {
    last_run = 0;
    last_look = {};
    for (LocalSlot& slot : locals) slot.value.clear();
    for (Reader& known : readers) {
        known.placed = false;
        known.claim = Reader::Claim::unclaimed;
    }
}

SystemState& SystemStates::obtain(std::string_view name, bool presentation) {
    ByName& states = presentation ? presentation_ : simulation;
    const auto known = states.find(name);
    if (known != states.end()) return known->second;
    Memory& memory = *states.get_allocator().resource();
    return states.try_emplace(std::pmr::string{name, &memory}, memory, presentation).first->second;
}

}  // namespace weft::detail
