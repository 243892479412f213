#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <weft/weft.hpp>

namespace {

struct Cell {
    int x = 0;
    int y = 0;
    friend bool operator==(Cell, Cell) = default;
};
WEFT_FIELDS(Cell, x, y);

struct Voxel {
    int x = 0;
    int y = 0;
    int z = 0;
    friend bool operator==(Voxel, Voxel) = default;
};
WEFT_FIELDS(Voxel, x, y, z);

struct Route {
    std::vector<std::string> stops;
    std::optional<int> line;
    friend bool operator==(const Route&, const Route&) = default;
};
WEFT_FIELDS(Route, stops, line);

struct Padded {
    std::uint8_t kind;
    float weight;
};
WEFT_FIELDS(Padded, kind, weight);

struct Flag {};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Cell>{.immutable = true, .switchable = true, .indexed = true};
template <>
inline constexpr weft::Traits weft::traits<Voxel>{.sparse = true, .immutable = true, .indexed = true};
template <>
inline constexpr weft::Traits weft::traits<Route>{.immutable = true, .indexed = true};
template <>
inline constexpr weft::Traits weft::traits<Padded>{.immutable = true, .indexed = true};

namespace {

using testing::ElementsAre;
using weft::Entity;

TEST(ValueIndex, FindsTheLowestSlotAndAllInOrderOfSlot) {
    weft::World world;
    EXPECT_FALSE(world.find(Cell{3, 4}));
    const Entity first = world.spawn();
    const Entity second = world.spawn(Cell{3, 4}, weft::Disabled{});
    const Entity third = world.spawn(Cell{3, 4});
    world.switch_off<Cell>(third);
    EXPECT_EQ(world.find(Cell{3, 4}), second);
    world.set(first, Cell{3, 4});
    EXPECT_THAT(world.find_all(Cell{3, 4}), ElementsAre(first, second, third));
    EXPECT_FALSE(world.find(Cell{4, 3}));
}

TEST(ValueIndex, KeysAreEqualWhenTheirEncodingsAre) {
    weft::World world;
    Padded dirty;
    std::memset(&dirty, 0xAB, sizeof dirty);
    dirty.kind = 1;
    dirty.weight = 0;
    const Entity entity = world.spawn(Padded{1, 0}, Route{{"ab", "c"}, {}});
    EXPECT_EQ(world.find(dirty), entity);
    EXPECT_FALSE(world.find(Padded{1, -0.0F}));
    EXPECT_EQ(world.find(Route{{"ab", "c"}, {}}), entity);
    EXPECT_FALSE(world.find(Route{{"a", "bc"}, {}}));
    EXPECT_FALSE(world.find(Route{{"ab", "c"}, 0}));
}

TEST(ValueIndex, ATypeThatIsMadeAtRunTimeHasOneToo) {
    weft::World world;
    const weft::TypeId team = world.define_type({.name = "Team",
                                                 .traits = {.immutable = true, .indexed = true},
                                                 .fields = {{"number", weft::field_type<int>()}}});
    const int two = 2;
    world.spawn_values({{team}});
    const Entity member = world.spawn_values({{team, &two}});
    EXPECT_EQ(world.find(team, &two), member);
    EXPECT_THAT(world.find_all(team, &two), ElementsAre(member));
    EXPECT_ERROR("Flag has no index", world.find(weft::type_id<Flag>(), &two));
    EXPECT_ERROR("is null", world.find_all(team, nullptr));
    EXPECT_ERROR("must be immutable", world.define_type({.name = "X", .traits = {.indexed = true}}));
}

TEST(ValueIndex, TasksMaySearchAtOnceButNotChangeAValue) {
    weft::World world;
    weft::ThreadPool pool{4};
    world.spawn_many(20'000, [](std::size_t index) { return std::tuple{Cell{static_cast<int>(index), 0}}; });
    std::atomic<int> found = 0;
    const auto cells = world.query<Entity, const Cell>();
    cells.par_each(pool, [&](Entity entity, const Cell& cell) { found += world.find(cell) == entity; });
    EXPECT_EQ(found, 20'000);
    EXPECT_ERROR("The world was changed",
                 cells.par_each(pool, [&](Entity entity, const Cell&) { world.set(entity, Cell{}); }));
}

TEST(ValueIndex, TasksMayChangeValuesThatWereNeverSearched) {
    weft::World world;
    weft::ThreadPool pool{4};
    const auto all = world.spawn_many(5'000, [](std::size_t) { return std::tuple{weft::Name{}}; });
    world.query<Entity, weft::With<weft::Name>>().par_each(
        pool, [&](Entity entity) { world.set(entity, weft::Name{to_string(entity)}); });
    EXPECT_EQ(world.find(to_string(all[77])), all[77]);
    EXPECT_EQ(world.find(weft::Name{to_string(all[78])}), all[78]);
}

template <class T>
void compare_with_a_walk(T (*make)(int)) {
    weft::World world;
    weft::Random random{9};
    weft::Snapshot earlier;
    world.snapshot(earlier);
    std::vector<Entity> entities(100);
    for (int step = 0; step < 2000; ++step) {
        Entity& entity = entities[random.below(entities.size())];
        const T value = make(random.below(random.chance(0.5) ? 2 : 60));
        const int choice = random.below(200);
        if (!world.alive(entity)) {
            entity = choice < 100
                         ? world.spawn(value)
                         : world.spawn_many(1, [&](std::size_t) { return std::tuple{value, Flag{}}; })[0];
        } else if (choice < 90) {
            world.set(entity, value);
        } else if (choice < 110) {
            weft::Commands commands;
            commands.upsert(entity, value, [&](T& present) { present = value; });
            commands.apply(world);
        } else if (choice < 135) {
            world.remove<T>(entity);
        } else if (choice < 165) {
            if (!world.remove<Flag>(entity)) world.set(entity, Flag{});
        } else if (choice < 194) {
            world.despawn(entity);
        } else if (choice == 194) {
            world.set_all(world.query<weft::With<Flag>>(), value);
        } else if (choice == 195) {
            world.remove_all<T>(world.query<weft::With<Flag>>());
        } else if (choice == 196) {
            world.despawn_all(world.query<weft::With<Flag>>());
        } else if (choice == 197) {
            world.snapshot(earlier);
        } else if (choice == 198) {
            world.restore(earlier);
        } else {
            world.clear();
        }
        const T sought = random.chance(0.5) ? value : make(random.below(60));
        std::vector<Entity> expected;
        world.each([&](Entity holder, const T& held) {
            if (held == sought) expected.push_back(holder);
        });
        std::ranges::sort(expected, {},
                          [](Entity holder) { return static_cast<std::uint32_t>(holder.bits()); });
        ASSERT_EQ(world.find_all(sought), expected) << "step " << step;
        ASSERT_EQ(world.find(sought), expected.empty() ? Entity{} : expected.front()) << "step " << step;
    }
}

TEST(ValueIndex, AgreesWithAWalkThroughRandomChanges) {
    compare_with_a_walk(+[](int number) { return Cell{number % 8, number / 8}; });
    compare_with_a_walk(+[](int number) { return Voxel{0, 1, number}; });
    compare_with_a_walk(
        +[](int number) { return Route{{std::string(static_cast<std::size_t>(number) * 10, 'x')}, 1}; });
}

}  // namespace
