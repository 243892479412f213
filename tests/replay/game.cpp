#include "game.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "common.hpp"
#include "floats.hpp"
#include "relations.hpp"

namespace replay {
namespace {

struct Position {
    float x = 0;
};
struct Heat {
    std::uint64_t level = 0;
};
struct Charge {
    weft::Entity from;
};
struct Scars {
    std::vector<std::uint64_t> marks;
};
struct Red {};
struct Blue {};
/// Every red entity has one, in an order that presentation keeps changing.
struct Sprite {
    int frame = 0;
};
struct Hit {
    weft::Entity victim;
    std::uint64_t amount = 0;
};
struct Ping {};
struct Bonus {
    std::uint64_t worth = 0;
};
struct Follows {};
struct Owner {};

WEFT_FIELDS(Position, x);
WEFT_FIELDS(Heat, level);
WEFT_FIELDS(Charge, from);
WEFT_FIELDS(Scars, marks);
WEFT_FIELDS(Hit, victim, amount);
WEFT_FIELDS(Bonus, worth);

}  // namespace
}  // namespace replay

template <>
inline constexpr weft::Traits weft::traits<replay::Position>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<replay::Heat>{.sparse = true, .tracked = true};
template <>
inline constexpr weft::Traits weft::traits<replay::Charge>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<replay::Sprite>{.tracked = true, .transient = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<replay::Owner>{.despawn_sources = true};

namespace replay {
namespace {

using namespace weft;

// Structural changes

void populate(Commands& commands) {
    for (int i = 0; i < 20; ++i) commands.spawn(Position{}, Speed{static_cast<float>(i) * 0.7F});
}

void breed(Entity parent, const Speed& speed, Keys input, Commands& commands) {
    Random random = dice(input, 1, parent);
    if (!random.chance(0.06)) return;
    const Pending child = commands.spawn(Position{speed.x}, Speed{random.between(-9.0F, 9.0F)});
    if (random.chance(0.5)) commands.link<ChildOf>(child, parent);
    if (random.chance(0.3)) commands.link<Owner>(child, parent);
    if (random.chance(0.1)) commands.set(child, Name{"heir " + std::to_string(random.below(2))});
}

void balance(Query<Entity, IncludeDisabled> all, Local<Random> random, Commands& commands) {
    const std::size_t count = all.count();
    if (count < 20) populate(commands);
    all.each([&](Entity entity) {
        if (random->chance(count > 50 ? 0.2 : 0.02)) commands.despawn(entity);
    });
}

void mutate(Entity entity, IncludeDisabled, Keys input, Commands& commands) {
    Random random = dice(input, 2, entity);
    switch (random.below(40)) {
        case 0:
        case 1:
            return commands.set(entity, Red{});
        case 2:
            return commands.set(entity, Blue{}, Heat{random.next()});
        case 3:
        case 4:
            return commands.set(entity, Charge{entity}, Heat{});
        case 5:
            return commands.set(entity, Disabled{});
        case 6:
            return commands.set(entity, Position{random.uniform()});
        case 7:
            return commands.remove<Red, Heat>(entity);
        case 8:
            return commands.remove<Position, Charge>(entity);
        case 9:
        case 10:
            return commands.remove<Blue, Disabled>(entity);
        default:
            return;
    }
}

void befriend(Query<Entity, With<Speed>> all, Keys input, Commands& commands) {
    Random random = dice(input, 3);
    Entity previous;
    all.each([&](Entity entity) {
        if (previous && random.chance(0.1)) commands.link<Follows>(entity, previous);
        if (previous && random.chance(0.01)) commands.link<Owner>(previous, entity);
        if (random.chance(0.03)) commands.unlink<ChildOf>(entity);
        previous = entity;
    });
}

void meddle(World& world, Seen seen) {
    Random random{world.resource<Input>().keys};
    if (random.chance(0.2)) world.set_resource(Bonus{*seen});
    if (random.chance(0.2)) world.remove_resource<Bonus>();
    if (random.chance(0.02)) world.clear();
    if (random.chance(0.1)) world.spawn_many(3, [](std::size_t) { return std::tuple{Speed{1}, Blue{}}; });
    const Entity heir = world.find("heir 0");
    if (heir && random.chance(0.3)) fold(*seen, world.clone(heir).bits());
    if (const Bonus* bonus = world.try_resource<Bonus>()) fold(*seen, bonus->worth);
}

// Some hosts make the single calls instead, which must come to the same state.
void sweep(World& world, bool singly) {
    Random random = Random::stream(world.resource<Input>().keys, 6);
    const auto change = [&](double odds, auto query, auto all, auto one) {
        if (!random.chance(odds)) return;
        if (!singly) return all(query);
        std::vector<Entity> chosen;
        query.each([&](Entity entity) { chosen.push_back(entity); });
        for (const Entity entity : chosen) one(entity);
    };
    change(
        0.2, world.query<With<Position>, Without<Blue>>(),
        [&](auto query) { world.set_all(query, Blue{}, Speed{2}); },
        [&](Entity entity) { world.set(entity, Blue{}, Speed{2}); });
    change(
        0.4, world.query<With<Speed>>(), [&](auto query) { world.remove_all<Blue, Scars>(query); },
        [&](Entity entity) { world.remove<Blue, Scars>(entity); });
    change(
        0.2, world.query<Without<Position>>(), [&](auto query) { world.despawn_all(query); },
        [&](Entity entity) { world.despawn(entity); });
}

// Values and change marks

void drift(Position& position, const Speed& speed, Without<Blue>, Res<const Time> time) {
    position.x += speed.x * time->delta;
}

void nudge(Entity entity, Mut<Position> position, Keys input) {
    if (dice(input, 4, entity).chance(0.2)) position.write().x *= 0.9F;
}

void cool(Heat& heat, const Charge* charge, Changed<Position>) {
    fold(heat.level, charge != nullptr ? charge->from.bits() : 0);
}

void brake(Query<Speed, AnyOf<Charge, Red>> slowed) {
    slowed.par_each([](Speed& speed) { speed.x = speed.x * 0.99F - 0.01F; });
}

void walk(Links<ChildOf> family, Links<Follows> follows, Query<Entity, IncludeDisabled> all, Seen seen) {
    family.top_down(all, all, [&](Entity target, Entity source) {
        fold(*seen, source.bits());
        for (const Entity follower : follows.sources(target)) fold(*seen, follower.bits());
    });
}

// Events

void shoot(Entity entity, const Position& position, Keys input, EventWriter<Hit> hits) {
    if (dice(input, 5, entity).chance(0.1)) hits.send({entity, std::bit_cast<std::uint32_t>(position.x)});
}

// Waits for nothing, and yet its events must follow those of earlier systems.
void rain(Keys input, EventWriter<Hit> hits) {
    if (input->keys % 2 == 0) hits.send({Entity{}, input->keys});
}

void suffer(EventReader<Hit> hits, Commands& commands, Seen seen) {
    fold(*seen, hits.missed());
    for (const Hit& hit : hits) {
        commands.upsert(hit.victim, Scars{}, [hit](Scars& scars) { scars.marks.push_back(hit.amount); });
    }
}

// Leaves most for later, and reads what it sent itself.
void nibble(EventReader<Hit> hits, EventWriter<Hit> echoes, EventWriter<Ping> pings, Seen seen) {
    if (hits.empty()) return;
    const Hit& first = *hits.begin();
    fold(*seen, first.amount + hits.size() + hits.missed());
    if (*seen % 4 == 0) echoes.send(first);
    if (*seen % 2 == 0) pings.send({});
}

void mourn(Removed<Position> still, Removed<Heat> cold, Seen seen) {
    for (const Entity entity : still) fold(*seen, entity.bits());
    for (const Entity entity : cold) fold(*seen, ~entity.bits());
}

bool sometimes(Keys input) {
    return input->keys % 3 == 0;
}

bool pinged(EventReader<Ping> pings) {
    return !pings.empty();
}

// Presentation

void animate(Sprite& sprite, const Position&, Changed<Position>) {
    ++sprite.frame;
}

void reshuffle(Entity entity, Res<const Time> time, Commands& commands) {
    if (!Random::stream(0, time->tick, entity).chance(0.3)) return;
    commands.remove<Sprite>(entity);
    commands.set(entity, Sprite{});
}

void leak(const Sprite& sprite, Speed& speed) {
    speed.x += static_cast<float>(sprite.frame);
}

template <auto Function>
System serial(Schedule& schedule, const Stage& stage, bool pin) {
    const System system = schedule.add<Function>(stage);
    return pin ? system.main_thread() : system;
}

template <auto Function>
System split(Schedule& schedule, const Stage& stage, bool whole) {
    const System system = schedule.add<Function>(stage);
    return whole ? system : system.parallel();
}

constexpr System (*repertoire[])(Schedule&, const Stage&, bool) = {
    split<breed>,
    split<mutate>,
    split<drift>,
    split<nudge>,
    split<cool>,
    split<shoot>,
    serial<befriend>,
    serial<meddle>,
    serial<brake>,
    serial<walk>,
    serial<suffer>,
    serial<nibble>,
    serial<mourn>,
    serial<watch<Changed<Position>>>,
    serial<watch<Added<Heat>>>,
    serial<watch<Changed<Heat>, With<Charge, Speed>>>,
    serial<watch<With<Sprite, Red>>>};

template <class... Ts>
void reserve(World& world, std::size_t count) {
    world.reserve<Ts...>(count);
}

template <class Kind>
void meet_link(World& world, std::size_t) {
    static_cast<void>(world.links<Kind>());
}

}  // namespace

Game::Game(std::uint64_t seed, Host host)
    : seed_(seed),
      host_(host),
      quirks_(host.quirks),
      pool_(std::max<std::size_t>(host.threads, 1), 0),
      shuffler_(seed) {
    if (host.quirks != 0) meet_types();
    Random random{seed};
    by_frames_ = random.chance(0.4);
    if (random.chance(0.5)) world.set_event_capacity<Hit>(6);
    add_systems(random);
    if (seed > last_portable_seed) add_floats(schedule_, seed);
    add_hooks();
    if (host.relations) add_relations(world, schedule_, seed);
    if (host.quirks != 0) add_presentation();
    if (host.leaks) schedule_.add<leak>(stage::fixed_update);
    schedule_.run_on(pool_);
    if (host.threads == odd_splits) schedule_.run_on(shuffler_);
}

void Game::meet_types() {
    constexpr void (*meetings[])(World&, std::size_t) = {
        reserve<Blue, Speed>, reserve<Scars>,   reserve<Heat>,      reserve<Sprite>,
        reserve<Charge, Red>, meet_link<Owner>, meet_link<ChildOf>, reserve<Speed, Position>};
    for (int round = 0; round < 4; ++round) {
        const auto meet = meetings[quirks_.below(std::size(meetings))];
        meet(world, quirks_.below(100U));
    }
    meet_relations(world, quirks_);
}

void Game::add_systems(Random& random) {
    // Without frames the last two never run, and events pile up for their readers.
    constexpr Stage stages[] = {stage::fixed_update, stage::fixed_update,
                                Stage::after(stage::fixed_update, "late"), stage::input, stage::update};
    const auto add = [&](Schedule& schedule, const Stage& stage) {
        const auto make = repertoire[random.below(std::size(repertoire))];
        const System system = make(schedule, stage, random.chance(0.2));
        system.priority(random.between(-1, 1));
        if (random.chance(0.1)) system.sync_before();
        if (random.chance(0.15)) system.run_if(sometimes);
        if (random.chance(0.05)) system.run_if(pinged);
    };
    schedule_.add<populate>(stage::startup);
    schedule_.add<mourn>(stage::startup);
    schedule_.add<balance>(stage::fixed_update);
    split<breed>(schedule_, stage::fixed_update, false);
    split<mutate>(schedule_, stage::fixed_update, false);
    split<nudge>(schedule_, stage::fixed_update, false);
    split<shoot>(schedule_, stage::fixed_update, false);
    schedule_.add<rain>(stage::fixed_update);
    for (int count = random.between(6, 22); count > 0; --count)
        add(schedule_, stages[random.below(std::size(stages))]);

    // A second schedule, whose first run comes at another time in each future.
    inner_.add<suffer>(stage::update).name("inner");
    schedule_.add(stage::fixed_update, [this](World& own) {
        if (own.resource<Input>().keys % 11 == 0) inner_.run_stage(own, stage::update);
        sweep(own, host_.quirks != 0 && quirks_.chance(0.5));
    });
}

void Game::add_hooks() {
    world.on_add<Red>([](Entity entity, Red&, Commands& commands) { commands.set(entity, Sprite{}); })
        .detach();
    world
        .connect<Restored>([](const Restored&, World& own) {
            own.each([](Entity entity, With<Red>, Without<Sprite>, IncludeDisabled, Commands& commands) {
                commands.set(entity, Sprite{});
            });
        })
        .detach();
    world
        .on_remove<Heat>(
            [](Entity entity, Heat& heat, EventWriter<Hit> hits) { hits.send({entity, heat.level}); })
        .detach();
    world
        .on_unlink<Follows>(
            [](Entity source, Entity target, Commands& commands) { commands.set(source, Charge{target}); })
        .detach();
}

void Game::add_presentation() {
    schedule_.add<animate>(stage::render);
    schedule_.add<reshuffle>(stage::render);
    schedule_.add<watch<Added<Heat>>>(stage::render).name("show heat");
    schedule_.add<mourn>(stage::render_ui).name("show losses");
    schedule_.add(stage::render_ui, [](EventReader<Hit> hits) { hits.clear(); }).run_if(pinged);
    show_relations(schedule_);
    world.on_remove<Sprite>([](Entity, Sprite&) {}).detach();
}

void Game::play(std::uint64_t turn, std::uint64_t future, Replay replay) {
    Random random = Random::stream(seed_ + (future << 32U), turn);
    shuffler_.threads = 1 + (turn + shuffler_.calls) % 7;
    world.set_resource(Input{random.next()});
    if (random.chance(0.2)) world.send(Hit{world.spawn(Position{}), turn});
    if (by_frames_) {
        schedule_.run(world, random.between(0, 40) / 1000.0);
    } else {
        schedule_.step(world, replay);
    }
    if (host_.quirks == 0) return;
    while (quirks_.chance(0.5)) schedule_.present(world, 1.0 / 144);
    if (quirks_.chance(0.2)) world.query<Changed<Position>>().each([] {});
    if (quirks_.chance(0.1)) world.shrink_to_fit();
    if (quirks_.chance(0.1)) meet_types();
}

std::uint64_t Game::checksum() {
    std::uint64_t sum = 0;
    world.each([&](Entity entity, const Position& position) {
        fold(sum, entity.bits());
        fold(sum, std::bit_cast<std::uint32_t>(position.x));
    });
    return sum;
}

const Schema& schema() {
    static const Schema listed = [] {
        Schema all;
        all.component<Position>("position");
        all.component<Speed>("speed");
        all.component<Heat>("heat");
        all.component<Charge>("charge");
        all.component<Scars>("scars");
        all.component<Red>("red");
        all.component<Blue>("blue");
        all.event<Hit>("hit");
        all.event<Ping>("ping");
        all.resource<Input>("input");
        all.resource<Bonus>("bonus");
        all.local<std::uint64_t>("seen");
        all.link<Follows>("follows");
        all.link<Owner>("owner");
        list_floats(all);
        list_relations(all);
        return all;
    }();
    return listed;
}

}  // namespace replay
