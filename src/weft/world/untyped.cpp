// The calls of `World` that take a `TypeId` in place of a C++ type. Changes take the same general paths as
// typed ones, with their rules and hooks. Lists of types are sorted by name, since the order in which a world
// met them is not state.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include <weft/world/changes/private/components.hpp>
#include <weft/world/private/core.hpp>
#include <weft/world/world.hpp>

namespace weft {
namespace {

using detail::Core;
using detail::core_of;
using detail::TypeInfo;

struct DefinedType {
    std::string name;
    TypeInfo info;
};

std::vector<TypeId> by_name(std::vector<TypeId> types) {
    std::ranges::sort(types, {}, &TypeId::name);
    return types;
}

detail::Location location_of(const detail::Storage& storage, Entity entity, TypeId type) {
    const detail::Store* store = storage.find_store(detail::info_of(type));
    const detail::Slot* slot = storage.slots.find(entity);
    return store != nullptr && slot != nullptr ? store->locate(entity, *slot) : detail::Location{};
}

std::string_view find_problem(const TypeDefinition& type) {
    if (type.name.empty()) return "it needs a name";
    if (type.size > TypeDefinition::max_size || type.alignment > TypeDefinition::max_size) {
        return "its size and alignment may be at most 16 MiB";
    }
    if (!std::has_single_bit(type.alignment)) return "its alignment must be a power of two";
    if (type.size % type.alignment != 0) return "its size must be a multiple of its alignment";
    return {};
}

// A type that another world defined may end with that world, so this one must keep a record of its own.
TypeId adopt(World& world, TypeId type) {
    const TypeInfo& info = detail::info_of(type);
    if (info.binary != nullptr) return type;
    if (const detail::Store* known = core_of(world).storage.find_store(info)) return TypeId{known->type};
    return world.define_type({std::string{info.name}, info.size, info.alignment, info.traits});
}

TableInfo describe(const detail::Rows& rows, bool sparse) {
    std::vector<TypeId> types;
    types.reserve(rows.columns.size());
    for (const detail::Column& column : rows.columns) types.emplace_back(column.type);
    return {by_name(std::move(types)), sparse, rows.size, rows.capacity, rows.bytes_held()};
}

}  // namespace

TypeId World::define_type(const TypeDefinition& definition) {
    Core& core = core_of(*this);
    const auto refuse = [&](std::string_view why) {
        detail::fail({"define_type(\"", definition.name, "\"): ", why, "."});
    };
    if (const std::string_view problem = find_problem(definition); !problem.empty()) refuse(problem);

    const auto defined = std::make_shared<DefinedType>(DefinedType{definition.name, {}});
    TypeInfo& type = defined->info;
    type.name = defined->name;
    type.stem_hash = type.name_hash = detail::hash_name(type.name);
    type.size = definition.size;
    type.alignment = definition.alignment;
    type.tag = defined.get();
    type.traits = definition.traits;
    type.traits.sparse = type.traits.sparse || type.traits.transient;

    if (const TypeId known = find_type(definition.name)) {
        const TypeInfo& other = detail::info_of(known);
        if (other.binary != nullptr || other.size != type.size || other.alignment != type.alignment ||
            other.traits != type.traits) {
            refuse("this world has a different type of that name. Choose another");
        }
        return known;
    }
    core.defined_types.emplace(defined, &type);
    return TypeId{storage().store(type).type};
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
    return static_cast<bool>(location_of(storage(), entity, type));
}

const void* World::try_get(Entity entity, TypeId type) const {
    return detail::address_of(location_of(storage(), entity, type));
}

void World::set_copy(Entity entity, TypeId type, const void* value) {
    const TypeInfo& info = detail::info_of(adopt(*this, type));
    const auto refuse = [&](std::string_view why) {
        detail::fail({"set_copy(", to_string(entity), "): ", info.name, why});
    };
    // The value may be one of the world's own, so it is copied first. Most need no allocation for that.
    alignas(std::max_align_t) std::array<std::byte, 256> room;
    const bool fits =
        info.trivial() && info.size <= room.size() && info.alignment <= alignof(std::max_align_t);
    detail::Values copy{storage().memory, &info};
    if (value == nullptr) {
        if (!info.has_default()) refuse(" has no default value. Give one to copy.");
        copy.push_default();
    } else if (!info.traits.copyable) {
        refuse(" cannot be copied. Use set() with its C++ type.");
    } else if (fits) {
        std::memcpy(room.data(), value, info.size);
    } else {
        copy.assign(info, value, 1);
    }
    const detail::NewValue new_value{&detail::store_for_set(storage(), "set_copy", entity, info),
                                     copy.empty() ? room.data() : copy.data()};
    detail::set_in_stores(mutator(), "set_copy", entity, {&new_value, 1});
}

bool World::remove(Entity entity, TypeId type) {
    const TypeInfo* const types[] = {&detail::info_of(type)};
    return detail::remove_types(mutator(), entity, {types});
}

UntypedQuery World::query(std::span<const TypeTerm> terms, QueryOptions options) {
    detail::QueryCache& cache = query_cache();
    std::vector<TypeTerm> own{terms.begin(), terms.end()};
    for (TypeTerm& term : own) term.type = adopt(*this, term.type);
    return {cache, own, options};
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

Entity World::target(Entity source, TypeId kind) const {
    const detail::LinkStore* links = storage().links.find(detail::info_of(kind));
    return links != nullptr ? links->target(source) : Entity{};
}

Sources World::sources(Entity target, TypeId kind) const {
    return {storage().links.find(detail::info_of(kind)), target};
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

}  // namespace weft
