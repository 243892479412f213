// Random worlds of links and switches come back from snapshots and saves as the public calls saw them.

#include <optional>

#include <support/validator.hpp>

#include "realm.hpp"

namespace realm {
namespace {

std::string text_of(const Owes& owes) {
    return std::to_string(owes.gold) + to_string(owes.witness);
}
std::string text_of(const Treaty& treaty) {
    return treaty.text;
}
std::string text_of(const Tether& tether) {
    return tether.label;
}

std::vector<Entity> everyone_in(const weft::World& world) {
    std::vector<Entity> all;
    world.query<Entity>().each([&](Entity entity) { all.push_back(entity); });
    return all;
}

template <class Kind>
std::string links_of(const weft::World& world, Entity entity) {
    std::string text = " |";
    for (const Entity target : world.targets<Kind>(entity)) {
        text += " >" + to_string(target);
        if constexpr (weft::link_traits<Kind>.data)
            text += "=" + text_of(*world.link_data<Kind>(entity, target));
    }
    for (const Entity source : world.sources<Kind>(entity)) text += " <" + to_string(source);
    return text;
}

/// All that can be seen of the links and switches, without the help of snapshots or the schema.
std::string observe(const weft::World& world) {
    support::require_intact(world);
    std::string text;
    for (const Entity e : everyone_in(world)) {
        text += to_string(e) + ' ';
        for (const bool on : {world.is_on<Engine>(e), world.is_on<Banner>(e), world.is_on<Lit>(e)})
            text += on ? '1' : '0';
        text += links_of<Knows>(world, e) + links_of<Ally>(world, e) + links_of<Needs>(world, e) +
                links_of<Owes>(world, e) + links_of<Treaty>(world, e) + links_of<Tether>(world, e) + '\n';
    }
    return text;
}

template <class T>
void flip(weft::World& world, Entity entity) {
    if (!world.has<T>(entity)) {
        world.set(entity, T{});
    } else if (world.is_on<T>(entity)) {
        world.switch_off<T>(entity);
    } else {
        world.switch_on<T>(entity);
    }
}

void change(weft::World& world, weft::Random& random, int steps) {
    for (; steps > 0; --steps) {
        while (world.size() < 14) world.spawn();
        const std::vector<Entity> all = everyone_in(world);
        // One entity is picked so often that its rings grow long enough to be indexed.
        const auto pick = [&] {
            return random.chance(0.3) ? std::ranges::min(all) : all[random.below(all.size())];
        };
        const Entity a = pick();
        const Entity b = pick();
        const std::string text(random.below(30U), 'x');
        switch (random.below(20)) {
            case 0:
                if (random.chance(0.3)) world.despawn(all[random.below(all.size())]);
                break;
            case 1:
                world.unlink<Knows>(a, b);
                break;
            case 2:
                world.unlink<Treaty>(a, b);
                break;
            case 3:
                world.unlink<Owes>(a, b);
                break;
            case 4:
                world.unlink<Ally>(a, b);
                break;
            case 5:
                world.link<Ally>(a, b);
                break;
            case 6:
                if (a < b) world.link<Needs>(a, b);
                break;
            case 7:
                world.link(a, b, Tether{text});
                break;
            case 8:
                flip<Engine>(world, a);
                break;
            case 9:
                flip<Banner>(world, a);
                break;
            case 10:
                flip<Lit>(world, a);
                break;
            case 11:
                world.has<Rock>(a) ? static_cast<void>(world.remove<Rock, Lit>(a))
                                   : static_cast<void>(world.set(a, Rock{}));
                break;
            case 12:
            case 13:
                world.link<Knows>(a, b);
                break;
            case 14:
            case 15:
            case 16:
                world.link(a, b, Treaty{text});
                break;
            default:
                world.link(a, b, Owes{steps, pick()});
        }
    }
}

TEST(RandomRealms, ComeBackFromSnapshotsAndBothFormatsAndGoOnAlike) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        weft::Random random{seed};
        weft::World world;
        weft::World twin;
        weft::History history;
        std::vector<std::string> past;
        for (std::uint64_t round = 0; round < 9; ++round) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
            change(twin, random, 30);
            change(world, random, 90);
            past.push_back(observe(world));
            history.record(world, round);
            const std::uint64_t hash = weft::hash(world, schema());
            ASSERT_EQ(weft::hash(*history.try_get(round), schema()), hash);
            ASSERT_FALSE(weft::diff(world, twin, schema(), 1).empty());
            if (round % 3 == 0) {
                ASSERT_TRUE(history.restore(twin, round));
            } else {
                EXPECT_OK(game::transfer(round % 3 == 1, world, schema(), twin, schema()));
            }
            ASSERT_EQ(observe(twin), past.back());

            // The twin's links have other numbers, which must never show.
            weft::Random same = random;
            change(world, random, 30);
            change(twin, same, 30);
            ASSERT_EQ(observe(twin), observe(world));
            ASSERT_EQ(weft::to_binary(twin, schema()), weft::to_binary(world, schema()));
            ASSERT_EQ(game::differences(world, twin, schema()), "");
        }
        for (std::size_t round = past.size(); round-- > 0;) {
            ASSERT_TRUE(history.restore(world, round));
            ASSERT_EQ(observe(world), past[round]);
        }
    }
}

TEST(RandomRealms, DifferExactlyWhenTheirHashesAndDiffsSaySo) {
    weft::Random random{9};
    weft::World world;
    change(world, random, 150);
    weft::Snapshot before;
    for (int round = 0; round < 100; ++round) {
        world.snapshot(before);
        const std::string seen = observe(world);
        change(world, random, 1);
        const bool differs = weft::hash(before, schema()) != weft::hash(world, schema());
        EXPECT_EQ(weft::diff(before, world, schema(), 1).size(), differs ? 1U : 0U) << round;
        EXPECT_TRUE(differs || observe(world) == seen) << round;
    }
}

// The cycle is found by a search that must not use the stack, and that must not walk each of the 2^n paths.
TEST(LargeRealms, ADeepLadderLoadsAndOneMoreLinkMakesItACycle) {
    weft::World world;
    std::vector<Entity> rungs(10'000);
    for (Entity& rung : rungs) rung = world.spawn();
    for (std::size_t i = 2; i < rungs.size(); ++i) {
        for (const std::size_t below : {i - 1, i - 2}) world.link<Knows>(rungs[i], rungs[below]);
    }
    weft::Schema acyclic;
    acyclic.link<Needs>("knows");
    weft::World loaded;
    EXPECT_OK(game::transfer(false, world, schema(), loaded, acyclic));
    EXPECT_EQ(listed(loaded.targets<Needs>(rungs[9])), (std::vector{rungs[8], rungs[7]}));
    world.link<Knows>(rungs.front(), rungs.back());
    EXPECT_REFUSED("Needs form a cycle through entity",
                   game::transfer(false, world, schema(), loaded, acyclic));
}

}  // namespace
}  // namespace realm
