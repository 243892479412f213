// The pool keeps the sixteen largest buffers that were given back, behind a mutex. A request gets the
// smallest that suits, or a new one with half as much again to grow into.

#include <weft/storage/memory/detail/scratch.hpp>

#include <algorithm>
#include <array>
#include <mutex>

namespace weft::detail {

struct ScratchPool::Shelf {
    explicit Shelf(Memory& source) : memory(source) {}

    Memory& memory;
    std::mutex mutex;
    std::array<Buffer, 16> buffers;
};

ScratchPool::ScratchPool(Memory& memory) : shelf_(make_owned<Shelf>(memory, memory)) {}
ScratchPool::~ScratchPool() = default;

Buffer ScratchPool::take(std::size_t size, std::size_t alignment) {
    if (size == 0) return {};
    {
        const std::lock_guard lock{shelf_->mutex};
        Buffer* best = nullptr;
        for (Buffer& buffer : shelf_->buffers) {
            const bool suits = buffer.size() >= size && buffer.alignment() >= alignment;
            if (suits && (best == nullptr || buffer.size() < best->size())) best = &buffer;
        }
        if (best != nullptr) return std::move(*best);
    }
    return {shelf_->memory, size + size / 2, alignment};
}

void ScratchPool::give_back(Buffer buffer) noexcept {
    const std::lock_guard lock{shelf_->mutex};
    Buffer& smallest = *std::ranges::min_element(shelf_->buffers, {}, &Buffer::size);
    if (smallest.size() < buffer.size()) smallest = std::move(buffer);
}

void ScratchPool::shrink_to_fit() noexcept {
    for (Buffer& buffer : shelf_->buffers) buffer = {};
}

}  // namespace weft::detail
