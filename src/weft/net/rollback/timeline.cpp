// Snapshots are most of what a rollback costs beyond its steps, so few are taken. A step whose inputs are
// known needs none. Of the guesses that are run again, only every other one gets one: the next correction
// usually comes before they are needed, and if not it runs one step more.

#include <weft/net/rollback/private/timeline.hpp>

#include <algorithm>

#include <weft/save/compare/compare.hpp>

namespace weft::detail::netcode {
namespace {

std::size_t size_of(const StepChanges& changes) {
    std::size_t bytes = sizeof changes + changes.inputs.size() * sizeof(InputChange);
    for (const SeatChange& seat : changes.seats) bytes += sizeof seat + seat.name.size();
    for (const SeatCommand& command : changes.commands) bytes += sizeof command + command.bytes.size();
    return bytes;
}

template <class T>
T take_spare(std::vector<T>& spares) {
    if (spares.empty()) return {};
    T spare = std::move(spares.back());
    spares.pop_back();
    return spare;
}

}  // namespace

void Timeline::expect(std::uint64_t step) {
    retire_guesses();
    feed_.skip_to(step);
    settled_ = step;
    waiting_.clear();
    held_.reset();
    bytes_ = 0;
}

void Timeline::add(StepChanges changes) {
    bytes_ += size_of(changes);
    waiting_.push_back(std::move(changes));
}

void Timeline::begin(StepInputs inputs) {
    if (held_) {
        settled_ = held_->step;
        waiting_.insert(waiting_.begin(), std::make_move_iterator(held_->since.begin()),
                        std::make_move_iterator(held_->since.end()));
        held_.reset();
    }
    retire_guesses();
    mismatch_.reset();
    inputs_ = std::move(inputs);
    simulation_.binding.publish(simulation_.world, inputs_);
}

std::size_t Timeline::advance(std::uint64_t target, std::size_t most, const OwnInputs& own) {
    const std::uint64_t reached = now();
    std::size_t again = 0;
    if (!settle_right_guesses()) {
        again = guesses_.size();
        again += rewind();
    }
    for (const std::uint64_t last = std::clamp(target, reached, reached + most);;) {
        if (must_hold_state()) simulation_.world.snapshot(held_->state);
        if (now() == last) return again;
        if (waiting_.empty()) {
            const std::uint64_t step = now() + 1;
            const bool is_hashed = hash_every != 0 && step % hash_every == 0;
            run_guess(own, step > reached || guesses_.size() % 2 == 1 || is_hashed);
        } else {
            run_known_step();
        }
    }
}

bool Timeline::must_hold_state() const {
    return held_ && held_->step == settled_ && held_->state.empty();
}

bool Timeline::settle_right_guesses() {
    while (!guesses_.empty()) {
        if (must_hold_state()) return false;
        if (waiting_.empty()) break;
        next_ = inputs_;
        apply(waiting_.front(), next_);
        Guess& guess = guesses_.front();
        if (next_ != guess.inputs) return false;
        std::optional<std::uint64_t> own_hash;
        if (guess.state) {
            std::swap(base_, *guess.state);
            since_base_.clear();
            if (waiting_.front().hash) own_hash = hash(base_, simulation_.schema);
        } else {
            since_base_.push_back(next_);
        }
        retire(guess);
        guesses_.pop_front();
        settle(own_hash);
    }
    return true;
}

void Timeline::run_known_step() {
    next_ = inputs_;
    apply(waiting_.front(), next_);
    if (catching_up) feed_.skip_to(settled_ + 1);
    feed_.run(settled_ + 1, next_);
    settle(waiting_.front().hash ? std::optional{hash(simulation_.world, simulation_.schema)} : std::nullopt);
}

void Timeline::run_guess(const OwnInputs& own, bool keep_state) {
    if (guesses_.empty()) {
        simulation_.world.snapshot(base_);
        since_base_.clear();
    }
    Guess guess{take_spare(spare_inputs_), std::nullopt};
    guess.inputs = guesses_.empty() ? inputs_ : guesses_.back().inputs;
    apply({}, guess.inputs);
    for (InputBytes& input : guess.inputs.inputs) {
        if (guesses_.size() >= patience) input.clear();
        simulation_.binding.predict(input);
    }
    own(now() + 1, guess.inputs);
    // It is listed first, so that the world can be taken back if the step fails half way.
    Guess& listed = guesses_.emplace_back(std::move(guess));
    feed_.run(now(), listed.inputs);
    if (keep_state) simulation_.world.snapshot(listed.state.emplace(take_spare(spare_states_)));
}

void Timeline::settle(std::optional<std::uint64_t> own_hash) {
    std::swap(inputs_, next_);
    feed_.confirm(++settled_);
    StepChanges& changes = waiting_.front();
    if (own_hash && own_hash != changes.hash && !mismatch_) mismatch_ = settled_;
    if (held_ && settled_ > held_->step) {
        held_->since.push_back(std::move(changes));
    } else {
        bytes_ -= size_of(changes);
    }
    waiting_.pop_front();
}

void Timeline::hold() {
    held_ = Held{known()};
}

void Timeline::retire(Guess& guess) {
    spare_inputs_.push_back(std::move(guess.inputs));
    if (guess.state) spare_states_.push_back(std::move(*guess.state));
}

void Timeline::retire_guesses() {
    for (Guess& guess : guesses_) retire(guess);
    guesses_.clear();
}

std::size_t Timeline::rewind() {
    retire_guesses();
    simulation_.world.restore(base_);
    for (const StepInputs& inputs : since_base_) simulation_.step(inputs, Replay::yes);
    return since_base_.size();
}

void Timeline::drop_guesses() {
    if (!guesses_.empty()) {
        rewind();
        simulation_.binding.publish(simulation_.world, inputs_);
    }
    feed_.cancel_predictions();
}

}  // namespace weft::detail::netcode
