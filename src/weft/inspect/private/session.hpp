#pragma once

// The state that the panels share, such as the world and the selection. A panel never changes the world while
// it draws. It queues a request here instead.

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <weft/inspect/private/widgets.hpp>
#include <weft/weft.hpp>

namespace weft::inspect {

using Action = std::function<Result<>()>;

/// Runs the action, and returns what a hook or the world throws as a failure.
inline Result<> attempt(const Action& action) {
#ifdef __cpp_exceptions
    try {
        return action();
    } catch (const std::exception& error) {
        return Error(error.what());
    }
#else
    return action();
#endif
}

/// What the panels share.
struct Session {
    struct Request {
        /// What the action does, as in "Cloning". The notice starts with it if the action fails.
        std::string subject;
        Action action;
    };

    /// The row of a list of links whose data is shown.
    struct OpenedLink {
        ImGuiID list = 0;
        Entity other{};
    };

    /// Queues an action until the window is drawn, so that no hook runs, throws or moves a value meanwhile.
    void request(std::string subject, Action action) {
        requests.push_back({std::move(subject), std::move(action)});
    }

    /// The entity's handle, after its name if it has one.
    [[nodiscard]] std::string title_of(Entity entity) const {
        const Name* name = std::as_const(*world).try_get<Name>(entity);
        if (name != nullptr) return printable(name->value, 40) + " " + to_string(entity);
        return to_string(entity) + (entity && !world->alive(entity) ? " (despawned)" : "");
    }

    World* world = nullptr;
    Entity selected;
    /// Becomes `selected` in the next frame, after a half-typed field has gone to the entity that it is for.
    std::optional<Entity> chosen;
    OpenedLink opened_link;
    /// Why the last request failed.
    std::string notice;
    TextBoxes boxes;
    std::vector<Request> requests;
};

}  // namespace weft::inspect
