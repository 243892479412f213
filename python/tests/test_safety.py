"""No ordinary Python crashes the interpreter or writes to the wrong entity."""

import contextlib
import gc
import threading
import warnings
import weakref

import numpy as np
import pytest

import weft
from parts import Bag, Frozen, Health, Position, Unit, make_schema, run_program
from weft import Commands, Entity, EventReader, EventWriter, KeptArrayWarning, Query, World, columns, stage


def xs(world):
    return [position.x for position in world.query(Position)]


def test_a_proxy_follows_its_entity_and_never_reaches_the_next_in_its_slot(world):
    first, second = world.spawn(Unit(gold=1)), world.spawn(Unit(gold=2))
    gone, moved = world.query(Unit)
    home, slots = gone.home, gone.slots
    world.despawn(first)
    world.spawn_many(1000, Unit())
    world.set(second, Frozen())
    moved.gold += 10
    for use in (lambda: gone.gold, lambda: setattr(home, "x", 1), lambda: slots[0], lambda: world.spawn(gone)):
        with pytest.raises(ReferenceError, match="the Unit of 0v1: the entity was despawned"):
            use()
    assert repr(gone) == "<Unit that has expired>" and sum(unit.gold for unit in world.query(Unit)) == 12


@pytest.mark.parametrize("way", ["restore", "load", "history"])
def test_a_proxy_expires_when_handles_may_be_issued_again(world, way):
    before, saved, history = world.snapshot(), weft.to_binary(world, make_schema()), weft.History()
    history.record(world, 0)
    entity = world.spawn(Position(1))
    kept = world.get(entity, Position)
    {
        "restore": lambda: world.restore(before),
        "load": lambda: weft.from_binary(world, make_schema(), saved),
        "history": lambda: history.restore(world, 0),
    }[way]()
    assert world.spawn(Position(2)) == entity
    with pytest.raises(ReferenceError, match="restored or loaded"):
        kept.x = 3


def test_a_value_that_moves_the_world_as_it_is_converted_lands_in_the_right_place(world):
    first, second = world.spawn(Position(1)), world.spawn(Position(2))

    class Sly:
        def __float__(self):
            world.despawn(first)
            world.spawn_many(1000, Position())
            return 7.0

    world.get(second, Position).x = Sly()
    assert world.get(second, Position).x == sum(xs(world)) == 7


def by_a_system(world, victim):
    def system(commands: Commands):
        commands.despawn(victim)

    schedule = weft.Schedule()
    schedule.add(stage.update, system)
    schedule.run(world, 1)


def by_a_hook(world, victim, loop=None):
    def hook(entity, old, now, commands: Commands):
        commands.despawn(victim)

    world.on_set(Health, hook)
    if loop is None:
        world.set(victim, Health(0))
    for _ in world.query(Entity) if loop else ():
        world.set(victim, Health(0))
        if loop == "break":
            break


def by_commands(world, victim):
    with world.commands() as commands:
        commands.despawn(victim)


@pytest.mark.parametrize(
    "despawn",
    [
        World.despawn,
        by_a_system,
        by_a_hook,
        lambda world, victim: by_a_hook(world, victim, "end"),
        lambda world, victim: by_a_hook(world, victim, "break"),
        by_commands,
    ],
)
def test_a_kept_array_keeps_the_old_memory(world, despawn):
    handles = world.spawn_many(3, columns(Position, x=[1, 2, 3]), Health(1))
    (chunk,) = world.query(Position).chunks()
    kept, other = chunk.x, memoryview(chunk.y[1:])
    kept += 10
    assert xs(world) == [11, 12, 13]
    with pytest.warns(KeptArrayWarning, match="An array of Position") as caught:
        despawn(world, handles[0])
    assert caught[0].filename == __file__ and kept.tolist() == [11, 12, 13]
    kept[:] = other[0] = -1
    assert list(world.query(Position)) == [Position(13), Position(12)]
    with pytest.raises(ReferenceError, match="before a structural change"):
        chunk.x = 0


def test_an_array_stays_a_view_until_a_structural_change(world, run):
    entity = world.spawn(Position(1))
    (kept,) = (position.x for position in world.query(Position).chunks())

    def move(position: Position):
        position.x += 1

    run(move)
    world.set(entity, Position(kept[0] + 1))
    world.snapshot()
    assert kept.tolist() == [3]


def test_an_array_that_a_system_keeps_is_taken_back_before_its_commands(world, run):
    kept = []

    def system(query: Query[Entity, Position], commands: Commands):
        for handles, position in query.chunks():
            kept.append(position.x)
            commands.despawn(handles[0])

    world.spawn_many(2, columns(Position, x=[1, 2]))
    with pytest.warns(KeptArrayWarning):
        run(system)
    assert (kept[0].tolist(), xs(world)) == ([1, 2], [2])


def test_the_warning_as_an_error_stops_the_change(world):
    world.spawn(Position())
    kept = [position.x for position in world.query(Position).chunks()]
    with warnings.catch_warnings(), pytest.raises(KeptArrayWarning):
        warnings.simplefilter("error")
        world.clear()
    assert len(world) == len(kept) == 1


