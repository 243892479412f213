// Two peers play a duel over a simulated link with delay and loss. The game is in duel.cpp, and the netcode
// in peer.hpp.
#include <iostream>
#include <map>

#include <CLI/CLI.hpp>

#include "../support/whole_number.hpp"
#include "peer.hpp"

namespace {

using duel::Peer;

struct Options {
    std::uint64_t steps = 10'000;
    std::uint64_t delay = 3;
    std::uint64_t loss = 20;
    duel::Rules rules;
};

// One direction of the link. Its clock counts sixtieths of a second.
class Wire {
public:
    Wire(const Options& options, std::uint64_t seed) : options_(options), random_(seed) {}

    void send(duel::Packet packet, std::uint64_t now) {
        if (random_.below(100U) < options_.loss) return;
        const std::uint64_t jitter = random_.below(options_.delay + 1);
        under_way_.emplace(now + options_.delay + jitter, std::move(packet));
    }

    void deliver(Peer& peer, std::uint64_t now) {
        while (!under_way_.empty() && under_way_.begin()->first <= now)
            peer.receive(under_way_.extract(under_way_.begin()).mapped());
    }

private:
    const Options& options_;
    weft::Random random_;
    std::multimap<std::uint64_t, duel::Packet> under_way_;
};

void explain(Peer& peer, const Peer& other) {
    const std::uint64_t step = peer.desync->step;
    std::cout << "desync at step " << step << '\n';
    for (const std::string& part : peer.desync->parts)
        std::cout << "  the hashes differ in: " << part << '\n';

    // In a real game the other peer would send its state of that step as `to_binary`.
    weft::World theirs;
    other.history.restore(theirs, step);
    peer.history.restore(peer.world, step);
    for (const weft::Difference& difference : weft::diff(peer.world, theirs, peer.schema, 5))
        std::cout << "  diff: " << weft::to_string(difference) << '\n';

    peer.history.restore(peer.world, step - 1);
    peer.world.set_resource(peer.input_for(step));
    if (const auto divergence = weft::check_replay(peer.world, peer.schedule, peer.schema))
        std::cout << "  check_replay: " << weft::to_string(*divergence) << '\n';
}

// The same duel on one machine, with no guess, rewind or presentation.
std::uint64_t play_offline(const Options& options) {
    weft::World world;
    weft::Schedule schedule;
    duel::set_up(world, schedule, options.rules);
    for (std::uint64_t step = 1; step <= options.steps; ++step) {
        world.set_resource(duel::Input{
            {duel::read_controls(options.rules, 0, step), duel::read_controls(options.rules, 1, step)}});
        schedule.step(world);
    }
    return weft::hash(world, duel::make_schema());
}

bool play(const Options& options) {
    constexpr std::uint64_t hertz[] = {60, 144};
    Peer peers[] = {{0, options.rules}, {1, options.rules}};
    Wire wires_to[] = {{options, options.rules.seed + 10}, {options, options.rules.seed + 20}};

    for (std::uint64_t now = 1; peers[0].agreed < options.steps || peers[1].agreed < options.steps; ++now) {
        for (std::size_t side = 0; side < 2; ++side) {
            Peer& peer = peers[side];
            wires_to[side].deliver(peer, now);
            peer.update(options.steps);
            wires_to[1 - side].send(peer.packet(), now);
            while (peer.world.resource<duel::Shown>().frames < now * hertz[side] / 60)
                peer.schedule.present(peer.world, 1.0 / static_cast<double>(hertz[side]));
            if (!peer.desync) continue;
            explain(peer, peers[1 - side]);
            return false;
        }
    }

    for (std::size_t side = 0; side < 2; ++side) {
        const Peer& peer = peers[side];
        const duel::Shown& shown = peer.world.resource<duel::Shown>();
        std::cout << "player " << side + 1 << ": " << peer.rollbacks << " rollbacks of up to "
                  << peer.deepest_rollback << " steps, " << shown.frames << " frames at " << hertz[side]
                  << " Hz, " << shown.explosions << " explosions shown\n";
    }
    std::cout << "no desync in " << options.steps << " steps\n";
    const bool same = play_offline(options) == weft::hash(peers[0].world, peers[0].schema);
    std::cout << "a run without the network ends " << (same ? "in the same state\n" : "in another state\n");
    return same;
}

}  // namespace

int main(int argc, char** argv) {
    constexpr std::uint64_t most_steps = 10'000'000;
    Options options;
    CLI::App app{"Two peers play over a simulated link, with rollback. The exit status is 1 after a desync."};
    app.option_defaults()->always_capture_default();
    app.add_option("--steps", options.steps, "Steps of 1/60 s")->transform(whole_number(1, most_steps));
    app.add_option("--delay", options.delay, "Steps that a packet takes, and up to as many again")
        ->transform(whole_number(0, 60));
    app.add_option("--loss", options.loss, "Percent of packets that are lost")
        ->transform(whole_number(0, 90));
    app.add_option("--seed", options.rules.seed, "Decides the players and the link")
        ->transform(whole_number(0, UINT64_MAX));
    app.add_option("--desync-at", options.rules.bug_from, "Plants a bug that acts from this step; 0 for none")
        ->transform(whole_number(0, most_steps));
    CLI11_PARSE(app, argc, argv);
    return play(options) ? 0 : 1;
}
