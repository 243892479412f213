#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "game.hpp"

namespace arena {

/// How many steps a headless run has, unless it is told.
inline constexpr std::uint64_t default_steps = 3600;

/// A game is co-op if it has a port to host on, or a host to join.
struct CoopOptions {
    std::optional<std::uint16_t> port{};
    std::string join{};
    std::string listen = "127.0.0.1";
    std::size_t players = 1;
    std::string key{};
    bool open = false;
    std::string name{};
};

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
    CoopOptions coop{};
};

/// Hosts or joins a game, in a window or headless. Returns the exit status.
int run_coop(const Options& options);

}  // namespace arena
