#include "injector.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace faults {
namespace {

std::atomic<bool> injecting{false};
std::atomic<bool> has_struck{false};
std::atomic<bool> has_allocated_later{false};
std::optional<Fault> planned;
std::array<std::atomic<std::size_t>, site_names.size()> times_reached;
Counts times_struck{};
std::atomic<std::ptrdiff_t> resource_bytes{0};
std::atomic<std::ptrdiff_t> heap_blocks{0};

void* allocate_at(Site site, std::size_t size, std::size_t alignment) {
    reach(site);
    void* block = nullptr;
    if (posix_memalign(&block, std::max(alignment, sizeof(void*)), std::max<std::size_t>(size, 1)) != 0)
        throw std::bad_alloc{};
    return block;
}

class FaultyMemory final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        void* block = allocate_at(Site::resource, size, alignment);
        resource_bytes += static_cast<std::ptrdiff_t>(size);
        return block;
    }
    void do_deallocate(void* block, std::size_t size, std::size_t /*alignment*/) override {
        resource_bytes -= static_cast<std::ptrdiff_t>(size);
        std::free(block);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

// Not inlined, or g++ takes free() for a mismatch with new.
[[gnu::noinline]] void* take_from_heap(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
    void* block = allocate_at(Site::heap, size, alignment);
    ++heap_blocks;
    return block;
}
[[gnu::noinline]] void give_to_heap(void* block) {
    if (block != nullptr) --heap_blocks;
    std::free(block);
}

}  // namespace

void reach(Site site) {
    if (!injecting) return;
    const std::size_t earlier = times_reached[static_cast<std::size_t>(site)]++;
    if (!planned) return;
    if (site == planned->site && earlier == planned->after) {
        has_struck = true;
    } else {
        if (!has_struck || !allocates(site)) return;
        has_allocated_later = true;
        if (!planned->lasting) return;
    }
    if (allocates(site)) throw std::bad_alloc{};
    throw Injected{};
}

Outcome inject(std::optional<Fault> fault, const std::function<void()>& action) {
    planned = fault;
    has_struck = has_allocated_later = false;
    std::fill(times_reached.begin(), times_reached.end(), 0);
    Outcome outcome;
    injecting = true;
    try {
        action();
    } catch (...) {
        outcome.thrown = std::current_exception();
    }
    injecting = false;
    if (outcome.thrown && !has_struck) std::rethrow_exception(outcome.thrown);
    outcome.struck = has_struck;
    outcome.allocated_later = has_allocated_later;
    std::ranges::copy(times_reached, outcome.reached.begin());
    if (outcome.struck) ++times_struck[static_cast<std::size_t>(fault->site)];
    return outcome;
}

Counts faults_injected() {
    return times_struck;
}

std::pmr::memory_resource* faulty_memory() {
    static FaultyMemory memory;
    return &memory;
}

Holdings holdings() {
    return {resource_bytes, heap_blocks};
}

}  // namespace faults

void* operator new(std::size_t size) {
    return faults::take_from_heap(size);
}
void* operator new[](std::size_t size) {
    return faults::take_from_heap(size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return faults::take_from_heap(size, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    try {
        return faults::take_from_heap(size);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}
void operator delete(void* block) noexcept {
    faults::give_to_heap(block);
}
void operator delete(void* block, std::size_t /*size*/) noexcept {
    faults::give_to_heap(block);
}
void operator delete[](void* block) noexcept {
    faults::give_to_heap(block);
}
void operator delete[](void* block, std::size_t /*size*/) noexcept {
    faults::give_to_heap(block);
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
    faults::give_to_heap(block);
}
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    faults::give_to_heap(block);
}
