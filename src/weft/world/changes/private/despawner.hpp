#pragma once

// The end of entities. A despawn takes along the sources of links that die with their target, so it first
// lists all that is doomed, then runs every hook, and only then destroys anything.

#include <functional>
#include <span>

#include <weft/storage/detail/storage.hpp>
#include <weft/world/reactions/private/hooks.hpp>

namespace weft::detail {

class Despawner {
public:
    /// Why every entity goes. A load calls no `on_unmatch`, and a teardown records no removals.
    enum Occasion : std::uint8_t { asked, loading, teardown };

    Despawner(Storage& storage, Hooks& hooks)
        : storage_(storage), hooks_(hooks), doomed_(&storage.memory), is_doomed_(&storage.memory) {}

    /// Despawns a living entity of an unlocked world, with its hooks and all that dies with it.
    void despawn_with_consequences(Entity first);

    /// Despawns exactly these living entities, which all differ, while the caller holds the world locked.
    /// Sources that would die with them are only unlinked. Between the hooks and the end of the entities it
    /// calls `take_values`, which may move from their values and must not throw. Nothing fails after the
    /// first hook.
    void give_away(HookRun& run, std::span<const Entity> entities, const std::function<void()>& take_values);

    /// Makes sure that `clear` cannot fail before it has run its hooks.
    void prepare_clear();
    void clear(Occasion occasion);
    /// As `clear`, but records no removals, and so needs no memory.
    void clear_for_teardown() { despawn_everything(teardown); }

private:
    friend class Validator;

    void doom(std::uint32_t slot);
    /// While none is listed, everything is being despawned.
    [[nodiscard]] bool is_doomed(std::uint32_t slot) const;
    void list_doomed(Entity first);
    void take_leave_of_doomed(HookRun& run);
    void erase_doomed(HookRun& run) noexcept;
    void forget_doomed() noexcept;
    void run_remove_hooks(HookRun& run, Entity entity) noexcept;
    void run_unlink_hooks_of_survivors(HookRun& run, Entity target) noexcept;
    void record_removals(HookRun& run, Entity entity) noexcept;
    void cut_links(std::uint32_t slot) noexcept;
    void despawn_everything(Occasion occasion);

    Storage& storage_;
    Hooks& hooks_;
    // Empty between calls, and kept for their memory.
    Vector<Entity> doomed_;
    Vector<bool> is_doomed_;
};

}  // namespace weft::detail
