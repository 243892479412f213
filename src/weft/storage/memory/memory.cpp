// A buffer comes from the world's resource or, if it is large and that resource is the heap, from a mapping
// of its own. Only a mapped buffer can grow without a copy.

#include <weft/storage/memory/detail/memory.hpp>

#include <algorithm>
#include <cstring>
#include <limits>
#include <mutex>
#include <string>

#include <weft/base/error.hpp>
#include <weft/storage/memory/private/mapping.hpp>

namespace weft::detail {
namespace {

class SharedMemory final : public Memory {
public:
    explicit SharedMemory(Memory& upstream) : upstream_(upstream) {}

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        const std::lock_guard lock{mutex_};
        return upstream_.allocate(size, alignment);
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

std::shared_ptr<Memory> make_shared_memory(Memory* upstream) {
    if (upstream == nullptr) upstream = std::pmr::get_default_resource();
    // The heap needs no lock, and no owner.
    if (upstream == std::pmr::new_delete_resource()) return {std::shared_ptr<Memory>{}, upstream};
    return std::make_shared<SharedMemory>(*upstream);
}

Buffer::Buffer(Memory& memory, std::size_t size, std::size_t alignment)
    : size_(size), alignment_(std::max(alignment, cache_line)) {
    if (size == 0) return;
    if (should_map(memory, size, alignment_)) {
        data_ = map_array(size);
    } else {
        data_ = static_cast<std::byte*>(memory.allocate(size, alignment_));
        memory_ = &memory;
    }
}

Buffer::~Buffer() {
    if (data_ == nullptr) return;
    if (memory_ != nullptr) {
        memory_->deallocate(data_, size_, alignment_);
    } else {
        unmap_array(data_, size_);
    }
}

bool Buffer::extend(std::size_t size) {
    if (size < size_ || data_ == nullptr || memory_ != nullptr) return false;
    std::byte* extended = size != size_ ? remap_array(data_, size_, size) : data_;
    if (extended == nullptr) return false;
    data_ = extended;
    size_ = size;
    return true;
}

void Buffer::resize(Memory& memory, std::size_t size, std::size_t kept) {
    if (size == size_ || extend(size)) return;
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
