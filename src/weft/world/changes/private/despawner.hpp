#pragma once

// The end of entities. A despawn takes along the sources of links that die with their target, so it first
// lists all that is doomed, then runs every hook, and only then destroys anything.

#include <weft/storage/detail/storage.hpp>
#include <weft/world/reactions/private/hooks.hpp>

namespace weft::detail {

class Despawner {
public:
    Despawner(Storage& storage, Hooks& hooks)
        : storage_(storage), hooks_(hooks), doomed_(&storage.memory), is_doomed_(&storage.memory) {}

    /// Despawns a living entity of an unlocked world, with its hooks and all that dies with it.
    void despawn_with_consequences(Entity first);

    /// Makes sure that `clear` cannot fail before it has run its hooks.
    void prepare_clear();
    void clear();
    /// As `clear`, but records no removals, and so needs no memory.
    void clear_for_teardown() { despawn_everything(false); }

private:
    friend class Validator;

    void list_doomed(Entity first);
    void forget_doomed() noexcept;
    void run_remove_hooks(HookRun& run, Entity entity) noexcept;
    void run_unlink_hooks_of_survivors(HookRun& run, Entity target) noexcept;
    void record_removals(HookRun& run, Entity entity) noexcept;
    void cut_links(std::uint32_t slot) noexcept;
    void despawn_everything(bool record);

    Storage& storage_;
    Hooks& hooks_;
    // Empty between calls, and kept for their memory.
    Vector<Entity> doomed_;
    Vector<bool> is_doomed_;
};

}  // namespace weft::detail
