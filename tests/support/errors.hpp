#pragma once

// Checks that misuse is reported, and in which words.

#include <cstddef>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include <weft/base/error.hpp>

/// Expects the expression to throw a `weft::Error` whose message contains the text. In the text, "..."
/// stands for anything: `EXPECT_ERROR("get<...Health>...despawned", world.get<Health>(gone));`
#define EXPECT_ERROR(text, ...) \
    EXPECT_TRUE(::support::mentions(::support::error_of([&] { static_cast<void>(__VA_ARGS__); }), text))

namespace support {

/// The message of the `weft::Error` that the action throws, or nothing if it throws none.
template <class Action>
std::string error_of(Action action) {
    try {
        action();
    } catch (const weft::Error& error) {
        return error.message;
    }
    return {};
}

/// Whether the message contains the pieces of the text, which "..." separates, in their order.
inline testing::AssertionResult mentions(std::string_view message, std::string_view text) {
    constexpr std::string_view gap = "...";
    if (message.empty()) return testing::AssertionFailure() << "no weft::Error was thrown";
    for (std::size_t from = 0;;) {
        const std::string_view piece = text.substr(0, text.find(gap));
        from = message.find(piece, from);
        if (from == std::string_view::npos) {
            return testing::AssertionFailure() << '"' << piece << "\" is missing from: " << message;
        }
        if (piece.size() == text.size()) return testing::AssertionSuccess();
        from += piece.size();
        text.remove_prefix(piece.size() + gap.size());
    }
}

}  // namespace support
