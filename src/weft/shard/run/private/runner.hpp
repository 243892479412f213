#pragma once

// The tiles of one rank, and the few collective patterns that all else is made of. Work on tiles is spread
// over the executor, and each task touches only its own `Host`. Only the calling thread uses the network.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <weft/shard/ranks/private/network.hpp>
#include <weft/shard/ranks/private/partition.hpp>
#include <weft/shard/run/options.hpp>
#include <weft/shard/tile/private/tile_world.hpp>

namespace weft::detail::sharding {

/// A tile that this rank hosts.
struct Host {
    std::uint32_t number = 0;
    std::unique_ptr<TileWorld> tile{};
    /// The batches that have come for it.
    std::vector<Batch> inbox{};
    /// How long its last step took, and all of them since the last balancing.
    double last_seconds = 0;
    double recent_seconds = 0;
};

class Runner {
public:
    using TileWork = std::function<Result<>(Host&)>;

    /// Checks the model, and that all ranks have the same one. The runner has no tiles yet.
    [[nodiscard]] static Result<std::unique_ptr<Runner>> make(shard::Model model,
                                                              shard::SimulationOptions options);
    Runner(shard::Model model, shard::SimulationOptions its_options);

    /// Makes `hosts` match the partition. Those that are new here have no tile yet.
    void list_hosts();
    /// The tile must be hosted here.
    [[nodiscard]] Host& host_of(std::uint32_t number);
    /// Gives the host an empty tile.
    void make_tile(Host& host) const;

    /// Local. Does the work for every host, and gives the failure of the first tile that had one.
    Result<> run_tiles(const TileWork& work);

    /// A round of the network. Once `finish_or_halt` has failed, it fails on every rank.
    Result<> round(Call call, std::vector<Packet>& packets, const Network::Work& work);
    /// A round whose work is `run_tiles`.
    Result<> on_tiles(Call call, const TileWork& work);
    /// Gives every rank what `value` returns on rank 0, which alone calls it.
    Result<Bytes> share(Call call, const std::function<Result<Bytes>()>& value);
    /// Calls `of` for each tile. Rank 0 gives the results to `take` in order of tile, and shares the `total`.
    Result<Bytes> reduce(Call call, const std::function<Result<Bytes>(Host&)>& of,
                         const std::function<void(std::span<const std::byte>)>& take,
                         const std::function<Result<Bytes>()>& total);

    /// Runs a change of the tiles. If it fails or throws, they are part of the way through it, and all later
    /// rounds are refused.
    Result<> finish_or_halt(const Network::Work& change);
    [[nodiscard]] shard::Stats stats() const;

    const Rules rules;
    const shard::SimulationOptions options;
    Network& network;
    Partition partition;
    /// In order of number.
    std::vector<Host> hosts;
    std::uint64_t steps = 0;
    /// Those that this runner has run, without the ones before a resume.
    std::uint64_t own_steps = 0;
    /// The running totals. `stats` adds the rest.
    shard::Stats totals;

private:
    [[nodiscard]] Executor& executor() const;
    [[nodiscard]] Error refusal() const;

    /// Why, if it has halted and that is known.
    std::optional<std::string> halted_;
};

/// Decodes what another rank of this run has encoded.
template <class T>
T decode_own(std::span<const std::byte> bytes) {
    return decode<T>(bytes, {.limits = no_limits}).value();
}

/// A packet for each rank that has an entry.
template <class T>
std::vector<Packet> to_packets(const std::map<std::size_t, T>& by_rank) {
    std::vector<Packet> packets;
    packets.reserve(by_rank.size());
    for (const auto& [rank, value] : by_rank) packets.push_back({rank, encode(value)});
    return packets;
}

}  // namespace weft::detail::sharding
