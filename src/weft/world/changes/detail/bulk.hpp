#pragma once

// Changes to all the matches of a query. Where nothing can tell the difference, they take a table at a time.

#include <cstddef>
#include <memory>
#include <string_view>

#include <weft/query/query.hpp>
#include <weft/world/changes/detail/fast_paths.hpp>

namespace weft::detail {

/// The matches of a query, as they were before a bulk call began to change them.
class Bulk {
public:
    Bulk(Storage& storage, Selection selection, std::string_view call);

    // Each of these three does the whole job and returns true, or does nothing.
    [[nodiscard]] bool despawn_by_table();
    /// The types must be plain.
    [[nodiscard]] bool set_by_table(const Pack& pack, const void* const* values);
    [[nodiscard]] bool remove_by_table(const Pack& pack);

    /// Calls `change(entity)` for each match that is still alive when its turn comes.
    template <class Change>
    void one_by_one(Change change) {
        Scratch<Entity> entities{storage_.scratch, count_};
        list(entities);
        for (const Entity entity : entities) {
            if (storage_.slots.find(entity) != nullptr) error_.attempt([&] { change(entity); });
        }
    }

    /// Throws the first error, or returns the number of matches.
    std::size_t finish() {
        error_.rethrow();
        return count_;
    }

private:
    void list(Scratch<Entity>& entities) const;
    template <class Change>
    void each_table(Change change);
    [[nodiscard]] bool takes_whole_tables() const {
        return scope_ == nullptr && matches_.takes_whole_tables();
    }
    /// Whether whole tables can gain or lose these types with nothing to notice: none is sparse or watched.
    [[nodiscard]] bool moves_quietly(const Pack& pack) const;

    Storage& storage_;
    Matches& matches_;
    Scope scope_;
    Tick since_ = 0;
    std::size_t count_ = 0;
    FirstError error_;
};

std::size_t despawn_all(Mutator& world, Selection selection);

template <class... Ts>
std::size_t set_all(Mutator& world, Selection selection, const Ts&... values) {
    Bulk bulk{world.storage, selection, "set_all()"};
    const void* const pointers[] = {std::addressof(values)..., nullptr};
    if (!((is_plain<Ts> && ...) && bulk.set_by_table(pack_of<Ts...>, pointers))) {
        bulk.one_by_one([&](Entity entity) {
            [&](Held<Ts>&&... own) { set(world, entity, static_cast<Ts&>(own)...); }(Held<Ts>(values)...);
        });
    }
    return bulk.finish();
}

template <class... Ts>
std::size_t remove_all(Mutator& world, Selection selection) {
    Bulk bulk{world.storage, selection, "remove_all()"};
    if (!bulk.remove_by_table(pack_of<Ts...>)) {
        bulk.one_by_one([&](Entity entity) { remove<Ts...>(world, entity); });
    }
    return bulk.finish();
}

}  // namespace weft::detail
