#include <weft/schedule/private/roster.hpp>

#include <algorithm>
#include <map>
#include <set>

#include <weft/schedule/private/plan.hpp>

namespace weft::detail {
namespace {

bool is_word(char letter) {
    return letter == '_' || static_cast<unsigned char>(letter) >= 0x80 || (letter >= '0' && letter <= '9') ||
           (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

}  // namespace

bool SystemEntry::answers_to(std::string_view called) const {
    return name == called || given_name == called || std::ranges::find(groups, called) != groups.end();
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

std::size_t Roster::add(const Stage& stage, Callback callback, std::string_view name) {
    std::string given_name{name};
    entries_.emplace_back(stage, std::move(callback));
    edit(entries_.size() - 1).given_name = std::move(given_name);
    return entries_.size() - 1;
}

SystemEntry& Roster::edit(std::size_t index) {
    if (entries_[index].removed)
        fail({"System '", named()[index].name, "' was removed from its schedule. Add it anew."});
    plan_ = nullptr;
    names_current_ = false;
    return entries_[index];
}

void Roster::set_enabled(std::size_t index, bool enabled) {
    entries_[index].enabled = enabled;
    ++switches;
}

void Roster::set_enabled(std::string_view name, bool enabled) {
    bool found = false;
    for (std::size_t index = 0; index < named().size(); ++index) {
        if (!entries_[index].answers_to(name)) continue;
        set_enabled(index, enabled);
        found = true;
    }
    if (!found)
        fail({enabled ? "enable" : "disable", "(\"", name,
              "\"): the schedule has no system or group of that name."});
}

void Roster::remove(std::size_t index) {
    if (entries_[index].removed) return;
    edit(index).removed = true;
    ++switches;
    has_unburied_ = true;
    bury();
}

void Roster::bury() noexcept {
    if (running != 0 || !std::exchange(has_unburied_, false)) return;
    for (SystemEntry& entry : entries_) {
        if (!entry.removed) continue;
        entry.callback.callable = {};
        entry.conditions.clear();
    }
}

std::deque<SystemEntry>& Roster::named() {
    if (names_current_) return entries_;
    std::map<std::string_view, std::size_t> positions;
    std::map<std::string, std::size_t> repeats;
    std::set<std::string_view> taken;
    for (SystemEntry& entry : entries_) {
        const std::size_t position = positions[entry.stage.name()]++;
        const std::string base = entry.given_name.empty()
                                     ? join({entry.stage.name(), "#", std::to_string(position)})
                                     : entry.given_name;
        std::string name = base;
        while (taken.contains(name)) name = join({base, "#", std::to_string(++repeats[base] + 1)});
        entry.name = std::move(name);
        taken.insert(entry.name);
    }
    names_current_ = true;
    return entries_;
}

const std::shared_ptr<const Plan>& Roster::plan() {
    if (plan_ != nullptr) return plan_;
    for (const SystemEntry& entry : named()) {
        if (entry.former_names.empty()) continue;
        for (const SystemEntry& other : entries_) refuse_contested_name(entry, other);
    }
    plan_ = std::make_shared<const Plan>(make_plan(entries_));
    return plan_;
}

std::string_view function_name(std::string_view signature) {
    // g++ and clang: "... [with auto Function = game::move<3>]". MSVC: "... add<void game::move(...)>(...)".
    constexpr std::string_view marker = "Function = ";
    const std::size_t marked = signature.find(marker);
    const std::size_t start =
        marked != std::string_view::npos ? marked + marker.size() : signature.find('<') + 1;
    std::string_view name;
    int depth = 0;
    for (std::size_t at = start; at < signature.size() && depth >= 0;) {
        std::size_t end = at;
        while (end < signature.size() && is_word(signature[end])) ++end;
        if (end != at) {
            if (depth == 0) name = signature.substr(at, end - at);
            at = end;
            continue;
        }
        const char letter = signature[at++];
        if (depth == 0 && letter == ';') break;
        if (std::string_view{"<({["}.find(letter) != std::string_view::npos) ++depth;
        if (std::string_view{">)}]"}.find(letter) != std::string_view::npos) --depth;
    }
    return name;
}

}  // namespace weft::detail
