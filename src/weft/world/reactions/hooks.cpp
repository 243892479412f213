// Connecting and disconnecting handlers, which is safe at any moment, and calling them. A handler that is
// disconnected during a run is only flagged, and is destroyed once the outermost run has ended.

#include <weft/world/reactions/private/hooks.hpp>

#include <algorithm>
#include <string>

#include <weft/storage/detail/misuse.hpp>
#include <weft/storage/memory/private/small_vector.hpp>

namespace weft {
namespace detail {
namespace {

constexpr std::size_t deepest_nesting = 200;

bool is_about_components(HookKind kind) {
    return kind <= HookKind::validate;
}

// The first type of state that the parameter could change, if any.
const TypeInfo* written_state(const Parameter& parameter) {
    if (!parameter.writes) return nullptr;
    if (parameter.source == Source::link_data) return parameter.type;
    if (parameter.type != nullptr) return parameter.type->traits.transient ? nullptr : parameter.type;
    for (const Term& term : parameter.query != nullptr ? parameter.query->terms : std::span<const Term>{}) {
        if (term.access == Access::write && !term.type->traits.transient) return term.type;
    }
    return nullptr;
}

void refuse_changes_of_state(const Resources* app, const TypeInfo& type, const Routine& routine) {
    for (const Parameter& parameter : routine.parameters) {
        const TypeInfo* state = written_state(parameter);
        if (state == nullptr || (parameter.source == Source::resource && app != nullptr && app->find(*state)))
            continue;
        fail({"A hook on the transient type ", type.name, " may not change state, but this one can write ",
              state->name, ". Take it as const",
              parameter.source != Source::link_data ? ", or make it transient too." : "."});
    }
}

}  // namespace

Hooks::Hooks(Storage& storage)
    : storage_(storage),
      by_type_(storage.memory),
      calls_(&storage.memory),
      matchers_(&storage.memory),
      earlier_matches_(&storage.memory) {}

Hooks::~Hooks() {
    // A handler may own subscriptions to others, which must find nothing left to do.
    for (const Owned<Lists>& lists : by_type_.all()) {
        for (const auto& list : *lists) {
            for (const std::shared_ptr<Handler>& handler : list) handler->connected = false;
        }
    }
}

void Hooks::require_no_task() const {
    if (storage_.threaded) refuse_in_task("A hook or handler was connected", "Connect it before the loop.");
}

Subscription Hooks::connect(HookKind kind, const TypeInfo& type, Callback callback, Binder& binder) {
    require_no_task();
    if (is_about_components(kind) && excludes_component(link_traits_of(type)))
        fail({type.name, " is a kind of link, not a component. Its hooks are on_link() and on_unlink()."});
    return Subscription{add_handler(kind, type, std::move(callback), binder)};
}

Subscription Hooks::connect(HookKind kind, const QuerySpec& filters, Callback callback, Binder& binder) {
    require_no_task();
    MatchFilter filter{storage_, kind == HookKind::match ? "on_match" : "on_unmatch", filters};
    // A filter on a transient type makes it a hook on that type, which may not change state.
    const TypeInfo* type = filter.checks().front().store->type;
    for (const MatchFilter::Check& check : filter.checks()) {
        if (check.store->type->traits.transient) type = check.store->type;
    }
    reserve_one(matchers_);
    const std::shared_ptr<Handler> handler = add_handler(kind, *type, std::move(callback), binder);
    handler->filter = std::move(filter);
    matchers_.push_back(handler.get());
    count_filter(*handler, true);
    return Subscription{handler};
}

void Hooks::count_filter(const Handler& handler, bool connected) noexcept {
    for (const MatchFilter::Check& check : handler.filter.checks()) {
        Store& store = *check.store;
        store.match_hooks = connected ? store.match_hooks + 1 : store.match_hooks - 1;
        storage_.update_watch(store);
    }
}

std::shared_ptr<Handler> Hooks::add_handler(HookKind kind, const TypeInfo& type, Callback callback,
                                            Binder& binder) {
    const Routine& routine = *callback.routine;
    if (is_about_components(kind)) {
        storage_.store(type);
        if (type.traits.transient) refuse_changes_of_state(storage_.resources.shared, type, routine);
    }
    auto handler =
        std::make_shared<Handler>(Handler{this, &type, kind, ++connections_, std::move(callback), {}});
    for (const Parameter& parameter : routine.parameters) handler->bound.push_back(binder.bind(parameter));
    HandlerList& list = by_type_.obtain(type)[static_cast<std::size_t>(kind)];
    make_room(handlers_ + 1);
    handler->position = list.insert(list.end(), handler);
    ++handlers_;
    update_watch(type);
    return handler;
}

void Hooks::make_room(std::size_t handlers) {
    if (calls_.capacity() - calls_.size() < handlers)
        calls_.reserve(grown(calls_.capacity(), calls_.size() + handlers));
}

void Hooks::update_watch(const TypeInfo& type) noexcept {
    Store* store = storage_.find_store(type);
    if (store == nullptr) return;
    store->hooked = has(HookKind::add, type) || has(HookKind::set, type) || has(HookKind::remove, type) ||
                    has(HookKind::validate, type);
    storage_.update_watch(*store);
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
        const std::shared_ptr<Handler> dead = *first_dead_->position;
        first_dead_ = dead->next_dead;
        (*by_type_.find(*dead->type))[static_cast<std::size_t>(dead->kind)].erase(dead->position);
        --handlers_;
        update_watch(*dead->type);
        if (!dead->filter.checks().empty()) std::erase(matchers_, dead.get());
        count_filter(*dead, false);
    }
}

void Hooks::prepare_run() {
    if (storage_.threaded) {
        refuse_in_task("The world was changed, or a signal emitted,",
                       "Write only what the loop hands out, and use Commands for the rest.");
    }
    // After a refusal, the remaining handlers of each outer run are still called. `too_deep_` refuses those
    // at once: if each could nest to the limit again, two handlers would make 2^200 calls.
    if (depth_ == deepest_nesting || too_deep_) {
        too_deep_ = true;
        fail({"Hooks and signals are nested ", std::to_string(deepest_nesting),
              " deep. Look for a hook that sets what it watches, or a handler that emits its own signal."});
    }
    make_room(handlers_);
}

void Hooks::emit(const TypeInfo& type, const void* signal) {
    if (!has(HookKind::signal, type)) return;
    HookRun run{*this, HookRun::unlocked};
    // Handlers get it as const.
    run.add(HookKind::signal, type, {}, const_cast<void*>(signal));
    run.finish();
}

std::optional<std::string> Hooks::find_refusal(const TypeInfo& type, Entity entity, void* value,
                                               Binder* seen) {
    if (!has(HookKind::validate, type)) return std::nullopt;
    HookRun run{*this};
    std::string reason;
    for (const std::shared_ptr<Handler>& rule : at(HookKind::validate, type)) {
        SmallVector<void*> rebound{storage_.memory};
        if (seen != nullptr) {
            for (const Parameter& parameter : rule->callback.routine->parameters)
                rebound.push(seen->bind(parameter));
        }
        if (!run.call({rule.get(), entity, {}, value, nullptr}, &reason,
                      seen != nullptr ? rebound.all().data() : nullptr))
            return join({"a rule refused the value of ", type.name, reason.empty() ? "." : ": ", reason});
    }
    return std::nullopt;
}

HookRun::HookRun(Hooks& hooks, Locking locking)
    : hooks_(hooks), first_(hooks.calls_.size()), last_connection_(hooks.connections_) {
    hooks.prepare_run();
    if (locking == locked) lock_ = Lock{hooks.storage_};
    ++hooks.depth_;
}

HookRun::~HookRun() {
    hooks_.calls_.resize(first_);
    if (has_notes_) hooks_.earlier_matches_.clear();
    if (--hooks_.depth_ == 0) hooks_.too_deep_ = false;
    if (hooks_.first_dead_ != nullptr) hooks_.sweep();
}

void HookRun::add_all(HookKind kind, const TypeInfo& type, HookCall due) noexcept {
    for (const std::shared_ptr<Handler>& handler : hooks_.at(kind, type)) {
        due.handler = handler.get();
        hooks_.calls_.push_back(due);
    }
}

void HookRun::add(HookKind kind, const TypeInfo& type, Entity entity, void* first, void* second) noexcept {
    add_all(kind, type, {nullptr, entity, {}, first, second});
}

void HookRun::add_link(HookKind kind, const TypeInfo& link_kind, Entity source, Entity target) noexcept {
    add_all(kind, link_kind, {nullptr, source, target, nullptr, nullptr});
}

bool HookRun::call(HookCall due, std::string* refusal, void* const* bound) {
    const Handler& handler = *due.handler;
    if (!handler.connected) return true;
    const TypeInfo& type = *handler.type;
    if (handler.kind != HookKind::signal && ignores(type)) return true;
    Storage& storage = hooks_.storage_;
    if (due.target) {
        due.first = &due.target;
    } else if (type.size == 0) {
        due.first = due.second = type.tag;
    }
    void* const leading[] = {&due.entity, due.first, due.second};
    const bool signal = handler.kind == HookKind::signal;
    const Override hooked{storage.hooked_type, signal ? storage.hooked_type : type.name};
    const bool transient = is_about_components(handler.kind) && type.traits.transient;
    const Override restriction{storage.deferred->transient_hook, transient ? type.name : std::string_view{}};
    const Finally announce_commands{[&] { storage.deferred->announce(); }};
    // Like its commands, what a hook has sent counts even if it then throws.
    bool verdict = true;
    FirstError thrown;
    thrown.attempt([&] {
        const Call call{.bound = bound != nullptr ? bound : handler.bound.data(),
                        .window = {0, storage.clock.now},
                        .leading = leading,
                        .refusal = refusal};
        const ResourceHold hold{signal ? handler.callback.routine->parameters : std::span<const Parameter>{},
                                call};
        verdict = handler.callback(call);
    });
    thrown.attempt([&] { flush_writers(storage.channels, *handler.callback.routine); });
    thrown.rethrow();
    return verdict;
}

void HookRun::call_added() noexcept {
    Vector<HookCall>& calls = hooks_.calls_;
    if (calls.size() == first_) return;
    std::ranges::sort(std::span{calls}.subspan(first_), {},
                      [](const HookCall& due) { return due.handler->order; });
    // By index, since an inner run may move them.
    for (std::size_t index = first_; index < calls.size(); ++index) {
        error.attempt([&] { call(calls[index], nullptr); });
        if (hooks_.depth_ == 1) hooks_.too_deep_ = false;
    }
    calls.resize(first_);
}

void HookRun::finish() {
    call_added();
    if (std::exchange(has_notes_, false)) hooks_.earlier_matches_.clear();
    error.attempt([&] {
        lock_.release();
        hooks_.storage_.settle_if_free();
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
