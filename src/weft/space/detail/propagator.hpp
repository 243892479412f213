#pragma once

// Turns the local transforms of a hierarchy into transforms in the world. This is the one seam of
// `weft::space` for other modules: the physics stage puts in the entities' own transforms, and `weft::media`
// interpolated ones. It keeps the values by slot, outside the world, so a parent needs no component to pass
// its place on.

#include <cstdint>
#include <vector>

#include <weft/seams/detail/hierarchy.hpp>
#include <weft/space/detail/combiner.hpp>

namespace weft::detail {

/// `set` each entity's local transform, `run`, and then read the results. It is working memory, and
/// transient.
class Propagator {
public:
    /// Forgets every transform, in constant time, and keeps the memory.
    void clear() {
        if (++epoch_ == 0) *this = {};
    }

    /// Gives a living entity a transform.
    void set(Entity entity, const space::Transform& value) { entry_for(entity) = {stamp_of(entity), value}; }

    /// Combines each child's transform with its parent's, parents first. A parent or a child that has none
    /// first gets `missing(entity)`.
    template <class Missing>
    void run(Links<ChildOf> links, Missing missing) {
        const auto value_of = [&](Entity entity) -> space::Transform& {
            Entry& entry = entry_for(entity);
            if (entry.stamp != stamp_of(entity)) [[unlikely]] {
                entry = {stamp_of(entity), missing(entity)};
            }
            return entry.value;
        };
        Combiner combine;
        const LinkStore& store = store_of(links);
        const Lineage lineage = store.lineage();
        const std::uint32_t* source = lineage.sources.data();
        for (const Lineage::Family& family : lineage.families) {
            // It is copied, since making room for a child may move the entries.
            const space::Transform parent = value_of(store.slots.entity_in(family.target));
            for (std::uint32_t left = family.size; left != 0; --left) {
                space::Transform& child = value_of(store.slots.entity_in(*source++));
                child = combine(parent, child);
            }
        }
    }

    /// The entity's transform, or null if it has none. The pointer lasts until the next change.
    [[nodiscard]] const space::Transform* try_get(Entity entity) const {
        const std::size_t slot = slot_of(entity);
        const bool has_one = slot < entries_.size() && entries_[slot].stamp == stamp_of(entity);
        return has_one ? &entries_[slot].value : nullptr;
    }

private:
    struct Entry {
        /// The epoch in which the value was set, and the generation of its entity. It is stale if either
        /// differs.
        std::uint64_t stamp = 0;
        space::Transform value{};
    };

    [[nodiscard]] std::uint64_t stamp_of(Entity entity) const {
        return make_entity(epoch_, generation_of(entity)).bits();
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
    /// Each `clear` begins another.
    std::uint32_t epoch_ = 1;
};

}  // namespace weft::detail

template <>
inline constexpr weft::Traits weft::traits<weft::detail::Propagator>{.transient = true};
