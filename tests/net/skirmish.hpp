#pragma once

// A small game for the tests and the fuzzers of weft::net, and a table of peers that play it over a simulated
// network. Each peer notes what its presentation saw.

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <weft/net.hpp>

namespace skirmish {

namespace net = weft::net;
using weft::EventReader;
using weft::Res;

inline constexpr double frame = 1.0 / 60;

struct Keys {
    std::int16_t push = 0;
    bool fire = false;

    friend bool operator==(const Keys&, const Keys&) = default;
};
WEFT_FIELDS(Keys, push, fire);

struct Buy {
    std::uint32_t id = 0;
    std::string note{};
};
WEFT_FIELDS(Buy, id, note);

struct Ship {
    std::uint32_t seat = 0;
    std::uint32_t x = 0;
    std::uint32_t shield = 0;
    std::uint32_t returns = 0;
    bool manned = true;
};
WEFT_FIELDS(Ship, seat, x, shield, returns, manned);

struct Bullet {
    std::uint32_t left = 0;
};
WEFT_FIELDS(Bullet, left);

struct Shot {
    std::uint64_t tick = 0;
    std::uint32_t seat = 0;
    std::uint32_t x = 0;

    friend auto operator<=>(const Shot&, const Shot&) = default;
};
WEFT_FIELDS(Shot, tick, seat, x);

struct Ledger {
    std::vector<std::uint32_t> bought{};
    std::uint32_t heard = 0;
    /// Makes the state as large as a test likes.
    std::vector<std::uint8_t> ballast{};
};
WEFT_FIELDS(Ledger, bought, heard, ballast);

using Inputs = net::Inputs<Keys>;
using Purchases = net::PlayerCommands<Buy>;
using Session = net::Session<Keys, Buy>;

inline void seat_players(Res<const Inputs> inputs, weft::Query<Ship> ships, weft::Commands& commands) {
    for (std::uint32_t seat = 0; seat < inputs->seats.size(); ++seat) {
        const net::Seat& place = inputs->seats[seat];
        if (!place.joined && !place.left) continue;
        bool has_ship = false;
        for (auto [ship] : ships) {
            if (ship.seat != seat) continue;
            has_ship = true;
            ship.manned = place.present;
            ship.returns += place.returned ? 1 : 0;
        }
        if (!has_ship) commands.spawn(Ship{seat});
    }
}

/// It runs before `steer`, so the shots of each step wait as state for the next.
inline void listen(EventReader<Shot> shots, Res<Ledger> ledger) {
    for (const Shot& shot : shots) ledger->heard = ledger->heard * 31 + shot.x;
}

inline void steer(Ship& ship, Res<const Inputs> inputs, Res<const weft::Time> time,
                  weft::EventWriter<Shot> shots, weft::Commands& commands) {
    const Keys& keys = inputs->of(ship.seat);
    ship.x += static_cast<std::uint32_t>(keys.push);
    if (!keys.fire) return;
    shots.send({time->tick, ship.seat, ship.x});
    commands.spawn(Bullet{2});
}

inline void fly(weft::Entity entity, Bullet& bullet, weft::Commands& commands) {
    if (bullet.left-- == 0) commands.despawn(entity);
}

inline void sell(Res<const Purchases> purchases, Res<Ledger> ledger) {
    for (const auto& purchase : purchases->all) ledger->bought.push_back(purchase.command.id);
}

struct Game {
    Game() {
        schema.component<Ship>("ship");
        schema.component<Bullet>("bullet");
        schema.event<Shot>("shot");
        schema.resource<Ledger>("ledger");
        world.set_resource(Ledger{});
        constexpr weft::Stage fixed = weft::stage::fixed_update;
        schedule.add<seat_players>(fixed);
        schedule.add<listen>(fixed);
        schedule.add<steer>(fixed);
        schedule.add<fly>(fixed);
        schedule.add<sell>(fixed);
        schedule.add(fixed, [this](Ship& ship) { ship.shield += *recharge; }).name("recharge");
        schedule
            .add(fixed,
                 [this](Res<const Inputs> inputs, Res<const Purchases> purchases) {
                     if (records) record.emplace_back(*inputs, *purchases);
                 })
            .name("record");
    }

