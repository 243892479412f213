#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/query/matches.hpp>
#include <weft/world/image.hpp>
#include <weft/world/private/command_queue.hpp>
#include <weft/world/private/few.hpp>
#include <weft/world/private/hooks.hpp>
#include <weft/world/private/name_index.hpp>
#include <weft/world/private/system_states.hpp>
#include <weft/world/resources.hpp>

namespace weft::detail {

/// What commands can ask of the app that owns their world.
class AppRequests {
public:
    virtual void switch_to(std::string_view scene) = 0;
    virtual void quit() = 0;

protected:
    ~AppRequests() = default;
};

/// What a schedule has worked out for one world. It goes when either of them does.
struct Attachment {
    std::weak_ptr<const void> owner;
    const void* key = nullptr;
    std::shared_ptr<void> data;
};

/// What must outlast every other part of a world.
struct Foundation {
    std::shared_ptr<Memory> own_memory;
    std::set<std::shared_ptr<const TypeInfo>> defined_types;
};

/// The parts of a world.
struct Core final : Foundation, Storage {
    Core(World& owner, Memory* upstream);
    ~Core();

    /// Makes `Time` that of the call that last advanced the world.
    void show_resting_time() { time_slot.value = time.stepped ? &time.fixed : &time.frame; }

    World* world;
    QueryCache queries{*this};
    LinkStores links{*this};
    /// Stands in for a kind that is first asked for by a task, which may not add one.
    const LinkStore no_links{*this, link_kind<ChildOf>};
    NameIndex names{*this};
    Channels channels{memory};
    SystemStates systems{memory};
    CommandQueue queue{*this};
    Hooks hooks{*this};
    Resources resources{memory};

    SimulationTime time;
    Time presentation_time;
    ResourceSlot& time_slot = resources.slot(*type_info<Time>);

    std::vector<Attachment> attachments;
    /// The modules whose handlers are connected, by the prefix of their systems.
    std::vector<std::string> modules;
    AppRequests* app = nullptr;
    std::uint64_t skipped_commands = 0;
    /// How many calls of schedules are running.
    std::size_t schedule_depth = 0;

    /// Where a load shows rules the loaded state. It is kept, empty, since a rule may have kept a view of it.
    std::unique_ptr<World> preview;

    // Kept between calls for their memory.
    Vector<Entity> doomed{&memory};
    Vector<bool> is_doomed = Vector<bool>(&memory);

private:
    void settle() noexcept override;
};

inline Core& core_of(Storage& storage) {
    return static_cast<Core&>(storage);
}
[[nodiscard]] Core& core_of(const World& world);

/// The entity's slot among those of an image or a world, or null if it is not alive there.
[[nodiscard]] inline const Slot* find_living(std::span<const Slot> slots, Entity entity) {
    if (slot_of(entity) >= slots.size() || generation_of(entity) == 0) return nullptr;
    const Slot& slot = slots[slot_of(entity)];
    return slot.rank != 0 && slot.generation == generation_of(entity) ? &slot : nullptr;
}

/// Calls `visit(entity)` with the handles that the next `count` spawns will get.
template <class Visit>
void each_upcoming(const Slots& slots, std::size_t count, Visit visit) {
    std::uint32_t free = slots.first_free();
    for (; count != 0 && free != none; --count, free = slots[free].row) visit(slots.entity_in(free));
    for (auto fresh = static_cast<std::uint32_t>(slots.all().size()); count != 0; --count)
        visit(make_entity(fresh++, 1));
}

/// How many entities have the type.
[[nodiscard]] std::size_t count_values(const Store& store);

/// As in "set<Health, Poisoned>(12v3)".
[[nodiscard]] std::string describe_call(std::string_view name, std::span<const TypeInfo* const> types,
                                        Entity entity);
/// Says why the handle is dead, as in "the entity was despawned".
[[nodiscard]] std::string_view why_dead(const Storage& storage, Entity entity);

/// Reports what the function of `par_each` or of a parallel system may not do, on any executor.
[[noreturn]] WEFT_COLD void refuse_in_task(std::string_view what, std::string_view remedy);

/// For `World::query`. A task is refused even a query that is cached, since the cache is not state.
[[nodiscard]] inline QueryCache& query_cache(Core& core) {
    if (core.threaded)
        refuse_in_task("world.query() was called",
                       "Make the query before the loop, or take it as a parameter of the system.");
    return core.queries;
}

/// Says why a rule refuses the value, if one does. The rules see the world `seen`, or else their own.
[[nodiscard]] std::optional<std::string> find_refusal(Core& core, const TypeInfo& type, Entity entity,
                                                      void* value, Core* seen = nullptr);
/// Fails if a rule refuses one of the values.
void require_valid(Core& core, std::string_view call, Entity entity, std::span<const Item> items);

/// Notes the hooks for a value that has come, and indexes it.
void note_added(Core& core, Round& round, Entity entity, Place place) noexcept;
/// Makes sure that recording the removal of that many values of the type cannot fail.
void prepare_removals(Core& core, const Store& store, std::size_t count);
/// Records that a value, whose hooks have run, is about to go.
void record_removal(Core& core, Round& round, Entity entity, Place place) noexcept;
/// Makes an entity in the table that holds the items' table types, and runs its hooks.
Entity spawn_with_hooks(Core& core, Table& table, std::span<const Item> items);

/// Says why these links, between entities that exist, cannot all be made, if they cannot.
[[nodiscard]] std::optional<std::string> find_flaw_in_pairs(LinkKind kind, std::span<const LinkPair> pairs);

/// The store of a type that is being set. A task may not make one, since others are reading them.
[[nodiscard]] Store& store_for_set(Storage& storage, std::string_view call, Entity entity,
                                   const TypeInfo& type);
void set_items(Core& core, std::string_view call, Entity entity, std::span<const Item> items);
Entity clone(Core& core, Entity original);
/// Makes sure that `clear` cannot fail before it has run its hooks.
void prepare_clear(Core& core);
void clear(Core& core);
/// As `clear`, but records no removals, and so needs no memory.
void clear_for_teardown(Core& core);
void emit(Core& core, const TypeInfo& type, const void* signal);

}  // namespace weft::detail