def test_an_array_outlives_its_world_and_its_scene():
    app = weft.App()
    app.scene("first")
    worlds = [World(), app.scene("second").world]
    kept = []
    for world in worlds:
        world.spawn_many(1000, Position(5))
        kept += [position.x for position in world.query(Position).chunks()]
    with pytest.warns(KeptArrayWarning):
        app.remove_scene("second")
    gone = weakref.ref(worlds[0])
    del worlds
    assert gone() is None
    World().spawn_many(1000, Position(6))
    assert np.sum(kept) == 10_000


def test_a_hook_cannot_borrow_columns(world):
    entity = world.spawn(Position())
    world.on_remove(Position, lambda entity, value: list(world.query(Position).chunks()))
    world.on_set(Position, lambda entity, old, now: outside.x)
    for outside in world.query(Position).chunks():  # noqa: B007
        with pytest.raises(weft.Error, match="A hook or rule cannot use the columns"):
            world.set(entity, Position())
    with pytest.raises(weft.Error, match="A hook or rule cannot use the columns"):
        world.despawn(entity)


def test_commands_from_before_a_restore_are_refused(world):
    before, commands = world.snapshot(), world.commands()
    commands.set(world.spawn(), Position(1))
    world.restore(before)
    entity = world.spawn()
    with pytest.raises(ReferenceError, match="before a restore"):
        commands.apply()
    commands.clear()
    commands.set(entity, Position(2))
    commands.apply()
    assert xs(world) == [2]


def test_no_proxy_crosses_between_a_world_and_the_save_that_a_rule_refuses(world):
    entity = world.spawn(Position(1))
    saved, old, new = weft.to_json(world, make_schema()), world.get(entity, Position), []

    def refuse(entity, position):
        new.append(world.get(entity, Position))
        with pytest.raises(ReferenceError):
            old.x = 2
        return False

    world.validate(Position, refuse)
    with pytest.raises(ValueError, match="returned False"):
        weft.from_json(world, make_schema(), saved)
    with pytest.raises(ReferenceError):
        new[0].x = 3
    assert old.x == 1


def test_what_a_command_raises_after_a_break_is_reported_then(world, monkeypatch):
    def hook(entity, old, now, commands: Commands):
        commands.call(lambda world: 1 / 0)

    reported = []
    monkeypatch.setattr("sys.unraisablehook", lambda report: reported.append(report.exc_type))
    world.spawn(Health(1))
    world.on_set(Health, hook)
    for entity in world.query(Entity):
        world.set(entity, Health(2))
        break
    assert reported == [ZeroDivisionError] and len(list(world.query(Entity))) == 1


def test_a_forked_child_does_without_the_threads_of_its_parent():
    printed = run_program("""
        import os, sys, warnings, weft

        warnings.simplefilter("ignore", DeprecationWarning)
        pool = weft.ThreadPool(2)
        if os.fork() == 0:
            print(pool.thread_count, weft.ThreadPool(2).thread_count, flush=True)
            del pool
            sys.exit()
        print(os.wait()[1], pool.thread_count)
    """)
    assert printed == "1 2\n0 2\n"


def test_a_loop_keeps_its_world_alive():
    def make():
        world = World()
        world.spawn_many(3, Position(1), Bag([world]))
        return world

    total = 0
    for position, _ in make().query(Position, Bag):
        gc.collect()
        total += position.x
    assert total == 3


@pytest.mark.parametrize("through", ["object", "proxy", "loop", "chunks", "hook", "snapshot", "commands", "event"])
def test_a_world_in_a_cycle_is_collected(through):
    class Holder:
        pass

    world, holder = World(), Holder()
    entity = world.spawn(Position(), holder)
    if through == "hook":
        world.on_remove(Position, lambda entity, value, world=world: pytest.fail("it ran at collection"))
    elif through == "snapshot":
        holder.world = world
        world.set_resource(Bag([world.snapshot()]))
    elif through == "commands":
        holder.commands = world.commands()
        holder.commands.spawn(Bag([world]))
    elif through == "event":
        world.send(Bag([world]))
    elif through in ("loop", "chunks"):
        holder.loop = iter(world.query(Position, Holder)) if through == "loop" else world.query(Position).chunks()
        next(holder.loop)
    else:
        holder.held = world if through == "object" else world.get(entity, Position)
    references = [weakref.ref(world), weakref.ref(holder)]
    del world, holder
    gc.collect()
    assert [reference() for reference in references] == [None, None]
    assert not any(type(each) is Holder for each in gc.get_objects())


def test_a_game_that_owns_its_app_and_systems_is_collected():
    class Game:
        def __init__(self):
            self.app = weft.App()
            self.app.scene("level").schedule.add(stage.update, self.update)
            self.app.scene("level").schedule.run_on(weft.ThreadPool(2))
            self.app.set_resource(self)
            self.app.run(1)

        def update(self):
            pass

    Game()
    gc.collect()
    assert not any(type(each) is Game for each in gc.get_objects())


