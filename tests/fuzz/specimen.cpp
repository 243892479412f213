#include "specimen.hpp"

#include <limits>

#include <support/ordinary_types.hpp>

#include "oracles.hpp"

namespace fuzz {
namespace {

struct Life {
    std::uint32_t left = 9;
};
WEFT_FIELDS(Life, left);

struct Burn {
    std::uint8_t turns = 2;
    weft::Entity by{};
};
WEFT_FIELDS(Burn, turns, by);

struct Boom {
    weft::Entity at;
};
WEFT_FIELDS(Boom, at);

struct Boss {};
struct Marked {};
struct Follows {};

struct Ally {};
struct Needs {};

struct Owes {
    std::int16_t gold = 5;
    weft::Entity witness{};
};
WEFT_FIELDS(Owes, gold, witness);

struct Treaty {
    std::vector<std::string> terms;
};
WEFT_FIELDS(Treaty, terms);

struct Leash {
    float length = 1;
};
WEFT_FIELDS(Leash, length);

struct FirstOwes {
    bool much = false;
};
WEFT_FIELDS(FirstOwes, much);

struct FirstLife {
    float share = 1;
};
WEFT_FIELDS(FirstLife, share);

struct SecondLife {
    std::string word;
};
WEFT_FIELDS(SecondLife, word);

struct FirstSpot {
    double across = 0;
    std::int8_t y = 0;
    bool z = false;
};
WEFT_FIELDS(FirstSpot, across, y, z);

struct FirstBurn {
    std::int64_t turns = 0;
};
WEFT_FIELDS(FirstBurn, turns);

}  // namespace
}  // namespace fuzz

