// Thousands of component types, each in a few tables.

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/memory.hpp>
#include <weft/weft.hpp>

namespace {

using weft::Entity;
using weft::TypeId;

struct Common {};
struct Late {
    int number = 0;
};

// Each entity has a type of its own, and then moves to a second table, far from its first.
std::vector<Entity> populate(weft::World& world, int types) {
    std::vector<Entity> entities;
    for (int number = 0; number < types; ++number) {
        const TypeId type = world.define_type({"T" + std::to_string(number), sizeof(int), alignof(int)});
        world.set_copy(entities.emplace_back(world.spawn()), type, &number);
    }
    for (const Entity entity : entities) world.set(entity, Common{});
    return entities;
}

TEST(ManyTypes, TakeMemoryInProportionToTheirNumber) {
    const auto bytes_for = [](int types) {
        support::CountingMemory memory;
        weft::World world{&memory};
        populate(world, types);
        return memory.bytes;
    };
    EXPECT_LT(bytes_for(6000), 2 * bytes_for(3000));
}

TEST(ManyTypes, AreFoundMovedAndRestoredOnceTheArraysAreUsedUp) {
    weft::World world;
    const std::vector<Entity> entities = populate(world, 3000);
    const Entity late = world.spawn(Late{1});
    weft::Snapshot snapshot;
    world.snapshot(snapshot);

    world.set(entities[5], Late{2});
    world.set(late, Late{3}, Common{});
    EXPECT_EQ(world.get<Late>(entities[5]).number, 2);
    EXPECT_FALSE(world.has<Late>(entities[6]));
    int total = 0;
    world.each([&](const Late& value) { total += value.number; });
    EXPECT_EQ(total, 5);

    world.restore(snapshot);
    EXPECT_FALSE(world.has<Late>(entities[5]));
    EXPECT_EQ(world.get<Late>(late).number, 1);
    for (std::size_t number = 0; number < entities.size(); ++number) {
        const TypeId type = world.find_type("T" + std::to_string(number));
        ASSERT_EQ(*static_cast<const int*>(world.try_get(entities[number], type)), number);
        ASSERT_FALSE(world.has(late, type));
    }
}

}  // namespace
