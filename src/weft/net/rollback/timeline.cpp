// A step whose inputs are known needs no snapshot, so catching up costs no more than the steps themselves.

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
    base_is_current_ = false;
    mismatch_.reset();
    inputs_ = std::move(inputs);
    simulation_.binding.publish(simulation_.world, inputs_);
}

std::size_t Timeline::advance(std::uint64_t target, std::size_t most, const OwnInputs& own) {
    const std::uint64_t reached = now();
    std::size_t again = 0;
    if (!settle_right_guesses()) {
        again = guesses_.size();
        rewind();
    }
    for (const std::uint64_t last = std::clamp(target, reached, reached + most); now() < last;) {
        if (waiting_.empty()) {
            run_guess(own);
        } else {
            run_known_step();
        }
    }
    return again;
}

bool Timeline::settle_right_guesses() {
    while (!guesses_.empty() && !waiting_.empty()) {
        next_ = inputs_;
        apply(waiting_.front(), next_);
        if (next_ != guesses_.front().inputs) return false;
        std::swap(base_, guesses_.front().state);
        spares_.push_back(std::move(guesses_.front()));
        guesses_.pop_front();
        settle();
    }
    return true;
}

void Timeline::run_known_step() {
    next_ = inputs_;
    apply(waiting_.front(), next_);
    if (catching_up) feed_.skip_to(settled_ + 1);
    base_is_current_ = false;
    feed_.run(settled_ + 1, next_);
    settle();
}

void Timeline::run_guess(const OwnInputs& own) {
    if (!std::exchange(base_is_current_, true)) simulation_.world.snapshot(base_);
    if (spares_.empty()) spares_.emplace_back();
    Guess& guess = spares_.back();
    guess.inputs = guesses_.empty() ? inputs_ : guesses_.back().inputs;
    apply({}, guess.inputs);
    for (InputBytes& input : guess.inputs.inputs) {
        if (guesses_.size() >= patience) input.clear();
        simulation_.binding.predict(input);
    }
    own(now() + 1, guess.inputs);
    feed_.run(now() + 1, guess.inputs);
    simulation_.world.snapshot(guess.state);
    guesses_.push_back(std::move(guess));
    spares_.pop_back();
}

void Timeline::settle() {
    std::swap(inputs_, next_);
    feed_.confirm(++settled_);
    StepChanges& changes = waiting_.front();
    if (changes.hash && !mismatch_) {
        const Schema& schema = simulation_.schema;
        if (*changes.hash != (base_is_current_ ? hash(base_, schema) : hash(simulation_.world, schema)))
            mismatch_ = settled_;
    }
    if (held_ && settled_ > held_->step) {
        held_->since.push_back(std::move(changes));
    } else {
        bytes_ -= size_of(changes);
    }
    waiting_.pop_front();
    if (held_ && settled_ == held_->step) keep_held_state();
}

void Timeline::hold() {
    held_ = Held{known()};
    if (settled_ == held_->step) keep_held_state();
}

void Timeline::keep_held_state() {
    if (guesses_.empty()) return simulation_.world.snapshot(held_->state);
    // A snapshot can only be copied by way of the world. That is rare enough to do.
    simulation_.world.restore(base_);
    simulation_.world.snapshot(held_->state);
    simulation_.world.restore(guesses_.back().state);
}

void Timeline::retire_guesses() {
    for (Guess& guess : guesses_) spares_.push_back(std::move(guess));
    guesses_.clear();
}

void Timeline::rewind() {
    retire_guesses();
    simulation_.world.restore(base_);
}

void Timeline::drop_guesses() {
    if (!guesses_.empty()) {
        rewind();
        simulation_.binding.publish(simulation_.world, inputs_);
    }
    feed_.cancel_predictions();
}

}  // namespace weft::detail::netcode
