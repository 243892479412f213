// despawn_all, set_all and remove_all, each against the same calls one by one.

#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/memory.hpp>
#include <support/validator.hpp>

namespace bulk {
struct Score {
    int points = 0;
};
struct Marked {};
}  // namespace bulk

template <>
inline constexpr weft::Traits weft::traits<bulk::Score>{.tracked = true};

namespace bulk {
namespace {

using namespace support;
using weft::Entity;
using weft::With;
using weft::Without;
using weft::World;

enum class Extras : std::uint8_t { none, tracked, links, hooks };

// Two of these with one seed are equal, and have a few dozen tables in no tidy order.
template <class Kind>
class Crowd {
public:
    Crowd(std::uint64_t seed, Extras extras) {
        weft::Random random{seed};
        Entities made;
        for (int i = 0; i < 120; ++i) {
            const Entity entity = made.emplace_back(world.spawn());
            if (random.chance(0.7)) world.set(entity, Position{static_cast<float>(i), 0});
            if (random.chance(0.5)) world.set(entity, Health<Kind>{i});
            if (random.chance(0.3)) world.set(entity, Counted<Kind>{i});
            if (random.chance(0.3)) world.set(entity, Marked{});
            if (random.chance(0.1)) world.set(entity, weft::Disabled{});
            if (extras == Extras::tracked && random.chance(0.5)) world.set(entity, Score{i});
            const Entity other = made[random.below(made.size())];
            if (extras == Extras::links && other != entity && world.alive(other) && random.chance(0.2))
                world.link<weft::ChildOf>(entity, other);
            if (random.chance(0.1)) world.despawn(other);
        }
        changed_.each([](Entity) {});
        added_.each([](Entity) {});
        for (const Entity entity : matches<With<Position>, Without<Score>>(world)) {
            if (extras == Extras::tracked && random.chance(0.3)) world.set(entity, Score{});
        }
        for (const Entity entity : matches<With<Score, Marked>>(world)) world.get<Score>(entity).points += 1;
        if (extras != Extras::hooks) return;
        const auto note = [this](Entity entity, Health<Kind>&, weft::Commands& commands) {
            log << "hook " << entity << '\n';
            commands.despawn(Entity::from_bits(entity.bits() ^ 1U));
        };
        world.on_add<Health<Kind>>(note).detach();
        world.on_remove<Health<Kind>>(note).detach();
    }

    /// All that can be seen: values, marks, every order, and the handles that come next.
    std::string describe() {
        require_intact(world);
        for (const Entity entity : matches<weft::IncludeDisabled>(world)) {
            const auto* counted = world.try_get<Counted<Kind>>(entity);
            log << entity << ' ' << world.components(entity).size() << ' ' << world.get_or<Position>(entity).x
                << ' ' << world.get_or<Health<Kind>>(entity).points << ' '
                << world.get_or<Score>(entity).points << ' ' << (counted != nullptr ? counted->value : -1)
                << ' ' << world.target<weft::ChildOf>(entity) << '\n';
        }
        for (const weft::TableInfo& table : world.tables()) log << table.size << ' ';
        for (const Entity entity : matches<With<Health<Kind>>>(world)) log << entity << ' ';
        changed_.each([&](Entity entity) { log << "changed " << entity << ' '; });
        added_.each([&](Entity entity) { log << "added " << entity << ' '; });
        for (int i = 0; i < 130; ++i) log << world.spawn() << ' ';
        return log.str();
    }

