#include "relations.hpp"

#include <array>
#include <bit>
#include <string>
#include <vector>

#include "common.hpp"

namespace replay {
namespace relations {

/// Acyclic links lead only to higher ranks. A rank never changes, and a clone has that of its original.
struct Rank {
    std::uint32_t level = 0;
};
struct Cell {
    std::uint32_t number = 0;
};
struct Stock {
    std::uint64_t grain = 0;
};
struct Flag {
    std::uint64_t colours = 0;
};
struct Mood {
    std::uint64_t level = 0;
};
struct Rumour {
    weft::Entity about;
    std::uint64_t gist = 0;
};
struct Ally {};
struct Needs {};
struct Owes {
    std::uint64_t gold = 0;
    weft::Entity witness;
};
struct Treaty {
    std::vector<std::uint64_t> terms;
};
struct Liege {
    std::uint64_t dues = 0;
};

WEFT_FIELDS(Rank, level);
WEFT_FIELDS(Cell, number);
WEFT_FIELDS(Stock, grain);
WEFT_FIELDS(Flag, colours);
WEFT_FIELDS(Mood, level);
WEFT_FIELDS(Rumour, about, gist);
WEFT_FIELDS(Owes, gold, witness);
WEFT_FIELDS(Treaty, terms);
WEFT_FIELDS(Liege, dues);

}  // namespace relations
}  // namespace replay

