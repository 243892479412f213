// Finds the arguments of an untyped function among what its parameters were bound to. Each cast here is to
// the type that the binder gives for that source, as in parameters.hpp.

#include <algorithm>
#include <string>

#include <weft/world/changes/private/untyped_changes.hpp>
#include <weft/world/parameters/private/untyped_routine.hpp>

namespace weft {
namespace {

using detail::Parameter;
using detail::Source;

// `member` names the part of the access list that would have given it.
template <class Bound>
Bound& bound_to(const detail::Routine& routine, const detail::Call& call, Source source,
                const detail::TypeInfo* type, std::string_view member) {
    for (std::size_t position = 0; position < routine.parameters.size(); ++position) {
        const Parameter& parameter = routine.parameters[position];
        const bool gives_links = source == Source::links && parameter.source == Source::link_data;
        if ((parameter.source != source && !gives_links) ||
            (type != nullptr && !detail::same_type(*parameter.type, *type)))
            continue;
        // Defined types match by name, and another world's may have another size.
        if (type != nullptr && type != parameter.type && type->defined != nullptr &&
            !detail::same_definition(*parameter.type, *type)) {
            detail::fail({"An untyped function was given a type named ", type->name,
                          " that differs from the one in its access list. Use the listed id."});
        }
        return *static_cast<Bound*>(call.bound[position]);
    }
    detail::fail({"An untyped function asked its context for what its access list lacks. ",
                  type != nullptr ? detail::join({"Add ", type->name, " to `"}) : "Set `", member, "`."});
}

const detail::LinkStore& links_of(const detail::Routine& routine, const detail::Call& call, TypeId kind) {
    return bound_to<detail::LinkStore>(routine, call, Source::links, &detail::info_of(kind), "links");
}

// What does not depend on the type of the events is that of any typed reader.
EventReader<Entity> typed(detail::Reader& reader) {
    return EventReader<Entity>{reader};
}

}  // namespace

const void* UntypedEventReader::next() {
    const detail::Channel& channel = *reader_->channel;
    if (const auto gap = channel.gap_after(*reader_, event_); gap.begin == event_) event_ = gap.end;
    if (event_ >= channel.head()) return nullptr;
    const void* value = channel.event_type().size != 0 ? channel.at(event_) : channel.event_type().tag;
    reader_->taken = std::max(reader_->taken, ++event_);
    return value;
}

std::size_t UntypedEventReader::size() const {
    return typed(*reader_).size();
}

void UntypedEventReader::clear() const {
    typed(*reader_).clear();
}

std::size_t UntypedEventReader::missed() const {
    return typed(*reader_).missed();
}

UntypedQuery UntypedContext::query(std::size_t index) const {
    const std::span<const Parameter> parameters = routine_->routine.parameters;
    if (index >= parameters.size() || parameters[index].source != Source::query) {
        detail::fail({"context.query(", std::to_string(index), "): the access list has ",
                      std::to_string(std::ranges::count(parameters, Source::query, &Parameter::source)),
                      " in `queries`, which are counted from zero."});
    }
    return UntypedQuery{
        detail::Viewpoint{*static_cast<detail::Matches*>(call_->bound[index]), call_->window}};
}

void* UntypedContext::resource(TypeId type) const {
    return bound_to<detail::ResourceSlot>(routine_->routine, *call_, Source::resource, &detail::info_of(type),
                                          "resources")
        .find();
}

UntypedEventReader UntypedContext::events(TypeId type) const {
    return UntypedEventReader{bound_to<detail::Reader>(routine_->routine, *call_, Source::reader,
                                                       &detail::info_of(type), "reads_events")};
}

void UntypedContext::send(UntypedValue event) const {
    const detail::TypeInfo& type = detail::require_obtainable("context.send", event);
    auto& outbox = bound_to<detail::Values>(routine_->routine, *call_, Source::writer, &type, "sends_events");
    detail::obtain_values(event, outbox.extend(), 1);
    outbox.commit();
}

UntypedEventReader UntypedContext::removed(TypeId type) const {
    return UntypedEventReader{bound_to<detail::Reader>(routine_->routine, *call_, Source::removals,
                                                       &detail::info_of(type), "removed")};
}

Entity UntypedContext::target(Entity source, TypeId kind) const {
    detail::require_one_target(detail::info_of(kind));
    return links_of(routine_->routine, *call_, kind).target(source);
}

Targets UntypedContext::targets(Entity source, TypeId kind) const {
    return Targets::of_source(&links_of(routine_->routine, *call_, kind), source);
}

bool UntypedContext::linked(Entity source, Entity target, TypeId kind) const {
    return links_of(routine_->routine, *call_, kind).find(source, target) != detail::none;
}

void* UntypedContext::link_data(Entity source, Entity target, TypeId kind) const {
    return bound_to<detail::LinkStore>(routine_->routine, *call_, Source::link_data, &detail::info_of(kind),
                                       "link_data")
        .hand_out_data(source, target);
}

Sources UntypedContext::sources(Entity target, TypeId kind) const {
    return {&links_of(routine_->routine, *call_, kind), target};
}

Matcher UntypedContext::matcher() const {
    return Matcher{
        bound_to<detail::QueryCache>(routine_->routine, *call_, Source::patterns, nullptr, "patterns")};
}

void* UntypedContext::local(TypeId type) const {
    const detail::TypeInfo& info = detail::info_of(type);
    const auto& value = bound_to<detail::Values>(routine_->routine, *call_, Source::local, &info, "locals");
    return info.size != 0 ? value.data() : info.tag;
}

Commands& UntypedContext::commands() const {
    return bound_to<Commands>(routine_->routine, *call_, Source::commands, nullptr, "commands");
}

const World& UntypedContext::const_world() const {
    return *bound_to<World*>(routine_->routine, *call_, Source::world, nullptr, "reads_world");
}

World& UntypedContext::world() const {
    World& found = *bound_to<World*>(routine_->routine, *call_, Source::world, nullptr, "writes_world");
    // The world is the last of the parameters.
    if (!routine_->routine.parameters.back().writes)
        detail::fail(
            "context.world(): the access list only reads it. Use const_world(), or set `writes_world`.");
    return found;
}

}  // namespace weft
