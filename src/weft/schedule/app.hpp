#pragma once

// An app holds a game's scenes, such as a menu and a level, and the resources that they share. It has no loop
// or clock of its own: the host calls `run` once a frame. Scenes change only between frames.

#include <memory>
#include <string>
#include <string_view>

#include <weft/schedule/schedule.hpp>

namespace weft {

/// A world with its schedule. A feature is a function that adds its systems and resources to one.
struct Scene {
    /// What `App::scene` knows it by.
    const std::string name;
    /// Its entities and its own resources.
    World world;
    /// Its systems.
    Schedule schedule;
};

/// Named scenes, of which one is active, and the resources that they share.
///
/// @code
/// weft::App app;
/// app.scene("menu").schedule.add<show_menu>(weft::stage::update);
/// app.scene("level").schedule.add<move>(weft::stage::fixed_update);
/// app.run(1.0 / 60);  // A frame of the menu.
/// app.switch_scene("level");
/// app.run(1.0 / 60);
/// @endcode
class App {
public:
    /// No scenes. Worlds take their memory from the resource, or with null from the default one.
    explicit App(std::pmr::memory_resource* memory = nullptr);
    /// It cannot be copied or moved, since its worlds refer to it.
    App(const App&) = delete;
    /// It cannot be assigned to.
    App& operator=(const App&) = delete;
    /// Calls `shutdown`, whose errors are lost here, and then destroys the shared resources.
    ~App();

    /// The scene of that name, which is made if there is none. It stays where it is until it is removed.
    /// The first scene is the active one, unless `switch_scene` says otherwise.
    Scene& scene(std::string_view name);
    /// The scene of that name, or null.
    [[nodiscard]] Scene* try_scene(std::string_view name);
    /// The scene of that name for reading, or null.
    [[nodiscard]] const Scene* try_scene(std::string_view name) const {
        return const_cast<App&>(*this).try_scene(name);
    }
    /// The scene that frames run, or before the first frame the one that they will.
    [[nodiscard]] Scene& active();
    /// The active scene, for reading.
    [[nodiscard]] const Scene& active() const { return const_cast<App&>(*this).active(); }
    /// Makes another scene the active one, between frames: `exit` of the old one runs, then `startup` of the
    /// new one if it is due, then its `enter`. Both keep their state.
    void switch_scene(std::string_view name);
    /// Runs the scene's `shutdown`, if it has started, and destroys it. False if there is none of that name.
    /// Removing the active scene is an error: switch first, or in the same frame.
    bool remove_scene(std::string_view name);

    /// Runs one frame of the active scene, with any switch before and after it.
    void run(double seconds);
    /// As `run`, with the presentation stages alone, for while the simulation is paused.
    void present(double seconds);
    /// Presents with this `Time::fraction`, from 0 to 1, for a host that calls `Schedule::step` itself.
    void present(double seconds, float fraction);

    /// Asks the host's loop to end.
    void quit();
    /// False once `quit` was called.
    [[nodiscard]] bool running() const;
    /// Runs `exit` of the active scene and `shutdown` of each that has started, and destroys them all, the
    /// latest first.
    void shutdown();

    /// Adds a resource that every scene sees unless it has its own, or replaces it in place. It is not state.
    template <class T>
        requires(!detail::AnyLarge<T>)
    detail::Accessed<T>& set_resource(T value) {
        return *static_cast<T*>(resources().set(detail::checked_type<T>(), std::addressof(value)));
    }
    /// @private The same for a large value, which is kept off the stack.
    template <detail::AnyLarge T>
    detail::Accessed<T>& set_resource(const T& value) {
        return resources().set_large(detail::Box<T>(value));
    }
    /// @private The same for one that is moved from.
    template <detail::AnyLarge T>
        requires std::is_same_v<T, std::remove_cvref_t<T>>
    detail::Accessed<T>& set_resource(T&& value) {
        return resources().set_large(detail::Box<T>(std::forward<T>(value)));
    }
    /// The shared `T`, which must exist.
    template <class T>
    [[nodiscard]] detail::Accessed<T>& resource() {
        return *static_cast<T*>(resources().require(detail::checked_type<T>()));
    }
    /// The shared `T`, which must exist, for reading.
    template <class T>
    [[nodiscard]] const T& resource() const {
        return const_cast<App&>(*this).resource<const T>();
    }
    /// The shared `T`, or null.
    template <class T>
    [[nodiscard]] detail::Accessed<T>* try_resource() {
        return static_cast<T*>(resources().find(detail::checked_type<T>()));
    }
    /// The shared `T` for reading, or null.
    template <class T>
    [[nodiscard]] const T* try_resource() const {
        return const_cast<App&>(*this).try_resource<const T>();
    }
    /// Destroys the shared `T`, between frames. False if there is none.
    template <class T>
    bool remove_resource() {
        require_idle("remove_resource()");
        return resources().remove(detail::checked_type<T>());
    }

    /// As `set_resource`, for a type that is known by id. The app keeps a run-time type alive.
    void* set_resource(UntypedValue value);
    /// The shared resource of that type, or null.
    [[nodiscard]] void* try_resource(TypeId type);
    /// Destroys the shared resource of that type, between frames. False if there is none.
    bool remove_resource(TypeId type);

private:
    struct State;

    [[nodiscard]] detail::Resources& resources();
    void require_idle(std::string_view call) const;
    template <class Run>
    void frame(std::string_view call, Run action);
    void change_scenes();
    void end_scene(const Scene& scene);

    std::unique_ptr<State> state_;
};

}  // namespace weft
