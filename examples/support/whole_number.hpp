// A check for the numeric options of a command line.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>

#include <CLI/CLI.hpp>

/// Left to itself, CLI11 would read 010 as eight and -1 as the largest number.
inline CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
    const std::string range = "from " + std::to_string(least) + " to " + std::to_string(most);
    const auto check = [=](std::string& text) {
        std::uint64_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc{} || end != text.data() + text.size() || number < least || number > most) {
            return std::string("'").append(text).append("' is not a whole number ").append(range);
        }
        text = std::to_string(number);
        return std::string();
    };
    return {check, range};
}
