// The same random operations, made through typed calls, through the ids of the same C++ types, and through
// types from `define_type`, must give the same worlds, and must run the same hooks and systems in the same
// order.

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include <weft/save.hpp>

#include <support/errors.hpp>
#include <support/script_objects.hpp>
#include <support/validator.hpp>

namespace {

/// Each serves as a component, resource, event and signal.
template <std::size_t Index>
struct Number {
    int value = 0;
};
WEFT_FIELDS(Number<0>, value);
WEFT_FIELDS(Number<1>, value);
WEFT_FIELDS(Number<2>, value);

struct Owner {};

}  // namespace

// The first is plain and has no hooks, so that typed calls take their fast paths.
template <>
inline constexpr weft::Traits weft::traits<Number<1>>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<Number<2>>{.sparse = true, .tracked = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<Owner>{.despawn_sources = true, .acyclic = true};

namespace {

using support::int_at;
using weft::Commands;
using weft::Entity;
using weft::TypeId;
using weft::TypeTerm;
using weft::UntypedContext;
using weft::World;

constexpr std::size_t type_count = 3;
constexpr int refused_number = 13;

enum class Op : std::uint8_t {
    spawn,
    spawn_many,
    set,
    remove,
    link,
    unlink,
    set_resource,
    remove_resource,
    send,
    emit,
    set_all,
    remove_all,
    despawn_all,
    queue,
    frame,
    snapshot,
    restore
};

/// An operation on one type, and perhaps on the next one too.
struct Step {
    Op op;
    std::size_t type;
    Entity entity;
    Entity other;
    int number;
};

/// A world, and a record of all that its hooks and systems were given.
struct Game {
    void note(const char* what, Entity entity, int number = 0) {
        log.push_back(what + to_string(entity) + ' ' + std::to_string(number));
    }

    std::vector<std::string> log;
    std::array<TypeId, type_count> ids{weft::type_id<Number<0>>(), weft::type_id<Number<1>>(),
                                       weft::type_id<Number<2>>()};
    TypeId owner = weft::type_id<Owner>();
    World world;
    weft::Schedule schedule;
    weft::Snapshot snapshot;
};

void install_typed(Game& game) {
    using First = Number<0>;
    using Second = Number<1>;
    using Third = Number<2>;
    World& world = game.world;
    world
        .on_add<Second>(
            [&](Entity entity, Second& added, Commands& commands, weft::EventWriter<First> events) {
                game.note("add ", entity, added.value++);
                if (added.value % 3 == 0) commands.set(entity, Third{added.value});
                events.send({added.value});
            })
        .detach();
    world
        .on_set<Third>([&](Entity entity, const Third& old, Third& now) {
            game.note("set ", entity, old.value - now.value);
        })
        .detach();
    world.on_remove<Third>([&](Entity entity, Third& lost) { game.note("remove ", entity, lost.value); })
        .detach();
    world
        .on_link<Owner>(
            [&](Entity source, Entity target) { game.note(to_string(source).c_str(), target, 1); })
        .detach();
    world
        .on_unlink<Owner>([&](Entity source, Entity target) { game.note(to_string(source).c_str(), target); })
        .detach();
    world.validate<Third>([](const Third& given) { return given.value != refused_number; }).detach();
    world.connect<Second>([](const Second& signal, World& its) { its.spawn(First{signal.value}); }).detach();

    game.schedule
        .add(weft::stage::update,
             [&](Entity entity, Second& second, const First* first, weft::Changed<Third>,
                 weft::Links<Owner> owners) {
                 second.value += first != nullptr ? first->value : 1;
                 game.note("owner ", owners.target(entity), static_cast<int>(owners.sources(entity).size()));
             })
        .run_if([](weft::Optional<weft::Res<const Third>> pause) { return !pause; });
    game.schedule.add(
        weft::stage::update,
        [&](weft::EventReader<First> events, weft::Removed<Second> removed, weft::Local<Second> runs,
            weft::Query<weft::Added<Second>, weft::AnyOf<First, Third>> fresh) {
            for (const First& event : events) {
                game.note("event ", {}, event.value);
                if (event.value % 4 == 0) break;
            }
            for (const Entity entity : removed) game.note("removed ", entity);
            fresh.each([&](Entity entity) { game.note("fresh ", entity, ++runs->value); });
        });
}

void install_untyped(Game& game) {
    const TypeId first = game.ids[0];
    const TypeId second = game.ids[1];
    const TypeId third = game.ids[2];
    const TypeId owner = game.owner;
    World& world = game.world;
    const auto added = [=, &game](Entity entity, void* value, const UntypedContext& context) {
        int& number = *static_cast<int*>(value);
        game.note("add ", entity, number++);
        if (number % 3 == 0) context.commands().set_values(entity, {{third, value}});
        context.send({first, value});
    };
    world.on_add(second, {.sends_events = {first}, .commands = true}, added).detach();
    world
        .on_set(third, {},
                [&](Entity entity, const void* old, void* now) {
                    game.note("set ", entity, int_at(old) - int_at(now));
                })
        .detach();
    world.on_remove(third, {}, [&](Entity entity, void* lost) { game.note("remove ", entity, int_at(lost)); })
        .detach();
    world
        .on_link(owner, {},
                 [&](Entity source, Entity target) { game.note(to_string(source).c_str(), target, 1); })
        .detach();
    world
        .on_unlink(owner, {},
                   [&](Entity source, Entity target) { game.note(to_string(source).c_str(), target); })
        .detach();
    world.validate(third, {}, [](Entity, const void* given) { return int_at(given) != refused_number; })
        .detach();
    const auto handler = [=](const void* signal, const UntypedContext& context) {
        context.world().spawn_values({{first, signal}});
    };
    world.connect(second, {.writes_world = true}, handler).detach();

    const auto grow = [=, &game](const weft::UntypedChunk& chunk, const UntypedContext& context) {
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            const Entity entity = chunk.entities()[row];
            chunk.values<int>(0)[row] += chunk.data(1) != nullptr ? chunk.values<const int>(1)[row] : 1;
            game.note("owner ", context.target(entity, owner),
                      static_cast<int>(context.sources(entity, owner).size()));
        }
    };
    game.schedule
        .add(weft::stage::update,
             {.terms = {second, {first, TypeTerm::optional_read}, {third, TypeTerm::changed}},
              .links = {owner}},
             grow)
        .run_if({.resources = {{third, TypeTerm::optional_read}}},
                [=](const UntypedContext& context) { return context.resource(third) == nullptr; });
    const auto read = [=, &game](const UntypedContext& context) {
        for (auto events = context.events(first); const void* event = events.next();) {
            game.note("event ", {}, int_at(event));
            if (int_at(event) % 4 == 0) break;
        }
        for (auto removed = context.removed(second); const void* entity = removed.next();)
            game.note("removed ", *static_cast<const Entity*>(entity));
        context.query(0).each([&](Entity entity, std::span<void* const>) {
            game.note("fresh ", entity, ++*static_cast<int*>(context.local(second)));
        });
    };
    game.schedule.add(weft::stage::update,
                      {.queries = {{.terms = {{second, TypeTerm::added},
                                              {first, TypeTerm::any_of},
                                              {third, TypeTerm::any_of}}}},
                       .reads_events = {first},
                       .removed = {second},
                       .locals = {second}},
                      read);
}

template <std::size_t Index>
void do_typed(Game& game, const Step& step) {
    using T = Number<Index>;
    using Next = Number<(Index + 1) % type_count>;
    World& world = game.world;
    const T value{step.number};
    const auto few = [&] { return world.query<weft::With<Next>, weft::Without<T>>(); };
    Commands commands;
    switch (step.op) {
        case Op::spawn:
            return game.note("spawn ", world.spawn(value, Next{}));
        case Op::spawn_many:
            return game.note("many ", world.spawn_many(3, [&](std::size_t index) {
                return std::tuple{T{step.number + static_cast<int>(index)}};
            })[2]);
        case Op::set:
            return world.set(step.entity, Next{1}, value);
        case Op::remove:
            return game.note("had ", {}, world.remove<T>(step.entity));
        case Op::link:
            return world.link<Owner>(step.entity, step.other);
        case Op::unlink:
            return game.note("was linked ", {}, world.unlink<Owner>(step.entity));
        case Op::set_resource:
            return game.note("resource ", {}, world.set_resource(value).value);
        case Op::remove_resource:
            return game.note("had resource ", {}, world.remove_resource<T>());
        case Op::send:
            return world.send(value);
        case Op::emit:
            return world.emit(value);
        case Op::set_all:
            return game.note("set all ", {}, static_cast<int>(world.set_all(few(), value)));
        case Op::remove_all:
            return game.note("remove all ", {},
                             static_cast<int>(world.remove_all<T>(world.query<weft::With<Next>>())));
        case Op::despawn_all:
            return game.note("despawn all ", {}, static_cast<int>(world.despawn_all(few())));
        default:
            const weft::Pending fresh = commands.spawn(value);
            commands.link<Owner>(fresh, step.other);
            commands.set(fresh, Next{step.number});
            commands.remove<T>(step.entity);
            commands.unlink<Owner>(step.entity);
            commands.send(value);
            commands.emit(value);
            return game.note("skipped ", {}, static_cast<int>(commands.apply(world)));
    }
}

void do_untyped(Game& game, const Step& step) {
    const TypeId type = game.ids[step.type];
    const TypeId next = game.ids[(step.type + 1) % type_count];
    World& world = game.world;
    const std::array numbers{step.number, step.number + 1, step.number + 2};
    const int one = 1;
    const weft::UntypedValue value{type, numbers.data()};
    const auto few = [&] { return world.query({{next, TypeTerm::with}, {type, TypeTerm::without}}); };
    Commands commands;
    switch (step.op) {
        case Op::spawn:
            return game.note("spawn ", world.spawn_values({value, next}));
        case Op::spawn_many:
            return game.note("many ", world.spawn_arrays(3, {value})[2]);
        case Op::set:
            return world.set_values(step.entity, {{next, &one}, value});
        case Op::remove:
            return game.note("had ", {}, world.remove(step.entity, type));
        case Op::link:
            return world.link(step.entity, step.other, game.owner);
        case Op::unlink:
            return game.note("was linked ", {}, world.unlink(step.entity, game.owner));
        case Op::set_resource:
            return game.note("resource ", {}, int_at(world.set_resource(value)));
        case Op::remove_resource:
            return game.note("had resource ", {}, world.remove_resource(type));
        case Op::send:
            return world.send(value);
        case Op::emit:
            return world.emit(value);
        case Op::set_all:
            return game.note("set all ", {}, static_cast<int>(world.set_all(few(), value)));
        case Op::remove_all:
            return game.note("remove all ", {},
                             static_cast<int>(world.remove_all(world.query({{next, TypeTerm::with}}), type)));
        case Op::despawn_all:
            return game.note("despawn all ", {}, static_cast<int>(world.despawn_all(few())));
        default:
            const weft::Pending fresh = commands.spawn_values({value});
            commands.link(fresh, step.other, game.owner);
            commands.set_values(fresh, {{next, numbers.data()}});
            commands.remove(step.entity, type);
            commands.unlink(step.entity, game.owner);
            commands.send(value);
            commands.emit(value);
            return game.note("skipped ", {}, static_cast<int>(commands.apply(world)));
    }
}

void take_step(Game& game, const Step& step, void (*make_change)(Game&, const Step&)) {
    if (step.op == Op::frame) {
        game.schedule.run(game.world, 1.0 / 60);
    } else if (step.op == Op::snapshot) {
        game.world.snapshot(game.snapshot);
    } else if (step.op == Op::restore) {
        if (!game.snapshot.empty()) game.world.restore(game.snapshot);
    } else if (!support::error_of([&] { make_change(game, step); }).empty()) {
        game.note("refused ", {});
    }
}

/// The log since the last call, and then all that the world holds, in the order in which queries visit it.
std::vector<std::string> report(Game& game) {
    game.world.each([&](Entity entity) {
        game.note("entity ", entity);
        for (const Entity source : game.world.sources(entity, game.owner)) game.note("owns ", source);
    });
    for (const TypeId type : game.ids) {
        game.world.query({{type, TypeTerm::read}}).each([&](Entity entity, std::span<void* const> values) {
            game.note("has ", entity, int_at(values[0]));
        });
        if (const void* resource = game.world.try_resource(type))
            game.note("resource ", {}, int_at(resource));
    }
    return std::exchange(game.log, {});
}

weft::Schema make_schema() {
    weft::Schema schema;
    const auto list = [&]<class T>(T, const char* name) {
        schema.component<T>(name);
        schema.resource<T>(name);
        schema.event<T>(name);
        schema.local<T>(name);
    };
    list(Number<0>{}, "first");
    list(Number<1>{}, "second");
    list(Number<2>{}, "third");
    schema.link<Owner>("owner");
    return schema;
}

TEST(UntypedModel, RandomOperationsGiveTheWorldThatTypedOnesDo) {
    const weft::Schema schema = make_schema();
    constexpr std::array typed_changes{do_typed<0>, do_typed<1>, do_typed<2>};
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        Game typed;
        Game by_id;
        Game defined;
        for (TypeId& id : defined.ids)
            id = defined.world.define_type(
                support::int_type("Defined " + std::string{id.name()}, id.traits()));
        defined.owner = defined.world.define_type({.name = "Owned", .link_traits = weft::link_traits<Owner>});
        install_typed(typed);
        install_untyped(by_id);
        install_untyped(defined);

        weft::Random random{seed};
        std::vector<Entity> known{Entity{}};
        for (int count = 0; count < 200; ++count) {
            const Step step{static_cast<Op>(random.below(static_cast<std::size_t>(Op::restore) + 1)),
                            random.below(type_count), known[random.below(known.size())],
                            known[random.below(known.size())], static_cast<int>(random.below(20U))};
            SCOPED_TRACE(testing::Message{} << "seed " << seed << ", step " << count << ", operation "
                                            << static_cast<int>(step.op));
            take_step(typed, step, typed_changes[step.type]);
            take_step(by_id, step, do_untyped);
            take_step(defined, step, do_untyped);
            const std::vector<std::string> expected = report(typed);
            ASSERT_EQ(report(by_id), expected);
            ASSERT_EQ(report(defined), expected);
            ASSERT_EQ(weft::hash(by_id.world, schema), weft::hash(typed.world, schema));
            // One handle that may be dead stays among the living ones.
            known = {step.entity};
            typed.world.each([&](Entity entity) { known.push_back(entity); });
        }
        support::require_intact(by_id.world);
        support::require_intact(defined.world);
    }
}

}  // namespace
