#include <weft/base/dispatch.hpp>

#include <atomic>

#include <weft/base/compiler.hpp>

namespace weft {
namespace {

std::atomic<bool> avx2_copies{detail::processor_has_avx2()};

}  // namespace

void set_vector_dispatch(bool enabled) {
    avx2_copies.store(enabled && detail::processor_has_avx2(), std::memory_order_relaxed);
}

std::string_view instruction_set() {
    return detail::uses_avx2_copies() ? "avx2" : detail::baseline_instruction_set();
}

bool detail::uses_avx2_copies() noexcept {
    return avx2_copies.load(std::memory_order_relaxed);
}

}  // namespace weft
