#include <weft/storage/memory.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <mutex>
#include <string>

#include <weft/base/error.hpp>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace weft::detail {
namespace {

constexpr std::size_t cache_line = 64;

// A large array costs far fewer page faults and address translations in huge pages. It is only advice.
void ask_for_huge_pages([[maybe_unused]] std::byte* block, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const std::size_t before = (huge_page - reinterpret_cast<std::uintptr_t>(block) % huge_page) % huge_page;
    if (size >= before + huge_page)
        madvise(block + before, (size - before) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

class SharedMemory final : public Memory {
public:
    explicit SharedMemory(Memory& upstream) : upstream_(upstream) {}

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        const std::lock_guard lock{mutex_};
        void* block = upstream_.allocate(size, alignment);
        // A host that brings its own memory also decides how it is mapped.
        if (&upstream_ == std::pmr::new_delete_resource())
            ask_for_huge_pages(static_cast<std::byte*>(block), size);
        return block;
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        const std::lock_guard lock{mutex_};
        upstream_.deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const Memory& other) const noexcept override { return this == &other; }

    Memory& upstream_;
    std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Memory> make_shared_memory(Memory* upstream) {
    return std::make_unique<SharedMemory>(upstream != nullptr ? *upstream
                                                              : *std::pmr::get_default_resource());
}

Buffer::Buffer(Memory& memory, std::size_t size, std::size_t alignment)
    : size_(size), alignment_(std::max(alignment, cache_line)), memory_(&memory) {
    if (size != 0) data_ = static_cast<std::byte*>(memory.allocate(size, alignment_));
}

Buffer::~Buffer() {
    if (data_ != nullptr) memory_->deallocate(data_, size_, alignment_);
}

void Buffer::resize(Memory& memory, std::size_t size, std::size_t kept) {
    if (size == size_) return;
    Buffer fresh{memory, size, alignment_};
    if (kept != 0) std::memcpy(fresh.data_, data_, kept);
    swap(fresh);
}

std::size_t bytes_for(std::size_t count, std::size_t size) {
    if (size != 0 && count > std::numeric_limits<std::size_t>::max() / 2 / size) {
        fail({std::to_string(count), " values of ", std::to_string(size), " bytes do not fit in memory."});
    }
    return count * size;
}

std::size_t grown(std::size_t capacity, std::size_t needed) {
    return std::max({needed, capacity * 2, std::size_t{4}});
}

}  // namespace weft::detail