def test_a_finaliser_runs_once_the_world_is_at_rest_and_may_change_it(world, run):
    class Mine:
        def __del__(self):
            world.spawn(Position(len(world.query(Mine))))

    def sweep(mines: Query[Entity, Mine], commands: Commands):
        for entity, _ in mines:
            commands.despawn(entity)

    world.despawn(world.spawn(Mine()))
    assert xs(world) == [0]
    world.spawn_many(3, [Mine() for _ in range(3)])
    for entity in world.query(Entity, weft.With[Mine]):
        world.set(entity, Mine())
    assert xs(world) == [0, 3, 3, 3]
    run(sweep)
    assert xs(world) == [0, 3, 3, 3, 0, 0, 0]


def test_a_deep_copy_cannot_change_the_world_that_is_being_copied(world):
    class Meddler:
        def __deepcopy__(self, memo):
            world.clear()

    entity = world.spawn(Meddler())
    for copy in (world.snapshot, lambda: world.clone(entity)):
        with pytest.raises(weft.Error, match="in the middle of another call"):
            copy()
    assert len(world) == 1


def test_a_loop_that_is_dropped_in_the_middle_of_a_call_ends_afterwards(world):
    class Dropper:
        def __deepcopy__(self, memo):
            loops.clear()
            return self

    world.spawn(Dropper())
    loops = [iter(world.query(Entity))]
    world.snapshot()
    assert world.spawn()


def test_what_a_system_was_given_expires_with_its_call(world, run):
    kept = []

    def keep(query: Query[Position], commands: Commands, reader: EventReader[Bag], writer: EventWriter[Bag]):
        loop, events = iter(query), iter(reader)
        next(loop), next(events)
        pending = commands.spawn()
        kept.extend([query, loop.__next__, events.__next__, commands.spawn, lambda: pending.then(print)])
        kept.extend([lambda: reader.size, lambda: writer.send(Bag())])

    world.spawn_many(2, Position())
    world.send(Bag())
    run(keep)
    for use in kept[1:]:
        with pytest.raises(ReferenceError, match="system or hook"):
            use()
    assert len(world) == 3 and len(list(kept[0])) == 2


def test_a_second_thread_is_refused_while_a_system_runs(world, schedule, run):
    proxy, errors = world.get(world.spawn(Position()), Position), []

    def interfere():
        for use in (world.clear, lambda: proxy.x, lambda: list(world.query(Position)), lambda: schedule.step(World())):
            try:
                use()
            except weft.Error as error:
                errors.append("in use on another thread" in str(error))

    def system():
        thread = threading.Thread(target=interfere)
        thread.start()
        thread.join()

    run(system)
    assert errors == [True] * 4


def test_threads_that_share_a_world_without_a_lock_get_errors_and_nothing_worse(world):
    world.on_add(Position, lambda entity, position: threading.Event().wait(0))
    wrong = []

    def work(mark):
        for _ in range(1500):
            with contextlib.suppress(weft.Error):
                entity = world.spawn(Position(mark), Bag([mark]))
                wrong.extend(bag for position, bag in world.query(Position, Bag) if bag.items != [position.x])
                world.snapshot() if len(world) < 9 else world.despawn_all(world.query(Bag))
                world.despawn(entity)

    def tolerant(mark):
        for _ in range(5):
            with contextlib.suppress(ReferenceError):
                return work(mark)

    threads = [threading.Thread(target=tolerant, args=[mark]) for mark in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    world.clear()
    assert wrong == [] and len(world) == 0


def test_a_scene_cannot_be_destroyed_under_its_own_system_or_loop():
    app = weft.App()
    scene = app.scene("level")
    scene.world.spawn(Position())
    scene.schedule.add(stage.update, app.shutdown)
    for start in (lambda: app.run(1), lambda: scene.schedule.run(scene.world, 1)):
        with pytest.raises(weft.Error, match="Call it between frames"):
            start()
    for _ in scene.world.query(Position):
        with pytest.raises(weft.Error, match="Call it between frames"):
            app.shutdown()
    assert len(scene.world) == 1


def test_the_interpreter_ends_cleanly_with_worlds_in_use():
    printed = run_program("""
        import threading, types, weft

        class Count(weft.Struct):
            number: int = 0

        started = threading.Event()

        def count(count: Count):
            count.number += 1
            started.set()

        def simulate():
            world, schedule = weft.World(), weft.Schedule()
            world.spawn_many(100, Count())
            schedule.add(weft.stage.update, count)
            while True:
                schedule.run(world, 1)

        threading.Thread(target=simulate, daemon=True).start()
        started.wait()
        world = weft.World()
        world.spawn(Count(), types.SimpleNamespace(world=world))
        world.on_remove(Count, print)
        array = next(world.query(Count).chunks()).number
        loop = iter(world.query(Count))
        print(next(loop))
    """)
    assert printed == "Count(number=0)\n"
