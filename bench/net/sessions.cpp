// Measures weft::net on a simulated network: a client's bandwidth, a game of 128, and what a rollback costs
// in Arena beyond its steps. Only the last is a time, and `--check` leaves it out and fails on a missed
// target.
#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <list>
#include <numeric>

#include "features/coop.hpp"
#include "features/levels.hpp"
#include "game.hpp"
#include "host/bot.hpp"

namespace {

namespace net = weft::net;

constexpr double frame = 1.0 / 60;
/// Those of UDP with IPv4, and with IPv6.
constexpr double headers_4 = 28;
constexpr double headers_6 = 48;

struct Mover {
    std::uint32_t seat = 0;
    std::uint32_t sum = 0;
};
WEFT_FIELDS(Mover, seat, sum);

void move(Mover& mover, weft::Res<const net::Inputs<std::uint32_t>> inputs) {
    mover.sum = mover.sum * 31 + inputs->of(mover.seat);
}

/// Scenery, which makes the state large.
struct Rock {
    std::uint32_t kind = 0;
};
WEFT_FIELDS(Rock, kind);

/// Its four bytes of input all change ten times a second.
struct Player {
    Player(net::Transport& its_transport, const net::SessionOptions& options, std::uint64_t seed)
        : transport(its_transport),
          session(world, schedule, schema, transport, options),
          dice(seed),
          reads(seed) {
        schema.component<Mover>("mover");
        schema.component<Rock>("rock");
        schedule.add<move>(weft::stage::fixed_update);
    }

    void advance() {
        session.advance(frame, [this] {
            return ++reads % 6 == 0 ? input = static_cast<std::uint32_t>(dice.next()) : input;
        });
    }

    weft::World world;
    weft::Schedule schedule;
    weft::Schema schema;
    net::Transport& transport;
    net::Session<std::uint32_t> session;
    weft::Random dice;
    std::uint64_t reads;
    std::uint32_t input = 0;
};

const char* verdict(bool met) {
    return met ? "met" : "MISSED";
}

/// Plays for that many seconds with a key, and reports the busiest client. A `most` of 0 is no target.
bool play(std::uint32_t count, std::size_t rocks, double loss, int seconds, double most) {
    net::SimulatedNetwork network{1, {.delay = 0.05, .loss = loss}};
    const net::SessionOptions options{
        .players = count, .key = net::random_key(), .wait_for = count, .connect_timeout = 60};
    std::list<Player> players;
    Player& host = players.emplace_back(network.host(), options, 0);
    for (std::uint32_t seat = 0; seat < count; ++seat) {
        host.world.spawn(Mover{seat});
        if (seat != 0) players.emplace_back(network.join(), options, seat);
    }
    host.world.spawn_many(
        rocks, [](std::size_t index) { return std::tuple{Rock{static_cast<std::uint32_t>(index)}}; });
    const auto run_until = [&](auto done) {
        for (int frames = 0; frames < 60 * 120 && !done(); ++frames) {
            network.advance(frame);
            for (Player& player : players) player.advance();
        }
    };
    const auto steps = static_cast<std::uint64_t>(seconds) * 60;
    run_until([&] { return host.session.stats().step == 60; });
    std::vector<net::Traffic> before;
    for (const Player& player : players) before.push_back(network.traffic(player.transport));
    run_until([&] { return host.session.stats().step == 60 + steps; });

    // In kbit/s: up and down with IPv4, and then with IPv6.
    std::array<double, 4> busiest{};
    double host_up = 0;
    for (auto earlier = before.begin(); const Player& player : players) {
        const net::Traffic now = network.traffic(player.transport);
        const auto rate = [&](std::uint64_t bytes, std::uint64_t datagrams, double headers) {
            return (static_cast<double>(bytes) + static_cast<double>(datagrams) * headers) * 8 / 1000 /
                   seconds;
        };
        for (std::size_t place = 0; place < busiest.size(); place += 2) {
            const double headers = place == 0 ? headers_4 : headers_6;
            const double up = rate(now.bytes_sent - earlier->bytes_sent,
                                   now.datagrams_sent - earlier->datagrams_sent, headers);
            const double down = rate(now.bytes_received - earlier->bytes_received,
                                     now.datagrams_received - earlier->datagrams_received, headers);
            if (&player == &host) {
                if (place == 0) host_up = up;
                continue;
            }
            busiest[place] = std::max(busiest[place], up);
            busiest[place + 1] = std::max(busiest[place + 1], down);
        }
        ++earlier;
    }
    host.session.finish_at(0);
    run_until([&] { return !host.session.running(); });
    const std::uint64_t hash = weft::hash(host.world, host.schema);
    const auto in_step = std::ranges::count_if(players, [&](const Player& player) {
        const net::Stats& stats = player.session.stats();
        return stats.step == 60 + steps && stats.desyncs == 0 &&
               weft::hash(player.world, player.schema) == hash;
    });
    const bool met = in_step == count && (most == 0 || std::ranges::max(busiest) <= most);
    std::printf("| %u | %zu | %.0f%% | %.1f / %.1f | %.1f / %.1f | %.0f | %td | %016" PRIx64 " | %s |\n",
                count, rocks + count, loss * 100, busiest[0], busiest[1], busiest[2], busiest[3], host_up,
                in_step, hash, verdict(met));
    return met;
}

struct Hero {
    explicit Hero(int enemies) {
        game.start({.enemies = enemies});
        arena::add_coop(game.scene, game.schema);
        // A session keeps and compares the events that presentation reads, and these are the view's.
        read<arena::Damaged, arena::Healed, arena::Died, arena::Blast, arena::PickedUp, arena::LevelledUp>();
    }

