#include "view.hpp"

int main() {
    weft::App app;
    add_game(app);
    return media::run(app, window_options);
}
