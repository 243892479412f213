#pragma once

// An array that is indexed by slot, for data that few entities have, such as links and the index of a sparse
// set. Pages are allocated on demand and never move, so references to their values survive growth.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

/// A `T` per slot, in pages that exist only where they were needed. A new `T` is all zeros.
template <class T>
class Paged {
public:
    static constexpr std::uint32_t page_size = 1024;

    explicit Paged(Memory& memory) : pages_(&memory) {}
    Paged(const Paged&) = delete;
    Paged& operator=(const Paged&) = delete;
    ~Paged() {
        release_if([](const T&) { return true; });
    }

    /// Null if the slot's page does not exist.
    [[nodiscard]] T* find(std::uint32_t slot) const {
        const std::size_t page = slot / page_size;
        return page < page_count_ && pages_[page] != nullptr ? pages_[page] + slot % page_size : nullptr;
    }

    /// The slot's page must exist.
    T& operator[](std::uint32_t slot) const { return pages_[slot / page_size][slot % page_size]; }

    void make_room(std::uint32_t slot) {
        const std::size_t page = slot / page_size;
        if (page >= pages_.size()) pages_.resize(page + 1);
        page_count_ = pages_.size();
        if (pages_[page] != nullptr) return;
        pages_[page] = allocator().template allocate_object<T>(page_size);
        std::memset(static_cast<void*>(pages_[page]), 0, page_size * sizeof(T));
    }

    /// Calls `visit(slot, value)` for all of every page, lowest slot first.
    template <class Visit>
    void each(Visit visit) const {
        for (std::uint32_t page = 0; page < pages_.size(); ++page) {
            if (pages_[page] == nullptr) continue;
            for (std::uint32_t i = 0; i < page_size; ++i) visit(page * page_size + i, pages_[page][i]);
        }
    }

    /// Frees the pages whose values are all `unused`.
    template <class Unused>
    void release_if(Unused unused) noexcept {
        for (T*& page : pages_) {
            std::uint32_t i = 0;
            while (page != nullptr && i < page_size && unused(page[i])) ++i;
            if (i == page_size) allocator().deallocate_object(std::exchange(page, nullptr), page_size);
        }
    }

private:
    [[nodiscard]] std::pmr::polymorphic_allocator<> allocator() const { return pages_.get_allocator(); }

    Vector<T*> pages_;
    /// The size of `pages_`, without the arithmetic.
    std::size_t page_count_ = 0;
};

}  // namespace weft::detail
