// The commands whose types are chosen at run time. Their values lie in the list's own blocks, just before the
// command, so they too allocate nothing in a steady frame.

#include <algorithm>

#include <weft/world/changes/private/untyped_changes.hpp>
#include <weft/world/commands/commands.hpp>

namespace weft {
namespace {

using detail::Applying;
using detail::OwnValues;

OwnValues take_into(detail::CommandList& list, std::string_view call, std::span<const UntypedValue> values) {
    return {values, list.push_bytes(OwnValues::room_for(call, values))};
}

bool is_transient(const UntypedValue& value) {
    return value.type.traits().transient;
}

}  // namespace

Pending Commands::spawn_values(std::span<const UntypedValue> values) {
    detail::require_components("commands.spawn_values", values);
    queue([own = take_into(list_, "commands.spawn_values", values)](Applying& at) {
        at.record_spawn([&] { detail::spawn_items(at.mutator, own.items()); });
    });
    return {*this, ++list_.spawns, list_.epoch};
}

Pending Commands::spawn_values(std::initializer_list<UntypedValue> values) {
    return spawn_values(std::span{values.begin(), values.size()});
}

void Commands::set_values(Target target, std::span<const UntypedValue> values) {
    detail::require_components("commands.set_values", values);
    if (!std::ranges::all_of(values, is_transient)) require_state_may_change();
    list_.push(
        [entity = aim(target), own = take_into(list_, "commands.set_values", values)](Applying& at) mutable {
            if (at.resolve(entity)) detail::set_items(at.mutator, "set_values", entity, own.items());
        });
}

void Commands::set_values(Target target, std::initializer_list<UntypedValue> values) {
    set_values(target, std::span{values.begin(), values.size()});
}

void Commands::remove(Target target, TypeId type) {
    if (!type.traits().transient) require_state_may_change();
    list_.push([entity = aim(target), own = detail::share(detail::info_of(type))](Applying& at) mutable {
        if (at.resolve(entity)) detail::remove_type(at.mutator, entity, *own);
    });
}

void Commands::link(Target source, Target target, TypeId kind) {
    queue([from = aim(source), to = aim(target),
           own = detail::share(detail::info_of(kind))](Applying& at) mutable {
        if (at.resolve(from) && at.resolve(to)) detail::link_by_type(at.mutator, *own, from, to);
    });
}

void Commands::link(Target source, Target target, const UntypedValue& data) {
    detail::require_data("commands.link", detail::info_of(data.type));
    queue([from = aim(source), to = aim(target),
           own = take_into(list_, "commands.link", {&data, 1})](Applying& at) mutable {
        if (at.resolve(from) && at.resolve(to)) detail::link_item(at.mutator, from, to, own.items()[0]);
    });
}

void Commands::unlink(Target source, Target target, TypeId kind) {
    queue([from = aim(source), to = aim(target),
           own = detail::share(detail::info_of(kind))](Applying& at) mutable {
        if (at.resolve(from) && at.resolve(to)) detail::unlink(at.mutator, *own, from, to);
    });
}

void Commands::queue_switch(Target target, TypeId type, bool on) {
    const detail::TypeInfo& info =
        detail::require_switchable(on ? "commands.switch_on" : "commands.switch_off", type);
    if (!info.traits.transient) require_state_may_change();
    list_.push([entity = aim(target), own = detail::share(info), on](Applying& at) mutable {
        if (at.resolve(entity)) detail::switch_type(at.mutator, entity, *own, on);
    });
}

void Commands::unlink(Target source, TypeId kind) {
    queue([from = aim(source), own = detail::share(detail::info_of(kind))](Applying& at) mutable {
        if (at.resolve(from)) detail::unlink(at.mutator, *own, from);
    });
}

void Commands::send(UntypedValue event) {
    if (!is_transient(event)) require_state_may_change();
    list_.push([own = take_into(list_, "commands.send", {&event, 1})](Applying& at) {
        detail::send_item(at.storage, own.items()[0]);
    });
}

void Commands::queue_signal(UntypedValue& signal) {
    queue([own = take_into(list_, "commands.emit", {&signal, 1})](Applying& at) {
        emit_value(at, *own.items()[0].type, own.items()[0].value);
    });
}

}  // namespace weft
