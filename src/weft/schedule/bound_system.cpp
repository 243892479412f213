// One run of a system: `open` readies its readers and locals and asks its conditions, `run` calls it,
// `close` ends its reading, and `send_events` its writing. Each task queues into buffers of its own, which
// are merged in order, so threads do not show in the result.

#include <weft/schedule/private/bound_system.hpp>

#include <algorithm>

#include <weft/world/parameters/private/binder.hpp>

namespace weft::detail {

BoundSystem::BoundSystem(const ScheduleHost& host, const StagePlan& stage, const PlannedSystem& its_plan)
    : planned(its_plan),
      state(host.state.systems.obtain(planned.name, is_presentation(family_of(stage.stage)))),
      hold_(state.hold()),
      function_(planned.entry->callback.routine->call),
      callable_(planned.entry->callback.callable.get()),
      host_(host),
      stage_name_(stage.stage.name()),
      at_startup_(family_of(stage.stage) == Family::startup) {
    const Routine& routine = *planned.entry->callback.routine;
    if (routine.rows != nullptr) call_.rows = &host.queries.matches(*routine.rows);
    if (planned.entry->period != 1)
        turns_ = std::make_unique<Turns>(host, state, planned.entry->period, planned.entry->offset);
    shared_ = bind_all(routine);
    own_readers_ = readers_.size();
    for (const Callback& condition : planned.entry->conditions)
        conditions_.push_back({&condition, bind_all(*condition.routine), readers_.size()});
    add_task_buffers(1);
    call_.bound = task_buffers_.front()->bound.data();
    simple_ = conditions_.empty() && outputs_.empty() && readers_.empty() && locals_.empty() &&
              !planned.footprint.observes && !planned.parallel && turns_ == nullptr;
    fusible_ = planned.parallel && !planned.footprint.undeclared && turns_ == nullptr &&
               can_join(*call_.rows) &&
               std::ranges::all_of(routine.parameters, [](const Parameter& parameter) {
                   return parameter.source == Source::row || parameter.source == Source::resource;
               });
    holds_state_ = !state.presentation && !locals_.empty();
}

std::vector<void*> BoundSystem::bind_all(const Routine& routine) {
    std::vector<void*> bound;
    for (const Parameter& parameter : routine.parameters) {
        if (parameter.type != nullptr) host_.storage.meet(*parameter.type);
        if (parameter.source == Source::local) {
            const auto same = [&](const LocalSlot* slot) {
                return same_type(*slot->value.type(), *parameter.type);
            };
            locals_.push_back(&state.local(*parameter.type,
                                           static_cast<std::uint32_t>(std::ranges::count_if(locals_, same))));
            bound.push_back(&locals_.back()->value);
        } else if (parameter.source == Source::reader || parameter.source == Source::removals) {
            Channel& channel = host_.storage.channels[{parameter.type, parameter.source == Source::removals}];
            const auto ordinal =
                static_cast<std::uint32_t>(std::ranges::count(readers_, &channel, &Reader::channel));
            bound.push_back(readers_.emplace_back(&state.reader(channel, ordinal)));
        } else {
            void* source = host_.binder.bind(parameter);
            bound.push_back(turns_ != nullptr && source == &host_.state.time_slot ? &turns_->slot : source);
        }
        if (parameter.source != Source::writer) continue;
        Channel* channel = &host_.storage.channels[{parameter.type}];
        if (std::ranges::find(outputs_, channel) == outputs_.end()) outputs_.push_back(channel);
    }
    return bound;
}

// A system can ask its `Commands` what they hold, so each piece has its own, whichever task runs it.
void BoundSystem::split(std::size_t parts) {
    if (planned.parallel) add_task_buffers(takes_commands() ? most_pieces() : parts);
}

void BoundSystem::add_task_buffers(std::size_t count) {
    const std::span<const Parameter> parameters = planned.entry->callback.routine->parameters;
    while (task_buffers_.size() < count) {
        auto buffers = std::make_unique<TaskBuffers>();
        buffers->bound = shared_;
        for (const Channel* channel : outputs_)
            buffers->outboxes.emplace_back(host_.storage.memory, &channel->event_type());
        for (std::size_t position = 0; position < parameters.size(); ++position) {
            const Parameter& parameter = parameters[position];
            if (parameter.source == Source::commands) {
                if (buffers->commands == nullptr)
                    buffers->commands = make_owned<Commands>(host_.storage.memory, &host_.storage.memory);
                buffers->bound[position] = buffers->commands.get();
            } else if (parameter.source == Source::writer) {
                const auto output =
                    std::ranges::find(outputs_, &host_.storage.channels[{parameter.type}]) - outputs_.begin();
                buffers->bound[position] = buffers->outboxes.data() + output;
            }
        }
        task_buffers_.push_back(std::move(buffers));
    }
}

// A system that looks for changes has a tick to itself, so it misses nobody's writes but its own.
void BoundSystem::start_window(ChangeClock& clock) {
    if (!planned.footprint.observes) {
        call_.window = {0, clock.now};
    } else if (state.presentation) {
        next_look_ = state.last_look;
        call_.window = clock.look(next_look_);
    } else {
        call_.window = {state.last_run != 0 ? tick_of(state.last_run) | tick_fraction : 0, clock.advance()};
    }
}

void BoundSystem::end_window(ChangeClock& clock) const {
    if (planned.footprint.observes && !state.presentation) clock.advance();
}

bool BoundSystem::conditions_hold() {
    std::size_t asked = own_readers_;
    for (const Condition& condition : conditions_) {
        // A condition asks what has happened since it last asked, whether or not it loops over the events.
        for (; asked < condition.readers_end; ++asked)
            readers_[asked]->taken = readers_[asked]->channel->head();
        if ((*condition.callback)({.bound = condition.bound.data(), .window = call_.window})) continue;
        // The readers that had no turn stay where they were, and so will still learn what they have missed.
        for (std::size_t index = 0; index < readers_.size(); ++index) {
            if (index < own_readers_ || index >= asked) readers_[index]->taken = readers_[index]->position;
        }
        return false;
    }
    return true;
}

bool BoundSystem::open() {
    for (Reader* reader : readers_) reader->channel->open(*reader);
    if (holds_state_) ++host_.state.systems.locals_in_use;
    for (LocalSlot* slot : locals_) {
        if (slot->value.empty()) slot->value.push_default();
    }
    if (turns_ != nullptr && !turns_->advance()) {
        for (Reader* reader : readers_) reader->taken = reader->position;
        return false;
    }
    if (!conditions_hold()) return false;
    if (planned.footprint.observes && state.presentation) state.last_look = next_look_;
    if (planned.footprint.observes && !state.presentation) state.last_run = counter_of(call_.window.stamp);
    return true;
}

void BoundSystem::run(Share share) const {
    if (turns_ != nullptr && planned.footprint.alone && !planned.parallel) {
        // Nothing runs beside it, so the world itself can show its time.
        const Override own_time{host_.state.time_slot.value, turns_->slot.value};
        return static_cast<void>(function_(callable_, call_));
    }
    if (!planned.parallel) return static_cast<void>(function_(callable_, call_));
    Call call = call_;
    const bool buffer_per_piece = takes_commands();
    const Joining joining = buffer_per_piece ? Joining::forbidden : Joining::allowed;
    auto run_piece = [&](const Piece* piece, std::size_t number) {
        call.bound = task_buffers_[buffer_per_piece ? number : share.index]->bound.data();
        call.piece = piece;
        function_(callable_, call);
    };
    auto work = [&] {
        run_share(*call.rows, share, joining, &run_piece,
                  [](void* erased, const Piece* piece, std::size_t number) {
                      (*static_cast<decltype(run_piece)*>(erased))(piece, number);
                  });
    };
    // Even a single share is a task, so that what it may do does not depend on the executor.
    host_.queries.run_threaded(serial_executor(), 1, &work,
                               [](void* erased, std::size_t) { (*static_cast<decltype(work)*>(erased))(); });
}

void BoundSystem::run_piece(const Piece* piece) const {
    Call call = call_;
    call.piece = piece;
    function_(callable_, call);
}

void BoundSystem::close() {
    if (holds_state_) --host_.state.systems.locals_in_use;
    for (Reader* reader : readers_) reader->channel->close(*reader);
    FirstError error;
    for (const Reader* reader : readers_) error.attempt([&] { reader->channel->flush(); });
    error.rethrow();
}

void BoundSystem::send_events(bool keep) {
    if (outputs_.empty()) return;
    const Finally drop_the_rest{[&] {
        for (const std::unique_ptr<TaskBuffers>& buffers : task_buffers_) {
            for (Values& outbox : buffers->outboxes) outbox.clear();
        }
    }};
    for (std::size_t output = 0; keep && output < outputs_.size(); ++output) {
        for (const std::unique_ptr<TaskBuffers>& buffers : task_buffers_)
            outputs_[output]->send_all(buffers->outboxes[output]);
    }
}

bool BoundSystem::has_commands() const {
    return std::ranges::any_of(task_buffers_, [](const std::unique_ptr<TaskBuffers>& buffers) {
        return !buffers->commands->empty();
    });
}

void BoundSystem::apply_commands(FirstError& error) noexcept {
    for (const std::unique_ptr<TaskBuffers>& buffers : task_buffers_)
        error.attempt([&] { buffers->commands->apply(*host_.commands.world); });
}

void BoundSystem::drop_commands() noexcept {
    for (const std::unique_ptr<TaskBuffers>& buffers : task_buffers_) buffers->commands->clear();
}

void BoundSystem::check_resources() const {
    if (call_.rows != nullptr)
        refuse_resources_as_components(*call_.rows, join({"System '", planned.name, "'"}));
}

void BoundSystem::inherit() const noexcept {
    for (const std::string& name : planned.former_names) {
        SystemState* former = host_.state.systems.find(name, state.presentation);
        if (former == nullptr) continue;
        if (state.is_blank() && !former->is_blank()) state.take_over(*former);
        former->reset();
    }
    // The user did not ask for the legacy names. So they never take state from a system of another schedule,
    // and never drop state that they do not take over.
    const bool keeps_state =
        planned.footprint.observes || !locals_.empty() || !readers_.empty() || turns_ != nullptr;
    for (const std::string& name : planned.legacy_names) {
        SystemState* former = host_.state.systems.find(name, state.presentation);
        if (former == nullptr || former->is_held() || !keeps_state || !state.is_blank()) continue;
        state.take_over(*former);
        former->reset();
    }
}

void BoundSystem::claim_readers() const noexcept {
    const bool is_over = at_startup_ && host_.state.time.started;
    const bool reads = planned.entry->runs() && !is_over;
    for (Reader* reader : readers_) {
        reader->claim = reads ? Reader::Claim::enabled : Reader::Claim::disabled;
        if (state.presentation) continue;
        if (reads && !std::exchange(reader->placed, true)) reader->position = reader->channel->tail();
        // A startup system will not read again. If its position were saved, it would hold events back after a
        // load, until that world met its schedule.
        if (is_over) reader->placed = false;
    }
}

bool BoundSystem::shares_state_with(const BoundSystem& other) const {
    const auto overlap = [](const auto& a, const auto& b) {
        return std::ranges::find_first_of(a, b) != a.end();
    };
    return &state == &other.state && ((planned.footprint.observes && other.planned.footprint.observes) ||
                                      (turns_ != nullptr && other.turns_ != nullptr) ||
                                      overlap(locals_, other.locals_) || overlap(readers_, other.readers_));
}

}  // namespace weft::detail
