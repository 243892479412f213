// One entity has all the links of a kind that is `many` and carries data: as their source, or in the variant
// "sources" as their target. The rows show that a link costs about the same however many the entity has.
#pragma once

#include "harness/harness.hpp"

namespace bench::hub {

inline Row row(int position, const char* name, const char* title, bool prepared) {
    return {.position = position,
            .name = name,
            .title = title,
            .unit = "link",
            .sizes = {small, medium},
            .prepared = prepared,
            .checked_runs = 1,
            .weft_only = true};
}

inline const Row linking = row(180, "hub_link", "one entity's links: make", true);
inline const Row testing = row(181, "hub_test", "one entity's links: test in random order", false);
inline const Row unlinking = row(182, "hub_unlink", "one entity's links: remove in random order", true);
inline const Row copying = row(183, "hub_snapshot", "one entity's links: snapshot and restore", false);
inline const Row saving = row(184, "hub_save", "one entity's links: save and load", false);

}  // namespace bench::hub
