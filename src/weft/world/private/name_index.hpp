#pragma once

#include <set>
#include <string>
#include <string_view>

#include <weft/storage/storage.hpp>

namespace weft::detail {

/// Finds entities by `Name`. It costs nothing until the first search.
class NameIndex {
public:
    explicit NameIndex(Storage& storage) : entries_(&storage.memory), storage_(storage) {}

    /// Of several entities with the name, the one in the lowest slot.
    [[nodiscard]] Entity find(std::string_view name);

    /// Whether the index must be told of this store's values.
    [[nodiscard]] bool follows(const Store& store) const { return &store == store_; }
    void add(Entity entity, const void* name) noexcept;
    void remove(Entity entity, const void* name) noexcept;
    /// Has the next search start afresh.
    void forget() noexcept;

private:
    friend class Validator;

    using Entry = std::pair<std::pmr::string, std::uint32_t>;
    using Key = std::pair<std::string_view, std::uint32_t>;
    struct Less {
        using is_transparent = void;
        bool operator()(const Key& a, const Key& b) const { return a < b; }
    };

    std::pmr::set<Entry, Less> entries_;
    Storage& storage_;
    Store* store_ = nullptr;
    bool complete_ = false;
};

}  // namespace weft::detail
