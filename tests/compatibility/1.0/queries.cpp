// Queries, typed and untyped.

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

#include "check.hpp"

namespace proof {
namespace {

struct Crowd {
    World world;
    Entity hero = world.spawn(Position{3, 0}, Health{30}, Player{});
    Entity statue = world.spawn(Position{1, 0}, Frozen{});
    Entity orc = world.spawn(Position{2, 0}, Health{20});
    Entity ghost = world.spawn(Position{9, 0}, weft::Disabled{});
};

void slide(Position& position, const Health* health, weft::Without<Frozen>) {
    position.y += health != nullptr ? 1.0F : 2.0F;
}

CASE(terms_choose_entities) {
    Crowd crowd;
    const World& world = crowd.world;
    CHECK(world.query<const Position>().count() == 3);
    CHECK(world.query<const Position, weft::IncludeDisabled>().contains(crowd.ghost));
    CHECK(world.query<weft::With<Position, Health>>().count() == 2);
    CHECK(world.query<const Position, weft::Without<Player, Frozen>>().count() == 1);
    CHECK(world.query<weft::AnyOf<Player, Frozen>>().count() == 2);
    CHECK(world.query<const Score>().empty());
}

CASE(loops_visit_each_match) {
    Crowd crowd;
    World& world = crowd.world;
    const Query<Position, weft::Optional<const Health>> query =
        world.query<Position, weft::Optional<const Health>>();
    query.each([](Position& position, const Health*) { position.y += 1; });
    query.par_each([](Entity, Position& position, const Health*) { position.y += 1; });
    for (auto [position, health] : query) position.y += health != nullptr ? 1.0F : 0.0F;
    query.chunks([](std::span<const Entity>, std::span<Position> positions, std::span<const Health>) {
        for (Position& position : positions) position.y += 1;
    });
    world.each<slide>();
    CHECK(world.get<Position>(crowd.orc).y == 5 && world.get<Position>(crowd.statue).y == 3);
    CHECK(query.begin() != query.end());

    float products = 0;
    const auto places = world.query<const Position>();
    places.each_pair([&](const Position& a, const Position& b) { products += a.x * b.x; });
    CHECK(products == 11);

    Entities sorted;
    places.each_sorted([](const Position& position) { return position.x; },
                       [&](Entity entity, const Position&) { sorted.push_back(entity); });
    CHECK(sorted == Entities{crowd.statue, crowd.orc, crowd.hero});

    CHECK_MISUSE(places.each([&](const Position&) { world.spawn(); }));
    world.each([](Entity entity, const Player&, Commands& commands) { commands.despawn(entity); });
    CHECK(!world.alive(crowd.hero));
}

CASE(queries_look_up_entities) {
    Crowd crowd;
    const auto players = crowd.world.query<Entity, Health, weft::With<Player>>();
    static_assert(std::is_same_v<decltype(players)::Item, std::tuple<Entity, Health&>>);
    auto [entity, health] = players.single();
    CHECK(entity == crowd.hero && players.try_get<Health>(entity) == &health);
    CHECK(players.try_single() && players.try_get(crowd.hero) && !players.try_get(crowd.orc));
    CHECK(!crowd.world.query<Health>().try_single());
    CHECK_MISUSE(crowd.world.query<Health>().single());
}

CASE(changes_are_seen_once) {
    Crowd crowd;
    World& world = crowd.world;
    const auto added = world.query<weft::Added<Health>>();
    const auto changed = world.query<weft::Changed<Health>>();
    CHECK(added.count() == 2 && changed.count() == 2);
    added.each([] {});
    changed.each([] {});
    world.query<weft::Mut<Health>>().each([](weft::Mut<Health> health) {
        if (health->points < 25) health.write().points = (*health).points + 1;
    });
    CHECK(added.empty() && changed.count() == 1 && changed.contains(crowd.orc));
    CHECK(world.get<Health>(crowd.orc).points == 21);
}

CASE(all_matches_change_at_once) {
    Crowd crowd;
    World& world = crowd.world;
    CHECK(world.set_all(world.query<weft::With<Health>>(), Score{4}, Frozen{}) == 2);
    CHECK(world.get<Score>(crowd.orc).value == 4 && world.query<Frozen>().count() == 3);
    CHECK(world.remove_all<Frozen, Score>(world.query<weft::With<Player>>()) == 1);
    CHECK(world.despawn_all(world.query<Frozen>()) == 2 && world.alive(crowd.hero) && world.size() == 2);
}

bool includes(const std::vector<weft::TypeId>& types, weft::TypeId type) {
    return std::find(types.begin(), types.end(), type) != types.end();
}

CASE(types_are_defined_at_run_time) {
    World world;
    static_assert(weft::TypeDefinition::max_size >= std::size_t{1} << 24U);
    const weft::TypeId mana = world.define_type(weft::TypeDefinition{
        .name = "Mana", .size = sizeof(int), .alignment = alignof(int), .traits = {.sparse = true}});
    CHECK(world.find_type("Mana") == mana && !world.find_type("Rage"));
    CHECK(includes(world.component_types(), mana));

    const Entity entity = world.spawn();
    const int amount = 5;
    world.set_copy(entity, mana, &amount);
    CHECK(world.has(entity, mana) && *static_cast<const int*>(world.try_get(entity, mana)) == 5);
    CHECK(lists(world.components(entity), {mana}));

    const weft::TableInfo set = world.tables().back();
    CHECK(lists(set.types, {mana}) && set.sparse && set.size == 1 && set.capacity >= 1 && set.bytes > 0);

    CHECK(world.remove(entity, mana) && world.try_get(entity, mana) == nullptr);
    world.set_copy(entity, weft::type_id<Health>());
    CHECK(world.get<Health>(entity).points == 100);
}

CASE(resources_and_links_are_found_by_id) {
    Crowd crowd;
    World& world = crowd.world;
    const World& reading = world;
    const weft::TypeId score = weft::type_id<Score>();
    const void* const value = &world.set_resource(Score{});
    CHECK(includes(world.resource_types(), score));
    CHECK(world.try_resource(score) == value && reading.try_resource(score) == value);

    const weft::TypeId follows = weft::type_id<Follows>();
    world.link<Follows>(crowd.orc, crowd.hero);
    CHECK(lists(world.link_kinds(), {follows}) && world.target(crowd.orc, follows) == crowd.hero);
    CHECK(lists(world.sources(crowd.hero, follows), {crowd.orc}));
}

CASE(untyped_queries_match_as_typed_ones_do) {
    using Term = weft::TypeTerm;
    Crowd crowd;
    World& world = crowd.world;
    const weft::TypeId position = weft::type_id<Position>();
    const weft::TypeId health = weft::type_id<Health>();

    const weft::UntypedQuery query =
        world.query({position, {health, Term::read}, {weft::type_id<Player>(), Term::without}});
    query.each([](Entity, std::span<void* const> values) {
        static_cast<Position*>(values[0])->y = static_cast<float>(static_cast<Health*>(values[1])->points);
    });
    CHECK(query.count() == 1 && !query.empty() && query.contains(crowd.orc));
    CHECK(world.get<Position>(crowd.orc).y == 20);

    const auto count = [&](Term::Use use) {
        const std::vector<Term> terms{{position, Term::with}, {health, use}};
        return world.query(terms).count();
    };
    CHECK(count(Term::optional_write) == 3 && count(Term::optional_read) == 3);
    CHECK(count(Term::added) == 2 && count(Term::changed) == 2);

    const Term plain = position;
    CHECK(plain.type == position && plain.use == Term::write);
    CHECK(world.query({plain}, weft::QueryOptions{.include_disabled = true}).count() == 4);
}

}  // namespace
}  // namespace proof
