// The command line of weft-swarm. The simulation is in swarm.cpp.
#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include <CLI/CLI.hpp>
#include <weft/weft.hpp>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "../support/whole_number.hpp"
#include "swarm.hpp"

namespace {

struct Options {
    std::size_t entities = 1'000'000;
    std::size_t frames = 600;
    std::size_t threads =
        std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, weft::ThreadPool::max_threads);
    std::uint64_t seed = 1;
    bool no_dispatch = false;
};

// Returns each frame's milliseconds.
std::vector<double> run_frames(weft::Schedule& schedule, weft::World& world, std::size_t frames) {
    using Clock = std::chrono::steady_clock;
    const bool on_terminal = isatty(fileno(stderr)) != 0;
    std::vector<double> times;
    Clock::time_point shown;
    for (std::size_t frame = 1; frame <= frames; ++frame) {
        const Clock::time_point start = Clock::now();
        schedule.step(world);
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
        if (on_terminal && start - shown > std::chrono::milliseconds(100)) {
            std::fprintf(stderr, "\rframe %zu of %zu, %.2f ms\x1b[K", frame, frames, times.back());
            shown = start;
        }
    }
    if (on_terminal) std::fputs("\r\x1b[K", stderr);
    return times;
}

void print_times(std::vector<double> times) {
    if (times.empty()) return;
    std::sort(times.begin(), times.end());
    std::printf("frame time: median %.2f ms, 99th percentile %.2f ms, worst %.2f ms, %.2f s in all\n",
                times[times.size() / 2], times[times.size() * 99 / 100], times.back(),
                std::accumulate(times.begin(), times.end(), 0.0) / 1000);
}

void simulate(const Options& options) {
    if (options.no_dispatch) weft::set_vector_dispatch(false);
    std::printf("entities %zu, frames %zu, threads %zu, seed %" PRIu64 ", instruction set %s\n",
                options.entities, options.frames, options.threads, options.seed,
                std::string(weft::instruction_set()).c_str());
    std::fflush(stdout);

    weft::World world;
    swarm::populate(world, options.entities, options.seed);

    weft::ThreadPool pool{options.threads};
    weft::Schedule schedule;
    swarm::add_systems(schedule);
    schedule.run_on(pool);

    print_times(run_frames(schedule, world, options.frames));
    const swarm::Summary summary = swarm::summarise(world);
    std::printf("particles: %zu alive, %" PRIu64 " reborn, %zu burning\n", world.size(), summary.reborn,
                summary.burning);
    std::printf("hash %016" PRIx64 "\n", summary.hash);
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CLI::App app{
        "Simulates a swarm of particles. The final hash depends only on the entities, frames and seed."};
    app.option_defaults()->always_capture_default();
    app.add_option("--entities", options.entities, "Particles")->transform(whole_number(0, 100'000'000));
    app.add_option("--frames", options.frames, "Steps of 1/60 s")->transform(whole_number(0, 10'000'000));
    app.add_option("--threads", options.threads, "Threads, the main one included")
        ->transform(whole_number(1, weft::ThreadPool::max_threads));
    app.add_option("--seed", options.seed, "Decides the particles")->transform(whole_number(0, UINT64_MAX));
    app.add_flag("--no-dispatch", options.no_dispatch, "Use the portable loops, even where there is AVX2");
    CLI11_PARSE(app, argc, argv);

    try {
        simulate(options);
    } catch (const std::bad_alloc&) {
        std::fprintf(stderr, "weft-swarm: there is not enough memory for %zu entities.\n", options.entities);
        return 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "weft-swarm: %s\n", error.what());
        return 1;
    }
}
