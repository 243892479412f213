#include "session.hpp"

#include <cinttypes>
#include <cstdio>

#include "features/basics.hpp"

namespace arena {

Session::Session(const Options& chosen) : options(chosen), pool(chosen.threads), game(chosen.data) {
    game.scene.schedule.run_on(pool);
    game.start(options.setup);
    if (!options.load.empty()) load(options.load).value();
    if (!options.replay.empty()) replayed = recorder.replay(options.replay).value();
    begin_timeline();
}

void Session::begin_timeline() {
    rewind.forget();
    if (!options.record.empty()) recorder.begin();
}

void Session::step() {
    rewind.remember();
    if (!options.check_replay) {
        game.scene.schedule.step(game.world);
    } else {
        // Input is not state, so the step's second run must read it from a tape.
        if (game.world.try_resource<media::InputTape>() == nullptr)
            game.world.set_resource(media::InputTape{});
        game.world.resource<media::InputTape>().playing = true;
        if (const auto divergence = check_replay(game.world, game.scene.schedule, game.schema)) {
            throw Error{to_string(*divergence)};
        }
    }
    if (replayed && game.tick() >= replayed->last_tick) {
        const bool same = hash(game.world, game.schema) == replayed->last_hash;
        replay_end = same ? ReplayEnd::as_recorded : ReplayEnd::differently;
        if (replayed->hash_version != current_hash_version) replay_end = ReplayEnd::unknown;
        replayed.reset();
    }
    if (!replayed) recorder.stop_replaying();
}

void Session::step_with(const media::Input& input) {
    game.world.resource<media::InputQueue>().push(input);
    step();
}

void Session::restart() {
    ++options.setup.seed;
    game.start(options.setup);
    replayed.reset();
    recorder.stop_replaying();
    begin_timeline();
}

Result<> Session::load(const std::filesystem::path& path) {
    if (Result<> loaded = load_file(game.world, game.schema, path); !loaded) {
        return recorder.peek(path) ? Error{path.string() + " is a recording, not a save. Use --replay."}
                                   : loaded.error();
    }
    replayed.reset();
    recorder.stop_replaying();
    begin_timeline();
    return {};
}

void Session::finish() {
    if (!options.record.empty()) recorder.write(options.record).value();
    std::printf("hash %016" PRIx64 "\n", hash(game.world, game.schema));
}

}  // namespace arena
