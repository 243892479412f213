// Rows grow in two steps. `prepare` allocates for every array and may fail, and `adopt` moves the values and
// cannot. So all the arrays of a table always have room for `capacity` rows.

#include <weft/storage/tables/detail/rows.hpp>

#include <algorithm>

#include <weft/base/error.hpp>
#include <weft/storage/tables/detail/store.hpp>

namespace weft::detail {

Rows::Rows(Memory& memory) : columns(&memory), memory_(memory) {}

Rows::~Rows() {
    clear();
}

std::size_t Rows::capacity_for(std::size_t count) const {
    if (capacity - size >= count) return capacity;
    return std::min(grown(capacity, size + count), Slots::limit);
}

void Rows::resize(std::size_t new_capacity) {
    if (new_capacity == capacity) return;
    prepare(new_capacity, false);
    adopt();
}

void Rows::prepare(std::size_t new_capacity, bool rows_stay) {
    Finally undo{[&] { abandon(); }};
    next_capacity_ = static_cast<std::uint32_t>(new_capacity);
    extended_ = !rows_stay && entities_.extend(bytes_for(new_capacity, sizeof(Entity)));
    if (!extended_) next_entities_ = Buffer{memory_, bytes_for(new_capacity, sizeof(Entity))};
    for (Column& column : columns) column.prepare(memory_, new_capacity, rows_stay);
    undo.dismiss();
}

void Rows::adopt() noexcept {
    capacity = next_capacity_;
    if (!extended_) {
        std::copy_n(entities(), size, next_entities_.as<Entity>());
        entities_ = std::move(next_entities_);
    }
    for (Column& column : columns) column.adopt(size, capacity);
    announce_layout();
}

void Rows::abandon() noexcept {
    next_entities_ = {};
    for (Column& column : columns) column.abandon();
    announce_layout();
}

void Rows::trade(Rows& other) noexcept {
    std::swap(entities_, other.entities_);
    for (Column& column : std::span{columns}.first(filled_count)) {
        const auto twin = std::ranges::find(other.columns, column.store, &Column::store);
        if (twin != other.columns.end()) column.trade(*twin);
    }
    announce_layout();
    other.announce_layout();
}

Buffer Rows::detach(const Column& column) {
    Buffer old = columns[static_cast<std::size_t>(&column - columns.data())].detach(memory_, size);
    announce_layout();
    return old;
}

void Rows::announce_layout() noexcept {
    ++layout;
    if (rank == 0) return;
    for (const Column& column : columns) column.store->enter(rank, &column);
}

void Rows::clear() noexcept {
    const std::size_t count = std::exchange(size, 0);
    ++departures;
    if (written.rows != 0) written.mark_all();
    for (const Column& column : filled()) column.destroy_rows(0, count);
}

std::size_t Rows::bytes_held() const {
    std::size_t bytes = entities_.size();
    for (const Column& column : columns) bytes += column.bytes_held();
    return bytes;
}

}  // namespace weft::detail
