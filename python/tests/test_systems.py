from __future__ import annotations

import functools
import traceback

import pytest

import weft
from parts import Bag, Frozen, Health, Owes, Position, Velocity
from weft import (
    Changed,
    Commands,
    Entity,
    EventReader,
    EventWriter,
    Links,
    Local,
    Query,
    Read,
    Removed,
    Res,
    Time,
    Without,
    World,
    stage,
)


def test_a_system_with_components_runs_for_each_entity(world, run):
    moving = world.spawn(Position(), Velocity(2))
    frozen = world.spawn(Position(), Velocity(2), Frozen())

    def move(time: Time, _: Without[Frozen], velocity: Read[Velocity], bag: Bag | None, position: Position, gain=3):
        assert bag is None
        position.x += velocity.x * time.delta * gain

    run(move)
    assert (world.get(moving, Position).x, world.get(frozen, Position).x) == (6, 0)


def test_annotations_may_name_classes_that_were_defined_in_a_function(world, run):
    class Inner(weft.Struct):
        number: int = 1

    class Outer(weft.Struct):
        inner: Inner

    def count(query: Query[Outer]):
        query.single().inner.number += 1

    world.spawn(Outer(Inner()))
    run(count)
    assert world.query(Outer).single().inner == Inner(2)


def test_methods_partials_and_callable_objects_are_systems(schedule, run):
    log = []

    class Counter:
        def __call__(self, time: Time):
            log.append("object")

        def count(self, time: Time):
            log.append("method")

    def say(word, time: Time, *, again):
        log.append(word * again)

    run(Counter(), Counter().count, functools.partial(say, "a", again=2), lambda: log.append("lambda"))
    assert log == ["object", "method", "aa", "lambda"]
    assert [system.name for system in schedule.systems()] == ["Counter", "Counter.count", "say", "update#3"]


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        (None, "needs an annotation"),
        ("float", "Take `time: Time`"),
        ("Query", "needs its terms"),
        ("Query[Missing]", "'Missing' is not defined"),
        ("Query[Changed[Position]]", "not tracked"),
        ("Query[Position, Without[Position]]", "both needs and excludes"),
        ("Query[Res[Position]]", "no term of a query"),
        ("Removed[Position]", "not tracked"),
        ("EventReader", "needs a class"),
        ("Local[int]", "cannot be changed in place"),
        ("Links[Position]", "not a subclass of Link"),
        ("Commands | None", "may be absent"),
        ("Owes", "kind of link"),
        ("list[Position]", "has no list"),
    ],
)
def test_a_wrong_annotation_is_reported_at_once_by_name(schedule, annotation, message):
    def system(culprit):
        pass

    system.__annotations__ = {"culprit": annotation} if annotation else {}
    with pytest.raises(TypeError, match=f"Parameter 'culprit' of the system 'system': .*{message}"):
        schedule.add(stage.update, system)
    assert schedule.systems() == []


def test_systems_that_would_silently_do_nothing_are_refused(world, schedule, run):
    def generator(time: Time):
        yield

    def forgot_res(bag: Bag):
        pass

    with pytest.raises(TypeError, match="would never run"):
        schedule.add(stage.update, generator)
    world.set_resource(Bag())
    with pytest.raises(weft.Error, match=r"Take Res\[Bag\]"):
        run(forgot_res)


def test_resources_may_be_required_optional_or_read_only(world, run):
    def blow(wind: Res[Read[Velocity]], bag: Res[Bag] | None, total: Res[Position]):
        total.x += wind.x + (bag is None)
        with pytest.raises(AttributeError):
            wind.x = 0

    world.set_resource(Velocity(2))
    with pytest.raises(weft.Error, match="'total' of the system 'blow' needs the resource Position"):
        run(blow)
    world.set_resource(Position())
    run()
    assert world.resource(Position).x == 3


def test_locals_are_kept_in_the_world_and_rewind(world, run):
    seen = []

    def count(total: Local[Position], ticks: Local[list[int]], time: Time):
        total.x += 1
        ticks.append(time.tick)
        seen.append((total.x, *ticks))

    run(count)
    before = world.snapshot()
    run()
    world.restore(before)
    run()
    assert seen == [(1, 1), (2, 1, 2), (2, 1, 2)]


def test_each_reader_gets_each_event_once(world, run):
    early, late = [], []

    def first_only(events: EventReader[Position]):
        early.append((len(events), next(iter(events), None)))

    def send(events: EventWriter[Position], bags: EventWriter[Bag], time: Time):
        events.send(Position(time.tick))
        bags.send(Bag([time.tick]))
        with pytest.raises(TypeError, match="cannot send"):
            events.send(Velocity())

    def everything(events: EventReader[Position], bags: EventReader[Bag]):
        late.extend([*events, *bags])

    world.send(Position(-1))
    world.send(Position(0))
    run(first_only, send, everything)
    run()
    assert early == [(2, Position(-1)), (2, Position(0))]
    assert late == [Position(-1), Position(0), Position(1), Bag([1]), Position(2), Bag([2])]


