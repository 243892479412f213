#pragma once

// Queries for scripts and tools, whose types are chosen at run time. They use the same cache and cursors as
// typed queries, so they match the same entities in the same order.

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/query/detail/pass.hpp>

namespace weft {

class World;

/// What an `UntypedQuery` asks for beside its terms.
struct QueryOptions {
    /// As the filter `IncludeDisabled`.
    bool include_disabled = false;
};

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
        changed,         ///< As `Changed<T>`.
        any_of,          ///< As one of the types of an `AnyOf`, whose terms stand side by side.
        linked,          ///< As `Linked<Kind, Filters...>`.
        unlinked,        ///< As `Unlinked<Kind, Filters...>`.
        linked_from,     ///< As `LinkedFrom<Kind, Filters...>`.
        via,             ///< As `Via<Kind, const T>`.
        inherited        ///< As `Inherited<Kind, const T>`.
    };

    /// A bare `TypeId` is a term too.
    TypeTerm(TypeId id, Use how = write) : type(id), use(how) {}
    /// A term of a further `AnyOf`: `{fire, TypeTerm::any_of, 1}`.
    TypeTerm(TypeId id, Use how, std::uint32_t its_group) : type(id), use(how), group(its_group) {}
    /// A link term with filters: `{docked_to, TypeTerm::linked, {{planet, TypeTerm::with}}}`.
    TypeTerm(TypeId kind, Use how, std::vector<TypeTerm> its_filters, QueryOptions its_options = {})
        : type(kind), use(how), filters(std::move(its_filters)), options(its_options) {}
    /// A link term that reads a component: `{instance_of, TypeTerm::inherited, stats}`.
    TypeTerm(TypeId kind, Use how, TypeId component) : type(kind), use(how), value(component) {}

    /// The component, or for a link term the kind of link.
    TypeId type;
    /// What to do with it.
    Use use;
    /// The `any_of` terms that have the same number make one `AnyOf`.
    std::uint32_t group = 0;
    /// The component that a `via` or `inherited` term reads.
    TypeId value;
    /// What the far end of a `linked`, `unlinked` or `linked_from` term must pass. They may be `with`,
    /// `without`, `any_of` and those three.
    std::vector<TypeTerm> filters;
    /// What it asks of the far end beside those filters.
    QueryOptions options;
};

/// Matches that lie side by side, with an array for each term. The arrays last until the next structural
/// change. Those of terms that write are marked as changed. That of a `via` or `inherited` term has one
/// value, which all the entities share.
class UntypedChunk {
public:
    /// How many entities it has, which is at least one.
    [[nodiscard]] std::size_t size() const { return run_.count; }
    /// Its entities.
    [[nodiscard]] std::span<const Entity> entities() const { return {run_.entities, run_.count}; }

    /// The array for the term at that index, or null for a filter or an absent optional. Write only to that
    /// of a `write` or `optional_write` term whose type is not immutable.
    [[nodiscard]] void* data(std::size_t term) const;
    /// That array as values of `T`, or an empty span for an absent optional. It is an error if the term is a
    /// filter, if `T` has another size or a stricter alignment, or if the term only reads and `T` is not
    /// const.
    template <class T>
    [[nodiscard]] std::span<T> values(std::size_t term) const {
        T* first = static_cast<T*>(checked_data(term, sizeof(T), alignof(T), !std::is_const_v<T>));
        return {first, first != nullptr ? length_of(term) : 0};
    }

private:
    friend class UntypedLoop;
    explicit UntypedChunk(const detail::Matches& matches) : matches_(&matches) {}

    [[nodiscard]] void* checked_data(std::size_t index, std::size_t size, std::size_t alignment,
                                     bool writes) const;
    [[nodiscard]] std::size_t length_of(std::size_t term) const;

    const detail::Matches* matches_;
    detail::Run run_;
};

/// A loop over the chunks of a query that the caller drives, as a language's own iterator does. It runs until
/// it reaches the end or is destroyed, and structural changes are errors meanwhile.
class UntypedLoop {
public:
    /// @private Use `UntypedQuery::chunks`.
    UntypedLoop(detail::Matches& matches, detail::TickWindow window, const detail::Piece* piece);

    /// The next chunk, which lasts until the next call, or null at the end.
    [[nodiscard]] const UntypedChunk* next();

private:
    detail::Lock lock_;
    detail::Cursor cursor_;
    UntypedChunk chunk_;
    detail::Tick stamp_;
    bool ended_ = false;
};

/// A query over types that are chosen at run time. It matches, orders and marks as the `Query` with the
/// same terms would, and lasts as long as its world.
class UntypedQuery {
public:
    /// @private Use `World::query`, or put the query in an `AccessList`.
    explicit UntypedQuery(detail::Viewpoint viewpoint) : view_(viewpoint) {}

    /// Calls `function(Entity, std::span<void* const> values)` for each match, with a pointer per term. That
    /// of a filter or an absent optional is null. Write only through those of `write` and `optional_write`
    /// terms whose types are not immutable.
    template <class F>
    void each(F function) const {
        each_erased(&function, [](void* erased, Entity entity, std::span<void* const> values) {
            (*static_cast<F*>(erased))(entity, values);
        });
    }

    /// Calls `function(const UntypedChunk&)` for each stretch of matches that lie side by side.
    template <class F>
    void chunks(F&& function) const {
        for (UntypedLoop loop = chunks(); const UntypedChunk* chunk = loop.next();) function(*chunk);
    }
    /// Starts that loop, for the caller to drive.
    [[nodiscard]] UntypedLoop chunks() const;
    /// As `chunks`, on the threads of the executor, or with null of the running schedule. `function` is
    /// called from several threads at once, and may write only to its chunk. Chunks are the same on every
    /// executor.
    template <class F>
    void par_chunks(const F& function, Executor* executor = nullptr) const {
        par_chunks_erased(executor, &function, [](const void* erased, const UntypedChunk& chunk) {
            (*static_cast<const F*>(erased))(chunk);
        });
    }

    /// The entity's value for the term at that index, as `each` would give and mark it. It is null if the
    /// entity does not match or is dead.
    [[nodiscard]] void* try_get(Entity entity, std::size_t term) const;
    /// Whether the entity matches.
    [[nodiscard]] bool contains(Entity entity) const;
    /// The number of matches.
    [[nodiscard]] std::size_t count() const;
    /// Whether nothing matches.
    [[nodiscard]] bool empty() const;
    /// As `Query::linked_to`: those matches that are sources of the target. Narrowing twice is an error.
    [[nodiscard]] UntypedQuery linked_to(Entity target, TypeId kind) const;

private:
    friend World;

    [[nodiscard]] bool observes() const;
    void each_erased(void* function, void (*call)(void*, Entity, std::span<void* const>)) const;
    void par_chunks_erased(Executor* executor, const void* function,
                           void (*call)(const void*, const UntypedChunk&)) const;

    detail::Viewpoint view_;
};

namespace detail {

/// The value for the untyped side, which is not null even for a tag.
[[nodiscard]] void* address_of(Location location);

}  // namespace detail
}  // namespace weft
