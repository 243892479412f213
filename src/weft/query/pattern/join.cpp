// The join works on a batch of assignments at a time, so each step is a tight loop whose reads do not wait
// for each other. A test or a `follow` changes its batch in place. A step that finds several entities for a
// row fills a batch of its own, and sends it through the later steps whenever it is full.

#include <weft/query/pattern/private/join.hpp>

#include <algorithm>

#include <weft/query/pattern/private/closure.hpp>

namespace weft::detail::patterns {
namespace {

// Drops the rows that fail the test. It does not branch on the answer, which is hard to predict.
template <class Test>
void keep_if(Batch& batch, Test test) {
    std::uint32_t* kept = batch.rows;
    for (const std::uint32_t *at = batch.rows, *end = at + batch.count; at != end; ++at) {
        const std::uint32_t row = *kept = *at;
        kept += test(row) ? 1 : 0;
    }
    batch.count = static_cast<std::size_t>(kept - batch.rows);
}

/// Whether a pair of slots is linked.
struct Answer {
    std::uint64_t pair;
    bool linked;
};

/// What a step keeps from one batch to the next. It is filled when the first batch comes to the step.
struct Memo {
    bool ready = false;
    Batch output{};
    /// What a scan reads: rows in their order, or else a list of slots.
    std::span<const Rows*> rows;
    std::span<std::uint32_t> slots;
    Closure closure;
    /// Recent answers by the hash of their pair, for a test that meets the same few pairs again and again.
    std::span<Answer> answers;
};

class Join {
public:
    Join(const Plan& plan, const Legend& legend, Visitor visitor, Workspace& workspace)
        : plan_(plan),
          legend_(legend),
          visitor_(visitor),
          workspace_(workspace),
          memos_(workspace.array<Memo>(plan.steps.size())) {}

    void run(std::span<const std::uint32_t> bound) {
        Batch start = make_batch(1);
        std::ranges::copy(bound, start.cells);
        start.rows[start.count++] = 0;
        advance(0, start);
    }

private:
    [[nodiscard]] Batch make_batch(std::size_t capacity) const {
        return {workspace_.array<std::uint32_t>(capacity * legend_.variables).data(), capacity,
                workspace_.array<std::uint32_t>(capacity).data(), 0};
    }

    /// Takes the batch through the steps from this one on.
    void advance(std::size_t index, Batch& batch) {
        for (; index < plan_.steps.size() && batch.count != 0; ++index) {
            const Step& step = plan_.steps[index];
            Memo& memo = memos_[index];
            if (!std::exchange(memo.ready, true)) prepare(step, memo);
            switch (step.action) {
                case Action::test:
                    test(step, memo, batch);
                    break;
                case Action::test_end:
                    test_end(step, batch);
                    break;
                case Action::follow:
                    follow(step, batch);
                    break;
                case Action::expand:
                    return expand(index, batch);
                case Action::scan:
                    return scan(index, batch);
            }
        }
        if (batch.count != 0) visitor_.visit(visitor_.context, legend_, batch);
    }

    void prepare(const Step& step, Memo& memo) const {
        const Condition& condition = *step.condition;
        if (step.action == Action::expand || step.action == Action::scan) {
            // Small batches fit on the stack. Their size has no bearing on the order of visits.
            memo.output = make_batch(plan_.most_rows < magnitude_of(256) ? 32 : 256);
        }
        if (step.action == Action::scan) {
            if (condition.store == nullptr) return list_ends(step, memo);
            return condition.store->sparse ? list_set(*condition.store, memo) : list_tables(step, memo);
        }
        if (condition.relation == Relation::reaches) {
            memo.closure = {workspace_, *condition.links, searches_forwards(step)};
        } else if (step.action == Action::test && condition.links != nullptr &&
                   condition.links->kind.traits.many && condition.first != condition.second) {
            const Magnitude pairs = condition.firsts + condition.seconds;
            if (pairs > magnitude_of(4096) || step.rows < pairs + 2 * twofold) return;
            memo.answers =
                workspace_.array(std::size_t{4} << (pairs / twofold), Answer{~std::uint64_t{0}, false});
        }
    }

    /// A search starts from the variable that changes least often, unless the way forwards is a single path.
    static bool searches_forwards(const Step& step) {
        return step.goes_forwards() ||
               (step.action == Action::test && !step.condition->links->kind.traits.many);
    }

