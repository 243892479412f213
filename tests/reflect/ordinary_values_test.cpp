// The standard library's ordinary types, as `Value` and `each_handle` see them.

#include <vector>

#include <support/errors.hpp>
#include <support/ordinary_types.hpp>
#include <weft/weft.hpp>

namespace ordinary {
namespace {

using weft::Entity;
using weft::value_of;

struct OrdinaryValues : testing::Test {
    weft::World world;
    Entity wolf = world.spawn();
    Entity bear = world.spawn();
    Squad squad = full_squad(wolf, bear);
    Camp camp = full_camp(wolf);
};

TEST_F(OrdinaryValues, AreShownWithAllTheirParts) {
    EXPECT_EQ(to_string(value_of(squad)),
              "{orders: [Move({x: 4, speed: 2}), Attack({target: 1v1}), Idle({})], seen: [0v1, 1v1], "
              "perks: [false, true, true], banner: {0: 7, 1: \"wolves\"}, rank: 5}");
}

TEST_F(OrdinaryValues, AVariantHasOnlyThePartThatItHolds) {
    const weft::Value order = value_of(squad)["orders"][0];
    EXPECT_EQ(order.size(), 1U);
    EXPECT_TRUE(order.type().fields().empty());
    order["Move"]["x"].set(9);
    EXPECT_TRUE(squad.orders[0] == Order(Move{9, 2}));
    EXPECT_ERROR("holds \"Move\" instead", order["Attack"]);
    EXPECT_ERROR("choose(\"Fly\")...has no alternative of that name. It has Idle, Move, Attack.",
                 order.choose("Fly"));
    order.choose("Attack");
    order[0]["target"].set(wolf);
    EXPECT_TRUE(squad.orders[0] == Order{Attack{wolf}});
}

struct Sealed {
    Order order;
};
WEFT_CONVERT(Sealed, [](const Sealed& sealed) { return sealed.order; }, Sealed);

TEST_F(OrdinaryValues, AViewIntoAConversionDoesNotFollowAnotherAlternative) {
    Sealed sealed{Move{}};
    const weft::Value order = value_of(sealed);
    const weft::Value x = order["Move"]["x"];
    order.choose("Attack");
    EXPECT_ERROR("had gone", x.set(1));
}

TEST_F(OrdinaryValues, TheElementsOfASetAreInsertedAndErasedButNeverWritten) {
    const weft::Value seen = value_of(squad)["seen"];
    EXPECT_ERROR("read-only", seen[0].set(Entity{}));
    EXPECT_ERROR("read-only", seen.parts()[0].set(Entity{}));
    EXPECT_EQ(seen.insert(wolf).error().message, "the set already has the key \"0v1\".");
    EXPECT_TRUE(seen.erase(wolf));
    EXPECT_ERROR("read-only", seen.insert(Entity{}).value().set(wolf));
    EXPECT_EQ(squad.seen, (std::set{Entity{}, bear}));
    EXPECT_TRUE(value_of(camp)["rolls"].insert(6));
    EXPECT_EQ(camp.rolls.count(6), 3U);
}

TEST_F(OrdinaryValues, BitsDurationsAndInlineVectorsAreWrittenWithinTheirBounds) {
    const weft::Value value = value_of(camp);
    value["watch"]["left"].set(20);
    value["stance"].set("roam");
    value["lit"].set(false);
    value_of(squad)["perks"][0].set(true);
    EXPECT_ERROR("from -8 to 7", value["slope"].set(8));
    EXPECT_ERROR("the capacity is 2", value["guards"].resize(3));
    EXPECT_EQ(camp.watch.left.count(), 20);
    EXPECT_TRUE(camp.stance == Stance::roam && !camp.lit && camp.slope == -8 && squad.perks.all());
}

TEST_F(OrdinaryValues, EachHandleReachesEveryOneOnceAndCountsTheElementsThatMerged) {
    std::vector<Entity> met;
    EXPECT_EQ(weft::each_handle(squad, [&](Entity& handle) { met.push_back(std::exchange(handle, wolf)); }),
              1U);
    EXPECT_EQ(met, (std::vector{bear, wolf, bear}));
    EXPECT_TRUE(squad == full_squad(wolf, wolf));

    std::multimap<Entity, int> debts{{wolf, 1}, {bear, 2}};
    EXPECT_EQ(weft::each_handle(debts, [&](Entity& handle) { handle = bear; }), 0U);
    EXPECT_EQ(debts, (std::multimap<Entity, int>{{bear, 1}, {bear, 2}}));
}

}  // namespace
}  // namespace ordinary
