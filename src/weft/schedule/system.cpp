// Each call of a handle edits the system's entry in the roster. What can be checked at once, such as a
// signature that could race, is refused here, and mistakes of order are found when the plan is made.

#include <weft/schedule/system.hpp>

#include <weft/schedule/private/access.hpp>
#include <weft/schedule/private/roster.hpp>

namespace weft {
namespace {

void require_name(std::string_view call, std::string_view name) {
    if (name.empty()) detail::fail({call, "() needs a name that is not empty."});
}

}  // namespace

System::System(const std::shared_ptr<detail::Roster>& roster, std::shared_ptr<detail::SystemEntry> entry)
    : roster_(roster), entry_(std::move(entry)) {}
System::System(const System& other) = default;
System& System::operator=(const System& other) = default;
System::~System() = default;

detail::Roster& System::roster() const {
    const std::shared_ptr<detail::Roster> alive = roster_.lock();
    if (alive == nullptr) detail::fail("A System handle was used after its Schedule was destroyed.");
    return *alive;
}

detail::SystemEntry& System::edit() const {
    return roster().edit(*entry_);
}

System System::order_by(const System& other, bool before) const {
    detail::SystemEntry& entry = edit();
    if (&other.roster() != &roster()) {
        detail::fail({"System '", name(), "' cannot be ordered by '", other.name(),
                      "', which is in another Schedule."});
    }
    entry.constraints.push_back({before, {}, other.entry_});
    return *this;
}

System System::name(std::string_view name) const {
    require_name("name", name);
    roster().rename(*entry_, name);
    return *this;
}

std::string System::name() const {
    roster().named();
    return entry_->name;
}

System System::formerly(std::string_view name) const {
    require_name("formerly", name);
    edit().former_names.emplace_back(name);
    return *this;
}

System System::group(std::string_view name) const {
    require_name("group", name);
    edit().groups.emplace_back(name);
    return *this;
}

System System::priority(int priority) const {
    edit().priority = priority;
    return *this;
}

System System::before(std::string_view name) const {
    require_name("before", name);
    edit().constraints.push_back({true, std::string{name}, nullptr});
    return *this;
}

System System::before(const System& other) const {
    return order_by(other, true);
}

System System::after(std::string_view name) const {
    require_name("after", name);
    edit().constraints.push_back({false, std::string{name}, nullptr});
    return *this;
}

System System::after(const System& other) const {
    return order_by(other, false);
}

System System::sync_before() const {
    edit().sync_before = true;
    return *this;
}

System System::add_condition(detail::Callback condition) const {
    edit().conditions.push_back(std::move(condition));
    return *this;
}

System System::every(std::uint64_t n, std::uint64_t offset) const {
    detail::SystemEntry& entry = edit();
    if (offset >= n) {
        detail::fail({"System '", name(), "' would never run with .every(", std::to_string(n), ", ",
                      std::to_string(offset), "). The offset must be less than the number of ticks."});
    }
    if (detail::family_of(entry.stage) == detail::Family::startup)
        detail::fail({"System '", name(), "' runs once, at startup, so it cannot take .every()."});
    entry.period = n;
    entry.offset = offset;
    return *this;
}

System System::main_thread() const {
    detail::SystemEntry& entry = edit();
    if (entry.parallel)
        detail::fail({"System '", name(), "' cannot be both .parallel() and .main_thread()."});
    entry.main_thread = true;
    return *this;
}

System System::parallel() const {
    detail::SystemEntry& entry = edit();
    if (const std::string why = detail::why_not_parallel(entry); !why.empty()) {
        detail::fail({"System '", name(), "' cannot be .parallel(): ", why});
    }
    entry.parallel = true;
    return *this;
}

System System::enable() const {
    roster().set_enabled(*entry_, true);
    return *this;
}

System System::disable() const {
    roster().set_enabled(*entry_, false);
    return *this;
}

bool System::enabled() const {
    static_cast<void>(roster());
    return entry_->runs();
}

void System::remove() const {
    roster().remove(entry_);
}

}  // namespace weft
