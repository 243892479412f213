#pragma once

// Finds entities by `Name`. The index is a cache and no part of the state: it is built by the first search,
// and thrown away whenever keeping it up would be harder. `Storage` alone tells it of the values that come
// and go.

#include <cstdint>
#include <string_view>

#include <weft/storage/tables/detail/store.hpp>

namespace weft::detail {

class NameIndex {
public:
    /// Gives the text of one of the store's values.
    using TextOf = std::string_view (*)(const void* value);

    explicit NameIndex(Memory& memory);
    ~NameIndex();

    /// The lowest slot whose value has this text, or `none`. It starts to follow the store, which is always
    /// the same one.
    [[nodiscard]] std::uint32_t find(const Store& store, TextOf text_of, std::string_view text);
    /// The same answer from a walk over the values, unless the index is complete. Any thread may call it.
    [[nodiscard]] std::uint32_t peek(const Store& store, TextOf text_of, std::string_view text) const;

    void add(Entity entity, const void* value) noexcept;
    void remove(Entity entity, const void* value) noexcept;
    /// Has the next search start afresh.
    void forget() noexcept;

    /// Whether it has an entry for each value.
    [[nodiscard]] bool is_complete() const { return text_of_ != nullptr; }
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] bool contains(std::string_view text, std::uint32_t slot) const;

private:
    struct Entries;

    Owned<Entries> entries_;
    /// Null while the index is empty and waits for a search.
    TextOf text_of_ = nullptr;
};

}  // namespace weft::detail
