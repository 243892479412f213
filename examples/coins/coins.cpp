// A whole multiplayer game without a window. Two bots run for coins over a simulated network that loses a
// tenth of its datagrams. One joins late, and both end on the same state.

#include <cstdint>
#include <iostream>

#include <weft/net.hpp>

namespace net = weft::net;
using weft::Res;

struct Keys {
    std::int8_t pace = 0;
};
WEFT_FIELDS(Keys, pace);

struct Runner {
    std::uint32_t seat = 0;
    std::int32_t distance = 0;
};
WEFT_FIELDS(Runner, seat, distance);

struct FoundCoin {
    std::uint32_t seat = 0;
};
WEFT_FIELDS(FoundCoin, seat);

// A runner stays with its seat, so a player who returns finds it again.
void welcome(Res<const net::Inputs<Keys>> inputs, weft::Query<const Runner> runners,
             weft::Commands& commands) {
    for (std::uint32_t seat = 0; seat < inputs->seats.size(); ++seat) {
        if (!inputs->seat(seat).joined) continue;
        bool has_runner = false;
        runners.each([&](const Runner& runner) { has_runner = has_runner || runner.seat == seat; });
        if (!has_runner) commands.spawn(Runner{seat});
    }
}

void run(Runner& runner, Res<const net::Inputs<Keys>> inputs, weft::EventWriter<FoundCoin> coins) {
    runner.distance += inputs->of(runner.seat).pace;
    if (runner.distance < 100) return;
    runner.distance -= 100;
    coins.send({runner.seat});
}

struct Game {
    Game() {
        schema.component<Runner>("runner");
        schema.event<FoundCoin>("found_coin");
        schedule.add<welcome>(weft::stage::fixed_update);
        schedule.add<run>(weft::stage::fixed_update);
    }

    weft::World world;
    weft::Schedule schedule;
    weft::Schema schema;
};

void announce(weft::EventReader<net::Confirmed<FoundCoin>> coins) {
    for (const auto& coin : coins) std::cout << "Seat " << coin.event.seat << " found a coin.\n";
}

int main() {
    constexpr double frame = 1.0 / 60;
    net::SimulatedNetwork network{1, {.delay = 0.05, .loss = 0.1}};
    const net::SharedKey key = net::random_key();

    Game ada;
    net::Session<Keys> host{ada.world, ada.schedule, ada.schema, network.host(), {.key = key}};
    host.finish_at(240);

    Game bob;
    net::Session<Keys> guest{
        bob.world, bob.schedule, bob.schema, network.join(), {.key = key, .name = "Bob"}};
    bob.schedule.add<announce>(weft::stage::render);
    guest.confirm_events<FoundCoin>();

    while (host.running() || guest.running()) {
        network.advance(frame);
        host.advance(frame, [] { return Keys{1}; });
        guest.advance(frame, [] { return Keys{1}; });
        if (guest.status() == net::Status::loading) continue;  // Its world is not yet worth showing.
        bob.schedule.present(bob.world, frame, guest.fraction());
    }
    const bool agree = weft::hash(ada.world, ada.schema) == weft::hash(bob.world, bob.schema);
    std::cout << guest.ending()->message << (agree ? " Both agree.\n" : " They differ.\n");
}
