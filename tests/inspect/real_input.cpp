// Under an X server, has xdotool click a field in a real window and type into it. Takes xdotool's path.
// SDL's text input, which lets an input method take keys, must be on only while the field is edited.

#include <cstdio>
#include <cstdlib>

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <weft/inspect.hpp>
#include <weft/media.hpp>

#include "screen.hpp"

struct Health {
    int points = 100;
};
WEFT_FIELDS(Health, points);

int main(int count, char** arguments) {
    if (count != 2) return EXIT_FAILURE;
    weft::App app;
    weft::Scene& scene = app.scene("game");
    weft::media::install(scene);
    weft::World& world = scene.world;
    const weft::Entity orc = world.spawn(weft::Name{"orc"}, Health{});
    weft::inspect::Inspector inspector;
    // As large as the screen, so that places in both are the same.
    weft::media::Window window =
        weft::media::Window::open(app,
                                  {.width = 800, .height = 600, .display = weft::media::Display::required})
            .value();

    const auto wait_for = [&](const char* text) {
        for (const double start = ImGui::GetTime(); ImGui::GetTime() < start + 30;) {
            inspector.run(app, window.begin_frame());
            window.end_frame().value();
            const std::optional<ImVec2> place = Screen{}.find(text);
            if (place && ImGui::GetFrameCount() > 3) return *place;
        }
        std::fprintf(stderr, "\"%s\" never showed:\n%s", text, Screen{}.text().c_str());
        std::exit(EXIT_FAILURE);
    };
    const auto send = [&](const std::string& actions) {
        const std::string command = "'" + std::string{arguments[1]} + "' " + actions;
        if (std::system(command.c_str()) != 0) std::exit(EXIT_FAILURE);
    };
    const auto click = [&](ImVec2 place) {
        send("mousemove " + std::to_string(std::lround(place.x)) + " " +
             std::to_string(std::lround(place.y)) + " click 1");
    };
    const auto expect_text_input = [](bool on, const char* when) {
        if ((SDL_IsTextInputActive() == SDL_TRUE) == on) return;
        std::fprintf(stderr, "Text input is %s %s.\n", on ? "off" : "on", when);
        std::exit(EXIT_FAILURE);
    };

    wait_for("orc 0v1");
    send("mousemove 5 5 click 4");  // A notch of the wheel, away from the player and beside the inspector.
    while (window.input().wheel.y == 0) wait_for("orc 0v1");
    if (window.input().wheel.y != 1) return EXIT_FAILURE;

    click(wait_for("orc 0v1"));
    const ImVec2 field = wait_for("points 100");
    expect_text_input(false, "before the field is clicked");
    click(field);
    while (!ImGui::GetIO().WantTextInput) wait_for("points 100");
    expect_text_input(true, "in the field");
    send("key 2 5 0 Return");
    wait_for("points 250");
    while (ImGui::GetIO().WantTextInput) wait_for("points 250");
    expect_text_input(false, "after Enter");
    std::printf("The orc has %d points.\n", world.get<Health>(orc).points);
    return world.get<Health>(orc).points == 250 ? EXIT_SUCCESS : EXIT_FAILURE;
}
