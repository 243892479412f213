"""The rules that hold across the whole API: None, properties, attributes, star imports and wrong arguments."""

import builtins
import copy
import inspect
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import public
import weft
from parts import Frozen, Owes, Position, Shield, make_schema
from weft import Entity, Query, Read, Res, Schema, Without, World, stage  # noqa: F401
from weft._arguments import Handle
from weft._commands import Target


def some_of_each(call):
    """Calls the function, from within a system, with an instance of each public class that has instances."""
    app, schema = weft.App(), make_schema()
    scene = app.scene("only")
    world, schedule = scene.world, scene.schedule
    before = world.snapshot()
    world.spawn(Position(), Shield())
    prefab, bodies = weft.make_prefab(world, schema), weft.space.Broadphase([0], [0])
    made = [app, scene, world, schedule, schema, before, prefab, bodies, bodies.nearest((0, 0)), stage.update]
    made += [weft.instantiate(world, prefab), weft.diff(before, world, schema)[0], weft.Prefabs(schema), Entity()]
    made += [weft.History(), weft.LoadLimits(), weft.ThreadPool(1), weft.Name("a"), weft.Random(), weft.Time()]
    made += [weft.columns(Position), Schema().component(Position, "p"), world.on_add(Frozen, lambda *given: None)]
    made += [weft.ChildOf(), weft.Disabled(), weft.kernel(call), world.query(Position), world.commands()]
    made += [world.commands().spawn()]

    def system(links: weft.Links[Owes], reader: weft.EventReader[Position], writer: weft.EventWriter[Position]):
        call([*made, links, reader, writer, *schedule.systems(), *world.query(Position).chunks()])

    made.append(schedule.add(stage.update, system))
    app.run(0)


def test_nothing_takes_an_attribute_of_its_own_or_loses_a_method():
    def check(objects):
        for each in objects:
            members = [
                name for name in public.members_of(type(each)) if not isinstance(each, weft.Struct | weft.Columns)
            ]
            for name in ("unknown", *members):
                with pytest.raises(AttributeError):
                    setattr(each, name, 1)

    some_of_each(check)
    with pytest.raises(AttributeError):
        weft.Random().next = 1


def test_a_fact_that_takes_no_argument_is_a_property():
    act = {"weft.Commands.apply", "weft.Random.next", "weft.Random.uniform", "weft.Schedule.to_graphviz"}
    facts = (bool, int, float, str, int | None, Entity, weft.Scene)
    signatures = {title: inspect.signature(function) for title, function in public.functions()}
    methods = {title for title, each in signatures.items() if [*each.parameters] == ["self"]}
    assert {title for title in methods if signatures[title].return_annotation in facts} == act


def test_none_does_what_the_null_handle_does_in_every_call():
    def outcome(method, arguments):
        try:
            return repr(method(*arguments))
        except (KeyError, weft.Error) as error:
            return repr(error)

    tried = set()

    def check(objects):
        (living, *_) = next(each for each in objects if isinstance(each, World)).query(Entity)
        others = {"cls": Shield, "kind": Owes}
        for each in objects:
            for name, method in inspect.getmembers(type(each), inspect.isfunction):
                _, *parameters = [*inspect.signature(method).parameters.values()] or [None]
                handles = [p.name for p in parameters if p.annotation in (Handle, Target) or p.name == "target"]
                for handle in handles if name != "stream" else ():
                    calls = [
                        [each]
                        + [
                            null if p.name == handle else others.get(p.name, living)
                            for p in parameters
                            if p.kind is not p.VAR_POSITIONAL
                        ]
                        for null in (None, Entity())
                    ]
                    assert outcome(method, calls[0]) == outcome(method, calls[1])
                    tried.add(name)

    some_of_each(check)
    assert {"alive", "get", "try_get", "despawn", "link", "unlink", "__contains__", "linked_to", "sources"} <= tried


def test_none_from_a_field_goes_straight_into_a_call(world):
    class Hunter(weft.Struct):
        prey: Entity | None = None

    prey = world.get(world.spawn(Hunter()), Hunter).prey
    assert not world.alive(prey) and not world.despawn(prey) and prey not in world.query(Hunter)
    with world.commands() as commands:
        commands.despawn(prey)
    assert not weft.instantiate(world, weft.make_prefab(World(), Schema())).copy_of(prey)


def test_a_star_import_hides_no_builtin():
    assert [name for module in public.MODULES for name in module.__all__ if hasattr(builtins, name)] == []


def test_the_package_has_its_type_hints():
    folder = Path(weft._core.__file__).parent
    assert (folder / "py.typed").exists() and (folder / "_core.pyi").exists()


