// Systems, stages, frames, profiling and scenes.

#include <memory_resource>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"

namespace proof {
namespace {

namespace stage = weft::stage;
using weft::Schedule;
using weft::Stage;
using weft::System;
using weft::Time;

/// A system that adds its letter to a log.
struct Note {
    std::string* log;
    char letter;

    void operator()() const { *log += letter; }
};

void fall(Position& position, Res<const Time> time) {
    position.y += time->delta;
}

void tally(weft::Local<Score> runs, Res<Score> score, weft::Optional<Res<const Hit>> bonus) {
    (*score).value = ++runs->value + (bonus ? bonus->damage + (*bonus).damage : 0);
}

CASE(a_system_is_a_plain_function) {
    Score runs;
    Score score;
    const Hit bonus{10};
    const Res<Score> writing{score};
    tally(weft::Local<Score>{runs}, writing, weft::Optional<Res<const Hit>>{&bonus});
    const Res<const Score> reading = writing;
    const Res<const Score>::Value& value = *reading;
    const weft::Optional<Res<Score>>::Value& counted = *weft::Local<Score>{runs};
    CHECK(value.value == 21 && counted.value == 1);
}

CASE(parameters_come_from_the_world) {
    World world;
    Schedule schedule;
    world.set_resource(Score{});
    schedule.add<tally>(stage::update);
    schedule.add(stage::update, [](Commands& commands) { commands.spawn(Player{}); });
    std::size_t players = 0;
    schedule.add(stage::update, [&](Query<Player> all, weft::Links<ChildOf>) { players = all.count(); })
        .sync_before();
    schedule.add(stage::update, [](World& own) { own.spawn(); });
    schedule.run(world, 0);
    world.set_resource(Hit{10});
    schedule.run(world, 0);
    CHECK(world.resource<Score>().value == 22 && players == 2 && world.size() == 4);
}

CASE(systems_run_in_one_order) {
    World world;
    Schedule schedule;
    std::string log;
    const auto add = [&](char letter) { return schedule.add(stage::update, Note{&log, letter}); };
    const auto frame = [&] {
        log.clear();
        schedule.run(world, 0);
        return log;
    };
    const System e = add('e').after("middle").main_thread();
    add('f').after(e).priority(9);
    const System d = add('d').name("d").formerly("old d").group("middle");
    add('c').before(d).group("middle");
    add('b').priority(1).before("d");
    System a = add('a').priority(2).run_if([](const World& own) { return own.size() == 0; });
    CHECK(frame() == "abcdef" && d.name() == "d" && e.name() == "update#0");

    schedule.disable("middle");
    CHECK(!a.disable().enabled() && !d.enabled() && frame() == "bef");
    schedule.enable("d");
    CHECK(a.enable().enabled() && frame() == "abdef");
    world.spawn();
    a = add('z');
    System{a}.remove();
    CHECK(frame() == "bdef");
}

CASE(stages_make_a_frame) {
    constexpr Stage early = Stage::before(stage::fixed_update, "early");
    constexpr Stage late = Stage::after(stage::fixed_update, "late");
    static_assert(early.name() == "early" && early != late && stage::update == stage::update);
    static_assert(Stage::max_name_size >= 45 && Stage::max_depth >= 8);

    World world;
    Schedule schedule;
    std::string log;
    const std::pair<Stage, char> notes[] = {
        {stage::render_ui, 'U'},    {stage::render, 'R'}, {stage::update, 'u'}, {late, ')'},
        {stage::fixed_update, 'f'}, {early, '('},         {stage::input, 'i'},  {stage::startup, 's'}};
    for (const auto& [where, letter] : notes) schedule.add(where, Note{&log, letter});
    CHECK(schedule.fixed_step() == 1.0 / 60);
    schedule.set_fixed_step(0.25);
    schedule.set_max_steps(2);

    schedule.run(world, 1);
    CHECK(log == "si(f)(f)uRU");
    log.clear();
    schedule.step(world);
    schedule.present(world, 0.1);
    schedule.run_stage(world, stage::input);
    CHECK(log == "(f)RUi");
}

CASE(presentation_has_its_own_time_and_no_replayed_events) {
    World world;
    Schedule schedule;
    Time shown;
    std::size_t heard = 0;
    schedule.add(stage::fixed_update, [](weft::EventWriter<Hit> hits) { hits.send({}); });
    schedule.add(stage::render, [&](Res<const Time> time, weft::EventReader<Hit> hits) {
        shown = *time;
        heard += hits.size();
        hits.clear();
    });
    schedule.present(world, 0.5);
    schedule.step(world, weft::Replay::yes);
    schedule.step(world, weft::Replay::no);
    schedule.present(world, 0.25, 0.75F);
    CHECK(shown.delta == 0.25F && shown.fraction == 0.75F && shown.elapsed == 0.75 && shown.tick == 2);
    CHECK(heard == 1);
}

CASE(schedules_move_and_use_threads) {
    weft::ThreadPool pool{2};
    World world;
    const Entity entity = world.spawn(Position{});
    Schedule schedule;
    CHECK(&schedule.executor() == &weft::serial_executor());
    schedule.run_on(pool);
    const System system = schedule.add<fall>(stage::update).parallel();

    Schedule moved{std::move(schedule)};
    schedule = std::move(moved);
    schedule.run(world, 2);
    CHECK(world.get<Position>(entity).y == 2 && &schedule.executor() == &pool && system.name() == "fall");
    CHECK_MISUSE(schedule.add<tally>(stage::update).parallel());
}

class Logger final : public weft::Profiler {
public:
    void begin(const weft::Work& work) override {
        const weft::Work::Kind kind = work.kind;
        if (kind == weft::Work::system) log.append(work.stage).append(" ").append(work.name);
        if (kind == weft::Work::commands) log += " commands";
    }
    void end(const weft::Work&) override { log += '.'; }

