// The command line of weft-epidemic.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "model.hpp"

namespace epidemic {

struct Flags {
    Parameters parameters;
    /// The names of the parameters that the command line gave.
    std::set<std::string> given;

    std::uint64_t steps = 200;
    /// Zero for one on each core, or on several ranks for one on each rank.
    std::size_t threads = 0;
    std::uint64_t balance_every = weft::shard::SimulationOptions{}.balance_every;
    std::uint64_t checkpoint_every = 0;
    // Each of these is empty unless it was given.
    std::filesystem::path checkpoint;
    std::filesystem::path resume;
    std::filesystem::path csv;
    std::filesystem::path curves;
    std::filesystem::path map;
};

/// Returns nothing if the arguments ask for help, which only a rank that `speaks` prints. A mistake in them
/// is thrown as a `weft::Error`.
[[nodiscard]] std::optional<Flags> parse_flags(int count, const char* const* arguments, bool speaks);

/// The parameters that were not given become those of the checkpoint.
void adopt_settings(Flags& flags, const weft::shard::Settings& settings);

}  // namespace epidemic
