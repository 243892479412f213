// Entities, components, resources, links, commands and snapshots.

#include <cstddef>
#include <iterator>
#include <memory>
#include <memory_resource>
#include <tuple>
#include <type_traits>
#include <utility>

#include "check.hpp"

namespace proof {
namespace {

CASE(components_are_read_and_written) {
    World world;
    const World& reading = world;
    const Entity hero = world.spawn(Position{1, 2}, weft::Name{.value = "hero"});
    CHECK(world.alive(hero) && world.size() == 1 && world.find("hero") == hero && !world.find("nobody"));
    CHECK(world.get<weft::Name>(hero) == weft::Name{"hero"});
    static_assert(std::is_same_v<decltype(world.get<weft::Name>(hero)), const weft::Name&>);

    world.get<Position>(hero).x = 3;
    world.try_get<Position>(hero)->y = 4;
    CHECK(world.get<const Position>(hero).x == 3 && reading.get<Position>(hero).y == 4);
    CHECK(reading.try_get<Health>(hero) == nullptr);
    CHECK(world.get_or<Health>(hero).points == 100 && world.get_or<Health>(hero, {7}).points == 7);
    CHECK_MISUSE(world.get<Health>(hero));

    world.set(hero, Health{5}, Frozen{}, std::make_unique<int>(6));
    CHECK(world.has<Health, Frozen>(hero) && *world.get<std::unique_ptr<int>>(hero) == 6);
    CHECK(world.remove<Frozen, Player>(hero) && !world.remove<Frozen>(hero));

    CHECK(world.despawn(hero) && !world.despawn(hero) && !world.has<Health>(hero));
    CHECK(world.spawn() != hero && !world.alive(hero));
    CHECK_MISUSE(world.set(hero, Player{}));
}

CASE(worlds_grow_shrink_and_move) {
    std::pmr::unsynchronized_pool_resource memory;
    World world{&memory};
    world.reserve<Health>(100);
    const Entities made = world.spawn_many(
        3, [](std::size_t index) { return std::tuple{Health{static_cast<int>(index)}, Player{}}; });
    const Entity twin = world.clone(made[2]);
    world.shrink_to_fit();

    World moved{std::move(world)};
    CHECK(moved.size() == 4 && moved.get<Health>(twin).points == 2);
    world = std::move(moved);
    world.clear();
    CHECK(world.size() == 0 && !world.alive(twin));
}

CASE(a_handle_chains_calls) {
    World world;
    const Entity leader = world.spawn();
    const weft::EntityRef ref = world.entity(world.spawn(Frozen{}));
    ref.set(Health{3}, Player{}).remove<Frozen>().link<Follows>(leader);
    CHECK(ref.alive() && ref.has<Health, Player>() && ref.target<Follows>() == leader);
    CHECK(ref.get<Health>().points == 3 && ref.try_get<Frozen>() == nullptr);
    CHECK(ref.get_or<Score>({4}).value == 4);

    const Entity twin = ref.clone();
    CHECK(lists(weft::EntityRef{world, leader}.sources<Follows>(), {ref.id(), twin}));
    CHECK(ref.unlink<Follows>().despawn() && !ref.alive());
}

CASE(resources_come_and_go) {
    World world;
    const World& reading = world;
    CHECK(world.try_resource<Score>() == nullptr);
    CHECK_MISUSE(world.resource<Score>());
    Score& score = world.set_resource(Score{1});
    world.resource<Score>().value += 1;
    CHECK(reading.resource<Score>().value == 2 && reading.try_resource<Score>() == &score);
    CHECK(&world.set_resource(Score{3}) == &score && score.value == 3);
    CHECK(world.remove_resource<Score>() && !world.remove_resource<Score>());
}

CASE(links_join_entities) {
    World world;
    const Entity root = world.spawn(Position{1, 0});
    const Entity leaf = world.spawn(Position{100, 0});
    const Entity branch = world.spawn(Position{10, 0});
    const Entity fan = world.spawn();
    world.link<ChildOf>(leaf, branch);
    world.link<ChildOf>(branch, root);
    world.link<Follows>(fan, root);
    world.link<Follows>(leaf, root);
    CHECK_MISUSE(world.link<ChildOf>(root, leaf));

    const weft::Sources fans = world.sources<Follows>(root);
    static_assert(std::forward_iterator<decltype(fans.begin())>);
    CHECK(fans.size() == 2 && !fans.empty() && fans.front() == fan);
    CHECK(Entities(fans.begin(), fans.end()) == Entities{fan, leaf});
    CHECK(world.unlink<Follows>(leaf) && !world.unlink<Follows>(leaf) && fans.size() == 1);

    const weft::Links<ChildOf> family = world.links<ChildOf>();
    CHECK(family.target(leaf) == branch && lists(family.sources(root), {branch}));
    family.top_down(world.query<const Position>(), world.query<Position>(),
                    [](const Position& parent, Position& child) { child.x += parent.x; });
    CHECK(world.get<Position>(leaf).x == 111);

    world.despawn(root);
    CHECK(!world.alive(leaf) && world.alive(fan) && !world.target<Follows>(fan));
}

CASE(commands_apply_in_order) {
    World world;
    const Entity old = world.spawn(Frozen{});
    const Entity doomed = world.spawn();
    world.link<Follows>(old, doomed);

    Commands commands;
    Entity made;
    const weft::Pending pending = commands.spawn(Position{}).then([&](World&, Entity real) { made = real; });
    const Commands::Target targets[] = {pending, old};
    for (const Commands::Target target : targets) commands.set(target, Player{});
    commands.link<ChildOf>(pending, old);
    commands.unlink<Follows>(old);
    commands.remove<Frozen>(old);
    for (int i = 0; i < 2; ++i) commands.upsert(old, Health{10}, [](Health& health) { ++health.points; });
    commands.call([&](World& own) { own.set_resource(Score{own.target<Follows>(old) ? 0 : 1}); });
    commands.despawn(doomed);
    commands.set(doomed, Player{});
    CHECK(commands.size() == 12 && !commands.empty() && world.size() == 2);

    CHECK(commands.apply(world) == 1 && commands.empty() && world.skipped_commands() == 1);
    CHECK(world.has<Position, Player>(made) && world.target<ChildOf>(made) == old && !world.alive(doomed));
    CHECK(world.get<Health>(old).points == 12 && !world.has<Frozen>(old));
    CHECK(world.resource<Score>().value == 1);

    Commands dropped{std::pmr::new_delete_resource()};
    dropped.despawn(old);
    dropped.clear();
    CHECK(dropped.apply(world) == 0 && world.alive(old));
}

CASE(snapshots_rewind) {
    World world;
    const Entity first = world.spawn(Health{1});
    weft::Snapshot snapshot;
    CHECK(snapshot.empty());
    world.snapshot(snapshot);
    CHECK(!snapshot.empty() && snapshot.bytes() > 0);
    weft::Snapshot kept{std::move(snapshot)};
    snapshot = std::move(kept);

    const Entity second = world.spawn();
    world.despawn(first);
    bool told = false;
    const weft::Subscription listener = world.connect<weft::Restored>([&](const weft::Restored& restored) {
        told = lists(restored.appeared, {first}) && lists(restored.vanished, {second});
    });
    world.restore(snapshot);
    CHECK(told && world.get<Health>(first).points == 1 && world.spawn() == second);

    world.spawn(std::make_unique<int>());
    CHECK_MISUSE(world.snapshot(snapshot));
}

CASE(a_history_keeps_snapshots_by_tick) {
    World world;
    weft::History history;
    CHECK(history.empty() && !history.oldest());
    for (const int tick : {2, 4, 6}) {
        world.set_resource(Score{tick});
        history.record(world, static_cast<unsigned>(tick));
    }
    CHECK(history.size() == 3 && history.oldest() == 2U && history.newest() == 6U);
    CHECK(history.latest_at(5) == 4U && history.try_get(4) != nullptr && history.try_get(5) == nullptr);
    CHECK(history.bytes() > 0 && history.bytes() <= weft::History::default_budget);
    CHECK(!history.restore(world, 5) && history.restore(world, 4) && world.resource<Score>().value == 4);
    history.forget_before(4);
    CHECK(history.oldest() == 4U);
    history.clear();
    CHECK(history.empty());

    weft::History tiny{1};
    tiny.record(world, 1);
    tiny.record(world, 2);
    CHECK(tiny.oldest() == 2U);
}

}  // namespace
}  // namespace proof
