#include "view.hpp"

#include "camera.hpp"
#include "damage_numbers.hpp"
#include "figures.hpp"
#include "hud.hpp"

namespace arena {

media::Window open_window(App& app, media::WindowOptions options) {
    options.title = "Arena";
    options.pixelated = true;
    Result<media::Window> window = media::Window::open(app, options);
    if (!window) throw Error{window.error().message + " With --headless, a bot plays without one."};
    load_fonts();
    return std::move(window).value();
}

void add_view(Game& game) {
    game.app.set_resource(Overlay{});
    game.app.set_resource(Particles{});
    for (const auto add :
         {add_camera, add_hit_flash, add_figures, add_particles, add_damage_numbers, add_hud}) {
        add(game.scene);
    }
}

}  // namespace arena
