// Copying and moving entities between worlds: what arrives, what is cut, what each world sees, and misuse.

#include <array>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <weft/save.hpp>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <support/validator.hpp>

namespace transfer_test {

using weft::ChildOf;
using weft::Entity;
using weft::Instance;
using weft::type_id;
using weft::World;

struct Hull {
    int points = 0;
};
struct Aim {
    Entity at;
};
struct Grudges {
    std::map<Entity, std::string> against;
};
/// Like a flat map, it has no nodes to move.
struct NodelessMap : std::map<Entity, int> {
    void extract() = delete;
};
struct Scores {
    NodelessMap by_rival;
};
struct Glow {
    int level = 0;
};
struct Flagged {};
struct Engine {
    std::unique_ptr<int> power;
};
struct Follows {};
struct Aboard {};

/// Move-only, with a member that its description leaves out.
template <class Handles>
class Sealed {
public:
    Sealed() = default;
    Sealed(Handles its_handles, int number)
        : handles(std::move(its_handles)), secret_(std::make_unique<int>(number)) {}
    [[nodiscard]] const int* secret() const { return secret_.get(); }

    Handles handles{};

private:
    std::unique_ptr<int> secret_;
};
using Pilot = Sealed<Entity>;
using Crew = Sealed<std::map<Entity, int>>;

/// Move-only, with no default constructor.
struct Anchor {
    explicit Anchor(Entity entity) : to(entity) {}
    Anchor(Anchor&&) = default;
    Entity to;
};

/// Its conversion refuses a null handle.
struct Leash {
    static inline bool refuses_all = false;
    Entity owner;
};
inline Entity owner_of(const Leash& leash) {
    return leash.owner;
}
inline weft::Result<Leash> leash_of(Entity owner) {
    if (!owner || Leash::refuses_all) return weft::Error{"a leash has an owner."};
    return Leash{owner};
}

WEFT_FIELDS(Hull, points);
WEFT_FIELDS(Aim, at);
WEFT_FIELDS(Grudges, against);
WEFT_FIELDS(Scores, by_rival);
WEFT_FIELDS(Glow, level);
WEFT_FIELDS(Pilot, handles);
WEFT_FIELDS(Crew, handles);
WEFT_FIELDS(Anchor, to);
WEFT_CONVERT(Leash, owner_of, leash_of);
WEFT_FIELDS(Sealed<Leash>, handles);

}  // namespace transfer_test

