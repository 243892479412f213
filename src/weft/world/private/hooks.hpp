#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include <weft/world/routine.hpp>
#include <weft/world/subscription.hpp>

namespace weft::detail {

struct Core;
class Hooks;
struct Handler;

using HandlerList = std::list<std::shared_ptr<Handler>>;

/// A connected hook, rule or signal handler.
struct Handler {
    Hooks* owner;
    const TypeInfo* type;
    Moment moment;
    std::uint64_t order;
    Callback callback;
    std::vector<void*> bound;
    bool connected = true;
    HandlerList::iterator place{};
    /// The next of those that are disconnected and wait to be swept.
    Handler* next_dead = nullptr;
};

/// One call of a handler that is due.
struct Firing {
    Handler* handler;
    Entity entity;
    Entity target;
    void* first;
    void* second;
};

/// A world's handlers, by type and moment.
class Hooks {
public:
    explicit Hooks(Core& core);
    ~Hooks();

    [[nodiscard]] Subscription connect(Moment moment, const TypeInfo& type, Callback callback);
    void disconnect(Handler& handler) noexcept;
    /// Makes sure that starting a `Round` cannot fail.
    void prepare_round();

    /// In order of connecting. Some may be disconnected, while a round is running.
    [[nodiscard]] const HandlerList& at(Moment moment, const TypeInfo& type) const {
        const Lists* lists = by_type_.find(type);
        return lists != nullptr ? (*lists)[static_cast<std::size_t>(moment)] : no_handlers_;
    }

private:
    friend class Round;
    friend class Validator;
    using Lists = std::array<HandlerList, static_cast<std::size_t>(Moment::signal) + 1>;

    void make_room(std::size_t handlers);
    void update_watch(const TypeInfo& type) noexcept;
    /// Destroys the disconnected handlers, unless a round is running.
    void sweep() noexcept;

    Core& core_;
    TypeTable<Lists> by_type_;
    const HandlerList no_handlers_{};
    /// The calls of the running rounds, the innermost last. A round notes each handler at most once before
    /// it fires, so with room for one call of each, noting cannot fail.
    Vector<Firing> firings_;
    std::size_t handlers_ = 0;
    std::uint64_t connections_ = 0;
    std::size_t depth_ = 0;
    Handler* first_dead_ = nullptr;
    /// Whether rounds nested too deeply, and have not all ended since.
    bool too_deep_ = false;
};

/// The hooks of one operation. They all run even if some throw, with the world locked. Only its start can
/// fail, so start it before the operation changes anything.
class Round {
public:
    /// Handlers of signals may change the world, so their round does not lock it.
    enum Locking : std::uint8_t { locked, unlocked };

    explicit Round(Core& core, Locking locking = locked);
    Round(const Round&) = delete;
    Round& operator=(const Round&) = delete;
    ~Round();

    /// Notes the calls for one value. `second` is the new value of a `set`, whose `first` is the old.
    void note(Moment moment, const TypeInfo& type, Entity entity, void* first,
              void* second = nullptr) noexcept;
    /// Notes the calls for one link.
    void note_link(Moment moment, const TypeInfo& kind, Entity source, Entity target) noexcept;
    /// Makes the calls noted so far, in order of connecting.
    void fire() noexcept;

    /// Returns whether every rule accepts the value, and otherwise the reason, if one was given. The rules'
    /// parameters come from `seen`, which during a load is the preview of the loaded world.
    [[nodiscard]] bool accepts(const TypeInfo& type, Entity entity, void* value, std::string& refusal,
                               Core& seen);

    /// Ends the round: applies the hooks' commands if no loop is running, and throws the first error.
    void finish();

    FirstError error;

private:
    void note_all(Moment moment, const TypeInfo& type, Firing firing) noexcept;
    bool call(Firing firing, std::string* refusal, void* const* bound = nullptr);

    Core& core_;
    Lock lock_;
    /// Where its calls start among those of all rounds.
    std::size_t first_;
};

}  // namespace weft::detail
