// Prints what the inspector adds to a frame, in a small world and in one of a million entities.

#include <chrono>
#include <cstdio>

#include <weft/inspect.hpp>

#include "screen.hpp"

struct Body {
    float x, y, speed_x, speed_y;
};
WEFT_FIELDS(Body, x, y, speed_x, speed_y);

int main() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1280, 720};
    prepare_fonts();
    for (const std::size_t size : {1'000U, 1'000'000U}) {
        weft::World world;
        weft::Schedule schedule;
        world.spawn_many(size - size / 10, [](std::size_t) { return std::tuple{Body{}}; });
        const std::vector<weft::Entity> named = world.spawn_many(size / 10, [](std::size_t index) {
            return std::tuple{Body{}, weft::Name{"orc " + std::to_string(index)}};
        });
        weft::inspect::Inspector inspector{{.title = std::to_string(size)}};
        inspector.select(named.back());

        const auto frame = [&] {
            const auto start = std::chrono::steady_clock::now();
            ImGui::NewFrame();
            inspector.run(world, schedule, 1.0 / 60);
            ImGui::Render();
            return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                .count();
        };
        const auto measure = [&](const char* what) {
            std::vector<double> times(600);
            std::ranges::generate(times, frame);
            std::ranges::sort(times);
            std::printf("%7zu entities, %-9s median %5.2f ms, worst %5.2f ms\n", size, what,
                        times[times.size() / 2], times.back());
        };
        const auto click = [&](const char* text) {
            io.MousePos = Screen{}.find(text).value();
            for (const bool held : {false, true, false}) {
                io.MouseDown[0] = held;
                frame();
            }
        };

        measure("listing");
        click("Search by");
        io.AddInputCharactersUTF8("orc 77");
        measure("searching");
        if (size == 1'000) continue;  // It has been recorded all along.
        click("Record");
        measure("recording");
    }
    ImGui::DestroyContext();
}