    void list_ends(const Step& step, Memo& memo) const {
        const LinkStore& links = *step.condition->links;
        const bool targets = step.goes_forwards();
        memo.slots = workspace_.array<std::uint32_t>(targets ? links.slots_with_sources()
                                                             : links.slots_with_targets());
        std::uint32_t* out = memo.slots.data();
        links.each_slot([&](std::uint32_t slot) {
            if ((targets ? links.count_sources(slot) : links.count_targets(slot)) != 0) *out++ = slot;
        });
    }

    void list_set(const Store& store, Memo& memo) const {
        if (!store.type->traits.transient) {
            memo.rows = workspace_.array<const Rows*>(1, &store.set);
            return;
        }
        // The order of a transient set is not state.
        memo.slots = workspace_.array<std::uint32_t>(store.set.size);
        std::transform(store.set.entities(), store.set.entities() + store.set.size, memo.slots.data(),
                       [](Entity entity) { return slot_of(entity); });
        std::ranges::sort(memo.slots);
    }

    void list_tables(const Step& step, Memo& memo) const {
        const auto rules_out = [&](const Condition& condition, const Table& table) {
            if (condition.first != step.variable || !condition.is_about_tables()) return false;
            const bool has = condition.store->column_in(table.rank) != nullptr;
            return condition.relation == Relation::with ? !has : has && condition.store->switched_off == 0;
        };
        const auto tables = workspace_.array<const Rows*>(step.condition->store->tables.size());
        std::size_t count = 0;
        for (const Table* table : step.condition->store->tables) {
            const auto is_against = [&](const Condition& condition) { return rules_out(condition, *table); };
            if (table->size != 0 && std::ranges::none_of(plan_.conditions, is_against))
                tables[count++] = table;
        }
        memo.rows = tables.first(count);
        std::ranges::sort(memo.rows, {},
                          [](const Rows* rows) { return static_cast<const Table*>(rows)->rank; });
    }

    void test(const Step& step, Memo& memo, Batch& batch) const {
        const Condition& condition = *step.condition;
        const std::uint32_t* first = batch.column(condition.first);
        const std::uint32_t* second = batch.column(condition.second);
        switch (condition.relation) {
            case Relation::different:
                return keep_if(batch, [=](std::uint32_t row) { return first[row] != second[row]; });
            case Relation::with:
            case Relation::without:
                return test_component(condition, batch);
            case Relation::no_target:
                return keep_if(batch, [&](std::uint32_t row) {
                    return condition.links->count_targets(first[row]) == 0;
                });
            case Relation::link:
            case Relation::unlinked:
                return test_link(condition, memo.answers, batch);
            case Relation::reaches:
                if (!searches_forwards(step)) std::swap(first, second);
                return keep_if(
                    batch, [&](std::uint32_t row) { return memo.closure.contains(first[row], second[row]); });
        }
    }

    void test_component(const Condition& condition, Batch& batch) const {
        const std::uint32_t* column = batch.column(condition.first);
        const Store& store = *condition.store;
        const Slots& slots = *legend_.slots;
        const bool wanted = condition.relation == Relation::with;
        if (!store.sparse && store.switched_off == 0) {
            return keep_if(batch, [&, wanted](std::uint32_t row) {
                return (store.column_in(slots[column[row]].rank) != nullptr) == wanted;
            });
        }
        keep_if(batch, [&, wanted](std::uint32_t row) {
            return store.locate(slots.entity_in(column[row]), slots[column[row]]).is_on() == wanted;
        });
    }

    static void test_link(const Condition& condition, std::span<Answer> answers, Batch& batch) {
        const std::uint32_t* sources = batch.column(condition.first);
        const std::uint32_t* targets = batch.column(condition.second);
        const LinkStore& links = *condition.links;
        const bool wanted = condition.relation == Relation::link;
        if (answers.empty()) {
            return keep_if(batch, [=, &links](std::uint32_t row) {
                return (links.find(sources[row], targets[row]) != none) == wanted;
            });
        }
        const int shift = 64 - std::countr_zero(answers.size());
        keep_if(batch, [=, &links](std::uint32_t row) {
            const std::uint64_t pair = std::uint64_t{sources[row]} << 32U | targets[row];
            Answer& answer = answers[static_cast<std::size_t>(pair * 0x9E3779B97F4A7C15U >> shift)];
            if (answer.pair != pair) [[unlikely]] {
                answer = {pair, links.find(sources[row], targets[row]) != none};
            }
            return answer.linked == wanted;
        });
    }

