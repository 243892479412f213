// Draws a plan.

#include <algorithm>

#include <weft/schedule/private/plan.hpp>
#include <weft/schedule/private/quote.hpp>

namespace weft::detail {
namespace {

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
    const Step& a = stage.steps[earlier];
    const Step& b = stage.steps[later];
    if (a.footprint.alone || b.footprint.alone) return "takes the whole World";
    if (const auto conflict = find_conflict(a.footprint, b.footprint)) return describe(*conflict);
    if (must_wait(stage, earlier, later)) return "before() or after()";
    const auto parts = [&](const Segment& segment) {
        return earlier < segment.begin && segment.begin <= later;
    };
    if (std::ranges::any_of(stage.segments, parts)) return "commands apply";
    if (a.footprint.pinned && b.footprint.pinned) return "both on the calling thread";
    return is_presentation(family_of(stage.stage)) ? "presentation runs in order" : "";
}

std::string node_of(const Step& step) {
    return join({"s", std::to_string(step.index)});
}

std::string draw_stage(const StagePlan& stage, std::size_t number) {
    std::string text = join({"    subgraph cluster_", std::to_string(number),
                             " {\n        label=", quote_for_graphviz(stage.stage.name()), ";\n"});
    const std::size_t count = stage.steps.size();
    // For each step, those that it waits for through any chain of arrows. They need no arrow of their own.
    std::vector<std::vector<bool>> waits_for(count, std::vector<bool>(count));
    for (std::size_t later = 0; later < count; ++later) {
        const Step& step = stage.steps[later];
        const std::string label = join({step.name, step.parallel           ? "\n(parallel)"
                                                   : step.footprint.pinned ? "\n(calling thread)"
                                                                           : ""});
        text += join({"        ", node_of(step), " [label=", quote_for_graphviz(label),
                      step.entry->runs() ? "" : ", style=dashed", "];\n"});
        for (std::size_t earlier = later; earlier-- > 0;) {
            if (waits_for[later][earlier]) continue;
            const std::string why = why_later_waits(stage, earlier, later);
            if (why.empty()) continue;
            text += join({"        ", node_of(stage.steps[earlier]), " -> ", node_of(step),
                          " [label=", quote_for_graphviz(" " + why), "];\n"});
            waits_for[later][earlier] = true;
            for (std::size_t before = 0; before < earlier; ++before) {
                if (waits_for[earlier][before]) waits_for[later][before] = true;
            }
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
