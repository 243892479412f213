// One call of `match`: it checks the bindings, plans the join from the world as it is now, and runs it under
// a lock. Nothing is kept between calls, in the pattern or in the world, so nothing can be out of date.

#include <weft/query/pattern/matcher.hpp>

#include <weft/query/detail/matches.hpp>
#include <weft/query/pattern/private/join.hpp>

namespace weft {
namespace detail::patterns {
namespace {

// Writes the slot of each bound variable, and returns whether all of their entities are alive. Misuse is
// reported either way.
bool bind_variables(const Definition& pattern, std::span<const Pattern::Binding> bindings, const Slots& slots,
                    std::span<std::uint32_t> bound) {
    bool alive = true;
    for (const auto& [variable, entity] : bindings) {
        const std::uint32_t index = pattern.index_of(variable, "match");
        if (bound[index] != none)
            fail({"match(): ", pattern.describe(index), " is bound twice. Bind it once."});
        alive = alive && slots.find(entity) != nullptr;
        bound[index] = alive ? slot_of(entity) : 0;
    }
    for (std::uint32_t index = 0; index < bound.size(); ++index) {
        if (bound[index] != none || pattern.variables[index].constrained) continue;
        fail({"match(): nothing constrains ", pattern.describe(index),
              " of the pattern. Name it in with(), link() or reaches(), or bind it. ",
              "The other clauses only rule entities out."});
    }
    return alive;
}

}  // namespace
}  // namespace detail::patterns

void Match::refuse(Pattern::Variable variable) {
    detail::patterns::Definition::refuse_foreign("Match::operator[]", variable);
}

void Matcher::run(const Pattern& pattern, const Pattern::Binding* bindings, std::size_t count,
                  detail::patterns::Visitor visitor) const {
    namespace patterns = detail::patterns;
    const patterns::Definition* definition = pattern.definition_;
    if (definition == nullptr || definition->variables.empty()) {
        detail::fail("match(): the pattern has no variables, or was moved from. Make some with variables().");
    }
    detail::Storage& storage = queries_->storage;
    detail::Lock lock{storage};
    {
        patterns::Workspace workspace{storage.scratch};
        const auto bound = workspace.array(definition->variables.size(), detail::none);
        const bool alive = patterns::bind_variables(*definition, {bindings, count}, storage.slots, bound);
        const auto conditions = alive ? conditions_of(*definition, bound, storage, workspace) : std::nullopt;
        if (conditions) {
            // The visitor may change the pattern, so the join has a copy of all that it needs.
            const auto serials = workspace.array<std::uint64_t>(bound.size());
            for (std::size_t at = 0; at < serials.size(); ++at)
                serials[at] = definition->variables[at].serial;
            run_join(plan_join(*conditions, bound, storage, workspace), bound,
                     {&storage.slots, serials.data(), serials.size()}, visitor, workspace);
        }
    }
    lock.release();
}

}  // namespace weft
