// Plays a random session for each seed: a bad network, peers with frame rates and options of their own, and
// joins, drops, returns and departures. Whatever happened, all must end as an offline replay of the host's
// inputs does. WEFT_NET_SEEDS and WEFT_NET_FIRST_SEED choose other seeds.

#include <algorithm>
#include <cstdlib>

#include <gtest/gtest.h>

#include <support/validator.hpp>

#include "skirmish.hpp"

namespace skirmish {
namespace {

#ifdef WEFT_TEST_FEW_SEEDS
constexpr std::uint64_t usual_seeds = 4;
#else
constexpr std::uint64_t usual_seeds = 36;
#endif

std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtoull(text, nullptr, 10) : otherwise;
}

/// What the seeds have exercised between them.
struct Coverage {
    std::size_t rollbacks = 0;
    std::size_t cancelled = 0;
    std::size_t confirmed = 0;
    std::size_t commands = 0;
    std::size_t rejoins = 0;
    std::size_t restarts = 0;
    std::size_t late_joins = 0;
};

class RandomSession {
public:
    RandomSession(std::uint64_t seed, Coverage& coverage)
        : dice_(seed), coverage_(coverage), key_(make_key()), table_(host_options(), conditions(), seed) {
        players_.push_back({&table_.host});
        for (int guests = dice_.between(1, 7); guests > 0; --guests) {
            Player& player = players_.emplace_back(Player{&table_.peers.emplace_back(table_.network.join())});
            player.options = guest_options();
            player.arrives = dice_.chance(0.5F) ? 0 : dice_.between(1, 200);
            player.frame_length = dice_.chance(0.25F) ? 2 : 1;
            player.peer->world.set_incremental((seed + players_.size()) % 3 == 0);
            player.peer->dice = weft::Random{dice_.next()};
        }
    }

    void play() {
        for (int frames = 0; frames < 330; ++frames) run_frame(true);
        // The network stays as bad, but nobody drops out any more.
        for (int frames = 0; frames < 7200 && !is_calm(); ++frames) run_frame(false);
        ASSERT_TRUE(is_calm()) << account();
        table_.host.session->finish_at(table_.host.stats().step + 10);
        for (int frames = 0; frames < 7200 && table_.host.session->running(); ++frames) run_frame(false);
        verify();
    }

private:
    /// The steps after `from` and up to `to`, for which a peer's presentation must get every event.
    struct Stretch {
        std::uint64_t from = 0;
        std::uint64_t to = 0;
    };

    struct Player {
        Peer* peer = nullptr;
        net::SessionOptions options{};
        int arrives = 0;
        int frame_length = 1;
        int cut_until = 0;
        bool has_left = false;
        bool is_live = false;
        std::vector<Stretch> stretches{};
        /// The commands that must be applied, in this order.
        std::vector<std::uint32_t> sent{};
    };

    std::optional<net::SharedKey> make_key() {
        if (!dice_.chance(0.1F)) return std::nullopt;
        net::SharedKey key;
        for (std::byte& byte : key.bytes) byte = static_cast<std::byte>(dice_.next());
        return key;
    }

    net::Conditions conditions() {
        const auto up_to = [&](double most) { return most * std::min(1.0, 1.25 * double{dice_.uniform()}); };
        const double one_way = up_to(0.15);
        const double jitter = up_to(one_way / 3);
        return {one_way - jitter, jitter, up_to(0.25), up_to(0.1), up_to(0.1)};
    }

    net::SessionOptions host_options() {
        return {.players = 16,
                .key = key_,
                .spectators = 16,
                .local_players = dice_.below<std::size_t>(3),
                .input_delay = dice_.below<std::size_t>(3),
                .timeout = 1.5,
                .hash_every = 5 + dice_.below<std::size_t>(56)};
    }

    net::SessionOptions guest_options() {
        return {.key = key_,
                .local_players = dice_.chance(0.7F) ? 1 : dice_.below<std::size_t>(3),
                .input_delay = dice_.below<std::size_t>(4),
                .max_prediction = dice_.chance(0.15F) ? 0 : 1 + dice_.below<std::size_t>(20),
                .timeout = 1.5,
                .connect_timeout = 60};
    }

    void run_frame(bool troubled) {
        table_.network.advance(frame);
        ++frame_;
        for (Player& player : players_) {
            Peer& peer = *player.peer;
            if (frame_ <= player.arrives || frame_ % player.frame_length != 0) continue;
            if (!peer.session) peer.start(player.options);
            if (!peer.session->is_host()) come_and_go(player, troubled);
            if (troubled && !peer.session->local_seats().empty() && dice_.chance(0.05F) &&
                peer.session->send({++last_id_}))
                player.sent.push_back(last_id_);
            peer.advance(frame * player.frame_length);
            coverage_.rollbacks += peer.stats().rollback;
            note_stretch(player);
        }
    }

    void come_and_go(Player& player, bool troubled) {
        Peer& peer = *player.peer;
        if (troubled && dice_.chance(0.002F)) player.cut_until = frame_ + dice_.between(10, 150);
        table_.network.partition(peer.transport, frame_ < player.cut_until);
        const bool can_go =
            troubled && peer.is(net::Status::playing) && peer.session->pending_commands() == 0;
        if (can_go && dice_.chance(0.001F)) {
            peer.session->leave();
            peer.advance(0);
            note_stretch(player);
            player.has_left = dice_.chance(0.5F);
            if (player.has_left) return;
            // The program starts again, and has kept only the token.
            player.options.token = peer.session->token();
            peer.start(player.options);
            ++coverage_.restarts;
        } else if (peer.cause() == net::Ending::Cause::timed_out) {
            peer.session->rejoin();
            ++coverage_.rejoins;
        }
    }

