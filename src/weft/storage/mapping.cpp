#include <weft/storage/private/mapping.hpp>

#include <cstdint>
#include <new>

#include <weft/base/error.hpp>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace weft::detail {

#if defined(__linux__) && defined(MADV_HUGEPAGE) && defined(MREMAP_MAYMOVE)

namespace {

constexpr std::size_t smallest_mapped = std::size_t{1} << 20U;
// Arrays start at different places in their first page, so that the columns of a table do not all compete
// for the same sets of the cache.
constexpr std::size_t stagger = 4096;

std::size_t offset_of(const std::byte* array) {
    return reinterpret_cast<std::uintptr_t>(array) % stagger;
}

std::byte* checked(void* mapping, std::size_t size) {
    if (mapping == MAP_FAILED) {
#ifdef __cpp_exceptions
        throw std::bad_alloc{};
#else
        fail("Out of memory.");
#endif
    }
    madvise(mapping, size + stagger, MADV_HUGEPAGE);  // Only advice, so a refusal does not matter.
    return static_cast<std::byte*>(mapping);
}

}  // namespace

bool is_mapped(const Memory& memory, std::size_t size, std::size_t alignment) {
    return size >= smallest_mapped && alignment <= cache_line && &memory == std::pmr::new_delete_resource();
}

std::byte* map_array(std::size_t size) {
    std::byte* start = checked(
        mmap(nullptr, size + stagger, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size);
    const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(start) * std::uint64_t{0x9E3779B97F4A7C15U};
    return start + (mixed >> 48U) * cache_line % stagger;
}

std::byte* remap_array(std::byte* array, std::size_t size, std::size_t new_size) {
    const std::size_t offset = offset_of(array);
    return checked(mremap(array - offset, size + stagger, new_size + stagger, MREMAP_MAYMOVE), new_size) +
           offset;
}

void unmap_array(std::byte* array, std::size_t size) noexcept {
    munmap(array - offset_of(array), size + stagger);
}

#else

bool is_mapped(const Memory&, std::size_t, std::size_t) {
    return false;
}

// With nothing mapped, nothing calls these.

std::byte* map_array(std::size_t) {
    return nullptr;
}

std::byte* remap_array(std::byte*, std::size_t, std::size_t) {
    return nullptr;
}

void unmap_array(std::byte*, std::size_t) noexcept {}

#endif

}  // namespace weft::detail