    template <class... Events>
    void read() {
        game.scene.schedule.add(weft::stage::render,
                                [](weft::EventReader<Events>... events) { (events.clear(), ...); });
    }

    [[nodiscard]] arena::Pad pad(std::size_t seat) const {
        const weft::Entity hero = arena::hero_of(game.world, seat);
        return arena::pad_of(arena::bot_input(game.world, hero, game.tick()),
                             game.world.get_or<arena::Transform>(hero).position);
    }

    arena::Game game{ARENA_SOURCE_DATA};
};

template <class Work>
double milliseconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// The joiner is 8 steps ahead, and the host's input changes after every `period` steps. Each frame that
/// corrects a guess is timed. After it, a third game runs 9 bare steps from the host's state, so that both
/// see the same horde and the same machine.
void roll_back_arena(int enemies, int period) {
    net::SimulatedNetwork network{1, {.delay = 4 * frame}};
    Hero host{enemies};
    Hero joiner{enemies};
    Hero bare{enemies};
    const net::SessionOptions options{.key = net::random_key(), .wait_for = 2, .input_delay = 1};
    net::Session<arena::Pad> hosting{host.game.world, host.game.scene.schedule, host.game.schema,
                                     network.host(), options};
    net::Session<arena::Pad> joining{joiner.game.world, joiner.game.scene.schedule, joiner.game.schema,
                                     network.join(), options};
    hosting.finish_at(720);
    std::vector<double> frames;
    std::vector<double> steps;
    weft::Snapshot state;
    arena::Pad hosts_pad;
    std::size_t steps_again = 0;
    for (int count = 0; count < 3600 && joining.running(); ++count) {
        network.advance(frame);
        if (count % period == 0) {
            hosts_pad = arena::predict_pad(host.pad(0));
            hosts_pad.aim_x = static_cast<std::int16_t>(count);
        }
        hosting.advance(frame, [&] { return hosts_pad; });
        const arena::Pad pad = joiner.pad(1);
        const std::uint64_t before = joining.stats().step;
        const double taken = milliseconds_of([&] { joining.advance(frame, [&] { return pad; }); });
        for (Hero* hero : {&host, &joiner, &bare}) hero->game.scene.schedule.present(hero->game.world, frame);
        if (before < 120 || joining.stats().rollback == 0 || joining.stats().step != before + 1) continue;
        frames.push_back(taken);
        steps_again += joining.stats().rollback;
        host.game.world.snapshot(state);
        bare.game.world.restore(state);
        bare.game.world.set_resource(host.game.world.resource<arena::Pads>());
        steps.push_back(milliseconds_of([&] {
            for (int step = 0; step < 9; ++step) bare.game.scene.schedule.step(bare.game.world);
        }));
    }
    if (frames.empty()) throw weft::Error{"No frame had a rollback."};
    std::vector<double> ratios(frames.size());
    std::ranges::transform(frames, steps, ratios.begin(), std::divides{});
    std::ranges::sort(ratios);
    const auto mean = [](const std::vector<double>& all) {
        return std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
    };
    const double ratio = mean(frames) / mean(steps);
    std::printf(
        "| %d | %d | %zu | %.2f | %.2f | %.2f | %.3f | %.2f-%.2f | %" PRIu64 " | %016" PRIx64
        " | 1.25 %s |\n",
        enemies, period, frames.size(), static_cast<double>(steps_again) / static_cast<double>(frames.size()),
        mean(frames), mean(steps), ratio, ratios[ratios.size() / 10], ratios[ratios.size() * 9 / 10],
        joining.stats().desyncs, weft::hash(joiner.game.world, joiner.game.schema), verdict(ratio <= 1.25));
}

bool measure_traffic(int seconds, std::size_t rocks) {
    std::puts(
        "At 60 Hz and 100 ms of round trip, in kbit/s. The target for 8 players without loss is 64 each "
        "way.\n\n"
        "| players | entities | loss | client up / down, IPv4 | with IPv6 | host up | in step | hash | "
        "target |\n"
        "|---|---|---|---|---|---|---|---|---|");
    const std::array met{play(8, 0, 0, seconds, 64), play(8, rocks, 0, seconds, 64),
                         play(8, 0, 0.25, seconds, 0), play(128, 0, 0, seconds, 0)};
    return std::ranges::count(met, false) == 0;
}

void measure_rollback() {
    std::puts(
        "\nArena on one thread: a frame with 8 steps of rollback, against 9 bare steps.\n\n"
        "| enemies | steps between changes | frames | steps run again | frame, ms | bare, ms | ratio | "
        "middle 80% | desyncs | hash | target |\n"
        "|---|---|---|---|---|---|---|---|---|---|---|");
    // At the second rate, nearly every correction begins at a step that has no snapshot, which is the worst
    // case.
    for (const int period : {1, 2}) roll_back_arena(5000, period);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view only = argc == 2 ? argv[1] : "";
    if (argc > 1 && only != "traffic" && only != "rollback" && only != "--check") {
        std::fputs("Usage: weft-bench-net [traffic | rollback | --check]\n", stderr);
        return 2;
    }
    if (only == "--check") return measure_traffic(2, 10'000) ? 0 : 1;
    if (only != "rollback") measure_traffic(20, 100'000);
    if (only != "traffic") measure_rollback();
}
