#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <string_view>

#include <weft/storage/tick.hpp>
#include <weft/world/channel.hpp>

namespace weft::detail {

struct LocalSlot {
    /// Empty until the system first runs.
    Values value;
    std::uint32_t ordinal = 0;
};

/// What a system keeps in a world. Its parts are emptied but never freed, so schedules can hold on to them.
class SystemState {
public:
    SystemState(Memory& memory, bool is_presentation)
        : locals(&memory), readers(&memory), presentation(is_presentation) {}

    /// The `ordinal` counts the system's earlier parameters of the same type.
    LocalSlot& local(const TypeInfo& type, std::uint32_t ordinal);
    Reader& reader(Channel& channel, std::uint32_t ordinal);

    /// Forgets everything, as for a system that was removed.
    void reset() noexcept;
    /// Whether it keeps nothing that a snapshot would hold.
    [[nodiscard]] bool is_blank() const;
    /// Moves over what `former` keeps, for the `Local`s and readers that both have.
    void take_over(SystemState& former) noexcept;

    /// Of a simulation system: the change counter at its last run.
    std::uint64_t last_run = 0;
    /// Of a presentation system.
    LastLook last_look;
    std::pmr::list<LocalSlot> locals;
    std::pmr::list<Reader> readers;
    const bool presentation;
};

/// The states of a world's systems, by name.
class SystemStates {
public:
    using ByName = std::pmr::map<std::pmr::string, SystemState, std::less<>>;

    explicit SystemStates(Memory& memory) : simulation(&memory), presentation_(&memory) {}

    SystemState& obtain(std::string_view name, bool presentation);
    [[nodiscard]] SystemState* find(std::string_view name, bool presentation);

    ByName simulation;
    /// How many simulation systems that have a `Local` are running.
    std::size_t locals_in_use = 0;

private:
    friend class Validator;

    ByName presentation_;
};

}  // namespace weft::detail
