// Switching and removing scenes. A call during a frame only notes what is wanted, and `change_scenes` carries
// it out before or after the frame, so no scene ends while its systems run.

#include <weft/schedule/app.hpp>

#include <algorithm>
#include <vector>

#include <weft/world/changes/private/untyped_changes.hpp>
#include <weft/world/private/schedule_host.hpp>

namespace weft {

using detail::Family;

struct App::State final : detail::AppRequests {
    State(App& owner, std::pmr::memory_resource* upstream)
        : app(owner),
          host_memory(upstream),
          memory(detail::make_shared_memory(upstream)),
          resources(*memory) {}

    void switch_to(std::string_view scene) override { app.switch_scene(scene); }
    void quit() override { app.quit(); }

    /// Ties the scene's world to the app, which a world that was swapped in is not yet.
    World& world_of(Scene& scene) {
        const detail::ScheduleHost host = detail::schedule_host(scene.world);
        host.storage.resources.shared = &resources;
        host.commands.app = this;
        return scene.world;
    }

    App& app;
    std::pmr::memory_resource* host_memory;
    std::shared_ptr<detail::Memory> memory;
    /// The run-time types that `resources` has met, which must outlast it.
    detail::DefinedTypes defined_types;
    detail::Resources resources;
    std::vector<std::unique_ptr<Scene>> scenes;
    /// The scene that has been entered, and the one that is to be.
    Scene* current = nullptr;
    Scene* wanted = nullptr;
    /// Those to remove once the frame has ended.
    std::vector<Scene*> doomed;
    bool in_frame = false;
    bool running = true;
};

App::App(std::pmr::memory_resource* memory) : state_(std::make_unique<State>(*this, memory)) {}

App::~App() {
    detail::FirstError{}.attempt([&] { shutdown(); });
}

detail::Resources& App::resources() {
    return state_->resources;
}

void* App::set_resource(UntypedValue value) {
    const detail::CallValues own{*state_->memory, "set_resource", {&value, 1}};
    const auto& [type, copy] = own.items()[0];
    state_->defined_types.insert(type);
    return resources().set(*type, copy);
}

void* App::try_resource(TypeId type) {
    return resources().find(detail::info_of(type));
}

bool App::remove_resource(TypeId type) {
    require_idle("remove_resource()");
    return resources().remove(detail::info_of(type));
}

void App::require_idle(std::string_view call) const {
    if (state_->in_frame)
        detail::fail({"App::", call, " was called during a frame. Call it between frames."});
}

Scene* App::try_scene(std::string_view name) {
    const auto found = std::ranges::find(state_->scenes, name, &Scene::name);
    return found != state_->scenes.end() ? found->get() : nullptr;
}

Scene& App::scene(std::string_view name) {
    if (Scene* known = try_scene(name)) return *known;
    // Not make_unique: clang 15 and earlier cannot initialise an aggregate with parentheses.
    std::unique_ptr<Scene> fresh{new Scene{std::string{name}, World{state_->host_memory}, {}}};
    state_->world_of(*fresh);
    Scene& scene = *state_->scenes.emplace_back(std::move(fresh));
    if (state_->wanted == nullptr) state_->wanted = &scene;
    return scene;
}

Scene& App::active() {
    if (state_->wanted == nullptr)
        detail::fail("The App has no scene. Make one with app.scene(\"name\") first.");
    return state_->current != nullptr ? *state_->current : *state_->wanted;
}

void App::switch_scene(std::string_view name) {
    Scene* scene = try_scene(name);
    if (scene == nullptr || std::ranges::find(state_->doomed, scene) != state_->doomed.end()) {
        std::string known;
        for (const std::unique_ptr<Scene>& other : state_->scenes) {
            if (other.get() != scene)
                known += detail::join({known.empty() ? " It has '" : ", '", other->name, "'"});
        }
        detail::fail({"Cannot switch to scene '", name, "': the app has none of that name.", known,
                      known.empty() ? "" : "."});
    }
    state_->wanted = scene;
}

bool App::remove_scene(std::string_view name) {
    Scene* scene = try_scene(name);
    if (scene == nullptr || std::ranges::find(state_->doomed, scene) != state_->doomed.end()) return false;
    if (scene == state_->wanted && (state_->current != nullptr || state_->in_frame)) {
        detail::fail({"remove_scene(\"", name, "\"): that is the active scene. Call switch_scene() first."});
    }
    state_->doomed.push_back(scene);
    if (!state_->in_frame) {
        const detail::Override busy{state_->in_frame, true};
        // Before the first frame there is nothing to leave, and no scene should start yet.
        if (state_->current != nullptr) {
            change_scenes();
        } else {
            end_scene(*scene);
        }
    }
    return true;
}

void App::end_scene(const Scene& scene) {
    const auto found = std::ranges::find(state_->scenes, &scene, &std::unique_ptr<Scene>::get);
    const std::unique_ptr<Scene> ending = std::move(*found);
    state_->scenes.erase(found);
    std::erase(state_->doomed, &scene);
    if (state_->current == &scene) state_->current = nullptr;
    if (state_->wanted == &scene)
        state_->wanted = state_->scenes.empty() ? nullptr : state_->scenes.front().get();
    if (detail::schedule_host(ending->world).state.time.started)
        ending->schedule.run_family(state_->world_of(*ending), Family::shutdown);
}

void App::change_scenes() {
    State& state = *state_;
    // `enter` and `shutdown` may ask for yet another scene.
    constexpr int most_switches = 100;
    for (int switches = 0; state.current != state.wanted || !state.doomed.empty();) {
        if (state.current == state.wanted) {
            end_scene(*state.doomed.front());
            continue;
        }
        if (switches++ == most_switches) {
            state.wanted = state.current;
            detail::fail(
                "Scenes switched 100 times with no frame between. Look for enter systems that switch back "
                "and forth.");
        }
        if (Scene* left = std::exchange(state.current, nullptr))
            left->schedule.run_family(state.world_of(*left), Family::exit);
        state.current = state.wanted;
        World& world = state.world_of(*state.current);
        // A scene whose startup has failed is yet to be entered.
        detail::Finally undo{[&] {
            if (!detail::schedule_host(world).state.time.started) state.current = nullptr;
        }};
        state.current->schedule.run_family(world, Family::enter);
        undo.dismiss();
    }
}

template <class Run>
void App::frame(std::string_view call, Run action) {
    require_idle(call);
    const detail::Override busy{state_->in_frame, true};
    change_scenes();
    Scene& scene = active();
    action(scene.schedule, state_->world_of(scene));
    change_scenes();
}

void App::run(double seconds) {
    frame("run()", [&](Schedule& schedule, World& world) { schedule.run(world, seconds); });
}

void App::present(double seconds) {
    frame("present()", [&](Schedule& schedule, World& world) { schedule.present(world, seconds); });
}

void App::present(double seconds, float fraction) {
    frame("present()", [&](Schedule& schedule, World& world) { schedule.present(world, seconds, fraction); });
}

void App::quit() {
    state_->running = false;
}

bool App::running() const {
    return state_->running;
}

void App::shutdown() {
    require_idle("shutdown()");
    const detail::Override busy{state_->in_frame, true};
    detail::FirstError error;
    if (Scene* left = std::exchange(state_->current, nullptr)) {
        error.attempt([&] { left->schedule.run_family(state_->world_of(*left), Family::exit); });
    }
    while (!state_->scenes.empty()) error.attempt([&] { end_scene(*state_->scenes.back()); });
    error.rethrow();
}

}  // namespace weft
