#pragma once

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
    /// It is pinned or has a condition, and so may touch what no signature shows. These start in order.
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

/// Two writers of events have none: their events are merged in order afterwards.
[[nodiscard]] std::optional<Conflict> find_conflict(const Footprint& earlier, const Footprint& later);

/// Whether the later system may run beside the earlier one, but not before it.
[[nodiscard]] bool must_not_overtake(const Footprint& earlier, const Footprint& later);

/// Says why the system's entities cannot be split among threads, or nothing.
[[nodiscard]] std::string why_not_parallel(const SystemEntry& entry);

}  // namespace weft::detail
