// From an access list to a routine. What signature.hpp refuses at compile time is refused here when the
// function is added.

#include <weft/world/parameters/private/untyped_routine.hpp>

#include <algorithm>

#include <weft/query/private/untyped_terms.hpp>

namespace weft::detail {

UntypedRoutine::UntypedRoutine(std::string_view call, const AccessList& access, UntypedFunction function)
    : takes_world_(access.reads_world || access.writes_world), function_(std::move(function)) {
    if (!access.terms.empty()) routine.rows = &add_spec(call, access.terms, access.options);
    for (const auto& [terms, options] : access.queries) {
        const QuerySpec& spec = add_spec(call, terms, options);
        const bool writes = std::ranges::count(spec.terms, Access::write, &Term::access) != 0;
        parameters_.push_back({.source = Source::query, .writes = writes, .query = &spec});
    }
    for (const TypeTerm& term : access.resources) add_resource(call, term);
    for (const TypeId type : access.reads_events) add(call, Source::reader, type, false);
    for (const TypeId type : access.sends_events) add(call, Source::writer, type, true);
    for (const TypeId type : access.links) add(call, Source::links, type, false);
    for (const TypeTerm& term : access.link_data) {
        if (!term.type.link_traits().data || (term.use != TypeTerm::write && term.use != TypeTerm::read)) {
            fail({call, ": `link_data` takes kinds of link that carry data, each with write or read. Check ",
                  term.type.name(), "."});
        }
        add(call, Source::link_data, term.type, term.use == TypeTerm::write && !term.type.traits().immutable);
    }
    for (const TypeId type : access.removed) {
        require_tracked(call, info_of(type));
        add(call, Source::removals, type, false);
    }
    for (const TypeId type : access.locals) {
        if (!info_of(type).has_default())
            fail({call, ": a local starts as its type's default value, and ", type.name(), " has none."});
        add(call, Source::local, type, false);
    }
    if (access.patterns) parameters_.push_back({.source = Source::patterns});
    if (access.commands) parameters_.push_back({.source = Source::commands, .writes = true});
    if (takes_world_) parameters_.push_back({.source = Source::world, .writes = access.writes_world});
    if (const std::string_view problem = find_problem(access); !problem.empty()) fail({call, ": ", problem});

    routine.parameters = parameters_;
    routine.call = run;
    // Nearly every untyped function captures its ids, so capturing does not keep one on the calling thread.
    routine.mutates_captures = function_.mutates_captures;
}

const QuerySpec& UntypedRoutine::add_spec(std::string_view call, std::span<const TypeTerm> terms,
                                          QueryOptions options) {
    OwnSpec& own = specs_.emplace_back(OwnSpec{terms_for(call, terms), {}});
    for (const Term& term : own.terms) {
        types_.push_back(share(*term.type));
        if (reads_far_value(term.kind)) types_.push_back(share(*term.link));
    }
    return own.spec = {.terms = own.terms, .include_disabled = options.include_disabled, .constant = false};
}

void UntypedRoutine::add(std::string_view call, Source source, TypeId type, bool writes) {
    const TypeInfo& info = info_of(type);
    for (const Parameter& other : parameters_) {
        if (other.source == source && same_type(*other.type, info))
            fail({call, ": one member of the access list has ", info.name, " twice. Drop one of the two."});
    }
    types_.push_back(share(info));
    parameters_.push_back({.source = source, .writes = writes, .link = link_traits_of(info), .type = &info});
}

void UntypedRoutine::add_resource(std::string_view call, const TypeTerm& term) {
    const bool writes = term.use == TypeTerm::write || term.use == TypeTerm::optional_write;
    if (!writes && term.use != TypeTerm::read && term.use != TypeTerm::optional_read) {
        fail({call, ": the resource ", term.type.name(),
              " is listed as a filter. Use write, read, optional_write or optional_read."});
    }
    if (term.use == TypeTerm::write || term.use == TypeTerm::read) required_.push_back(parameters_.size());
    add(call, Source::resource, term.type, writes && !term.type.traits().immutable);
}

std::string_view UntypedRoutine::find_problem(const AccessList& access) const {
    const Use use = function_.use;
    const bool rows = routine.rows != nullptr;
    const bool readers = !access.reads_events.empty() || !access.removed.empty();
    const bool remembers =
        readers || !access.locals.empty() ||
        std::ranges::any_of(specs_, [](const OwnSpec& own) { return observes(own.terms); });
    if (rows && use != Use::system) {
        return "conditions, hooks and handlers do not run once per entity, so their access list cannot have "
               "`terms`. Put them in `queries`.";
    }
    if (rows && !function_.takes_chunk)
        return "a system with `terms` is called for each chunk, so it must take a const UntypedChunk& first.";
    if (!rows && function_.takes_chunk)
        return "the system takes an UntypedChunk, but its access list has no `terms` to match.";
    if (remembers && use != Use::system && use != Use::condition) {
        return "locals, event readers, `removed` and change filters remember the last run, so they need a "
               "system in a Schedule.";
    }
    if ((use == Use::condition || use == Use::rule) && std::ranges::any_of(parameters_, &Parameter::writes)) {
        return "a condition or rule only reads. Give its resources and queries `read` terms, and drop "
               "`commands`, `sends_events` and `writes_world`.";
    }
    if (rows && readers) {
        return "a system with `terms` does not run at all if no entity matches, so it cannot read events. "
               "Put "
               "the terms in `queries` instead.";
    }
    if (access.writes_world && (rows || use == Use::hook))
        return "the world cannot be changed inside a loop or a hook. Use `commands`, or `reads_world`.";
    return {};
}

bool UntypedRoutine::run(void* self, const Call& call) {
    const UntypedRoutine& own = *static_cast<const UntypedRoutine*>(self);
    const UntypedFunction& function = own.function_;
    for (const std::size_t position : own.required_)
        static_cast<void>(static_cast<const ResourceSlot*>(call.bound[position])->require());
    const UntypedContext context{own, call};
    if (own.routine.rows == nullptr) {
        const ResourceHold hold{own.takes_world_ ? own.routine.parameters : std::span<const Parameter>{},
                                call};
        return function.call(function.callable.get(), call, context);
    }
    for (UntypedLoop loop{*call.rows, call.window, call.piece}; const UntypedChunk* chunk = loop.next();) {
        // The function gets it as const.
        void* const leading[] = {const_cast<UntypedChunk*>(chunk)};
        function.call(function.callable.get(), {.window = call.window, .leading = leading}, context);
    }
    return true;
}

Callback make_untyped_callback(std::string_view call, const AccessList& access, UntypedFunction function) {
    AnyCallable owner{std::in_place, UntypedRoutine{call, access, std::move(function)}};
    const Routine* routine = &static_cast<const UntypedRoutine*>(owner.get())->routine;
    return {std::move(owner), routine};
}

}  // namespace weft::detail
