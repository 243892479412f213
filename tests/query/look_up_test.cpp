// The quick ways from a handle to a value, and to the changed rows, give what the general ways give.

#include <array>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <support/components.hpp>
#include <support/errors.hpp>

namespace look_up {
struct Heat {
    int degrees = 0;
};
struct Aim {
    int power = 0;
    weft::Entity target;
};
template <std::size_t Index>
struct Numbered {
    std::size_t value = Index;
};
template <std::size_t Size>
struct Sized {
    std::array<unsigned char, Size> bytes{};
};
}  // namespace look_up

template <>
inline constexpr weft::Traits weft::traits<look_up::Heat>{.tracked = true};

namespace look_up {
namespace {

using support::Entities;
using support::Position;
using weft::Entity;
using weft::World;

STORAGE_SUITE(LookUps);

TYPED_TEST(LookUps, ManyAtOnceGiveWhatSingleOnesGive) {
    using Hp = support::Health<TypeParam>;
    World world;
    weft::Random random{1};
    Entities handles{Entity{}, Entity::from_bits(UINT64_MAX)};
    for (int count = 0; count < 300; ++count) {
        const Entity entity = handles.emplace_back(world.spawn());
        if (random.chance(0.8)) world.set(entity, Hp{count});
        if (random.chance(0.3)) world.set(entity, Position{});
        if (random.chance(0.3)) world.set(entity, Heat{});
        if (random.chance(0.1)) world.set(entity, weft::Disabled{});
        if (random.chance(0.1)) world.despawn(entity);
    }
    const auto query = world.query<Hp, weft::Without<Position>>();
    for (const std::size_t count : {0U, 1U, 15U, 16U, 17U, 33U, 302U}) {
        std::size_t calls = 0;
        std::size_t found = 0;
        query.template try_get_many<Hp>(std::span{handles}.first(count), [&](std::size_t index, Hp* health) {
            EXPECT_EQ(index, calls++);
            EXPECT_EQ(health, query.template try_get<Hp>(handles[index]));
            found += health != nullptr ? 1 : 0;
        });
        EXPECT_EQ(calls, count);
        EXPECT_TRUE(count != handles.size() || found == query.count());
    }
    EXPECT_ERROR("despawn(...loop", query.template try_get_many<const Hp>(
                                        handles, [&](std::size_t, const Hp*) { world.despawn(handles[2]); }));
}

TEST(LookUpsOfMany, ReadAMemberAndMarkWhatTheyMayWrite) {
    World world;
    const Entities all = world.spawn_many(4, [](std::size_t) { return std::tuple<Heat>{}; });
    auto changed = world.query<Entity, weft::Changed<Heat>>();
    changed.each([](Entity) {});
    const std::array<Aim, 3> aims{{{5, all[2]}, {6, {}}, {7, all[2]}}};
    world.query<Heat>().try_get_many<const Heat>(all, [](std::size_t, const Heat*) {});
    EXPECT_EQ(changed.count(), 0U);
    world.query<Heat>().try_get_many<Heat>(aims, &Aim::target, [&](std::size_t index, Heat* heat) {
        if (heat != nullptr) heat->degrees += aims[index].power;
    });
    EXPECT_EQ(world.get<const Heat>(all[2]).degrees, 12);
    EXPECT_EQ(changed.count(), 1U);
}

TEST(Shortcuts, TypesThatGetNoneAreStillFound) {
    World world;
    const Entity entity = world.spawn();
    // Far more types than there are shortcuts.
    for (int index = 0; index < 3000; ++index)
        world.set_values(world.spawn(), {world.define_type({"Filler" + std::to_string(index), 4, 4})});
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        world.set(entity, Numbered<Index>{}...);
        EXPECT_EQ((world.get<Numbered<Index>>(entity).value + ...), (Index + ...));
        EXPECT_TRUE((world.remove<Numbered<Index>>(entity) && ...));
        EXPECT_TRUE(((world.try_get<const Numbered<Index>>(entity) == nullptr) && ...));
    }(std::make_index_sequence<6>{});
}

TEST(Shortcuts, FollowAColumnThatGrowsAndAWorldThatMoves) {
    World world;
    const Entity first = world.spawn(Position{1, 2});
    for (int count = 0; count < 5000; ++count) world.spawn(Position{});
    World moved = std::move(world);
    EXPECT_EQ(moved.get<Position>(first).y, 2);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    EXPECT_ERROR("moved", static_cast<void>(world.try_get<Position>(first)));
}

TEST(Moves, CarryValuesOfEverySizeAsTablesGrowAndShrink) {
    [&]<std::size_t... Size>(std::index_sequence<Size...>) {
        const auto filled = []<class T>(T value, std::size_t index) {
            std::iota(value.bytes.begin(), value.bytes.end(), static_cast<unsigned char>(index));
            return value;
        };
        World world;
        const Entities all = world.spawn_many(
            200, [&](std::size_t index) { return std::tuple{filled(Sized<Size>{}, index)...}; });
        weft::Random random{2};
        for (int step = 0; step < 2000; ++step) {
            const Entity entity = all[random.below(all.size())];
            if (!world.remove<Position>(entity)) world.set(entity, Position{});
            if (step % 500 == 0) world.shrink_to_fit();
        }
        for (std::size_t index = 0; index < all.size(); ++index)
            EXPECT_TRUE(
                ((world.get<Sized<Size>>(all[index]).bytes == filled(Sized<Size>{}, index).bytes) && ...))
                << index;
    }(std::index_sequence<1, 2, 3, 4, 8, 12, 16, 17, 24, 32, 33, 64, 100>{});
}

TEST(ChangedRows, ASystemSeesThoseThatAQuerySees) {
    static thread_local Entities seen;
    World world;
    const Entities all = world.spawn_many(9000, [](std::size_t) { return std::tuple<Heat>{}; });
    for (std::size_t index = 0; index < all.size(); index += 7) world.set(all[index], Position{});
    auto changed = world.query<Entity, weft::Changed<Heat>>();
    weft::Schedule schedule;
    schedule.add(weft::stage::update, [](Entity entity, weft::Changed<Heat>) { seen.push_back(entity); });
    weft::Random random{3};
    for (const double share : {0.0, 0.0005, 0.01, 0.3, 0.95, 1.0, 0.0}) {
        for (const Entity entity : all) {
            if (random.chance(share)) ++world.get<Heat>(entity).degrees;
        }
        Entities expected;
        for (const auto [entity] : changed) expected.push_back(entity);
        seen.clear();
        schedule.run(world, 0);
        ASSERT_EQ(seen, expected) << share;
    }
}

}  // namespace
}  // namespace look_up
