#include <chrono>
#include <cinttypes>
#include <cstdio>

#include "bot.hpp"
#include "features/tally.hpp"
#include "features/waves.hpp"
#include "session.hpp"
#include "view/view.hpp"

namespace arena {
namespace {

/// Only the last steps are drawn: enough for sparks and numbers to be in the air.
constexpr std::uint64_t drawn_steps = 20;

/// Returns the milliseconds that it took, with keeping the rewind history.
double timed_step(Session& session) {
    const Input input = session.replayed ? Input{} : bot_input(session.game.world, session.game.tick());
    const auto start = std::chrono::steady_clock::now();
    session.step_with(input);
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void print_times(std::vector<double> times, const Schedule& schedule) {
    if (times.empty()) return;
    std::ranges::sort(times);
    std::printf("step time: median %.2f ms, 99th percentile %.2f ms, of the 16.7 ms in a 60 Hz frame\n",
                times[times.size() / 2], times[times.size() * 99 / 100]);
    std::vector<SystemInfo> systems = schedule.systems();
    std::erase_if(systems, [](const SystemInfo& system) { return system.runs == 0; });
    std::ranges::sort(systems, std::greater{}, &SystemInfo::total_seconds);
    std::puts("costliest systems, in ms per run over all threads:");
    for (std::size_t place = 0; place < std::min<std::size_t>(6, systems.size()); ++place) {
        const SystemInfo& system = systems[place];
        std::printf("  %-20s %7.3f\n", system.name.c_str(),
                    1000 * system.total_seconds / static_cast<double>(system.runs));
    }
}

void print_outcome(const Session& session) {
    const World& world = session.game.world;
    const auto& tally = world.resource<Tally>();
    std::printf("step %" PRIu64 ", wave %zu, %zu enemies, score %" PRIu64 "\ncounts:", session.game.tick(),
                world.resource<Siege>().wave + 1, world.query<With<Brain>>().count(), tally.score);
    for (const auto& [what, count] : tally.counts) std::printf(" %s=%" PRIu64, what.c_str(), count);
    std::printf("\nrewind history: %.1f s in %.1f MiB\n", static_cast<double>(session.rewind.reserve()) / 60,
                static_cast<double>(session.rewind.bytes()) / (1 << 20));
}

}  // namespace

int run_headless(Session& session) {
    const Options& options = session.options;
    Game& game = session.game;
    const std::uint64_t recorded =
        session.replayed ? session.replayed->last_tick - std::min(session.replayed->last_tick, game.tick())
                         : 0;
    const std::uint64_t steps = options.frames.value_or(session.replayed ? recorded : default_steps);
    const std::uint64_t drawn = options.screenshot.empty() ? 0 : std::min(steps, drawn_steps);

    std::vector<double> times;
    game.scene.schedule.measure();
    while (times.size() < steps - drawn) times.push_back(timed_step(session));
    if (!options.screenshot.empty()) {
        media::Window window = open_window(
            game.app,
            {.display = media::Display::none, .frames = drawn + 1, .screenshot = options.screenshot});
        add_view(game);
        const auto frame = [&](double seconds) {
            if (times.size() < steps) times.push_back(timed_step(session));
            game.scene.schedule.measure(false);
            game.app.present(seconds);
        };
        window.run(frame).value();
        std::printf("screenshot: %s\n", options.screenshot.c_str());
    }

    print_outcome(session);
    print_times(std::move(times), game.scene.schedule);
    if (!options.save.empty()) save_file(game.world, game.schema, options.save).value();
    if (options.check_replay) std::printf("replay check: all %" PRIu64 " steps repeat\n", steps);
    if (session.replay_end) std::puts(replay_verdict(*session.replay_end));
    session.finish();
    return session.replay_end == ReplayEnd::differently ? 1 : 0;
}

}  // namespace arena