template <>
inline constexpr weft::Traits weft::traits<transfer_test::Hull>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<transfer_test::Aim>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<transfer_test::Glow>{.transient = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<transfer_test::Aboard>{.despawn_sources = true};

namespace transfer_test {
namespace {

using Cuts = std::vector<weft::CutReference>;
using Drops = std::vector<weft::DroppedEntry>;

class Transfer : public testing::Test {
protected:
    Transfer() {
        schema.component<Hull>("hull");
        schema.component<Aim>("aim");
        schema.component<Grudges>("grudges");
        schema.component<Leash>("leash");
        schema.component<Pilot>("pilot");
        schema.component<Crew>("crew");
        schema.link<Follows>("follows");
        from.link<ChildOf>(gun, ship);
        // So that no entity has the same handle in both worlds.
        for (int count = 0; count < 10; ++count) to.spawn();
    }

    void TearDown() override {
        support::require_intact(from);
        support::require_intact(to);
    }

    weft::Result<Instance> move(const weft::TransferOptions& options = {}) {
        return weft::move_entities(from, to, {&ship, 1}, options);
    }
    weft::Result<Instance> copy(const weft::TransferOptions& options = {}) {
        return weft::copy_entities(from, to, schema, {&ship, 1}, options);
    }

    /// Why both calls refuse, which must change neither world.
    std::array<std::string, 2> refusals(const weft::TransferOptions& options = {}) {
        const std::array before{weft::hash(from, schema), weft::hash(to, schema)};
        std::array<std::string, 2> messages{move(options).error().message, copy(options).error().message};
        EXPECT_EQ(before, (std::array{weft::hash(from, schema), weft::hash(to, schema)}));
        return messages;
    }

    weft::Schema schema;
    World from;
    World to;
    Entity ship = from.spawn(Hull{80});
    Entity gun = from.spawn(Aim{ship});
    Entity rock = from.spawn();
    Entity moon = from.spawn();
};

TEST_F(Transfer, AMoveTakesEveryComponentAndDescendant) {
    from.set(ship, Flagged{}, Glow{3}, weft::Disabled{});
    const Instance moved = move().value();
    const Entity new_gun = moved.copy_of(gun);
    EXPECT_EQ(moved.entities(), (std::vector{moved.copy_of(ship), new_gun}));
    EXPECT_FALSE(from.alive(ship) || from.alive(gun));
    EXPECT_EQ(to.get<Hull>(moved.root()).points, 80);
    EXPECT_EQ(to.get<Glow>(moved.root()).level, 3);
    EXPECT_TRUE(to.has<Flagged>(moved.root()) && to.has<weft::Disabled>(moved.root()));
    EXPECT_EQ(to.get<Aim>(new_gun).at, moved.root());
    EXPECT_EQ(to.target<ChildOf>(new_gun), moved.root());
    EXPECT_TRUE(moved.cut_references().empty() && moved.dropped_entries().empty());
}

TEST_F(Transfer, AMoveOnlyValueArrivesItself) {
    from.set(ship, Engine{std::make_unique<int>(9)}, Pilot{gun, 1},
             Crew{{{gun, 1}, {rock, 2}, {moon, 3}}, 2});
    from.set(gun, Anchor{ship});
    const std::array<const int*, 3> before{from.get<Engine>(ship).power.get(), from.get<Pilot>(ship).secret(),
                                           from.get<Crew>(ship).secret()};
    to.validate<Pilot>([](const Pilot&) { return true; }).detach();
    const Instance moved = move({.without_handles = {type_id<Engine>()}}).value();
    const Entity root = moved.root();
    EXPECT_EQ(to.get<Engine>(root).power.get(), before[0]);
    EXPECT_EQ(to.get<Pilot>(root).secret(), before[1]);
    EXPECT_EQ(to.get<Crew>(root).secret(), before[2]);
    EXPECT_EQ(to.get<Pilot>(root).handles, moved.copy_of(gun));
    EXPECT_EQ(to.get<Crew>(root).handles, (std::map<Entity, int>{{Entity{}, 2}, {moved.copy_of(gun), 1}}));
    EXPECT_EQ(to.get<Anchor>(moved.copy_of(gun)).to, root);
    EXPECT_EQ(moved.dropped_entries(), (Drops{{ship, type_id<Crew>()}}));
}

TEST_F(Transfer, MapEntriesWhoseKeysMergeAreListed) {
    from.set(gun, Grudges{{{ship, "inside"}, {rock, "first"}, {moon, "second"}}});
    for (const Instance& made : {copy().value(), move().value()}) {
        const std::map<Entity, std::string> expected{{Entity{}, "first"}, {made.root(), "inside"}};
        EXPECT_EQ(to.get<Grudges>(made.copy_of(gun)).against, expected);
        EXPECT_EQ(made.cut_references(),
                  (Cuts{{gun, type_id<Grudges>(), rock}, {gun, type_id<Grudges>(), moon}}));
        EXPECT_EQ(made.dropped_entries(), (Drops{{gun, type_id<Grudges>()}}));
    }
}

TEST_F(Transfer, AMapWithoutNodesIsRemappedToo) {
    schema.component<Scores>("scores");
    from.set(gun, Scores{{{{ship, 1}, {rock, 2}, {moon, 3}}}});
    for (const Instance& made : {copy().value(), move().value()}) {
        const std::map<Entity, int>& scores = to.get<Scores>(made.copy_of(gun)).by_rival;
        EXPECT_EQ(scores, (std::map<Entity, int>{{Entity{}, 2}, {made.root(), 1}}));
        EXPECT_EQ(made.dropped_entries().size(), 1U);
    }
}

TEST_F(Transfer, OnlyAMoveCutsLinksFromOutsideAndTheirSourcesLive) {
    from.link<Follows>(ship, moon);
    from.link<Aboard>(rock, ship);
    const weft::CutReference outward{ship, type_id<Follows>(), moon, true};
    EXPECT_EQ(copy()->cut_references(), Cuts{outward});
    EXPECT_EQ(move()->cut_references(), (Cuts{outward, {rock, type_id<Aboard>(), ship, true}}));
    EXPECT_TRUE(from.alive(rock));
    EXPECT_FALSE(from.target<Aboard>(rock));
}

TEST_F(Transfer, TheOptionsChooseWhichSourcesComeAlong) {
    from.link<Follows>(rock, ship);
    from.link<Follows>(moon, rock);
    from.link<Follows>(ship, moon);
    const weft::TransferOptions options{.bring_sources = {type_id<Follows>()}};
    for (const Instance& made : {copy(options).value(), move(options).value()}) {
        EXPECT_EQ(made.entities(), (std::vector{made.copy_of(ship), made.copy_of(rock), made.copy_of(moon)}));
        EXPECT_EQ(to.target<Follows>(made.root()), made.copy_of(moon));
    }
    EXPECT_TRUE(from.alive(gun));
}

TEST_F(Transfer, EachOutsideTargetIsAskedAboutOnceAndMayGetAProxy) {
    from.set(ship, Aim{moon}, Grudges{{{rock, "a"}, {moon, "b"}}});
    from.link<Follows>(gun, rock);
    std::vector<Entity> asked;
    Entity proxy;
    const auto outside = [&](Entity target) {
        asked.push_back(target);
        return target == rock ? proxy = to.spawn() : Entity{};
    };
    const Instance moved = move({.outside = outside}).value();
    EXPECT_EQ(asked, (std::vector{rock, moon}));
    EXPECT_EQ(to.target<Follows>(moved.copy_of(gun)), proxy);
    EXPECT_EQ(to.get<Grudges>(moved.root()).against.at(proxy), "a");
    EXPECT_EQ(moved.cut_references(), (Cuts{{ship, type_id<Aim>(), moon}, {ship, type_id<Grudges>(), moon}}));
}

TEST_F(Transfer, ACopyWithinAWorldCanKeepItsOutsideReferences) {
    from.link<ChildOf>(ship, moon);
    from.set(ship, Aim{rock});
    const weft::TransferOptions keep{.outside = [](Entity same) { return same; }};
    const Instance twin = weft::copy_entities(from, from, schema, {&ship, 1}, keep).value();
    EXPECT_EQ(from.target<ChildOf>(twin.root()), moon);
    EXPECT_EQ(from.get<Aim>(twin.root()).at, rock);
    EXPECT_EQ(from.get<Aim>(twin.copy_of(gun)).at, twin.root());
}

TEST_F(Transfer, ALinkIsCutIfItsNewTargetIsDead) {
    from.link<Follows>(ship, moon);
    const Entity dead = to.spawn();
    to.despawn(dead);
    EXPECT_EQ(move({.outside = [&](Entity) { return dead; }})->cut_references(),
              (Cuts{{ship, type_id<Follows>(), moon, true}}));
}

TEST_F(Transfer, ACopyNeedsTheSchemaOnlyForLinksThatItMakes) {
    from.link<Aboard>(ship, moon);
    EXPECT_EQ(copy()->cut_references().size(), 1U);
    const Entity dock = to.spawn();
    EXPECT_ERROR("copy_entities()...link<...Aboard>", copy({.outside = [&](Entity) { return dock; }}));
    schema.skip<Aboard>();
    EXPECT_TRUE(copy()->cut_references().empty());
}

TEST_F(Transfer, RulesSeeTheNewHandlesAndARefusalChangesNeitherWorld) {
    from.set(ship, Pilot{gun, 1}, Crew{{{rock, 2}, {moon, 3}}, 2}, weft::Name{"ship"});
    from.set(gun, Aim{rock});
    const weft::Subscription never = from.on_remove<Hull>([](Entity, const Hull&) { ADD_FAILURE(); });
    to.validate<Aim>([](const Aim& aim) { return static_cast<bool>(aim.at); }).detach();
    ASSERT_EQ(from.find("ship"), ship);
    for (const std::string& message : refusals())
        EXPECT_TRUE(support::mentions(message, "_entities()...rule...Aim"));
    EXPECT_EQ(*from.get<Crew>(ship).secret(), 2);
    EXPECT_EQ(from.find("ship"), ship);
}

TEST_F(Transfer, AConversionCanRefuse) {
    from.set(gun, Leash{rock});
    for (const std::string& message : refusals())
        EXPECT_TRUE(support::mentions(message, "Leash...a leash has an owner."));
}

TEST_F(Transfer, AConvertedValueIsRemapped) {
    from.set(gun, Leash{ship});
    for (const Instance& made : {copy().value(), move().value()})
        EXPECT_EQ(to.get<Leash>(made.copy_of(gun)).owner, made.root());
}

TEST_F(Transfer, TheFunctionForOutsideTargetsCanRefuse) {
    from.set(gun, Aim{rock});
    const auto forbid = [](Entity) { return weft::Error{"use an id."}; };
    for (const std::string& message : refusals({.outside = forbid}))
        EXPECT_TRUE(support::mentions(message, weft::to_string(rock) + ": use an id."));
}

TEST_F(Transfer, HooksSeeADespawnThenASpawnAndCommandsComeLast) {
    support::Journal journal;
    const auto use_both = [&](World&) {
        journal.note("command", from.alive(from.spawn()) && to.alive(to.spawn()));
    };
    const auto leave = [&](Entity entity, const Aim& aim, weft::Commands& commands) {
        journal.note("remove", entity == gun && from.has<Hull>(aim.at));
        commands.call(use_both);
    };
    const auto arrive = [&](Entity, const Aim& aim, weft::Commands& commands) {
        journal.note("add", to.has<Hull>(aim.at) && !from.alive(ship));
        commands.call(use_both);
    };
    from.link<Follows>(rock, gun);
    const std::array hooks{from.on_remove<Aim>(leave), to.on_add<Aim>(arrive),
                           from.on_unlink<Follows>([&](Entity, Entity) { journal.note("unlink"); }),
                           to.on_link<ChildOf>([&](Entity, Entity) { journal.note("link"); })};
    move().value();
    EXPECT_EQ(journal.take(), "remove1 unlink add1 link command1 command1");
}

TEST_F(Transfer, AHookThatThrowsDoesNotStopTheMove) {
    const std::array hooks{from.on_remove<Hull>([](Entity, const Hull&) { throw std::range_error{"first"}; }),
                           to.on_add<Hull>([](Entity, const Hull&) { throw std::logic_error{"second"}; })};
    EXPECT_THROW(static_cast<void>(move()), std::range_error);
    EXPECT_FALSE(from.alive(ship));
    EXPECT_EQ(to.query<const Hull>().count(), 1U);
}

TEST_F(Transfer, TheStandInArrivesIfRemappingFailsAfterItsTrial) {
    from.set(ship, Sealed<Leash>{{gun}, 1});
    from.on_remove<Hull>([](Entity, const Hull&) { Leash::refuses_all = true; }).detach();
    EXPECT_ERROR("a leash has an owner.", move());
    Leash::refuses_all = false;
    EXPECT_FALSE(from.alive(ship));
    ASSERT_EQ(to.query<const Sealed<Leash>>().count(), 1U);
    to.each([&](Entity entity, const Sealed<Leash>& sealed) {
        EXPECT_EQ(to.target<ChildOf>(sealed.handles.owner), entity);
    });
}

TEST_F(Transfer, ChangeFiltersSeeARemovalAndAnAddition) {
    std::vector<Entity> removed;
    weft::Schedule schedule;
    schedule.add(weft::stage::update, [&](weft::Removed<Hull> gone) {
        for (const Entity entity : gone) removed.push_back(entity);
    });
    schedule.run(from, 0);
    auto added = to.query<weft::Added<Hull>>();
    move().value();
    schedule.run(from, 0);
    EXPECT_EQ(removed, std::vector{ship});
    EXPECT_EQ(added.count(), 1U);
}

TEST_F(Transfer, NamesAreFoundWhereTheyWent) {
    const std::string name(40, 'n');
    from.set(ship, weft::Name{name});
    ASSERT_TRUE(from.find(name) && !to.find(name));
    const Entity root = move()->root();
    EXPECT_EQ(to.find(name), root);
    EXPECT_FALSE(from.find(name));
}

TEST_F(Transfer, ARunTimeTypeOutlivesTheWorldThatDefinedIt) {
    const weft::TypeId mana = from.define_type({"mana", sizeof(int), alignof(int)});
    const int amount = 7;
    from.set_copy(ship, mana, &amount);
    EXPECT_ERROR("mana...without_handles", move());
    const Entity root = move({.without_handles = {mana}})->root();
    from = World{};
    EXPECT_EQ(std::memcmp(to.try_get(root, to.find_type("mana")), &amount, sizeof amount), 0);
}

TEST_F(Transfer, RepeatsInTheListCountOnceAndAnEmptyListIsFine) {
    EXPECT_FALSE(weft::move_entities(from, to, {})->root());
    const Instance moved = weft::move_entities(from, to, std::array{gun, ship, gun}).value();
    EXPECT_EQ(moved.entities(), (std::vector{moved.copy_of(gun), moved.copy_of(ship)}));
}

TEST_F(Transfer, MisuseIsNamedAndMovesNothing) {
    from.despawn(rock);
    EXPECT_ERROR("move_entities()...not alive", weft::move_entities(from, to, std::array{ship, rock}));
    EXPECT_ERROR("move_entities()...same world", weft::move_entities(from, from, {&ship, 1}));
    EXPECT_ERROR("null TypeId", move({.bring_sources = {weft::TypeId{}}}));
    from.each([&](Hull&) { EXPECT_ERROR("move_entities() was called while", move()); });
    to.spawn(Glow{});
    to.each([&](Glow&) { EXPECT_ERROR("move_entities() was called while", move()); });

    from.set(ship, Aim{moon});
    EXPECT_ERROR("despawn(...was called while",
                 move({.outside = [&](Entity) { return from.despawn(gun), Entity{}; }}));
    from.set(gun, Anchor{ship});
    to.validate<Anchor>([](const Anchor&) { return true; }).detach();
    EXPECT_ERROR("move_entities()...Anchor...default constructor", move());
    from.set(gun, Engine{});
    EXPECT_ERROR("move_entities()...Engine...WEFT_FIELDS...without_handles", move());
    EXPECT_EQ(from.get<Aim>(gun).at, ship);
    EXPECT_EQ(to.query<const Hull>().count(), 0U);
}

TEST_F(Transfer, AStowedEntityIsMisuse) {
    static_cast<void>(weft::stow(from, schema, {&gun, 1}));
    EXPECT_ERROR("move_entities()...is stowed", move());
    EXPECT_ERROR("copy_entities()...is stowed", copy());
}

TEST_F(Transfer, AnotherRunTimeTypeOfTheSameNameIsMisuse) {
    const weft::TypeId mana = from.define_type({"mana", sizeof(int), alignof(int)});
    static_cast<void>(to.define_type({"mana", sizeof(double), alignof(double)}));
    const int amount = 7;
    from.set_copy(ship, mana, &amount);
    EXPECT_ERROR("disagree on mana", move({.without_handles = {mana}}));
    EXPECT_TRUE(from.alive(ship));
}

TEST(TransferredHandles, ThatPointOutsideNeverComeToNameANewEntity) {
    World from;
    World to;
    const Entity stranger = from.spawn();
    const std::array moved{from.spawn(Aim{stranger})};
    const weft::TransferOptions options{.outside = [](Entity target) { return target; }};
    const Instance made = weft::move_entities(from, to, moved, options).value();
    ASSERT_EQ(made.copy_of(moved[0]), stranger) << "both have the first handle of their world";
    EXPECT_EQ(to.get<Aim>(made.copy_of(moved[0])).at, Entity{});
    EXPECT_EQ(made.cut_references().size(), 1U);
}

}  // namespace
}  // namespace transfer_test