    /// Before the world, whose hooks write to it at teardown.
    std::ostringstream log;
    World world;

private:
    weft::Query<Entity, weft::Changed<Score>> changed_ = world.query<Entity, weft::Changed<Score>>();
    weft::Query<Entity, weft::Added<Score>> added_ = world.query<Entity, weft::Added<Score>>();
};

template <class Kind, class... Terms, class All, class One>
void expect_alike_for(All all, One one) {
    for (const Extras extras : {Extras::none, Extras::tracked, Extras::links, Extras::hooks}) {
        for (std::uint64_t seed = 1; seed <= 4; ++seed) {
            Crowd<Kind> at_once{seed, extras};
            Crowd<Kind> singly{seed, extras};
            const Entities chosen = matches<Terms...>(singly.world);
            ASSERT_FALSE(chosen.empty());
            for (const Entity entity : chosen) {
                if (singly.world.alive(entity)) one(singly.world, entity);
            }
            EXPECT_EQ(all(at_once.world, at_once.world.template query<Terms...>()), chosen.size());
            ASSERT_EQ(at_once.describe(), singly.describe());
        }
    }
    EXPECT_EQ(Census::living, 0);
    EXPECT_EQ(Census::misplaced, 0);
}

template <class Kind, class All, class One>
void expect_alike(All all, One one) {
    expect_alike_for<Kind, With<Position>>(all, one);
    expect_alike_for<Kind, With<Health<Kind>>, Without<Marked>>(all, one);
}

STORAGE_SUITE(Bulk);

TYPED_TEST(Bulk, DespawnAllEqualsDespawningOneByOne) {
    expect_alike<TypeParam>([](World& world, const auto& query) { return world.despawn_all(query); },
                            [](World& world, Entity entity) { world.despawn(entity); });
}

TYPED_TEST(Bulk, SetAllEqualsSettingOneByOne) {
    const auto expect = [](auto... values) {
        expect_alike<TypeParam>(
            [&](World& world, const auto& query) { return world.set_all(query, values...); },
            [&](World& world, Entity entity) { world.set(entity, values...); });
    };
    expect(Marked{});
    expect(Health<TypeParam>{-7}, Marked{});
    expect(Score{-7}, Label<TypeParam>{"long enough to live on the heap"});
}

TYPED_TEST(Bulk, RemoveAllEqualsRemovingOneByOne) {
    const auto expect = []<class... Ts>(std::type_identity<Ts>...) {
        expect_alike<TypeParam>(
            [](World& world, const auto& query) { return world.remove_all<Ts...>(query); },
            [](World& world, Entity entity) { world.remove<Ts...>(entity); });
    };
    expect(std::type_identity<Counted<TypeParam>>{}, std::type_identity<Position>{});
    expect(std::type_identity<Health<TypeParam>>{}, std::type_identity<Score>{});
}

TYPED_TEST(Bulk, AValueMayReferIntoTheWorld) {
    World world;
    const Entity first = world.spawn(Position{}, Health<TypeParam>{9});
    const Entity second = world.spawn(Position{});
    world.set_all(world.query<Position>(), world.get<Health<TypeParam>>(first));
    EXPECT_EQ(world.get<Health<TypeParam>>(second).points, 9);
}

TEST(BulkCalls, AWholeTableKeepsItsArraysAndItsMarks) {
    World world;
    const Entities all = world.spawn_many(1000, [](std::size_t) { return std::tuple{Score{}}; });
    const auto changed = world.query<Entity, weft::Changed<Score>>();
    changed.each([](Entity) {});
    const Score* place = &world.get<Score>(all[700]);
    world.set_all(world.query<With<Score>>(), Position{1, 2});
    require_intact(world);
    EXPECT_EQ(&world.get<const Score>(all[700]), place);
    EXPECT_EQ(std::get<Entity>(changed.single()), all[700]);
    world.remove_all<Position>(world.query<With<Score>>());
    EXPECT_EQ(&world.get<const Score>(all[700]), place);
}

TEST(BulkCalls, AWholeTableIsDespawnedWithoutClosingGaps) {
    static int moves = 0;
    struct Heavy {
        Heavy() = default;
        Heavy(Heavy&& /*other*/) noexcept { ++moves; }
    };
    World world;
    for (int i = 0; i < 3; ++i) world.spawn(Heavy{});
    moves = 0;
    EXPECT_EQ(world.despawn_all(world.query<With<Heavy>>()), 3U);
    EXPECT_EQ(moves, 0);
}

TEST(BulkCalls, UnusedRoomIsNotHandedOnToAnotherTable) {
    CountingMemory memory;
    World world{&memory};
    world.reserve<Position>(10'000);
    world.spawn(Position{});
    const std::size_t before = memory.bytes;
    world.set_all(world.query<Position>(), Aligned<InTable>{});
    EXPECT_LT(memory.bytes - before, 100 * sizeof(Aligned<InTable>));
}

/// Notes another entity's position when it ends.
struct Witness {
    Witness(const World& its_world, Entity its_subject, std::vector<float>& its_notes)
        : world(&its_world), subject(its_subject), notes(&its_notes) {}
    Witness(Witness&& other) noexcept
        : world(std::exchange(other.world, nullptr)), subject(other.subject), notes(other.notes) {}
    ~Witness() {
        if (world != nullptr) notes->push_back(world->get_or<Position>(subject).x);
    }

    const World* world;
    Entity subject;
    std::vector<float>* notes;
};

TEST(BulkCalls, ADestructorFindsOtherEntitiesWhole) {
    std::vector<float> notes;
    World world;
    // So that the column of witnesses comes before that of positions.
    world.reserve<Witness>(1);
    const Entity first = world.spawn(Position{7, 0});
    const Entity second = world.spawn(Position{9, 0});
    world.set(first, Witness{world, second, notes});
    world.set(second, Witness{world, first, notes});
    world.remove_all<Witness>(world.query<Position>());
    EXPECT_EQ(notes, (std::vector<float>{9, 7}));
}

TEST(BulkCalls, AChangeFilterTakesWhatChangedSinceTheQueryLastLooked) {
    World world;
    const Entity quiet = world.spawn(Score{});
    const Entity busy = world.spawn(Score{});
    const auto changed = world.query<weft::Changed<Score>>();
    EXPECT_EQ(world.set_all(changed, Position{}), 2U);
    world.get<Score>(busy).points = 1;
    EXPECT_EQ(world.despawn_all(changed), 1U);
    EXPECT_EQ(matches<>(world), Entities{quiet});
}

TEST(BulkCalls, TheRestApplyAfterOneThrows) {
    World world;
    const Entity refused = world.spawn(Position{});
    const Entity accepted = world.spawn(Position{});
    const auto rule = world.validate<Marked>([&](Entity entity, const Marked&) { return entity != refused; });
    EXPECT_ERROR("a rule refused", world.set_all(world.query<Position>(), Marked{}));
    EXPECT_EQ(matches<With<Marked>>(world), Entities{accepted});
}

TEST(BulkCalls, ALoopOrAnotherWorldsQueryIsRefused) {
    World world;
    World other;
    world.spawn(Position{});
    const auto all = world.query<Position>();
    EXPECT_ERROR("despawn_all()...commands.call()", all.each([&](Position&) { world.despawn_all(all); }));
    EXPECT_ERROR("remove_all()...another world", other.remove_all<Position>(all));
    EXPECT_EQ(all.count(), 1U);
}

void clear_the_board(weft::Query<With<Marked>> marked, weft::Commands& commands) {
    commands.call([=](World& world) { world.despawn_all(marked); });
}

TEST(BulkCalls, ASystemQueuesOne) {
    World world;
    world.spawn(Marked{});
    const Entity kept = world.spawn(Position{});
    weft::Schedule schedule;
    schedule.add<clear_the_board>(weft::stage::update);
    schedule.run(world, 0);
    EXPECT_EQ(matches<>(world), Entities{kept});
}

}  // namespace
}  // namespace bulk