    std::string log;
};

CASE(work_is_measured_and_traced) {
    World world;
    Schedule schedule;
    schedule.add(stage::update, [](Commands& commands) { commands.spawn(); }).name("breed");
    schedule.measure();
    Logger logger;
    CHECK(schedule.set_profiler(&logger) == nullptr);
    schedule.run(world, 0);
    CHECK(logger.log == "update breed. commands.");

    schedule.measure(false);
    weft::ChromeTrace trace{1};
    weft::Profiler* const previous = schedule.set_profiler(&trace);
    schedule.run(world, 0);
    CHECK(previous == &logger && trace.dropped() == 1 && trace.to_json().find("breed") != std::string::npos);
    trace.clear();
    const weft::Work own{.name = "own", .stage = "host"};
    trace.begin(own);
    trace.end(own);
    previous->begin(own);
    previous->end(own);
    CHECK(trace.dropped() == 0 && trace.to_json().find("own") != std::string::npos);
    CHECK(logger.log.ends_with("host own."));

    const weft::SystemInfo info = schedule.systems().at(0);
    CHECK(info.name == "breed" && info.handle.enabled() && info.enabled && info.stage == stage::update);
    CHECK(info.runs == 1 && info.total_seconds == info.seconds);
    CHECK(schedule.to_graphviz().find("breed") != std::string::npos);
}

CASE(an_app_switches_scenes) {
    std::string log;
    weft::App app{std::pmr::new_delete_resource()};
    const weft::App& reading = app;
    weft::Scene& menu = app.scene("menu");
    weft::Scene& game = app.scene("game");
    menu.schedule.add(stage::update, [](Commands& commands) { commands.switch_scene("game"); });
    menu.schedule.add(stage::exit, Note{&log, 'x'});
    menu.schedule.add(stage::shutdown, Note{&log, '.'});
    game.schedule.add(stage::enter, Note{&log, 'e'});
    game.schedule.add(stage::render, Note{&log, 'r'});
    game.schedule.add(stage::update, [](Commands& commands) { commands.quit(); });
    game.schedule.add(stage::shutdown, Note{&log, '!'});
    CHECK(app.active().name == "menu" && app.try_scene("game") == &game && !reading.try_scene("other"));

    app.run(0);
    CHECK(&reading.active() == &game && app.remove_scene("menu") && !app.remove_scene("menu"));
    app.present(0);
    app.present(0, 0.5F);
    CHECK(app.running());
    app.run(0);
    CHECK(!app.running());
    app.shutdown();
    CHECK(log == "xe.rrr!");
}

CASE(scenes_share_the_apps_resources) {
    weft::App app;
    const weft::App& reading = app;
    app.scene("first");
    const weft::Scene& second = app.scene("second");
    app.switch_scene("second");
    Score& shared = app.set_resource(Score{1});
    app.resource<Score>().value = 2;
    CHECK(&app.active() == &second && second.world.resource<Score>().value == 2);
    CHECK(&reading.resource<Score>() == &shared && reading.try_resource<Score>() == &shared);
    CHECK(app.remove_resource<Score>() && app.try_resource<Score>() == nullptr);
    app.quit();
    CHECK(!app.running());
}

}  // namespace
}  // namespace proof
