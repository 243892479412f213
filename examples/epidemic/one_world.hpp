// The same people and systems in one plain world, with no tiles. The tests and the benchmark compare with it.
#pragma once

#include "model.hpp"

namespace epidemic {

/// Does for one world what the post does for tiles: each `Send` becomes a `Message` or a `Bounced`.
template <class T>
void deliver_at_once(weft::EventReader<weft::shard::Send<T>> sent, const weft::World& world,
                     weft::EventWriter<weft::shard::Message<T>> messages,
                     weft::EventWriter<weft::shard::Bounced<T>> bounces) {
    for (const weft::shard::Send<T>& send : sent) {
        if (const weft::Entity target = world.find(send.to)) {
            messages.send({target, send.to, send.body, send.from});
        } else {
            bounces.send({world.find(send.from), send.to, send.body, send.from});
        }
    }
}

/// It follows the tiled model exactly until the first birth, whose id, and so whose dice, are different.
struct OneWorld {
    explicit OneWorld(const Parameters& parameters) {
        install(parameters, world, schedule);
        schedule.add<deliver_at_once<Warning>>(weft::Stage::after(weft::stage::fixed_update, "post"));
        const std::uint32_t along = parameters.tiles;
        const auto border = [&](std::uint32_t cell) {
            return static_cast<float>(double{side_of(parameters)} * cell / along);
        };
        for (std::uint32_t index = 0; index < along * along; ++index) {
            weft::shard::Tile patch{index, index % along, index / along};
            patch.low = {border(patch.column), border(patch.row)};
            patch.high = {border(patch.column + 1), border(patch.row + 1)};
            populate(parameters, world, patch);
        }
        world.set_resource(weft::shard::Tile{.index = along * along});
    }

    void step() { schedule.step(world); }

    weft::World world;
    weft::Schedule schedule;
};

}  // namespace epidemic
