#pragma once

// A world beside a plain model of it, and a brute-force reading of any list of terms over that model.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace terms {

struct Gold {
    int value = 0;
};
struct Wood {
    int value = 0;
};
struct Lamp {
    int value = 0;
};
struct Horn {
    int value = 0;
};
struct Curse {
    int value = 0;
};
WEFT_FIELDS(Gold, value);
WEFT_FIELDS(Wood, value);
WEFT_FIELDS(Lamp, value);
WEFT_FIELDS(Horn, value);
WEFT_FIELDS(Curse, value);
struct Flag {};

struct Owner {};
struct Base {};
struct Likes {};
struct Ally {};

}  // namespace terms

template <>
inline constexpr weft::Traits weft::traits<terms::Lamp>{.tracked = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<terms::Horn>{.switchable = true};
template <>
inline constexpr weft::Traits weft::traits<terms::Curse>{.sparse = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<terms::Flag>{.switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<terms::Base>{.acyclic = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<terms::Likes>{.many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<terms::Ally>{.many = true, .symmetric = true};

namespace terms {

using weft::Entity;
using weft::TypeId;
using weft::TypeTerm;
using Terms = std::vector<TypeTerm>;

inline constexpr TypeId gold = weft::type_id<Gold>();
inline constexpr TypeId wood = weft::type_id<Wood>();
inline constexpr TypeId lamp = weft::type_id<Lamp>();
inline constexpr TypeId horn = weft::type_id<Horn>();
inline constexpr TypeId curse = weft::type_id<Curse>();
inline constexpr TypeId flag = weft::type_id<Flag>();
inline constexpr TypeId disabled = weft::type_id<weft::Disabled>();
inline constexpr TypeId owner = weft::type_id<Owner>();
inline constexpr TypeId base = weft::type_id<Base>();
inline constexpr TypeId likes = weft::type_id<Likes>();
inline constexpr TypeId ally = weft::type_id<Ally>();

inline constexpr std::array components{gold, wood, lamp, horn, curse, flag, disabled};
inline constexpr std::array kinds{owner, base, likes, ally};

/// Stands for an optional value that is absent.
inline constexpr int absent = -1;

/// A match, with the values that were handed out for it. A tag counts as zero.
struct Seen {
    Entity entity;
    std::array<int, 4> values{};

    friend auto operator<=>(const Seen&, const Seen&) = default;
};

class Model {
public:
    struct Part {
        std::optional<int> value;
        bool is_off = false;
    };
    struct Thing {
        std::array<Part, components.size()> parts{};
        std::array<std::vector<Entity>, kinds.size()> targets{};
        std::array<std::vector<Entity>, kinds.size()> sources{};
        bool is_stowed = false;
    };

    static std::size_t index_of(TypeId type, std::span<const TypeId> among = components) {
        std::size_t index = 0;
        while (among[index] != type) ++index;
        return index;
    }

    [[nodiscard]] const std::vector<Entity>& targets(Entity source, TypeId kind) const {
        return things.at(source).targets[index_of(kind, kinds)];
    }
    [[nodiscard]] const std::vector<Entity>& sources(Entity target, TypeId kind) const {
        return things.at(target).sources[index_of(kind, kinds)];
    }

    void link(Entity source, Entity target, TypeId kind) {
        if (std::ranges::count(targets(source, kind), target) != 0) return;
        if (kind == owner || kind == base) unlink(source, kind);
        add_link(source, target, index_of(kind, kinds));
        if (kind == ally && source != target) add_link(target, source, index_of(kind, kinds));
    }

    void unlink(Entity source, TypeId kind) {
        while (!targets(source, kind).empty()) cut(source, targets(source, kind).back(), kind);
    }

    void despawn(Entity entity) {
        for (const TypeId kind : kinds) {
            unlink(entity, kind);
            while (!sources(entity, kind).empty()) cut(sources(entity, kind).back(), entity, kind);
        }
        things.erase(entity);
    }

    [[nodiscard]] bool derives(Entity entity, Entity ancestor) const {
        while (entity != ancestor && !targets(entity, base).empty()) entity = targets(entity, base)[0];
        return entity == ancestor;
    }

    /// What the terms hand out for the entity, or nothing if it does not match.
    [[nodiscard]] std::optional<Seen> match(Entity entity, const Terms& terms, bool include_disabled) const {
        const Thing& thing = things.at(entity);
        bool shows_disabled = include_disabled;
        Seen seen{entity};
        std::size_t handed = 0;
        std::optional<bool> any;
        for (const TypeTerm& term : terms) {
            shows_disabled = shows_disabled || term.type == disabled;
            if (term.use == TypeTerm::linked || term.use == TypeTerm::unlinked ||
                term.use == TypeTerm::linked_from) {
                if (has_far_end(entity, term) == (term.use == TypeTerm::unlinked)) return std::nullopt;
                continue;
            }
            const std::optional<int> value =
                term.value ? far_value(entity, term) : own_value(thing, term.type);
            const bool is_optional =
                term.use == TypeTerm::optional_read || term.use == TypeTerm::optional_write;
            if (term.use == TypeTerm::any_of) {
                any = any.value_or(false) || value.has_value();
            } else if (!is_optional && value.has_value() == (term.use == TypeTerm::without)) {
                return std::nullopt;
            } else if (term.use != TypeTerm::with && term.use != TypeTerm::without) {
                seen.values.at(handed++) = value.value_or(absent);
            }
        }
        const bool is_hidden =
            (thing.is_stowed && !include_disabled) || (!shows_disabled && own_value(thing, disabled));
        return is_hidden || !any.value_or(true) ? std::nullopt : std::optional{seen};
    }

    std::map<Entity, Thing> things;

private:
    static std::optional<int> own_value(const Thing& thing, TypeId type) {
        const Part& part = thing.parts[index_of(type)];
        return part.is_off ? std::nullopt : part.value;
    }

    [[nodiscard]] std::optional<int> far_value(Entity entity, const TypeTerm& term) const {
        const std::vector<Entity>& above = targets(entity, term.type);
        if (term.use == TypeTerm::via)
            return above.empty() ? std::nullopt : own_value(things.at(above[0]), term.value);
        const Thing& thing = things.at(entity);
        const std::optional<int> own = own_value(thing, term.value);
        return own || thing.is_stowed || above.empty() ? own : far_value(above[0], term);
    }

    [[nodiscard]] bool has_far_end(Entity entity, const TypeTerm& term) const {
        const bool include_disabled = term.filters.empty() || term.options.include_disabled;
        for (const Entity other :
             term.use == TypeTerm::linked_from ? sources(entity, term.type) : targets(entity, term.type)) {
            if (match(other, term.filters, include_disabled)) return true;
        }
        return false;
    }

    void add_link(Entity from, Entity to, std::size_t kind) {
        things.at(from).targets[kind].push_back(to);
        things.at(to).sources[kind].push_back(from);
    }

    void cut(Entity source, Entity target, TypeId kind) {
        const std::size_t index = index_of(kind, kinds);
        std::erase(things.at(source).targets[index], target);
        std::erase(things.at(target).sources[index], source);
        if (kind != ally) return;
        std::erase(things.at(target).targets[index], source);
        std::erase(things.at(source).sources[index], target);
    }
};

/// Makes each change to both the world and the model.
class Mirror {
public:
    explicit Mirror(std::uint64_t seed) : random(seed) {
        schema_.component<Gold>("gold");
        schema_.component<Wood>("wood");
        schema_.component<Lamp>("lamp");
        schema_.component<Horn>("horn");
        schema_.component<Curse>("curse");
        schema_.component<Flag>("flag");
        schema_.link<Owner>("owner");
        schema_.link<Base>("base");
        schema_.link<Likes>("likes");
        schema_.link<Ally>("ally");
    }

    template <class List>
    auto pick(const List& list) {
        return list[random.below(list.size())];
    }
    Entity anyone() { return std::next(model.things.begin(), random.below(std::ssize(model.things)))->first; }

    Entity spawn() {
        const Entity entity = world.spawn();
        model.things[entity];
        return entity;
    }

    void set(Entity entity, TypeId type) {
        const int value = type.size() != 0 ? ++last_value_ : 0;
        world.set_copy(entity, type, &value);
        part(entity, type).value = value;
    }

    void remove(Entity entity, TypeId type) {
        world.remove(entity, type);
        part(entity, type) = {};
    }

    void toggle(Entity entity, TypeId type) {
        Model::Part& its = part(entity, type);
        if (!its.value || !type.traits().switchable) return;
        its.is_off = !its.is_off;
        its.is_off ? world.switch_off(entity, type) : world.switch_on(entity, type);
    }

    void link(Entity source, Entity target, TypeId kind) {
        if (kind == base && model.derives(target, source)) return;
        world.link(source, target, kind);
        model.link(source, target, kind);
    }

    void despawn(Entity entity) {
        world.despawn(entity);
        model.despawn(entity);
    }

    /// One random change to an entity's components or links.
    void edit() {
        const Entity entity = anyone();
        const int choice = random.below(20);
        if (choice < 7) {
            const Entity target = anyone();
            link(entity, target, pick(kinds));
        } else if (choice < 8) {
            const TypeId kind = pick(kinds);
            world.unlink(entity, kind);
            model.unlink(entity, kind);
        } else if (choice < 9) {
            despawn(entity);
            spawn();
        } else if (!model.things.at(entity).is_stowed) {
            const TypeId type = pick(components);
            if (choice < 11) return remove(entity, type);
            if (choice < 14) return toggle(entity, type);
            if (type != disabled || random.chance(0.4)) set(entity, type);
        }
    }

    void stow(Entity entity) {
        Model::Thing& thing = model.things.at(entity);
        if (thing.is_stowed) return;
        parcels_.push_back({entity, thing.parts, weft::stow(world, schema_, {&entity, 1})});
        std::fill(thing.parts.begin(), thing.parts.begin() + std::ptrdiff_t{components.size() - 1},
                  Model::Part{});
        thing.is_stowed = true;
    }

    void unstow_all() {
        for (const Parcel& parcel : std::exchange(parcels_, {})) {
            if (!world.alive(parcel.entity)) continue;
            weft::unstow(world, weft::read_parcel(schema_, parcel.bytes).value()).value();
            model.things.at(parcel.entity).parts = parcel.parts;
            model.things.at(parcel.entity).is_stowed = false;
        }
    }

    /// Keeps the state, makes some changes and calls `look`, and goes back by a restore or by a load.
    template <class Look>
    void wander_and_return(bool by_load, Look look) {
        const Model before = model;
        weft::Snapshot snapshot;
        world.snapshot(snapshot);
        for (int i = 0; i < 30; ++i) edit();
        look();
        if (by_load) {
            weft::from_binary(world, schema_, weft::to_binary(snapshot, schema_)).value();
        } else {
            world.restore(snapshot);
        }
        model = before;
    }

    weft::World world;
    Model model;
    weft::Random random;

private:
    struct Parcel {
        Entity entity;
        std::array<Model::Part, components.size()> parts;
        std::vector<std::byte> bytes;
    };

    Model::Part& part(Entity entity, TypeId type) {
        return model.things.at(entity).parts[Model::index_of(type)];
    }

    weft::Schema schema_;
    std::vector<Parcel> parcels_;
    int last_value_ = 0;
};

}  // namespace terms
