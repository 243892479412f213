// Hooks, rules, signals and events.

#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"

namespace proof {
namespace {

CASE(hooks_follow_values_and_links) {
    std::string log;
    World world;
    world.set_resource(Score{});
    world.on_add<Health>([&](Entity, Health& health) { log += std::to_string(health.points); }).detach();
    world.on_set<Health>([&](Entity, const Health& old, Health& now) { now.points += old.points; }).detach();
    world.on_link<Follows>([&](Entity, Entity) { log += '<'; }).detach();
    world.on_unlink<Follows>([&](Entity, Entity) { log += '>'; }).detach();
    world
        .on_remove<Health>([](Entity, Health& health, Res<Score> score, Commands& commands) {
            score->value = health.points;
            commands.spawn(Player{});
        })
        .detach();

    const Entity entity = world.spawn(Health{1});
    world.set(entity, Health{2});
    world.link<Follows>(entity, world.spawn());
    world.despawn(entity);
    CHECK(log == "1<>" && world.resource<Score>().value == 3 && world.query<Player>().count() == 1);
}

CASE(endless_hooks_are_stopped) {
    World world;
    world.set_cascade_limit(10);
    const weft::Subscription breeding =
        world.on_add<Player>([](Entity, Player&, Commands& commands) { commands.spawn(Player{}); });
    CHECK_MISUSE(world.spawn(Player{}));
    CHECK(world.size() < 20);
}

CASE(rules_refuse_values) {
    World world;
    world.validate<Health>([](const Health& health) { return health.points >= 0; }).detach();
    world
        .validate<Score>([](Entity, const Score& score, const World&) -> weft::Result<> {
            if (score.value < 0) return weft::Error{"too low"};
            return {};
        })
        .detach();
    const Entity entity = world.spawn(Health{1}, Score{1});
    CHECK_MISUSE(world.spawn(Health{-1}));
    CHECK_MISUSE(world.set(entity, Score{-1}));
    CHECK(world.size() == 1 && world.get<Score>(entity).value == 1);
}

CASE(signals_reach_connected_handlers) {
    World world;
    int total = 0;
    weft::Subscription first = world.connect<Hit>([&](const Hit& hit) { total += hit.damage; });
    weft::Subscription second{std::move(first)};
    weft::Subscription third;
    CHECK(second.connected() && !third.connected());
    third = std::move(second);

    world.emit(Hit{1});
    Commands commands;
    commands.emit(Hit{2});
    commands.apply(world);
    third.disconnect();
    world.emit(Hit{4});
    CHECK(total == 3 && !third.connected());
}

CASE(each_event_is_read_once) {
    World world;
    weft::Schedule schedule;
    std::vector<int> seen;
    schedule.add(weft::stage::input, [](weft::EventWriter<Hit> hits, Commands& commands) {
        hits.send({2});
        commands.send(Hit{3});
    });
    schedule.add(weft::stage::update, [&](weft::EventReader<Hit> hits) {
        static_assert(std::forward_iterator<decltype(hits.begin())>);
        CHECK(!hits.empty() && hits.missed() == 0);
        CHECK(std::distance(hits.begin(), hits.end()) == static_cast<std::ptrdiff_t>(hits.size()));
        for (const Hit& hit : hits) seen.push_back(hit.damage);
    });
    world.send(Hit{1});
    schedule.run(world, 0);
    schedule.run(world, 0);
    CHECK(seen == std::vector{1, 2, 3, 2, 3});
}

CASE(events_past_the_capacity_are_missed) {
    World world;
    weft::Schedule schedule;
    std::size_t offered = 0;
    std::size_t missed = 0;
    schedule.add(weft::stage::update, [&](weft::EventReader<Hit> hits) {
        offered += hits.size();
        missed += hits.missed();
        hits.clear();
    });
    world.set_event_capacity<Hit>(2);
    schedule.run(world, 0);
    for (int i = 0; i < 5; ++i) world.send(Hit{i});
    schedule.run(world, 0);
    schedule.run(world, 0);
    CHECK(offered == 2 && missed == 3);
}

CASE(systems_hear_of_changes_and_removals) {
    World world;
    weft::Schedule schedule;
    Entities changed;
    Entities removed;
    schedule.add(weft::stage::update,
                 [&](Entity entity, weft::Changed<Health>) { changed.push_back(entity); });
    schedule.add(weft::stage::update, [&](weft::Removed<Health> lost) {
        for (const Entity entity : lost) removed.push_back(entity);
    });
    world.set_event_capacity<weft::Removed<Health>>(10);
    const Entity entity = world.spawn(Health{});
    schedule.run(world, 0);
    schedule.run(world, 0);
    world.remove<Health>(entity);
    schedule.run(world, 0);
    CHECK(changed == Entities{entity} && removed == Entities{entity});
}

}  // namespace
}  // namespace proof
