// One timed run of the epidemic, in a process of its own so that its memory can be measured, and so that
// mpirun can start it. scripts/lib/bench_shard.py runs the trials in turn and compares them.
//
//   weft-bench-shard one-world|even|crowd AGENTS TILES STEPS THREADS BALANCE_EVERY      (0 tiles: the
//   default)

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include <epidemic/one_world.hpp>

namespace {

namespace shard = weft::shard;

/// Zero where there is no /proc.
std::uint64_t peak_bytes() {
    std::ifstream status{"/proc/self/status"};
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmHWM:")) return std::stoull(line.substr(6)) * 1024;
    }
    return 0;
}

template <class Model>
double seconds_per_step(Model& model, std::uint64_t steps) {
    const auto start = std::chrono::steady_clock::now();
    for (std::uint64_t step = 0; step < steps; ++step) model.step();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return elapsed.count() / static_cast<double>(steps);
}

void report(double seconds, const epidemic::Census& census, std::uint64_t hash, const shard::Stats& stats) {
    std::printf("{\"seconds\": %.6f, \"peak\": %" PRIu64 ", \"infections\": %" PRIu64
                ", \"hash\": \"%016" PRIx64 "\", \"entities\": %zu, \"ghosts\": %zu, \"migrations\": %" PRIu64
                ", \"bytes\": %" PRIu64 ", \"systems\": %.4f, \"borders\": %.4f, \"exchanges\": %.4f}\n",
                seconds, peak_bytes(), census.infections, hash, stats.entities, stats.ghosts,
                stats.migrations, stats.bytes_sent, stats.system_seconds, stats.border_seconds,
                stats.exchange_seconds);
}

void run_trial(const shard::Cluster& cluster, const std::vector<std::string>& arguments) {
    const auto number = [&](std::size_t place) { return std::stoull(arguments.at(place)); };
    epidemic::Parameters parameters{.agents = number(2), .crowd = arguments[1] == "crowd"};
    parameters.tiles = number(3) != 0 ? static_cast<std::uint32_t>(number(3))
                                      : epidemic::suitable_tiles(parameters.agents, parameters.crowd);
    if (arguments[1] == "one-world") {
        epidemic::OneWorld plain{parameters};
        const double seconds = seconds_per_step(plain, number(4));
        return report(seconds, epidemic::take_census(plain.world), 0, {});
    }
    weft::ThreadPool pool{number(5)};
    shard::Simulation tiles{epidemic::make_model(parameters),
                            {.cluster = cluster, .executor = &pool, .balance_every = number(6)}};
    const shard::Stats before = tiles.stats();
    const double seconds = seconds_per_step(tiles, number(4));
    shard::Stats stats = tiles.stats();
    stats.bytes_sent -= before.bytes_sent;
    stats.exchange_seconds -= before.exchange_seconds;
    const epidemic::Census census = tiles.sum(epidemic::take_census);
    const std::uint64_t hash = tiles.hash();
    if (cluster.rank() == 0) report(seconds, census, hash, stats);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 7) return std::fputs("Run this through scripts/bench --shard.\n", stderr), 2;
    const auto cluster = shard::Cluster::launched();
    const weft::Result<> outcome = cluster.together([&] { run_trial(cluster, {argv, argv + argc}); });
    if (!outcome) std::fprintf(stderr, "weft-bench-shard: %s\n", outcome.error().what());
    return outcome ? 0 : 1;
}
