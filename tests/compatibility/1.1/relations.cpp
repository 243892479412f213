// Links with many targets or data, link terms, patterns, switches and indexes, as 1.1 added them.

#include <span>
#include <utility>
#include <vector>

#include "../1.0/check.hpp"

namespace proof::relations {

struct Treaty {
    int trust = 0;
};
struct Shield {};
struct Berth {
    int number = 0;
};
WEFT_FIELDS(Berth, number);

}  // namespace proof::relations

template <>
inline constexpr weft::LinkTraits weft::link_traits<proof::relations::Treaty>{
    .many = true, .symmetric = true, .data = true};
template <>
inline constexpr weft::Traits weft::traits<proof::relations::Shield>{.switchable = true};
template <>
inline constexpr weft::Traits weft::traits<proof::relations::Berth>{.immutable = true, .indexed = true};

namespace proof::relations {
namespace {

using weft::type_id;
using weft::TypeTerm;

CASE(links_have_many_targets_and_data) {
    World world;
    const Entity red = world.spawn();
    const Entity blue = world.spawn();
    const Entity green = world.spawn();
    world.link(red, blue, Treaty{1});
    world.entity(red).link(green, Treaty{2});
    const weft::Targets allies = world.targets<Treaty>(red);
    CHECK(lists(allies, {blue, green}) && world.entity(blue).targets<Treaty>().front() == red);
    CHECK(world.linked<Treaty>(blue, red) && world.links<Treaty>().linked(green, red));
    CHECK(world.links<Treaty>().targets(green).size() == 1);
    world.link_data<Treaty>(blue, red)->trust += 10;
    CHECK(std::as_const(world).link_data<Treaty>(red, blue)->trust == 11);

    int sum = 0;
    weft::Schedule schedule;
    schedule
        .add(weft::stage::update,
             [&](weft::LinkData<Treaty> treaties) {
                 treaties.try_get(red, green)->trust = 100;
                 treaties.each_target(red, [&](Entity, Treaty& treaty) { sum += treaty.trust; });
                 treaties.each_source(blue, [&](Entity, Treaty& treaty) { sum += treaty.trust; });
             })
        .every(2, 1);
    for (int frame = 0; frame < 2; ++frame) schedule.run(world, 0.1);
    CHECK(sum == 122);

    CHECK(world.unlink<Treaty>(blue, red));
    world.entity(red).unlink<Treaty>(green);
    Commands commands;
    commands.link(red, blue, Treaty{3});
    commands.link(green, blue, Treaty{4});
    commands.unlink<Treaty>(red, blue);
    commands.apply(world);
    CHECK(lists(world.targets<Treaty>(blue), {green}) && world.targets<Treaty>(red).empty());
}

CASE(the_untyped_side_has_those_links) {
    World world;
    const weft::TypeId kind = type_id<Treaty>();
    const Entity red = world.spawn();
    const Entity blue = world.spawn();
    const Treaty treaty{5};
    world.link(red, blue, {kind, &treaty});
    CHECK(world.linked(blue, red, kind) && world.targets(red, kind).front() == blue);
    CHECK(world.link_data(red, blue, kind) == std::as_const(world).link_data(blue, red, kind));

    weft::Schedule schedule;
    schedule.add(weft::stage::update, {.commands = true, .link_data = {kind}, .patterns = true},
                 [&](const weft::UntypedContext& context) {
                     CHECK(context.linked(red, blue, kind) && context.targets(blue, kind).front() == red);
                     CHECK(static_cast<Treaty*>(context.link_data(red, blue, kind))->trust == 5);
                     CHECK_MISUSE(context.matcher().match({}, [](const weft::Match&) {}));
                     context.commands().unlink(red, blue, kind);
                     context.commands().link(red, red, {kind, &treaty});
                 });
    schedule.run(world, 0.1);
    CHECK(!world.unlink(red, blue, kind) && world.linked(red, red, kind));
}

CASE(queries_follow_links) {
    World world;
    const Entity parent = world.spawn(Score{7}, Player{});
    const Entity child = world.spawn(Position{});
    world.link<ChildOf>(child, parent);
    CHECK(world.query<weft::Linked<ChildOf, weft::With<Player>>>().contains(child));
    CHECK(world.query<weft::Unlinked<ChildOf>, weft::LinkedFrom<ChildOf>>().contains(parent));
    CHECK(world.query<Position>().linked_to<ChildOf>(parent).count() == 1);
    int sum = 0;
    world.each([&](weft::Via<ChildOf, const Score> score) { sum += score->value + (*score).value; });
    world.each([&](weft::Inherited<ChildOf, const Score> score) { sum += score->value + (*score).value; });
    CHECK(sum == 42);

    const weft::TypeId kind = type_id<ChildOf>();
    const TypeTerm linked{kind, TypeTerm::linked, {{type_id<Player>(), TypeTerm::with}}};
    const TypeTerm via{kind, TypeTerm::via, type_id<Score>()};
    CHECK(linked.filters.size() == 1 && !linked.options.include_disabled && via.value == type_id<Score>());
    CHECK(world.query({linked, via}).linked_to(parent, kind).count() == 1);
    CHECK(world.query({{kind, TypeTerm::unlinked}, {kind, TypeTerm::linked_from}}).contains(parent));
    CHECK(world.query({{kind, TypeTerm::inherited, type_id<Score>()}}).count() == 2);
}

CASE(patterns_join_entities) {
    World world;
    const Entity parent = world.spawn(weft::Disabled{});
    const Entity child = world.spawn(Player{});
    world.link<ChildOf>(child, parent);

    weft::Pattern typed;
    const auto [low] = typed.variables<1>();
    const weft::Pattern::Variable high = typed.variable("high");
    typed.different(low, high).include_disabled(high);
    weft::Pattern untyped{typed};
    typed.with<Player>(low).without<Player>(high).link<ChildOf>(low, high).reaches<ChildOf>(low, high);
    typed.unlinked<ChildOf>(high, low).unlinked<ChildOf>(high);
    const weft::TypeId kind = type_id<ChildOf>();
    untyped.with(low, type_id<Player>()).without(high, type_id<Player>()).link(low, high, kind);
    untyped.reaches(low, high, kind).unlinked(high, low, kind).unlinked(high, kind);
    weft::Pattern moved{std::move(untyped)};
    untyped = moved;

    Entities found;
    const auto note = [&](const weft::Match& m) { found.push_back(m[high]); };
    const weft::Pattern::Binding bindings[] = {{.variable = low, .entity = child}};
    world.match(typed, note);
    world.match(untyped, {{high, parent}}, note);
    world.match(typed, std::span{bindings}, note);
    world.each([&](weft::With<Player>, weft::Matcher matcher) {
        matcher.match(typed, note);
        matcher.match(untyped, {{high, parent}}, note);
        matcher.match(typed, std::span{bindings}, note);
    });
    CHECK(found == Entities(6, parent));
}

CASE(switches_start_and_end_matches) {
    World world;
    const weft::TypeId type = type_id<Shield>();
    const weft::QueryTerms filters{{{type, TypeTerm::with}}};
    int starts = 0;
    int ends = 0;
    world.on_match<weft::With<Shield>>([&](Entity) { ++starts; }).detach();
    world.on_match(filters, {}, [&](Entity) { ++starts; }).detach();
    const weft::Subscription hooks[] = {
        world.on_unmatch<weft::With<Shield>>([&](Entity) { ++ends; }),
        world.on_unmatch(filters, {}, [&](Entity) { ++ends; }),
    };
    const Entity ship = world.spawn(Shield{});
    world.switch_off<Shield>(ship);
    CHECK(!world.is_on<Shield>(ship) && !world.is_on(ship, type) && world.has<Shield>(ship));
    world.switch_on<Shield>(ship);
    world.switch_off(ship, type);
    world.switch_on(ship, type);
    world.entity(ship).switch_off<Shield>().switch_on<Shield>();
    Commands commands;
    commands.switch_off<Shield>(ship);
    commands.switch_on<Shield>(ship);
    commands.switch_off(ship, type);
    commands.switch_on(ship, type);
    commands.apply(world);
    CHECK(starts == 12 && ends == 10);
}

CASE(entities_are_found_by_value) {
    World world;
    const Berth berth{4};
    const Entities ships{world.spawn(berth), world.spawn(berth)};
    CHECK(world.find(berth) == ships[0] && world.find(type_id<Berth>(), &berth) == ships[0]);
    CHECK(world.find_all(berth) == ships && world.find_all(type_id<Berth>(), &berth) == ships);
}

}  // namespace
}  // namespace proof::relations
