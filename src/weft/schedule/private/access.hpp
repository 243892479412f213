#pragma once

// What a system reads and writes, as its parameters declare it. Two systems may run at the same time only if
// neither writes what the other touches, so that threads give the serial result.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <weft/schedule/private/roster.hpp>

namespace weft::detail {

/// Something that a system reads or writes.
struct Touch {
    enum Kind : std::uint8_t { component, resource, events };

    Kind kind;
    const TypeInfo* type;
    bool writes;
};

/// What a system and its conditions touch, and what that means for where it can run.
struct Footprint {
    explicit Footprint(const SystemEntry& entry);

    std::vector<Touch> touches;
    /// It takes `World&`.
    bool exclusive = false;
    /// It takes the world in either form, so nothing runs beside it.
    bool alone = false;
    /// It runs on the calling thread.
    bool pinned = false;
    /// It is pinned or has a condition, and so may touch what no signature shows. Such systems start in the
    /// order of the plan.
    bool undeclared = false;
    /// It looks for changes.
    bool observes = false;

private:
    void add(const Routine& routine);
    void add(const QuerySpec& query);
};

/// Something that one system writes and another reads or writes.
struct Conflict {
    Touch earlier;
    Touch later;
};

/// The first conflict between two systems, if there is one. Two writers of events do not conflict, since
/// their events are merged in order afterwards.
[[nodiscard]] std::optional<Conflict> find_conflict(const Footprint& earlier, const Footprint& later);

/// Says why the system's entities cannot be split among threads, or nothing.
[[nodiscard]] std::string why_not_parallel(const SystemEntry& entry);

}  // namespace weft::detail
