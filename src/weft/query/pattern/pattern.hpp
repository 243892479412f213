#pragma once

// A pattern is a list of clauses over variables, and belongs to no world. This header only names the types of
// each clause. All the rest is compiled once.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <weft/reflect/type.hpp>

namespace weft {

class Match;
class Matcher;

namespace detail::patterns {
struct Definition;
}

/// A question about several entities and the links between them. `World::match` finds every way to give each
/// variable an entity so that all clauses hold. The order of the clauses means nothing.
///
///     weft::Pattern docked;
///     const auto [ship, planet] = docked.variables<2>();
///     docked.with<Ship>(ship).link<DockedTo>(ship, planet).without<Besieged>(planet);
///     world.match(docked, [&](const weft::Match& m) { refuel(m[ship], m[planet]); });
///
/// Each variable needs a `with`, `link` or `reaches`, or a binding. It takes only entities that a query would
/// see. One pattern serves any number of worlds and threads at once, and a copy has the same variables.
class Pattern {
public:
    /// Stands for an entity in the clauses of the pattern that made it. The default one is of no pattern.
    class Variable {
    private:
        friend Match;
        friend detail::patterns::Definition;

        /// No two variables of a process share one. It serves only to detect misuse.
        std::uint64_t serial_ = 0;
        std::size_t index_ = 0;
    };

    /// Fixes a variable for one call of `match`.
    struct Binding {
        /// The variable.
        Variable variable;
        /// Its entity. If that is dead, nothing matches.
        Entity entity;
    };

    /// A pattern without variables.
    Pattern() = default;
    /// The copy can be given further variables and clauses.
    Pattern(const Pattern& other);
    /// Leaves the other without variables.
    Pattern(Pattern&& other) noexcept : definition_(other.definition_) { other.definition_ = nullptr; }
    /// Takes the other's variables and clauses in place of its own.
    Pattern& operator=(Pattern other) noexcept;
    /// Its variables live on in its copies.
    ~Pattern();

    /// Adds a variable. Errors call it by the name, or else by its number, from 1.
    [[nodiscard]] Variable variable(std::string_view name = {});
    /// Adds `N` variables: `const auto [ship, planet] = pattern.variables<2>();`
    template <std::size_t N>
    [[nodiscard]] std::array<Variable, N> variables() {
        std::array<Variable, N> made;
        for (Variable& one : made) one = variable();
        return made;
    }

    /// The entity has the component, and it is switched on.
    template <class T>
    Pattern& with(Variable entity) {
        return with(entity, component<T>());
    }
    /// The entity lacks the component, or it is switched off.
    template <class T>
    Pattern& without(Variable entity) {
        return without(entity, component<T>());
    }
    /// The source is linked to the target.
    template <class Kind>
    Pattern& link(Variable source, Variable target) {
        return link(source, target, type_id<Kind>());
    }
    /// The source is not linked to the target.
    template <class Kind>
    Pattern& unlinked(Variable source, Variable target) {
        return unlinked(source, target, type_id<Kind>());
    }
    /// The source has no target at all, not even a disabled one.
    template <class Kind>
    Pattern& unlinked(Variable source) {
        return unlinked(source, type_id<Kind>());
    }
    /// One or more links lead from the source to the target, through any entities. An entity reaches itself
    /// only if it lies on a cycle.
    template <class Kind>
    Pattern& reaches(Variable source, Variable target) {
        return reaches(source, target, type_id<Kind>());
    }
    /// The two are not the same entity, which they otherwise may be.
    Pattern& different(Variable one, Variable other);
    /// Lets the variable take entities that are `Disabled` or `Stowed`, as `IncludeDisabled` does in a query.
    /// An entity that a type with the trait `hides` hides is taken only with a `with` of that type.
    Pattern& include_disabled(Variable entity);

    /// `with`, for a type that is known at run time.
    Pattern& with(Variable entity, TypeId type);
    /// `without`, for a type that is known at run time.
    Pattern& without(Variable entity, TypeId type);
    /// `link`, for a kind that is known at run time.
    Pattern& link(Variable source, Variable target, TypeId kind);
    /// `unlinked`, for a kind that is known at run time.
    Pattern& unlinked(Variable source, Variable target, TypeId kind);
    /// `unlinked` from every target, for a kind that is known at run time.
    Pattern& unlinked(Variable source, TypeId kind);
    /// `reaches`, for a kind that is known at run time.
    Pattern& reaches(Variable source, Variable target, TypeId kind);

private:
    friend Matcher;

    template <class T>
    static TypeId component() {
        static_assert(!detail::is_stock_link<std::remove_const_t<T>> && !detail::is_link_only<T>,
                      "This type is a kind of link, not a component. In a pattern, write "
                      "link<Kind>(source, target) or unlinked<Kind>(source).");
        return type_id<T>();
    }

    detail::patterns::Definition& definition();

    /// Owned, and null until it is first needed. A smart pointer would slow every file that includes Weft.
    detail::patterns::Definition* definition_ = nullptr;
};

}  // namespace weft
