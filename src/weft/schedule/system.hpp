#pragma once

// The handle through which a system is named, ordered and switched once it has been added. It does not keep
// its schedule alive, and notices when that has gone.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <weft/world/parameters/detail/untyped_function.hpp>

namespace weft {
namespace detail {
class Roster;
struct SystemEntry;
}  // namespace detail

/// A handle to a system in a schedule, for chaining: `schedule.add<move>(stage).after("steer").parallel()`.
/// Changes take effect at the schedule's next call; `enable`, `disable` and `remove` at its next stage.
/// Using the handle after the schedule has gone is an error.
class System {
public:
    /// Another handle to the same system.
    System(const System& other);
    /// Refers to the other's system.
    System& operator=(const System& other);
    /// The system stays in its schedule.
    ~System();

    /// Names the system. What it keeps in a world, and in saves, goes by this name.
    System name(std::string_view name) const;
    /// Its name, with the suffix that tells it from earlier systems of the same name.
    [[nodiscard]] std::string name() const;
    /// A name that older saves use for the system, which takes over what they keep under it. No other system
    /// may have or claim that name.
    System formerly(std::string_view name) const;
    /// Adds it to a group, which `before`, `after`, `Schedule::enable` and `Schedule::disable` can name.
    System group(std::string_view name) const;

    /// Among systems that `before` and `after` leave free, a higher priority runs first. The default is 0.
    System priority(int priority) const;
    /// Runs it before the systems of its stage that have this name or group.
    System before(std::string_view name) const;
    /// Runs it before another system of its stage.
    System before(const System& other) const;
    /// Runs it after the systems of its stage that have this name or group.
    System after(std::string_view name) const;
    /// Runs it after another system of its stage.
    System after(const System& other) const;
    /// Applies the commands that the stage has queued so far, before it runs.
    System sync_before() const;

    /// Runs it only when `condition` returns true. That takes the read-only parameters of a system, such as
    /// `Res<const T>`, and is called on the calling thread. Several conditions must all hold.
    template <class F>
    System run_if(F condition) const {
        return add_condition(detail::make_callback<detail::Use::condition>(std::move(condition)));
    }

    /// The same for an untyped `condition(const UntypedContext&)`, whose access list may only read.
    template <class F>
    System run_if(const AccessList& access, F condition) const {
        return add_condition(detail::make_untyped_callback(
            "run_if()", access, detail::erase_function<detail::Use::condition>(std::move(condition))));
    }

    /// Runs it only when `Time::tick % n == offset`. Its `Time::delta` is then the time since its last turn,
    /// and events wait for it.
    System every(std::uint64_t n, std::uint64_t offset = 0) const;

    /// Keeps it on the calling thread, in order with others of its kind, because it touches globals or an
    /// outside library. A typed callable with captured state stays there anyway.
    System main_thread() const;
    /// Splits the entities of a per-entity system among threads. A signature that could race is an error.
    System parallel() const;

    /// Lets it run again.
    System enable() const;
    /// Stops it running. Events do not wait for it meanwhile.
    System disable() const;
    /// Whether it is enabled and has not been removed.
    [[nodiscard]] bool enabled() const;
    /// Takes it out of the schedule for good, with what it keeps in worlds.
    void remove() const;

private:
    friend class Schedule;
    System(const std::shared_ptr<detail::Roster>& roster, std::shared_ptr<detail::SystemEntry> entry);

    [[nodiscard]] detail::Roster& roster() const;
    [[nodiscard]] detail::SystemEntry& edit() const;
    System order_by(const System& other, bool before) const;
    System add_condition(detail::Callback condition) const;

    std::weak_ptr<detail::Roster> roster_;
    std::shared_ptr<detail::SystemEntry> entry_;
};

}  // namespace weft
