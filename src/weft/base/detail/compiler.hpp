#pragma once

// Everything that is specific to one compiler or processor, each with a fallback in standard C++.
// Defining WEFT_PLAIN_CPP, for the libraries and their users alike, forces the fallbacks.

#include <cstdint>

// WEFT_GNU: the extensions that g++ and clang share. WEFT_GCC: those of g++ alone.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(WEFT_PLAIN_CPP)
#define WEFT_GNU 1
#else
#define WEFT_GNU 0
#endif
#if WEFT_GNU && !defined(__clang__)
#define WEFT_GCC 1
#else
#define WEFT_GCC 0
#endif

// The enclosing function, with its template arguments.
#if WEFT_GNU
#define WEFT_SIGNATURE __PRETTY_FUNCTION__
#elif defined(_MSC_VER) && !defined(WEFT_PLAIN_CPP)
#define WEFT_SIGNATURE __FUNCSIG__
#else
#include <source_location>
#define WEFT_SIGNATURE ::std::source_location::current().function_name()
#endif

#if WEFT_GNU
#define WEFT_COLD [[gnu::cold]]
#define WEFT_PURE [[gnu::pure]]
#define WEFT_INLINE [[gnu::always_inline]] inline
#define WEFT_FLATTEN [[gnu::flatten]]
#else
#define WEFT_COLD
#define WEFT_PURE
#define WEFT_INLINE inline
#define WEFT_FLATTEN
#endif

// For a function that writes nothing but may throw. To clang, `pure` also means that it cannot throw.
#if WEFT_GCC
#define WEFT_READS_ONLY [[gnu::pure]]
#else
#define WEFT_READS_ONLY
#endif

// Keeps a function from being inlined or cloned, even at link time. Two copies might round differently.
#if WEFT_GCC
#define WEFT_ONE_COPY [[gnu::noinline, gnu::noclone]]
#elif WEFT_GNU
#define WEFT_ONE_COPY [[gnu::noinline]]
#elif defined(_MSC_VER) && !defined(WEFT_PLAIN_CPP)
#define WEFT_ONE_COPY __declspec(noinline)
#else
#define WEFT_ONE_COPY
#endif

// Gives a variable one copy per executable or shared library.
#if WEFT_GNU && !defined(_WIN32)
#define WEFT_PER_BINARY [[gnu::visibility("hidden")]]
#else
#define WEFT_PER_BINARY
#endif

// Makes a static function stand for a symbol of the program, with a null address if there is none.
#if WEFT_GNU && defined(__ELF__)
#define WEFT_IF_LINKED(symbol) [[gnu::weakref(symbol)]]
#endif

// A template type's std::type_info, or null in a build without RTTI.
#if defined(__cpp_rtti) || defined(__GXX_RTTI) || defined(_CPPRTTI)
#define WEFT_RTTI_OF(type) (&typeid(type))
#else
#define WEFT_RTTI_OF(type) nullptr
#endif

// A statement that narrows a number in a way that no cast can spell, as an assignment to a bit-field does.
#if WEFT_GNU
#define WEFT_NARROWING(...)                                                                        \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wconversion\"") __VA_ARGS__; \
    _Pragma("GCC diagnostic pop")
#else
#define WEFT_NARROWING(...) __VA_ARGS__;
#endif

// At -O2, g++ vectorises only loops that need no run-time alias check. This lifts the limit for one
// function, which keeps aliasing legal where `restrict` would not. A short loop that straddles two cache
// lines of code can take 1.7 times as long, so loops are aligned too.
#if WEFT_GCC && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define WEFT_VECTORISE \
    [[gnu::optimize("tree-vectorize", "vect-cost-model=dynamic", "unswitch-loops", "align-loops=64")]]
#define WEFT_CAN_VECTORISE 1
#else
#define WEFT_CAN_VECTORISE 0
#define WEFT_VECTORISE
#endif

// AVX2 without FMA: fusing would round differently from the portable loop.
#if WEFT_GNU && defined(__x86_64__) && !defined(_WIN32)
#define WEFT_HAS_AVX2_LOOPS 1
#define WEFT_AVX2 [[gnu::target("avx2")]]
#else
#define WEFT_HAS_AVX2_LOOPS 0
#define WEFT_AVX2
#endif

