#include "view.hpp"

#include "camera.hpp"
#include "damage_numbers.hpp"
#include "figures.hpp"
#include "hud.hpp"

namespace arena {

media::Window open_window(App& app, media::WindowOptions options) {
    options.title = "Arena";
    options.pixelated = true;
    media::Window window = media::Window::open(app, options).value();
    load_fonts();
    return window;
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
