// The command line of weft-arena. The rules are in features/, and game.cpp puts them together.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <thread>

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <CLI/CLI.hpp>

#include "../examples/support/whole_number.hpp"
#include "features/waves.hpp"
#include "host/session.hpp"

namespace {

/// A path that SDL has allocated. Null gives the working directory.
std::filesystem::path take_path(char* text) {
    const std::unique_ptr<char, void (*)(void*)> owner{text, SDL_free};
    return text != nullptr ? text : "";
}

/// An installed program has its data near it. One that was only built reads the source folder's.
std::string find_data() {
    const std::filesystem::path installed = take_path(SDL_GetBasePath()) / ARENA_INSTALLED_DATA;
    std::error_code ignored;
    return is_directory(installed, ignored) ? installed.lexically_normal().string() : ARENA_SOURCE_DATA;
}

void declare(CLI::App& app, arena::Options& options) {
    auto* headless =
        app.add_flag("--headless", options.headless, "Have a bot play, with no window, and report");
    app.add_option("--frames", options.frames,
                   "Stop after this many. Headless, each is a step of 1/60 s [3600]")
        ->transform(whole_number(1, 100'000'000));
    auto* enemies = app.add_option("--enemies", options.setup.enemies,
                                   "Start in the last wave, with a horde of this size")
                        ->transform(whole_number(1, arena::largest_horde));
    app.add_option("--threads", options.threads, "Threads, the main one included")
        ->capture_default_str()
        ->transform(whole_number(1, weft::ThreadPool::max_threads));
    auto* seed = app.add_option("--seed", options.setup.seed, "Decides spawns and loot")
                     ->capture_default_str()
                     ->transform(whole_number(0, UINT64_MAX));
    app.add_option("--data", options.data, "The folder of JSON files and pictures")
        ->check(CLI::ExistingDirectory);
    app.add_option("--screenshot", options.screenshot, "Write the last frame to this PNG file");
    app.add_flag("--check-replay", options.check_replay,
                 "Run each step twice, and name a system that differs")
        ->needs(headless);
    app.add_option("--save", options.save, "The file of F5 and F9. Headless, save there at the end");
    auto* load = app.add_option("--load", options.load, "Continue from this save")
                     ->check(CLI::ExistingFile)
                     ->excludes(enemies, seed);
    app.add_option("--record", options.record, "Write the run to this file at the end, for --replay");
    app.add_option("--replay", options.replay, "Play this recording back")
        ->check(CLI::ExistingFile)
        ->excludes(enemies, seed, load);
}

void declare_coop(CLI::App& app, arena::CoopOptions& coop) {
    auto* host = app.add_option("--host", coop.port, "Host a co-op game on this UDP port, or with 0 on any")
                     ->transform(whole_number(0, 65535));
    auto* join = app.add_option("--join", coop.join, "Join the co-op game at ADDRESS:PORT")->excludes(host);
    app.add_option("--players", coop.players, "How many heroes the host waits for. Others may join later")
        ->capture_default_str()
        ->transform(whole_number(1, 4));
    app.add_option("--listen", coop.listen, "The address to host on, such as 0.0.0.0 or ::")
        ->capture_default_str()
        ->needs(host);
    auto* key = app.add_option("--key", coop.key, "A file of 32 random bytes that all players share");
    app.add_flag("--open", coop.open, "Host beyond this machine without a key")->needs(host)->excludes(key);
    app.add_option("--name", coop.name, "What the other players see you as");
    for (const char* alone : {"--save", "--load", "--record", "--replay", "--check-replay"}) {
        app.get_option(alone)->excludes(host, join);
    }
}

int run_coop_if_built([[maybe_unused]] const arena::Options& options) {
#ifdef ARENA_HAS_COOP
    return run_coop(options);
#else
    throw weft::Error{"This build has no co-op, which needs weft::net. Install Mbed TLS, and build again."};
#endif
}

/// Finds out now, and not after the run, that its result has nowhere to go.
void require_folder_of(const std::string& file) {
    const std::filesystem::path folder = std::filesystem::path{file}.parent_path();
    if (folder.empty() || is_directory(folder)) return;
    throw weft::Error{"Cannot write " + file + ": there is no folder " + folder.string() + "."};
}

/// A recording is written last, and would replace any other file of the run that has its name.
void require_own_file_for_recording(const arena::Options& options) {
    if (options.record.empty()) return;
    const auto whole = [](const std::string& file) {
        return weakly_canonical(std::filesystem::absolute(file));
    };
    for (const std::string& other : {options.screenshot, options.save, options.load, options.replay}) {
        if (other.empty() || whole(other) != whole(options.record)) continue;
        throw weft::Error{"--record would overwrite " + other +
                          ", which another option names. Choose a new file."};
    }
}

}  // namespace

int main(int argc, char** argv) {
    arena::Options options;
    options.threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    CLI::App app{"Arena: outlast the horde. A game built on Weft."};
    declare(app, options);
    declare_coop(app, options.coop);
    CLI11_PARSE(app, argc, argv);

    try {
        if (options.data.empty()) options.data = find_data();
        if (options.save.empty() && !options.headless) {
            options.save = (take_path(SDL_GetPrefPath("weft", "arena")) / "quicksave.weft").string();
        }
        for (const std::string& file : {options.screenshot, options.save, options.record}) {
            require_folder_of(file);
        }
        require_own_file_for_recording(options);
        if (app.count("--host") + app.count("--join") != 0) return run_coop_if_built(options);
        if (app.count("--players") + app.count("--key") + app.count("--name") != 0)
            throw weft::Error{"--players, --key and --name are for co-op. Add --host or --join."};
        arena::Session session{options};
        return options.headless ? run_headless(session) : run_in_window(session);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "weft-arena: %s\n", error.what());
        return 1;
    }
}
