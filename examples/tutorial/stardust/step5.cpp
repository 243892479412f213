#include "saves.hpp"

int main() {
    weft::App app;
    weft::Scene& game = add_game(app);
    Timeline timeline{app, game};
    const weft::Schema schema = make_schema();
    return media::run(app, window_options, [&](double seconds) {
        save_or_load(game.world, schema, timeline);
        timeline.advance(seconds);
    });
}
