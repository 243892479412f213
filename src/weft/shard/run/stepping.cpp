// Routes batches between tiles. One for a tile of this rank is handed over as it is, and all those for
// another rank go as one packet. Either way a tile gets them in order of their senders.

#include <weft/shard/run/private/stepping.hpp>

#include <algorithm>

#include <weft/save/compare/compare.hpp>

namespace weft::detail::sharding {
namespace {

/// The rounds of one call, with the packets that are between two of them.
class Relay {
public:
    using Phase = std::function<void(TileWorld&, std::span<Batch>)>;

    /// `moment` begins each message, as in "step 12".
    Relay(Runner& runner, Call call, std::string moment)
        : runner_(runner), call_(call), moment_(std::move(moment)) {}

    /// Does nothing if an earlier round has failed.
    Relay& then(const Phase& phase) {
        if (outcome_) outcome_ = runner_.round(call_, packets_, [&] { return run(phase); });
        return *this;
    }
    /// The two rounds that follow the one in which the tiles have sent off their leavers.
    Relay& then_settle() { return then(&TileWorld::take_in).then(&TileWorld::finish); }

    [[nodiscard]] Result<> outcome() const { return outcome_; }

private:
    Result<> run(const Phase& phase) {
        for (const Packet& packet : std::exchange(packets_, {})) {
            for (Batch& batch : decode_own<std::vector<Batch>>(packet.bytes)) hand_over(batch);
        }
        const Result<> done = runner_.run_tiles([&](Host& host) {
            const double start = steady_seconds();
            std::vector<Batch> batches = std::exchange(host.inbox, {});
            std::ranges::sort(batches, {}, &Batch::from);
            phase(*host.tile, batches);
            host.recent_seconds += steady_seconds() - start;
            return Result<>{};
        });
        if (!done) return Error{join({moment_, ", ", done.error().message})};
        empty_outboxes();
        return {};
    }

    void empty_outboxes() {
        std::map<std::size_t, std::vector<Batch>> by_rank;
        for (const Host& host : runner_.hosts) {
            for (auto& [to, batch] : std::exchange(host.tile->site.outbox.batches, {})) {
                batch.from = host.number;
                batch.to = to;
                if (const std::size_t rank = runner_.partition.rank_of(to); rank != runner_.network.rank()) {
                    by_rank[rank].push_back(std::move(batch));
                } else {
                    hand_over(batch);
                }
            }
        }
        packets_ = to_packets(by_rank);
    }

    void hand_over(Batch& batch) { runner_.host_of(batch.to).inbox.push_back(std::move(batch)); }

    Runner& runner_;
    Call call_;
    std::string moment_;
    std::vector<Packet> packets_;
    Result<> outcome_;
};

double recent_seconds(const Runner& runner) {
    double seconds = 0;
    for (const Host& host : runner.hosts) seconds += host.recent_seconds;
    return seconds;
}

}  // namespace

void require_listed(const World& world, const Schema& schema) {
    const Result<> listed = attempt([&] { return static_cast<void>(hash(world, schema)), Result<>{}; });
    if (listed) return;
    const std::string& cause = listed.error().message;
    // Listed as a plain event, a message would be sent and never arrive.
    const bool is_message = cause.find("event<weft::shard::") != std::string::npos;
    fail({cause, is_message ? " For the events of a message, call model.message<T>(\"name\") instead." : ""});
}

Result<> start(Runner& runner) {
    std::vector<Packet> none;
    Result<> made = runner.round(Call::start, none, [&] {
        runner.list_hosts();
        return runner.run_tiles([&](Host& host) { return runner.make_tile(host), Result<>{}; });
    });
    if (!made) return made;
    const auto start_up = [&](TileWorld& tile, std::span<Batch>) {
        tile.schedule.run_stage(tile.site.world, stage::startup);
        require_listed(tile.site.world, runner.rules.model.schema);
        tile.send_off();
    };
    Result<> outcome = Relay{runner, Call::start, "startup"}.then(start_up).then_settle().outcome();
    for (Host& host : runner.hosts) host.recent_seconds = 0;
    return outcome;
}

Result<> step(Runner& runner) {
    const auto simulate = [&](TileWorld& tile, std::span<Batch>) {
        const double start = steady_seconds();
        tile.schedule.step(tile.site.world);
        runner.host_of(tile.site.number).last_seconds = steady_seconds() - start;
        tile.send_off();
    };
    // A `Local` exists only once its system has run. All tiles have the same systems, so one stands for all.
    const auto check_locals = [&](Host& host) {
        if (host.number == 0) require_listed(host.tile->site.world, runner.rules.model.schema);
        return Result<>{};
    };
    const double before = recent_seconds(runner);
    Relay relay{runner, Call::step, "step " + std::to_string(runner.steps + 1)};
    if (Result<> outcome = relay.then(simulate).then_settle().outcome(); !outcome) return outcome;
    if (runner.own_steps == 0) {
        if (Result<> listed = runner.on_tiles(Call::step, check_locals); !listed) return listed;
    }

    ++runner.steps;
    ++runner.own_steps;
    runner.totals.border_seconds += recent_seconds(runner) - before;
    for (const Host& host : runner.hosts) {
        const Activity activity = std::exchange(host.tile->activity, {});
        runner.totals.migrations += activity.migrations;
        runner.totals.messages += activity.messages;
        runner.totals.system_seconds += host.last_seconds;
        runner.totals.border_seconds -= host.last_seconds;
    }
    return {};
}

Result<> rebuild_addresses(Runner& runner) {
    const auto announce = [](TileWorld& tile, std::span<Batch>) { tile.registry.announce_all(); };
    const auto learn = [](TileWorld& tile, std::span<Batch> batches) {
        for (const Batch& batch : batches) tile.registry.update(batch);
    };
    return Relay{runner, Call::resume, "resuming"}.then(announce).then(learn).outcome();
}

}  // namespace weft::detail::sharding
