#pragma once

// A hot loop may be compiled twice, once for the build's baseline and once for AVX2. One switch for the whole
// program chooses between the copies, and both give the same results.

#include <cstdint>
#include <string_view>

#include <weft/base/detail/compiler.hpp>

namespace weft {

/// Allows or forbids, for the whole program, the AVX2 copies of loops. They are on wherever the processor
/// has AVX2, and give the same results as the portable ones.
void set_vector_dispatch(bool enabled);

/// The vector instructions that loops use now: "avx2", "sse2", "neon" or "portable".
[[nodiscard]] std::string_view instruction_set();

namespace detail {

/// Not zero while the AVX2 copies are in use.
extern std::uint64_t avx2_copies;

[[nodiscard]] WEFT_INLINE bool uses_avx2_copies() noexcept {
    return load_relaxed(avx2_copies) != 0;
}

}  // namespace detail
}  // namespace weft
