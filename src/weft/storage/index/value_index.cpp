// A search compares hashes, and then the key of the entry's lowest entity. For a value of 4 or 8 bytes that
// is its own key no two hashes are alike, so such a search reads nothing but the table.

#include <weft/storage/index/private/value_index.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include <weft/base/error.hpp>
#include <weft/storage/index/private/key.hpp>

namespace weft::detail {
namespace {

constexpr std::size_t fewest_places = 16;

// No two numbers give the same result. The halves of the factor are the fractions of the golden ratio and of
// the root of two, which spread the keys of a row or a grid more evenly than chance would.
std::uint64_t scramble(std::uint64_t bits) {
    return bits * 0x9E3779B96A09E667U;
}

std::uint64_t hash_bytes(std::string_view bytes) {
    return scramble(std::hash<std::string_view>{}(bytes));
}

template <class Number>
std::uint64_t read_as(const void* value) {
    Number number = 0;
    std::memcpy(&number, value, sizeof number);
    return number;
}

// For a size of 4 or 8.
std::uint64_t as_number(const void* value, std::size_t size) {
    return size == 8 ? read_as<std::uint64_t>(value) : read_as<std::uint32_t>(value);
}

}  // namespace

ValueIndex::ValueIndex(Memory& memory, const Slots& slots, const TypeInfo& type)
    : entries_(&memory),
      own_key_(type.size == 0 || is_own_key(type.describe())),
      is_number_(own_key_ && (type.size == 4 || type.size == 8)),
      value_size_(type.size),
      trees_(&memory),
      members_(memory),
      hashes_(memory),
      memory_(memory),
      slots_(slots) {}

const void* ValueIndex::value_of(Entity entity) const {
    return store_->locate(entity, slots_[slot_of(entity)]).value();
}

template <class IsSame>
WEFT_INLINE ValueIndex::Found ValueIndex::search(std::uint64_t hash, IsSame is_same) const {
    std::size_t place = home_of(hash);
    for (; entries_[place].lowest; place = after(place)) {
        if (entries_[place].hash == hash && is_same(entries_[place].lowest)) break;
    }
    return {hash, place};
}

ValueIndex::Found ValueIndex::search_key(std::string_view key) const {
    return search(hash_bytes(key), [&](Entity other) {
        if (own_key_) return key == std::string_view{static_cast<const char*>(value_of(other)), key.size()};
        return IndexKey{memory_, {store_->type->describe(), value_of(other)}}.bytes() == key;
    });
}

WEFT_ONE_COPY ValueIndex::Found ValueIndex::search_by_key(const void* value) const {
    if (own_key_) return search_key({static_cast<const char*>(value), value_size_});
    return search_key(IndexKey{memory_, {store_->type->describe(), value}}.bytes());
}

WEFT_INLINE ValueIndex::Found ValueIndex::search_value(const void* value) const {
    if (!is_number_) return search_by_key(value);
    return search(scramble(as_number(value, value_size_)), [](Entity) { return true; });
}

Entity ValueIndex::find(const void* value) {
    if (!is_complete()) build();
    return entries_[search_value(value).place].lowest;
}

Entity ValueIndex::find_text(std::string_view text) {
    if (!is_complete()) build();
    return entries_[search_key(IndexKey{memory_, text}.bytes()).place].lowest;
}

std::vector<Entity> ValueIndex::find_all(const void* value) {
    if (!is_complete()) build();
    std::vector<Entity> found;
    auto list = [&](std::uint32_t slot) { found.push_back(slots_.entity_in(slot)); };
    members_.each(trees_[search_value(value).place], list);
    return found;
}

void ValueIndex::build() {
    const std::lock_guard lock{building_};
    if (is_complete()) return;
    in_use_.store(true, std::memory_order_relaxed);
    std::ranges::fill(entries_, Entry{});
    std::ranges::fill(trees_, 0);
    values_ = size_ = 0;
    if (entries_.empty()) resize(fewest_places);
    // A destructor may search while its entity is on its way out of a row.
    const auto insert_all = [&](const Rows& rows, const Column* column) {
        for (std::uint32_t row = 0; row < rows.size; ++row) {
            const Entity entity = rows.entities()[row];
            const Slot* slot = slots_.find(entity);
            if (slot != nullptr && store_->locate(entity, *slot).column == column) insert(entity);
        }
    };
    if (store_->sparse) insert_all(store_->set, &store_->set.column());
    for (const Table* table : store_->tables) insert_all(*table, store_->column_in(table->rank));
    complete_.store(true, std::memory_order_release);
}

void ValueIndex::insert(Entity entity) {
    const std::uint32_t slot = slot_of(entity);
    members_.make_room(slot);
    hashes_.make_room(slot);
    if (2 * (values_ + 1) > entries_.size()) resize(2 * entries_.size());
    const auto [hash, place] = search_value(value_of(entity));
    Entry& entry = entries_[place];
    if (!entry.lowest) ++values_;
    if (!entry.lowest || slot < slot_of(entry.lowest)) entry = {hash, entity};
    members_.insert(trees_[place], slot);
    hashes_[slot] = hash;
    ++size_;
}

void ValueIndex::resize(std::size_t places) {
    Vector<Entry> entries(places, &memory_);
    Vector<SlotTrees::Tree> trees(places, &memory_);
    entries.swap(entries_);
    trees.swap(trees_);
    shift_ = 64 - static_cast<unsigned>(std::countr_zero(places));
    for (std::size_t old = 0; old < entries.size(); ++old) {
        if (!entries[old].lowest) continue;
        const std::size_t place = search(entries[old].hash, [](Entity) { return false; }).place;
        entries_[place] = entries[old];
        trees_[place] = trees[old];
    }
}

void ValueIndex::add(Entity entity) noexcept {
    if (!is_complete()) return;
    // A constructor may have searched, and so built the index with the entity in it.
    remove(entity);
    FirstError failure;
    failure.attempt([&] { insert(entity); });
    if (failure) forget();
}

void ValueIndex::remove(Entity entity) noexcept {
    const std::uint32_t slot = slot_of(entity);
    const std::uint64_t* hash = is_complete() ? hashes_.find(slot) : nullptr;
    if (hash == nullptr) return;
    for (std::size_t place = home_of(*hash); entries_[place].lowest; place = after(place)) {
        if (entries_[place].hash != *hash || !members_.erase(trees_[place], slot)) continue;
        --size_;
        if (trees_[place] == 0) return close_gap(place);
        if (slot_of(entries_[place].lowest) == slot)
            entries_[place].lowest = slots_.entity_in(members_.lowest(trees_[place]));
        return;
    }
}

// An entry moves back into the gap unless that would put it before the place where its search starts.
void ValueIndex::close_gap(std::size_t gap) noexcept {
    const std::size_t mask = entries_.size() - 1;
    for (std::size_t place = after(gap); entries_[place].lowest; place = after(place)) {
        if (((place - home_of(entries_[place].hash)) & mask) < ((place - gap) & mask)) continue;
        entries_[gap] = entries_[place];
        trees_[gap] = trees_[place];
        gap = place;
    }
    entries_[gap] = {};
    trees_[gap] = 0;
    --values_;
}

}  // namespace weft::detail
