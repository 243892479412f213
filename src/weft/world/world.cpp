// The life of a world, and those of its calls that need no user type. Each hands the work to one part of the
// core.

#include <weft/world/world.hpp>

#include <array>

#include <weft/storage/index/private/value_index.hpp>
#include <weft/world/changes/private/spawn.hpp>
#include <weft/world/entity_ref.hpp>
#include <weft/world/private/core.hpp>
#include <weft/world/private/schedule_host.hpp>

namespace weft {

using detail::Core;
using detail::core_of;

namespace {

// Being a scene of an app goes with the variable, and not with the contents.
void adopt(World& world, Core* core, detail::AppRequests* app, const detail::Resources* shared) {
    if (core == nullptr) return;
    core->commands.world = &world;
    core->commands.app = app;
    core->storage.resources.shared = shared;
}

}  // namespace

Core& detail::core_of(const World& world) {
    if (world.parts_.core == nullptr) World::fail_moved();
    return *world.parts_.core;
}

detail::ScheduleHost detail::schedule_host(const World& world) {
    Core& core = core_of(world);
    return {core.storage, core.queries, core.binder, core.commands, core.schedules};
}

World::World(std::pmr::memory_resource* memory) {
    auto* core = new Core{*this, memory};
    parts_ = {core, &core->storage, &core->mutator, &core->storage};
}

World::World(World&& other) noexcept : parts_(std::exchange(other.parts_, no_parts())) {
    adopt(*this, parts_.core, nullptr, nullptr);
}

World& World::operator=(World&& other) noexcept {
    if (this == &other) return *this;
    // A scene stays part of its app when it is given another world.
    const detail::Resources* shared = parts_.core != nullptr ? resources().shared : nullptr;
    detail::AppRequests* app = parts_.core != nullptr ? parts_.core->commands.app : nullptr;
    tear_down();
    parts_ = std::exchange(other.parts_, no_parts());
    adopt(*this, parts_.core, app, shared);
    return *this;
}

World::~World() {
    tear_down();
}

void World::tear_down() noexcept {
    if (parts_.core == nullptr) return;
    Core& core = *parts_.core;
    if (core.storage.locks != 0 || core.schedules.depth != 0) {
        detail::abort_with(
            "A World was destroyed or assigned to while a loop, hook or schedule was running on it. "
            "Use clear(), or replace it between frames.");
    }
    // Hooks may spawn as entities go. Those that never stop are cut short, and errors have nowhere to go.
    constexpr int most_rounds = 16;
    for (int round = 0; round < most_rounds && size() != 0; ++round) {
        detail::FirstError{}.attempt([&] { core.despawner.clear_for_teardown(); });
    }
    core.tracker = nullptr;
    core.storage.erase_all();
    core.schedules.attachments.clear();
    core.storage.resources.clear();
    delete &core;
    parts_ = no_parts();
}

World::Parts World::no_parts() noexcept {
    // It takes nothing from the heap, and is never destroyed: a static object's destructor may use a world.
    struct Vacant {
        std::array<std::byte, 16'384> bytes;
        std::pmr::monotonic_buffer_resource memory{bytes.data(), bytes.size(),
                                                   std::pmr::new_delete_resource()};
        detail::DefinedTypes types;
        detail::Storage storage{memory, types};
    };
    alignas(Vacant) static std::byte place[sizeof(Vacant)];
    static const Vacant& vacant = *::new (place) Vacant{};
    return {.searched = &vacant.storage};
}

void World::fail_moved() {
    detail::fail(
        "A World was used after its contents were moved to another. Use that one, or assign a new World.");
}

Entity World::clone(Entity original) {
    return detail::clone(mutator(), original);
}

void World::clear() {
    core_of(*this).despawner.clear(detail::Despawner::asked);
}

Entity World::find(std::string_view name) const {
    const detail::Store* names = storage().find_store(*detail::type_info<Name>);
    return names != nullptr ? names->index->find_text(name) : Entity{};
}

EntityRef World::entity(Entity entity) {
    return {*this, entity};
}

void World::reserve_for(const detail::Pack* pack, std::size_t count) {
    storage().require_unlocked("reserve()");
    storage().slots.reserve(count);
    if (pack == nullptr) return;
    const detail::SpawnPlan& plan = storage().plan(*pack);
    if (plan.table->capacity < count) plan.table->resize(count);
    if (plan.table->rank != 0) storage().tables.update(*plan.table);
    for (const detail::Column* column : plan.columns) {
        if (column->store->sparse && column->store->set.capacity < count) column->store->set.resize(count);
    }
}

void World::shrink_to_fit() {
    storage().require_unlocked("shrink_to_fit()");
    storage().shrink_to_fit();
    if (parts_.core->tracker != nullptr) parts_.core->tracker->shrink_to_fit();
}

detail::Matches& World::matches(const detail::QuerySpec& spec) const {
    detail::Matches& found = query_cache().matches(spec);
    found.refresh();
    return found;
}

// A task is refused even a query that is cached, since the cache is not state.
detail::QueryCache& World::query_cache() const {
    if (storage().threaded)
        detail::refuse_in_task("world.query() was called",
                               "Make the query before the loop, or take it as a parameter of the system.");
    return parts_.core->queries;
}

Matcher World::matcher() const {
    return Matcher{core_of(*this).queries};
}

void World::run_loop(const detail::Routine& routine, void* callable) {
    core_of(*this).binder.run_loop(routine, callable);
}

std::uint64_t World::skipped_commands() const {
    return core_of(*this).commands.skipped;
}

bool World::remove_resource_of(const detail::TypeInfo& type) {
    if (storage().locks != 0) storage().refuse(detail::join({"remove_resource<", type.name, ">()"}), "call");
    return resources().remove(type);
}

const detail::LinkStore& World::link_store(detail::LinkKind kind) const {
    if (const detail::LinkStore* known = storage().links.find(*kind.type)) return *known;
    return storage().threaded ? storage().links.no_links : storage().links[kind];
}

Subscription World::subscribe(detail::HookKind kind, const detail::TypeInfo& type,
                              detail::Callback callback) {
    Core& core = core_of(*this);
    return core.hooks.connect(kind, type, std::move(callback), core.binder);
}

Subscription World::subscribe(detail::HookKind kind, const detail::QuerySpec& filters,
                              detail::Callback callback) {
    Core& core = core_of(*this);
    return core.hooks.connect(kind, filters, std::move(callback), core.binder);
}

void World::set_cascade_limit(std::size_t commands) {
    core_of(*this).queue.cascade_limit = commands;
}

void World::set_capacity_of(detail::ChannelKey key, std::size_t capacity) {
    storage().channels[key].set_capacity(capacity);
}

void World::emit_value(const detail::TypeInfo& type, const void* signal) {
    core_of(*this).hooks.emit(type, signal);
}

void World::snapshot(Snapshot& snapshot) const {
    if (snapshot.flat_ == nullptr) snapshot.flat_ = std::make_unique<detail::FlatState>();
    detail::capture(core_of(*this).state(), *snapshot.flat_);
}

void World::restore(const Snapshot& snapshot) {
    if (snapshot.empty())
        detail::fail("restore(): the snapshot is empty. Fill it with world.snapshot() first.");
    detail::restore(core_of(*this).state(), *snapshot.flat_);
}

void World::set_incremental(bool on) {
    storage().require_unlocked("set_incremental()");
    std::unique_ptr<detail::Tracker>& tracker = core_of(*this).tracker;
    if (on != (tracker != nullptr)) tracker = on ? std::make_unique<detail::Tracker>(storage()) : nullptr;
}

std::size_t Commands::apply(World& world) {
    return core_of(world).queue.apply(*this);
}

}  // namespace weft
