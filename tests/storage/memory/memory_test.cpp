#include <cstdint>
#include <cstdlib>
#include <new>
#include <string>
#include <tuple>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <support/components.hpp>
#include <support/memory.hpp>

namespace {

std::size_t heap_allocations = 0;

}  // namespace

// Counts what bypasses a world's memory resource, and is why this program starts no threads.
// Not inlined, or g++ takes malloc() and free() for a mismatch with new and delete.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++heap_allocations;
    return std::malloc(size != 0 ? size : 1);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
    if (void* block = operator new(size, std::nothrow)) return block;
    throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* block) noexcept {
    std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
    std::free(block);
}

namespace {

using namespace support;
using weft::Commands;
using weft::Entity;
using weft::World;

struct Heat {
    int degrees = 0;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Heat>{.tracked = true};

namespace {

STORAGE_SUITE(Memory);

TYPED_TEST(Memory, ComesFromTheResourceAndAllGoesBack) {
    CountingMemory memory;
    {
        World world{&memory};
        const Entity parent = world.spawn(weft::Name{"parent"});
        for (int i = 0; i < 100; ++i)
            world.link<weft::ChildOf>(world.spawn(Aligned<TypeParam>{}, Heat{}), parent);
        world.set_resource(Position{});
        world.send(Position{});
        world.each([](Entity entity, Commands& commands) { commands.set(entity, Position{}); });
        world.clone(world.find("parent"));
        EXPECT_GT(memory.bytes, 100 * sizeof(Aligned<TypeParam>));
    }
    EXPECT_EQ(memory.bytes, 0U);
}

TYPED_TEST(Memory, ShrinkToFitFreesWhatDespawningLeft) {
    CountingMemory memory;
    World world{&memory};
    const Entities all =
        world.spawn_many(1000, [](std::size_t) { return std::tuple{Aligned<TypeParam>{7}}; });
    const std::size_t full = memory.bytes;
    for (std::size_t i = 1; i < all.size(); ++i) world.despawn(all[i]);
    world.shrink_to_fit();
    EXPECT_LT(memory.bytes, full / 8);
    EXPECT_EQ(world.get<Aligned<TypeParam>>(all[0]).value, 7);
}

TYPED_TEST(Memory, ReservedRoomIsNotOutgrown) {
    using Hp = Health<TypeParam>;
    CountingMemory memory;
    World world{&memory};
    world.reserve<Position, Hp>(1000);
    world.spawn(Position{}, Hp{});
    const std::size_t before = memory.allocations;
    for (int i = 1; i < 1000; ++i) world.spawn(Position{}, Hp{});
    EXPECT_EQ(memory.allocations, before);
}

TYPED_TEST(Memory, SteadyFramesOfBirthsAndDeathsAllocateNothing) {
    using Hp = Health<TypeParam>;
    using Ice = Frozen<TypeParam>;
    CountingMemory memory;
    World world{&memory};
    for (int i = 0; i < 40; ++i) world.spawn(Position{}, Hp{i % 4 + 1}, Heat{});
    int deaths = 0;
    const weft::Subscription hook = world.on_remove<Hp>([&](Entity, Hp&) { ++deaths; });

    weft::Schedule schedule;
    schedule.add(weft::stage::fixed_update, [](Entity entity, Hp& health, Commands& commands) {
        if (--health.points == 2) commands.set(entity, Ice{});
        if (health.points == 1) commands.remove<Ice>(entity);
        if (health.points != 0) return;
        commands.despawn(entity);
        commands.spawn(Position{}, Hp{4}, Heat{});
    });
    schedule.add(weft::stage::render, [](weft::Query<const Position> query) {
        query.each_sorted([](const Position& at) { return at.y; }, [](const Position&) {});
    });
    const auto run = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            schedule.run(world, schedule.fixed_step());
            world.each([](Entity entity, Commands& commands) { commands.set(entity, Heat{1}); });
        }
    };
    run(12);
    const std::pair before{memory.allocations, heap_allocations};
    run(100);
    EXPECT_EQ(std::pair(memory.allocations, heap_allocations), before);
    EXPECT_EQ(deaths, 1120);
}

#ifdef __linux__
TEST(LargeArrays, GrowAfterTheHostHasPinnedAPart) {
    struct Tile {
        std::uint8_t bytes[256];
    };
    World world;
    world.reserve<Tile>(10'000);
    const Entity entity = world.spawn(Tile{{7}});
    // As a driver does for a transfer. It splits the mapping, which the system then cannot move.
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    auto* first = reinterpret_cast<std::byte*>(&world.get<Tile>(entity));
    std::byte* inside = first + 2 * page - reinterpret_cast<std::uintptr_t>(first) % page;
    ASSERT_EQ(madvise(inside, page, MADV_DONTFORK), 0);
    world.reserve<Tile>(20'000);
    EXPECT_EQ(world.get<Tile>(entity).bytes[0], 7);
}

// LeakSanitizer, if the tests run under it, fails this one as the program ends.
TEST(LargeArrays, KeepWhatTheirValuesOwnFromLookingLeaked) {
    struct Owner {
        std::string text = std::string(40, 'x');
    };
    static World* const never_destroyed = new World;
    never_destroyed->reserve<Owner>(100'000);
    EXPECT_EQ(never_destroyed->get<Owner>(never_destroyed->spawn(Owner{})).text.size(), 40U);
}
#endif

/// Each entity with its components, in the order of a query.
std::string picture(World& world) {
    std::string text;
    for (const Entity entity : matches<>(world)) {
        text += to_string(entity);
        for (const weft::TypeId type : world.components(entity)) text += type.name();
    }
    return text;
}

TYPED_TEST(Memory, RunningOutLeavesTheWorldAsItWas) {
    using Value = Counted<TypeParam>;
    using Operation = void (*)(World&, Entity);
    const Operation operations[] = {
        [](World& world, Entity) { world.spawn(Value{2}, Label<TypeParam>{}, Heat{}); },
        [](World& world, Entity entity) { world.set(entity, Value{2}, Label<TypeParam>{}, Heat{}); },
        [](World& world, Entity entity) { world.remove<Value, Position>(entity); },
        [](World& world, Entity entity) { world.clone(entity); },
        [](World& world, Entity) {
            world.spawn_many(1030, [](std::size_t) { return std::tuple{Value{2}}; });
        },
        [](World& world, Entity) { world.reserve<Value, Position>(100); }};
    for (const Operation& operation : operations) {
        SCOPED_TRACE(&operation - operations);
        std::size_t failures = 0;
        for (;; ++failures) {
            CountingMemory memory;
            World world{&memory};
            const Entity entity = world.spawn(Value{1}, Position{});
            world.shrink_to_fit();
            const std::string before = picture(world);
            memory.limit = memory.allocations + failures;
            try {
                operation(world, entity);
                break;
            } catch (const std::bad_alloc&) {
                memory.limit = CountingMemory::unlimited;
            }
            ASSERT_EQ(picture(world), before);
            ASSERT_EQ(world.get<Value>(entity).value, 1);
            ASSERT_EQ(Census::living, 1);
            operation(world, entity);
        }
        EXPECT_GT(failures, 0U);
    }
    EXPECT_EQ(Census::misplaced, 0);
}

}  // namespace
