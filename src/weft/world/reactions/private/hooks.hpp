#pragma once

// The hooks, rules and signal handlers of a world, and the calling of them. An operation gathers the calls
// that it owes in a `HookRun`, which locks the world, makes the calls in order of connecting, keeps the first
// exception, and at the end lets the commands that they queued apply.

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft/world/reactions/detail/hook_kind.hpp>
#include <weft/world/reactions/private/match_filter.hpp>
#include <weft/world/reactions/subscription.hpp>
#include <weft/world/routines/detail/routine.hpp>

namespace weft::detail {

class Hooks;
struct Handler;

using HandlerList = std::list<std::shared_ptr<Handler>>;

/// A connected hook, rule or signal handler.
struct Handler {
    Hooks* owner;
    const TypeInfo* type;
    HookKind kind;
    std::uint64_t order;
    Callback callback;
    std::vector<void*> bound;
    bool connected = true;
    /// Where it is in its list, so that removing it takes constant time.
    HandlerList::iterator position{};
    /// The next of those that are disconnected and wait to be swept.
    Handler* next_dead = nullptr;
    /// For `on_match` and `on_unmatch`, whose `type` is the first of the filter's, or a transient one.
    MatchFilter filter{};
};

/// One call of a handler that is due.
struct HookCall {
    Handler* handler;
    Entity entity;
    Entity target;
    void* first;
    void* second;
};

/// A world's handlers, by type and kind.
class Hooks {
public:
    explicit Hooks(Storage& storage);
    ~Hooks();

    [[nodiscard]] Subscription connect(HookKind kind, const TypeInfo& type, Callback callback,
                                       Binder& binder);
    [[nodiscard]] Subscription connect(HookKind kind, const QuerySpec& filters, Callback callback,
                                       Binder& binder);
    void disconnect(Handler& handler) noexcept;
    /// Makes sure that starting a `HookRun` cannot fail.
    void prepare_run();

    /// Calls the handlers of a signal.
    void emit(const TypeInfo& type, const void* signal);
    /// Says why a rule refuses the value, if one does. With `seen`, the rules get their parameters from that
    /// world instead of their own, as they do during a load.
    [[nodiscard]] std::optional<std::string> find_refusal(const TypeInfo& type, Entity entity, void* value,
                                                          Binder* seen = nullptr);

    [[nodiscard]] bool has(HookKind kind, const TypeInfo& type) const { return !at(kind, type).empty(); }
    [[nodiscard]] bool watches_links(const TypeInfo& kind) const {
        return handlers_ != 0 && (has(HookKind::link, kind) || has(HookKind::unlink, kind));
    }
    [[nodiscard]] bool watches_matches() const { return !matchers_.empty(); }
    /// In order of connecting. Some may be disconnected, while a run is under way.
    [[nodiscard]] const HandlerList& at(HookKind kind, const TypeInfo& type) const {
        const Lists* lists = by_type_.find(type);
        return lists != nullptr ? (*lists)[static_cast<std::size_t>(kind)] : no_handlers_;
    }

    /// Whether entities are only changing worlds. Then no rule or hook runs, and no removal is recorded,
    /// except for transient types, whose values do end.
    bool relocating = false;

private:
    friend class HookRun;
    friend class Validator;
    using Lists = std::array<HandlerList, static_cast<std::size_t>(HookKind::signal) + 1>;

    /// An entity that matched a hook's filter before the present change.
    struct EarlierMatch {
        Entity entity;
        /// That of the hook.
        std::uint64_t order;
        /// Whether `on_unmatch` has been called for it.
        bool ended = false;
    };

    void require_no_task() const;
    std::shared_ptr<Handler> add_handler(HookKind kind, const TypeInfo& type, Callback callback,
                                         Binder& binder);
    void count_filter(const Handler& handler, bool connected) noexcept;
    void make_room(std::size_t handlers);
    void update_watch(const TypeInfo& type) noexcept;
    /// Destroys the disconnected handlers, unless a run is under way.
    void sweep() noexcept;

    Storage& storage_;
    TypeTable<Lists> by_type_;
    const HandlerList no_handlers_{};
    /// The calls of the runs that are under way, the innermost last. A run adds each handler at most once
    /// before it makes its calls, so with room for one call of each, adding cannot fail.
    Vector<HookCall> calls_;
    /// The hooks of `on_match` and `on_unmatch`.
    Vector<Handler*> matchers_;
    /// Sorted. Structural changes do not nest, so only one run at a time has any.
    Vector<EarlierMatch> earlier_matches_;
    std::size_t handlers_ = 0;
    std::uint64_t connections_ = 0;
    std::size_t depth_ = 0;
    Handler* first_dead_ = nullptr;
    /// Whether runs nested too deeply, and have not all ended since.
    bool too_deep_ = false;
};

/// The hooks of one operation. They all run even if some throw, with the world locked. Only its start can
/// fail, so start it before the operation changes anything.
class HookRun {
public:
    /// Handlers of signals may change the world, so their run does not lock it.
    enum Locking : std::uint8_t { locked, unlocked };

    explicit HookRun(Hooks& hooks, Locking locking = locked);
    HookRun(const HookRun&) = delete;
    HookRun& operator=(const HookRun&) = delete;
    ~HookRun();

    /// Adds the calls for one value. `second` is the new value of a `set`, whose `first` is the old.
    void add(HookKind kind, const TypeInfo& type, Entity entity, void* first,
             void* second = nullptr) noexcept;
    /// Adds the calls for one link.
    void add_link(HookKind kind, const TypeInfo& link_kind, Entity source, Entity target) noexcept;

    // A change to living entities first notes what they match, which may fail. It then adds the calls of
    // `on_unmatch` that its losses will cause, and once it is made those of both kinds that remain. A new
    // entity takes only the last step, and a dying one only `add_last_unmatches`.
    void note_matches(std::span<const Entity> entities) {
        if (hooks_.watches_matches()) note_all_matches(entities);
    }
    void add_coming_unmatches(Entity entity, const ComingChange& change) noexcept;
    void add_match_changes(Entity entity) noexcept;
    void add_last_unmatches(Entity entity) noexcept;

    /// Makes the calls added so far, in order of connecting.
    void call_added() noexcept;

    /// Ends the run: applies the hooks' commands if no loop is running, and throws the first error.
    void finish();

    /// Whether changes to values of the type go unnoticed.
    [[nodiscard]] bool ignores(const TypeInfo& type) const {
        return hooks_.relocating && !type.traits.transient;
    }

    FirstError error;

private:
    friend Hooks;

    void note_all_matches(std::span<const Entity> entities);
    [[nodiscard]] Hooks::EarlierMatch* find_earlier_match(Entity entity, const Handler& handler) const;
    void add_all(HookKind kind, const TypeInfo& type, HookCall due) noexcept;
    bool call(HookCall due, std::string* refusal, void* const* bound = nullptr);

    Hooks& hooks_;
    Lock lock_;
    /// Where its calls start among those of all runs.
    std::size_t first_;
    /// A hook that is connected later knows nothing of how things stood before this change.
    std::uint64_t last_connection_;
    bool has_notes_ = false;
};

}  // namespace weft::detail
