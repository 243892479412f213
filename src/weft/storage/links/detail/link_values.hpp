#pragma once

// Room for the values of a kind of link that carries data, by the number of the link. It lies in pages that
// never move, so a value stays where it is while other links come and go. The owner builds and destroys the
// values.

#include <cstddef>
#include <cstdint>

#include <weft/reflect/type.hpp>
#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

class LinkValues {
public:
    LinkValues(Memory& memory, const TypeInfo& type);

    /// There must be room for it.
    [[nodiscard]] void* at(std::uint32_t link) const {
        if (type_.size == 0) return type_.tag;
        return pages_[link >> page_shift_].data() + (link & ((1U << page_shift_) - 1)) * type_.size;
    }

    void make_room(std::uint32_t link);
    /// Makes room for every number below `count`.
    void reserve(std::size_t count);
    /// Frees all pages. No value may be left in them.
    void release() noexcept;

private:
    const TypeInfo& type_;
    Vector<Buffer> pages_;
    /// Every number below this has room.
    std::size_t reserved_ = 0;
    unsigned page_shift_;
};

}  // namespace weft::detail
