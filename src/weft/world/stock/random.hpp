#pragma once

// Random numbers for a simulation that must replay. The standard distributions differ between libraries, so
// these are defined here, and a generator's whole state is one number that can be saved.

#include <cstdint>
#include <type_traits>

#include <weft/base/entity.hpp>
#include <weft/base/error.hpp>
#include <weft/reflect/fields.hpp>

namespace weft {

/// A small generator (SplitMix64) that gives the same numbers on every platform. Keep one in a resource,
/// component or `Local`, and it rewinds with the world. Not for secrets.
struct Random {
    /// A generator with seed 0.
    constexpr Random() = default;
    /// Equal seeds give equal numbers.
    constexpr explicit Random(std::uint64_t seed) : state(seed) {}

    /// A generator of its own for each seed, tick and entity, so that parallel systems share nothing.
    [[nodiscard]] static constexpr Random stream(std::uint64_t seed, std::uint64_t tick, Entity entity = {}) {
        return stream(seed, tick, entity.bits());
    }
    /// The same for a key of the program's own, such as an id that outlasts a handle.
    [[nodiscard]] static constexpr Random stream(std::uint64_t seed, std::uint64_t tick, std::uint64_t key) {
        return Random{Random{Random{Random{seed}.next() ^ tick}.next() ^ key}.next()};
    }

    /// 64 random bits.
    constexpr std::uint64_t next() {
        std::uint64_t bits = state += 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
        return bits ^ (bits >> 31U);
    }

    /// An integer from 0 to `count - 1`, without bias. A count below 1 is an error.
    template <class Integer>
        requires std::is_integral_v<Integer>
    constexpr Integer below(Integer count) {
        if (count <= 0) detail::fail("Random::below() needs a count of at least 1.");
        return static_cast<Integer>(up_to(static_cast<std::uint64_t>(count) - 1));
    }

    /// An integer from `low` to `high`, both included, without bias. `low > high` is an error.
    template <class Integer>
        requires std::is_integral_v<Integer>
    constexpr Integer between(Integer low, Integer high) {
        if (low > high) detail::fail("Random::between() needs the lower bound first.");
        const auto start = static_cast<std::uint64_t>(low);
        return static_cast<Integer>(start + up_to(static_cast<std::uint64_t>(high) - start));
    }

    /// @private Bounds of two integer types would otherwise be taken for floats.
    template <class Low, class High>
        requires(std::is_integral_v<Low> && std::is_integral_v<High> && !std::is_same_v<Low, High>)
    void between(Low, High) {
        static_assert(detail::never<Low>, "Random::between() needs two bounds of one integer type.");
    }

    /// A number from `low` to `high`.
    constexpr float between(float low, float high) {
        // The product of two floats is exact in a double, so a fused multiply-add gives the same result.
        return static_cast<float>(double{low} + double{high - low} * double{uniform()});
    }

    /// A number from 0 up to, but not including, 1.
    constexpr float uniform() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }

    /// True with the given probability.
    constexpr bool chance(double probability) {
        return static_cast<double>(next() >> 11U) * 0x1p-53 < probability;
    }

    /// Whether both will give the same numbers.
    friend constexpr bool operator==(Random, Random) = default;

    /// All that the generator remembers.
    std::uint64_t state = 0;

private:
    constexpr std::uint64_t up_to(std::uint64_t most) {
        std::uint64_t mask = most;
        for (unsigned shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
        std::uint64_t value = next() & mask;
        while (value > most) value = next() & mask;
        return value;
    }
};

WEFT_FIELDS(Random, state);

}  // namespace weft
