// Draws a plan. An arrow that a chain of others implies is left out. Sets of systems are kept as bits, so
// that the pairs which need no arrow are passed over 64 at a time.

#include <algorithm>
#include <bit>

#include <weft/base/detail/text.hpp>
#include <weft/schedule/private/plan.hpp>

namespace weft::detail {
namespace {

/// A Graphviz label that shows the text as it is, line breaks included.
std::string quote_for_graphviz(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : as_utf8(text)) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        if (letter == '\n' || letter == '&') {
            quoted += letter == '&' ? "&amp;" : "\\n";
        } else {
            quoted += static_cast<unsigned char>(letter) >= ' ' ? letter : ' ';
        }
    }
    return quoted + '"';
}

std::string describe(const Conflict& conflict) {
    const auto& [earlier, later] = conflict;
    if (earlier.kind == Touch::events) {
        return join(
            {"events ", earlier.type->name, earlier.writes ? ": sent, then read" : ": read, then sent"});
    }
    return join({earlier.kind == Touch::resource ? "resource " : "", earlier.type->name,
                 earlier.writes ? ": written, then " : ": read, then ", later.writes ? "written" : "read"});
}

// Empty if the two may overlap.
std::string why_later_waits(const StagePlan& stage, std::size_t earlier, std::size_t later) {
    const PlannedSystem& a = stage.systems[earlier];
    const PlannedSystem& b = stage.systems[later];
    if (a.footprint.alone || b.footprint.alone) return "takes the whole World";
    if (const auto conflict = find_conflict(a.footprint, b.footprint)) return describe(*conflict);
    const auto has_it = [&](std::size_t tie) { return std::ranges::binary_search(stage.ties[tie], earlier); };
    if (std::ranges::any_of(b.follows, has_it)) return "before() or after()";
    if (a.segment != b.segment) return "commands apply";
    if (a.footprint.pinned && b.footprint.pinned) return "both on the calling thread";
    return is_presentation(family_of(stage.stage)) ? "presentation runs in order" : "";
}

std::string node_of(const PlannedSystem& planned) {
    return join({"s", std::to_string(planned.entry->serial)});
}

/// A set of the systems of a stage.
class SystemSet {
public:
    explicit SystemSet(std::size_t count) : words_(count / 64 + 1) {}

    void add(std::size_t index) { words_[index / 64] |= std::uint64_t{1} << (index % 64); }
    void add(const SystemSet& other) {
        for (std::size_t at = 0; at < words_.size(); ++at) words_[at] |= other.words_[at];
    }

    /// Moves `index` down to the next one that is in this set and not in the other. False if there is none.
    bool previous(std::size_t& index, const SystemSet& without) const {
        std::uint64_t below = (std::uint64_t{1} << (index % 64)) - 1;
        for (std::size_t at = index / 64 + 1; at-- > 0; below = ~std::uint64_t{0}) {
            const std::uint64_t bits = words_[at] & ~without.words_[at] & below;
            if (bits == 0) continue;
            index = at * 64 + 63 - static_cast<std::size_t>(std::countl_zero(bits));
            return true;
        }
        return false;
    }

private:
    std::vector<std::uint64_t> words_;
};

// For each system, those that it might wait for: those of earlier segments, those from which
// nodes lead to it, and those that share its thread.
std::vector<SystemSet> find_candidates(const StagePlan& stage) {
    const std::size_t count = stage.systems.size();
    const auto is_on_caller = [&](const PlannedSystem& planned) {
        return planned.footprint.pinned || is_presentation(family_of(stage.stage));
    };
    SystemSet on_caller{count};
    for (std::size_t index = 0; index < count; ++index) {
        if (is_on_caller(stage.systems[index])) on_caller.add(index);
    }
    std::vector<SystemSet> candidates(count, SystemSet{count});
    SystemSet in_earlier_segments{count};
    for (const Segment& segment : stage.segments) {
        std::vector<SystemSet> before(segment.nodes.size(), in_earlier_segments);
        for (std::size_t index = 0; index < segment.nodes.size(); ++index) {
            const PlanNode& node = segment.nodes[index];
            if (node.kind == PlanNode::run) {
                candidates[node.system] = before[index];
                if (is_on_caller(stage.systems[node.system])) candidates[node.system].add(on_caller);
                before[index].add(node.system);
                in_earlier_segments.add(node.system);
            }
            for (const std::size_t follower : node.followers) before[follower].add(before[index]);
        }
    }
    return candidates;
}

std::string draw_stage(const StagePlan& stage, std::size_t number) {
    std::string text = join({"    subgraph cluster_", std::to_string(number),
                             " {\n        label=", quote_for_graphviz(stage.stage.name()), ";\n"});
    const std::size_t count = stage.systems.size();
    // For each system, those that it waits for through any chain of arrows. They need no arrow of their own.
    std::vector<SystemSet> waits_for(count, SystemSet{count});
    const std::vector<SystemSet> candidates = find_candidates(stage);
    for (std::size_t later = 0; later < count; ++later) {
        const PlannedSystem& planned = stage.systems[later];
        const std::string label = join({planned.name, planned.parallel           ? "\n(parallel)"
                                                      : planned.footprint.pinned ? "\n(calling thread)"
                                                                                 : ""});
        text += join({"        ", node_of(planned), " [label=", quote_for_graphviz(label),
                      planned.entry->runs() ? "" : ", style=dashed", "];\n"});
        for (std::size_t earlier = later; candidates[later].previous(earlier, waits_for[later]);) {
            const std::string why = why_later_waits(stage, earlier, later);
            if (why.empty()) continue;
            text += join({"        ", node_of(stage.systems[earlier]), " -> ", node_of(planned),
                          " [label=", quote_for_graphviz(" " + why), "];\n"});
            waits_for[later].add(earlier);
            waits_for[later].add(waits_for[earlier]);
        }
    }
    return text + "    }\n";
}

}  // namespace

std::string to_graphviz(const Plan& plan) {
    std::string text = "digraph schedule {\n    node [shape=box];\n    edge [fontsize=10];\n";
    for (std::size_t number = 0; number < plan.stages.size(); ++number)
        text += draw_stage(plan.stages[number], number);
    return text + "}\n";
}

}  // namespace weft::detail