def test_a_system_sees_the_changes_of_others_but_not_its_own(world, run):
    entity, log = world.spawn(Health(1)), []

    def watch(changed: Query[Entity, Changed[Health]], removed: Removed[Health], view: Read[World]):
        log.append((list(changed), list(removed)))
        if health := view.try_get(entity, Health):
            health.points += 1

    run(watch)
    run()
    world.get(entity, Health).points = 0
    run()
    world.remove(entity, Health)
    run()
    assert log == [([entity], []), ([], []), ([entity], []), ([], [entity])]


def test_commands_wait_for_the_end_of_the_stage_and_a_world_need_not(world, schedule, run):
    sizes = []

    def queue(commands: Commands):
        commands.spawn(Position())
        commands.call(lambda at: at.spawn())

    def look(view: Read[World]):
        sizes.append(len(view))
        with pytest.raises(weft.Error, match="while system 'look'"):
            view.spawn()

    def direct(at: World):
        at.spawn()
        sizes.append((at is world, len(at)))

    run(queue, look, direct)
    assert sizes == [0, (True, 3)]


def test_links_are_a_parameter(world, run):
    ada, bob = world.spawn(), world.spawn()
    world.link(ada, bob, Owes(10))

    def add_interest(entity: Entity, debts: Links[Owes]):
        for creditor in debts.targets(entity):
            assert debts.linked(entity, creditor) and debts.sources(creditor) == [entity]
            debts.link_data(entity, creditor).amount += 1

    run(add_interest)
    assert world.link_data(ada, bob, Owes) == Owes(11)


def test_order_conditions_and_turns(world, schedule):
    log = []

    def add(name, at=stage.fixed_update):
        def system(time: Time):
            log.append(f"{name}{time.delta:g}" if name == "e" else name)

        return schedule.add(at, system).named(name)

    def is_late(time: Time):
        return time.tick > 1

    add("b").after(add("a").group("first"))
    add("c").before("first")
    add("d").priority(1).run_if(is_late)
    add("e").every(2)
    add("x").disable()
    add("y").remove()
    add("|", weft.Stage.after(stage.fixed_update, "late"))
    add("s", stage.startup)
    add("r", stage.render)
    schedule.set_fixed_step(0.5)
    schedule.run(world, 1.25)
    assert "".join(log) == "scab|dcabe1|r"


def test_an_exception_keeps_its_type_and_traceback_and_drops_the_commands(world, schedule, run):
    class Trouble(Exception):
        pass

    def fail(query: Query[Position], commands: Commands):
        for _ in query:
            commands.spawn(Bag())
            raise Trouble(3)

    world.spawn(Position())
    with pytest.raises(Trouble) as caught:
        run(fail)
    assert caught.value.args == (3,) and traceback.extract_tb(caught.tb)[-1].line == "raise Trouble(3)"
    schedule.disable("fail")
    run()
    assert len(world) == 1 and world.spawn()


def test_scenes_switch_share_resources_and_expire():
    app, log = weft.App(), []
    shared = app.set_resource(Position())
    menu, level = app.scene("menu"), app.scene("level")

    def choose(commands: Commands, total: Res[Position]):
        total.x += 1
        commands.switch_scene("level")

    def play(commands: Commands):
        app.remove_scene("menu")
        commands.quit()

    menu.schedule.add(stage.update, choose)
    menu.schedule.add(stage.shutdown, lambda: log.append("menu ends"))
    level.schedule.add(stage.enter, lambda: log.append("level begins"))
    level.schedule.add(stage.update, play)
    kept, query = menu.world.get(menu.world.spawn(Position()), Position), menu.world.query(Position)
    while app.running:
        app.run(1)
    assert (log, shared.x, app.active, app.try_scene("menu")) == (["level begins", "menu ends"], 1, level, None)
    for use in (lambda: kept.x, lambda: query.count, menu.world.spawn, lambda: menu.schedule.fixed_step):
        with pytest.raises(ReferenceError, match="removed"):
            use()
    assert len(app.scene("menu").world) == 0
    app.shutdown()
    assert repr(app) == "<App of no scenes>"


def test_methods_of_one_name_keep_their_own_events(world):
    heard = []

    class Sound:
        def update(self, events: EventReader[Position]):
            heard.append(len(events))
            events.clear()

    class Score(Sound):
        pass

    schedules = [weft.Schedule(), weft.Schedule()]
    for schedule, part in zip(schedules, (Sound(), Score()), strict=True):
        schedule.add(stage.update, part.update)
        schedule.run(world, 1)
    world.send(Position())
    for schedule in schedules:
        schedule.run(world, 1)
    assert heard == [0, 0, 1, 1]


def test_the_queries_of_a_condition_only_read(world, schedule):
    def any_left(bodies: Query[Entity, Position, Velocity | None, Without[Frozen]]):
        with pytest.raises(AttributeError):
            bodies.single()[1].x = 1
        return bodies

    world.spawn(Position())
    schedule.add(stage.update, world.clear).run_if(any_left)
    with pytest.raises(weft.Error, match="has no `World` parameter"):
        schedule.run(world, 1)
