// Structural changes and look-ups have no signals, and go through the registry or through storages that are
// kept. Systems have owning groups wherever one is free, and loop over the raw pages of what a group owns.
#include "harness/entt.hpp"
#include "workloads/scenario.hpp"

namespace bench::workloads {
namespace {

using bench::checksum_of;

struct ByRegistry {
    Handle spawn(std::size_t i) { return create(registry, position(i), velocity(i), brain(i)); }
    void despawn(Handle e) { registry.destroy(e); }
    template <class T>
    T& get(Handle e) {
        return registry.get<T>(e);
    }
    void remove(Handle e) { registry.erase<Position>(e); }
    void add(Handle e, Position p) { registry.emplace<Position>(e, p); }
    std::uint64_t checksum() { return checksum_of<Position, Velocity, Brain>(registry); }

    Registry registry;
};

struct ByStorage : ByRegistry {
    Handle spawn(std::size_t i) {
        const Handle e = registry.create();
        storage<Position>().emplace(e, position(i));
        storage<Velocity>().emplace(e, velocity(i));
        storage<Brain>().emplace(e, brain(i));
        return e;
    }
    template <class T>
    T& get(Handle e) {
        return storage<T>().get(e);
    }
    void remove(Handle e) { storage<Position>().erase(e); }
    void add(Handle e, Position p) { storage<Position>().emplace(e, p); }

    template <class T>
    Storage<T>& storage() {
        return std::get<Storage<T>&>(storages);
    }
    std::tuple<Storage<Position>&, Storage<Velocity>&, Storage<Brain>&> storages{
        registry.storage<Position>(), registry.storage<Velocity>(), registry.storage<Brain>()};
};

template <auto System, class... Storages>
void run_over_pages(std::size_t count, Storages&... storages) {
    over_pages(count, [](auto&... values) { System(values...); }, storages...);
}

/// The groups that only the game of seven systems has.
struct FurtherGroups {
    entt::registry& registry;
    decltype(registry.group<Brain>(entt::get<Position, Velocity>)) turning =
        registry.group<Brain>(entt::get<Position, Velocity>);
    decltype(registry.group<Vitals, Wound>()) wounded = registry.group<Vitals, Wound>();
    decltype(registry.group<Glyph, Role>(entt::get<Vitals>)) dressed =
        registry.group<Glyph, Role>(entt::get<Vitals>);
    decltype(registry.view<Position, Glyph>()) drawn = registry.view<Position, Glyph>();

    void frame(Screen& screen) const {
        turning.each([](const Brain& b, const Position& p, Velocity& v) { turn(p, v, b); });
        auto& all_vitals = *wounded.storage<Vitals>();
        run_over_pages<revive>(all_vitals.size(), all_vitals);
        run_over_pages<bleed>(wounded.size(), all_vitals, *wounded.storage<Wound>());
        dressed.each([](Glyph& g, const Role& r, const Vitals& v) { dress(g, r, v); });
        drawn.each([&](const Position& p, const Glyph& g) { draw(p, g, screen); });
    }
};

template <int Systems>
class Game {
public:
    Game() {
        if (Systems == 7) further_.emplace(FurtherGroups{registry_});
    }
    void spawn(std::size_t i, Lacks lacks) {
        const entt::entity e =
            Systems == 2 ? registry_.create() : create(registry_, role(i), vitals(i), wound(i), Glyph{});
        if (lacks != Lacks::position) registry_.emplace<Position>(e, position(i));
        if (lacks != Lacks::velocity) registry_.emplace<Velocity>(e, velocity(i));
        if (lacks != Lacks::brain) registry_.emplace<Brain>(e, brain(i));
    }
    void frame(Screen& screen) {
        run_over_pages<advance>(moving_.size(), *moving_.storage<Position>(), *moving_.storage<Velocity>());
        run_over_pages<think>(brains_.size(), brains_);
        if (further_) further_->frame(screen);
    }
    std::uint64_t checksum() {
        return checksum_of<Position, Velocity, Brain>(registry_) + checksum_of<Vitals, Glyph>(registry_);
    }

private:
    entt::registry registry_;
    decltype(entt::registry{}.group<Position, Velocity>()) moving_ = registry_.group<Position, Velocity>();
    entt::storage_for_t<Brain>& brains_ = registry_.storage<Brain>();
    std::optional<FurtherGroups> further_;
};

struct Target {
    entt::entity entity;
};

class Hunt {
public:
    entt::entity spawn(std::size_t i) { return create(registry_, position(i), velocity(i), Target{}); }
    void set_target(entt::entity e, entt::entity target) { registry_.get<Target>(e).entity = target; }
    void frame() {
        const auto& positions = registry_.storage<Position>();
        over_pages(
            registry_.group<Position, Target, Velocity>().size(),
            [&](const Position& own, const Target& target, Velocity& v) {
                aim(own, positions.get(target.entity), v);
            },
            positions, registry_.storage<Target>(), registry_.storage<Velocity>());
    }
    std::uint64_t checksum() { return checksum_of<Position, Velocity>(registry_); }

private:
    entt::registry registry_;
};

// Only one group could own `Health`, so each system walks its status and looks the `Health` up.
class Ward {
public:
    Ward() {
        for_each_status([&](auto number) { statuses_[number] = &registry_.storage<Status<number()>>(); });
    }
    Handle spawn(std::size_t i) { return create(registry_, position(i), velocity(i), health(i)); }
    template <int Number>
    void add(Handle e, Status<Number> status) {
        storage(status).emplace(e, status);
    }
    template <class S>
    void remove(Handle e) {
        storage(S{}).erase(e);
    }
    void frame() {
        for_each_status([&](auto number) {
            for (const auto [e, status] : storage(Status<number()>{}).each()) suffer(healths_.get(e), status);
        });
    }
    std::uint64_t checksum() { return checksum_of<Position, Health>(registry_); }

private:
    template <int Number>
    Storage<Status<Number>>& storage(Status<Number> /*type*/) {
        return static_cast<Storage<Status<Number>>&>(*statuses_[Number]);
    }

    Registry registry_;
    Storage<Health>& healths_ = registry_.storage<Health>();
    std::array<entt::basic_sparse_set<Handle>*, status_count> statuses_{};
};

const EnterThings<ByRegistry> by_registry{"EnTT", "registry"};
const EnterThings<ByStorage> by_storage{"EnTT", "storage"};
const EnterGames<Game<2>, Game<7>> games{"EnTT"};
const Enter<Follow<Hunt>> follow{follow_row, "EnTT"};
const Enter<Statuses<Ward>> statuses{status_row, "EnTT"};

}  // namespace
}  // namespace bench::workloads