    void note_stretch(Player& player) {
        const Peer& peer = *player.peer;
        const bool is_live = !peer.is(net::Status::connecting) && !peer.is(net::Status::loading);
        if (is_live && !player.is_live && peer.session->running()) {
            player.stretches.push_back({peer.session->is_host() ? 0 : peer.stats().confirmed_step});
            if (player.stretches.back().from > 100) ++coverage_.late_joins;
            player.is_live = true;
        }
        if (player.is_live) player.stretches.back().to = peer.stats().confirmed_step;
        player.is_live = player.is_live && peer.session->running();
    }

    /// Whether each peer that is staying is connected at both ends, and has had all its commands applied.
    [[nodiscard]] bool is_calm() const {
        return std::ranges::all_of(players_, [&](const Player& player) {
            const Peer& peer = *player.peer;
            return player.has_left || (frame_ > player.cut_until + 100 && peer.is(net::Status::playing) &&
                                       peer.session->pending_commands() == 0 &&
                                       peer.stats().confirmed_step + 60 > table_.host.stats().step);
        });
    }

    [[nodiscard]] std::string account() const {
        std::string text = table_.host.log;
        for (const Peer& peer : table_.peers)
            text += (peer.session->running() ? "Running." : peer.session->ending()->message) + "\n";
        return text;
    }

    void verify() {
        Game replay;
        std::vector<Shot> shots;
        replay.schedule.add(weft::stage::render, [&](EventReader<Shot> sent) {
            shots.insert(shots.end(), sent.begin(), sent.end());
        });
        for (const auto& [inputs, purchases] : table_.host.record) {
            replay.world.set_resource(inputs);
            replay.world.set_resource(purchases);
            replay.schedule.step(replay.world);
        }
        replay.schedule.present(replay.world, 0);

        std::size_t commands = 0;
        for (const Player& player : players_) {
            const Peer& peer = *player.peer;
            if (!player.has_left) {
                ASSERT_EQ(peer.cause(), net::Ending::Cause::finished) << account();
                EXPECT_EQ(peer.hash(), replay.hash());
            }
            EXPECT_EQ(peer.stats().desyncs, 0U) << peer.log;
            EXPECT_EQ(support::find_corruption(peer.world), std::nullopt);

            std::vector<std::uint32_t> applied = replay.bought();
            std::erase_if(applied,
                          [&](std::uint32_t id) { return !std::ranges::binary_search(player.sent, id); });
            EXPECT_EQ(applied, player.sent);
            commands += player.sent.size();
            verify_events(player, shots);
        }
        EXPECT_EQ(replay.bought().size(), commands);
        coverage_.commands += commands;
    }

    void verify_events(const Player& player, std::vector<Shot> shots) {
        std::erase_if(shots, [&](const Shot& shot) {
            return std::ranges::none_of(player.stretches, [&](const Stretch& stretch) {
                return shot.tick > stretch.from && shot.tick <= stretch.to;
            });
        });
        const Peer& peer = *player.peer;
        EXPECT_TRUE(peer.confirmed == shots) << peer.confirmed.size() << " confirmed, of " << shots.size();
        // What was shown and never cancelled is what happened, once each.
        std::map<Shot, int> standing = peer.standing;
        for (const Shot& shot : shots) --standing[shot];
        EXPECT_EQ(std::ranges::count_if(standing, [](const auto& entry) { return entry.second != 0; }), 0);
        coverage_.cancelled += peer.cancelled;
        coverage_.confirmed += shots.size();
    }

    weft::Random dice_;
    Coverage& coverage_;
    std::optional<net::SharedKey> key_;
    Table table_;
    std::list<Player> players_;
    int frame_ = 0;
    std::uint32_t last_id_ = 0;
};

TEST(NetProperty, EveryPeerEndsAsAnOfflineReplayOfTheConfirmedInputsDoes) {
    const std::uint64_t first = from_environment("WEFT_NET_FIRST_SEED", 1);
    const std::uint64_t seeds = from_environment("WEFT_NET_SEEDS", usual_seeds);
    Coverage coverage;
    for (std::uint64_t seed = first; seed < first + seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        RandomSession{seed, coverage}.play();
    }
    std::printf(
        "%zu steps run again, %zu events confirmed, %zu cancelled, %zu commands, %zu late joins, "
        "%zu rejoins, %zu restarts\n",
        coverage.rollbacks, coverage.confirmed, coverage.cancelled, coverage.commands, coverage.late_joins,
        coverage.rejoins, coverage.restarts);
    if (seeds < 24) return;
    for (const std::size_t count :
         {coverage.rollbacks, coverage.confirmed, coverage.cancelled, coverage.commands, coverage.late_joins,
          coverage.rejoins, coverage.restarts}) {
        EXPECT_GT(count, 0U);
    }
}

// In this one, the first handshake's answer reaches the second, which the host then refuses.
TEST(NetProperty, CrossedHandshakesAreNoWrongKey) {
    Coverage coverage;
    RandomSession{5008, coverage}.play();
}

}  // namespace
}  // namespace skirmish
