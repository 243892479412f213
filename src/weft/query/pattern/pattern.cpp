// Builds a pattern clause by clause. A clause that is refused leaves the pattern as it was.

#include <weft/query/pattern/pattern.hpp>

#include <atomic>
#include <utility>

#include <weft/base/error.hpp>
#include <weft/query/pattern/private/definition.hpp>
#include <weft/query/stowed.hpp>

namespace weft {
namespace detail::patterns {
namespace {

std::atomic<std::uint64_t> last_serial{0};

std::string spell_call(std::string_view call, const TypeInfo* type) {
    return type != nullptr ? join({call, "<", type->name, ">()"}) : join({call, "()"});
}

void require_component(std::string_view call, const TypeInfo& type) {
    if (!excludes_component(link_traits_of(type)) && !same_type(type, *type_info<ChildOf>)) return;
    fail({spell_call(call, &type), ": ", type.name,
          " is a kind of link, not a component. Write link(source, target) or unlinked(source)."});
}

// Whether the clause is about a component, and the pattern has its opposite.
bool contradicts(const Clause& clause, const std::vector<Clause>& others) {
    const Relation opposite = clause.relation == Relation::with ? Relation::without : Relation::with;
    for (const Clause& other : others) {
        if (other.relation == opposite && other.first == clause.first && same_type(*other.type, *clause.type))
            return true;
    }
    return false;
}

}  // namespace

Pattern::Variable Definition::declare(std::string_view name) {
    Pattern::Variable variable;
    variable.index_ = variables.size();
    variable.serial_ = ++last_serial;
    variables.push_back({std::string{name}, variable.serial_});
    return variable;
}

void Definition::add(std::string_view call, Relation relation, Pattern::Variable first,
                     Pattern::Variable second, const TypeInfo* type) {
    const Clause clause{relation, index_of(first, call, type), index_of(second, call, type),
                        type != nullptr ? share(*type) : nullptr};
    const bool about_component = relation == Relation::with || relation == Relation::without;
    if (about_component) require_component(call, *type);
    if (about_component && contradicts(clause, clauses)) {
        fail({spell_call(call, type), ": ", describe(clause.first), " would both need and exclude ",
              type->name, ", so the pattern could never match. Drop one of the two."});
    }
    if (relation == Relation::different && clause.first == clause.second) {
        fail({spell_call(call, type), " was given ", describe(clause.first),
              " twice, so the pattern could never match. Name two variables."});
    }
    clauses.push_back(clause);
    Declared& subject = variables[clause.first];
    if (is_positive(relation)) subject.constrained = variables[clause.second].constrained = true;
    if (about_component && same_type(*type, *type_info<Disabled>)) subject.hides_disabled = false;
    if (about_component && same_type(*type, *type_info<Stowed>)) subject.hides_stowed = false;
}

std::uint32_t Definition::index_of(Pattern::Variable variable, std::string_view call,
                                   const TypeInfo* type) const {
    if (variable.index_ >= variables.size() || variables[variable.index_].serial != variable.serial_) {
        refuse_foreign(spell_call(call, type), variable);
    }
    return static_cast<std::uint32_t>(variable.index_);
}

std::string Definition::describe(std::uint32_t index) const {
    const std::string& name = variables[index].name;
    return name.empty() ? join({"variable ", std::to_string(index + 1)}) : join({"variable '", name, "'"});
}

void Definition::refuse_foreign(std::string_view call, Pattern::Variable variable) {
    const std::string which =
        variable.serial_ == 0
            ? "a variable that no pattern made"
            : join({"variable ", std::to_string(variable.index_ + 1), " of another pattern"});
    fail({call, " was given ", which, ". Use one from this pattern's own variables()."});
}

}  // namespace detail::patterns

Pattern::Pattern(const Pattern& other)
    : definition_(other.definition_ != nullptr ? new detail::patterns::Definition{*other.definition_}
                                               : nullptr) {}

Pattern& Pattern::operator=(Pattern other) noexcept {
    std::swap(definition_, other.definition_);
    return *this;
}

Pattern::~Pattern() {
    delete definition_;
}

detail::patterns::Definition& Pattern::definition() {
    if (definition_ == nullptr) definition_ = new detail::patterns::Definition;
    return *definition_;
}

Pattern::Variable Pattern::variable(std::string_view name) {
    return definition().declare(name);
}

Pattern& Pattern::with(Variable entity, TypeId type) {
    definition().add("Pattern::with", detail::patterns::Relation::with, entity, entity,
                     &detail::info_of(type));
    return *this;
}

Pattern& Pattern::without(Variable entity, TypeId type) {
    definition().add("Pattern::without", detail::patterns::Relation::without, entity, entity,
                     &detail::info_of(type));
    return *this;
}

Pattern& Pattern::link(Variable source, Variable target, TypeId kind) {
    definition().add("Pattern::link", detail::patterns::Relation::link, source, target,
                     &detail::info_of(kind));
    return *this;
}

Pattern& Pattern::unlinked(Variable source, Variable target, TypeId kind) {
    definition().add("Pattern::unlinked", detail::patterns::Relation::unlinked, source, target,
                     &detail::info_of(kind));
    return *this;
}

Pattern& Pattern::unlinked(Variable source, TypeId kind) {
    definition().add("Pattern::unlinked", detail::patterns::Relation::no_target, source, source,
                     &detail::info_of(kind));
    return *this;
}

Pattern& Pattern::reaches(Variable source, Variable target, TypeId kind) {
    definition().add("Pattern::reaches", detail::patterns::Relation::reaches, source, target,
                     &detail::info_of(kind));
    return *this;
}

Pattern& Pattern::different(Variable one, Variable other) {
    definition().add("Pattern::different", detail::patterns::Relation::different, one, other, nullptr);
    return *this;
}

Pattern& Pattern::include_disabled(Variable entity) {
    const std::uint32_t index = definition().index_of(entity, "Pattern::include_disabled");
    definition_->variables[index].hides_disabled = definition_->variables[index].hides_stowed = false;
    return *this;
}

}  // namespace weft