    [[nodiscard]] std::uint64_t hash() const { return weft::hash(world, schema); }
    [[nodiscard]] const std::vector<std::uint32_t>& bought() const { return world.resource<Ledger>().bought; }
    [[nodiscard]] Ship ship(std::size_t seat) const {
        for (const auto [found] : world.query<const Ship>()) {
            if (found.seat == seat) return found;
        }
        return {.manned = false};
    }

    void show_shots() {
        schedule.add(weft::stage::render,
                     [this](EventReader<Shot> predicted, EventReader<net::Cancelled<Shot>> taken_back,
                            EventReader<net::Confirmed<Shot>> final_ones) {
                         for (const Shot& shot : predicted) ++standing[shot];
                         for (const auto& shot : taken_back) --standing[shot.event];
                         for (const auto& shot : final_ones) confirmed.push_back(shot.event);
                         cancelled += taken_back.size();
                     });
    }

    weft::World world;
    weft::Schedule schedule;
    weft::Schema schema;
    /// A test points this at a global, to plant a desync.
    const std::uint32_t* recharge = &usual_recharge;
    /// The inputs of each step that it has run, which on a host are the confirmed ones.
    bool records = false;
    std::vector<std::pair<Inputs, Purchases>> record;
    /// How often each shot was shown, less how often it was cancelled.
    std::map<Shot, int> standing;
    std::vector<Shot> confirmed;
    std::size_t cancelled = 0;

private:
    static constexpr std::uint32_t usual_recharge = 1;
};

struct Peer : Game {
    explicit Peer(net::Transport& its_transport) : transport(its_transport) { show_shots(); }

    void start(net::SessionOptions options) {
        options.log = [this](std::string_view line) { (log += line) += '\n'; };
        session.emplace(world, schedule, schema, transport, std::move(options));
        session->confirm_events<Shot>();
    }

    void advance(double seconds = frame) {
        session->advance(seconds, [this](std::size_t player) {
            ++reads;
            if (dice.chance(fickleness))
                keys = {static_cast<std::int16_t>(dice.between(-3, 3)), dice.chance(0.4F)};
            return Keys{static_cast<std::int16_t>(keys.push + static_cast<int>(player)), keys.fire};
        });
        schedule.present(world, seconds, session->fraction());
    }

    [[nodiscard]] bool is(net::Status status) const { return session->status() == status; }
    [[nodiscard]] std::optional<net::Ending::Cause> cause() const {
        return session->running() ? std::nullopt : std::optional{session->ending()->cause};
    }
    [[nodiscard]] const net::Stats& stats() const { return session->stats(); }

    net::Transport& transport;
    std::optional<Session> session;
    Keys keys;
    weft::Random dice;
    /// The chance that its keys change at a step.
    float fickleness = 0.15F;
    std::size_t reads = 0;
    bool stalled = false;
    std::string log;
};

struct Table {
    explicit Table(net::SessionOptions options = {.players = 4},
                   const net::Conditions& conditions = {.delay = 0.05}, std::uint64_t seed = 1)
        : network(seed, conditions), host(peers.emplace_back(network.host())) {
        host.records = true;
        host.start(std::move(options));
    }

    Peer& join(net::SessionOptions options = {}) {
        Peer& peer = peers.emplace_back(network.join());
        peer.dice = weft::Random{peers.size()};
        peer.start(std::move(options));
        return peer;
    }

    void run(std::size_t frames = 1) {
        for (; frames != 0; --frames) {
            network.advance(frame);
            for (Peer& peer : peers) {
                if (!peer.stalled) peer.advance();
            }
        }
    }

    /// False if that has not come about in two minutes of the game's time.
    template <class Done>
    bool run_until(Done done) {
        for (int frames = 0; frames < 7200 && !done(); ++frames) run();
        return done();
    }

    bool seat(Peer& peer) {
        return run_until([&] { return peer.is(net::Status::playing) || peer.is(net::Status::ended); }) &&
               peer.session->running();
    }

    /// Ends the game, and says whether these peers all reached the host's last state.
    bool finish_with(std::initializer_list<const Peer*> others) {
        host.session->finish_at(0);
        bool same = run_until([&] { return !host.session->running(); });
        for (const Peer* peer : others)
            same = same && peer->cause() == net::Ending::Cause::finished && peer->hash() == host.hash();
        return same;
    }

    net::SimulatedNetwork network;
    std::list<Peer> peers;
    Peer& host;
};

}  // namespace skirmish
