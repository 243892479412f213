// The commands that need no user type, and the messages for their misuse. They are kept out of the header, so
// that it need not include the hooks.

#include <weft/world/commands/commands.hpp>

#include <string>

#include <weft/storage/detail/misuse.hpp>
#include <weft/world/reactions/private/hooks.hpp>

namespace weft {
namespace {

detail::AppRequests& requests_of(const detail::Applying& at, std::string_view call) {
    detail::AppRequests* requests = at.context.app;
    if (requests == nullptr) {
        detail::fail(
            {"commands.", call, "() needs a world that is a scene of an App. Make it with app.scene()."});
    }
    return *requests;
}

}  // namespace

Commands::Commands(std::pmr::memory_resource* memory)
    : list_(memory != nullptr ? *memory : *std::pmr::get_default_resource()) {}

void Commands::switch_scene(std::string_view name) {
    queue(
        [own = std::string{name}](detail::Applying& at) { requests_of(at, "switch_scene").switch_to(own); });
}

void Commands::quit() {
    queue([](detail::Applying& at) { requests_of(at, "quit").quit(); });
}

void Commands::emit_value(detail::Applying& at, const detail::TypeInfo& type, const void* signal) {
    at.mutator.hooks.emit(type, signal);
}

void Commands::require_no_set_hooks(detail::Applying& at, const detail::TypeInfo& type, Entity entity) {
    const detail::Hooks& hooks = at.mutator.hooks;
    if (!hooks.has(detail::HookKind::set, type) && !hooks.has(detail::HookKind::validate, type)) return;
    const detail::TypeInfo* const types[] = {&type};
    detail::fail(
        {detail::describe_call("upsert", types, entity),
         ": the value cannot be copied, so its rules and on_set hooks cannot have the old one beside "
         "the new. Give commands.set() a new value instead."});
}

void Commands::fail_in_transient_hook() const {
    detail::fail(
        {"A hook on the transient type ", deferred_->transient_hook, " queued a command that changes state. ",
         "Transient values come and go at different moments on each peer, so their hooks may only set, "
         "remove and send transient types."});
}

void Commands::fail_stale() {
    detail::fail(
        "A Pending was used with another buffer of Commands, or after its own was applied. "
        "Keep the Entity that Pending::then() gives instead.");
}

}  // namespace weft
