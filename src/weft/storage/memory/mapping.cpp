// Mapped arrays on Linux, through `mmap` and `mremap`. Each mapping has one spare page in front, so that its
// bulk starts on a huge page while the array's own start is staggered. On other systems nothing is ever
// mapped.

#include <weft/storage/memory/private/mapping.hpp>

#include <cstdint>
#include <new>

#include <weft/base/error.hpp>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace weft::detail {

#if defined(__linux__) && defined(MADV_HUGEPAGE) && defined(MREMAP_MAYMOVE)

namespace {

constexpr std::size_t huge_page = std::size_t{1} << 21U;
// Arrays start at different places in the end of their first page, so that the columns of a table do not all
// compete for the same sets of the cache.
constexpr std::size_t stagger = 4096;

// The program decides whether it is sanitized, however this library was compiled.
#ifdef WEFT_IF_LINKED
WEFT_IF_LINKED("__lsan_do_leak_check") static void check_for_leaks();

bool leaks_are_checked() {
    return &check_for_leaks != nullptr;
}
#else
bool leaks_are_checked() {
    return false;
}
#endif

std::size_t page_size() {
    return static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::byte* mapping_of(std::byte* array) {
    return array - reinterpret_cast<std::uintptr_t>(array) % page_size();
}

std::size_t length_for(std::size_t size) {
    const std::size_t page = page_size();
    return (size + page - 1) / page * page + page;
}

[[noreturn]] void fail_to_map() {
#ifdef __cpp_exceptions
    throw std::bad_alloc{};
#else
    fail("Out of memory.");
#endif
}

// A mapping whose second page starts a huge page. One that moves between two such places keeps its huge
// pages.
std::byte* map_aligned(std::size_t length, int protection) {
    void* mapped = mmap(nullptr, length + huge_page, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) fail_to_map();
    const std::size_t past = (reinterpret_cast<std::uintptr_t>(mapped) + page_size()) % huge_page;
    const std::size_t before = (huge_page - past) % huge_page;
    std::byte* start = static_cast<std::byte*>(mapped) + before;
    if (before != 0) munmap(mapped, before);
    munmap(start + length, huge_page - before);
    return start;
}

}  // namespace

bool should_map(const Memory& memory, std::size_t size, std::size_t alignment) {
    return size >= huge_page && alignment <= cache_line && &memory == std::pmr::new_delete_resource() &&
           !leaks_are_checked();
}

std::byte* map_array(std::size_t size) {
    std::byte* start = map_aligned(length_for(size), PROT_READ | PROT_WRITE);
    madvise(start, length_for(size), MADV_HUGEPAGE);  // Only advice, so a refusal does not matter.
    const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(start) * std::uint64_t{0x9E3779B97F4A7C15U};
    return start + page_size() - stagger + (mixed >> 48U) * cache_line % stagger;
}

std::byte* remap_array(std::byte* array, std::size_t size, std::size_t new_size) {
    std::byte* old = mapping_of(array);
    const std::size_t length = length_for(new_size);
    std::byte* start = map_aligned(length, PROT_NONE);
    // A failure may have unmapped `start`, where another thread may have mapped something since. So it is
    // left alone, which at worst wastes addresses.
    const void* moved = mremap(old, length_for(size), length, MREMAP_MAYMOVE | MREMAP_FIXED, start);
    return moved != MAP_FAILED ? start + (array - old) : nullptr;
}

void unmap_array(std::byte* array, std::size_t size) noexcept {
    munmap(mapping_of(array), length_for(size));
}

#else

bool should_map(const Memory&, std::size_t, std::size_t) {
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
