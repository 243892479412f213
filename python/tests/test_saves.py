import codecs
import os
import subprocess
import threading

import pytest

import weft
from parts import Bag, Frozen, Health, Mood, Owes, Position, Unit, make_schema
from weft import Name


@pytest.fixture
def schema():
    return make_schema()


def test_a_snapshot_deep_copies_objects_and_keeps_what_they_share(world):
    shared = [1]
    first, second = world.spawn(Bag(shared), Position(1)), world.spawn(Bag(shared))
    world.set_resource(Bag([world, weft.stage.update, world.query(Bag), world.get(first, Position)]))
    before = world.snapshot()
    for target in (world, world, weft.World()):
        world.get(first, Bag).items.append(2)
        target.restore(before)
        assert target.get(first, Bag).items == [1] and target.get(first, Bag).items is target.get(second, Bag).items
        assert target.resource(Bag).items[:2] == [world, weft.stage.update]
        with pytest.raises(ReferenceError, match="restored"):
            target.resource(Bag).items[3].x = 2


def test_a_transient_object_is_no_state_and_another_that_cannot_be_copied_is_named(world, schema):
    @weft.traits(transient=True)
    class Handle:
        def __init__(self):
            self.lock = threading.Lock()

    class Subclass(Handle):
        pass

    entity, handle = world.spawn(Position()), Subclass()
    plain = weft.hash(world, schema)
    world.set(entity, handle)
    world.restore(world.snapshot())
    assert world.get(entity, Subclass) is handle and weft.hash(world, schema) == plain
    world.set(entity, Bag([handle]))
    with pytest.raises(TypeError, match=r"Cannot copy a Bag: .*transient=True"):
        world.snapshot()


def test_an_object_cannot_be_hashed_or_saved_unless_it_is_skipped(world, schema):
    world.spawn(Bag(), Position(1))
    for use in (weft.hash, weft.to_json, weft.to_binary):
        with pytest.raises(weft.Error, match=r"component<Bag>.*transient.*schema\.skip\(\).*diverge\.$"):
            use(world, schema)
    with pytest.raises(TypeError, match="Bag cannot be saved"):
        schema.component(Bag, "bag")
    schema.skip(Bag)
    weft.from_json(world, schema, weft.to_json(world, schema))
    assert list(world.query(Position, Bag | None)) == [(Position(1), None)]


def test_a_history_goes_back_and_forth(world):
    history, entity = weft.History(), world.spawn(Bag())
    for tick in range(1, 5):
        world.get(entity, Bag).items.append(tick)
        history.record(world, tick)
    history.forget_before(2)
    assert (history.oldest, history.newest, history.latest_at(9), len(history)) == (2, 4, 4, 3)
    assert not history.restore(world, 1) and not history.restore(world, -1)
    assert [history.restore(world, tick) and world.get(entity, Bag).items for tick in (2, 4)] == [[1, 2], [1, 2, 3, 4]]


@pytest.mark.parametrize("suffix", [".json", ".bin"])
def test_a_save_opens_in_cpp_and_comes_back(world, schema, tmp_path, suffix):
    twin = os.environ.get("WEFT_TWIN") or pytest.skip("scripts/python builds the C++ twin")
    bob = world.spawn(Name("Bob"), Position(0.1, -2), Frozen())
    ada = world.spawn(Name("Ada"), Unit(False, 200, -(2**60), 0.1, Mood.calm, bob, [1, -2, 3], Position(4, 5)))
    world.link(bob, ada, Owes(30))
    world.set_resource(weft.Random(9))
    there, back = tmp_path / f"thére{suffix}", tmp_path / f"back{suffix}"
    schema = weft.Schema()
    for cls in (Position, Unit, Frozen):
        schema.component(cls, cls.__name__.lower())
    schema.link(Owes, "owes")
    weft.save_file(world, schema, there)
    # Under a sanitizer the twin has a runtime of its own.
    environment = {**os.environ, "LD_PRELOAD": ""}
    hashes = subprocess.run([twin, there, back], env=environment, capture_output=True, check=True).stdout.split()

    loaded = weft.World()
    weft.load_file(loaded, schema, back)
    assert [int(text) for text in hashes] == [weft.hash(world, schema), weft.hash(loaded, schema)]
    slots = [1, -2, weft.Random(9).between(0, 1000)]
    assert loaded.get(ada, Unit) == Unit(False, 200, 30 - 2**60, 0.1, Mood.angry, bob, slots, Position(4, 5))
    assert loaded.sources(ada, weft.ChildOf) == [loaded.find("Cy")]


def test_a_failed_load_says_why_and_changes_nothing(world, schema, tmp_path):
    kept = world.get(world.spawn(Position(1)), Position)
    text = weft.to_json(world, schema)
    for damaged, message in ((text[:-9], "not valid JSON"), (text.replace('"x"', '"z"'), "z")):
        with pytest.raises(ValueError, match=message):
            weft.from_json(world, schema, damaged)
    with pytest.raises(ValueError, match="max_bytes"):
        weft.from_json(world, schema, text, limits=weft.LoadLimits(max_bytes=9))
    with pytest.raises(ValueError):
        weft.from_binary(world, schema, weft.to_binary(world, schema)[:-1])
    with pytest.raises(FileNotFoundError):
        weft.load_file(world, schema, tmp_path / "absent")
    with pytest.raises(OSError, match="absent"):
        weft.save_file(world, schema, tmp_path / "absent" / "save")
    assert kept.x == 1

    unknown = []
    weft.from_json(world, schema, text.replace('"x"', '"z"'), unknown=unknown)
    assert len(unknown) == 1 and list(world.query(Position)) == [Position()]


