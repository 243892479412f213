// A recording is a save of the moment when it began, with one more resource: the input of each later step.
#pragma once

#include <algorithm>

#include <weft/media.hpp>

#include "game.hpp"

namespace arena {

/// Goes up with each release whose `weft::hash` gives other values.
inline constexpr std::uint32_t current_hash_version = 2;

struct Recording {
    std::uint64_t last_tick = 0;
    std::uint64_t last_hash = 0;
    std::vector<weft::media::InputChange> inputs{};
    /// Arena 1.0 wrote none.
    std::uint32_t hash_version = 1;
};
WEFT_FIELDS(Recording, last_tick, last_hash, inputs, hash_version);

class Recorder {
public:
    explicit Recorder(Game& game) : game_(game), schema_(game.schema) {
        schema_.resource<Recording>("recording");
    }

    /// Starts afresh from the world as it is. The tape follows rewinds by itself.
    void begin() {
        game_.world.snapshot(start_);
        if (!replaying()) game_.world.set_resource(weft::media::InputTape{.last_tick = game_.tick()});
    }

    weft::Result<> write(const std::filesystem::path& path) const {
        weft::World copy;
        copy.restore(start_);
        copy.set_resource(Recording{game_.tick(), weft::hash(game_.world, game_.schema),
                                    game_.world.resource<weft::media::InputTape>().changes,
                                    current_hash_version});
        return weft::save_file(copy, schema_, path);
    }

    /// Puts the world where the recording began, or changes nothing. The following steps read its input.
    weft::Result<Recording> replay(const std::filesystem::path& path, const weft::LoadOptions& options = {}) {
        weft::Result<Recording> recording = peek(path, options);
        if (!recording) return recording;
        if (const auto loaded = weft::load_file(game_.world, schema_, path, options); !loaded)
            return loaded.error();
        game_.world.remove_resource<Recording>();
        game_.world.set_resource(weft::media::InputTape{true, recording->last_tick, recording->inputs});
        return recording;
    }

    /// Reads a recording, and leaves the game alone.
    weft::Result<Recording> peek(const std::filesystem::path& path,
                                 const weft::LoadOptions& options = {}) const {
        weft::World scratch;
        if (const auto loaded = weft::load_file(scratch, schema_, path, options); !loaded)
            return loaded.error();
        const auto* found = scratch.try_resource<Recording>();
        if (found == nullptr) return weft::Error{path.string() + " is a save, not a recording. Use --load."};
        if (!std::ranges::is_sorted(found->inputs, {}, &weft::media::InputChange::tick)) {
            return weft::Error{path.string() + ": its inputs are not in order of their ticks."};
        }
        return *found;
    }

    [[nodiscard]] bool replaying() const {
        const auto* tape = game_.world.try_resource<weft::media::InputTape>();
        return tape != nullptr && tape->playing;
    }

    /// Hands control to the player.
    void stop_replaying() {
        if (replaying()) game_.world.resource<weft::media::InputTape>().playing = false;
    }

private:
    Game& game_;
    weft::Schema schema_;
    weft::Snapshot start_;
};

}  // namespace arena
