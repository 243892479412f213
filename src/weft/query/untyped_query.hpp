#pragma once

// Queries for scripts and tools, whose types are chosen at run time. They use the same cache and cursors as
// typed queries, so they match the same entities in the same order.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/query/detail/pass.hpp>

namespace weft {

class World;

/// A term of an `UntypedQuery`.
struct TypeTerm {
    /// What the query does with the type.
    enum Use : std::uint8_t {
        write,           ///< As `T`.
        read,            ///< As `const T`.
        optional_write,  ///< As `Optional<T>`.
        optional_read,   ///< As `Optional<const T>`.
        with,            ///< As `With<T>`.
        without,         ///< As `Without<T>`.
        added,           ///< As `Added<T>`.
        changed          ///< As `Changed<T>`.
    };

    /// A bare `TypeId` is a term too.
    TypeTerm(TypeId id, Use how = write) : type(id), use(how) {}

    /// The component.
    TypeId type;
    /// What to do with it.
    Use use;
};

/// What an `UntypedQuery` asks for beside its terms.
struct QueryOptions {
    /// As the filter `IncludeDisabled`.
    bool include_disabled = false;
};

/// A query over types that are chosen at run time. It matches, orders and marks as the `Query` with the
/// same terms would, and lasts as long as its world.
class UntypedQuery {
public:
    /// Calls `function(Entity, std::span<void* const> values)` for each match, with a pointer per term. That
    /// of a filter or an absent optional is null. Write only through those of `write` and `optional_write`
    /// terms whose types are not immutable.
    template <class F>
    void each(F function) const {
        each_erased(&function, [](void* erased, Entity entity, std::span<void* const> values) {
            (*static_cast<F*>(erased))(entity, values);
        });
    }

    /// Whether the entity matches.
    [[nodiscard]] bool contains(Entity entity) const;
    /// The number of matches.
    [[nodiscard]] std::size_t count() const;
    /// Whether nothing matches.
    [[nodiscard]] bool empty() const;

private:
    friend World;
    UntypedQuery(detail::QueryCache& cache, std::span<const TypeTerm> terms, QueryOptions options);

    void each_erased(void* function, void (*call)(void*, Entity, std::span<void* const>)) const;

    detail::Viewpoint view_;
};

namespace detail {

/// The value for the untyped side, which is not null even for a tag.
[[nodiscard]] void* address_of(Location location);

}  // namespace detail
}  // namespace weft
