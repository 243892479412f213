// A slice of a strategy game: alliances with trust, ships that dock at planets, and prototypes that are
// edited while it runs.

#include <iostream>
#include <string>

#include <weft/weft.hpp>

using weft::Entity, weft::Inherited, weft::Linked, weft::LinkData, weft::Name, weft::Unlinked, weft::With;

struct Ship {
    int fuel = 0;
};
struct Planet {};
struct Stats {
    int tank = 0;
    int burn = 0;
};
struct Callsign {
    int number = 0;
};
WEFT_FIELDS(Callsign, number);

template <>
inline constexpr weft::Traits weft::traits<Callsign>{.immutable = true, .indexed = true};

// Each of these is a kind of link.
struct MemberOf {};
struct RuledBy {};
struct DockedTo {};
struct InstanceOf {};
struct Ally {
    int trust = 0;
};

template <>
inline constexpr weft::LinkTraits weft::link_traits<InstanceOf>{.acyclic = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Ally>{.many = true, .symmetric = true, .data = true};

// The ships that are docked at a planet of an ally.
struct Guests {
    Guests() {
        pattern.with<Ship>(ship).link<DockedTo>(ship, planet).link<RuledBy>(planet, ruler);
        pattern.link<MemberOf>(ship, side).link<Ally>(side, ruler);
    }

    weft::Pattern pattern;
    weft::Pattern::Variable ship = pattern.variable("ship");
    weft::Pattern::Variable planet = pattern.variable("planet");
    weft::Pattern::Variable ruler = pattern.variable("ruler");
    weft::Pattern::Variable side = pattern.variable("side");
};

void fly(Ship& ship, Inherited<InstanceOf, const Stats> stats, Unlinked<DockedTo>) {
    ship.fuel -= stats->burn;
}

void refuel(Ship& ship, Inherited<InstanceOf, const Stats> stats, Linked<DockedTo, With<Planet>>) {
    ship.fuel = stats->tank;
}

void build_trust(weft::Matcher matcher, LinkData<Ally> alliances) {
    static const Guests guests;
    matcher.match(guests.pattern, [&](const weft::Match& m) {
        alliances.try_get(m[guests.side], m[guests.ruler])->trust += 1;
    });
}

void report(const weft::World& world, Entity faction) {
    const auto name = [&](Entity entity) { return world.get<Name>(entity).value; };
    std::cout << name(faction) << ":\n";
    for (const Entity ally : world.targets<Ally>(faction))
        std::cout << "  trusts " << name(ally) << " by " << world.link_data<Ally>(faction, ally)->trust
                  << '\n';

    const auto ships = world.query<Entity, const Ship, const Callsign>();
    ships.linked_to<MemberOf>(faction).each([&](Entity entity, const Ship& ship, const Callsign& callsign) {
        const Entity planet = world.target<DockedTo>(entity);
        std::cout << "  ship " << callsign.number << " has " << ship.fuel << " fuel "
                  << (planet ? "at " + name(planet) : "in space") << '\n';
    });
}

int main() {
    weft::World world;
    const Entity red = world.spawn(Name{"Red"});
    const Entity blue = world.spawn(Name{"Blue"});
    const Entity green = world.spawn(Name{"Green"});
    world.link(red, blue, Ally{.trust = 10});
    world.link(green, red, Ally{.trust = 5});

    const Entity mars = world.spawn(Name{"Mars"}, Planet{});
    const Entity venus = world.spawn(Name{"Venus"}, Planet{});
    world.link<RuledBy>(mars, blue);
    world.link<RuledBy>(venus, red);

    // A prototype is disabled, so that no system takes it for a ship.
    const Entity frigate = world.spawn(weft::Disabled{}, Stats{.tank = 100, .burn = 10});
    for (const int number : {1, 2, 3}) {
        const Entity ship = world.spawn(Ship{.fuel = 80}, Callsign{number});
        world.link<InstanceOf>(ship, frigate);
        world.link<MemberOf>(ship, red);
    }
    world.link<DockedTo>(world.find(Callsign{1}), mars);
    world.link<DockedTo>(world.find(Callsign{2}), venus);

    weft::Schedule schedule;
    schedule.add<fly>(weft::stage::fixed_update);
    schedule.add<refuel>(weft::stage::fixed_update);
    schedule.add<build_trust>(weft::stage::fixed_update).every(2);
    const auto play = [&](const char* news) {
        for (int step = 0; step < 4; ++step) schedule.step(world);
        std::cout << news << '\n';
        report(world, red);
    };
    play("Four turns pass.");

    world.get<Stats>(frigate) = {.tank = 150, .burn = 2};
    play("All frigates get better engines.");

    world.unlink<Ally>(blue, red);
    world.despawn(venus);
    play("Blue breaks the alliance, and Venus is destroyed.");
}
