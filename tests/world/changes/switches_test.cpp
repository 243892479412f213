#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <weft/weft.hpp>

namespace {

struct Lamp {
    int watts = 0;
};
struct Horn {
    std::string tune;
};
struct Beacon {};
struct Cargo {};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Lamp>{.switchable = true};
template <>
inline constexpr weft::Traits weft::traits<Horn>{.sparse = true, .tracked = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<Beacon>{.switchable = true};

namespace {

using weft::Entity;

TEST(Switches, AComponentThatIsOffIsStillReachedAndStaysInPlace) {
    weft::World world;
    const Entity car = world.spawn(Lamp{60});
    const Lamp& lamp = world.get<Lamp>(car);
    EXPECT_TRUE(world.is_on<Lamp>(car));
    world.switch_off<Lamp>(car);
    EXPECT_FALSE(world.is_on<Lamp>(car));
    EXPECT_TRUE(world.has<Lamp>(car));
    EXPECT_EQ(&world.get<Lamp>(car), &lamp);
    world.set(car, Lamp{40});
    EXPECT_EQ(lamp.watts, 40);
    EXPECT_FALSE(world.is_on<Lamp>(car));
    world.switch_on<Lamp>(car);
    EXPECT_TRUE(world.is_on<Lamp>(car));
}

TEST(Switches, SwitchingOnMarksAChangeAndNothingElse) {
    weft::World world;
    const Entity car = world.spawn(Horn{"toot"});
    auto changed = world.query<weft::Changed<Horn>>();
    auto added = world.query<weft::Added<Horn>>();
    const auto visits = [](auto& query) {
        int count = 0;
        query.each([&] { ++count; });
        return count;
    };
    EXPECT_EQ(visits(changed) + visits(added), 2);
    world.switch_on<Horn>(car);
    world.switch_off<Horn>(car);
    EXPECT_EQ(visits(changed), 0);
    world.switch_on<Horn>(car);
    EXPECT_EQ(visits(changed), 1);
    EXPECT_EQ(visits(added), 0);
}

TEST(Switches, MisuseIsNamed) {
    weft::World world;
    const Entity car = world.spawn(Lamp{});
    EXPECT_ERROR("switch_off<...Beacon>...has no ...Beacon", world.switch_off<Beacon>(car));
    EXPECT_ERROR("Cargo cannot be switched", world.switch_on(car, weft::type_id<Cargo>()));
    world.each([&](Entity entity, const Lamp&) {
        EXPECT_ERROR("switch_off<...Lamp>...commands.switch_off()", world.switch_off<Lamp>(entity));
    });
    world.despawn(car);
    EXPECT_ERROR("switch_on<...Lamp>...despawned", world.switch_on<Lamp>(car));
    EXPECT_FALSE(world.is_on<Lamp>(car));
}

TEST(Switches, CommandsSwitchWhatIsStillThere) {
    weft::World world;
    const Entity car = world.spawn(Lamp{}, Beacon{}, Horn{});
    world.switch_off(car, weft::type_id<Horn>());
    weft::Commands commands;
    commands.switch_off<Lamp>(car);
    commands.switch_on(car, weft::type_id<Horn>());
    commands.remove<Beacon>(car);
    commands.switch_off<Beacon>(car);
    commands.apply(world);
    EXPECT_FALSE(world.is_on(car, weft::type_id<Lamp>()));
    EXPECT_TRUE(world.is_on<Horn>(car));
}

TEST(Switches, EachFollowsItsValueThroughRandomChanges) {
    weft::World world;
    weft::Random random{5};
    const std::vector types{weft::type_id<Lamp>(), weft::type_id<Horn>(), weft::type_id<Beacon>()};
    std::vector<Entity> entities(150);
    for (Entity& entity : entities) entity = world.spawn(Lamp{}, Beacon{}, Horn{});
    std::map<std::pair<Entity, std::size_t>, bool> off;
    for (int step = 0; step < 4000; ++step) {
        Entity& entity = entities[random.below(150U)];
        const std::size_t type = random.below(3U);
        const std::uint32_t choice = random.below(100U);
        if (choice < 50 && world.has(entity, types[type])) {
            off[{entity, type}] = choice < 35;
            choice < 35 ? world.switch_off(entity, types[type]) : world.switch_on(entity, types[type]);
        } else if (choice < 70) {
            world.set_copy(entity, types[type]);
        } else if (choice < 78) {
            world.remove(entity, types[type]);
            off.erase({entity, type});
        } else if (choice < 90) {
            if (!world.remove<Cargo>(entity)) world.set(entity, Cargo{});
        } else if (choice < 96) {
            world.despawn(entity);
            entity = world.spawn_many(1, [](std::size_t) { return std::tuple{Lamp{}, Beacon{}}; })[0];
        } else if (choice == 96) {
            world.set_all(world.query<Entity>(), Cargo{});
        } else if (choice == 97) {
            world.remove_all<Cargo>(world.query<Entity>());
        } else if (choice == 98) {
            world.remove_all<Beacon>(world.query<weft::With<Cargo>>());
            for (const Entity other : entities) {
                if (world.has<Cargo>(other)) off.erase({other, 2});
            }
        } else {
            world.shrink_to_fit();
        }
        for (std::size_t at = 0; step % 20 == 0 && at < 3 * entities.size(); ++at) {
            const Entity other = entities[at / 3];
            const bool on = world.has(other, types[at % 3]) && !off[{other, at % 3}];
            ASSERT_EQ(world.is_on(other, types[at % 3]), on) << "step " << step;
        }
    }
}

}  // namespace
