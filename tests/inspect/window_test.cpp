#include <support/errors.hpp>

#include <weft/net/game/stats.hpp>

#include "fixture.hpp"

struct Watched {
    int value = 3;
};
WEFT_FIELDS(Watched, value);
template <>
inline constexpr weft::Traits weft::traits<Watched>{.sparse = true, .tracked = true};

namespace {

using weft::ChildOf;
using weft::Entity;
using weft::Name;
namespace stage = weft::stage;
using Browsing = InspectorTest;
using Hosting = InspectorTest;

TEST_F(Browsing, SearchFindsByNameComponentHandleAndParent) {
    const Entity camp = world.spawn(Name{"Orc camp"});
    const Entity chief = world.spawn(Name{"orc chief"}, Health{}, Frozen{});
    const Entity healer = world.spawn(Name{"health potion"}, Watched{});
    world.spawn(Health{});
    world.link<ChildOf>(chief, camp);
    const std::pair<std::string, std::vector<int>> cases[] = {
        {"ORC", {0, 1}},      {"health", {1, 2, 3}},      {"has:health", {1, 3}},
        {"name:health", {2}}, {"  orc   froz ", {1}},     {"health -orc", {2, 3}},
        {"watched", {2}},     {"parent:camp", {1}},       {to_string(healer), {2}},
        {"weft", {}},         {"weft::name -", {0, 1, 2}}};
    for (const auto& [words, slots] : cases) {
        search(words.c_str());
        EXPECT_TRUE(shows(" " + std::to_string(slots.size()) + " found")) << words;
        for (const int slot : slots) EXPECT_TRUE(Screen{}.find(std::to_string(slot) + "v1")) << words;
    }
}

TEST_F(Browsing, MatchesFollowTheWorld) {
    const Entity first = world.spawn(Name{"orc one"});
    search("orc");
    world.spawn(Name{"orc two"});
    world.despawn(first);
    EXPECT_TRUE(shows("orc two"));
    EXPECT_FALSE(shows("orc one"));
}

TEST_F(Browsing, TheHierarchyOpensLevelByLevel) {
    const Entity ship = world.spawn(Name{"ship"});
    const Entity turret = world.spawn(Name{"turret"});
    const Entity barrel = world.spawn(Name{"barrel"});
    world.spawn(Name{"rock"});
    world.link<ChildOf>(turret, ship);
    world.link<ChildOf>(barrel, turret);
    EXPECT_FALSE(shows("turret"));
    click_row_start("ship");
    EXPECT_FALSE(shows("barrel"));
    drag({window_left + 37, place_of("turret 1v1").y}, 0);
    EXPECT_TRUE(shows("barrel"));
    EXPECT_NE(Screen{}.text().find("ship 0v1\nturret 1v1\nbarrel 2v1\nrock 3v1\n"), std::string::npos);
    click("barrel");
    EXPECT_EQ(inspector.selected(), barrel);
    click("ChildOf turret");
    EXPECT_EQ(inspector.selected(), turret);
    EXPECT_TRUE(shows("1 child"));
}

TEST_F(Browsing, ALinkIsMadeMovedAndCutByNameOrHandle) {
    const Entity ship = world.spawn(Name{"ship"});
    const Entity dock = world.spawn(Name{"dock"});
    const Entity turret = spawn_selected(Name{"turret"});
    int cuts = 0;
    const auto hook = world.on_unlink<ChildOf>([&](Entity, Entity) { ++cuts; });
    const auto link_to = [&](const char* target) {
        click("Link");
        click(" ChildOf", -100);
        type(target);
        press(ImGuiKey_Enter);
        return world.target<ChildOf>(turret);
    };
    EXPECT_EQ(link_to("ship"), ship);
    EXPECT_EQ(link_to("1v1"), dock);
    for (const auto& [text, notice] : {std::pair{"turret", "close a cycle"},
                                       {"9v1", "9v1 is not alive"},
                                       {"shop", "\"shop\" is not a name"}}) {
        EXPECT_EQ(link_to(text), dock);
        EXPECT_TRUE(shows(notice));
        click(notice);
    }
    EXPECT_EQ(link_to("null"), Entity{});
    EXPECT_EQ(cuts, 2);
}

TEST_F(Browsing, ChildrenPastAThousandAreASearchAway) {
    const Entity hive = world.spawn(Name{"hive"});
    for (int bee = 0; bee < 1005; ++bee) world.link<ChildOf>(world.spawn(Frozen{}), hive);
    inspector.pause();
    click_row_start("hive");
    ImGui::GetIO().MousePos = place_of("hive");
    ImGui::GetIO().MouseWheel = -1000;
    click("and 5 more");
    EXPECT_TRUE(shows("parent:0v1 1,005 found"));
}

TEST_F(Browsing, ALargeWorldIsSearchedOverSeveralFrames) {
    inspector.pause();
    world.spawn_many(220'000, [](std::size_t) { return std::tuple{Frozen{}}; });
    const Entity needle = world.spawn(Name{"needle"});
    EXPECT_TRUE(shows("searching"));
    frames(12);
    EXPECT_TRUE(shows("220,001 roots"));
    click_row_end("page 1 of 2");
    EXPECT_TRUE(shows("200000v1"));
    search("name:needle");
    frames(12);
    click("needle 220000v1");
    EXPECT_EQ(inspector.selected(), needle);
}

TEST_F(Browsing, TheDividerMakesTheListLonger) {
    spawn_selected(Health{});
    const float before = place_of("Despawn").y;
    drag({window_left + 200, before - 15}, 0, 100);
    EXPECT_NEAR(place_of("Despawn").y, before + 100, 1);
}

TEST_F(Browsing, HostileNamesStayTextAndStayApart) {
    const std::string hostile = "%s%n##a###b";
    const Entity first = world.spawn(Name{hostile});
    const Entity second = world.spawn(Name{hostile});
    world.spawn(Name{"two\nlines" + std::string(100'000, '!')});
    schedule.add(weft::Stage::after(stage::update, "%n##stage"), [] {}).name(hostile);
    EXPECT_TRUE(shows("two\\nlines!!!"));
    for (const Entity entity : {first, second}) {
        click(hostile + " " + to_string(entity));
        EXPECT_EQ(inspector.selected(), entity);
    }
    EXPECT_TRUE(shows("value " + hostile));
    search("%n##");
    EXPECT_TRUE(shows("2 found"));
    click("Systems");
    EXPECT_TRUE(shows("%n##stage"));
    EXPECT_TRUE(shows(hostile));
}

TEST_F(Browsing, LookingMarksNothingAsChanged) {
    spawn_selected(Watched{});
    int changes = 0;
    schedule.add(stage::update, [&](const Watched&, weft::Changed<Watched>) { ++changes; });
    EXPECT_TRUE(shows("value 3"));
    frames(3);
    EXPECT_EQ(changes, 1);
    enter("value 3", "4");
    frames();
    EXPECT_EQ(changes, 2);
}

TEST_F(Browsing, TablesAreListedWithTheirMemoryLargestFirst) {
    world.spawn(Watched{});
    world.reserve<Health, Frozen>(2000);
    world.spawn_many(1500, [](std::size_t) { return std::tuple{Health{}, Frozen{}}; });
    click("Tables");
    EXPECT_TRUE(shows("in 2 tables and 1 sparse set."));
    EXPECT_LT(place_of("Frozen, Health 1,500 2,000 23.").y, place_of("Watched (sparse) 1 ").y);
}

TEST_F(Browsing, ASessionsFiguresHaveATabWhileThereAreAny) {
    EXPECT_FALSE(shows("Network"));
    world.set_resource(
        weft::net::Stats{.deepest_rollback = 7, .peers = {{"Ada %s##", 0.083, 0, 0.02, 4000, 5000, 3}}});
    click("Entities");
    click("Network");
    EXPECT_TRUE(shows("Deepest rollback 7 steps"));
    EXPECT_TRUE(shows("Ada %s## 83 ms 2% 32 40 3"));
}

class Running : public InspectorTest {
protected:
    Running() {
        schedule.add(stage::fixed_update, [](Health& health) { ++health.points; }).name("heal");
        schedule.add(stage::render, [this] { ++presented; }).name("paint");
    }

    int steps() { return world.get<Health>(orc).points; }

    /// Drags the slider from the middle to this side.
    void slide(float pixels) { drag({window_left + 250, place_of("Step").y}, pixels); }

    Entity orc = world.spawn(Health{0});
    int presented = 0;
};

TEST_F(Running, SystemsAreListedInOrderWithTimesAndSwitches) {
    schedule.add(stage::fixed_update, [] {}).name("first").before("heal");
    click("Systems");
    EXPECT_LT(place_of("first").y, place_of("heal").y);
    EXPECT_LT(place_of("heal 0.").y, place_of("paint 0.").y);

    click_row_start("heal");
    const int stopped = steps();
    EXPECT_TRUE(shows("heal off"));
    EXPECT_EQ(steps(), stopped);
    click_row_start("heal");
    frames();
    EXPECT_EQ(steps(), stopped + 1);
}

TEST_F(Running, PauseStopsTheSimulationButNotPresentation) {
    click("Pause");
    ASSERT_TRUE(inspector.paused());
    const int stopped = steps();
    presented = 0;
    frames(5);
    EXPECT_EQ(steps(), stopped);
    EXPECT_EQ(presented, 5);
    click("Resume");
    frames(3);
    EXPECT_EQ(steps(), stopped + 3);
}

TEST_F(Running, StepRunsExactlyOneFixedStepHoweverLongTheFrame) {
    for (const double seconds : {0.001, 0.11}) {
        host = [&] { inspector.run(world, schedule, seconds); };
        inspector.pause(false);
        click("Pause");
        const int stopped = steps();
        click("Step");
        frames(3);
        EXPECT_EQ(steps(), stopped + 1);
    }
}

TEST_F(Running, TheSliderGoesBackAndForthAndKeepsEditsToThePresent) {
    frames(30);
    inspector.pause();
    const Entity late = world.spawn(Frozen{});
    slide(-400);
    EXPECT_EQ(steps(), 1);
    EXPECT_FALSE(world.alive(late));
    EXPECT_TRUE(shows("frame 1 "));
    slide(0);
    EXPECT_NEAR(steps(), 15, 3);
    slide(400);
    EXPECT_EQ(steps(), 30);
    EXPECT_TRUE(world.alive(late));
}

TEST_F(Running, GoingOnFromThePastDropsTheOldFuture) {
    frames(30);
    slide(-400);
    ASSERT_TRUE(inspector.paused());
    world.get<Health>(orc).points = 500;
    inspector.pause(false);
    frames(4);
    inspector.pause();
    slide(400);
    EXPECT_EQ(steps(), 504);
}

TEST_F(Running, NothingIsRecordedWhileHiddenOrSwitchedOff) {
    inspector.show(false);
    frames(10);
    EXPECT_EQ(Screen{}.text(), "");
    inspector.show();
    frames(5);
    slide(-400);
    EXPECT_EQ(steps(), 11);
    click("Record");
    slide(400);
    EXPECT_EQ(steps(), 11);
}

TEST_F(Running, AVeryLargeWorldIsRecordedOnlyWhenAskedAndNotInEveryFrame) {
    world.spawn_many(200'000, [](std::size_t) { return std::tuple{Frozen{}}; });
    frames(3);
    inspector.pause();
    slide(-400);
    EXPECT_EQ(steps(), 3);
    click("Record");
    inspector.pause(false);
    frames(3);
    inspector.pause();
    slide(0);
    EXPECT_EQ(steps(), 4);
}

TEST_F(Running, TheClockIsAmongTheResources) {
    frames(7);
    inspector.pause();
    click("Resources");
    click("Time");
    EXPECT_TRUE(shows("tick 7"));
}

TEST_F(Running, TheHistoryKeepsToItsBudget) {
    frames();
    weft::Snapshot one;
    world.snapshot(one);
    inspector = weft::inspect::Inspector{{.history_budget = 6 * one.bytes()}};
    frames(40);
    inspector.pause();
    slide(-400);
    EXPECT_GE(steps(), 35);
    EXPECT_LT(steps(), 41);
}

TEST_F(Hosting, FollowsTheActiveSceneAndNeverRewindsOneIntoAnother) {
    weft::App app;
    inspector.select(app.scene("menu").world.spawn(Name{"button"}));
    weft::World& level = app.scene("level").world;
    level.spawn(Name{"hero"});
    host = [&] { inspector.run(app, 1.0 / 60); };
    EXPECT_TRUE(shows("value button"));
    inspector.pause();
    app.switch_scene("level");
    EXPECT_TRUE(shows("hero"));
    EXPECT_FALSE(inspector.selected());
    drag({window_left + 250, place_of("Step").y}, 400);
    EXPECT_TRUE(level.find("hero"));
}

TEST_F(Hosting, ANewWorldInTheSamePlaceStartsAfresh) {
    spawn_selected(Health{});
    frames(5);
    world = weft::World{};
    world = weft::World{};
    world.spawn(Frozen{});
    EXPECT_TRUE(shows("Select an entity"));
}

TEST_F(Hosting, DrawWorksFromASystemAndLeavesTimeToTheHost) {
    const Entity orc = spawn_selected(Health{}, Frozen{});
    schedule.add(stage::render_ui, [&](weft::World& shown) { inspector.draw(shown, schedule); })
        .name("inspector");
    host = [&] { schedule.run(world, 1.0 / 60); };
    EXPECT_FALSE(shows("Pause"));
    click_row_end("Frozen");
    enter("points 100", "2");
    EXPECT_FALSE(world.has<Frozen>(orc));
    EXPECT_EQ(world.get<Health>(orc).points, 2);
    click("Systems");
    EXPECT_TRUE(shows("render_ui"));
}

TEST_F(Hosting, AWorldAloneHasNoSystemsTab) {
    host = [&] { inspector.draw(world); };
    EXPECT_TRUE(shows("Entities Resources Tables"));
}

TEST_F(Hosting, ATinyScreenBreaksNothing) {
    spawn_selected(Name{"orc"}, Health{});
    for (const float side : {0.0F, 30.0F, 120.0F}) {
        ImGui::GetIO().DisplaySize = {side, side};
        inspector = weft::inspect::Inspector{{.title = std::to_string(side)}};
        inspector.select(world.find("orc"));
        frames(3);
    }
    EXPECT_TRUE(shows("Pause"));
}

TEST(Inspector, NeedsAContextUnlessHidden) {
    weft::World world;
    weft::inspect::Inspector inspector;
    EXPECT_ERROR("no Dear ImGui context", inspector.draw(world));
    inspector.show(false);
    EXPECT_NO_THROW(inspector.draw(world));
}

}  // namespace
