// Works out from signatures what each system touches, and from that which systems may overlap and which may
// be split among threads. Where it cannot be sure, it makes a system wait.

#include <weft/schedule/private/access.hpp>

#include <algorithm>

namespace weft::detail {
namespace {

bool same_thing(const Touch& a, const Touch& b) {
    return a.kind == b.kind && same_type(*a.type, *b.type);
}

std::string why_query_races(const QuerySpec& query, const QuerySpec& rows) {
    for (const Term& term : query.terms) {
        if (term.access == Access::write) {
            return join({"its Query can write ", term.type->name,
                         " of any entity. Make that const, and use Commands."});
        }
        const auto written = [&](const Term& own) {
            return own.access == Access::write && same_type(*own.type, *term.type);
        };
        if (term.access == Access::read && std::ranges::any_of(rows.terms, written)) {
            return join({"its Query reads ", term.type->name,
                         " of other entities while other threads write it. ",
                         "Write to a second component, and copy it back in another system."});
        }
    }
    return {};
}

}  // namespace

Footprint::Footprint(const SystemEntry& entry) {
    add(*entry.callback.routine);
    for (const Callback& condition : entry.conditions) add(*condition.routine);
    pinned = entry.main_thread || entry.callback.routine->captures || alone;
    undeclared = pinned || !entry.conditions.empty();
}

// A touch is of a type on any entity, so that of `Via` or `Inherited` covers the far end. The filters of a
// link term look only at structure.
void Footprint::add(const QuerySpec& query) {
    for (const Term& term : query.terms) {
        observes = observes || reads_marks(term.kind);
        if (term.access != Access::nothing)
            touches.push_back({Touch::component, term.type, term.access == Access::write});
    }
}

void Footprint::add(const Routine& routine) {
    if (routine.rows != nullptr) add(*routine.rows);
    for (const Parameter& parameter : routine.parameters) {
        switch (parameter.source) {
            case Source::query:
                add(*parameter.query);
                break;
            case Source::resource:
                touches.push_back({Touch::resource, parameter.type, parameter.writes});
                break;
            case Source::link_data:
                touches.push_back({Touch::component, parameter.type, parameter.writes});
                break;
            case Source::reader:
            case Source::writer:
                touches.push_back({Touch::events, parameter.type, parameter.writes});
                break;
            case Source::world:
                alone = true;
                exclusive = exclusive || parameter.writes;
                break;
            case Source::row:
            case Source::local:
            case Source::commands:
            case Source::links:
            case Source::patterns:
            case Source::removals:
                break;  // Structure, links and removals change only while no system runs.
        }
    }
}

std::optional<Conflict> find_conflict(const Footprint& earlier, const Footprint& later) {
    for (const Touch& a : earlier.touches) {
        for (const Touch& b : later.touches) {
            const bool clash = a.kind == Touch::events ? a.writes != b.writes : a.writes || b.writes;
            if (clash && same_thing(a, b)) return Conflict{a, b};
        }
    }
    return std::nullopt;
}

std::string why_not_parallel(const SystemEntry& entry) {
    const Routine& routine = *entry.callback.routine;
    if (routine.rows == nullptr)
        return "it takes no components, so it has no entities to split. Use Query::par_each().";
    if (entry.main_thread) return "it is marked .main_thread().";
    if (is_presentation(family_of(entry.stage))) return "presentation runs on the calling thread.";
    if (routine.mutates_captures)
        return "it can change its own captured state. Make it a lambda that is not mutable.";
    for (const Parameter& parameter : routine.parameters) {
        if (parameter.source == Source::local) {
            return "all threads would share its Local. For random numbers, use Random::stream().";
        }
        if (parameter.source == Source::world) return "it takes the whole World. Take a Query or a Res.";
        if (parameter.source == Source::resource && parameter.writes) {
            return join({"all threads would write the resource ", parameter.type->name,
                         ". Take it as Res<const T>, ", "and send events for another system to sum up."});
        }
        if (parameter.source == Source::link_data && parameter.writes) {
            return join({"all threads could write the data of any link of kind ", parameter.type->name,
                         ". Take it as LinkData<const Kind>, and use commands.link()."});
        }
        if (parameter.source != Source::query) continue;
        if (std::string why = why_query_races(*parameter.query, *routine.rows); !why.empty()) return why;
    }
    return {};
}

}  // namespace weft::detail
