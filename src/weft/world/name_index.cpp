#include <weft/world/private/name_index.hpp>

#include <weft/world/name.hpp>

namespace weft::detail {
namespace {

// Calls `visit(name, slot)` for each entity that has a name.
template <class Visit>
void each_name(const Storage& storage, Visit visit) {
    const Store* store = storage.find_store(*type_info<Name>);
    if (store == nullptr) return;
    for (const Table* table : storage.tables.by_rank()) {
        const Column* column = store->column_in(table->rank);
        for (std::uint32_t row = 0; column != nullptr && row < table->size; ++row) {
            visit(column->as<Name>(row)->value, slot_of(table->entities()[row]));
        }
    }
}

Entity find_without_index(const Storage& storage, std::string_view name) {
    std::uint32_t lowest = none;
    each_name(storage, [&](std::string_view its_name, std::uint32_t slot) {
        if (slot < lowest && its_name == name) lowest = slot;
    });
    return lowest != none ? storage.slots.entity_in(lowest) : Entity{};
}

}  // namespace

Entity NameIndex::find(std::string_view name) {
    if (!complete_) {
        // Tasks may not build the index, and the answer must not depend on whether there are threads.
        if (storage_.threaded) return find_without_index(storage_, name);
        store_ = &storage_.store(*type_info<Name>);
        storage_.set_watched(*store_, true);
        entries_.clear();
        each_name(storage_,
                  [&](std::string_view its_name, std::uint32_t slot) { entries_.emplace(its_name, slot); });
        complete_ = true;
    }
    const auto found = entries_.lower_bound(Key{name, 0});
    return found != entries_.end() && found->first == name ? storage_.slots.entity_in(found->second)
                                                           : Entity{};
}

void NameIndex::add(Entity entity, const void* name) noexcept {
    if (!complete_) return;
    FirstError out_of_memory;
    out_of_memory.attempt([&] { entries_.emplace(static_cast<const Name*>(name)->value, slot_of(entity)); });
    if (out_of_memory) forget();
}

void NameIndex::remove(Entity entity, const void* name) noexcept {
    const auto found = entries_.find(Key{static_cast<const Name*>(name)->value, slot_of(entity)});
    if (found != entries_.end()) entries_.erase(found);
}

void NameIndex::forget() noexcept {
    entries_.clear();
    complete_ = false;
}

}  // namespace weft::detail