def test_a_name_and_a_random_can_be_copied():
    class Dice(weft.Random):
        sides: int = 6

    for value in (weft.Name("a"), weft.Random(seed=3)):
        assert copy.deepcopy(value) == pickle.loads(pickle.dumps(value)) == value
    assert Dice(3, 8) == Dice(seed=3, sides=8) == Dice(state=3, sides=8)


def bare(resource: Res):
    pass


def send_a_class(writer: weft.EventWriter[Position]):
    writer.send(Position)


WRONG = {
    "weft.save_file(world, 'x.json', schema)": "save_file(state, schema, path) takes a Schema as 'schema'",
    "weft.hash(world, Schema)": "got the class Schema",
    "weft.hash(schema, world)": "takes a World or a Snapshot as 'state', but got a Schema",
    "world.query(Position())": "is no term of a query",
    "world.query(Without[Frozen()])": "Expected a class, but got Frozen()",
    "weft.columns(Position(), x=1)": "takes a class as 'cls'",
    "Read(Position)": "write Read[...]",
    "Read[Position, Frozen]": "takes one class",
    "Query(Position)": "write Query[...]",
    "Query(Position, Frozen)": "write Query[...]",
    "Without(Frozen)": "write Without[...]",
    "weft.EventReader(Position)": "write EventReader[...]",
    "run(bare)": "Res needs a class in brackets",
    "run(send_a_class)": "Write Position(...)",
    "world.spawn_many(2.0, Position())": "takes a whole number as 'count', but got 2.0",
    "world.spawn_many(Position(), 2)": "takes a whole number as 'count', but got a Position",
    "weft.from_json(world, schema, Path('x'))": "takes a str or bytes as 'text'",
    "weft.Prefabs(schema).parse({})": "but got a dict",
    "schedule.step(World)": "takes a World as 'world', but got the class World",
    "schedule.run_on(4)": "takes a ThreadPool",
    "world.restore(world)": "takes a Snapshot",
    "world.despawn_all(Position)": "takes a Query",
    "world.get(Entity(), None)": "Expected a class",
    "weft.instantiate(world, 'wolf')": "takes a Prefab as 'prefab'",
    "weft.instantiate(world.commands(), prefab)": "takes a World as 'world'",
    "schema.component('p', Position)": "takes a class as 'cls'",
    "schema.component(Owes, 'l')": "schema.link(Owes, 'l')",
    "weft.space.Broadphase([0], [0]).nearest((0, 0), skip=Entity())": "an index into its arrays",
    "world.spawn(prefab)": "instantiate",
    "world.commands().spawn(prefab)": "instantiate",
    "world.spawn('wolf')": "Name(...)",
    "world.set(world.spawn(), 3)": "a plain int",
    "world.commands().spawn({})": "a plain dict",
    "world.spawn_many(2, 1.5)": "a plain float",
    "world.spawn_many(2, ['a', 'b'])": "a plain str",
    "world.set_all(world.query(), True)": "a plain bool",
}


@pytest.mark.parametrize("call", WRONG)
def test_a_wrong_argument_is_named(call, world, schedule, run):
    given = {"schema": make_schema(), "prefab": weft.make_prefab(world, Schema())}
    with pytest.raises(TypeError, match=re.escape(WRONG[call])):
        eval(call, {**globals(), **given, "world": world, "schedule": schedule, "run": run})


def test_a_number_out_of_range_is_a_value_error(schedule):
    with pytest.raises(ValueError, match="steps=-1"):
        schedule.set_max_steps(-1)


def test_a_systems_own_error_is_not_taken_for_a_wrong_argument(world, schedule):
    def fail():
        raise TypeError("incompatible function arguments")

    schedule.add(stage.update, fail)
    with pytest.raises(TypeError, match=r"^incompatible"):
        schedule.run(world, np.float32(1))


def test_plain_values_serve_as_resources_and_events(world, run):
    heard = []

    def listen(news: weft.EventReader[str], table: Res[dict]):
        heard.extend(table[word] for word in news)

    world.set_resource({"boom": 1})
    world.send("boom")
    run(listen)
    assert heard == [1]


def test_an_error_of_a_rule_is_not_blamed_on_an_unusual_argument(world):
    class Mark(weft.Struct):
        x: int = 0

    schema = weft.Schema()
    schema.component(Mark, "mark")
    world.spawn(Mark())
    data = np.frombuffer(weft.to_binary(world, schema), np.uint8)
    with world.validate(Mark, lambda entity, mark: mark.typo), pytest.raises(AttributeError, match="typo"):
        weft.from_binary(world, schema, data)
