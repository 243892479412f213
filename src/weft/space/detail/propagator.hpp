#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <weft/world/links.hpp>

namespace weft::detail {

/// Passes values down a hierarchy, through entities that have no component to keep one in. `set` each
/// entity's own value, `run`, then read the results. It is working memory, and transient.
template <class T>
class Cascade {
public:
    /// Forgets every value, in constant time, and keeps the memory.
    void clear() {
        if (++round_ == 0) *this = {};
    }

    /// Gives a living entity its own value.
    void set(Entity entity, T value) { entry_for(entity) = {stamp_of(entity), std::move(value)}; }

    /// Replaces each child's value with `combine(parent's, child's)`, parents first. A linked entity that has
    /// no value first gets `missing(entity)`.
    template <class Kind, class Combine, class Missing>
    void run(Links<Kind> links, Combine combine, Missing missing) {
        const auto value_of = [&](Entity entity) -> T& {
            Entry& entry = entry_for(entity);
            if (entry.stamp != stamp_of(entity)) [[unlikely]] {
                entry = {stamp_of(entity), missing(entity)};
            }
            return entry.value;
        };
        const LinkStore& store = store_of(links);
        const Lineage lineage = store.lineage();
        const std::uint32_t* source = lineage.sources.data();
        for (const Lineage::Family& family : lineage.families) {
            // A copy, since the array may grow.
            const T parent = value_of(store.storage.slots.entity_in(family.target));
            for (std::uint32_t left = family.size; left != 0; --left) {
                T& child = value_of(store.storage.slots.entity_in(*source++));
                child = combine(parent, std::as_const(child));
            }
        }
    }

    /// As above, with `T{}` for a missing value.
    template <class Kind, class Combine>
    void run(Links<Kind> links, Combine combine) {
        run(links, std::move(combine), [](Entity) { return T{}; });
    }

    /// The entity's value, or null if it has none. The pointer lasts until the next change.
    [[nodiscard]] const T* try_get(Entity entity) const {
        const std::size_t slot = slot_of(entity);
        const bool has_one = slot < entries_.size() && entries_[slot].stamp == stamp_of(entity);
        return has_one ? &entries_[slot].value : nullptr;
    }

private:
    struct Entry {
        std::uint64_t stamp = 0;
        T value{};
    };

    [[nodiscard]] std::uint64_t stamp_of(Entity entity) const {
        return make_entity(round_, generation_of(entity)).bits();
    }

    Entry& entry_for(Entity entity) {
        const std::size_t slot = slot_of(entity);
        if (slot >= entries_.size()) [[unlikely]] {
            grow(slot);
        }
        return entries_[slot];
    }

    WEFT_COLD void grow(std::size_t slot) { entries_.resize(slot + slot / 8 + 1); }

    std::vector<Entry> entries_;  // By slot.
    std::uint32_t round_ = 1;
};

}  // namespace weft::detail

template <class T>
inline constexpr weft::Traits weft::traits<weft::detail::Cascade<T>>{.transient = true};
