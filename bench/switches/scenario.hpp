// Switching a component off and on, and a loop over entities of which a random half has it off. EnTT has no
// switches.
#pragma once

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::switches {

/// A run switches every entity off, and then every entity on. The checksum is over those that are still on
/// once a third of them has been switched off.
inline const Row off_and_on{
    .position = 156, .name = "switch", .title = "switch a component off and on", .targets = {{.ratio = 2}}};
inline const Row half_off{.position = 157,
                          .name = "switch_loop",
                          .title = "loop with half switched off",
                          .targets = {{.ratio = 1.2}}};

/// The switchable component.
struct Thrust {
    Velocity velocity;
};

/// The numbers of a random share of the entities.
inline std::vector<std::uint32_t> one_in(std::size_t parts, std::size_t count) {
    std::vector<std::uint32_t> numbers = shuffled(count);
    numbers.resize(count / parts);
    return numbers;
}

}  // namespace bench::switches
