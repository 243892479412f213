"""Python as it was written for 1.1: snapshots, saves, migrations and prefabs. Never edit this file."""

import tempfile
from pathlib import Path

import pytest

import weft


class Health(weft.Struct):
    points: int = 0


class Owes(weft.Link):
    amount: int = 0


class Selected(weft.Struct, sparse=True):
    pass


ORCS = """{"orc": {"components": {"health": {"points": 30}}, "children": [{"name": "axe"}]}}"""


def make_schema():
    schema = weft.Schema()
    schema.component(Health, "health")
    schema.link(Owes, "owes")
    schema.skip(Selected)
    return schema


def test_snapshots():
    world, snapshot = weft.World(), weft.Snapshot()
    hero = world.spawn(Health(1))
    assert snapshot.empty and world.snapshot(into=snapshot) is snapshot and not snapshot.empty and snapshot.bytes > 0
    world.despawn(hero)
    world.restore(snapshot)
    assert world.get(hero, Health) == Health(1)


def test_a_history():
    world, history = weft.World(), weft.History(budget=1 << 24)
    for tick in (2, 4, 6):
        world.spawn()
        history.record(world, tick)
    assert (history.oldest, history.newest, history.latest_at(5), history.size, len(history)) == (2, 6, 4, 3, 3)
    assert history.restore(world, 4) and not history.restore(world, 5) and len(world) == 2 and history.bytes > 0
    history.forget_before(4)
    assert history.oldest == 4
    history.clear()
    assert history.newest is None


def test_each_way_of_saving_gives_the_same_state_back():
    world, schema, limits, unknown = weft.World(), make_schema(), weft.LoadLimits(), []
    hero = world.spawn(Health(1), Selected())
    world.link(hero, world.spawn(weft.Name("bank")), Owes(5))
    loaded = [weft.World() for _ in range(4)]
    weft.from_json(loaded[0], schema, weft.to_json(world, schema), limits=limits, unknown=unknown)
    weft.from_binary(loaded[1], schema, weft.to_binary(world.snapshot(), schema), limits=limits, unknown=unknown)
    with tempfile.TemporaryDirectory() as folder:
        for into, path in ((loaded[2], Path(folder) / "save.json"), (loaded[3], f"{folder}/save.weft")):
            weft.save_file(world, schema, path)
            weft.load_file(into, schema, path, limits=limits, unknown=unknown)
        with pytest.raises(FileNotFoundError):
            weft.load_file(world, schema, Path(folder) / "missing")
        with pytest.raises(FileNotFoundError):
            weft.save_file(world, schema, Path(folder) / "missing" / "save")
    for each in loaded:
        assert weft.hash(each, schema) == weft.hash(world, schema) and weft.diff(each, world, schema) == []
        assert each.link_data(hero, each.find("bank"), Owes) == Owes(5) and not each.has(hero, Selected)
    assert unknown == []


def test_differences_are_found():
    world, schema = weft.World(), make_schema()
    hero = world.spawn(Health(1))
    before = world.snapshot()
    world.get(hero, Health).points = 2
    assert weft.hash_by_type(before, schema) != weft.hash_by_type(world, schema)
    assert weft.hash_by_type(world.snapshot(), schema) == weft.hash_by_type(world, schema)
    (found,) = weft.diff(before, world, schema, most=1)
    assert isinstance(found, weft.Difference)
    assert (found.entity, found.type, found.field, found.left, found.right) == (hero, "health", "points", "1", "2")


def test_a_load_keeps_to_its_limits_and_reports_what_it_left_out():
    world, unknown = weft.World(), []
    world.spawn_many(3, Health())
    text = weft.to_json(world, make_schema())
    limits = weft.LoadLimits(
        max_bytes=10**6, max_memory=10**7, max_depth=20, max_entities=2, max_prefab_entities=5, max_unlisted_slots=6
    )
    assert (limits.max_bytes, limits.max_memory, limits.max_depth) == (10**6, 10**7, 20)
    assert (limits.max_entities, limits.max_prefab_entities, limits.max_unlisted_slots) == (2, 5, 6)
    with pytest.raises(ValueError):
        weft.from_json(world, make_schema(), text, limits=limits)
    with pytest.raises(ValueError):
        weft.from_json(world, weft.Schema(), text)
    weft.from_json(world, weft.Schema(), text, unknown=unknown)
    assert unknown and len(world) == 3 and world.query(Health).empty


def test_resources_events_and_locals_are_saved():
    class Score(weft.Struct):
        points: int = 0

    class Goal(weft.Struct):
        worth: int = 0

    class Runs(weft.Struct):
        count: int = 0

    def tally(goals: weft.EventReader[Goal], score: weft.Res[Score], runs: weft.Local[Runs]):
        runs.count += 1
        score.points += runs.count * sum(goal.worth for goal in goals)

    world, loaded, schedule, schema = weft.World(), weft.World(), weft.Schedule(), weft.Schema()
    schema.resource(Score, "score")
    schema.event(Goal, "goal")
    schema.local(Runs, "runs")
    schedule.add(weft.stage.fixed_update, tally)
    world.set_resource(Score(1))
    schedule.step(world)
    world.send(Goal(10))
    weft.from_json(loaded, schema, weft.to_json(world, schema))
    schedule.step(loaded)
    assert loaded.resource(Score) == Score(21)


def test_older_saves_are_migrated():
    class Hearts(weft.Struct):
        count: int = 0

    class Halves(weft.Struct):
        count: int = 0

    class OldPlace(weft.Struct):
        across: int = 0
        layer: int = 0

    class Place(weft.Struct):
        x: int = 0

    world, old, new = weft.World(), weft.Schema(), weft.Schema()
    hero = world.spawn(Hearts(3), OldPlace(4, 1), Selected())
    old.component(Hearts, "hearts")
    old.component(OldPlace, "place")
    old.component(Selected, "selected")
    entry = new.component(Health, "health").formerly("hearts").version(3)
    assert isinstance(entry, weft.Schema.Entry)
    entry.migrate(1, Hearts, lambda hearts: Halves(2 * hearts.count), to=Halves)
    entry.migrate(2, Halves, lambda halves: Health(5 * halves.count))
    new.component(Place, "place")
    new.rename_field(Place, "across", "x")
    new.drop_field(Place, "layer")
    new.drop("selected")
    loaded = weft.World()
    weft.from_json(loaded, new, weft.to_json(world, old))
    assert (loaded.get(hero, Health), loaded.get(hero, Place)) == (Health(30), Place(4))


def test_prefabs():
    world, schema, limits = weft.World(), make_schema(), weft.LoadLimits()
    prefabs = weft.Prefabs(schema)
    prefabs.parse(ORCS, limits=limits, unknown=[])
    prefab = prefabs.get("orc")
    orc = weft.instantiate(world, prefab, Selected())
    assert isinstance(prefab, weft.Prefab) and isinstance(orc, weft.Instance) and len(prefab) == 2
    assert orc.entities() == [orc.root, orc.find(name="axe")] and world.has(orc.root, Health, Selected)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "file.json"
        path.write_text("""{"chief": {"extends": "orc"}}""")
        prefabs.load(path, limits=limits, unknown=[])
        weft.save_file(world, schema, path)
        saved = weft.load_as_prefab(schema, path, limits=limits, unknown=[])
    assert prefabs.names() == ["chief", "orc"] and prefabs.try_get("elf") is None
    for each in (saved, weft.make_prefab(world, schema), weft.make_prefab(world, schema, entities=[orc.root])):
        copied = weft.instantiate(world, each)
        assert len(each) == 2 and world.get(copied.copy_of(original=orc.root), Health) == Health(30)