template <>
inline constexpr weft::Traits weft::traits<fuzz::Life>{.tracked = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<fuzz::Burn>{.sparse = true, .tracked = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<fuzz::Marked>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<fuzz::FirstSpot>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<fuzz::FirstBurn>{.switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<fuzz::Ally>{.many = true, .symmetric = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<fuzz::Needs>{.acyclic = true, .many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<fuzz::Owes>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<fuzz::Treaty>{
    .many = true, .symmetric = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<fuzz::Leash>{.data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<fuzz::FirstOwes>{.data = true};

namespace fuzz {
namespace {

using weft::Entity;

weft::Schedule& schedule() {
    static weft::Schedule all = [] {
        weft::Schedule it;
        const auto add = [&](const char* name, auto system) {
            it.add(weft::stage::fixed_update, system).name(name);
        };
        add("count", [](weft::EventReader<Boom> booms, weft::Removed<Life> gone,
                        weft::Query<weft::Changed<Life>> changed, weft::Local<std::uint32_t> total) {
            for (const Boom& boom : booms) *total += boom.at ? 1U : 2U;
            for (const Entity entity : gone) *total += entity ? 1U : 2U;
            *total += static_cast<std::uint32_t>(changed.count());
        });
        add("burn", [](Entity entity, Burn& burn, weft::Commands& commands) {
            commands.send(Boom{burn.by});
            if (burn.turns-- == 0) commands.despawn(entity);
        });
        return it;
    }();
    return all;
}

Kit full_kit(Entity pal) {
    return {.text = "\xFFé",
            .big = std::numeric_limits<std::int64_t>::min(),
            .real = std::numeric_limits<double>::quiet_NaN(),
            .flags = {true, false},
            .bits = {true},
            .route = {{0.1F, std::numeric_limits<float>::infinity()}},
            .mood = Mood::grim,
            .pal = pal,
            .named = {{"a", {2}}, {"b", {4}}},
            .moods = {{Mood::glad, 1}, {Mood{7}, 2}},
            .evens = {{{6}, {-1, 1}}},
            .grudges = {{pal, 1.5F}, {Entity{}, 0.0F}},
            .tree = {{Branch{{Branch{}}}, Branch{}}}};
}

}  // namespace

const weft::Schema& schema() {
    static const weft::Schema all = [] {
        weft::Schema it;
        it.component<Spot>("spot").formerly("place");
        it.rename_field<Spot>("across", "x");
        it.drop_field<Spot>("z");
        it.rename_field<Mood>("sad", "grim");
        it.component<Life>("life")
            .version(3)
            .migrate<FirstLife>(1, [](FirstLife old) { return SecondLife{old.share > 0 ? "well" : ""}; })
            .migrate<SecondLife>(2, [](const SecondLife& old) { return Life{old.word.empty() ? 0U : 9U}; });
        it.component<Burn>("burn");
        it.component<Kit>("kit");
        it.component<ordinary::Squad>("squad");
        it.rename_field<ordinary::Order>("Walk", "Move");
        it.component<ordinary::Camp>("camp");
        it.component<Boss>("boss");
        it.component<Marked>("marked");
        it.resource<Spot>("home").formerly("base");
        it.event<Boom>("boom").formerly("bang");
        it.local<std::uint32_t>("total").formerly("sum");
        it.link<Follows>("follows").formerly("tails");
        it.link<Ally>("ally");
        it.link<Needs>("needs");
        it.link<Owes>("owes").version(2).migrate<FirstOwes>(
            1, [](FirstOwes old) { return old.much ? Owes{900} : Owes{}; });
        it.link<Treaty>("treaty");
        it.link<Leash>("leash");
        it.drop("gone");
        return it;
    }();
    return all;
}

weft::World make_world() {
    weft::World world;
    world.set_resource(Spot{1, 2});
    world.set_resource(weft::Random{7});
    const Entity hero = world.spawn(weft::Name{"hero"}, Spot{0.5F, -2}, Life{}, Boss{});
    const Entity wolf = world.spawn(Spot{5, 5}, Life{3}, Marked{});
    const Entity rat = world.spawn(Spot{6, 6}, Life{1}, Burn{9, wolf});
    const Entity bag = world.spawn(full_kit(hero), ordinary::full_squad(hero, rat), ordinary::full_camp(wolf),
                                   weft::Disabled{});
    world.spawn(Life{}, Burn{1, hero});
    const Entity ghost = world.spawn();
    world.set(wolf, Burn{7, rat});
    world.link<Follows>(rat, hero);
    world.link<Follows>(wolf, hero);
    world.link<weft::ChildOf>(bag, wolf);
    world.link<weft::ChildOf>(wolf, hero);
    for (int step = 0; step < 2; ++step) schedule().step(world);
    world.despawn(ghost);
    for (const Entity other : {rat, hero, bag}) {
        world.link<Ally>(wolf, other);
        world.link(wolf, other, Owes{3, other});
    }
    world.link<Needs>(hero, rat);
    world.link<Needs>(hero, wolf);
    world.link<Needs>(wolf, rat);
    world.link(hero, rat, Treaty{{"peace", ""}});
    world.link(bag, bag, Treaty{});
    world.link(wolf, hero, Leash{2.5F});
    world.switch_off<Life>(rat);
    world.switch_off<Life>(hero);
    world.switch_off<Burn>(wolf);
    return world;
}

std::string old_save(bool as_json) {
    weft::Schema old;
    old.component<FirstSpot>("place");
    old.component<FirstLife>("life");
    old.component<FirstBurn>("burn");
    old.component<Kit>("gone");
    old.resource<FirstSpot>("base");
    old.event<Boom>("bang");
    old.link<Follows>("tails");
    old.link<FirstOwes>("owes");
    old.link<Needs>("leash");
    weft::World world;
    world.set_resource(FirstSpot{1, 2, true});
    const Entity first = world.spawn(FirstSpot{0.25, 3, false}, FirstLife{}, FirstBurn{4});
    const Entity second = world.spawn(FirstLife{0}, full_kit(first));
    world.link<Follows>(second, first);
    world.link(second, first, FirstOwes{true});
    world.link<Needs>(first, second);
    world.switch_off<FirstBurn>(first);
    world.send(Boom{first});
    return save_of(world, old, as_json);
}

std::vector<weft::Entity> everyone_in(const weft::World& world) {
    std::vector<weft::Entity> entities;
    world.query<weft::Entity, weft::IncludeDisabled>().each(
        [&](weft::Entity entity) { entities.push_back(entity); });
    return entities;
}

void play(weft::World& world) {
    schedule().step(world);
    const std::vector<Entity> entities = everyone_in(world);
    const Entity fresh = world.spawn(weft::Name{"hero"}, Life{}, Burn{});
    require(world.find("hero") && world.size() == entities.size() + 1, "a spawn adds one entity");
    for (std::size_t i = 0; i < entities.size(); ++i) {
        require(entities[i] != fresh, "a spawn gives a new handle");
        if (i % 3 == 1) {
            world.despawn(entities[i]);
        } else if (world.alive(entities[i])) {
            world.remove<Life>(entities[i]);
            world.link<Follows>(entities[i], fresh);
            world.link<Treaty>(fresh, entities[i]);
            if (const Entity first = world.targets<Owes>(entities[i]).front()) world.link<Ally>(first, fresh);
            if (world.has<Burn>(entities[i])) world.switch_on<Burn>(entities[i]);
        }
    }
    for (int count = 0; count < 3; ++count) world.spawn(Spot{}, Marked{});
    schedule().run(world, 1.0 / 60);
}

}  // namespace fuzz
