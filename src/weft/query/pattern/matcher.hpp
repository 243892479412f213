#pragma once

// Runs patterns on a world. The join is compiled once and hands over its matches a batch at a time, so only
// the loop over a batch is compiled with the user's function.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>

#include <weft/query/pattern/pattern.hpp>
#include <weft/storage/tables/detail/slots.hpp>

namespace weft {

namespace detail {
class QueryCache;
}

namespace detail::patterns {

/// Assignments of slots to variables, with a column for each variable.
struct Batch {
    [[nodiscard]] WEFT_INLINE std::uint32_t* column(std::size_t variable) const {
        return cells + variable * capacity;
    }

    std::uint32_t* cells;
    std::size_t capacity;
    /// The rows that are still in play, in ascending order.
    std::uint32_t* rows;
    std::size_t count;
};

/// What it takes to turn a row of a batch into entities.
struct Legend {
    const Slots* slots;
    const std::uint64_t* serials;
    std::size_t variables;
};

/// The user's function, with its type erased.
struct Visitor {
    const void* context;
    void (*visit)(const void* context, const Legend& legend, const Batch& batch);
};

}  // namespace detail::patterns

/// An entity for each variable of a pattern. It lasts for one call of the function that receives it.
class Match {
public:
    /// It cannot be kept. Keep its entities.
    Match(const Match&) = delete;
    /// Nor can it be assigned.
    Match& operator=(const Match&) = delete;

    /// The variable's entity. It is an error if the variable is of another pattern.
    [[nodiscard]] WEFT_INLINE Entity operator[](Pattern::Variable variable) const {
        if (variable.index_ >= legend_.variables || legend_.serials[variable.index_] != variable.serial_) {
            refuse(variable);
        }
        return legend_.slots->entity_in(batch_.column(variable.index_)[row_]);
    }

private:
    friend Matcher;

    Match(const detail::patterns::Legend& legend, const detail::patterns::Batch& batch)
        : legend_(legend), batch_(batch) {}
    [[noreturn]] WEFT_COLD static void refuse(Pattern::Variable variable);

    detail::patterns::Legend legend_;
    detail::patterns::Batch batch_;
    std::size_t row_ = 0;
};

/// Runs patterns, as a parameter of a system or hook. It is a view that lasts as long as its world. It reads
/// no component's value, so it conflicts with no system, and `.parallel()` allows it.
class Matcher {
public:
    /// @private Use `World::match`, or take it as a parameter of a system.
    explicit Matcher(detail::QueryCache& queries) : queries_(&queries) {}

    /// Calls `function(const Match&)` once for each assignment of entities to the variables that satisfies
    /// the pattern, in an order that follows from state. Meanwhile, structural changes are errors.
    template <class F>
    void match(const Pattern& pattern, F&& function) const {
        match_with(pattern, nullptr, 0, function);
    }
    /// The same with some variables fixed: `match(docked, {{planet, mars}}, function)`.
    template <class F>
    void match(const Pattern& pattern, std::initializer_list<Pattern::Binding> bindings, F&& function) const {
        match_with(pattern, bindings.begin(), bindings.size(), function);
    }
    /// The same with a list that is made at run time.
    template <class F>
    void match(const Pattern& pattern, std::span<const Pattern::Binding> bindings, F&& function) const {
        match_with(pattern, bindings.data(), bindings.size(), function);
    }

private:
    template <class F>
    void match_with(const Pattern& pattern, const Pattern::Binding* bindings, std::size_t count,
                    F& function) const {
        constexpr bool takes_match = std::is_invocable_v<F&, const Match&>;
        static_assert(takes_match,
                      "The function of match() takes a const weft::Match&. Ask that for each entity: "
                      "m[variable].");
        if constexpr (takes_match) {
            // The context is the address of this pointer, since that of a function is no `void*`.
            auto* const target = &function;
            run(pattern, bindings, count, {&target, visit<F>});
        }
    }

    template <class F>
    static void visit(const void* context, const detail::patterns::Legend& legend,
                      const detail::patterns::Batch& batch) {
        F& function = **static_cast<F* const*>(context);
        Match found{legend, batch};
        for (const std::uint32_t *row = batch.rows, *end = row + batch.count; row != end; ++row) {
            found.row_ = *row;
            function(static_cast<const Match&>(found));
        }
    }

    void run(const Pattern& pattern, const Pattern::Binding* bindings, std::size_t count,
             detail::patterns::Visitor visitor) const;

    detail::QueryCache* queries_;
};

}  // namespace weft
