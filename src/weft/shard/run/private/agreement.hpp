#pragma once

// What ranks must agree on with each other, and a model with a checkpoint. Each is a list of named terms, so
// that a refusal can say which of them differ.

#include <string>
#include <string_view>

#include <weft/shard/model/private/rules.hpp>
#include <weft/shard/run/options.hpp>

namespace weft::detail::sharding {

/// The grid, the halo and the members. The names and their spelling are part of the format of checkpoints.
[[nodiscard]] shard::Settings partition_terms(const shard::Model& model);

/// Those, and all else that two ranks can compare: the settings, the schema, the systems and the executable.
[[nodiscard]] shard::Settings rank_terms(const Rules& rules, const shard::SimulationOptions& options);

/// As in "seed is 2 here and 1 in the checkpoint", for the first few terms that differ. Empty if none does.
[[nodiscard]] std::string disagreements(const shard::Settings& here, const shard::Settings& there,
                                        std::string_view where);

}  // namespace weft::detail::sharding
