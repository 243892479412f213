// Each source advances its `Position` by the `Velocity` of its target, or of the prototype that it inherits
// from. The checksum is over `Position`. EnTT has no links.
#pragma once

#include "harness/components.hpp"
#include "links/spread.hpp"

namespace bench::link_terms {

inline Row row(int position, const char* name, const char* title, double ratio) {
    return {.position = position, .name = name, .title = title, .targets = {{.ratio = ratio}}};
}

inline const Row via[]{
    row(150, "via_many", "read the target, 10 sources each", 2),
    row(151, "via_few", "read one of 10 targets, mixed", 0.8),
    row(152, "via_grouped", "read one of 10 targets, grouped", 0.8),
};
inline const Row inherited[]{
    row(153, "inherited_many", "read the prototype, 10 instances each", 2),
    row(154, "inherited_few", "read one of 10 prototypes, mixed", 0.8),
    row(155, "inherited_grouped", "read one of 10 prototypes, grouped", 0.8),
};

}  // namespace bench::link_terms
