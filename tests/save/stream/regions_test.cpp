// Stows and unstows random regions of a world that keeps changing, across saves and rewinds, and compares it
// after each step with a model that is made of maps.

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include <gtest/gtest.h>

#include <support/validator.hpp>

#include "land.hpp"

namespace land {
namespace {

/// The components that go into a parcel.
struct Luggage {
    std::optional<Place> place{};
    std::optional<Diary> diary{};
    std::optional<Fever> fever{};
    bool tame = false;
    friend bool operator==(const Luggage&, const Luggage&) = default;
};

struct Being {
    Luggage luggage{};
    std::optional<Name> name{};
    bool disabled = false;
    bool halo = false;
    Entity parent{};
    Entity trailed{};
    /// The index of its parcel.
    std::optional<std::size_t> away{};
    friend bool operator==(const Being&, const Being&) = default;
};

using Beings = std::map<Entity, Being>;

struct Shipment {
    Bytes bytes;
    std::uint64_t hash;
    std::map<Entity, Luggage> luggage;
};

struct Tally {
    int returned = 0;
    int refused = 0;
    int dead_passed_over = 0;
    int kept_meanwhile = 0;
    int returned_in_another_timeline = 0;
};

class Journey {
public:
    Journey(std::uint64_t seed, Tally& tally) : random_(seed), tally_(tally) {
        for (int count = 0; count < 12; ++count) spawn();
        remember();
    }

    void step() {
        constexpr std::array actions{
            &Journey::spawn,     &Journey::spawn,     &Journey::edit,   &Journey::edit,
            &Journey::edit,      &Journey::link,      &Journey::link,   &Journey::despawn,
            &Journey::stow_some, &Journey::stow_some, &Journey::unstow, &Journey::unstow,
            &Journey::unstow,    &Journey::remember,  &Journey::rewind, &Journey::reload};
        (this->*(beings_.empty() ? &Journey::spawn : actions[below(actions.size())]))();
    }

    void check() const {
        support::require_intact(world_);
        ASSERT_EQ(world_.size(), beings_.size());
        const auto visible = world_.query<Entity>();
        for (const auto& [entity, being] : beings_) {
            ASSERT_TRUE(seen(entity) == being) << to_string(entity);
            ASSERT_EQ(visible.contains(entity), !being.away && !being.disabled);
        }
    }

private:
    std::size_t below(std::size_t count) { return random_.below(count); }
    int number() { return static_cast<int>(below(100)); }
    Entity anyone() { return std::next(beings_.begin(), static_cast<int>(below(beings_.size())))->first; }

    template <class T>
    [[nodiscard]] std::optional<T> copy_of(Entity entity) const {
        const T* value = world_.try_get<T>(entity);
        return value != nullptr ? std::optional{*value} : std::nullopt;
    }

    [[nodiscard]] std::size_t shipment_with(std::uint64_t hash) const {
        return static_cast<std::size_t>(std::ranges::find(shipments_, hash, &Shipment::hash) -
                                        shipments_.begin());
    }

    [[nodiscard]] Being seen(Entity entity) const {
        const Stowed* mark = world_.try_get<Stowed>(entity);
        return {{copy_of<Place>(entity), copy_of<Diary>(entity), copy_of<Fever>(entity),
                 world_.has<Tame>(entity)},
                copy_of<Name>(entity),
                world_.has<Disabled>(entity),
                world_.has<Halo>(entity),
                world_.target<ChildOf>(entity),
                world_.target<Trails>(entity),
                mark != nullptr ? std::optional{shipment_with(mark->hash)} : std::nullopt};
    }

    template <class T>
    void put(Entity entity, std::optional<T>& modelled, T value) {
        if (below(4) == 0) {
            modelled.reset();
            world_.remove<T>(entity);
        } else {
            modelled = value;
            world_.set(entity, std::move(value));
        }
    }

    template <class Tag>
    void flip(Entity entity, bool& modelled) {
        modelled = !modelled;
        if (modelled) {
            world_.set(entity, Tag{});
        } else {
            world_.remove<Tag>(entity);
        }
    }

    void change(Entity entity) {
        Being& being = beings_.at(entity);
        switch (below(7)) {
            case 0:
                return put(entity, being.luggage.place, Place{number(), number()});
            case 1:
                return put(entity, being.luggage.diary,
                           Diary{std::string(below(40), 'x'), {anyone(), anyone()}});
            case 2:
                return put(entity, being.luggage.fever, Fever{number()});
            case 3:
                return put(entity, being.name, Name{std::to_string(number())});
            case 4:
                return flip<Tame>(entity, being.luggage.tame);
            case 5:
                return flip<Disabled>(entity, being.disabled);
            default:
                return flip<Halo>(entity, being.halo);
        }
    }

    void spawn() {
        const Entity entity = world_.spawn();
        beings_[entity] = {};
        for (int count = 0; count < 5; ++count) change(entity);
    }

    void edit() { change(anyone()); }

