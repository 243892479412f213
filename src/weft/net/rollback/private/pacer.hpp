#pragma once

// A joiner's two clocks, which count steps and follow the host's. The input clock runs ahead by just enough
// for an input to reach the host before its step is fixed. The world's clock runs behind that by the input
// delay, or by more if it would otherwise have to predict too far. Both change their speed a little, rather
// than jump.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <weft/net/wire/private/link.hpp>

namespace weft::detail::netcode {

class Pacer {
public:
    /// Lets time pass. `newest` is the latest step that has come from the host.
    void advance(double steps, std::uint64_t newest);
    /// Moves the clocks towards where they should be. Call it after `advance`.
    void steer(const LinkFigures& link, double step_length, std::size_t input_delay, std::size_t prediction);

    /// Whether any step has come, so that the clocks are set.
    [[nodiscard]] bool started() const { return arrival_.has_value(); }
    [[nodiscard]] double input_clock() const { return input_clock_; }
    [[nodiscard]] double world_clock() const { return world_clock_; }

private:
    [[nodiscard]] double follow(double clock, double target) const;

    /// The step that should be arriving now, smoothed.
    std::optional<double> arrival_;
    std::optional<std::uint64_t> newest_;
    double elapsed_ = 0;
    double input_clock_ = 0;
    double world_clock_ = 0;
};

}  // namespace weft::detail::netcode
