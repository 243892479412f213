// Finds, empties and frees what systems keep in a world. A `Local` or a reader is known by its type and its
// ordinal, so it survives a change to the system's other parameters. Every reader is also registered with its
// channel for as long as it exists.

#include <weft/world/state/private/system_states.hpp>

#include <algorithm>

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

bool SystemState::is_blank() const {
    const auto holds_value = [](const LocalSlot& slot) {
        return !slot.value.empty() && !slot.value.type()->traits.transient;
    };
    const auto holds_place = [](const Reader& known) { return known.placed && known.channel->is_state(); };
    return last_run == 0 && std::ranges::none_of(locals, holds_value) &&
           std::ranges::none_of(readers, holds_place);
}

bool SystemState::is_empty() const {
    const auto holds_value = [](const LocalSlot& slot) { return !slot.value.empty(); };
    return last_run == 0 && last_look.tick == 0 && std::ranges::none_of(locals, holds_value) &&
           std::ranges::none_of(readers, &Reader::placed);
}

void SystemState::take_over(SystemState& former) noexcept {
    last_run = former.last_run;
    last_look = former.last_look;
    for (LocalSlot& slot : locals) {
        for (LocalSlot& its : former.locals) {
            if (!its.value.empty() && its.ordinal == slot.ordinal &&
                same_type(*its.value.type(), *slot.value.type()))
                std::swap(slot.value, its.value);
        }
    }
    for (Reader& known : readers) {
        for (const Reader& its : former.readers) {
            if (!its.placed || its.ordinal != known.ordinal || its.channel != known.channel) continue;
            known.position = its.position;
            known.placed = true;
        }
    }
}

SystemState* SystemStates::find(std::string_view name, bool presentation) {
    ByName& states = presentation ? presentation_ : simulation;
    const auto known = states.find(name);
    return known != states.end() ? &known->second : nullptr;
}

void SystemStates::drop_unused() noexcept {
    for (ByName* states : {&simulation, &presentation_}) {
        for (auto at = states->begin(); at != states->end();) {
            const SystemState& state = at->second;
            if (state.is_held() || !state.is_empty()) {
                ++at;
                continue;
            }
            for (const Reader& reader : state.readers) reader.channel->remove_reader(reader);
            at = states->erase(at);
        }
    }
}

SystemState& SystemStates::obtain(std::string_view name, bool presentation) {
    if (SystemState* known = find(name, presentation)) return *known;
    ByName& states = presentation ? presentation_ : simulation;
    Memory& memory = *states.get_allocator().resource();
    return states.try_emplace(std::pmr::string{name, &memory}, memory, presentation).first->second;
}

}  // namespace weft::detail
