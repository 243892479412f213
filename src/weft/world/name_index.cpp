#include <weft/world/private/name_index.hpp>

#include <weft/world/name.hpp>

namespace weft::detail {

Entity NameIndex::find(std::string_view name) {
    if (!complete_) {
        if (storage_.threaded) fail("find() was called while tasks were running on several threads.");
        store_ = &storage_.store(*type_info<Name>);
        storage_.set_watched(*store_, true);
        entries_.clear();
        for (const Table* table : storage_.tables.by_rank()) {
            const Column* column = store_->column_in(table->rank);
            for (std::uint32_t row = 0; column != nullptr && row < table->size; ++row) {
                entries_.emplace(column->as<Name>(row)->value, slot_of(table->entities()[row]));
            }
        }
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
