#pragma once

#include <cstdint>
#include <vector>

#include <weft/base/executor.hpp>

namespace support {

/// Makes a world and a schedule from the seed, runs some frames on the executor, and returns all that could
/// be observed: what each system and hook saw, and after each frame the entities in order with their values.
[[nodiscard]] std::vector<std::uint64_t> run_random_schedule(std::uint64_t seed, weft::Executor& executor);

}  // namespace support
