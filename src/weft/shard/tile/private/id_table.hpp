#pragma once

// A hash table from ids to small values, in one array. The post could ask `World::find` instead, but that
// index would then follow every ghost that comes and goes, which costs more than the rest of a ghost's
// upkeep.

#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include <weft/shard/model/id.hpp>

namespace weft::detail::sharding {

/// The null id is never in it.
template <class Value>
class IdTable {
public:
    [[nodiscard]] const Value* find(shard::Id id) const {
        const Entry& entry = entries_[place_for(id)];
        return entry.id ? &entry.value : nullptr;
    }

    void set(shard::Id id, Value value) {
        if (!id) return;
        reserve(size_ + 1);
        Entry& entry = entries_[place_for(id)];
        if (!entry.id) ++size_;
        entry = {id, value};
    }

    void erase(shard::Id id) {
        std::size_t gap = place_for(id);
        if (!entries_[gap].id) return;
        // An entry moves back into the gap unless that would put it before the place where its search starts.
        for (std::size_t place = wrap(gap + 1); entries_[place].id; place = wrap(place + 1)) {
            if (wrap(place - home_of(entries_[place].id)) < wrap(place - gap)) continue;
            entries_[std::exchange(gap, place)] = entries_[place];
        }
        entries_[gap] = {};
        --size_;
    }

    void reserve(std::size_t count) {
        if (count * 3 <= entries_.size() * 2) return;
        for (const Entry& entry :
             std::exchange(entries_, std::vector<Entry>(std::bit_ceil(count * 3 / 2 + 1)))) {
            if (entry.id) entries_[place_for(entry.id)] = entry;
        }
    }

    /// Calls `visit(id, value)` for each entry, in an order that is not state.
    template <class Visit>
    void each(Visit visit) const {
        for (const Entry& entry : entries_) {
            if (entry.id) visit(entry.id, entry.value);
        }
    }

private:
    struct Entry {
        shard::Id id;
        Value value{};
    };

    [[nodiscard]] std::size_t wrap(std::size_t place) const { return place & (entries_.size() - 1); }
    [[nodiscard]] std::size_t home_of(shard::Id id) const { return wrap(std::hash<shard::Id>{}(id)); }
    /// Where the id is, or else the free place where it would go.
    [[nodiscard]] std::size_t place_for(shard::Id id) const {
        std::size_t place = home_of(id);
        while (entries_[place].id && entries_[place].id != id) place = wrap(place + 1);
        return place;
    }

    /// Their number is a power of two, and at least a third of them are free.
    std::vector<Entry> entries_ = std::vector<Entry>(1);
    std::size_t size_ = 0;
};

}  // namespace weft::detail::sharding
