#pragma once

// A model is all that decides a simulation's result: the grid, the types, the systems and the settings. How
// it is hosted, on how many threads and ranks, is in the `SimulationOptions`, and decides only how long it
// takes.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <weft/save/schema/schema.hpp>
#include <weft/schedule/schedule.hpp>
#include <weft/shard/model/detail/message_kind.hpp>
#include <weft/shard/model/tile.hpp>

namespace weft::shard {

/// The rectangle from the origin to `size`, cut into equal tiles. An entity belongs to the tile that has the
/// position of its `space::Transform`, and a child to the tile of its root. One without a `Transform` stays
/// where it was born.
struct Grid {
    /// The width and height. With zero for both there is one tile, on which any position is allowed.
    space::Vec2 size{};
    /// How many tiles lie along x.
    std::uint32_t columns = 1;
    /// How many tiles lie along y.
    std::uint32_t rows = 1;
    /// Whether an entity that passes the edge along x comes back at the other. If not, that is an error.
    bool wrap_x = false;
    /// The same along y.
    bool wrap_y = false;
};

/// A model's parameters by name, as text.
using Settings = std::map<std::string, std::string>;

/// What a `Simulation` runs. Every rank must make the same one.
///
/// @code
/// shard::Model model;
/// model.grid = {.size = {1000, 1000}, .columns = 8, .rows = 8};
/// model.halo = 2;
/// model.ghost_components = {weft::type_id<space::Collider>(), weft::type_id<Health>()};
/// space::describe(model.schema);
/// model.schema.component<Health>("health");
/// model.message<Warning>("warning");
/// model.install = [](weft::World& world, weft::Schedule& schedule) {
///     space::install(world, schedule, shard::sense);
///     schedule.add<populate>(weft::stage::startup);
///     schedule.add<walk>(weft::stage::fixed_update);
/// };
/// @endcode
class Model {
public:
    /// The partition of space.
    Grid grid{};
    /// How far beyond its borders a tile sees ghosts. It is at most the width of a tile, and zero means none.
    float halo = 0;
    /// What a ghost has of its original, beside its `Id`, its `Transform` and the tags that hide it.
    std::vector<TypeId> ghost_components{};
    /// All the types of the model's state. The simulation adds those of this module to its own copy.
    Schema schema{};
    /// Adds the systems, hooks and resources of one tile, whose `Tile` is there already. It is called for
    /// each tile, on any thread, and again whenever a tile changes ranks or is resumed. It must add the same
    /// systems each time. Spawn in a `startup` system, which runs once for each tile.
    std::function<void(World&, Schedule&)> install{};
    /// The parameters that `install` depends on. Ranks or a checkpoint that disagree on one are refused.
    Settings settings{};
    /// How many copies of the grid run side by side, as an ensemble. Nothing passes between them, and they
    /// differ only by what the model makes of `Tile::member`.
    std::uint32_t members = 1;

    /// Lets systems send `Send<T>`, and read `Message<T>` and `Bounced<T>`. `T` is any type that a field may
    /// have, and checkpoints know it by this name.
    template <class T>
    void message(std::string_view name) {
        messages.push_back(detail::sharding::make_message_kind<T>(std::string{name}));
    }

    /// @private What `message` has listed.
    std::vector<detail::sharding::MessageKind> messages{};
};

}  // namespace weft::shard
