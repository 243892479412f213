// Adding, naming and removing systems. Any edit drops the plan, and names and plan are worked out again only
// when they are next needed. A removed system's callable is kept until no call of the schedule is running.

#include <weft/schedule/private/roster.hpp>

#include <algorithm>
#include <limits>

#include <weft/schedule/private/plan.hpp>

namespace weft::detail {
namespace {

std::string base_name(const SystemEntry& entry, const std::string& given) {
    return given.empty() ? join({entry.stage.name(), "#", std::to_string(entry.position)}) : given;
}

// "move#12" becomes "move#". A name without a suffix stays as it is.
std::string without_numbers(std::string_view name) {
    std::string rest;
    for (const char letter : name) {
        if (!rest.ends_with('#') || letter < '0' || letter > '9') rest += letter;
    }
    return rest;
}

// Captures and constraints may hold on to entries in a cycle, so an entry cannot wait for its last owner.
void dismantle(SystemEntry& entry) noexcept {
    entry.callback.callable = {};
    entry.conditions.clear();
    entry.constraints.clear();
}

}  // namespace

std::vector<std::string_view> SystemEntry::aliases() const {
    std::vector<std::string_view> all{name, given_name.text(), given_name.spellings[own_spelling],
                                      numbered[own_spelling]};
    all.insert(all.end(), groups.begin(), groups.end());
    return all;
}

bool SystemEntry::was_named(std::string_view called) const {
    return std::ranges::find(former_names, called) != former_names.end();
}

void refuse_contested_name(const SystemEntry& heir, const SystemEntry& other) {
    if (heir.removed || other.removed) return;
    for (const std::string& former : heir.former_names) {
        if (other.name == former) {
            fail({"System '", heir.name, "' is .formerly(\"", former,
                  "\"), but a system still has that name, and saves could not tell them apart. ",
                  "Give that one a new .name()."});
        }
        if (other.name != heir.name && other.was_named(former)) {
            fail({"Systems '", heir.name, "' and '", other.name, "' are both .formerly(\"", former,
                  "\"), but only one can take over what it kept. Drop one of the two calls."});
        }
    }
}

void NameLookup::add(SystemEntry& entry) {
    for (const std::string_view alias : entry.aliases()) {
        if (alias.empty()) continue;
        std::vector<SystemEntry*>& systems = systems_[alias];
        if (systems.empty() || systems.back() != &entry) systems.push_back(&entry);
    }
}

const std::vector<SystemEntry*>& NameLookup::operator[](std::string_view name) const {
    const auto found = systems_.find(name);
    return found != systems_.end() ? found->second : nobody_;
}

Roster::~Roster() {
    for (const auto& [serial, entry] : entries_) dismantle(*entry);
}

StageKey Roster::key_of(const Stage& stage) {
    std::vector<std::uint64_t> way{static_cast<std::uint64_t>(family_of(stage))};
    StageKey key{static_cast<std::int64_t>(family_of(stage))};
    for (const std::uint64_t turn : path_of(stage)) {
        way.push_back(turn);
        const std::int64_t use = first_use_.emplace(way, first_use_.size() + 1).first->second;
        key.push_back(turn % 2 != 0 ? use : std::numeric_limits<std::int64_t>::min() + use);
    }
    key.push_back(0);  // The stage itself lies between those before and those after it.
    return key;
}

std::shared_ptr<SystemEntry> Roster::add(const Stage& stage, Callback callback, GivenName name) {
    auto entry = std::make_shared<SystemEntry>(stage, std::move(callback));
    entry->stage_key = key_of(stage);
    std::size_t& position = positions_[std::string{stage.name()}];
    entries_.emplace(added_, entry);
    entry->serial = added_++;
    entry->position = position++;
    edit(*entry).given_name = std::move(name);
    return entry;
}

SystemEntry& Roster::edit(SystemEntry& entry) {
    if (entry.removed) fail({"System '", entry.name, "' was removed from its schedule. Add it anew."});
    plan_ = nullptr;
    lookup_ = nullptr;
    return entry;
}

void Roster::rename(SystemEntry& entry, std::string_view name) {
    edit(entry).given_name = GivenName{std::string{name}};
    for (Namer& namer : namers_)
        namer.may_clash = namer.may_clash || name.find('#') != std::string_view::npos;
    if (entry.serial < named_) forget_names();
}

void Roster::set_enabled(SystemEntry& entry, bool enabled) {
    entry.enabled = enabled;
    ++switches;
}

void Roster::set_enabled(std::string_view name, bool enabled) {
    const std::vector<SystemEntry*>& systems = answering_to(name);
    if (systems.empty() && !was_removed(name, nullptr)) {
        fail({enabled ? "enable" : "disable", "(\"", name,
              "\"): the schedule has no system or group of that name."});
    }
    for (SystemEntry* entry : systems) set_enabled(*entry, enabled);
}

void Roster::remove(const std::shared_ptr<SystemEntry>& entry) {
    if (entry->removed) return;
    named();
    const Spellings& given = entry->given_name.spellings;
    Spellings bases;
    for (const std::string_view alias : entry->aliases()) {
        if (!alias.empty()) removed_names_.emplace(without_numbers(alias), entry->stage_key);
    }
    for (std::size_t at = 0; at < namers_.size(); ++at) {
        bases[at] = base_name(*entry, given[at]);
        namers_[at].prepare_to_retire(given[at], entry->numbered[at], entry->serial);
    }
    unburied_.push_back(entry);

    // Nothing fails from here on.
    for (std::size_t at = 0; at < namers_.size(); ++at) {
        namers_[at].release(bases[at], entry->numbered[at]);
        namers_[at].retire(given[at], entry->serial);
    }
    edit(*entry).removed = true;
    entries_.erase(entry->serial);
    ++switches;
    bury();
}

// The destructor of a capture may remove further systems.
void Roster::bury() noexcept {
    while (running == 0 && !unburied_.empty()) {
        for (const std::shared_ptr<SystemEntry>& entry : std::exchange(unburied_, {})) dismantle(*entry);
    }
}

void Roster::forget_names() noexcept {
    for (Namer& namer : namers_) namer.restart();
    named_ = 0;
}

const Roster::Entries& Roster::named() {
    Finally start_over{[&] { forget_names(); }};
    for (auto at = entries_.lower_bound(named_); at != entries_.end(); ++at) {
        SystemEntry& entry = *at->second;
        const Spellings& given = entry.given_name.spellings;
        for (std::size_t kind = 0; kind < namers_.size(); ++kind)
            entry.numbered[kind] = namers_[kind].next(base_name(entry, given[kind]), entry.serial);
        entry.name = entry.numbered[gcc_spelling];
        if (entry.name != entry.numbered[clang_spelling]) entry.name += '@' + entry.numbered[clang_spelling];
    }
    start_over.dismiss();
    named_ = added_;
    return entries_;
}

const std::vector<SystemEntry*>& Roster::answering_to(std::string_view name) {
    if (lookup_ == nullptr) {
        auto lookup = std::make_unique<NameLookup>();
        for (const auto& [serial, entry] : named()) lookup->add(*entry);
        lookup_ = std::move(lookup);
    }
    return (*lookup_)[name];
}

bool Roster::was_removed(std::string_view name, const StageKey* stage) const {
    const std::pair wanted{without_numbers(name), stage != nullptr ? *stage : StageKey{}};
    const auto found = removed_names_.lower_bound(wanted);
    return found != removed_names_.end() &&
           (stage != nullptr ? *found == wanted : found->first == wanted.first);
}

void Roster::settle_former_names() {
    // For each name in use, the system that has it, or else the first that claims it.
    std::map<std::string, const SystemEntry*, std::less<>> owners;
    for (const auto& [serial, entry] : entries_) owners.emplace(entry->name, entry.get());
    for (const auto& [serial, entry] : entries_) {
        entry->legacy_names.clear();
        for (const std::string& former : entry->former_names) {
            const SystemEntry& owner = *owners.emplace(former, entry.get()).first->second;
            refuse_contested_name(owner, *entry);
            refuse_contested_name(*entry, owner);
        }
    }
    for (const Spelling spelling : {own_spelling, gcc_spelling, clang_spelling}) {
        for (const auto& [serial, entry] : entries_) {
            const std::string& name = entry->numbered[spelling];
            if (owners.try_emplace(name, entry.get()).second) entry->legacy_names.push_back(name);
        }
    }
}

const std::shared_ptr<const Plan>& Roster::plan() {
    if (plan_ != nullptr) return plan_;
    named();
    settle_former_names();
    plan_ = std::make_shared<const Plan>(make_plan(*this));
    return plan_;
}

}  // namespace weft::detail
