// The rules of Arena, with nothing that draws.
#pragma once

#include <cstdint>
#include <filesystem>

#include <weft/save.hpp>

namespace arena {

struct Setup {
    std::uint64_t seed = 1;
    int enemies = 0;  ///< If not 0, the run starts in the last wave, with a horde that stays this large.
};

/// An app whose scene "game" has every feature, and the data that they read.
class Game {
public:
    /// The world starts with no entities. A mistake in the data throws a `weft::Error` that names the file.
    explicit Game(const std::filesystem::path& data);

    /// Begins a run, in place of whatever the world held.
    void start(const Setup& setup);

    /// How many steps the run has had.
    [[nodiscard]] std::uint64_t tick() const { return world.resource<const weft::Time>().tick; }

    weft::App app;
    weft::Schema schema;
    weft::Scene& scene = app.scene("game");
    weft::World& world = scene.world;

private:
    weft::Snapshot blank_;
};

}  // namespace arena
