#pragma once

// Runs an operation once for each place in it that can fail, and checks what each failure leaves behind.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <gtest/gtest.h>

#include "rig.hpp"

/// Expects `sweep` to find nothing wrong.
#define EXPECT_SURVIVES(...) EXPECT_TRUE(::faults::sweep(__VA_ARGS__))

namespace faults {

/// What an operation leaves when it fails. In every case the exception reaches the caller, the world is valid
/// and can go on as if there had been no fault, and nothing leaks.
enum class Promise : std::uint8_t {
    /// A failed allocation, constructor or rule changes nothing. After a failed hook or handler, all the rest
    /// happens.
    all_or_nothing,
    /// As above, but the exception of a hook is lost.
    tears_down,
    /// After a failed hook, handler or command, all the rest happens. Else a restore undoes what was done.
    carries_on,
    /// A restore undoes what was done. After a failed system, no command applies.
    drops_commands,
    /// A restore undoes what was done.
    rewinds
};

using Step = std::function<void(Rig&)>;

struct Scenario {
    Promise promise = Promise::all_or_nothing;
    /// Runs without faults.
    Step prepare{};
    Step operate;
    /// Sums up what the operation changes outside the world's state.
    std::function<std::uint64_t(Rig&)> observe{};
    std::vector<Setup> setups{Setup::bare, Setup::stocked, Setup::nested};
};

/// Tries each fault in each setup, and describes the first broken promise of each kind of fault.
[[nodiscard]] testing::AssertionResult sweep(const Scenario& scenario);

[[nodiscard]] inline testing::AssertionResult sweep(const Step& operate) {
    return sweep({.operate = operate});
}

/// Runs something afresh through `inject`, and throws if what that leaves is wrong.
using Trial = std::function<Outcome(std::optional<Fault>)>;

/// Throws for a `Trial`.
void demand(bool kept, const char* otherwise);

/// Throws if what the run threw, if anything, is not the fault's own exception.
void require_injected(const Outcome& outcome, std::optional<Fault> fault);

/// Sweeps what is more than one world, and checks that nothing leaks or throws without a fault. It has
/// thousands of sites, so it tries only every `WEFT_SWEEP_STRIDE`th, unless `WEFT_SWEEP_ALL` is set in the
/// environment.
[[nodiscard]] testing::AssertionResult sweep_long(const Trial& trial);

}  // namespace faults