    static void test_end(const Step& step, Batch& batch) {
        const std::uint32_t* column = batch.column(step.variable);
        const LinkStore& links = *step.condition->links;
        const bool is_target = step.goes_forwards();
        keep_if(batch, [=, &links](std::uint32_t row) {
            return (is_target ? links.count_sources(column[row]) : links.count_targets(column[row])) != 0;
        });
    }

    static void follow(const Step& step, Batch& batch) {
        const std::uint32_t* sources = batch.column(step.other());
        std::uint32_t* targets = batch.column(step.variable);
        const LinkStore& links = *step.condition->links;
        // Mostly no row has been dropped yet and each has a target, so the list of rows can be left alone.
        const std::size_t count = batch.count;
        std::size_t done = 0;
        if (batch.rows[count - 1] == count - 1) {
            for (; done != count; ++done) {
                targets[done] = links.target_of(sources[done]);
                if (targets[done] == none) break;
            }
        }
        Batch rest{batch.cells, batch.capacity, batch.rows + done, count - done};
        keep_if(rest, [=, &links](std::uint32_t row) {
            targets[row] = links.target_of(sources[row]);
            return targets[row] != none;
        });
        batch.count = done + rest.count;
    }

    void expand(std::size_t index, const Batch& input) {
        const Step& step = plan_.steps[index];
        const LinkStore& links = *step.condition->links;
        Batch& output = memos_[index].output;
        std::uint32_t* column = output.column(step.variable);
        for (const std::uint32_t row : std::span{input.rows, input.count}) {
            const std::uint32_t from = input.column(step.other())[row];
            const auto add = [&](std::uint32_t slot) {
                column[output.count] = slot;
                output.rows[output.count] = row;
                if (++output.count == output.capacity) flush(index, input);
            };
            if (step.condition->relation == Relation::reaches) {
                add_all(index, input, row, memos_[index].closure.all(from));
            } else if (step.goes_forwards()) {
                links.each_target(from, add);
            } else {
                links.each_source(from, add);
            }
        }
        flush(index, input);
    }

    void scan(std::size_t index, const Batch& input) {
        const Memo& memo = memos_[index];
        for (const std::uint32_t row : std::span{input.rows, input.count}) {
            for (const Rows* rows : memo.rows)
                add_all<Entity>(index, input, row, {rows->entities(), rows->size});
            add_all<std::uint32_t>(index, input, row, memo.slots);
        }
        flush(index, input);
    }

    /// Adds a row to the step's output for each of the entities or slots that it found for a row of its
    /// input.
    template <class Found>
    void add_all(std::size_t index, const Batch& input, std::uint32_t row, std::span<const Found> found) {
        Batch& output = memos_[index].output;
        while (!found.empty()) {
            const std::size_t count = std::min(found.size(), output.capacity - output.count);
            std::uint32_t* column = output.column(plan_.steps[index].variable) + output.count;
            if constexpr (std::is_same_v<Found, Entity>) {
                std::transform(found.data(), found.data() + count, column,
                               [](Entity entity) { return slot_of(entity); });
            } else {
                std::copy_n(found.data(), count, column);
            }
            std::fill_n(output.rows + output.count, count, row);
            found = found.subspan(count);
            output.count += count;
            if (output.count == output.capacity) flush(index, input);
        }
    }

    /// Sends the step's output on, and empties it. Until now, its `rows` held the row of the input that each
    /// came from.
    void flush(std::size_t index, const Batch& input) {
        Batch output = memos_[index].output;
        memos_[index].output.count = 0;
        for (const std::uint32_t variable : plan_.order.first(plan_.steps[index].known)) {
            const std::uint32_t* from = input.column(variable);
            std::uint32_t* to = output.column(variable);
            for (std::size_t row = 0; row < output.count; ++row) to[row] = from[output.rows[row]];
        }
        for (std::size_t row = 0; row < output.count; ++row)
            output.rows[row] = static_cast<std::uint32_t>(row);
        advance(index + 1, output);
    }

    const Plan& plan_;
    const Legend& legend_;
    Visitor visitor_;
    Workspace& workspace_;
    std::span<Memo> memos_;
};

}  // namespace

void run_join(const Plan& plan, std::span<const std::uint32_t> bound, const Legend& legend, Visitor visitor,
              Workspace& workspace) {
    Join{plan, legend, visitor, workspace}.run(bound);
}

}  // namespace weft::detail::patterns
