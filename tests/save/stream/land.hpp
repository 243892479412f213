#pragma once

// The types of the streaming tests: one for each way in which `stow` treats a component.

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include <weft/save.hpp>

namespace land {

using weft::ChildOf;
using weft::Disabled;
using weft::Entity;
using weft::Name;
using weft::Stowed;
using weft::World;

struct Place {
    int x = 0, y = 0;
    friend bool operator==(const Place&, const Place&) = default;
};
WEFT_FIELDS(Place, x, y);

/// Tracked, and owns memory and handles.
struct Diary {
    std::string text;
    std::vector<Entity> friends;
    friend bool operator==(const Diary&, const Diary&) = default;
};
WEFT_FIELDS(Diary, text, friends);

/// Sparse.
struct Fever {
    int degrees = 0;
    friend bool operator==(const Fever&, const Fever&) = default;
};
WEFT_FIELDS(Fever, degrees);

struct Tame {};
/// Transient.
struct Halo {};
/// Skipped by the schema.
struct Pinned {};
/// A kind of link whose sources outlive their target.
struct Trails {};

}  // namespace land

template <>
inline constexpr weft::Traits weft::traits<land::Diary>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<land::Fever>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<land::Halo>{.transient = true};

namespace land {

using Bytes = std::vector<std::byte>;

inline const weft::Schema& schema() {
    static const weft::Schema listed = [] {
        weft::Schema all;
        all.component<Place>("place");
        all.component<Diary>("diary");
        all.component<Fever>("fever");
        all.component<Tame>("tame");
        all.link<Trails>("trails");
        all.skip<Pinned>();
        return all;
    }();
    return listed;
}

inline Bytes stow(World& world, std::initializer_list<Entity> entities,
                  const weft::Schema& known = schema()) {
    return weft::stow(world, known, entities);
}

inline weft::Result<> bring_back(World& world, const Bytes& bytes, const weft::Schema& known = schema()) {
    return weft::unstow(world, weft::read_parcel(known, bytes).value());
}

}  // namespace land
