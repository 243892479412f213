// A reduction sends each tile's own result to rank 0, and never a rank's subtotal. That is what keeps a sum
// from depending on which tiles share a rank.

#include <weft/shard/run/private/runner.hpp>

#include <algorithm>
#include <numeric>

#include <weft/shard/run/private/agreement.hpp>

namespace weft::detail::sharding {
namespace {

/// The results of one rank's tiles, by their numbers.
using Contributions = std::map<std::uint32_t, Bytes>;

Result<> require_same_model(Runner& runner) {
    shard::Settings own;
    const auto find_own = [&] { return own = rank_terms(runner.rules, runner.options), Result<>{}; };
    if (Result<> found = runner.network.agree(Call::start, find_own); !found) return found;
    const Result<Bytes> first = runner.share(Call::start, [&] { return encode(own); });
    if (!first) return first.error();
    return runner.network.agree(Call::start, [&]() -> Result<> {
        const std::string differences = disagreements(own, decode_own<shard::Settings>(*first), "on rank 0");
        if (differences.empty()) return {};
        return Error{join({"its model or build is not that of the other ranks: ", differences,
                           ". Start the same program with the same arguments on every rank."})};
    });
}

}  // namespace

Result<std::unique_ptr<Runner>> Runner::make(shard::Model model, shard::SimulationOptions options) {
    const shard::Cluster cluster = options.cluster;
    std::unique_ptr<Runner> runner;
    Result<> made = cluster.network_->agree(Call::start, [&] {
        runner = std::make_unique<Runner>(std::move(model), std::move(options));
        return Result<>{};
    });
    if (made && cluster.size() > 1) made = require_same_model(*runner);
    if (!made) return made.error();
    return runner;
}

Runner::Runner(shard::Model model, shard::SimulationOptions its_options)
    : rules(std::move(model)),
      options(std::move(its_options)),
      network(*options.cluster.network_),
      partition(rules.model, network.size()) {}

Executor& Runner::executor() const {
    return options.executor != nullptr ? *options.executor : serial_executor();
}

void Runner::list_hosts() {
    std::vector<Host> listed;
    for (const std::uint32_t number : partition.tiles_of(network.rank())) {
        const bool is_here = std::ranges::binary_search(hosts, number, {}, &Host::number);
        listed.push_back(is_here ? std::move(host_of(number)) : Host{number});
    }
    hosts = std::move(listed);
}

Host& Runner::host_of(std::uint32_t number) {
    return *std::ranges::lower_bound(hosts, number, {}, &Host::number);
}

void Runner::make_tile(Host& host) const {
    host.tile = std::make_unique<TileWorld>(rules, host.number);
    // Threads that would have no tile help with the systems of those that there are.
    if (hosts.size() < executor().thread_count()) host.tile->schedule.run_on(executor());
}

Result<> Runner::run_tiles(const TileWork& work) {
    // The slowest go first, so that no thread is left alone with one at the end.
    std::vector<std::size_t> order(hosts.size());
    std::iota(order.begin(), order.end(), 0);
    if (executor().thread_count() > 1)
        std::ranges::sort(order, std::greater{}, [&](std::size_t at) { return hosts[at].last_seconds; });

    std::vector<Result<>> outcomes(hosts.size());
    auto task = [&](std::size_t turn) {
        const std::size_t at = order[turn];
        outcomes[at] = attempt([&] { return work(hosts[at]); });
    };
    run_tasks(executor(), hosts.size(), &task,
              [](void* erased, std::size_t turn) { (*static_cast<decltype(task)*>(erased))(turn); });
    for (std::size_t at = 0; at < hosts.size(); ++at) {
        if (!outcomes[at])
            return Error{
                join({rules.geometry.name_of(hosts[at].number), ": ", outcomes[at].error().message})};
    }
    return {};
}

Result<> Runner::round(Call call, std::vector<Packet>& packets, const Network::Work& work) {
    return halted_ ? refusal() : network.round(call, packets, work);
}

Result<> Runner::on_tiles(Call call, const TileWork& work) {
    std::vector<Packet> none;
    return round(call, none, [&] { return run_tiles(work); });
}

Result<Bytes> Runner::share(Call call, const std::function<Result<Bytes>()>& value) {
    if (halted_) return refusal();
    Bytes bytes;
    const Result<> shared = network.share(call, bytes, [&]() -> Result<> {
        if (network.rank() != 0) return {};
        Result<Bytes> made = value();
        if (!made) return made.error();
        bytes = std::move(*made);
        return {};
    });
    if (!shared) return shared.error();
    return bytes;
}

Result<Bytes> Runner::reduce(Call call, const std::function<Result<Bytes>(Host&)>& of,
                             const std::function<void(std::span<const std::byte>)>& take,
                             const std::function<Result<Bytes>()>& total) {
    Contributions results;
    std::vector<Packet> packets;
    const Result<> sent = round(call, packets, [&] {
        for (const Host& host : hosts) results.try_emplace(host.number);
        Result<> all = run_tiles([&](Host& host) -> Result<> {
            Result<Bytes> own = of(host);
            if (!own) return own.error();
            results.at(host.number) = std::move(*own);
            return {};
        });
        if (network.rank() != 0 && !hosts.empty()) packets.push_back({0, encode(results)});
        return all;
    });
    if (!sent) return sent.error();
    return share(call, [&] {
        for (const Packet& packet : packets) results.merge(decode_own<Contributions>(packet.bytes));
        for (const auto& [number, bytes] : results) take(bytes);
        return total();
    });
}

Result<> Runner::finish_or_halt(const Network::Work& change) {
    if (halted_) return refusal();
    // The cause may be a lack of memory, so halting needs none.
    Finally halt{[&] { halted_.emplace(); }};
    Result<> outcome = change();
    if (!outcome) halted_ = outcome.error().message;
    halt.dismiss();
    return outcome;
}

Error Runner::refusal() const {
    return Error{
        join({"The simulation cannot go on, since a step or a broadcast has failed. Resume a checkpoint. ",
              halted_.value_or("")})};
}

shard::Stats Runner::stats() const {
    shard::Stats figures = totals;
    for (const Host& host : hosts) {
        if (host.tile == nullptr) continue;
        ++figures.tiles;
        figures.ghosts += host.tile->halo.size();
        figures.entities += host.tile->site.world.size() - host.tile->halo.size();
    }
    figures.bytes_sent = network.bytes_sent;
    figures.exchange_seconds = network.seconds_exchanging;
    return figures;
}

}  // namespace weft::detail::sharding