def test_text_as_people_save_it_loads(world, schema):
    world.spawn(Name("Zoë"))
    text = weft.to_json(world, schema).replace("\n", "\r\n")
    for saved in ("\ufeff" + text, codecs.BOM_UTF8 + text.encode(), text.encode("utf-16")):
        loaded = weft.World()
        weft.from_json(loaded, schema, saved)
        assert weft.diff(world, loaded, schema) == []


def test_old_saves_migrate(world, schema):
    class Life(weft.Struct):
        share: float

    class Place(weft.Struct):
        across: float
        depth: float

    old = weft.Schema()
    old.component(Life, "life")
    old.component(Place, "position")
    old.component(Frozen, "gone")
    entity = world.spawn(Life(0.5), Place(1, 2), Frozen())
    saved = weft.to_binary(world, old)

    def load(upgrade):
        new = weft.Schema()
        new.component(Health, "health").formerly("life").version(2).migrate(1, Life, upgrade)
        new.component(Position, "position")
        new.rename_field(Position, "across", "x")
        new.drop_field(Position, "depth")
        new.drop("gone")
        weft.from_binary(world, new, saved)

    with pytest.raises(TypeError, match="must return a Health"):
        load(lambda life: life)
    with pytest.raises(ZeroDivisionError):
        load(lambda life: 1 / 0)
    assert world.has(entity, Life)
    load(lambda life: Health(int(life.share * 100)))
    assert (world.get(entity, Health), world.get(entity, Position)) == (Health(50), Position(1, 0))


def test_a_diff_names_the_field(world, schema):
    entity = world.spawn(Unit())
    before = world.snapshot()
    world.get(entity, Unit).slots[2] = 5
    assert weft.diff(before, world, schema) == [weft.Difference(entity, "unit", "slots[2]", "0", "5")]
    parts = weft.hash_by_type(before, schema).items() - weft.hash_by_type(world, schema).items()
    assert [name for name, _ in parts] == ["component unit"]


def test_prefabs_come_from_files_worlds_and_saves(world, schema, tmp_path):
    path = tmp_path / "orcs.json"
    path.write_text('{"orc": {"components": {"health": {"points": 30}}, "children": [{"name": "axe"}]}}')
    prefabs = weft.Prefabs(schema)
    prefabs.load(path)
    prefabs.parse('{"chief": {"extends": "orc", "components": {"frozen": {}}}}')
    bag = Bag()
    chief = weft.instantiate(world, prefabs.get("chief"), Position(4, 2), bag)
    assert (world.get(chief.root, Health), world.get(chief.root, Position)) == (Health(30), Position(4, 2))
    assert world.get(chief.root, Bag) is bag and world.target(chief.find("axe"), weft.ChildOf) == chief.root
    with pytest.raises(KeyError, match="There are: chief, orc"):
        prefabs.get("elf")
    with pytest.raises(ValueError, match="helth"):
        prefabs.parse('{"elf": {"components": {"helth": {}}}}')

    schema.skip(Bag)
    weft.save_file(world, schema, tmp_path / "save")
    for prefab in (weft.make_prefab(world, schema, [chief.root]), weft.load_as_prefab(schema, tmp_path / "save")):
        copied = weft.instantiate(world, prefab)
        assert len(prefab) == len(copied.entities()) == 2 and world.has(copied.copy_of(chief.root), Frozen)


@pytest.mark.parametrize("trait", ["sparse", "transient"])
def test_a_run_continues_exactly_without_a_sparse_or_transient_object(world, schema, trait):
    @weft.traits(**{trait: True})
    class Diary:
        pass

    schema.skip(Diary)
    world.spawn(Position(0))
    world.spawn(Position(1), Diary())
    loaded = weft.World()
    weft.from_json(loaded, schema, weft.to_json(world, schema))
    for each in (world, loaded):
        each.spawn(Position(2))
    assert list(loaded.query(Position)) == list(world.query(Position))


def test_the_advice_to_skip_a_component_says_that_it_must_be_sparse(world, schema):
    world.spawn(Bag())
    for use in (lambda: weft.hash(world, schema), lambda: schema.component(Bag, "bag")):
        with pytest.raises((TypeError, weft.Error), match="must be sparse"):
            use()


def test_a_bad_path_to_save_to_raises_what_open_would(world, schema, tmp_path):
    for path, error in ((tmp_path / "missing" / "save", FileNotFoundError), (tmp_path, IsADirectoryError)):
        with pytest.raises(error) as raised:
            weft.save_file(world, schema, path)
        assert raised.value.filename == str(path)


def test_a_prefab_gives_zero_to_a_field_that_has_no_default(world, schema):
    prefabs = weft.Prefabs(schema)
    prefabs.parse('{"ghost": {"components": {"health": {}}}}')
    assert world.get(weft.instantiate(world, prefabs.get("ghost")).root, Health) == Health(0)
