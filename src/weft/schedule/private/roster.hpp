#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/executor.hpp>
#include <weft/schedule/module.hpp>
#include <weft/schedule/profiler.hpp>
#include <weft/schedule/stage.hpp>
#include <weft/world/routine.hpp>

namespace weft::detail {

struct Plan;

/// A `before` or `after`, of a name or else of the system at an index.
struct Constraint {
    bool before = false;
    std::string name;
    std::size_t index = 0;
};

/// All that the user has said about a system. It stays when the system is removed, so that no later system
/// takes over its name or position.
struct SystemEntry {
    SystemEntry(const Stage& its_stage, Callback its_callback)
        : stage(its_stage), callback(std::move(its_callback)) {}

    [[nodiscard]] bool runs() const { return enabled && !removed; }
    /// Whether it has this name, with or without its suffix, or is in this group.
    [[nodiscard]] bool answers_to(std::string_view called) const;
    [[nodiscard]] bool was_named(std::string_view called) const;

    Stage stage;
    Callback callback;
    std::list<Callback> conditions;
    std::string given_name;
    /// Different from every other system's.
    std::string name;
    std::vector<std::string> former_names;
    std::vector<std::string> groups;
    std::vector<Constraint> constraints;
    int priority = 0;
    bool sync_before = false;
    bool main_thread = false;
    bool parallel = false;
    bool enabled = true;
    bool removed = false;

    double seconds = 0;
    double total_seconds = 0;
    std::uint64_t runs_measured = 0;
};

/// Fails if `heir` would take over, through a former name, what `other` keeps or would take over too.
void refuse_contested_name(const SystemEntry& heir, const SystemEntry& other);

/// A schedule's systems, in order of adding, and its settings.
class Roster : public std::enable_shared_from_this<Roster> {
public:
    std::size_t add(const Stage& stage, Callback callback, std::string_view name);
    /// The entry, for a change that calls for a new plan.
    [[nodiscard]] SystemEntry& edit(std::size_t index);
    void set_enabled(std::size_t index, bool enabled);
    void set_enabled(std::string_view name, bool enabled);
    void remove(std::size_t index);

    [[nodiscard]] std::deque<SystemEntry>& entries() { return entries_; }
    /// The entries, with their names up to date.
    [[nodiscard]] std::deque<SystemEntry>& named();
    /// An error if the systems cannot be ordered.
    [[nodiscard]] const std::shared_ptr<const Plan>& plan();

    /// Destroys the callables of removed systems, unless a call is running.
    void bury() noexcept;

    Executor* executor = &serial_executor();
    Profiler* profiler = nullptr;
    bool measuring = false;
    double fixed_step = 1.0 / 60;
    std::size_t max_steps = 8;
    /// Those that were installed in the schedule.
    std::vector<Module> modules;
    /// Changes when a system is enabled, disabled or removed.
    std::uint64_t switches = 1;
    /// How many calls are running.
    std::size_t running = 0;

private:
    std::deque<SystemEntry> entries_;
    std::shared_ptr<const Plan> plan_;
    bool names_current_ = true;
    bool has_unburied_ = false;
};

/// The name of the function in the signature of `Schedule::add<Function>`. Namespaces and template arguments
/// are left out: compilers spell them differently, and the name goes into saves.
[[nodiscard]] std::string_view function_name(std::string_view signature);

}  // namespace weft::detail
