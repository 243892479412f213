#pragma once

// What a `Pattern` holds. Its clauses name variables by their index, and have passed every check that needs
// neither a world nor the bindings of a call.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <weft/query/pattern/pattern.hpp>
#include <weft/reflect/type_definition.hpp>

namespace weft::detail::patterns {

/// What a clause asks. They are in the order in which tests are best made, the cheap ones first.
enum class Relation : std::uint8_t { different, with, without, no_target, link, unlinked, reaches };

/// Whether a clause of this relation can list the entities that satisfy it.
constexpr bool is_positive(Relation relation) {
    return relation == Relation::with || relation == Relation::link || relation == Relation::reaches;
}

struct Clause {
    Relation relation;
    std::uint32_t first;
    /// The same as `first` in a clause about one variable.
    std::uint32_t second;
    /// Null for `different`.
    SharedType type;
};

struct Definition {
    struct Declared {
        std::string name;
        std::uint64_t serial = 0;
        /// Whether a positive clause names it.
        bool constrained = false;
        bool hides_disabled = true;
        bool hides_stowed = true;
    };

    Pattern::Variable declare(std::string_view name);
    /// Checks the clause and adds it. `call` is for messages.
    void add(std::string_view call, Relation relation, Pattern::Variable first, Pattern::Variable second,
             const TypeInfo* type);

    /// An error if the variable is of another pattern.
    [[nodiscard]] std::uint32_t index_of(Pattern::Variable variable, std::string_view call,
                                         const TypeInfo* type = nullptr) const;
    /// As in "variable 'ship'" or "variable 3".
    [[nodiscard]] std::string describe(std::uint32_t index) const;
    [[noreturn]] WEFT_COLD static void refuse_foreign(std::string_view call, Pattern::Variable variable);

    std::vector<Declared> variables;
    std::vector<Clause> clauses;
};

}  // namespace weft::detail::patterns
