// The planner tries each variable as the first, adds the others greedily, and keeps the cheapest order. Like
// a database, it assumes that the smaller of two sets of candidates lies within the larger, and that links
// are spread evenly. A poor estimate costs time, and never a match.

#include <weft/query/pattern/private/planner.hpp>

#include <algorithm>
#include <limits>

namespace weft::detail::patterns {
namespace {

/// Work, where scanning one row is 16.
using Cost = std::uint64_t;
constexpr Cost endless = std::numeric_limits<Cost>::max();
/// A plan that is this cheap takes less time to run than to better.
constexpr Cost negligible = 16 * 500;

// The cost of scanning that many rows. It has a ceiling, so that sums of costs cannot overflow.
Cost cost_of(Magnitude rows) {
    const auto bounded = static_cast<Cost>(std::clamp<Magnitude>(rows + 4 * twofold, 0, 44 * twofold));
    return (256 + bounded % 256) << (bounded / 256) >> 8U;
}

// How many scanned rows a test is worth.
Cost weight_of_test(const Condition& condition) {
    if (condition.relation == Relation::reaches) return 20;
    return condition.links != nullptr && condition.links->kind.traits.many ? 5 : 2;
}

// How many scanned rows it is worth to find one entity through the condition's links.
Cost weight_of_link(const Condition& condition, Action action) {
    if (action == Action::follow) return 2;
    // Each step along a ring waits for the one before, which hurts once the links outgrow the cache.
    const Cost ring = condition.links->size() > 65536 ? 20 : 6;
    return condition.relation == Relation::reaches ? 2 * ring : ring;
}

bool names(const Condition& condition, std::uint32_t variable) {
    return condition.first == variable || condition.second == variable;
}

// How many entities the condition allows the variable.
Magnitude candidates(const Condition& condition, std::uint32_t variable) {
    return variable == condition.first ? condition.firsts : condition.seconds;
}

class Planner {
public:
    Planner(std::span<const Condition> conditions, std::span<const std::uint32_t> bound,
            const Storage& storage, Workspace& workspace)
        : conditions_(conditions),
          bound_(bound),
          entities_(magnitude_of(storage.slots.alive())),
          known_(workspace.array<bool>(bound.size())),
          moves_(workspace.array<Move>(bound.size())),
          best_moves_(workspace.array<Move>(bound.size())),
          order_(workspace.array<std::uint32_t>(bound.size())),
          steps_(workspace.array<Step>(conditions.size() + 2 * bound.size())),
          unbound_(static_cast<std::size_t>(std::ranges::count(bound, none))) {}

    Plan plan() {
        try_order(none);
        for (std::uint32_t first = 0; first < bound_.size() && best_cost_ > negligible; ++first) {
            if (bound_[first] == none) try_order(first);
        }
        std::ranges::fill(known_, false);
        for (std::uint32_t variable = 0; variable < bound_.size(); ++variable) {
            if (bound_[variable] != none) write_tests(variable, nullptr);
        }
        Magnitude most_rows = 0;
        for (const Move& move : best_moves_.first(unbound_)) {
            const Step& step = write(move.action, move.variable, *move.condition);
            rows_ = move.rows;
            most_rows = std::max(most_rows, move.found);
            write_tests(move.variable, &step);
        }
        return {conditions_, order_, steps_.first(step_count_), most_rows};
    }

private:
    /// A way to give one more variable its entities.
    struct Move {
        std::uint32_t variable;
        Action action;
        const Condition* condition;
        /// Whether a link joins the variable to a known one.
        bool connected;
        /// With the tests that follow it.
        Cost cost;
        /// How many rows there are before those tests, and after them.
        Magnitude found;
        Magnitude rows;
    };

    /// Whether the condition names the variable, and no other that is still unknown.
    [[nodiscard]] bool completes(const Condition& condition, std::uint32_t variable) const {
        return (condition.first == variable && (condition.second == variable || known_[condition.second])) ||
               (condition.second == variable && known_[condition.first]);
    }

