// Faults in commands, loops, schedules and apps.

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include <support/errors.hpp>

#include "sweep.hpp"

namespace faults {
namespace {

namespace stage = weft::stage;

STORAGE_SUITE(CommandFaults);

TYPED_TEST(CommandFaults, EveryKindOfCommand) {
    const auto apply = [](Rig& rig) {
        Commands commands{faulty_memory()};
        commands.call(command_site);
        const weft::Pending fresh = commands.spawn(Cargo<TypeParam>{});
        commands.link<ChildOf>(fresh, rig.loner);
        fresh.then([](World&, Entity) { reach(Site::command); });
        commands.set(fresh, Novel<TypeParam>{});
        commands.upsert(rig.child, Cargo<TypeParam>{},
                        [](Cargo<TypeParam>& cargo) { cargo.token.text[0] = 'u'; });
        commands.remove<Cargo<TypeParam>>(rig.parent);
        commands.unlink<Follows>(rig.follower);
        commands.despawn(rig.grandchild);
        commands.send(Note{});
        commands.emit(Note{});
        commands.call(command_site);
        commands.apply(rig.world);
    };
    EXPECT_SURVIVES({.promise = Promise::carries_on, .operate = apply});
}

TYPED_TEST(CommandFaults, ACascadeOfHooksAndTheirCommands) {
    const auto connect = [](Rig& rig) {
        const auto equip = [](Entity entity, Novel<TypeParam>&, Commands& commands,
                              weft::EventWriter<Note> notes) {
            commands.call(command_site);
            commands.set(entity, Count<TypeParam>{});
            notes.send({});
            reach(Site::hook);
        };
        const auto adopt = [](Entity entity, Count<TypeParam>&, Commands& commands) {
            commands.link<ChildOf>(commands.spawn(Cargo<TypeParam>{}), entity);
            reach(Site::hook);
        };
        rig.world.on_add<Novel<TypeParam>>(equip).detach();
        rig.world.on_add<Count<TypeParam>>(adopt).detach();
    };
    EXPECT_SURVIVES({.promise = Promise::carries_on, .prepare = connect, .operate = [](Rig& rig) {
                         rig.world.set(rig.loner, Novel<TypeParam>{});
                     }});
}

STORAGE_SUITE(LoopFaults);

TYPED_TEST(LoopFaults, EachWithCommandsAndEvents) {
    const auto loop = [](Rig& rig) {
        rig.world.each(
            [](Entity entity, Cargo<TypeParam>&, Commands& commands, weft::EventWriter<Note> notes) {
                commands.call(command_site);
                commands.remove<Count<TypeParam>>(entity);
                notes.send({});
                reach(Site::system);
            });
    };
    EXPECT_SURVIVES({.promise = Promise::drops_commands, .operate = loop});
}

weft::ThreadPool& pool() {
    // With no grain, every system goes to the threads however short it is.
    static weft::ThreadPool threads{3, 0};
    return threads;
}

TYPED_TEST(LoopFaults, EveryKindOfLoop) {
    using Value = const Cargo<TypeParam>;
    const auto loops = [&threads = pool()](Rig& rig) {
        const auto visit = [](Value&) { reach(Site::system); };
        const auto query = rig.world.query<Value, weft::Without<Novel<TypeParam>>>();
        query.each(visit);
        query.par_each(threads, visit);
        query.each_sorted([](Value& cargo) { return cargo.token.text; }, visit);
        query.each_pair([](Value&, Value&) { reach(Site::system); });
        query.chunks([](std::span<Value>) { reach(Site::system); });
        for (const auto [cargo] : query) visit(cargo);
        rig.world.links<ChildOf>().top_down(query, query, [](Value&, Value&) { reach(Site::system); });
        static_cast<void>(rig.world.query({weft::type_id<Count<TypeParam>>()}).count());
    };
    EXPECT_SURVIVES({.promise = Promise::rewinds, .operate = loops, .setups = {Setup::stocked}});
}

TEST(TaskFaults, ASetThatIsRefusedDoesNotMakeAStoreWhileOthersRead) {
    Rig rig{Setup::stocked};
    const auto counted = rig.world.query<weft::With<Count<InTable>>>();
    const std::size_t types = rig.world.component_types().size();
    const auto add = [&](Entity entity) { rig.world.set(entity, Novel<InTable>{}); };
    EXPECT_ERROR("which adds a component", counted.par_each(pool(), add));
    EXPECT_EQ(rig.world.component_types().size(), types);
}

template <class Kind>
void unload(Entity entity, Count<Kind>& count, Commands& commands) {
    commands.call(command_site);
    if (++count.value > 1) commands.remove<Cargo<Kind>>(entity);
    reach(Site::system);
}

void write_notes(const Cargo<InTable>&, weft::Changed<Cargo<InTable>>, weft::EventWriter<Note> notes) {
    notes.send({});
    reach(Site::system);
}

void read_notes(weft::EventReader<Note> notes, weft::Removed<Cargo<InSparseSet>> removed,
                weft::Local<Token> token) {
    token->text[notes.size() % 24] = static_cast<char>('a' + removed.size());
    notes.clear();
    reach(Site::system);
}

// What it sends waits until its reader is closed.
void answer_notes(World& world, weft::EventReader<Note> notes) {
    notes.clear();
    world.send(Note{});
    world.despawn(world.spawn(Cargo<InTable>{}));
    reach(Site::system);
}

bool is_due(weft::Res<const weft::Time> /*time*/) {
    reach(Site::system);
    return true;
}

void add_one_stage(weft::Schedule& schedule) {
    schedule.add<unload<InSparseSet>>(stage::update).parallel();
    schedule.add<write_notes>(stage::update).parallel();
    schedule.add<read_notes>(stage::update).run_if(is_due);
}

class ScheduleFaults : public testing::TestWithParam<bool> {
protected:
    weft::Executor& executor = GetParam() ? pool() : weft::serial_executor();
};

TEST_P(ScheduleFaults, OneStage) {
    const auto prepare = [&](Rig& rig) {
        rig.schedule.run_on(executor);
        add_one_stage(rig.schedule);
        static_cast<void>(rig.schedule.systems());
    };
    EXPECT_SURVIVES({.promise = Promise::drops_commands,
                     .prepare = prepare,
                     .operate = [](Rig& rig) { rig.schedule.run_stage(rig.world, stage::update); },
                     .setups = {Setup::bare, Setup::hooked}});
}

TEST_P(ScheduleFaults, AWholeFrame) {
    const auto prepare = [&](Rig& rig) {
        weft::Schedule& schedule = rig.schedule;
        schedule.run_on(executor);
        schedule.add(stage::startup, [](Commands& commands) {
            commands.spawn(Cargo<InTable>{}, Count<InTable>{});
            reach(Site::system);
        });
        schedule.add<answer_notes>(stage::input);
        schedule.add<unload<InTable>>(stage::fixed_update).parallel();
        schedule.add(stage::render, [](weft::EventReader<Note> notes) {
            notes.clear();
            reach(Site::system);
        });
        // Binds the systems, which `OneStage` has shown to be safe.
        schedule.present(rig.world, 0);
    };
    EXPECT_SURVIVES({.promise = Promise::rewinds,
                     .prepare = prepare,
                     .operate = [](Rig& rig) { rig.schedule.run(rig.world, rig.schedule.fixed_step()); },
                     .setups = {Setup::bare, Setup::hooked}});
}

TEST_P(ScheduleFaults, AStageThatIsTraced) {
    const auto prepare = [&](Rig& rig) {
        rig.schedule.run_on(executor);
        rig.schedule.add<unload<InTable>>(stage::update).parallel();
        rig.schedule.present(rig.world, 0);
    };
    const auto trace = [](Rig& rig) {
        weft::ChromeTrace recorder;
        rig.schedule.set_profiler(&recorder);
        const weft::detail::Finally stop{[&] { rig.schedule.set_profiler(nullptr); }};
        rig.schedule.run_stage(rig.world, stage::update);
        static_cast<void>(recorder.to_json());
    };
    EXPECT_SURVIVES({.promise = Promise::drops_commands,
                     .prepare = prepare,
                     .operate = trace,
                     .setups = {Setup::stocked}});
}

INSTANTIATE_TEST_SUITE_P(OnAPool, ScheduleFaults, testing::Bool(), testing::PrintToStringParamName{});

void a_system_with_a_long_name() {}

TEST(TurnFaults, ASystemThatRunsEveryOtherStep) {
    const auto prepare = [](Rig& rig) {
        const auto listen = [](weft::EventReader<Note> notes) {
            notes.clear();
            reach(Site::system);
        };
        rig.schedule.add(stage::fixed_update, listen).name("listen").every(2);
    };
    const auto steps = [](Rig& rig) {
        for (int left = 3; left > 0; --left) rig.schedule.step(rig.world);
        static_cast<void>(weft::fingerprint(schema(), rig.schedule));
    };
    EXPECT_SURVIVES(
        {.promise = Promise::rewinds, .prepare = prepare, .operate = steps, .setups = {Setup::stocked}});
}

TEST(PlanFaults, AddASystem) {
    const auto count = [](Rig& rig) { return rig.schedule.systems().size(); };
    EXPECT_SURVIVES({.operate = [](Rig& rig) { rig.schedule.add<a_system_with_a_long_name>(stage::update); },
                     .observe = count,
                     .setups = {Setup::bare}});
    EXPECT_SURVIVES({.operate = [](Rig& rig) { rig.schedule.add(stage::update, [token = Token{}] {}); },
                     .observe = count,
                     .setups = {Setup::bare}});
}

TEST(PlanFaults, RemoveASystem) {
    const auto prepare = [](Rig& rig) {
        rig.schedule.add<a_system_with_a_long_name>(stage::update).group("a group");
        rig.schedule.add<a_system_with_a_long_name>(stage::update).after("a group");
    };
    const auto remove = [](Rig& rig) { rig.schedule.systems().front().handle.remove(); };
    const auto draw = [](Rig& rig) { return std::hash<std::string>{}(rig.schedule.to_graphviz()); };
    EXPECT_SURVIVES({.prepare = prepare, .operate = remove, .observe = draw, .setups = {Setup::bare}});
}

TEST(PlanFaults, OrderTheSystems) {
    const auto prepare = [](Rig& rig) {
        add_one_stage(rig.schedule);
        rig.schedule.add<a_system_with_a_long_name>(stage::update).before("unload");
    };
    const auto draw = [](Rig& rig) { return std::hash<std::string>{}(rig.schedule.to_graphviz()); };
    EXPECT_SURVIVES({.prepare = prepare,
                     .operate = [](Rig& rig) { static_cast<void>(rig.schedule.systems()); },
                     .observe = draw,
                     .setups = {Setup::bare}});
}

TEST(PlanFaults, StartThreads) {
    EXPECT_SURVIVES({.operate = [](Rig&) { const weft::ThreadPool threads{3}; }, .setups = {Setup::bare}});
}

void add_other_scene(Rig& rig) {
    weft::Scene& other = rig.app.scene("other");
    other.world.spawn(Cargo<InTable>{});
    for (const weft::Stage& when : {stage::enter, stage::update, stage::exit, stage::shutdown}) {
        other.schedule.add(when, [](Commands& commands) {
            commands.call(command_site);
            commands.spawn(Cargo<InSparseSet>{});
            reach(Site::system);
        });
    }
}

TEST(AppFaults, MakeAScene) {
    EXPECT_SURVIVES(
        {.operate = [](Rig& rig) { rig.app.scene("a scene whose name needs memory"); },
         .observe = [](Rig& rig) { return rig.app.try_scene("a scene whose name needs memory") != nullptr; },
         .setups = {Setup::bare}});
}

TEST(AppFaults, VisitASceneAndRemoveIt) {
    const auto prepare = [](Rig& rig) {
        add_other_scene(rig);
        rig.app.run(0);
    };
    const auto visit = [](Rig& rig) {
        rig.app.switch_scene("main");
        rig.app.run(0);  // Finishes a removal that a fault has held up.
        if (rig.app.try_scene("other") != nullptr) {
            rig.app.switch_scene("other");
            rig.app.run(0);
        }
        rig.app.switch_scene("main");
        rig.app.remove_scene("other");
        rig.app.run(0);
    };
    EXPECT_SURVIVES(
        {.promise = Promise::rewinds, .prepare = prepare, .operate = visit, .setups = {Setup::bare}});
}

}  // namespace
}  // namespace faults
