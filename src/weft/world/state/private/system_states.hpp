#pragma once

// What each system keeps in a world: its last run, its `Local`s and its event readers. The world holds them
// under the system's name, so they are saved and rewound with it, whichever schedule runs the system.

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include <weft/storage/events/detail/channel.hpp>
#include <weft/storage/tables/detail/tick.hpp>

namespace weft::detail {

struct LocalSlot {
    /// Empty until the system first runs.
    Values value;
    std::uint32_t ordinal = 0;
};

/// What a system keeps in a world. While a schedule holds it, its parts may be emptied but are never freed.
class SystemState {
    struct LetGo {
        void operator()(SystemState* state) const noexcept { --state->holders_; }
    };

public:
    SystemState(Memory& memory, bool is_presentation)
        : locals(&memory), readers(&memory), presentation(is_presentation) {}

    /// Lets a schedule point into the state for as long as it lasts.
    using Hold = std::unique_ptr<SystemState, LetGo>;
    [[nodiscard]] Hold hold() noexcept {
        ++holders_;
        return Hold{this};
    }
    [[nodiscard]] bool is_held() const { return holders_ != 0; }

    /// These find the part, or add it. The `ordinal` counts the system's earlier parameters of the same type.
    LocalSlot& local(const TypeInfo& type, std::uint32_t ordinal);
    Reader& reader(Channel& channel, std::uint32_t ordinal);

    /// Forgets everything, as for a system that was removed.
    void reset() noexcept;
    /// Whether it keeps nothing that a snapshot would hold.
    [[nodiscard]] bool is_blank() const;
    /// Whether it keeps nothing at all, as when it was made.
    [[nodiscard]] bool is_empty() const;
    /// Moves over what `former` keeps, for the `Local`s and readers that both have.
    void take_over(SystemState& former) noexcept;

    /// The change counter at the last run of a simulation system.
    std::uint64_t last_run = 0;
    /// What a presentation system keeps instead of `last_run`.
    LastLook last_look;
    std::pmr::list<LocalSlot> locals;
    std::pmr::list<Reader> readers;
    const bool presentation;

private:
    std::size_t holders_ = 0;
};

/// The states of a world's systems, by name.
class SystemStates {
public:
    using ByName = std::pmr::map<std::pmr::string, SystemState, std::less<>>;

    explicit SystemStates(Memory& memory) : simulation(&memory), presentation_(&memory) {}

    SystemState& obtain(std::string_view name, bool presentation);
    [[nodiscard]] SystemState* find(std::string_view name, bool presentation);
    /// Frees the states that are empty and not held, such as those of removed systems, with their readers.
    void drop_unused() noexcept;

    ByName simulation;
    /// How many simulation systems that have a `Local` are running.
    std::size_t locals_in_use = 0;

private:
    friend class Validator;

    ByName presentation_;
};

}  // namespace weft::detail
