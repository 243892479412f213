// Growing a column, and searching its change marks. All the marks share one buffer: the ticks of adding, the
// ticks of changing, each level of bounds, and then the switches. A bound may be too late, which only costs
// time, but never too early.

#include <weft/storage/tables/detail/column.hpp>

#include <algorithm>
#include <bit>

#include <weft/storage/tables/detail/store.hpp>
#include <weft/storage/tables/private/relocate.hpp>

namespace weft::detail {
namespace {

// How many bounds cover that many entries of the level below.
std::size_t above(std::size_t entries) {
    return (entries + Column::fan_out - 1) / Column::fan_out;
}

// A level takes whole cache lines.
std::size_t padded(std::size_t entries) {
    return above(entries) * Column::fan_out;
}

std::size_t ticks_for(std::size_t rows) {
    std::size_t total = 2 * padded(rows);
    for (std::size_t level = 0; level < Column::levels; ++level) total += padded(rows = above(rows));
    return total;
}

std::size_t words_for(std::size_t rows) {
    return (rows + 63) / 64;
}

std::size_t first_above(const Tick* ticks, std::size_t index, std::size_t end, Tick since) {
    while (index < end && load_relaxed(ticks[index]) <= since) ++index;
    return index;
}

}  // namespace

void Column::mark(std::size_t first, std::size_t count, Tick stamp) const {
    std::fill_n(changed + first, count, stamp);
    std::size_t end = first + count;
    for (Tick* bounds : bounds_) {
        first /= fan_out;
        end = above(end);
        for (std::size_t at = first; at < end; ++at) raise(bounds[at], stamp);
    }
}

void Column::note_write(std::size_t first, std::size_t count, Tick stamp) const {
    if (changed != nullptr) count == 1 ? mark(first, stamp) : mark(first, count, stamp);
    if (first < written.rows) written.mark(first, count);
}

void Column::mark_added(std::size_t first, std::size_t count, Tick stamp) const {
    if (added == nullptr) return;
    std::fill_n(added + first, count, stamp);
    mark(first, count, stamp);
}

void Column::summarise_marks(std::size_t first, std::size_t end) const {
    const Tick* below = changed;
    // Bounds past the last row are cleared as far as the last of the top level reaches.
    std::size_t reach = end;
    for (std::size_t level = 0; level < levels; ++level) reach = above(reach);
    for (std::size_t level = 0; level < levels; ++level) reach *= fan_out;
    std::size_t room = static_cast<std::size_t>(changed - added);
    for (Tick* bounds : bounds_) {
        for (std::size_t at = first; at < end; at += fan_out) {
            bounds[at / fan_out] = *std::max_element(below + at, below + std::min(end, at + fan_out));
        }
        first /= fan_out;
        end = above(end);
        reach /= fan_out;
        room = above(room);
        std::fill(bounds + end, bounds + std::min(reach, room), Tick{0});
        below = bounds;
    }
}

// Descends a level at a time for many blocks at once, with no branch that depends on a mark. The processor
// then guesses none wrong, and waits for the memory of many together.
std::size_t Column::list_changed(std::uint32_t& row, std::uint32_t end, Tick since,
                                 std::uint32_t* rows) const {
    static_assert(levels == 3);
    constexpr std::size_t word_rows = fan_out * fan_out;
    constexpr std::size_t most_words = most_listed / word_rows;
    const auto list_late = [since](const Tick* ticks, std::size_t at, std::size_t stop, std::uint32_t* out) {
        for (; at < stop; ++at) {
            *out = static_cast<std::uint32_t>(at);
            out += load_relaxed(ticks[at]) > since ? 1 : 0;
        }
        return out;
    };
    // The same for all that lies under each of the listed bounds, within the limits.
    const auto descend = [&](const std::uint32_t* bound, const std::uint32_t* bounds_end, const Tick* ticks,
                             std::size_t low, std::size_t high, std::uint32_t* out) {
        for (; bound != bounds_end; ++bound) {
            const std::size_t at = *bound * fan_out;
            const bool whole = at >= low && at + fan_out <= high;
            out = whole ? list_late(ticks, at, at + fan_out, out)
                        : list_late(ticks, std::max(at, low), std::min(at + fan_out, high), out);
        }
        return out;
    };

    std::array<std::uint32_t, most_words> words;  // NOLINT(*-member-init): only what is written is read.
    std::uint32_t* words_end = words.data();
    const std::size_t last_word = above(above(end));
    std::size_t word = row / word_rows;
    while (word < last_word && words_end <= words.data() + (most_words - fan_out)) {
        const std::size_t top = first_above(bounds_[2], word / fan_out, above(last_word), since);
        const std::size_t stop = std::min((top + 1) * fan_out, last_word);
        words_end = list_late(bounds_[1], std::max(word, top * fan_out), stop, words_end);
        word = stop;
    }
    std::array<std::uint32_t, most_words * fan_out> groups;  // NOLINT(*-member-init): as above.
    const std::uint32_t* groups_end =
        descend(words.data(), words_end, bounds_[0], row / fan_out, above(end), groups.data());
    const std::uint32_t* rows_end = descend(groups.data(), groups_end, changed, row, end, rows);
    row = static_cast<std::uint32_t>(std::min<std::uint64_t>(std::uint64_t{word} * word_rows, end));
    return static_cast<std::size_t>(rows_end - rows);
}

// Climbs a level whenever it stands at the start of a group of eight, and descends into the first bound that
// is late enough.
std::size_t Column::find_changed(std::size_t row, std::size_t end, Tick since) const {
    std::array<std::size_t, levels + 1> ends{end};
    for (std::size_t level = 0; level < levels; ++level) ends[level + 1] = above(ends[level]);
    for (std::size_t level = 0, at = row;;) {
        for (; at % fan_out == 0 && level < levels; ++level) at /= fan_out;
        for (;;) {
            const std::size_t stop = level == levels ? ends[level] : std::min(ends[level], padded(at + 1));
            at = first_above(level == 0 ? changed : bounds_[level - 1], at, stop, since);
            if (at >= ends[level]) return end;
            if (at == stop) break;
            if (level-- == 0) return at;
            at *= fan_out;
        }
    }
}

void Column::set_off(std::size_t row, bool is_to_be_off) const noexcept {
    if (is_off(row) == is_to_be_off) return;
    written.mark(row);
    off[row / 64] ^= std::uint64_t{1} << (row % 64);
    store->switched_off = is_to_be_off ? store->switched_off + 1 : store->switched_off - 1;
}

void Column::destroy_rows(std::size_t first, std::size_t end) const noexcept {
    for (std::size_t word = first / 64; off != nullptr && word < words_for(end); ++word)
        store->switched_off -= static_cast<std::size_t>(std::popcount(std::exchange(off[word], 0)));
    destroy_values(*type, at(first), end - first);
}

void Column::relocate_switch(std::size_t row, const Column& to, std::size_t to_row) const noexcept {
    if (!is_off(row)) return;
    set_off(row, false);
    to.set_off(to_row, true);
}

void Column::relocate_slowly(std::size_t row, const Column& to, std::size_t to_row) const noexcept {
    if (type->move != nullptr) {
        std::byte* const original = at(row);
        type->move(to.at(to_row), original, *type);
        if (type->destroy != nullptr) type->destroy(original, *type);
    } else {
        copy_bytes(to.at(to_row), at(row), stride);
    }
    relocate_switch(row, to, to_row);
    if (added == nullptr) return;
    to.added[to_row] = added[row];
    to.mark(to_row, changed[row]);
}

void Column::relocate_all(std::size_t count, const Column& to, std::size_t to_row) const noexcept {
    relocate_values(*type, to.at(to_row), at(0), count);
    for (std::size_t row = 0; off != nullptr && row < count; ++row) relocate_switch(row, to, to_row + row);
    if (added == nullptr) return;
    std::copy_n(added, count, to.added + to_row);
    for (std::size_t row = 0; row < count; ++row) to.mark(to_row + row, changed[row]);
}

void Column::trade(Column& other) noexcept {
    std::swap(values_, other.values_);
    std::swap(marks_, other.marks_);
    std::swap(added, other.added);
    std::swap(changed, other.changed);
    std::swap(off, other.off);
    std::swap(bounds_, other.bounds_);
}

Buffer Column::detach(Memory& memory, std::size_t rows) {
    Buffer fresh{memory, values_.size(), type->alignment};
    copy_values(*type, fresh.data(), values_.data(), rows);
    return std::exchange(values_, std::move(fresh));
}

void Column::fill(std::size_t first, std::size_t end, const void* value) const noexcept {
    written.mark(first, end - first);
    const std::size_t size = stride;
    for (std::byte *to = at(first), *stop = at(end); to != stop; to += size) {
        copy_bytes(to, static_cast<const std::byte*>(value), size);
    }
}

void Column::prepare(Memory& memory, std::size_t capacity, bool rows_stay) {
    extended_ = !rows_stay && type->trivial() && values_.extend(bytes_for(capacity, stride));
    if (!extended_) next_values_ = Buffer{memory, bytes_for(capacity, stride), type->alignment};
    const std::size_t ticks = type->traits.tracked ? ticks_for(capacity) : 0;
    const std::size_t words = type->traits.switchable ? words_for(capacity) : 0;
    if (ticks + words != 0) next_marks_ = Buffer{memory, bytes_for(ticks + words, sizeof(Tick))};
}

void Column::adopt(std::size_t rows, std::size_t capacity) noexcept {
    if (!extended_) {
        relocate_values(*type, next_values_.data(), values_.data(), rows);
        values_ = std::move(next_values_);
    }
    if (plain) return;
    static_assert(std::is_same_v<Tick, std::uint64_t>, "Ticks and switches share a buffer.");
    Tick* fresh = next_marks_.as<Tick>();
    if (type->traits.tracked) {
        adopt_marks(rows, capacity, fresh);
        fresh += ticks_for(capacity);
    }
    if (type->traits.switchable) {
        std::fill(std::copy_n(off, words_for(rows), fresh), fresh + words_for(capacity), 0);
        off = fresh;
    }
    marks_ = std::move(next_marks_);
}

void Column::adopt_marks(std::size_t rows, std::size_t capacity, Tick* fresh) noexcept {
    std::copy_n(added, rows, fresh);
    std::copy_n(changed, rows, fresh + padded(capacity));
    added = fresh;
    changed = added + padded(capacity);
    Tick* next = changed + padded(capacity);
    for (Tick*& bounds : bounds_) {
        bounds = next;
        next = std::fill_n(next, padded(capacity = above(capacity)), Tick{0});
    }
    summarise_marks(0, rows);
}

void Column::abandon() noexcept {
    next_values_ = {};
    next_marks_ = {};
}

}  // namespace weft::detail
