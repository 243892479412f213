// The checks that a compiler makes for a typed change are made here at run time, before any value is touched.

#include <weft/world/changes/private/untyped_changes.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>

#include <weft/storage/memory/private/small_vector.hpp>
#include <weft/world/changes/detail/batch.hpp>
#include <weft/world/changes/private/components.hpp>
#include <weft/world/changes/private/spawn.hpp>

namespace weft::detail {
namespace {

std::byte* aligned(std::byte* place, std::size_t alignment) {
    return place + (0 - reinterpret_cast<std::uintptr_t>(place)) % alignment;
}

}  // namespace

const TypeInfo& require_obtainable(std::string_view call, const UntypedValue& given) {
    const TypeInfo& type = info_of(given.type);
    if (given.value == nullptr && !type.has_default())
        fail({call, "(): ", type.name, " has no default value. Give one to copy."});
    if (given.value != nullptr && !given.moves && !type.traits.copyable)
        fail({call, "(): ", type.name, " cannot be copied. Give it as UntypedValue::moved()."});
    return type;
}

void require_components(std::string_view call, std::span<const UntypedValue> given) {
    for (const UntypedValue& value : given) {
        const std::string_view name = value.type.name();
        if (std::ranges::count(given, value.type, &UntypedValue::type) != 1)
            fail({call, "(): ", name, " is given twice, but an entity has one of each type."});
        if (value.type == type_id<ChildOf>())
            fail({call, "(): ChildOf is a link, not a component. Use link(child, parent, kind)."});
        if (excludes_component(value.type.link_traits()))
            fail({call, "(): ", name, " is a kind of link, not a component. Use link()."});
    }
}

LinkTraits require_data(std::string_view call, const TypeInfo& kind) {
    const LinkTraits traits = link_traits_of(kind);
    if (!traits.data)
        fail({call, "(): a link of kind ", kind.name, " has no value. Give its link_traits `data`."});
    return traits;
}

void require_one_target(const TypeInfo& kind) {
    if (link_traits_of(kind).many)
        fail({"target(): the link_traits of ", kind.name,
              " say many, so there may be several. Use targets()."});
}

const TypeInfo& require_switchable(std::string_view call, TypeId type) {
    if (!type.traits().switchable)
        fail({call, "(): ", type.name(), " cannot be switched. Give its traits `switchable`."});
    return info_of(type);
}

void obtain_values(const UntypedValue& given, void* place, std::size_t count) {
    const TypeInfo& type = info_of(given.type);
    if (given.value == nullptr) {
        construct_values(type, place, count);
    } else if (given.moves && !type.trivial()) {
        // `UntypedValue::moved` was given a pointer that is not const.
        move_values(type, place, const_cast<void*>(given.value), count);
    } else {
        copy_values(type, place, given.value, count);
    }
}

std::size_t OwnValues::room_for(std::string_view call, std::span<const UntypedValue> given) {
    std::size_t size = alignof(Item) + given.size() * sizeof(Item);
    for (const UntypedValue& value : given) {
        const TypeInfo& type = require_obtainable(call, value);
        size += type.alignment + type.size;
    }
    return size;
}

// It delegates, so that the destructor runs for the earlier values if a copy throws.
OwnValues::OwnValues(std::span<const UntypedValue> given, void* room) : OwnValues() {
    std::byte* next = aligned(static_cast<std::byte*>(room), alignof(Item));
    auto* items = reinterpret_cast<Item*>(next);
    next += given.size() * sizeof(Item);
    for (const UntypedValue& value : given) {
        const TypeInfo& type = info_of(value.type);
        next = aligned(next, type.alignment);
        obtain_values(value, next, 1);
        std::construct_at(items + items_.size(), Item{share(type), next});
        items_ = {items, items_.size() + 1};
        next += type.size;
    }
}

OwnValues::~OwnValues() {
    for (const Item& item : items_) destroy_values(*item.type, item.value, 1);
    std::destroy(items_.begin(), items_.end());
}

void* CallValues::find_room(Memory& memory, std::size_t size) {
    if (size <= small_.size()) return small_.data();
    large_ = Buffer{memory, size};
    return large_.data();
}

Entity spawn_items(Mutator& world, std::span<const OwnValues::Item> items) {
    Storage& storage = world.storage;
    storage.require_unlocked("spawn_values()", "spawn_values");
    SmallVector<NewValue> values{storage.memory};
    for (const auto& [type, value] : items) values.push({&storage.store(storage.meet(*type)), value});
    require_valid(world.hooks, "spawn_values()", {}, values.all());
    const NewEntity entity{&storage.table_with(storage.tables.without_components(), values.all()),
                           values.all()};
    return spawn_group(world, {&entity, 1});
}

void set_items(Mutator& world, std::string_view call, Entity entity, std::span<const OwnValues::Item> items) {
    Storage& storage = world.storage;
    SmallVector<NewValue> values{storage.memory};
    for (const auto& [type, value] : items)
        values.push({&store_for_set(storage, call, entity, storage.meet(*type)), value});
    set_in_stores(world, call, entity, values.all());
}

void send_item(Storage& storage, const OwnValues::Item& item) {
    send_value(storage, storage.meet(*item.type), item.value);
}

std::vector<Entity> spawn_arrays(Mutator& world, std::size_t count, std::span<const UntypedValue> arrays) {
    Storage& storage = world.storage;
    storage.require_unlocked("spawn_arrays()", "spawn_values");
    require_components("spawn_arrays", arrays);
    SmallVector<const TypeInfo*> types{storage.memory};
    for (const UntypedValue& array : arrays)
        types.push(&storage.meet(require_obtainable("spawn_arrays", array)));
    const SpawnPlan plan = storage.make_plan(types.all());

    Batch batch{world, plan, count};
    std::size_t filled = 0;
    Finally undo{[&] {
        for (std::size_t at = 0; at < filled; ++at)
            destroy_values(*types.all()[at], batch.array_for(at), count);
    }};
    for (; filled < arrays.size(); ++filled) obtain_values(arrays[filled], batch.array_for(filled), count);
    undo.dismiss();
    batch.built = count;
    return batch.commit();
}

bool remove_type(Mutator& world, Entity entity, const TypeInfo& type) {
    const TypeInfo* const types[] = {&type};
    return remove_types(world, entity, {types});
}

void link_by_type(Mutator& world, const TypeInfo& kind, Entity source, Entity target) {
    const LinkTraits traits = link_traits_of(kind);
    if (!traits.data) return link(world, {&world.storage.meet(kind), traits}, source, target);
    const UntypedValue standard{TypeId{&kind}};
    link_item(world, source, target, CallValues{world.storage.memory, "link", {&standard, 1}}.items()[0]);
}

void link_item(Mutator& world, Entity source, Entity target, const OwnValues::Item& item) {
    const LinkTraits traits = require_data("link", *item.type);
    link(world, {&world.storage.meet(*item.type), traits}, source, target, item.value);
}

}  // namespace weft::detail
