#pragma once

// A schedule's systems as the user described them. A removed system leaves the roster, and lasts only as long
// as a handle or an old plan refers to it, so that the cost of a frame follows from the systems that remain.

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <weft/base/executor.hpp>
#include <weft/schedule/detail/module.hpp>
#include <weft/schedule/private/names.hpp>
#include <weft/schedule/profiler.hpp>
#include <weft/schedule/stage.hpp>
#include <weft/world/routines/detail/routine.hpp>

namespace weft::detail {

struct Plan;
struct SystemEntry;

/// A `before` or `after`, of a name or else of another system.
struct Constraint {
    bool before = false;
    std::string name;
    std::shared_ptr<const SystemEntry> other;
};

/// Sorts the stages of one schedule into the order in which they run.
using StageKey = std::vector<std::int64_t>;

/// All that the user has said about a system.
struct SystemEntry {
    SystemEntry(const Stage& its_stage, Callback its_callback)
        : stage(its_stage), callback(std::move(its_callback)) {}

    [[nodiscard]] bool runs() const { return enabled && !removed; }
    /// Its name with and without its suffix, today and in Weft 1.0, and its groups. Some may be empty or the
    /// same.
    [[nodiscard]] std::vector<std::string_view> aliases() const;
    [[nodiscard]] bool was_named(std::string_view called) const;

    Stage stage;
    StageKey stage_key;
    /// How many systems were added to the schedule before it, and how many to stages of that name.
    std::size_t serial = 0;
    std::size_t position = 0;
    Callback callback;
    std::list<Callback> conditions;
    GivenName given_name;
    /// The given name with its suffix.
    Spellings numbered;
    /// Different from every other system's.
    std::string name;
    std::vector<std::string> former_names;
    /// Other names that Weft 1.0 may have saved its state under, and that no system has or claims now.
    std::vector<std::string> legacy_names;
    std::vector<std::string> groups;
    std::vector<Constraint> constraints;
    /// It has a turn on the ticks that leave this offset when divided by the period.
    std::uint64_t period = 1;
    std::uint64_t offset = 0;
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

/// The systems that answer to each name or group, in order of adding.
class NameLookup {
public:
    /// The entry's names must stay as they are while the lookup is used.
    void add(SystemEntry& entry);
    [[nodiscard]] const std::vector<SystemEntry*>& operator[](std::string_view name) const;

private:
    std::map<std::string_view, std::vector<SystemEntry*>> systems_;
    std::vector<SystemEntry*> nobody_;
};

/// A schedule's systems, in order of adding, and its settings.
class Roster : public std::enable_shared_from_this<Roster> {
public:
    /// By serial number.
    using Entries = std::map<std::size_t, std::shared_ptr<SystemEntry>>;

    Roster() = default;
    Roster(const Roster&) = delete;
    Roster& operator=(const Roster&) = delete;
    ~Roster();

    std::shared_ptr<SystemEntry> add(const Stage& stage, Callback callback, GivenName name);
    /// The entry, for a change that calls for a new plan.
    SystemEntry& edit(SystemEntry& entry);
    void rename(SystemEntry& entry, std::string_view name);
    void set_enabled(SystemEntry& entry, bool enabled);
    void set_enabled(std::string_view name, bool enabled);
    void remove(const std::shared_ptr<SystemEntry>& entry);

    /// Brings the names of the systems up to date, and returns the systems.
    const Entries& named();
    [[nodiscard]] const std::vector<SystemEntry*>& answering_to(std::string_view name);
    /// Whether the name or group may be that of a removed system: of that stage, or with null of any.
    [[nodiscard]] bool was_removed(std::string_view name, const StageKey* stage) const;
    /// An error if the systems cannot be ordered.
    [[nodiscard]] const std::shared_ptr<const Plan>& plan();

    /// Whether somebody wants to hear of each system on its own.
    [[nodiscard]] bool is_watched() const { return profiler != nullptr || measuring; }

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
    [[nodiscard]] StageKey key_of(const Stage& stage);
    void forget_names() noexcept;
    void settle_former_names();

    Entries entries_;
    std::size_t added_ = 0;
    /// How many systems were ever added, by the name of their stage.
    std::map<std::string, std::size_t, std::less<>> positions_;
    /// Numbers the stages, by their paths, in order of first use.
    std::map<std::vector<std::uint64_t>, std::int64_t> first_use_;

    std::array<Namer, spelling_count> namers_;
    /// The systems with lower serial numbers have their names.
    std::size_t named_ = 0;
    /// What removed systems answered to, without the number in a suffix, and in which stage.
    std::set<std::pair<std::string, StageKey>> removed_names_;

    // These two are made when they are needed, and dropped at each change.
    std::unique_ptr<NameLookup> lookup_;
    std::shared_ptr<const Plan> plan_;
    std::vector<std::shared_ptr<SystemEntry>> unburied_;
};

}  // namespace weft::detail
