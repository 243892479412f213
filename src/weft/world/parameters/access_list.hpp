#pragma once

// Weft learns what a typed system touches from its parameters. An untyped system, condition or hook says the
// same in an `AccessList`, and gets its arguments from an `UntypedContext`.

#include <cstddef>
#include <vector>

#include <weft/query/pattern/matcher.hpp>
#include <weft/query/untyped_query.hpp>
#include <weft/world/commands/commands.hpp>
#include <weft/world/parameters/links.hpp>
#include <weft/world/routines/detail/routine.hpp>

namespace weft {
namespace detail {
class UntypedRoutine;
}

/// A query in an `AccessList`.
struct QueryTerms {
    /// As for `World::query`.
    std::vector<TypeTerm> terms{};
    /// As for `World::query`.
    QueryOptions options{};
};

/// All that an untyped system, condition, hook, rule or handler may touch. Each member stands for a kind of
/// parameter, and is allowed where that parameter is.
///
///     schedule.add(stage::update, {.terms = {position, {velocity, TypeTerm::read}}, .commands = true},
///     move);
struct AccessList {
    /// The components and filters of a per-entity system, which is called for each chunk that matches.
    std::vector<TypeTerm> terms{};
    /// What it asks for beside those terms.
    QueryOptions options{};
    /// As `Query` parameters.
    std::vector<QueryTerms> queries{};
    /// As `Res` for a `write` or `read` term, and as `Optional<Res>` for an optional one.
    std::vector<TypeTerm> resources{};
    /// As `EventReader` parameters.
    std::vector<TypeId> reads_events{};
    /// As `EventWriter` parameters.
    std::vector<TypeId> sends_events{};
    /// As `Removed` parameters.
    std::vector<TypeId> removed{};
    /// As `Links` parameters.
    std::vector<TypeId> links{};
    /// As `Local` parameters, which start as their type's default value.
    std::vector<TypeId> locals{};
    /// As `Commands&`.
    bool commands = false;
    /// As `const World&`.
    bool reads_world = false;
    /// As `World&`.
    bool writes_world = false;
    /// As `LinkData` parameters, each with a `write` or `read` term.
    std::vector<TypeTerm> link_data{};
    /// As a `Matcher` parameter.
    bool patterns = false;
};

/// Gives an untyped system the events that it has not read yet, oldest first. Events that `next` did not
/// reach are offered again in the next run. The reader and its events last until the system returns.
class UntypedEventReader {
public:
    /// @private Use `UntypedContext::events`.
    explicit UntypedEventReader(detail::Reader& reader) : reader_(&reader), event_(reader.start) {}

    /// The next event, or null after the last.
    [[nodiscard]] const void* next();
    /// How many events are on offer in this run.
    [[nodiscard]] std::size_t size() const;
    /// Counts all of them as read, without a loop.
    void clear() const;
    /// How many events this system has lost since its last run, because more than the capacity were waiting.
    [[nodiscard]] std::size_t missed() const;

private:
    detail::Reader* reader_;
    detail::Sequence event_;
};

/// The arguments of one call of an untyped function. Asking for one that its `AccessList` lacks is an error.
/// The context and what it gives last until the function returns, and belong to the thread that called it.
class UntypedContext {
public:
    /// @private Weft makes these.
    UntypedContext(const detail::UntypedRoutine& routine, const detail::Call& call)
        : routine_(&routine), call_(&call) {}

    /// The query at that index of `queries`.
    [[nodiscard]] UntypedQuery query(std::size_t index) const;
    /// The world's resource, else the app's. It is null only for an optional term. Write only to that of a
    /// `write` or `optional_write` term whose type is not immutable.
    [[nodiscard]] void* resource(TypeId type) const;
    /// A reader at the oldest unread event of that type.
    [[nodiscard]] UntypedEventReader events(TypeId type) const;
    /// Sends an event. Readers get it once the function has finished.
    void send(UntypedValue event) const;
    /// A reader of the entities that have lost the component. Each of its events is an `Entity`.
    [[nodiscard]] UntypedEventReader removed(TypeId type) const;
    /// What the entity is linked to by this kind of link, or null.
    [[nodiscard]] Entity target(Entity source, TypeId kind) const;
    /// All that the entity is linked to by this kind of link, in order of linking.
    [[nodiscard]] Targets targets(Entity source, TypeId kind) const;
    /// Whether both are alive, and `source` is linked to `target` by this kind of link.
    [[nodiscard]] bool linked(Entity source, Entity target, TypeId kind) const;
    /// The data of the link, or null. Write only to that of a `write` term whose type is not immutable.
    [[nodiscard]] void* link_data(Entity source, Entity target, TypeId kind) const;
    /// What is linked to the entity by this kind of link, in order of linking.
    [[nodiscard]] Sources sources(Entity target, TypeId kind) const;
    /// What runs patterns, given `patterns`.
    [[nodiscard]] Matcher matcher() const;
    /// The system's own value of that type, which is kept in the world under the system's name.
    [[nodiscard]] void* local(TypeId type) const;
    /// The function's commands.
    [[nodiscard]] Commands& commands() const;
    /// The world for reading, given `reads_world` or `writes_world`.
    [[nodiscard]] const World& const_world() const;
    /// The world, given `writes_world`.
    [[nodiscard]] World& world() const;

private:
    const detail::UntypedRoutine* routine_;
    const detail::Call* call_;
};

}  // namespace weft
