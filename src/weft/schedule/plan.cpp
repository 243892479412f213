// Makes a plan in two passes over each stage. The first sorts its systems by `before` and `after`, then by
// priority, and then in order of adding. The second cuts that order into segments, between which commands
// apply, and finds who waits for whom in each.

#include <weft/schedule/private/plan.hpp>

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

namespace weft::detail {
namespace {

using Indices = std::vector<std::size_t>;
using Members = std::vector<std::shared_ptr<SystemEntry>>;

/// Puts the systems of one stage in order. Here a system is its index among them, in order of adding.
class Sorter {
public:
    Sorter(Roster& roster, const Members& members)
        : roster_(roster), members_(members), nodes_(members.size()) {
        for (const std::shared_ptr<SystemEntry>& entry : members) lookup_.add(*entry);
        for (std::size_t own = 0; own < members.size(); ++own) {
            SystemEntry& entry = *members[own];
            std::erase_if(entry.constraints, [&](const Constraint& constraint) {
                return constraint.other != nullptr && constraint.other->removed &&
                       constraint.other->stage == entry.stage;
            });
            for (const Constraint& constraint : entry.constraints) add(own, constraint);
        }
    }

    StagePlan sort() {
        const auto runs_later = [&](std::size_t a, std::size_t b) {
            return std::pair{members_[a]->priority, b} < std::pair{members_[b]->priority, a};
        };
        std::priority_queue<std::size_t, Indices, decltype(runs_later)> ready{runs_later};
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            if (nodes_[index].follows.empty()) ready.push(index);
        }
        StagePlan plan{members_.front()->stage, {}, {}, std::vector<Indices>(ties_.size())};
        while (!ready.empty()) {
            const std::shared_ptr<SystemEntry>& entry = members_[ready.top()];
            const Node& node = nodes_[ready.top()];
            ready.pop();
            for (const std::size_t tie : node.leads) {
                plan.ties[tie].push_back(plan.systems.size());
                if (plan.ties[tie].size() != ties_[tie].earlier.size()) continue;
                for (const std::size_t later : ties_[tie].later) {
                    if (++nodes_[later].met == nodes_[later].follows.size()) ready.push(later);
                }
            }
            plan.systems.push_back({entry, entry->name, entry->former_names, entry->legacy_names,
                                    Footprint{*entry}, entry->parallel, node.follows});
        }
        if (plan.systems.size() != members_.size()) fail_cycle();
        return plan;
    }

private:
    /// Each of the later systems waits for each of the earlier ones.
    struct Tie {
        Indices earlier;
        Indices later;
    };
    struct Node {
        /// The ties in which the system is among the earlier, and those in which it is among the later.
        Indices leads;
        Indices follows;
        /// How many of the ties that it follows are met.
        std::size_t met = 0;
    };

    [[nodiscard]] std::size_t index_of(const SystemEntry& entry) const {
        const auto found = std::ranges::lower_bound(members_, entry.serial, {}, &SystemEntry::serial);
        return static_cast<std::size_t>(found - members_.begin());
    }

    void join_tie(std::size_t tie, std::size_t system, bool leads) {
        if (leads) {
            ties_[tie].earlier.push_back(system);
            nodes_[system].leads.push_back(tie);
        } else {
            ties_[tie].later.push_back(system);
            nodes_[system].follows.push_back(tie);
        }
    }

    std::size_t new_tie() {
        ties_.emplace_back();
        return ties_.size() - 1;
    }