template <>
inline constexpr weft::Traits weft::traits<replay::relations::Cell>{.immutable = true, .indexed = true};
template <>
inline constexpr weft::Traits weft::traits<replay::relations::Stock>{.tracked = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<replay::relations::Flag>{.sparse = true, .switchable = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<replay::relations::Ally>{.many = true, .symmetric = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<replay::relations::Needs>{.acyclic = true, .many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<replay::relations::Owes>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<replay::relations::Treaty>{
    .many = true, .symmetric = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<replay::relations::Liege>{.acyclic = true, .data = true};

namespace replay {
namespace relations {
namespace {

using namespace weft;

constexpr std::uint32_t cells = 5;

// Structural changes

void enlist(Entity entity, With<Speed>, Without<Rank>, Keys input, Commands& commands) {
    Random random = dice(input, 20, entity);
    commands.set(entity, Rank{random.below(8U)}, Stock{}, Mood{});
    if (random.chance(0.6)) commands.set(entity, Flag{random.next()});
}

void court(Query<Entity, const Rank, IncludeDisabled> citizens, Links<Owes> debts, Keys input,
           Commands& commands) {
    std::vector<std::pair<Entity, std::uint32_t>> all;
    citizens.each([&](Entity entity, const Rank& rank) { all.emplace_back(entity, rank.level); });
    Random random = dice(input, 21);
    // The first is picked so often that its links come to be indexed.
    const auto pick = [&] { return all[random.chance(0.25) ? 0 : random.below(all.size())]; };
    for (std::size_t left = all.size(); left > 0; --left) {
        const auto [one, its_rank] = pick();
        const auto [other, others_rank] = pick();
        const std::uint64_t sum = random.next();
        switch (random.below(12)) {
            case 0:
                commands.link<Ally>(one, other);
                break;
            case 1:
                commands.link(one, other, Treaty{{sum}});
                break;
            case 2:
            case 3:
                if (its_rank < others_rank) commands.link<Needs>(one, other);
                break;
            case 4:
            case 5:
                if (its_rank < others_rank) commands.link(one, other, Liege{sum});
                break;
            case 6:
                if (const Entity first = debts.targets(one).front()) commands.unlink<Owes>(one, first);
                break;
            case 7:
                if (sum % 4 == 0) commands.unlink<Ally>(one);
                break;
            case 8:
                commands.unlink<Treaty>(one, other);
                break;
            default:
                commands.link(one, other, Owes{sum, pick().first});
        }
    }
}

void toggle(Entity entity, With<Rank>, Keys input, Commands& commands) {
    Random random = dice(input, 22, entity);
    switch (random.below(12)) {
        case 0:
            return commands.switch_off<Stock>(entity);
        case 1:
        case 2:
            return commands.switch_on<Stock>(entity);
        case 3:
            return commands.set(entity, Stock{random.next()});
        case 4:
        case 5:
            return commands.set(entity, Cell{random.below(cells)});
        case 6:
            return commands.remove<Cell>(entity);
        default:
            return;
    }
}

void hoist(World& world) {
    const Input& input = world.resource<Input>();
    for (const Entity entity : world.find_all(Cell{static_cast<std::uint32_t>(input.keys % cells)})) {
        if (world.is_on<Flag>(entity)) {
            world.switch_off<Flag>(entity);
        } else if (world.has<Flag>(entity)) {
            world.switch_on<Flag>(entity);
        }
    }
}

// Values

void harvest(Entity entity, Mut<Stock> stock, const Flag* flag, Keys input) {
    if (dice(input, 23, entity).chance(0.3)) fold(stock.write().grain, flag != nullptr ? flag->colours : 0);
}

void charge(Entity debtor, With<Stock>, LinkData<Owes> debts, LinkData<Treaty> treaties) {
    std::uint64_t total = 0;
    debts.each_target(debtor, [&](Entity, Owes& owes) {
        fold(total, owes.gold + owes.witness.bits());
        owes.gold = total;
    });
    treaties.each_target(debtor, [&](Entity, Treaty& treaty) { fold(treaty.terms[0], total); });
}

void envy(Mood& mood, Via<Liege, const Stock> lord) {
    fold(mood.level, lord->grain);
}

void salute(Mood& mood, Inherited<Liege, const Flag> flag) {
    fold(mood.level, flag->colours);
}

void audit(Entity entity, Mood& mood, LinkData<const Owes> debts, LinkData<const Liege> vassals) {
    debts.each_source(entity, [&](Entity, const Owes& owes) { fold(mood.level, owes.gold); });
    vassals.each_source(entity, [&](Entity, const Liege& liege) { fold(mood.level, liege.dues); });
}

// Looking

void see_via(Query<Entity, Via<Liege, const Stock>, Inherited<Liege, const Flag>> vassals, Seen seen) {
    vassals.each([&](Entity entity, const Stock& stock, const Flag& flag) {
        fold(*seen, entity.bits() + stock.grain + flag.colours);
    });
}

void see_debtors(Query<Entity, With<Stock>> solvent, Seen seen) {
    solvent.each([&](Entity lender) {
        solvent.linked_to<Owes>(lender).each([&](Entity debtor) { fold(*seen, debtor.bits()); });
    });
}

void see_patterns(Matcher matcher, Seen seen) {
    static const struct Questions {
        Questions() {
            owed.with<Stock>(debt[0]).link<Owes>(debt[0], debt[1]).link<Ally>(debt[1], debt[2]);
            owed.without<Flag>(debt[2]).unlinked<Treaty>(debt[0], debt[2]).different(debt[0], debt[2]);
            needed.reaches<Needs>(need[0], need[1]).with<Flag>(need[1]);
        }
        Pattern owed;
        Pattern needed;
        std::array<Pattern::Variable, 3> debt = owed.variables<3>();
        std::array<Pattern::Variable, 2> need = needed.variables<2>();
    } ask;
    matcher.match(ask.owed, [&](const Match& match) {
        for (const Pattern::Variable variable : ask.debt) fold(*seen, match[variable].bits());
    });
    matcher.match(ask.needed, [&](const Match& match) {
        for (const Pattern::Variable variable : ask.need) fold(*seen, match[variable].bits());
    });
}

void see_cells(const World& world, Seen seen) {
    if (const Entity first = world.find(Cell{0})) fold(*seen, first.bits());
    for (const Entity entity : world.find_all(Cell{1})) fold(*seen, entity.bits());
}

void see_rumours(EventReader<Rumour> rumours, Res<const Time> time, Seen seen) {
    for (const Rumour& rumour : rumours) {
        fold(*seen, rumour.about.bits() + rumour.gist);
        fold(*seen, std::bit_cast<std::uint32_t>(time->delta));
    }
}

constexpr auto see_linked = watch<Linked<Ally, With<Flag>, Unlinked<Needs>>>;

void add_hooks(World& world) {
    const auto of_link = [](std::uint64_t gist) {
        return [gist](Entity source, Entity target, EventWriter<Rumour> rumours) {
            rumours.send({source, target.bits() + gist});
        };
    };
    const auto of_match = [](std::uint64_t gist) {
        return [gist](Entity entity, EventWriter<Rumour> rumours) { rumours.send({entity, gist}); };
    };
    world.on_link<Ally>(of_link(1)).detach();
    world.on_unlink<Ally>(of_link(2)).detach();
    world.on_unlink<Owes>(of_link(3)).detach();
    world.on_match<With<Stock>, Without<Flag>>(of_match(4)).detach();
    world.on_unmatch<With<Stock>, AnyOf<Cell, Flag>>(of_match(5)).detach();
}

}  // namespace
}  // namespace relations

void add_relations(weft::World& world, weft::Schedule& schedule, std::uint64_t seed) {
    using namespace relations;
    Random random{~seed};
    const auto place = [&](System system) { return system.priority(random.between(-1, 1)); };
    const auto see = [&](const std::string& name, auto system) {
        return place(schedule.add(stage::fixed_update, system).name("see " + name));
    };
    place(schedule.add<enlist>(stage::fixed_update)).parallel();
    place(schedule.add<court>(stage::fixed_update));
    place(schedule.add<toggle>(stage::fixed_update)).parallel();
    place(schedule.add<hoist>(stage::fixed_update));
    place(schedule.add<harvest>(stage::fixed_update)).parallel();
    place(schedule.add<charge>(stage::fixed_update));
    place(schedule.add<envy>(stage::fixed_update)).parallel();
    place(schedule.add<salute>(stage::fixed_update)).parallel();
    place(schedule.add<audit>(stage::fixed_update)).parallel();
    see("changes", watch<Changed<Stock>>).every(2);
    see("linked", see_linked);
    see("linked from", watch<With<Stock>, LinkedFrom<Owes, With<Stock>>, Unlinked<Treaty>>);
    see("via", see_via);
    see("debtors", see_debtors);
    see("patterns", see_patterns);
    see("cells", see_cells);
    see("rumours", see_rumours).every(3, seed % 3);
    // With frames, its turns are several steps apart, and their lengths differ.
    schedule.add<see_rumours>(stage::update).name("hear rumours").every(2);
    add_hooks(world);
}

void show_relations(weft::Schedule& schedule) {
    using namespace relations;
    schedule.add<see_via>(stage::render).name("show vassals");
    schedule.add<see_linked>(stage::render).name("show allies");
    schedule.add<see_patterns>(stage::render).name("show patterns").every(2);
}

void meet_relations(weft::World& world, weft::Random& random) {
    using namespace relations;
    if (random.chance(0.5)) static_cast<void>(world.links<Treaty>());
    if (random.chance(0.5)) static_cast<void>(world.links<Owes>());
    if (random.chance(0.5)) static_cast<void>(world.find(Cell{2}));
    if (random.chance(0.5)) world.reserve<Flag, Stock>(random.below(100U));
}

void list_relations(weft::Schema& schema) {
    using namespace relations;
    schema.component<Rank>("rank");
    schema.component<Cell>("cell");
    schema.component<Stock>("stock");
    schema.component<Flag>("flag");
    schema.component<Mood>("mood");
    schema.event<Rumour>("rumour");
    schema.link<Ally>("ally");
    schema.link<Needs>("needs");
    schema.link<Owes>("owes");
    schema.link<Treaty>("treaty");
    schema.link<Liege>("liege");
}

}  // namespace replay
