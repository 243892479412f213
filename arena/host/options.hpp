#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "game.hpp"

namespace arena {

/// The command line. main.cpp says what each is for.
struct Options {
    Setup setup{};
    std::size_t threads = 1;
    std::optional<std::uint64_t> frames{};
    bool headless = false;
    bool check_replay = false;
    std::string data{};
    std::string screenshot{};
    std::string save{};
    std::string load{};
    std::string record{};
    std::string replay{};
};

}  // namespace arena
