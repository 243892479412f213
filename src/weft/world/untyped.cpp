// The calls of `World` that take a `TypeId` in place of a C++ type. Changes take the same general paths as
// typed ones, with their rules and hooks. Lists of types are sorted by name, since the order in which a world
// met them is not state.

#include <algorithm>
#include <cstddef>

#include <weft/query/private/untyped_terms.hpp>
#include <weft/storage/index/private/value_index.hpp>
#include <weft/world/changes/private/untyped_changes.hpp>
#include <weft/world/private/core.hpp>
#include <weft/world/world.hpp>

namespace weft {
namespace {

using detail::CallValues;
using detail::TypeInfo;

std::vector<TypeId> by_name(std::vector<TypeId> types) {
    std::ranges::sort(types, {}, &TypeId::name);
    return types;
}

void switch_or_fail(detail::Mutator& world, Entity entity, const TypeInfo& type, bool on) {
    if (!detail::switch_type(world, entity, type, on))
        detail::fail_switch(world.storage.slots, entity, type, on);
}

// Null if no entity has ever had the type.
detail::ValueIndex* index_for(const detail::Storage& storage, std::string_view call, TypeId type,
                              const void* value) {
    if (!type.traits().indexed)
        detail::fail(
            {call, "(): ", type.name(), " has no index. Give its traits `immutable` and `indexed`."});
    if (value == nullptr && type.size() != 0)
        detail::fail({call, "(): the value of ", type.name(), " to look for is null."});
    const detail::Store* store = storage.find_store(detail::info_of(type));
    return store != nullptr ? store->index : nullptr;
}

detail::Callback callback_for(detail::Storage& storage, std::string_view call, const AccessList& access,
                              detail::UntypedFunction function) {
    detail::Callback callback = detail::make_untyped_callback(call, access, std::move(function));
    for (const detail::Parameter& parameter : callback.routine->parameters) {
        if (parameter.type != nullptr) storage.meet(*parameter.type);
    }
    return callback;
}

TableInfo describe(const detail::Rows& rows, bool sparse) {
    std::vector<TypeId> types;
    types.reserve(rows.columns.size());
    for (const detail::Column& column : rows.columns) types.emplace_back(column.type);
    return {by_name(std::move(types)), sparse, rows.size, rows.capacity, rows.bytes_held()};
}

}  // namespace

TypeId World::define_type(const TypeDefinition& definition) {
    const detail::SharedType type = detail::make_defined_type(definition);
    const TypeId known = find_type(definition.name);
    if (!known) return TypeId{&storage().meet(*type)};
    const TypeInfo& other = detail::info_of(known);
    if (other.defined == nullptr || !detail::same_definition(other, *type)) {
        detail::fail({"define_type(\"", definition.name,
                      "\"): this world has a different type of that name. Choose another."});
    }
    return known;
}

TypeId World::find_type(std::string_view name) const {
    TypeId found;
    storage().stores.each_named(name, [&](const detail::Store& store) {
        if (found && &detail::info_of(found) != store.type)
            detail::fail(
                {"find_type(\"", name, "\"): this world has two types of that name. Use type_id<T>()."});
        found = TypeId{store.type};
    });
    return found;
}

std::vector<TypeId> World::component_types() const {
    std::vector<TypeId> types;
    for (const detail::Owned<detail::Store>& store : storage().stores.all()) types.emplace_back(store->type);
    return by_name(std::move(types));
}

std::vector<TypeId> World::components(Entity entity) const {
    std::vector<TypeId> types;
    if (const detail::Slot* slot = storage().slots.find(entity)) {
        storage().each_component(
            entity, *slot, [&](detail::Location location) { types.emplace_back(location.column->type); });
    }
    return by_name(std::move(types));
}

bool World::has(Entity entity, TypeId type) const {
    return static_cast<bool>(storage().locate(entity, detail::info_of(type)));
}

bool World::is_on(Entity entity, TypeId type) const {
    return storage().locate(entity, detail::info_of(type)).is_on();
}

const void* World::try_get(Entity entity, TypeId type) const {
    return detail::address_of(storage().locate(entity, detail::info_of(type)));
}

Entity World::find(TypeId type, const void* value) const {
    detail::ValueIndex* index = index_for(storage(), "find", type, value);
    return index != nullptr ? index->find(value) : Entity{};
}

std::vector<Entity> World::find_all(TypeId type, const void* value) const {
    detail::ValueIndex* index = index_for(storage(), "find_all", type, value);
    return index != nullptr ? index->find_all(value) : std::vector<Entity>{};
}

void World::set_copy(Entity entity, TypeId type, const void* value) {
    const UntypedValue given{type, value};
    if (detail::excludes_component(type.link_traits())) detail::require_components("set_copy", {&given, 1});
    detail::set_items(mutator(), "set_copy", entity,
                      CallValues{storage().memory, "set_copy", {&given, 1}}.items());
}

bool World::remove(Entity entity, TypeId type) {
    return detail::remove_type(mutator(), entity, detail::info_of(type));
}

UntypedQuery World::query(std::span<const TypeTerm> terms, QueryOptions options) {
    detail::QueryCache& cache = query_cache();
    const std::vector<detail::Term> own = detail::terms_for("query()", terms);
    for (const detail::Term& term : own) storage().meet(*term.type);
    return UntypedQuery{detail::Viewpoint{cache.matches_by_content({own, options.include_disabled})}};
}

UntypedQuery World::query(std::initializer_list<TypeTerm> terms, QueryOptions options) {
    return query(std::span{terms.begin(), terms.size()}, options);
}

std::vector<TypeId> World::resource_types() const {
    std::vector<TypeId> types;
    for (const detail::Resources* level = &resources(); level != nullptr; level = level->shared) {
        for (const detail::Owned<detail::ResourceSlot>& slot : level->slots()) {
            const TypeId type{slot->held.type()};
            if (slot->value != nullptr && std::ranges::find(types, type) == types.end())
                types.push_back(type);
        }
    }
    return by_name(std::move(types));
}

void* World::try_resource(TypeId type) {
    return resources().find(detail::info_of(type));
}

std::vector<TypeId> World::link_kinds() const {
    std::vector<TypeId> kinds;
    for (const detail::LinkStore* links : storage().links.ranked) kinds.emplace_back(links->kind.type);
    return kinds;
}

const detail::LinkStore& World::link_store(TypeId kind) const {
    const TypeInfo& type = detail::info_of(kind);
    return link_store({storage().threaded ? &type : &storage().meet(type), kind.link_traits()});
}

Targets World::targets(Entity source, TypeId kind) const {
    return Targets::of_source(&link_store(kind), source);
}

bool World::linked(Entity source, Entity target, TypeId kind) const {
    const detail::LinkStore* links = storage().links.find(detail::info_of(kind));
    return links != nullptr && links->find(source, target) != detail::none;
}

void* World::link_data(Entity source, Entity target, TypeId kind) {
    detail::require_data("link_data", detail::info_of(kind));
    const detail::LinkStore* links = storage().links.find(detail::info_of(kind));
    return links != nullptr ? links->hand_out_data(source, target) : nullptr;
}

const void* World::link_data(Entity source, Entity target, TypeId kind) const {
    detail::require_data("link_data", detail::info_of(kind));
    const detail::LinkStore* links = storage().links.find(detail::info_of(kind));
    return links != nullptr ? links->find_data(source, target) : nullptr;
}

Entity World::target(Entity source, TypeId kind) const {
    detail::require_one_target(detail::info_of(kind));
    const detail::LinkStore* links = storage().links.find(detail::info_of(kind));
    return links != nullptr ? links->target(source) : Entity{};
}

Sources World::sources(Entity target, TypeId kind) const {
    return {&link_store(kind), target};
}

std::vector<TableInfo> World::tables() const {
    std::vector<TableInfo> list;
    for (const detail::Table* table : storage().tables.by_rank()) list.push_back(describe(*table, false));
    for (const TypeId type : component_types()) {
        const detail::Store& store = *storage().find_store(detail::info_of(type));
        if (store.set.capacity != 0) list.push_back(describe(store.set, true));
    }
    return list;
}

Entity World::spawn_values(std::span<const UntypedValue> values) {
    detail::require_components("spawn_values", values);
    return detail::spawn_items(mutator(), CallValues{storage().memory, "spawn_values", values}.items());
}

Entity World::spawn_values(std::initializer_list<UntypedValue> values) {
    return spawn_values(std::span{values.begin(), values.size()});
}

std::vector<Entity> World::spawn_arrays(std::size_t count, std::span<const UntypedValue> arrays) {
    return detail::spawn_arrays(mutator(), count, arrays);
}

std::vector<Entity> World::spawn_arrays(std::size_t count, std::initializer_list<UntypedValue> arrays) {
    return spawn_arrays(count, std::span{arrays.begin(), arrays.size()});
}

void World::set_values(Entity entity, std::span<const UntypedValue> values) {
    detail::require_components("set_values", values);
    detail::set_items(mutator(), "set_values", entity,
                      CallValues{storage().memory, "set_values", values}.items());
}

void World::set_values(Entity entity, std::initializer_list<UntypedValue> values) {
    set_values(entity, std::span{values.begin(), values.size()});
}

std::size_t World::despawn_all(const UntypedQuery& query) {
    return detail::despawn_all(mutator(), {query.view_, query.observes()});
}

std::size_t World::set_all(const UntypedQuery& query, UntypedValue value) {
    detail::require_components("set_all", {&value, 1});
    const TypeInfo& type = storage().meet(detail::info_of(value.type));
    if (!type.traits.copyable)
        detail::fail({"set_all(): ", type.name, " cannot be copied, but each match gets its own."});
    const CallValues own{storage().memory, "set_all", {&value, 1}};
    const UntypedValue original{value.type, own.items()[0].value};

    detail::Bulk bulk{storage(), {query.view_, query.observes()}, "set_all()"};
    const TypeInfo* const types[] = {&type};
    const bool plain = type.trivial() && !detail::has_extras(type.traits);
    if (!plain || !bulk.set_by_table({types}, &original.value))
        bulk.one_by_one([&](Entity entity) { set_values(entity, {original}); });
    return bulk.finish();
}

std::size_t World::remove_all(const UntypedQuery& query, TypeId type) {
    const TypeInfo* const types[] = {&detail::info_of(type)};
    detail::Bulk bulk{storage(), {query.view_, query.observes()}, "remove_all()"};
    if (!bulk.remove_by_table({types})) bulk.one_by_one([&](Entity entity) { remove(entity, type); });
    return bulk.finish();
}

std::shared_ptr<void> World::detach_array(Entity entity, TypeId type) {
    const TypeInfo& info = detail::info_of(type);
    if (!info.trivial())
        detail::fail({"detach_array(): ", info.name, " is not trivially copyable. Lend a copy instead."});
    if (storage().threaded)
        detail::refuse_in_task("detach_array() was called", "Call it from a system that takes a World.");
    const detail::Location location = storage().locate(entity, info);
    if (!location || info.size == 0) return nullptr;

    // The buffer goes back to the world's memory, which must therefore last as long.
    struct Detached {
        std::shared_ptr<detail::Memory> memory;
        detail::Buffer array;
    };
    const auto detached = std::make_shared<Detached>(Detached{parts_.core->memory, {}});
    detail::Store& store = *location.column->store;
    detail::Rows& rows = store.sparse ? static_cast<detail::Rows&>(store.set)
                                      : storage().tables.ranked(storage().slots.find(entity)->rank);
    detached->array = rows.detach(*location.column);
    return detached;
}

void* World::set_resource(UntypedValue value) {
    const CallValues own{storage().memory, "set_resource", {&value, 1}};
    return resources().set(storage().meet(detail::info_of(value.type)), own.items()[0].value);
}

bool World::remove_resource(TypeId type) {
    if (type == type_id<Time>())
        detail::fail("remove_resource(): Time is part of every world, and cannot be removed.");
    return remove_resource_of(detail::info_of(type));
}

void World::link(Entity source, Entity target, TypeId kind) {
    detail::link_by_type(mutator(), detail::info_of(kind), source, target);
}

void World::link(Entity source, Entity target, const UntypedValue& data) {
    detail::link_item(mutator(), source, target, CallValues{storage().memory, "link", {&data, 1}}.items()[0]);
}

bool World::unlink(Entity source, Entity target, TypeId kind) {
    return detail::unlink(mutator(), detail::info_of(kind), source, target);
}

void World::switch_off(Entity entity, TypeId type) {
    switch_or_fail(mutator(), entity, detail::require_switchable("switch_off", type), false);
}

void World::switch_on(Entity entity, TypeId type) {
    switch_or_fail(mutator(), entity, detail::require_switchable("switch_on", type), true);
}

bool World::unlink(Entity source, TypeId kind) {
    return detail::unlink(mutator(), detail::info_of(kind), source);
}

void World::send(UntypedValue event) {
    detail::send_item(storage(), CallValues{storage().memory, "send", {&event, 1}}.items()[0]);
}

void World::set_event_capacity(TypeId type, std::size_t capacity) {
    set_capacity_of({&storage().meet(detail::info_of(type))}, capacity);
}

void World::emit(const UntypedValue& signal) {
    const TypeInfo& type = detail::info_of(signal.type);
    if (signal.value != nullptr && !signal.moves) return emit_value(type, signal.value);
    emit_value(type, CallValues{storage().memory, "emit", {&signal, 1}}.items()[0].value);
}

Subscription World::subscribe(detail::HookKind kind, std::string_view call, TypeId type,
                              const AccessList& access, detail::UntypedFunction function) {
    detail::Callback callback = callback_for(storage(), call, access, std::move(function));
    return subscribe(kind, storage().meet(detail::info_of(type)), std::move(callback));
}

Subscription World::subscribe(detail::HookKind kind, std::string_view call, const QueryTerms& filters,
                              const AccessList& access, detail::UntypedFunction function) {
    const std::vector<detail::Term> terms = detail::terms_for(call, filters.terms);
    return subscribe(kind, {terms, filters.options.include_disabled},
                     callback_for(storage(), call, access, std::move(function)));
}

}  // namespace weft
