#pragma once

// A routine is a user's function with its types erased: a list of what its parameters ask for, and a pointer
// that calls it. Systems, conditions, hooks and loops are all routines. Each parameter is first bound to a
// part of a world, and every call makes its arguments from those.

#include <cstdint>
#include <span>
#include <string>

#include <weft/query/detail/cursor.hpp>
#include <weft/reflect/link_traits.hpp>
#include <weft/world/routines/detail/callable.hpp>

namespace weft::detail {

/// Where the argument for a parameter comes from.
enum class Source : std::uint8_t {
    row,
    resource,
    query,
    commands,
    reader,
    removals,
    writer,
    links,
    link_data,
    patterns,
    local,
    world
};

/// What one parameter asks for. The source says which of `link`, `type` and `query` count.
struct Parameter {
    Source source = Source::row;
    bool writes = false;
    LinkTraits link{};
    const TypeInfo* type = nullptr;
    const QuerySpec* query = nullptr;
};

/// What one call of a routine needs.
struct Call {
    /// For each parameter, what its argument is made from.
    void* const* bound = nullptr;
    /// The entities of a per-entity routine.
    Matches* rows = nullptr;
    TickWindow window;
    /// Which of those entities, if not all.
    const Piece* piece = nullptr;
    /// For a hook: its entity, and then its values.
    void* const* leading = nullptr;
    /// For a rule: receives the reason for a refusal.
    std::string* refusal = nullptr;
};

/// The signature of a system, condition or hook, and the way to call it.
struct Routine {
    std::span<const Parameter> parameters;
    /// Null unless it is called once per entity.
    const QuerySpec* rows = nullptr;
    /// Returns the verdict of a condition or rule.
    bool (*call)(void* callable, const Call& call) = nullptr;
    /// Whether the callable has state of its own, and whether a call may change that.
    bool captures = false;
    bool mutates_captures = false;
};

/// A callable with its routine.
struct Callback {
    AnyCallable callable;
    const Routine* routine = nullptr;

    bool operator()(const Call& call) const { return routine->call(callable.get(), call); }
};

/// Keeps the resources that a routine was given alive until it returns, even if it removes them. Only a
/// routine that runs with the world unlocked needs it.
class ResourceHold {
public:
    ResourceHold(std::span<const Parameter> parameters, const Call& call);
    ResourceHold(const ResourceHold&) = delete;
    ResourceHold& operator=(const ResourceHold&) = delete;
    ~ResourceHold();

private:
    std::span<const Parameter> parameters_;
    void* const* bound_;
};

/// Finds what the arguments of routines are made from, in one world.
class Binder {
public:
    /// Null for a parameter that only a schedule can give.
    [[nodiscard]] virtual void* bind(const Parameter& parameter) = 0;

protected:
    ~Binder() = default;
};

/// Sends what a routine's writers were given, if they came from a `Binder`.
void flush_writers(Channels& channels, const Routine& routine);

}  // namespace weft::detail
