// Helpers for the Weft contestants.
#pragma once

#include <weft/weft.hpp>

#include "harness/harness.hpp"

namespace bench {

template <class... Ts>
std::uint64_t checksum_of(weft::World& world) {
    Checksum sum;
    world.query<const Ts...>().each([&](const Ts&... values) { sum.add(values...); });
    return sum.value();
}

}  // namespace bench
