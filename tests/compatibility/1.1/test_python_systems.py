"""Python as it was written for 1.1: systems, schedules and scenes. Never edit this file."""

import weft
from weft import Commands, Entity, Read, Res, Time, stage


class Health(weft.Struct, tracked=True):
    points: int = 0


class Owes(weft.Link):
    amount: int = 0


def noting(log, schedule, at, name):
    return schedule.add(at, lambda: log.append(name)).named(name)


def test_systems_take_their_parameters():
    world, schedule, seen = weft.World(), weft.Schedule(), []
    ada, bob = world.spawn(Health(1)), world.spawn()
    world.link(ada, bob, Owes(3))
    world.set_resource(Health(10))

    def heal(entity: Entity, health: Health, gain: Res[Read[Health]], debts: weft.Links[Owes], factor=2):
        health.points += gain.points * factor
        assert (debts.target(entity), debts.targets(entity), debts.sources(bob)) == (bob, [bob], [entity])
        assert debts.linked(entity, bob) and debts.link_data(entity, bob) == Owes(3)

    def count(units: weft.Query[Read[Health]], runs: weft.Local[list], luck: Res[weft.Random] | None, own: weft.World):
        runs.append(units.single().points)
        seen.append((list(runs), luck, own.size))

    schedule.add(stage.update, heal)
    schedule.add(stage.update, count)
    schedule.run(world, 0)
    schedule.run(world, 0)
    assert seen == [([21], None, 2), ([21, 41], None, 2)]


def test_events_and_removals_are_read_once():
    world, schedule, seen = weft.World(), weft.Schedule(), []
    unit = world.spawn(Health())

    def write(news: weft.EventWriter[Health], commands: Commands):
        news.send(Health(1))
        commands.despawn(unit)

    def read(news: weft.EventReader[Health], gone: weft.Removed[Health]):
        seen.append((news.size, len(news), news.missed, gone.size, gone.missed, list(news), list(gone)))

    def ignore(news: weft.EventReader[Health], gone: weft.Removed[Health]):
        seen.append((len(news), len(gone)))
        news.clear()
        gone.clear()

    world.set_event_capacity(Health, 100)
    schedule.add(stage.update, read)
    schedule.add(stage.update, ignore)
    writer = schedule.add(stage.update, write)
    schedule.run(world, 0)
    writer.remove()
    world.send(Health(2))
    schedule.run(world, 0)
    schedule.run(world, 0)
    nothing = [(0, 0, 0, 0, 0, [], []), (0, 0)]
    assert seen == [*nothing, (2, 2, 0, 1, 0, [Health(1), Health(2)], [unit]), (2, 1), *nothing]


def test_a_frame_runs_its_stages_in_order():
    world, schedule, log = weft.World(), weft.Schedule(), []
    early, late = weft.Stage.before(stage.update, "early"), weft.Stage.after(anchor=stage.update, name="late")
    assert weft.Stage.before(anchor=stage.update, name="early") == early
    for at in (
        stage.render_ui,
        stage.render,
        late,
        stage.update,
        early,
        stage.fixed_update,
        stage.input,
        stage.startup,
    ):
        noting(log, schedule, at, at.name)
    schedule.set_fixed_step(0.25)
    schedule.set_max_steps(2)
    schedule.run(world, 1)
    assert " ".join(log) == "startup input fixed_update fixed_update early update late render render_ui"
    log.clear()
    schedule.step(world, replay=True)
    schedule.present(world, 0)
    schedule.run_stage(world, late)
    assert log == ["fixed_update", "render", "render_ui", "late"] and schedule.fixed_step == 0.25


def test_time():
    world, schedule, seen = weft.World(), weft.Schedule(), []

    def step(time: Time):
        seen.append((time.tick, time.delta, time.elapsed))

    def draw(time: Time):
        seen.append(time.fraction)

    schedule.set_fixed_step(0.5)
    schedule.add(stage.fixed_update, step)
    schedule.add(stage.render, draw)
    schedule.run(world, 1.25)
    schedule.present(world, 0, fraction=0.75)
    assert seen == [(1, 0.5, 0.5), (2, 0.5, 1), 0.5, 0.75]


def test_systems_are_ordered_and_switched():
    world, schedule, log = weft.World(), weft.Schedule(), []

    def frame():
        log.clear()
        schedule.step(world)
        return "".join(log)

    def d():
        log.append("d")

    a = noting(log, schedule, stage.fixed_update, "a").group("pair").after(d).formerly("old_a")
    noting(log, schedule, stage.fixed_update, "b").group("pair").after(a).sync_before()
    noting(log, schedule, stage.fixed_update, "c").priority(1).before("d").every(2, offset=1)
    schedule.add(stage.fixed_update, d)
    noting(log, schedule, stage.fixed_update, "e").run_if(lambda: False)
    assert isinstance(a, weft.System) and a.name == "a" and (frame(), frame()) == ("cdab", "dab")
    schedule.disable("pair")
    schedule.disable(d)
    assert frame() == "c" and not a.enabled
    schedule.enable("pair")
    assert a.disable().enabled is False and frame() == "b"
    assert a.enable().enabled is True and frame() == "cab"


def test_a_schedule_describes_itself():
    world, schedule = weft.World(), weft.Schedule()
    noting([], schedule, stage.update, "only")
    schedule.measure(on=True)
    schedule.run(world, 0)
    (info,) = schedule.systems()
    assert isinstance(info, weft.SystemInfo) and 0 <= info.seconds <= info.total_seconds
    assert (info.name, info.stage, info.enabled, info.runs) == ("only", stage.update, True, 1)
    assert "only" in schedule.to_graphviz()
    pool = weft.ThreadPool(threads=2, grain_seconds=1e-6)
    schedule.run_on(pool)
    assert pool.thread_count == 2


def test_an_app_switches_scenes():
    app, log = weft.App(), []
    menu, level = app.scene("menu"), app.scene("level")
    assert isinstance(menu, weft.Scene) and menu.name == "menu" and app.active == menu

    def start(commands: Commands):
        commands.switch_scene("level")

    def finish(commands: Commands):
        commands.quit()

    menu.schedule.add(stage.update, start)
    level.schedule.add(stage.update, finish)
    for scene, at in ((menu, stage.exit), (level, stage.enter), (level, stage.render), (level, stage.shutdown)):
        noting(log, scene.schedule, at, at.name)
    app.run(0)
    assert app.active == level and app.running
    app.run(0)
    assert not app.running
    app.present(0, fraction=0.5)
    assert app.remove_scene("menu") and app.try_scene("menu") is None
    app.shutdown()
    assert log == ["exit", "enter", "render", "render", "shutdown"]


def test_scenes_share_an_apps_resources():
    app = weft.App()
    app.scene("first")
    world = app.scene("second").world
    app.set_resource(Health(1)).points += 1
    assert world.resource(Health) == app.resource(Health) == Health(2)
    assert app.remove_resource(Health) and app.try_resource(Health) is None
    app.switch_scene("second")
    app.run(0)
    app.quit()
    assert app.active.name == "second" and not app.running
    app.shutdown()
