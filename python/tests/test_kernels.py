import enum
import math
import threading

import numba
import numpy as np
import pytest

import weft
from parts import Bag, Frozen, Health, Mood, Position, Unit, Velocity, make_schema, run_program
from weft import Commands, Entity, Query, Random, Read, Res, Time, Without, columns, stage


@numba.njit
def length(vector):
    return math.hypot(vector.x, vector.y)


def every_kind_of_field(unit: Unit, entity: Entity, random: Res[Random], time: Time, _: Without[Frozen], gain=2):
    unit.awake = random.chance(0.5)
    unit.level += random.below(3) + random.between(1, 4)
    unit.gold -= gain * len(unit.slots)
    unit.speed = random.uniform()
    unit.mood = Mood.angry if unit.mood == Mood.calm else Mood.calm
    unit.friend_of = entity
    unit.slots[1] += 1
    unit.home.x += random.between(1.0, 2.0) * time.delta


def test_a_kernel_does_what_its_plain_function_does():
    def hash_after(system):
        world, schedule = weft.World(), weft.Schedule()
        world.set_resource(Random(5))
        world.spawn_many(40, Unit())
        world.spawn(Unit(), Frozen())
        schedule.add(stage.update, system)
        for _ in range(3):
            schedule.run(world, 0.5)
        assert [unit.gold for unit in world.query(Unit)] == [-18] * 40 + [0]
        return weft.hash(world, make_schema())

    assert hash_after(weft.kernel(every_kind_of_field)) == hash_after(every_kind_of_field)


def test_a_kernel_calls_compiled_functions_reads_through_links_and_marks_changes(world, run):
    @weft.kernel
    def heal(health: Health, parent: weft.Via[weft.ChildOf, Position]):
        health.points += int(length(parent))

    parent, changed = world.spawn(Position(3, 4), Health(0)), world.query(Read[Health], weft.Changed[Health])
    for child in world.spawn_many(2, Health(1)):
        world.link(child, parent, weft.ChildOf)
    list(changed)
    run(heal)
    assert list(changed) == [Health(6)] * 2


@weft.kernel(parallel=True)
def wander(position: Position, velocity: Read[Velocity], random: Random, time: Time):
    position.x += velocity.x * time.delta + random.between(-1.0, 1.0)


@weft.kernel(parallel=True)
def decay(health: Health):
    health.points -= 1


def replace_the_dead(units: Query[Entity, Read[Health]], random: Res[Random], commands: Commands):
    for handles, health in units.chunks():
        for handle in handles[health.points <= 0]:
            commands.despawn(handle)
            commands.spawn(Position(), Velocity(random.uniform()), Health(random.between(1, 9)), Random(random.next()))


def test_one_hash_on_any_threads_after_a_rewind_and_after_a_load(world):
    schema, count = make_schema(), 5000
    world.set_resource(Random(1))
    numbers = np.arange(count)
    world.spawn_many(
        count, Position(), Velocity(1), columns(Health, points=numbers % 99), columns(Random, state=numbers)
    )

    def hash_after_steps(on, threads):
        schedule = weft.Schedule()
        schedule.run_on(weft.ThreadPool(threads, grain_seconds=0))
        for system in (wander, decay, replace_the_dead):
            schedule.add(stage.fixed_update, system)
        for _ in range(20):
            schedule.step(on)
        return weft.hash(on, schema)

    start_hash = hash_after_steps(world, 2)
    start, hashes = world.snapshot(), set()
    for threads in (1, 2, 3):
        hashes.add(hash_after_steps(world, threads))
        world.restore(start)
    for save, load in ((weft.to_json, weft.from_json), (weft.to_binary, weft.from_binary)):
        loaded = weft.World()
        load(loaded, schema, save(start, schema))
        hashes.add(hash_after_steps(loaded, 2))
    assert len(hashes) == 1 and start_hash not in hashes


@weft.kernel(parallel=True)
def risky(unit: Unit):
    if unit.gold == 1:
        raise ValueError("no gold", unit.gold)
    unit.slots[3 * (unit.gold == 2)] = 100 // (unit.gold - 3)
    unit.level = unit.gold * 100


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("gold", "error"), [(1, ValueError), (2, IndexError), (3, ZeroDivisionError), (4, OverflowError)]
)
def test_an_exception_in_a_kernel_reaches_the_caller(world, schedule, run, threads, gold, error):
    handles = world.spawn_many(1000, Unit())
    world.get(handles[900], Unit).gold = gold
    schedule.run_on(weft.ThreadPool(threads, grain_seconds=0))
    with pytest.raises(error):
        run(risky)
    assert world.get(handles[900], Unit).level == 1
    world.despawn(handles[900])
    run()


def writes_what_it_reads(position: Read[Position]):
    position.x = 1


def misspells(position: Position):
    position.z = 1


def opens_a_file(position: Position):
    open("file")  # noqa: SIM115


def takes_an_object(bag: Bag):
    pass


def takes_commands(position: Position, commands: Commands):
    pass


def races(position: Position, total: Res[Velocity]):
    pass


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (writes_what_it_reads, r"Cannot write to Position\.x"),
        (misspells, "Position has no field 'z'"),
        (opens_a_file, r"(?s)numba cannot compile the kernel 'opens_a_file'.*Take @kernel away.*open"),
        (takes_an_object, "Parameter 'bag' of the kernel 'takes_an_object': .*Make Bag a Struct"),
        (takes_commands, "Parameter 'commands'.*cannot take Commands"),
        (races, "Parameter 'total'.*race"),
    ],
)
def test_what_cannot_be_compiled_is_explained(schedule, function, message):
    with pytest.raises(TypeError, match=message):
        schedule.add(stage.update, weft.kernel(parallel=True)(function))
    assert schedule.systems() == []


