#include <weft/world/private/hooks.hpp>

#include <algorithm>
#include <string>

#include <weft/world/private/binding.hpp>
#include <weft/world/private/core.hpp>

namespace weft {
namespace detail {
namespace {

constexpr std::size_t deepest_nesting = 200;

bool is_about_components(Moment moment) {
    return moment <= Moment::validate;
}

// The first type of state that the parameter could change, if any.
const TypeInfo* written_state(const Parameter& parameter) {
    if (!parameter.writes) return nullptr;
    if (parameter.type != nullptr) return parameter.type->traits.transient ? nullptr : parameter.type;
    for (const Term& term : parameter.query != nullptr ? parameter.query->terms : std::span<const Term>{}) {
        if (term.access == Access::write && !term.type->traits.transient) return term.type;
    }
    return nullptr;
}

void refuse_changes_of_state(const Core& core, const TypeInfo& type, const Routine& routine) {
    for (const Parameter& parameter : routine.parameters) {
        const TypeInfo* state = written_state(parameter);
        const Resources* app = core.resources.shared;
        if (state == nullptr || (parameter.source == Source::resource && app != nullptr && app->find(*state)))
            continue;
        fail({"A hook on the transient type ", type.name, " may not change state, but this one can write ",
              state->name, ". Take it as const, or make it transient too."});
    }
}

}  // namespace

Hooks::Hooks(Core& core) : core_(core), by_type_(core.memory), firings_(&core.memory) {}

Hooks::~Hooks() {
    // A handler may own subscriptions to others, which must find nothing left to do.
    for (const Owned<Lists>& lists : by_type_.all()) {
        for (const auto& list : *lists) {
            for (const std::shared_ptr<Handler>& handler : list) handler->connected = false;
        }
    }
}

Subscription Hooks::connect(Moment moment, const TypeInfo& type, Callback callback) {
    if (core_.threaded) refuse_in_task("A hook or handler was connected", "Connect it before the loop.");
    const Routine& routine = *callback.routine;
    if (is_about_components(moment)) {
        core_.store(type);
        if (type.traits.transient) refuse_changes_of_state(core_, type, routine);
    }
    auto handler =
        std::make_shared<Handler>(Handler{this, &type, moment, ++connections_, std::move(callback), {}});
    for (const Parameter& parameter : routine.parameters) handler->bound.push_back(bind(core_, parameter));
    HandlerList& list = by_type_.obtain(type)[static_cast<std::size_t>(moment)];
    make_room(handlers_ + 1);
    handler->place = list.insert(list.end(), handler);
    ++handlers_;
    update_watch(type);
    return Subscription{handler};
}

void Hooks::make_room(std::size_t handlers) {
    if (firings_.capacity() - firings_.size() < handlers)
        firings_.reserve(grown(firings_.capacity(), firings_.size() + handlers));
}

void Hooks::update_watch(const TypeInfo& type) noexcept {
    Store* store = core_.find_store(type);
    if (store == nullptr) return;
    bool watched = type.traits.tracked || core_.names.follows(*store);
    for (const Moment moment : {Moment::add, Moment::set, Moment::remove, Moment::validate}) {
        watched = watched || !at(moment, type).empty();
    }
    core_.set_watched(*store, watched);
}

void Hooks::disconnect(Handler& handler) noexcept {
    handler.connected = false;
    handler.next_dead = std::exchange(first_dead_, &handler);
    sweep();
}

void Hooks::sweep() noexcept {
    if (depth_ != 0) return;
    // Destroying a handler runs the user's destructors, which may connect and disconnect others.
    const Override sweeping{depth_, std::size_t{1}};
    while (first_dead_ != nullptr) {
        const std::shared_ptr<Handler> dead = *first_dead_->place;
        first_dead_ = dead->next_dead;
        (*by_type_.find(*dead->type))[static_cast<std::size_t>(dead->moment)].erase(dead->place);
        --handlers_;
        update_watch(*dead->type);
    }
}

void Hooks::prepare_round() {
    if (core_.threaded) {
        refuse_in_task("The world was changed, or a signal emitted,",
                       "Write only what the loop hands out, and use Commands for the rest.");
    }
    // The remaining handlers of each outer round still run. Were each to dive anew, two would take 2^200
    // calls.
    if (depth_ == deepest_nesting || too_deep_) {
        too_deep_ = true;
        fail({"Hooks and signals are nested ", std::to_string(deepest_nesting),
              " deep. Look for a hook that sets what it watches, or a handler that emits its own signal."});
    }
    make_room(handlers_);
}

Round::Round(Core& core, Locking locking) : core_(core), first_(core.hooks.firings_.size()) {
    core.hooks.prepare_round();
    if (locking == locked) lock_ = Lock{core};
    ++core.hooks.depth_;
}

Round::~Round() {
    core_.hooks.firings_.resize(first_);
    if (--core_.hooks.depth_ == 0) core_.hooks.too_deep_ = false;
    if (core_.hooks.first_dead_ != nullptr) core_.hooks.sweep();
}

void Round::note_all(Moment moment, const TypeInfo& type, Firing firing) noexcept {
    for (const std::shared_ptr<Handler>& handler : core_.hooks.at(moment, type)) {
        firing.handler = handler.get();
        core_.hooks.firings_.push_back(firing);
    }
}

void Round::note(Moment moment, const TypeInfo& type, Entity entity, void* first, void* second) noexcept {
    note_all(moment, type, {nullptr, entity, {}, first, second});
}

void Round::note_link(Moment moment, const TypeInfo& kind, Entity source, Entity target) noexcept {
    note_all(moment, kind, {nullptr, source, target, nullptr, nullptr});
}

bool Round::call(Firing firing, std::string* refusal, void* const* bound) {
    const Handler& handler = *firing.handler;
    if (!handler.connected) return true;
    const TypeInfo& type = *handler.type;
    if (firing.target) {
        firing.first = &firing.target;
    } else if (type.size == 0) {
        firing.first = firing.second = type.tag;
    }
    void* const leading[] = {&firing.entity, firing.first, firing.second};
    const bool signal = handler.moment == Moment::signal;
    const Override hooked{core_.hooked_type, signal ? core_.hooked_type : type.name};
    const bool transient = is_about_components(handler.moment) && type.traits.transient;
    const auto restriction = core_.queue.restrict_to_transient(transient ? &type : nullptr);
    const Finally note_commands{[&] { core_.queue.note(); }};
    // Like its commands, what a hook has sent counts even if it then throws.
    bool verdict = true;
    FirstError thrown;
    thrown.attempt([&] {
        const Call call{.bound = bound != nullptr ? bound : handler.bound.data(),
                        .window = {0, core_.clock.now},
                        .leading = leading,
                        .refusal = refusal};
        const ResourceHold hold{signal ? handler.callback.routine->parameters : std::span<const Parameter>{},
                                call};
        verdict = handler.callback(call);
    });
    thrown.attempt([&] { flush_writers(core_, *handler.callback.routine); });
    thrown.rethrow();
    return verdict;
}

void Round::fire() noexcept {
    Vector<Firing>& firings = core_.hooks.firings_;
    if (firings.size() == first_) return;
    std::ranges::sort(std::span{firings}.subspan(first_), {},
                      [](const Firing& firing) { return firing.handler->order; });
    // By index, since an inner round may move them.
    for (std::size_t index = first_; index < firings.size(); ++index) {
        error.attempt([&] { call(firings[index], nullptr); });
        if (core_.hooks.depth_ == 1) core_.hooks.too_deep_ = false;
    }
    firings.resize(first_);
}

bool Round::accepts(const TypeInfo& type, Entity entity, void* value, std::string& refusal, Core& seen) {
    Few<void*> bound{core_.memory};
    for (const std::shared_ptr<Handler>& rule : core_.hooks.at(Moment::validate, type)) {
        bound.clear();
        if (&seen != &core_) {
            for (const Parameter& parameter : rule->callback.routine->parameters)
                bound.push(bind(seen, parameter));
        }
        if (!call({rule.get(), entity, {}, value, nullptr}, &refusal,
                  bound.empty() ? nullptr : bound.all().data()))
            return false;
    }
    return true;
}

void Round::finish() {
    fire();
    error.attempt([&] {
        lock_.release();
        core_.settle_if_free();
    });
    error.rethrow();
}

}  // namespace detail

Subscription& Subscription::operator=(Subscription&& other) noexcept {
    if (this != &other) {
        disconnect();
        handler_ = std::move(other.handler_);
    }
    return *this;
}

Subscription::~Subscription() {
    disconnect();
}

void Subscription::disconnect() noexcept {
    const std::shared_ptr<detail::Handler> handler = std::exchange(handler_, {}).lock();
    if (handler != nullptr && handler->connected) handler->owner->disconnect(*handler);
}

}  // namespace weft
