#include "random_schedules.hpp"

#include <iterator>

#include <weft/weft.hpp>

#include <support/validator.hpp>

namespace {

template <int Number>
struct Part {
    std::uint64_t value = 0;
};
using A = Part<0>;
using B = Part<1>;
using C = Part<2>;

struct Message {
    std::uint64_t value = 0;
};
struct Weather {
    std::uint64_t value = 0;
};
struct Transcript {
    std::vector<std::uint64_t> values;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<A>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<B>{.sparse = true, .tracked = true};

namespace {

namespace stage = weft::stage;
using weft::Commands;
using weft::Entity;
using weft::EventReader;
using weft::EventWriter;
using weft::Query;
using weft::Res;
using weft::World;

// Any change in the order of its uses changes the result.
void stir(std::uint64_t& value, std::uint64_t with) {
    value = weft::Random{value * 3 + with}.next();
}

// Through commands, so that reporting never keeps two systems from overlapping.
void report(Commands& commands, std::uint64_t seen) {
    commands.call([seen](World& world) { world.resource<Transcript>().values.push_back(seen); });
}

template <class To, class From>
void blend(To& to, const From& from) {
    stir(to.value, from.value);
}

template <class T>
void touch_some(weft::Mut<T> part, Res<const weft::Time> time) {
    if ((part->value + time->tick) % 4 == 0) stir(part.write().value, 1);
}

template <class T>
void announce_changes(Entity entity, const T& part, weft::Changed<T>, EventWriter<Message> messages) {
    messages.send({part.value ^ entity.bits()});
}

void announce_additions(Entity entity, weft::Added<B>, EventWriter<Message> messages) {
    messages.send({entity.bits()});
}

void weather(C& part, Res<const Weather> now) {
    stir(part.value, now->value);
}

void inherit(Entity entity, C& part, weft::Links<weft::ChildOf> family, Query<const A> parents) {
    if (const auto parent = parents.try_get(family.target(entity)))
        stir(part.value, std::get<0>(*parent).value);
}

void restructure(Entity entity, const C& part, Res<const weft::Time> time, Commands& commands) {
    switch (weft::Random::stream(part.value, time->tick, entity).below(40)) {
        case 0:
            return commands.despawn(entity);
        case 1: {
            const weft::Pending child = commands.spawn(A{part.value}, part);
            commands.link<weft::ChildOf>(commands.spawn(B{part.value}), child);
            return commands.link<weft::ChildOf>(child, entity);
        }
        case 2:
            return commands.remove<B>(entity);
        case 3:
            return commands.set(entity, A{part.value}, B{part.value});
        case 4:
            return commands.send(Message{part.value});
        default:
            return;
    }
}

void listen(EventReader<Message> messages, weft::Local<std::uint64_t> heard, Commands& commands) {
    stir(*heard, messages.missed());
    for (const Message& message : messages) stir(*heard, message.value);
    report(commands, *heard);
}

void echo(EventReader<Message> in, EventWriter<Message> out, Res<Weather> now) {
    for (const Message& message : in) stir(now->value, message.value);
    out.send({now->value});
}

void mourn(weft::Removed<B> removed, Commands& commands) {
    for (const Entity entity : removed) report(commands, entity.bits());
}

void spread(Query<C> parts) {
    parts.par_each([](C& part) { stir(part.value, 2); });
}

void survey(Query<Entity, const A, weft::Changed<A>> changed, Commands& commands) {
    std::uint64_t seen = 0;
    changed.each([&](Entity entity, const A& part) { stir(seen, part.value ^ entity.bits()); });
    report(commands, seen);
}

void populate(World& world) {
    const std::uint64_t value = world.resource<Weather>().value;
    world.spawn(A{value}, C{value});
}

weft::System add_any(weft::Schedule& schedule, weft::Random& random, std::uint64_t& captured) {
    const weft::Stage stages[] = {stage::input, stage::fixed_update, stage::update};
    const weft::Stage when = stages[random.below(std::size(stages))];
    const auto split = [&](auto function) {
        const weft::System system = schedule.add(when, function);
        return random.chance(0.6) ? system.parallel() : system;
    };
    switch (random.below(17)) {
        case 0:
            return split(blend<A, B>);
        case 1:
            return split(blend<B, C>);
        case 2:
            return split(blend<C, A>);
        case 3:
            return split(touch_some<A>);
        case 4:
            return split(touch_some<B>);
        case 5:
            return split(announce_changes<A>);
        case 6:
            return split(announce_changes<B>);
        case 7:
            return split(announce_additions);
        case 8:
            return split(weather);
        case 9:
            return split(inherit);
        case 10:
            return split(restructure);
        case 11:
            return schedule.add(when, echo);
        case 12:
            return schedule.add(when, mourn);
        case 13:
            return schedule.add(when, spread);
        case 14:
            return schedule.add(random.chance(0.5) ? when : stage::render, survey);
        case 15:
            return schedule.add(when, [&captured](const B& part) { stir(captured, part.value); });
        default:
            return random.chance(0.3) ? schedule.add(when, populate) : schedule.add(when, listen);
    }
}

std::vector<weft::System> fill(weft::Schedule& schedule, weft::Random& random, std::uint64_t& captured) {
    schedule.add(stage::update, restructure).parallel();
    schedule.add(stage::fixed_update, listen);
    std::vector<weft::System> systems;
    for (int left = random.between(8, 40); left > 0; --left) {
        const weft::System system = add_any(schedule, random, captured);
        if (random.chance(0.2)) system.priority(random.between(-2, 2));
        if (random.chance(0.05)) system.sync_before();
        if (random.chance(0.1)) system.run_if([](Res<const Weather> now) { return now->value % 3 != 0; });
        if (random.chance(0.05))
            system.run_if([](EventReader<Message> messages) { return messages.size() % 2 == 0; });
        if (random.chance(0.05)) system.run_if([&captured] { return captured % 2 == 0; });
        systems.push_back(system);
    }
    // Every constraint points the same way along the list, so there is no cycle.
    const std::vector<weft::SystemInfo> listed = schedule.systems();
    for (std::size_t at = 0; at + 3 < listed.size(); ++at) {
        if (listed[at].stage == listed[at + 3].stage && random.chance(0.15))
            listed[at].handle.after(listed[at + 3].handle);
    }
    return systems;
}

void connect_hooks(World& world) {
    world
        .on_add<B>([](Entity entity, B& part, Commands& commands) {
            if (part.value % 2 == 0) commands.set(entity, C{part.value});
        })
        .detach();
    world
        .on_set<A>([](Entity, const A& old, A& now, Res<Weather> changing) {
            stir(changing->value, old.value - now.value);
        })
        .detach();
    world.on_remove<C>([](Entity, C& part, EventWriter<Message> messages) { messages.send({part.value}); })
        .detach();
    world
        .on_unlink<weft::ChildOf>(
            [](Entity child, Entity, Commands& commands) { report(commands, child.bits()); })
        .detach();
}

}  // namespace

std::vector<std::uint64_t> support::run_random_schedule(std::uint64_t seed, weft::Executor& executor) {
    weft::Random random{seed};
    World world;
    std::vector<std::uint64_t>& transcript = world.set_resource(Transcript{}).values;
    world.set_resource(Weather{seed});
    world.set_event_capacity<Message>(random.chance(0.3) ? 50 : 100'000);
    connect_hooks(world);
    for (int left = random.between(1, 150); left > 0; --left) {
        const Entity entity = world.spawn(C{random.next()});
        if (random.chance(0.7)) world.set(entity, A{random.next()});
        if (random.chance(0.4)) world.set(entity, B{random.next()});
    }

    std::uint64_t captured = 0;
    weft::Schedule schedule;
    schedule.run_on(executor);
    schedule.set_fixed_step(1);
    const std::vector<weft::System> systems = fill(schedule, random, captured);
    for (int frame = 0; frame < 6; ++frame) {
        schedule.run(world, random.below(3));
        require_intact(world);
        world.each([&](Entity entity, const A* a, const B* b, const C* c) {
            transcript.insert(transcript.end(),
                              {entity.bits(), a ? a->value : 0, b ? b->value : 0, c ? c->value : 0,
                               world.target<weft::ChildOf>(entity).bits()});
        });
        transcript.insert(transcript.end(),
                          {captured, world.resource<Weather>().value, world.skipped_commands()});
        const weft::System& switched = systems[random.below(systems.size())];
        switched.enabled() ? switched.disable() : switched.enable();
    }
    return transcript;
}
