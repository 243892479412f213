#include <weft/schedule/private/plan.hpp>

#include <algorithm>
#include <limits>
#include <map>

namespace weft::detail {
namespace {

using Entries = std::deque<SystemEntry>;
using Indices = std::vector<std::size_t>;

// The stages in use, in the order in which they run.
std::vector<Stage> order_stages(const Entries& entries) {
    std::map<std::vector<std::uint64_t>, std::int64_t> first_use;
    std::map<std::vector<std::int64_t>, Stage> ordered;
    for (const SystemEntry& entry : entries) {
        std::vector<std::uint64_t> way{static_cast<std::uint64_t>(family_of(entry.stage))};
        std::vector<std::int64_t> key{static_cast<std::int64_t>(family_of(entry.stage))};
        for (const std::uint64_t turn : path_of(entry.stage)) {
            way.push_back(turn);
            const std::int64_t use = first_use.emplace(way, first_use.size() + 1).first->second;
            key.push_back(turn % 2 != 0 ? use : std::numeric_limits<std::int64_t>::min() + use);
        }
        key.push_back(0);  // The stage itself lies between those before and those after it.
        ordered.emplace(std::move(key), entry.stage);
    }
    std::vector<Stage> stages;
    stages.reserve(ordered.size());
    for (const auto& [key, stage] : ordered) stages.push_back(stage);
    return stages;
}

// The systems that a constraint names, without those that were removed.
Indices find_targets(const Entries& entries, std::size_t own, const Constraint& constraint) {
    const SystemEntry& entry = entries[own];
    Indices targets;
    const SystemEntry* elsewhere = nullptr;
    bool known = false;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const SystemEntry& other = entries[index];
        if (constraint.name.empty() ? index != constraint.index : !other.answers_to(constraint.name))
            continue;
        if (other.stage != entry.stage) {
            elsewhere = &other;
        } else if (index != own) {
            known = true;
            if (!other.removed) targets.push_back(index);
        }
    }
    if (known) return targets;
    const std::string_view target =
        constraint.name.empty() ? entries[constraint.index].name : constraint.name;
    const std::string wish = join(
        {"System '", entry.name, "' is to run ", constraint.before ? "before '" : "after '", target, "', "});
    if (elsewhere != nullptr) {
        fail({wish, "but that is in stage '", elsewhere->stage.name(), "' and this is in '",
              entry.stage.name(), "'. Stages have their own order: before() and after() work within one."});
    }
    fail({wish, "but stage '", entry.stage.name(), "' has no other system or group of that name."});
}

[[noreturn]] void fail_cycle(const Entries& entries, const std::map<std::size_t, Indices>& waiting) {
    Indices path{waiting.begin()->first};
    for (;;) {
        const Indices& earlier = waiting.at(path.back());
        const std::size_t next =
            *std::ranges::find_if(earlier, [&](std::size_t index) { return waiting.contains(index); });
        const auto again = std::ranges::find(path, next);
        if (again == path.end()) {
            path.push_back(next);
            continue;
        }
        std::string cycle;
        for (auto at = again; at != path.end(); ++at) cycle += join({"'", entries[*at].name, "' after "});
        fail({"The systems of stage '", entries[next].stage.name(), "' are ordered in a cycle: ", cycle, "'",
              entries[next].name, "'. Drop one of these before() or after() calls."});
    }
}

std::vector<Step> order_systems(Entries& entries, const Stage& stage) {
    // For each system that has no place yet, those that must come before it.
    std::map<std::size_t, Indices> waiting;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (entries[index].stage != stage || entries[index].removed) continue;
        waiting[index];
        for (const Constraint& constraint : entries[index].constraints) {
            for (const std::size_t target : find_targets(entries, index, constraint)) {
                waiting[constraint.before ? target : index].push_back(constraint.before ? index : target);
            }
        }
    }
    std::vector<Step> steps;
    std::map<std::size_t, std::size_t> places;
    while (!waiting.empty()) {
        auto best = waiting.end();
        for (auto at = waiting.begin(); at != waiting.end(); ++at) {
            if (best != waiting.end() && entries[at->first].priority <= entries[best->first].priority)
                continue;
            if (std::ranges::all_of(at->second, [&](std::size_t index) { return places.contains(index); }))
                best = at;
        }
        if (best == waiting.end()) fail_cycle(entries, waiting);
        SystemEntry& entry = entries[best->first];
        places[best->first] = steps.size();
        steps.push_back(
            {&entry, best->first, entry.name, entry.former_names, Footprint{entry}, entry.parallel, {}});
        for (const std::size_t index : best->second) steps.back().follows.push_back(places[index]);
        waiting.erase(best);
    }
    return steps;
}

void make_waves(const StagePlan& stage, Segment& segment) {
    Indices wave_of(segment.end);
    for (std::size_t later = segment.begin; later < segment.end; ++later) {
        std::size_t& wave = wave_of[later];
        for (std::size_t earlier = later; earlier-- > segment.begin;) {
            if (wave_of[earlier] < wave) continue;
            if (must_wait(stage, earlier, later)) {
                wave = wave_of[earlier] + 1;
            } else if (must_not_overtake(stage.steps[earlier].footprint, stage.steps[later].footprint)) {
                wave = wave_of[earlier];
            }
        }
        segment.waves.resize(std::max(segment.waves.size(), wave + 1));
        segment.waves[wave].push_back(later);
    }
}

void make_segments(StagePlan& stage) {
    for (std::size_t index = 0; index < stage.steps.size(); ++index) {
        const Step& step = stage.steps[index];
        if (index == 0 || step.entry->sync_before || step.footprint.exclusive ||
            stage.steps[index - 1].footprint.exclusive) {
            stage.segments.push_back({index, index, {}});
        }
        ++stage.segments.back().end;
    }
    for (Segment& segment : stage.segments) make_waves(stage, segment);
}

}  // namespace

bool must_wait(const StagePlan& stage, std::size_t earlier, std::size_t later) {
    const Step& a = stage.steps[earlier];
    const Step& b = stage.steps[later];
    return a.footprint.alone || b.footprint.alone ||
           std::ranges::find(b.follows, earlier) != b.follows.end() ||
           find_conflict(a.footprint, b.footprint).has_value();
}

Plan make_plan(Entries& entries) {
    Plan plan;
    for (const Stage& stage : order_stages(entries)) {
        StagePlan planned{stage, order_systems(entries, stage), {}};
        make_segments(planned);
        if (!planned.steps.empty()) plan.stages.push_back(std::move(planned));
    }
    return plan;
}

}  // namespace weft::detail
