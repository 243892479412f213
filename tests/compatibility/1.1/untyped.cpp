// What 1.1 added to the untyped side.

#include <array>
#include <memory>
#include <span>

#include "../1.0/check.hpp"

namespace proof {
namespace {

using weft::TypeId;
using weft::TypeTerm;
using weft::UntypedChunk;
using weft::UntypedContext;
using weft::UntypedValue;

constexpr TypeId health = weft::type_id<Health>();
constexpr TypeId score = weft::type_id<Score>();
constexpr TypeId hit = weft::type_id<Hit>();
constexpr TypeId follows = weft::type_id<Follows>();

CASE(a_defined_type_has_callbacks_and_a_default) {
    const auto living = std::make_shared<int>(0);
    {
        const int first = 7;
        weft::TypeDefinition definition{"Ticket", sizeof(int), alignof(int)};
        definition.link_traits = {.acyclic = true};
        definition.default_value = &first;
        definition.copy = [](void* context, void* place, const void* from) {
            *static_cast<int*>(place) = *static_cast<const int*>(from);
            ++*static_cast<int*>(context);
        };
        definition.destroy = [](void* context, void*) { --*static_cast<int*>(context); };
        definition.context = living;
        World world;
        const TypeId ticket = world.define_type(definition);
        CHECK(ticket.link_traits().acyclic);
        CHECK(*static_cast<const int*>(world.try_get(world.spawn_values({ticket}), ticket)) == 7);

        int own = 8;
        ++*living;
        const UntypedValue moved = UntypedValue::moved(ticket, &own);
        CHECK(moved.type == ticket && moved.value == &own && moved.moves);
        CHECK(*static_cast<int*>(world.set_resource(moved)) == 8 && own == 0);
        CHECK(world.remove_resource(ticket));
    }
    CHECK(*living == 0);
}

CASE(untyped_changes_take_spans_or_braces) {
    World world;
    const std::array<Health, 2> points{{{1}, {2}}};
    const std::array values{UntypedValue{health, points.data()}, UntypedValue{score}};
    const Entity first = world.spawn_values(values);
    const Entity second = world.spawn_values({{health, &points[1]}});
    CHECK(world.get<Health>(world.spawn_arrays(2, values)[1]).points == 2);
    CHECK(world.get<Health>(world.spawn_arrays(1, {health})[0]).points == 100);
    world.set_values(second, values);
    world.set_values(first, {health});
    CHECK(world.get<Health>(first).points == 100 && world.has<Score>(second));
    world.link(first, second, follows);
    CHECK(world.unlink(first, follows));
    CHECK_MISUSE(world.spawn_values({health, health}));

    const weft::UntypedQuery scored = world.query({score});
    CHECK(world.set_all(scored, {hit}) == 4 && world.remove_all(scored, hit) == 4);
    CHECK(world.despawn_all(scored) == 4 && world.size() == 1);
}

CASE(untyped_commands) {
    World world;
    const Entity leader = world.spawn(Score{});
    int signals = 0;
    world.connect(hit, {}, [&](const void* signal) { signals += static_cast<const Hit*>(signal)->damage; })
        .detach();
    const Hit blow{2};
    const std::array values{UntypedValue{health}};
    Commands commands;
    const weft::Pending fresh = commands.spawn_values(values);
    commands.set_values(fresh, {score});
    commands.set_values(commands.spawn_values({score}), values);
    commands.link(fresh, leader, follows);
    commands.unlink(leader, follows);
    commands.remove(leader, score);
    commands.send({hit, &blow});
    commands.emit({hit, &blow});
    commands.trigger(UntypedValue{hit, &blow});
    commands.apply(world);
    world.emit({hit, &blow});
    world.trigger(UntypedValue{hit, &blow});
    CHECK(world.query<Health, Score>().count() == 2 && world.sources<Follows>(leader).size() == 1);
    CHECK(signals == 8);
}

CASE(untyped_queries_have_chunks_and_alternatives) {
    World world;
    const Entity hero = world.spawn(Health{5}, Player{});
    world.spawn(Health{});
    const TypeTerm player{weft::type_id<Player>(), TypeTerm::any_of, 1};
    CHECK(player.group == 1);
    const weft::UntypedQuery query = world.query({health, player, {score, TypeTerm::any_of, 1}});
    const auto heal = [](const UntypedChunk& chunk) { ++chunk.values<Health>(0)[0].points; };
    query.chunks(heal);
    query.par_chunks(heal);
    weft::UntypedLoop loop = query.chunks();
    const UntypedChunk& chunk = *loop.next();
    CHECK(chunk.size() == 1 && chunk.entities()[0] == hero && chunk.data(0) == query.try_get(hero, 0));
    CHECK(loop.next() == nullptr && world.get<Health>(hero).points == 7);
}

CASE(untyped_hooks_and_rules) {
    World world;
    int calls = 0;
    const auto count = [&](Entity, auto...) { ++calls; };
    world.on_add(health, {}, count).detach();
    world.on_set(health, {}, count).detach();
    world.on_remove(health, {}, count).detach();
    world.on_link(follows, {}, count).detach();
    world.on_unlink(follows, {}, count).detach();
    world
        .validate(health, {},
                  [](Entity, const void* value) { return static_cast<const Health*>(value)->points > 0; })
        .detach();
    const Entity entity = world.spawn(Health{});
    world.set(entity, Health{1});
    CHECK_MISUSE(world.set(entity, Health{0}));
    world.link<Follows>(entity, entity);
    world.despawn(entity);
    CHECK(calls == 5);
}

CASE(untyped_systems_have_an_access_list) {
    World world;
    const Entity hero = world.spawn(Health{}, weft::Disabled{});
    world.link<Follows>(hero, hero);
    world.despawn(world.spawn(Health{}));
    world.set_resource(Score{3});
    world.set_event_capacity(hit, 8);
    world.send({hit});

    weft::AccessList each;
    each.terms = {health};
    each.options.include_disabled = true;
    each.resources = {{score, TypeTerm::read}};
    each.sends_events = {hit};
    each.links = {follows};
    each.commands = true;
    weft::Schedule schedule;
    schedule.add(weft::stage::update, each, [&](const UntypedChunk& chunk, const UntypedContext& context) {
        chunk.values<Health>(0)[0].points = static_cast<const Score*>(context.resource(score))->value;
        CHECK(context.target(hero, follows) == hero && context.sources(hero, follows).size() == 1);
        context.send({hit});
        context.commands().set(hero, Player{});
    });

    weft::QueryTerms wounded;
    wounded.terms = {{health, TypeTerm::changed}};
    wounded.options.include_disabled = true;
    weft::AccessList once;
    once.queries = {wounded};
    once.reads_events = {hit};
    once.removed = {health};
    once.locals = {health};
    once.writes_world = true;
    weft::AccessList look;
    look.reads_world = true;
    int runs = 0;
    const auto read = [&](const UntypedContext& context) {
        weft::UntypedEventReader hits = context.events(hit);
        CHECK(hits.size() == 2 && hits.missed() == 0 && hits.next() != nullptr);
        hits.clear();
        CHECK(context.removed(health).size() == 1 && context.query(0).count() == 1);
        CHECK(static_cast<Health*>(context.local(health))->points == 100 && &context.world() == &world);
        ++runs;
    };
    schedule.add(weft::stage::update, once, read).run_if(look, [&](const UntypedContext& context) {
        return context.const_world().alive(hero);
    });
    schedule.run(world, 0);
    CHECK(runs == 1 && world.get<Health>(hero).points == 3 && world.has<Player>(hero));
}

CASE(a_binding_detaches_an_array_and_shares_a_resource) {
    weft::App app;
    World& world = app.scene("level").world;
    const Entity hero = world.spawn(Health{7});
    const Health& lent = world.get<Health>(hero);
    const std::shared_ptr<void> owner = world.detach_array(hero, health);
    world.despawn(hero);
    CHECK(lent.points == 7);

    CHECK(app.set_resource(UntypedValue{score}) == app.try_resource(score));
    CHECK(app.remove_resource(score));
}

}  // namespace
}  // namespace proof