    [[nodiscard]] Move cheapest_move(std::uint32_t variable, Magnitude rows) const {
        Move best{variable, Action::scan, nullptr, false, endless, 0, rows};
        Magnitude fewest = entities_;
        Cost tests = 0;
        for (const Condition& condition : conditions_) {
            if (!is_positive(condition.relation) || !names(condition, variable)) continue;
            fewest = std::min(fewest, candidates(condition, variable));
            if (!completes(condition, variable)) continue;
            tests += weight_of_test(condition);
            if (condition.links != nullptr)
                best.rows += condition.size - condition.firsts - condition.seconds;
            best.connected = best.connected || condition.first != condition.second;
        }
        best.rows = std::max<Magnitude>(best.rows + fewest, 0);

        const auto consider = [&](Action action, const Condition& condition, Magnitude found, Cost cost) {
            if (cost < best.cost)
                best = {variable, action, &condition, best.connected, cost, found, best.rows};
        };
        for (const Condition& condition : conditions_) {
            if (!is_positive(condition.relation) || !names(condition, variable)) continue;
            if (condition.store != nullptr) {
                const Magnitude found = rows + condition.size;
                consider(Action::scan, condition, found,
                         cost_of(found) * (1 + tests - weight_of_test(condition)));
            } else if (condition.first != condition.second && completes(condition, variable)) {
                const bool forwards = variable == condition.second;
                const bool single =
                    forwards && condition.relation == Relation::link && !condition.links->kind.traits.many;
                const Action action = single ? Action::follow : Action::expand;
                const Magnitude found =
                    rows + condition.size - (forwards ? condition.firsts : condition.seconds);
                const Cost weight = weight_of_link(condition, action) + tests - weight_of_test(condition);
                consider(action, condition, found, cost_of(found) * weight);
            } else {
                // The ends are listed once, from pages of 1024 slots that may hold a single link each.
                const Magnitude pages = std::max(condition.firsts, condition.seconds) + 10 * twofold;
                const Magnitude found = rows + candidates(condition, variable);
                consider(Action::scan, condition, found,
                         cost_of(std::min(pages, entities_)) + cost_of(found) * (1 + tests));
            }
        }
        return best;
    }

    // A variable that is linked to a known one goes first, since any other multiplies the rows.
    [[nodiscard]] Move next_move(Magnitude rows) const {
        const auto score = [](const Move& move) {
            return std::pair{!move.connected, move.cost + 4 * cost_of(move.rows)};
        };
        Move best{};
        for (std::uint32_t variable = 0; variable < known_.size(); ++variable) {
            if (known_[variable]) continue;
            const Move move = cheapest_move(variable, rows);
            if (best.condition == nullptr || score(move) < score(best)) best = move;
        }
        return best;
    }

    /// Keeps the order that starts with this variable if it is the cheapest so far. `none` leaves that open.
    void try_order(std::uint32_t first) {
        for (std::size_t variable = 0; variable < bound_.size(); ++variable)
            known_[variable] = bound_[variable] != none;
        Cost cost = 0;
        Magnitude rows = 0;
        for (std::size_t count = 0; count < unbound_; ++count) {
            const Move& move = moves_[count] =
                count == 0 && first != none ? cheapest_move(first, rows) : next_move(rows);
            cost += move.cost;
            if (cost >= best_cost_) return;
            rows = move.rows;
            known_[move.variable] = true;
        }
        best_cost_ = cost;
        std::swap(moves_, best_moves_);
    }

    const Step& write(Action action, std::uint32_t variable, const Condition& condition) {
        return steps_[step_count_++] = {action, variable, &condition, known_count_, rows_};
    }

    /// Makes the variable known, and writes the tests that then can be made. `source` is the step that gave
    /// it its entities, or null if it is bound.
    void write_tests(std::uint32_t variable, const Step* source) {
        known_[variable] = true;
        order_[known_count_++] = variable;
        const Condition* narrowest = nullptr;
        for (const Condition& condition : conditions_) {
            if (completes(condition, variable)) {
                if (source == nullptr || !ensures(*source, condition))
                    write(Action::test, variable, condition);
            } else if (is_positive(condition.relation) && names(condition, variable) &&
                       (narrowest == nullptr ||
                        candidates(condition, variable) < candidates(*narrowest, variable))) {
                narrowest = &condition;
            }
        }
        // The estimates assume that an entity which lacks a link that is needed later is dropped now.
        if (source != nullptr && narrowest != nullptr &&
            candidates(*narrowest, variable) + twofold < candidates(*source->condition, variable)) {
            write(Action::test_end, variable, *narrowest);
        }
    }

    /// Whether all that the step finds satisfies the condition.
    static bool ensures(const Step& step, const Condition& condition) {
        if (condition.store == nullptr) return step.action != Action::scan && step.condition == &condition;
        if (condition.store->switched_off != 0) return false;
        return step.condition == &condition || (step.scans_tables() && condition.is_about_tables());
    }

    std::span<const Condition> conditions_;
    std::span<const std::uint32_t> bound_;
    Magnitude entities_;
    std::span<bool> known_;
    std::span<Move> moves_;
    std::span<Move> best_moves_;
    std::span<std::uint32_t> order_;
    std::span<Step> steps_;
    std::size_t unbound_;
    Cost best_cost_ = endless;
    // How far the writing of the steps has come.
    std::size_t known_count_ = 0;
    std::size_t step_count_ = 0;
    Magnitude rows_ = 0;
};

}  // namespace

Plan plan_join(std::span<const Condition> conditions, std::span<const std::uint32_t> bound,
               const Storage& storage, Workspace& workspace) {
    return Planner{conditions, bound, storage, workspace}.plan();
}

}  // namespace weft::detail::patterns
