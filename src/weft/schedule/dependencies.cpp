// Goes through a segment's systems in order, and remembers for each thing that they touch who last wrote it
// and who has read it since. Nothing here looks at each pair of systems.

#include <weft/schedule/private/dependencies.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include <weft/schedule/private/plan.hpp>

namespace weft::detail {
namespace {

using Indices = std::vector<std::size_t>;

class NodeFinder {
public:
    NodeFinder(StagePlan& stage, std::size_t begin) : stage_(stage), begin_(begin) {}

    void add_system(std::size_t system) {
        PlannedSystem& planned = stage_.systems[system];
        const std::vector<Touch>& touches = planned.footprint.touches;
        Indices awaited = planned.footprint.alone ? std::exchange(since_alone_, {}) : Indices{};
        if (last_alone_) awaited.push_back(*last_alone_);
        for (const std::size_t tie : planned.follows) awaited.push_back(end_of_tie(tie));
        for (const Touch& touch : touches) await_conflicts(touch, awaited);
        planned.node = add({PlanNode::run, system}, awaited);

        awaited = {planned.node};
        for (const Touch& touch : touches) {
            const std::optional<std::size_t>& earlier = uses_of(touch).written;
            if (sends(touch) && earlier) awaited.push_back(*earlier);
        }
        const std::size_t last =
            std::ranges::any_of(touches, sends) ? add({PlanNode::send, system}, awaited) : planned.node;
        for (const Touch& touch : touches) {
            Uses& uses = uses_of(touch);
            if (touch.writes) {
                uses.written = sends(touch) ? last : planned.node;
            } else {
                uses.readers.push_back(planned.node);
            }
        }
        ends_.push_back(last);
        if (planned.footprint.alone) {
            last_alone_ = last;
        } else {
            since_alone_.push_back(last);
        }
    }

    std::vector<PlanNode> nodes;

private:
    struct Uses {
        /// The node after which the last write is there.
        std::optional<std::size_t> written;
        /// The node after which the earlier readers have ended, and the readers that came later.
        std::optional<std::size_t> read;
        Indices readers;
    };

    static bool sends(const Touch& touch) { return touch.kind == Touch::events && touch.writes; }

    // By the hash of the type's name. Two types that share one at worst wait for each other needlessly.
    Uses& uses_of(const Touch& touch) { return uses_[{touch.kind, touch.type->name_hash}]; }

    std::size_t add(PlanNode node, Indices awaited) {
        std::ranges::sort(awaited);
        awaited.erase(std::unique(awaited.begin(), awaited.end()), awaited.end());
        for (const std::size_t earlier : awaited) nodes[earlier].followers.push_back(nodes.size());
        node.awaited = awaited.size();
        nodes.push_back(std::move(node));
        return nodes.size() - 1;
    }

    void await_conflicts(const Touch& touch, Indices& awaited) {
        Uses& uses = uses_of(touch);
        if (uses.written && !sends(touch)) awaited.push_back(*uses.written);
        if (sends(touch)) {
            // Each of several writers waits for the same readers.
            if (!uses.readers.empty()) uses.read = add({}, std::exchange(uses.readers, {}));
            if (uses.read) awaited.push_back(*uses.read);
        } else if (touch.writes) {
            awaited.insert(awaited.end(), uses.readers.begin(), uses.readers.end());
            uses.readers.clear();
        }
    }

    std::size_t end_of_tie(std::size_t tie) {
        const auto [known, is_new] = ends_of_ties_.try_emplace(tie);
        if (!is_new) return known->second;
        // The systems of earlier segments have ended already.
        const Indices& all = stage_.ties[tie];
        Indices earlier;
        for (const std::size_t system : std::span{std::ranges::lower_bound(all, begin_), all.end()})
            earlier.push_back(ends_[system - begin_]);
        return known->second = add({}, earlier);
    }

    StagePlan& stage_;
    std::size_t begin_;
    std::map<std::pair<Touch::Kind, std::uint64_t>, Uses> uses_;
    /// For each system, the node after which it has run and sent its events.
    Indices ends_;
    std::map<std::size_t, std::size_t> ends_of_ties_;
    std::optional<std::size_t> last_alone_;
    Indices since_alone_;
};

}  // namespace

std::vector<PlanNode> find_nodes(StagePlan& stage, std::size_t begin, std::size_t end) {
    NodeFinder finder{stage, begin};
    for (std::size_t system = begin; system < end; ++system) finder.add_system(system);
    return std::move(finder.nodes);
}

}  // namespace weft::detail
