// The index is an ordered set of (text, slot), so the first entry for a text is that of its lowest slot.

#include <weft/storage/tables/detail/name_index.hpp>

#include <set>
#include <string>

namespace weft::detail {

using TextAndSlot = std::pair<std::string_view, std::uint32_t>;

// Not in the unnamed namespace, since it is part of a type that the header declares.
struct TextAndSlotLess {
    using is_transparent = void;
    bool operator()(const TextAndSlot& a, const TextAndSlot& b) const { return a < b; }
};

namespace {

// Calls `visit(value, slot)` for each value of a table type.
template <class Visit>
void each_value(const Store& store, Visit visit) {
    for (const Table* table : store.tables) {
        for (std::uint32_t row = 0; row < table->size; ++row)
            visit(store.column_in(table->rank)->at(row), slot_of(table->entities()[row]));
    }
}

}  // namespace

struct NameIndex::Entries : std::pmr::set<std::pair<std::pmr::string, std::uint32_t>, TextAndSlotLess> {
    using set::set;
};

NameIndex::NameIndex(Memory& memory) : entries_(make_owned<Entries>(memory, &memory)) {}
NameIndex::~NameIndex() = default;

std::uint32_t NameIndex::find(const Store& store, TextOf text_of, std::string_view text) {
    if (!is_complete()) {
        entries_->clear();
        each_value(store,
                   [&](const void* value, std::uint32_t slot) { entries_->emplace(text_of(value), slot); });
        text_of_ = text_of;
    }
    return peek(store, text_of, text);
}

std::uint32_t NameIndex::peek(const Store& store, TextOf text_of, std::string_view text) const {
    if (is_complete()) {
        const auto found = entries_->lower_bound(TextAndSlot{text, 0});
        return found != entries_->end() && found->first == text ? found->second : none;
    }
    std::uint32_t lowest = none;
    each_value(store, [&](const void* value, std::uint32_t slot) {
        if (slot < lowest && text_of(value) == text) lowest = slot;
    });
    return lowest;
}

void NameIndex::add(Entity entity, const void* value) noexcept {
    if (!is_complete()) return;
    FirstError out_of_memory;
    out_of_memory.attempt([&] { entries_->emplace(text_of_(value), slot_of(entity)); });
    if (out_of_memory) forget();
}

void NameIndex::remove(Entity entity, const void* value) noexcept {
    if (!is_complete()) return;
    const auto found = entries_->find(TextAndSlot{text_of_(value), slot_of(entity)});
    if (found != entries_->end()) entries_->erase(found);
}

void NameIndex::forget() noexcept {
    entries_->clear();
    text_of_ = nullptr;
}

std::size_t NameIndex::size() const {
    return entries_->size();
}

bool NameIndex::contains(std::string_view text, std::uint32_t slot) const {
    return entries_->contains(TextAndSlot{text, slot});
}

}  // namespace weft::detail
