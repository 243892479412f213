// The target for Arena's recordings, in either format.

#include "host/recording.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include <support/sealed.hpp>

#include "features/waves.hpp"
#include "oracles.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

/// A run that has just begun, and a folder to pass files through.
struct Bench {
    Bench() {
        std::filesystem::create_directory(folder);
        game.start({.enemies = 2});
        game.world.snapshot(start);
        hash = weft::hash(game.world, game.schema);
        resources = game.world.resource_types();
    }
    Bench(const Bench&) = delete;
    Bench& operator=(const Bench&) = delete;
    ~Bench() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                   std::string{"weft-fuzz-"}.append(std::to_string(std::random_device{}()));
    arena::Game game{ARENA_SOURCE_DATA};
    arena::Recorder recorder{game};
    weft::Snapshot start;
    std::uint64_t hash = 0;
    std::vector<weft::TypeId> resources;
};

Bench& fresh_bench() {
    static Bench bench;
    bench.game.world.restore(bench.start);
    bench.game.world.remove_resource<weft::media::InputTape>();
    return bench;
}

/// Whether the error is about a resource that a sound run has, and that the recording left out.
bool is_for_a_missing_resource(const weft::Error& error, const Bench& bench) {
    return std::ranges::any_of(bench.resources, [&](weft::TypeId type) {
        return bench.game.world.try_resource(type) == nullptr &&
               error.message.find(weft::detail::join({"There is no resource ", type.name()})) !=
                   std::string::npos;
    });
}

/// Only a missing resource may stop the game, and its world must still be valid then.
void play_back(Bench& bench) {
    arena::Game& game = bench.game;
    const auto* siege = game.world.try_resource<arena::Siege>();
    const bool is_slow = siege != nullptr && siege->horde(game.app.resource<arena::Waves>()) > 50;
    try {
        for (int step = 0; step < 2 && !is_slow; ++step) game.scene.schedule.step(game.world);
    } catch (const weft::Error& error) {
        require(is_for_a_missing_resource(error, bench), "an accepted recording plays", error.message);
    }
    require_valid(game.world, game.schema);
}

bool replay(std::string_view input) {
    Bench& bench = fresh_bench();
    arena::Game& game = bench.game;
    const std::filesystem::path path = bench.folder / "input";
    std::filesystem::remove(path);
    std::ofstream{path, std::ios::binary} << support::sealed(std::string{input});
    if (const auto loaded = bench.recorder.replay(path, {.limits = limits}); !loaded) {
        require_readable(loaded.error());
        require(require_valid(game.world, game.schema) == bench.hash && !bench.recorder.replaying(),
                "a refused recording changes nothing");
        return false;
    }
    reloaded(game.world, game.schema, false);
    play_back(bench);
    return true;
}

std::vector<std::string> short_runs() {
    Bench& bench = fresh_bench();
    const auto step_with = [&](weft::media::Key key) {
        weft::media::Input input;
        input.press(key);
        bench.game.world.resource<weft::media::InputQueue>().push(input);
        bench.game.scene.schedule.step(bench.game.world);
    };
    step_with(weft::media::Key::mouse_left);
    bench.recorder.begin();
    step_with(weft::media::Key::q);
    step_with(weft::media::Key::f);
    std::vector<std::string> files;
    for (const char* name : {"run.weft", "run.json"}) {
        require(bench.recorder.write(bench.folder / name), "a recording can be written");
        std::ostringstream content;
        content << std::ifstream{bench.folder / name, std::ios::binary}.rdbuf();
        files.push_back(content.str());
    }
    return files;
}

}  // namespace

const Target recording{replay, short_runs};

}  // namespace fuzz
