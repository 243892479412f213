#pragma once

// A joiner's rollback, with no network in it. Steps fall into three stretches: up to `settled` the world has
// been simulated with the host's inputs; up to `known` those have arrived; and the world itself may be
// further on, by guesses. A guess that turns out right costs nothing more, and a wrong one a restore.

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <weft/net/rollback/private/event_feed.hpp>

namespace weft::detail::netcode {

class Timeline {
public:
    /// Puts this peer's own inputs into a guess.
    using OwnInputs = std::function<void(std::uint64_t step, StepInputs& guess)>;

    Timeline(const Simulation& simulation, EventFeed& feed) : simulation_(simulation), feed_(feed) {}

    /// Forgets all. The steps that are added from now on follow this one, whose state `begin` will bring.
    void expect(std::uint64_t step);
    /// Takes the host's changes for the step after `known`.
    void add(StepChanges changes);
    /// Says that the world has been given the host's state, after the step that `expect` or `hold` named.
    void begin(StepInputs inputs);

    /// Corrects wrong guesses, and then goes on towards the target by at most `most` steps. It guesses what
    /// is not known. Returns how many steps it ran again.
    std::size_t advance(std::uint64_t target, std::size_t most, const OwnInputs& own);
    /// Takes the world back to `settled`, and cancels the events of the guesses.
    void drop_guesses();

    /// Prepares for a heal: keeps the state of the step `known` once that is settled, and all later changes.
    void hold();
    /// That state, or null if it is not there yet.
    [[nodiscard]] Snapshot* held() { return held_ && !held_->state.empty() ? &held_->state : nullptr; }
    /// The first step whose hash differed from the host's, since `begin`.
    [[nodiscard]] std::optional<std::uint64_t> mismatch() const { return mismatch_; }

    [[nodiscard]] std::uint64_t now() const { return settled_ + guesses_.size(); }
    [[nodiscard]] std::uint64_t settled() const { return settled_; }
    [[nodiscard]] std::uint64_t known() const { return settled_ + waiting_.size(); }
    /// About how much memory the changes take that are waiting or held.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    /// While it is on, presentation gets no events.
    bool catching_up = false;
    /// The host sends a hash with each step that is a multiple of this, unless it is 0.
    std::uint64_t hash_every = 0;

private:
    struct Guess {
        StepInputs inputs;
        /// The state after the step, if it was kept.
        std::optional<Snapshot> state;
    };

    struct Held {
        std::uint64_t step = 0;
        Snapshot state{};
        std::deque<StepChanges> since{};
    };

    /// Returns false if the world must go back to `settled_`.
    bool settle_right_guesses();
    void run_known_step();
    void run_guess(const OwnInputs& own, bool keep_state);
    /// Moves on to the step whose inputs are in `next_`.
    void settle(std::optional<std::uint64_t> own_hash);
    [[nodiscard]] bool must_hold_state() const;
    void retire(Guess& guess);
    void retire_guesses();
    /// Returns how many settled steps it had to run again.
    std::size_t rewind();

    Simulation simulation_;
    EventFeed& feed_;
    std::uint64_t settled_ = 0;
    /// Those of the step `settled_`, and room for those of the one after.
    StepInputs inputs_;
    StepInputs next_;
    /// While there are guesses, this state and the settled steps after it lead to that of `settled_`.
    Snapshot base_;
    std::vector<StepInputs> since_base_;
    std::deque<StepChanges> waiting_;
    std::deque<Guess> guesses_;
    /// Buffers for reuse.
    std::vector<StepInputs> spare_inputs_;
    std::vector<Snapshot> spare_states_;
    std::optional<Held> held_;
    std::optional<std::uint64_t> mismatch_;
    std::size_t bytes_ = 0;
};

}  // namespace weft::detail::netcode
