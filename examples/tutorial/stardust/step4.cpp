#include "rewind.hpp"

int main() {
    weft::App app;
    Timeline timeline{app, add_game(app)};
    return media::run(app, window_options, [&](double seconds) { timeline.advance(seconds); });
}