namespace weft::detail {

/// False in a translation unit that is known to be compiled without optimisation.
#if WEFT_GNU && !defined(__OPTIMIZE__)
constexpr bool is_optimised = false;
#else
constexpr bool is_optimised = true;
#endif

/// Whether this translation unit gains from a second, AVX2 copy of a loop. It gets none if its flags let the
/// compiler fuse or reorder arithmetic, since the two copies might then round differently.
#if WEFT_HAS_AVX2_LOOPS && defined(__OPTIMIZE__) && !defined(__AVX2__) && !defined(__FMA__) && \
    !defined(__FMA4__) && !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__) &&         \
    !defined(__RECIPROCAL_MATH__)
constexpr bool wants_avx2_copy = true;
#else
constexpr bool wants_avx2_copy = false;
#endif
/// Whether this translation unit gains from a copy of a loop that is marked `WEFT_VECTORISE`. That copy is
/// used where the AVX2 one is not.
constexpr bool wants_vectorised_copy = WEFT_CAN_VECTORISE != 0;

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
#if WEFT_GNU && defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

WEFT_INLINE void prefetch([[maybe_unused]] const void* address) {
#if WEFT_GNU
    __builtin_prefetch(address);
#endif
}

/// Tells the compiler of something that always holds.
WEFT_INLINE void assume([[maybe_unused]] bool fact) {
#if WEFT_GNU
    if (!fact) __builtin_unreachable();
#endif
}

/// For a word that several threads may set to the same value.
WEFT_INLINE void store_relaxed(std::uint64_t& word, std::uint64_t value) {
#if WEFT_GNU
    __atomic_store_n(&word, value, __ATOMIC_RELAXED);
#else
    static_cast<volatile std::uint64_t&>(word) = value;
#endif
}

WEFT_INLINE std::uint64_t load_relaxed(const std::uint64_t& word) {
#if WEFT_GNU
    return __atomic_load_n(&word, __ATOMIC_RELAXED);
#else
    return static_cast<const volatile std::uint64_t&>(word);
#endif
}

/// A flag that several threads may raise at once, and that is read after they have ended.
enum class SharedFlag : std::uint8_t { lowered, raised };

// An atomic store would make the compiler reload all that a loop keeps in registers. A volatile one is the
// same instruction, and only ThreadSanitizer can tell the difference.
#if defined(__SANITIZE_THREAD__)
#define WEFT_CHECKS_RACES 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define WEFT_CHECKS_RACES 1
#endif
#endif

WEFT_INLINE void raise_flag(SharedFlag& flag) {
#ifdef WEFT_CHECKS_RACES
    __atomic_store_n(reinterpret_cast<std::uint8_t*>(&flag), 1, __ATOMIC_RELAXED);
#else
    static_cast<volatile SharedFlag&>(flag) = SharedFlag::raised;
#endif
}

// The part of the floating-point mode that std::fesetenv misses: MinGW's leaves the SSE unit as it is.
#if WEFT_GNU && defined(__MINGW32__) && defined(__SSE__)
inline unsigned extra_float_mode() {
    return __builtin_ia32_stmxcsr();
}
inline void set_extra_float_mode(unsigned mode) {
    __builtin_ia32_ldmxcsr(mode);
}
#else
inline unsigned extra_float_mode() {
    return 0;
}
inline void set_extra_float_mode(unsigned /*mode*/) {}
#endif

// As many floats, or 32-bit words, as one instruction works on. Both have the operators of a single number.
#if WEFT_GNU && defined(__SSE2__)
using Floats [[gnu::vector_size(16)]] = float;
using Words [[gnu::vector_size(16)]] = std::int32_t;

/// A bit for each lane in which a comparison held.
inline unsigned lane_bits(Words comparison) {
    return static_cast<unsigned>(__builtin_ia32_movmskps(reinterpret_cast<Floats>(comparison)));
}
#else
using Floats = float;
using Words = std::int32_t;

inline unsigned lane_bits(Words comparison) {
    return static_cast<unsigned>(comparison);
}
#endif

}  // namespace weft::detail
