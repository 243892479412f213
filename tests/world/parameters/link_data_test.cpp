#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/link_kinds.hpp>
#include <weft/weft.hpp>

namespace {

struct Debtor {};

struct LinkDataParameter : testing::Test {
    LinkDataParameter() {
        world.link(ada, bob, kinds::Owes{30});
        world.link(ada, cyd, kinds::Owes{5});
    }

    weft::World world;
    weft::Schedule schedule;
    weft::Entity ada = world.spawn(Debtor{});
    weft::Entity bob = world.spawn();
    weft::Entity cyd = world.spawn();
};

void double_debts(weft::Entity debtor, weft::With<Debtor>, weft::LinkData<kinds::Owes> debts) {
    debts.each_target(debtor, [](weft::Entity, kinds::Owes& owes) { owes.gold *= 2; });
}

void audit_debts(weft::LinkData<const kinds::Owes>) {}

TEST_F(LinkDataParameter, ASystemWritesWhatALaterOneReads) {
    int claims = 0;
    schedule.add<double_debts>(weft::stage::update);
    schedule.add(weft::stage::update, [&](weft::LinkData<const kinds::Owes> debts) {
        debts.each_source(bob, [&](weft::Entity, const kinds::Owes& owes) { claims += owes.gold; });
        EXPECT_EQ(debts.try_get(ada, cyd)->gold, 10);
        EXPECT_EQ(debts.try_get(cyd, ada), nullptr);
        EXPECT_EQ(debts.targets(ada).size(), 2U);
    });
    schedule.run(world, 0.1);
    EXPECT_EQ(claims, 60);
}

TEST_F(LinkDataParameter, AHookReadsTheDataOfALinkThatIsAboutToGo) {
    std::vector<int> forgiven;
    const weft::Subscription hook = world.on_unlink<kinds::Owes>(
        [&](weft::Entity debtor, weft::Entity creditor, weft::LinkData<const kinds::Owes> debts) {
            forgiven.push_back(debts.try_get(debtor, creditor)->gold);
        });
    world.despawn(cyd);
    world.unlink<kinds::Owes>(ada);
    EXPECT_THAT(forgiven, testing::ElementsAre(5, 30));
}

TEST_F(LinkDataParameter, AWriterAndAReaderConflict) {
    schedule.add<double_debts>(weft::stage::update);
    schedule.add<audit_debts>(weft::stage::update);
    EXPECT_THAT(schedule.to_graphviz(), testing::HasSubstr("Owes"));
}

TEST_F(LinkDataParameter, AParallelSystemMayNotWriteIt) {
    EXPECT_ERROR("any link of kind ...Owes", [&] {
        schedule.add<double_debts>(weft::stage::update).parallel();
        schedule.run(world, 0.1);
    }());
}

TEST_F(LinkDataParameter, AnUntypedSystemListsIt) {
    const weft::TypeId owes = weft::type_id<kinds::Owes>();
    schedule.add(weft::stage::update, {.link_data = {owes}}, [&](const weft::UntypedContext& context) {
        for (const weft::Entity creditor : context.targets(ada, owes))
            static_cast<kinds::Owes*>(context.link_data(ada, creditor, owes))->gold += 1;
        EXPECT_FALSE(context.linked(bob, ada, owes));
    });
    schedule.add(weft::stage::update, {.links = {owes}}, [&](const weft::UntypedContext& context) {
        EXPECT_ERROR("Owes to `link_data`", context.link_data(ada, bob, owes));
    });
    schedule.run(world, 0.1);
    EXPECT_EQ(world.link_data<kinds::Owes>(ada, bob)->gold, 31);
    EXPECT_ERROR("carry data...Knows",
                 schedule.add(weft::stage::update, {.link_data = {weft::type_id<kinds::Knows>()}},
                              [](const weft::UntypedContext&) {}));
}

}  // namespace
