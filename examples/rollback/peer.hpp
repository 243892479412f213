#pragma once

// One player's machine. It guesses the input that has not come yet, and rewinds when the guess was wrong.
// Steps count from 1, and the state "at" a step is the one after it.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "duel.hpp"

namespace duel {

using Hashes = std::vector<weft::TypeHash>;

/// Repeats all that the other side has not acknowledged, so any packet may be lost or late.
struct Packet {
    std::map<std::uint64_t, Controls> controls;
    std::map<std::uint64_t, Hashes> hashes;
    /// The last steps whose controls the sender has received, and whose hashes it has found equal.
    std::uint64_t heard = 0;
    std::uint64_t agreed = 0;
};

/// The first step at which the two worlds differ, and in which of their parts.
struct Desync {
    std::uint64_t step = 0;
    std::vector<std::string> parts;
};

class Peer {
public:
    /// A peer that is this many steps ahead of the other's input waits.
    static constexpr std::uint64_t most_guesses = 8;

    Peer(std::size_t player, const Rules& rules) : player_(player), rules_(rules) {
        set_up(world, schedule, rules);
        history.record(world, 0);
    }

    void receive(const Packet& packet) {
        for (const auto& [step, controls] : packet.controls) {
            if (step != heard() + 1) continue;
            theirs_.push_back(controls);
            if (step <= now_ && controls != guesses_[step]) wrong_ = std::min(wrong_.value_or(step), step);
        }
        their_hashes_.insert(packet.hashes.upper_bound(agreed), packet.hashes.end());
        acknowledged_ = std::max(acknowledged_, packet.heard);
        our_hashes_.erase(our_hashes_.begin(), our_hashes_.upper_bound(std::min(agreed, packet.agreed)));
    }

    /// Mends the past, and then takes one more step unless that would pass `last`.
    void update(std::uint64_t last) {
        if (wrong_) {
            history.restore(world, *wrong_ - 1);
            for (std::uint64_t step = *wrong_; step <= now_; ++step) simulate(step, weft::Replay::yes);
            ++rollbacks;
            deepest_rollback = std::max(deepest_rollback, now_ + 1 - *wrong_);
            wrong_.reset();
        }
        if (now_ < last && now_ < heard() + most_guesses) {
            ours_.push_back(read_controls(rules_, player_, ++now_));
            simulate(now_, weft::Replay::no);
        }
        compare_hashes();
    }

    [[nodiscard]] Packet packet() const {
        Packet packet{.controls = {}, .hashes = our_hashes_, .heard = heard(), .agreed = agreed};
        for (std::uint64_t step = acknowledged_ + 1; step <= now_; ++step)
            packet.controls[step] = ours_[step];
        return packet;
    }

    /// The guess is that the other player goes on pressing the same.
    [[nodiscard]] Input input_for(std::uint64_t step) const {
        Input input;
        input.players[player_] = ours_[step];
        input.players[1 - player_] = theirs_[std::min(step, heard())];
        return input;
    }

    const weft::Schema schema = make_schema();
    weft::World world;
    weft::Schedule schedule;
    weft::History history;

    /// The last step at which both peers are known to have had one state.
    std::uint64_t agreed = 0;
    std::optional<Desync> desync;
    std::uint64_t rollbacks = 0;
    std::uint64_t deepest_rollback = 0;

private:
    [[nodiscard]] std::uint64_t heard() const { return theirs_.size() - 1; }

    void simulate(std::uint64_t step, weft::Replay replay) {
        guesses_[step] = world.set_resource(input_for(step)).players[1 - player_];
        schedule.step(world, replay);
        history.record(world, step);
    }

    void compare_hashes() {
        // Only a state that rests on no guess is worth hashing.
        while (hashed_ < std::min(now_, heard())) {
            history.restore(settled_, ++hashed_);
            our_hashes_[hashed_] = weft::hash_by_type(settled_, schema);
            guesses_.erase(hashed_);
        }
        while (!desync && agreed < hashed_ && their_hashes_.contains(agreed + 1)) {
            const Hashes& ours = our_hashes_.at(agreed + 1);
            const Hashes& theirs = their_hashes_.at(agreed + 1);
            if (ours == theirs) {
                their_hashes_.erase(++agreed);
                continue;
            }
            desync = {.step = agreed + 1, .parts = {}};
            for (const weft::TypeHash& part : ours) {
                if (std::ranges::find(theirs, part) == theirs.end()) desync->parts.push_back(part.name);
            }
        }
        history.forget_before(agreed);
    }

    std::size_t player_;
    Rules rules_;
    std::uint64_t now_ = 0;
    /// By step. Nothing is pressed before the first.
    std::vector<Controls> ours_{Controls{}};
    std::vector<Controls> theirs_{Controls{}};
    std::map<std::uint64_t, Controls> guesses_;
    /// The first step that was simulated with a wrong guess.
    std::optional<std::uint64_t> wrong_;
    std::uint64_t acknowledged_ = 0;

    weft::World settled_;
    std::uint64_t hashed_ = 0;
    std::map<std::uint64_t, Hashes> our_hashes_;
    std::map<std::uint64_t, Hashes> their_hashes_;
};

}  // namespace duel