def test_a_missing_resource_is_named(world, run):
    @weft.kernel
    def blow(position: Position, wind: Res[Read[Velocity]]):
        position.x += wind.x

    world.spawn(Position())
    with pytest.raises(weft.Error, match=r"no resource Velocity.*set_resource\(\) before that runs\.$"):
        run(blow)


def test_other_threads_run_during_a_kernel_but_cannot_use_its_world(world, run):
    @weft.kernel
    def wait_for_the_other_thread(unit: Unit, random: Random):
        unit.slots[0] = 1
        while unit.slots[1] == 0:
            random.next()

    world.spawn(Unit(), Random())
    (slots,) = (unit.slots[0] for unit in world.query(Unit).chunks())
    refused = []

    def interfere():
        while slots[0] == 0:
            pass
        try:
            world.clear()
        except weft.Error as error:
            refused.append(str(error))
        finally:
            slots[1] = 1

    thread = threading.Thread(target=interfere, daemon=True)
    thread.start()
    run(wait_for_the_other_thread)
    thread.join()
    assert len(refused) == 1 and "in use on another thread" in refused[0]


def test_without_numba_only_kernels_fail():
    printed = run_program("""
        import sys
        sys.modules["numba"] = None
        import weft

        class Count(weft.Struct):
            number: int = 0

        @weft.kernel
        def count(count: Count):
            count.number += 1

        try:
            weft.Schedule().add(weft.stage.update, count)
        except ImportError as error:
            print(error)
    """)
    assert "The kernel 'count' needs numba" in printed


def test_ctrl_c_stops_a_frame_of_endless_steps():
    printed = run_program("""
        import signal, threading, weft

        class Count(weft.Struct):
            number: int = 0

        @weft.kernel
        def count(count: Count):
            count.number += 1

        signal.signal(signal.SIGINT, signal.default_int_handler)
        for system in (count, count.__wrapped__):
            world, schedule = weft.World(), weft.Schedule()
            world.spawn(Count())
            schedule.add(weft.stage.fixed_update, system)
            schedule.set_max_steps(10**15)
            try:
                threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
                schedule.run(world, 1e11)
            except KeyboardInterrupt:
                print("stopped", world.despawn_all(world.query(Count)))
    """)
    assert printed == "stopped 1\n" * 2


def test_indices_are_checked_in_the_functions_that_a_kernel_calls(world, run):
    @numba.njit
    def put(slots, index):
        slots[index] = 7

    @weft.kernel
    def overrun(unit: Unit):
        put(unit.slots, 3)

    world.spawn_many(2, Unit())
    with pytest.raises(IndexError):
        run(overrun)


def test_a_kernel_that_was_added_in_the_same_frame_may_raise_on_any_thread():
    app = weft.App()

    def build_the_level():
        level = app.scene("level")
        level.world.spawn_many(100_000, Unit(gold=1))
        level.schedule.run_on(weft.ThreadPool(2, grain_seconds=0))
        level.schedule.add(stage.enter, risky)
        app.switch_scene("level")

    app.scene("menu").schedule.add(stage.update, build_the_level)
    with pytest.raises(ValueError, match="no gold"):
        app.run(1)


def test_a_kernel_refuses_an_enum_of_strings(schedule):
    Colour = enum.Enum("Colour", {"red": "red"})

    class Paint(weft.Struct):
        colour: Colour

    def look(paint: Paint):
        return paint.colour

    with pytest.raises(TypeError, match="not whole numbers"):
        schedule.add(stage.update, weft.kernel(look))


@numba.njit
def stream_for(seed, tick):
    return Random.stream(seed, tick, None)


def jitter(entity: Entity, position: Position, time: Time) -> None:
    random = Random.stream(42, time.tick, entity)
    position.x += random.between(-1.0, 1.0)
    position.y += stream_for(7, time.tick).below(100) + weft.Random.stream(1, 2, 3).uniform() * random.chance(0.5)


def test_a_stream_gives_the_same_numbers_in_a_parallel_kernel(monkeypatch):
    def positions_after(system):
        world, schedule = weft.World(), weft.Schedule()
        world.spawn_many(200, Position())
        schedule.run_on(weft.ThreadPool(2, grain_seconds=1e-9))
        schedule.add(stage.fixed_update, system)
        schedule.step(world)
        schedule.step(world)
        return [(position.x, position.y) for position in world.query(Position)]

    compiled = positions_after(weft.kernel(parallel=True)(jitter))
    monkeypatch.setitem(globals(), "stream_for", stream_for.py_func)
    assert compiled == positions_after(jitter) and len(set(compiled)) == 200


def test_a_shared_random_in_a_parallel_kernel_points_to_streams(schedule):
    def writes(position: Position, random: Res[Random]):
        position.x = random.uniform()

    def reads(position: Position, random: Res[Read[Random]]):
        position.x = random.uniform()

    for function in (writes, reads):
        with pytest.raises(TypeError, match=r"Random\.stream.*give each entity a Random"):
            schedule.add(stage.update, weft.kernel(parallel=True)(function))
