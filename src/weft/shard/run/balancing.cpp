// Rank 0 gets one number for each tile, and decides on the cuts. The tiles then go straight from their old
// ranks to their new ones.

#include <weft/shard/run/private/balancing.hpp>

#include <cmath>

#include <weft/save/saves.hpp>

namespace weft::detail::sharding {
namespace {

struct MovingTile {
    Bytes save;
    std::vector<Address> addresses;
};
WEFT_FIELDS(MovingTile, save, addresses);

/// By the number of the tile.
using Shipment = std::map<std::uint32_t, MovingTile>;

/// The new cuts, encoded. They are empty if the present ones are good enough.
Result<Bytes> agree_on_cuts(Runner& runner) {
    const auto load_of = [&](Host& host) -> Result<Bytes> {
        const double seconds = std::exchange(host.recent_seconds, 0);
        const double load = runner.options.load_of ? runner.options.load_of(host.tile->site.world) : seconds;
        if (std::isfinite(load) && load >= 0) return encode(load);
        return Error{join({"SimulationOptions::load_of gave ", std::to_string(load),
                           ". Give a finite load from zero up."})};
    };
    std::vector<double> loads;
    const auto take = [&](std::span<const std::byte> bytes) { loads.push_back(decode_own<double>(bytes)); };
    return runner.reduce(Call::balance, load_of, take, [&] {
        const Partition& partition = runner.partition;
        const Cuts even = partition.even_cuts(loads);
        const double bar =
            partition.highest_load(partition.cuts, loads) * (1 - runner.options.balance_tolerance);
        return encode(even != partition.cuts && partition.highest_load(even, loads) < bar ? even : Cuts{});
    });
}

Result<> ship_tiles(Runner& runner, std::vector<Packet>& packets) {
    std::map<std::size_t, Shipment> by_rank;
    for (const Host& host : runner.hosts) {
        const std::size_t rank = runner.partition.rank_of(host.number);
        if (rank != runner.network.rank()) by_rank[rank].try_emplace(host.number);
    }
    Result<> saved = runner.run_tiles([&](Host& host) -> Result<> {
        const std::size_t rank = runner.partition.rank_of(host.number);
        if (rank == runner.network.rank()) return {};
        by_rank.at(rank).at(host.number) = {to_binary(host.tile->site.world, runner.rules.model.schema),
                                            host.tile->registry.addresses()};
        host.tile.reset();
        return {};
    });
    for (const auto& [rank, shipment] : by_rank) runner.totals.tiles_moved += shipment.size();
    packets = to_packets(by_rank);
    return saved;
}

Result<> receive_tiles(Runner& runner, std::vector<Packet>& packets) {
    Shipment arrivals;
    for (const Packet& packet : std::exchange(packets, {}))
        arrivals.merge(decode_own<Shipment>(packet.bytes));
    runner.list_hosts();
    return runner.run_tiles([&](Host& host) -> Result<> {
        if (host.tile != nullptr) return {};
        const MovingTile moved = std::move(arrivals.at(host.number));
        runner.make_tile(host);
        host.tile->registry.restore(moved.addresses);
        Result<> loaded =
            from_binary(host.tile->site.world, runner.rules.model.schema, moved.save, {.limits = no_limits});
        return loaded ? host.tile->adopt_loaded_state() : loaded;
    });
}

}  // namespace

Result<> balance_if_due(Runner& runner) {
    const std::uint64_t every = runner.options.balance_every;
    if (runner.network.size() == 1 || every == 0 || (runner.own_steps - 1) % every != 0) return {};
    const Result<Bytes> agreed = agree_on_cuts(runner);
    if (!agreed) return agreed.error();
    auto cuts = decode_own<Cuts>(*agreed);
    if (cuts.empty()) return {};

    runner.partition.cuts = std::move(cuts);
    std::vector<Packet> packets;
    Result<> shipped = runner.round(Call::balance, packets, [&] { return ship_tiles(runner, packets); });
    if (!shipped) return shipped;
    return runner.round(Call::balance, packets, [&] { return receive_tiles(runner, packets); });
}

}  // namespace weft::detail::sharding