    void add(std::size_t own, const Constraint& constraint) {
        SystemEntry& entry = *members_[own];
        if (constraint.other != nullptr) {
            if (constraint.other->stage != entry.stage || constraint.other.get() == &entry)
                fail_unknown(entry, constraint);
            const std::size_t tie = new_tie();
            join_tie(tie, own, constraint.before);
            return join_tie(tie, index_of(*constraint.other), !constraint.before);
        }
        const std::vector<SystemEntry*>& targets = lookup_[constraint.name];
        const bool is_among_them =
            std::ranges::binary_search(targets, entry.serial, {}, &SystemEntry::serial);
        if (targets.size() == (is_among_them ? 1U : 0U)) {
            if (!roster_.was_removed(constraint.name, &entry.stage_key)) fail_unknown(entry, constraint);
            return;
        }
        // Systems with the same constraint share one tie. A system that is itself among the targets gets its
        // own, since it must not wait for itself.
        const auto [shared, is_new] = shared_ties_.try_emplace(
            {constraint.name, constraint.before, is_among_them ? &entry : nullptr}, ties_.size());
        if (is_new) {
            const std::size_t tie = new_tie();
            for (const SystemEntry* target : targets) {
                if (target != &entry) join_tie(tie, index_of(*target), !constraint.before);
            }
        }
        join_tie(shared->second, own, constraint.before);
    }

    [[noreturn]] void fail_unknown(const SystemEntry& entry, const Constraint& constraint) const {
        const SystemEntry* named = constraint.other.get();
        for (const SystemEntry* other : roster_.answering_to(constraint.name)) {
            if (other->stage != entry.stage) named = other;
        }
        const std::string wish =
            join({"System '", entry.name, "' is to run ", constraint.before ? "before '" : "after '",
                  constraint.other != nullptr ? constraint.other->name : constraint.name, "', "});
        if (named != nullptr && named->stage != entry.stage) {
            fail({wish, "but that is in stage '", named->stage.name(), "' and this is in '",
                  entry.stage.name(),
                  "'. Stages have their own order: before() and after() work within one."});
        }
        fail({wish, "but stage '", entry.stage.name(), "' has no other system or group of that name."});
    }

    [[nodiscard]] bool is_stuck(std::size_t system) const {
        return nodes_[system].met != nodes_[system].follows.size();
    }

    // A system that this one waits for, and that is stuck too. Every stuck system has one.
    [[nodiscard]] std::size_t awaited_by(std::size_t system) const {
        for (const std::size_t tie : nodes_[system].follows) {
            for (const std::size_t earlier : ties_[tie].earlier) {
                if (is_stuck(earlier)) return earlier;
            }
        }
        return system;
    }

    [[noreturn]] void fail_cycle() const {
        std::size_t start = 0;
        while (!is_stuck(start)) ++start;
        for (std::vector<bool> seen(nodes_.size()); !seen[start]; start = awaited_by(start))
            seen[start] = true;
        std::string cycle = join({"'", members_[start]->name, "'"});
        std::size_t system = start;
        do {
            system = awaited_by(system);
            cycle += join({" after '", members_[system]->name, "'"});
        } while (system != start);
        fail({"The systems of stage '", members_[start]->stage.name(), "' are ordered in a cycle: ", cycle,
              ". Drop one of these before() or after() calls."});
    }

    Roster& roster_;
    const Members& members_;
    NameLookup lookup_;
    std::vector<Node> nodes_;
    std::vector<Tie> ties_;
    std::map<std::tuple<std::string_view, bool, const SystemEntry*>, std::size_t> shared_ties_;
};

void make_segments(StagePlan& stage) {
    for (std::size_t index = 0; index < stage.systems.size(); ++index) {
        PlannedSystem& planned = stage.systems[index];
        if (index == 0 || planned.entry->sync_before || planned.footprint.exclusive ||
            stage.systems[index - 1].footprint.exclusive) {
            stage.segments.push_back({index, index, {}});
        }
        planned.segment = stage.segments.size() - 1;
        ++stage.segments.back().end;
    }
    for (Segment& segment : stage.segments) segment.nodes = find_nodes(stage, segment.begin, segment.end);
}

}  // namespace

Plan make_plan(Roster& roster) {
    std::map<StageKey, Members> stages;
    for (const auto& [serial, entry] : roster.named()) stages[entry->stage_key].push_back(entry);
    Plan plan;
    for (const auto& [key, members] : stages)
        make_segments(plan.stages.emplace_back(Sorter{roster, members}.sort()));
    return plan;
}

}  // namespace weft::detail
