#include <weft/world/world.hpp>

#include <weft/world/entity_ref.hpp>
#include <weft/world/private/core.hpp>

namespace weft {

using detail::Core;
using detail::core_of;

namespace {

// Being a scene of an app goes with the variable, and not with the contents.
void adopt(World& world, detail::Storage* storage, detail::AppRequests* app,
           const detail::Resources* shared) {
    if (storage == nullptr) return;
    Core& core = core_of(*storage);
    core.world = &world;
    core.app = app;
    core.resources.shared = shared;
}

}  // namespace

Core& detail::core_of(const World& world) {
    return core_of(world.storage());
}

World::World(std::pmr::memory_resource* memory) : storage_(new Core{*this, memory}) {}

World::World(World&& other) noexcept : storage_(std::exchange(other.storage_, nullptr)) {
    adopt(*this, storage_, nullptr, nullptr);
}

World& World::operator=(World&& other) noexcept {
    if (this == &other) return *this;
    // A scene stays part of its app when it is given another world.
    const detail::Resources* shared = storage_ != nullptr ? resources().shared : nullptr;
    detail::AppRequests* app = storage_ != nullptr ? core_of(*this).app : nullptr;
    tear_down();
    storage_ = std::exchange(other.storage_, nullptr);
    adopt(*this, storage_, app, shared);
    return *this;
}

World::~World() {
    tear_down();
}

void World::tear_down() noexcept {
    if (storage_ == nullptr) return;
    Core& core = core_of(*this);
    if (core.locks != 0 || core.schedule_depth != 0) {
        detail::abort_with(
            "A World was destroyed or assigned to while a loop, hook or schedule was running on it. "
            "Use clear(), or replace it between frames.");
    }
    // Hooks may spawn as entities go. Those that never stop are cut short, and errors have nowhere to go.
    constexpr int most_rounds = 16;
    for (int round = 0; round < most_rounds && core.slots.alive() != 0; ++round) {
        detail::FirstError{}.attempt([&] { detail::clear_for_teardown(core); });
    }
    core.erase_all();
    core.attachments.clear();
    core.resources.clear();
    delete &core;
    storage_ = nullptr;
}

void World::fail_moved() {
    detail::fail(
        "A World was used after its contents were moved to another. Use that one, or assign a new World.");
}

Entity World::clone(Entity original) {
    return detail::clone(core_of(*this), original);
}

void World::clear() {
    detail::clear(core_of(*this));
}

Entity World::find(std::string_view name) const {
    return core_of(*this).names.find(name);
}

EntityRef World::entity(Entity entity) {
    return {*this, entity};
}

void World::reserve_for(const detail::Pack* pack, std::size_t count) {
    Core& core = core_of(*this);
    core.require_unlocked("reserve()");
    core.slots.reserve(count);
    if (pack == nullptr) return;
    const detail::SpawnPlan& plan = core.plan(*pack);
    if (plan.table->capacity < count) plan.table->resize(count);
    if (plan.table->rank != 0) core.tables.update(*plan.table);
    for (const detail::Column* column : plan.columns) {
        if (column->store->sparse && column->store->set.capacity < count) column->store->set.resize(count);
    }
}

void World::shrink_to_fit() {
    Core& core = core_of(*this);
    core.require_unlocked("shrink_to_fit()");
    core.shrink_to_fit();
    for (detail::LinkStore* links : core.links.ranked) links->shrink_to_fit();
}

detail::Matches& World::matches(const detail::QuerySpec& spec) const {
    return detail::query_cache(core_of(*this)).matches(spec);
}

std::uint64_t World::skipped_commands() const {
    return core_of(*this).skipped_commands;
}

detail::Resources& World::resources() const {
    return core_of(*this).resources;
}

bool World::remove_resource_of(const detail::TypeInfo& type) {
    if (storage().locks != 0) storage().refuse(detail::join({"remove_resource<", type.name, ">()"}), "call");
    return resources().remove(type);
}

const detail::LinkStore& World::link_store(detail::LinkKind kind) const {
    Core& core = core_of(*this);
    if (const detail::LinkStore* known = core.links.find(*kind.type)) return *known;
    return core.threaded ? core.no_links : core.links[kind];
}

Subscription World::subscribe(detail::Moment moment, const detail::TypeInfo& type,
                              detail::Callback callback) {
    return core_of(*this).hooks.connect(moment, type, std::move(callback));
}

void World::set_cascade_limit(std::size_t commands) {
    core_of(*this).queue.cascade_limit = commands;
}

void World::set_capacity_of(detail::ChannelKey key, std::size_t capacity) {
    core_of(*this).channels[key].set_capacity(capacity);
}

void World::emit_value(const detail::TypeInfo& type, const void* signal) {
    detail::emit(core_of(*this), type, signal);
}

}  // namespace weft
