// weft::inspect, in a host that paints nothing.

#include <utility>

#include <imgui.h>
#include <weft/inspect.hpp>

#include "check.hpp"

namespace proof {
namespace {

class Host {
public:
    Host() {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {800, 600};
        io.Fonts->Build();
    }
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host() { ImGui::DestroyContext(); }

    /// Runs a frame, and returns whether it showed anything.
    template <class Action>
    bool frame(Action action) {
        ImGui::NewFrame();
        action();
        ImGui::Render();
        return ImGui::GetDrawData()->TotalVtxCount > 0;
    }
};

CASE(an_inspector_pauses_steps_and_selects) {
    Host host;
    weft::App app;
    weft::Scene& scene = app.scene("game");
    int frames = 0;
    scene.schedule.add(weft::stage::update, [&] { ++frames; });
    const Entity entity = scene.world.spawn(Position{});

    weft::inspect::Inspector first{
        weft::inspect::InspectorOptions{.title = "1.0", .visible = false, .history_budget = 0}};
    weft::inspect::Inspector second{std::move(first)};
    weft::inspect::Inspector inspector;
    CHECK(inspector.visible());
    inspector = std::move(second);
    CHECK(!host.frame([&] { inspector.run(app, 0.01); }) && !inspector.visible() && frames == 1);

    inspector.show();
    inspector.pause();
    host.frame([&] { inspector.run(app, 0.01); });
    CHECK(inspector.paused() && frames == 1);
    inspector.step();
    host.frame([&] { inspector.run(scene.world, scene.schedule, 0.01); });
    inspector.pause(false);
    CHECK(!inspector.paused() && frames == 2);

    inspector.select(entity);
    CHECK(host.frame([&] { inspector.draw(scene.world, scene.schedule); }));
    CHECK(host.frame([&] { inspector.draw(scene.world); }) && inspector.selected() == entity);
    inspector.show(false);
    CHECK(!host.frame([&] { inspector.draw(scene.world); }));
}

}  // namespace
}  // namespace proof