    // A parent is always the lesser handle, so there is no cycle.
    void link() {
        const Entity source = anyone();
        const Entity target = anyone();
        if (target < source) world_.link<ChildOf>(source, beings_.at(source).parent = target);
        if (source < target) world_.link<Trails>(source, beings_.at(source).trailed = target);
    }

    void despawn() {
        const Entity first = anyone();
        world_.despawn(first);
        beings_.erase(first);
        for (auto entry = beings_.begin(); entry != beings_.end();) {
            const Entity parent = entry->second.parent;
            entry = parent && !beings_.contains(parent) ? beings_.erase(entry) : std::next(entry);
        }
        for (auto& [entity, being] : beings_) {
            if (!beings_.contains(being.trailed)) being.trailed = {};
        }
    }

    void stow_some() {
        std::vector<Entity> region;
        std::map<Entity, Luggage> luggage;
        for (std::size_t tries = 1 + below(8); tries > 0; --tries) {
            const Entity entity = anyone();
            const Being& being = beings_.at(entity);
            if (!being.away && luggage.emplace(entity, being.luggage).second) region.push_back(entity);
        }
        if (region.empty()) return;
        Bytes bytes = weft::stow(world_, schema(), region);
        const std::uint64_t hash = world_.get<Stowed>(region[0]).hash;
        const std::size_t index = shipment_with(hash);
        if (index == shipments_.size()) shipments_.push_back({std::move(bytes), hash, luggage});
        // Two parcels may share a hash only if they hold the same.
        EXPECT_TRUE(shipments_[index].luggage == luggage);
        stowed_in_[index] = timeline_;
        for (const Entity entity : region) {
            Being& being = beings_.at(entity);
            being.luggage = {};
            being.halo = false;
            being.away = index;
        }
    }

    template <class T>
    void receive(std::optional<T>& present, const std::optional<T>& returning) {
        if (present && returning) ++tally_.kept_meanwhile;
        if (!present) present = returning;
    }

    void unstow() {
        if (shipments_.empty()) return;
        const std::optional<std::size_t> awaited = beings_.at(anyone()).away;
        const std::size_t index = awaited ? *awaited : below(shipments_.size());
        const Shipment& shipment = shipments_[index];
        const bool stale = std::ranges::any_of(shipment.luggage, [&](const auto& entry) {
            return beings_.contains(entry.first) && beings_.at(entry.first).away != index;
        });
        const std::uint64_t before = weft::hash(world_, schema());
        ASSERT_EQ(static_cast<bool>(bring_back(world_, shipment.bytes)), !stale);
        if (stale) {
            ++tally_.refused;
            EXPECT_EQ(weft::hash(world_, schema()), before);
            return;
        }
        for (const auto& [entity, luggage] : shipment.luggage) {
            if (!beings_.contains(entity)) {
                ++tally_.dead_passed_over;
                continue;
            }
            Being& being = beings_.at(entity);
            receive(being.luggage.place, luggage.place);
            receive(being.luggage.diary, luggage.diary);
            receive(being.luggage.fever, luggage.fever);
            being.luggage.tame = being.luggage.tame || luggage.tame;
            being.away.reset();
            ++tally_.returned;
            if (stowed_in_[index] != timeline_) ++tally_.returned_in_another_timeline;
        }
    }

    void remember() {
        world_.snapshot(snapshot_);
        remembered_ = beings_;
    }

    // A transient value stays with an entity that lives through a restore.
    void rewind() {
        world_.restore(snapshot_);
        const Beings future = std::exchange(beings_, remembered_);
        for (auto& [entity, being] : beings_) being.halo = future.contains(entity) && future.at(entity).halo;
        ++timeline_;
    }

    void reload() {
        World loaded;
        (below(2) == 0 ? weft::from_json(loaded, schema(), weft::to_json(world_, schema()))
                       : weft::from_binary(loaded, schema(), weft::to_binary(world_, schema())))
            .value();
        EXPECT_EQ(weft::hash(loaded, schema()), weft::hash(world_, schema()));
        world_ = std::move(loaded);
        for (auto& [entity, being] : beings_) being.halo = false;
        ++timeline_;
    }

    weft::Random random_;
    Tally& tally_;
    World world_;
    Beings beings_;
    weft::Snapshot snapshot_;
    Beings remembered_;
    /// Every parcel that was ever made, as a game would keep them on disk.
    std::vector<Shipment> shipments_;
    std::map<std::size_t, int> stowed_in_;
    int timeline_ = 0;
};

TEST(Regions, MatchAPlainModelAcrossSavesAndRewinds) {
    Tally tally;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        Journey journey{seed, tally};
        for (int step = 0; step < 250; ++step) {
            journey.step();
            journey.check();
            ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
        }
    }
    for (const int count : {tally.returned, tally.refused, tally.dead_passed_over, tally.kept_meanwhile,
                            tally.returned_in_another_timeline})
        EXPECT_GT(count, 10);
}

}  // namespace
}  // namespace land
