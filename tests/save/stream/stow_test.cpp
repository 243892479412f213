// What `stow` and `unstow` do to a world, and what `Stowed` means to the rest of Weft.

#include <algorithm>
#include <map>
#include <stdexcept>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/validator.hpp>

#include "land.hpp"

namespace land {
namespace {

class Stowing : public testing::Test {
protected:
    void TearDown() override { support::require_intact(world); }

    [[nodiscard]] std::uint64_t state() const { return weft::hash(world, schema()); }

    /// Expects the parcel to be refused in these words, with no change to the world or to the parcel.
    void expect_refusal(weft::Parcel& parcel, std::string_view words) {
        const std::uint64_t before = state();
        const std::uint64_t hash = parcel.hash();
        EXPECT_ERROR(words, weft::unstow(world, std::move(parcel)).value());
        EXPECT_EQ(state(), before);
        EXPECT_EQ(parcel.hash(), hash);  // NOLINT(bugprone-use-after-move): a refusal moves nothing.
    }

    World world;
    Entity home = world.spawn(Place{0, 0});
    Entity ada = world.spawn(Place{1, 2}, Diary{"a text that is too long to be inline", {home}}, Fever{39});
    Entity bob = world.spawn(Place{3, 4}, Tame{});
};

TEST_F(Stowing, ComponentsLeaveAndReturnWhileHandlesAndLinksStay) {
    world.link<ChildOf>(ada, home);
    world.link<Trails>(home, bob);
    const Diary diary = world.get<Diary>(ada);
    const Bytes bytes = stow(world, {ada, bob});
    EXPECT_EQ(world.components(ada), std::vector{weft::type_id<Stowed>()});
    EXPECT_EQ(world.target<ChildOf>(ada), home);
    EXPECT_EQ(world.target<Trails>(home), bob);

    weft::Parcel parcel = weft::read_parcel(schema(), bytes).value();
    EXPECT_EQ(parcel.hash(), world.get<Stowed>(bob).hash);
    EXPECT_TRUE(std::ranges::equal(parcel.entities(), std::vector{ada, bob}));
    weft::unstow(world, std::move(parcel)).value();
    EXPECT_EQ(world.get<Diary>(ada), diary);
    EXPECT_EQ(world.get<Fever>(ada).degrees, 39);
    EXPECT_TRUE(world.has<Tame>(bob));
    EXPECT_FALSE(world.has<Stowed>(ada));
}

TEST_F(Stowing, NameDisabledAndSkippedComponentsStayAndTransientOnesGoForGood) {
    world.set(ada, Name{"Ada"}, Disabled{}, Pinned{}, Halo{});
    const Bytes bytes = stow(world, {ada});
    EXPECT_EQ(world.find("Ada"), ada);
    EXPECT_TRUE(world.has<Disabled>(ada) && world.has<Pinned>(ada));
    EXPECT_FALSE(world.has<Halo>(ada));
    world.remove<Name, Disabled>(ada);
    bring_back(world, bytes).value();
    EXPECT_FALSE(world.has<Halo>(ada) || world.has<Name>(ada) || world.has<Disabled>(ada));
}

TEST_F(Stowing, LeavingAndReturningEndAndStartAMatchButALoadDoesNeither) {
    std::vector<Entity> started;
    std::vector<Entity> ended;
    const weft::Subscription hooks[] = {
        world.on_match<weft::With<Tame>>([&](Entity entity) { started.push_back(entity); }),
        world.on_unmatch<weft::With<Place>>([&](Entity entity) { ended.push_back(entity); }),
    };
    const Bytes bytes = stow(world, {ada, bob});
    EXPECT_EQ(ended, (std::vector{ada, bob}));
    bring_back(world, bytes).value();
    weft::from_binary(world, schema(), weft::to_binary(world, schema())).value();
    EXPECT_EQ(started, std::vector{bob});
    EXPECT_EQ(ended, (std::vector{ada, bob}));
}

TEST_F(Stowing, AMatchThatLastsThroughItRunsNoHook) {
    const weft::Subscription hook =
        world.on_unmatch<weft::AnyOf<Place, Stowed>>([](Entity) { ADD_FAILURE() << "it still matches"; });
    bring_back(world, stow(world, {ada})).value();
    EXPECT_TRUE(world.has<Place>(ada));
}

TEST_F(Stowing, QueriesPassOverAStowedEntityUnlessTheyAskForIt) {
    const auto older = world.query<Entity>();
    EXPECT_EQ(older.count(), 3U);
    world.set(bob, Disabled{});
    static_cast<void>(stow(world, {ada, bob}));
    world.set(ada, Fever{});
    EXPECT_EQ(older.count(), 1U);
    EXPECT_FALSE(older.contains(ada));
    EXPECT_EQ(world.query<Fever>().count(), 0U);
    EXPECT_EQ(world.query<weft::With<Disabled>>().count(), 0U);
    EXPECT_EQ(world.query<Stowed>().count(), 1U);
    EXPECT_EQ((world.query<Entity, weft::Optional<Stowed>>().count()), 2U);
    EXPECT_EQ((world.query<Stowed, weft::IncludeDisabled>().count()), 2U);
    EXPECT_EQ((world.query<Entity, weft::IncludeDisabled>().count()), 3U);

    const weft::TypeTerm fevered{weft::type_id<Fever>(), weft::TypeTerm::read};
    EXPECT_EQ(world.query({fevered}).count(), 0U);
    EXPECT_EQ(world.query({fevered}, {.include_disabled = true}).count(), 1U);
    EXPECT_EQ(world.query({{weft::type_id<Stowed>(), weft::TypeTerm::read}}).count(), 1U);
}

TEST_F(Stowing, AWorldThatStowsNothingNeverMeetsStowed) {
    EXPECT_EQ(world.query<Place>().count(), 3U);
    const std::uint64_t before = state();
    bring_back(world, stow(world, {})).value();
    EXPECT_EQ(state(), before);
    EXPECT_EQ(weft::to_json(world, schema()).find("stowed"), std::string::npos);
    EXPECT_EQ(std::ranges::count(world.component_types(), weft::type_id<Stowed>()), 0);
}

TEST_F(Stowing, StowedIsInHashesAndDiffs) {
    World other;
    weft::from_binary(other, schema(), weft::to_binary(world, schema())).value();
    other.get<Place>(bob).x = 99;
    static_cast<void>(stow(world, {bob}));
    static_cast<void>(stow(other, {bob}));
    EXPECT_NE(weft::hash(other, schema()), state());
    const std::vector<weft::Difference> found = weft::diff(world, other, schema());
    ASSERT_EQ(found.size(), 1U);
    EXPECT_TRUE(support::mentions(to_string(found[0]), "2v1 weft.stowed.hash"));
}

TEST_F(Stowing, MisuseIsNamedAndChangesNothing) {
    struct Unlisted {};
    const Entity gone = world.spawn();
    world.despawn(gone);
    static_cast<void>(stow(world, {home}));
    const std::uint64_t before = state();
    EXPECT_ERROR("stow(): entity 3v1 is not alive", stow(world, {ada, gone}));
    EXPECT_ERROR("stow(): entity 0v1 is already stowed", stow(world, {ada, home}));
    EXPECT_ERROR("stow(): entity 1v1 is given twice", stow(world, {ada, bob, ada}));
    EXPECT_ERROR("stow() was called while a loop", world.each([&](const Tame&) { stow(world, {ada}); }));
    EXPECT_ERROR("clone(0v1): the entity is stowed", world.clone(home));
    {
        const weft::Subscription rule = world.validate<Stowed>([](const Stowed&) { return false; });
        EXPECT_ERROR("stow(): for entity 1v1, a rule refused", stow(world, {ada}));
    }
    EXPECT_EQ(state(), before);
    world.set(bob, Unlisted{});
    EXPECT_ERROR("stow(): ...does not know: component<...Unlisted>", stow(world, {ada, bob}));
    EXPECT_TRUE(world.has<Place>(ada));
    // Only the region's own types need to be listed.
    bring_back(world, stow(world, {ada})).value();
}

struct Pet {
    int kind = 0;
    int mood = 0;
    friend auto operator<=>(const Pet&, const Pet&) = default;
};
int kind_of(const Pet& pet) {
    return pet.kind;
}
Pet pet_of(int kind) {
    return {kind, 0};
}
WEFT_CONVERT(Pet, kind_of, pet_of);
struct Kennel {
    std::map<Pet, int> meals;
};
WEFT_FIELDS(Kennel, meals);

TEST_F(Stowing, ValuesThatCouldNotBeReadBackAreNotStowed) {
    weft::Schema known = schema();
    known.component<Kennel>("kennel");
    world.set(bob, Kennel{{{{1, 1}, 1}, {{1, 2}, 2}}});
    EXPECT_ERROR("stow(): two keys of a map", stow(world, {bob}, known));
    EXPECT_TRUE(world.has<Kennel>(bob));
}

TEST_F(Stowing, UnstowKeepsWhatWasSetMeanwhileAndPassesOverTheDead) {
    const Bytes bytes = stow(world, {ada, bob});
    world.set(ada, Place{7, 7});
    world.despawn(bob);
    const Entity heir = world.spawn();
    bring_back(world, bytes).value();
    EXPECT_EQ(world.get<Place>(ada), (Place{7, 7}));
    EXPECT_EQ(world.get<Fever>(ada).degrees, 39);
    EXPECT_TRUE(world.components(heir).empty());
}

TEST_F(Stowing, AStaleParcelIsRefused) {
    const Bytes old = stow(world, {ada, bob});
    bring_back(world, old).value();
    weft::Parcel stale = weft::read_parcel(schema(), old).value();
    expect_refusal(stale, "unstow(): the parcel is stale, since entity 1v1 is not stowed");
    world.get<Place>(bob).x = 5;
    const Bytes fresh = stow(world, {ada, bob});
    expect_refusal(stale, "stale, since entity 1v1 waits for another");
    bring_back(world, fresh).value();
    EXPECT_EQ(world.get<Place>(bob).x, 5);
}

TEST_F(Stowing, AParcelThatARuleRefusesCanBeTriedAgain) {
    weft::Parcel parcel = weft::read_parcel(schema(), stow(world, {ada, bob})).value();
    weft::Subscription rule = world.validate<Place>([](const Place& place) { return place.x < 3; });
    expect_refusal(parcel, "unstow(): for entity 2v1, a rule refused the value of land::Place");
    rule.disconnect();
    const auto unstow = [&] { weft::unstow(world, std::move(parcel)).value(); };
    EXPECT_ERROR("unstow() was called while a loop", world.each([&](const Place&) { unstow(); }));
    unstow();
    EXPECT_EQ(world.get<Diary>(ada).friends, std::vector{home});
    EXPECT_TRUE(parcel.entities().empty());
    EXPECT_ERROR("unstow(): the parcel is spent", unstow());
}

TEST_F(Stowing, HooksSeeTheWholeRegionBeforeItLeavesAndAfterItReturns) {
    std::string log;
    const auto note = [&](char event) {
        return [&, event](Entity, const auto&) {
            log += event;
            log += world.has<Place>(ada) && world.has<Place>(bob) ? '+' : '-';
        };
    };
    const auto hook = [&]<class T>(T, char added, char removed) {
        world.on_add<T>([call = note(added)](Entity entity, const T& it) { call(entity, it); }).detach();
        world.on_remove<T>([call = note(removed)](Entity entity, const T& it) { call(entity, it); }).detach();
    };
    world.set(bob, Halo{});
    hook(Place{}, 'P', 'p');
    hook(Stowed{}, 'S', 's');
    hook(Halo{}, 'H', 'h');
    const Bytes bytes = stow(world, {ada, bob});
    EXPECT_EQ(std::exchange(log, ""), "p+p+h+S-S-");
    bring_back(world, bytes).value();
    EXPECT_EQ(log, "s-s-P+P+");
    world.clear();
}

TEST_F(Stowing, SystemsSeeRemovedAndAdded) {
    std::vector<Entity> removed;
    std::vector<Entity> added;
    weft::Schedule schedule;
    schedule.add(weft::stage::update,
                 [&](weft::Removed<Diary> gone, weft::Query<Entity, weft::Added<Diary>> come) {
                     removed.clear();
                     added.clear();
                     for (const Entity entity : gone) removed.push_back(entity);
                     come.each([&](Entity entity) { added.push_back(entity); });
                 });
    schedule.run(world, 0);
    const Bytes bytes = stow(world, {ada});
    schedule.run(world, 0);
    EXPECT_EQ(removed, std::vector{ada});
    EXPECT_TRUE(added.empty());
    bring_back(world, bytes).value();
    schedule.run(world, 0);
    EXPECT_EQ(added, std::vector{ada});
}

TEST_F(Stowing, AHookThatThrowsDoesNotLoseTheBytes) {
    weft::Subscription hook =
        world.on_remove<Tame>([](Entity, const Tame&) { throw std::runtime_error{"hook"}; });
    const Bytes bytes = stow(world, {ada, bob});
    hook.disconnect();
    EXPECT_THROW(world.each([](Entity) {}), std::runtime_error);
    bring_back(world, bytes).value();
    EXPECT_TRUE(world.has<Tame>(bob));
}

TEST_F(Stowing, TheBytesDoNotDependOnWhatIsNotState) {
    World other;
    other.reserve<Fever, Tame, Diary>(10);
    weft::from_json(other, schema(), weft::to_json(world, schema())).value();
    other.set(ada, Halo{});
    other.set(home, Pinned{});
    const Entity twin = world.spawn(Place{});
    EXPECT_EQ(other.spawn(Place{}), twin);
    EXPECT_EQ(stow(world, {home, bob, ada, twin}), stow(other, {home, bob, ada, twin}));
    EXPECT_EQ(weft::hash(other, schema()), state());
}

TEST_F(Stowing, AProgramsOwnTypeKeepsTheNameThatStowedWouldHave) {
    weft::Schema own;
    own.component<Place>("weft.stowed");
    own.component<Tame>("tame").formerly("weft.stowed_");
    World small;
    const Entity entity = small.spawn(Place{5, 6}, Tame{});
    const Bytes bytes = stow(small, {entity}, own);
    const std::string save = weft::to_json(small, own);
    EXPECT_NE(save.find("\"weft.stowed__\": {\"hash\""), std::string::npos) << save;
    weft::from_json(small, own, save).value();
    bring_back(small, bytes, own).value();
    EXPECT_EQ(small.get<Place>(entity), (Place{5, 6}));

    weft::Schema later;
    later.drop("weft.stowed");
    weft::from_json(small, later,
                    R"({"weft_save": 1, "entities": [{"components": {"weft.stowed": {"x": 1}}}]})")
        .value();
    EXPECT_EQ(small.query<Entity>().count(), 1U);
}

}  // namespace
}  // namespace land
