#pragma once

// Everything that is specific to one compiler or processor, each with a plain fallback.

#include <cstdint>

#if defined(__GNUC__) || defined(__clang__)
#define WEFT_SIGNATURE __PRETTY_FUNCTION__
#define WEFT_COLD [[gnu::cold]]
#define WEFT_PURE [[gnu::pure]]
#define WEFT_INLINE [[gnu::always_inline]] inline
#define WEFT_FLATTEN [[gnu::flatten]]
#else
#define WEFT_SIGNATURE __FUNCSIG__
#define WEFT_COLD
#define WEFT_PURE
#define WEFT_INLINE inline
#define WEFT_FLATTEN
#endif

// For a function that writes nothing but may throw. To clang, `pure` also means that it cannot throw.
#if defined(__GNUC__) && !defined(__clang__)
#define WEFT_READS_ONLY [[gnu::pure]]
#else
#define WEFT_READS_ONLY
#endif

// Gives a variable one copy per executable or shared library.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(_WIN32)
#define WEFT_PER_BINARY [[gnu::visibility("hidden")]]
#else
#define WEFT_PER_BINARY
#endif

// At -O2, g++ vectorises only loops that need no run-time alias check. This lifts the limit for one
// function, which keeps aliasing legal where `restrict` would not.
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define WEFT_VECTORISE [[gnu::optimize("tree-vectorize", "vect-cost-model=dynamic", "unswitch-loops")]]
#else
#define WEFT_VECTORISE
#endif

// AVX2 without FMA: fusing would round differently from the portable loop.
#if (defined(__GNUC__) || defined(__clang__)) && defined(__x86_64__) && !defined(_WIN32)
#define WEFT_HAS_AVX2_LOOPS 1
#define WEFT_AVX2 [[gnu::target("avx2")]]
#else
#define WEFT_HAS_AVX2_LOOPS 0
#define WEFT_AVX2
#endif

namespace weft::detail {

/// Whether this translation unit gains from a second, AVX2 copy of a loop.
#if WEFT_HAS_AVX2_LOOPS && defined(__OPTIMIZE__) && !defined(__AVX2__)
constexpr bool wants_avx2_copy = true;
#else
constexpr bool wants_avx2_copy = false;
#endif

inline bool processor_has_avx2() {
#if WEFT_HAS_AVX2_LOOPS
    __builtin_cpu_init();
    return static_cast<bool>(__builtin_cpu_supports("avx2"));
#else
    return false;
#endif
}

/// The vector instructions that every processor of this build's kind has.
constexpr const char* baseline_instruction_set() {
#if defined(__AVX2__)
    return "avx2";
#elif defined(__x86_64__) || defined(_M_X64)
    return "sse2";
#elif defined(__aarch64__) || defined(_M_ARM64)
    return "neon";
#else
    return "portable";
#endif
}

/// Tells the processor that this thread is spinning.
inline void relax() {
#if (defined(__GNUC__) || defined(__clang__)) && defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

WEFT_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#endif
}

/// Tells the compiler of something that always holds.
WEFT_INLINE void assume([[maybe_unused]] bool fact) {
#if defined(__GNUC__) || defined(__clang__)
    if (!fact) __builtin_unreachable();
#endif
}

/// For a word that several threads may set to the same value.
WEFT_INLINE void store_relaxed(std::uint64_t& word, std::uint64_t value) {
#if defined(__GNUC__) || defined(__clang__)
    __atomic_store_n(&word, value, __ATOMIC_RELAXED);
#else
    static_cast<volatile std::uint64_t&>(word) = value;
#endif
}

WEFT_INLINE std::uint64_t load_relaxed(const std::uint64_t& word) {
#if defined(__GNUC__) || defined(__clang__)
    return __atomic_load_n(&word, __ATOMIC_RELAXED);
#else
    return static_cast<const volatile std::uint64_t&>(word);
#endif
}

}  // namespace weft::detail
