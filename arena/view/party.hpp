// What only co-op shows: who each hero is, the way to those out of sight, and how the connection is doing.
#pragma once

#include "camera.hpp"
#include "features/coop.hpp"
#include "pen.hpp"

namespace arena {

/// The name stays at the edge of the window when its hero is beyond it.
inline void name_hero(Entity hero, const Player& player, Res<const Pads> pads, Res<const media::Poses> poses,
                      Res<const media::Camera> camera) {
    const auto pose = poses->try_get(hero);
    if (!pose || player.seat >= std::min(pads->seats.size(), most_heroes)) return;
    constexpr std::array<media::Color, most_heroes> colors{ink::blue, ink::green, ink::gold, ink::red};
    const std::string& name = pads->seats[player.seat].name;
    const Vec2 top = camera->to_screen(pose->position + Vec2{0, 22});
    const Vec2 inside{std::max(60.0F, std::min(top.x, camera->viewport.x - 60)),
                      std::max(150.0F, std::min(top.y, camera->viewport.y - 140))};
    banner(inside, name.empty() ? "Hero " + std::to_string(player.seat + 1) : name, colors[player.seat],
           Font::small);
}

inline void show_connections(Res<const net::Stats> stats, Res<const media::Camera> camera) {
    const auto number = [](double value) { return whole(static_cast<float>(value)); };
    Vec2 at{10, camera->viewport.y - 32 - 18 * static_cast<float>(stats->peers.size())};
    for (const net::PeerStats& peer : stats->peers) {
        fill(at, {350, 18}, ink::panel);
        write(at + Vec2{6, 2},
              (peer.name.empty() ? "guest" : peer.name) + "  " + number(peer.round_trip * 1000) + " ms  " +
                  number(peer.loss * 100) + "% loss  rollback " + std::to_string(stats->deepest_rollback),
              peer.loss > 0.1 || peer.round_trip > 0.2 ? ink::red : ink::grey);
        at.y += 18;
    }
}

inline void add_party(Scene& scene) {
    scene.schedule.add<name_hero>(stage::render_ui).before("show_prompts");
    scene.schedule.add<show_connections>(stage::render_ui);
}

}  // namespace arena
