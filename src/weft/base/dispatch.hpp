#pragma once

#include <string_view>

namespace weft {

/// Allows or forbids, for the whole program, the AVX2 copies of loops. They are on wherever the processor
/// has AVX2, and give the same results as the portable ones.
void set_vector_dispatch(bool enabled);

/// The vector instructions that loops use now: "avx2", "sse2", "neon" or "portable".
[[nodiscard]] std::string_view instruction_set();

namespace detail {

[[nodiscard]] bool uses_avx2_copies() noexcept;

}  // namespace detail
}  // namespace weft
