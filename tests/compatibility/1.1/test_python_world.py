"""Python as it was written for 1.1: values, entities, queries, links, commands and hooks. Never edit this file."""

import copy
import enum

import numpy as np
import pytest

import weft
from weft import ChildOf, Entity, Name, Read, With, Without


class Position(weft.Struct):
    x: float = 0
    y: float = 0


class Health(weft.Struct, tracked=True):
    points: int


class Shield(weft.Struct, sparse=True, switchable=True):
    strength: float = 1


class Team(weft.Struct, indexed=True, immutable=True):
    number: int


class Frozen(weft.Struct):
    pass


class Owes(weft.Link, many=True):
    amount: int = 0


class Mood(enum.Enum):
    calm = "calm"
    angry = "angry"


def test_structs_hold_every_kind_of_field():
    class Unit(weft.Struct):
        awake: bool = True
        mood: Mood = Mood.calm
        friend: Entity = Entity()
        foe: Entity | None = None
        home: Position = Position(1, 2)
        slots: weft.Array[int, 2] = (3, 4)

    world = weft.World()
    unit = world.get(world.spawn(Unit(awake=False)), Unit)
    unit.slots[1] += 1
    unit.home.x = 7
    assert (unit.awake, unit.mood, bool(unit.friend), unit.foe) == (False, Mood.calm, False, None)
    assert (list(unit.slots), unit.home) == ([3, 5], Position(7, 2))
    for units in world.query(Unit).chunks():
        units.mood[units.mood == Mood.calm] = Mood.angry
    assert unit.mood is Mood.angry
    with pytest.raises(OverflowError):
        unit.slots[0] = 2**63
    with pytest.raises(TypeError):
        Health()


def test_numbers_have_their_widths():
    widths = {weft.i8: "int8", weft.i16: "int16", weft.i32: "int32", weft.i64: "int64", weft.f32: "float32"}
    widths |= {weft.u8: "uint8", weft.u16: "uint16", weft.u32: "uint32", weft.u64: "uint64", weft.f64: "float64"}
    for width, dtype in widths.items():

        class Number(weft.Struct):
            value: width

        world = weft.World()
        world.spawn(Number(1))
        assert world.query(Number).arrays()["Number.value"].dtype == dtype


def test_entities_come_and_go():
    world = weft.World()
    hero = world.spawn(Name("hero"), Position(1, 2), Team(1))
    twin = world.clone(hero)
    assert isinstance(hero, Entity) and Entity(int(hero)) == hero and not Entity()
    assert (world.size, len(world), world.alive(int(hero)), twin in world) == (2, 2, True, True)
    assert set(world.find_all(Team(1))) == {hero, twin} and world.get(twin, Name).value == "hero"
    assert world.despawn(twin) and not world.despawn(twin)
    assert world.find("hero") == world.find(Name(value="hero")) == hero and not world.find("nobody")
    world.clear()
    assert not world.alive(hero)


def test_none_is_the_null_handle():
    world = weft.World()
    assert not (world.alive(None) or None in world or world.despawn(None) or world.has(None, Position))
    assert world.try_get(None, Position) is None and Entity(None) == Entity()
    with pytest.raises(KeyError):
        world.get(None, Position)


def test_components_are_set_switched_and_removed():
    world = weft.World()
    hero = world.spawn(Position())
    world.set(hero, Health(3), Shield())
    health = world.get(hero, Health)
    health.points += 1
    alone = copy.copy(health)
    assert world.has(hero, Position, Health) and set(world.components(hero)) == {Position, Health, Shield}
    world.switch_off(hero, Shield)
    assert not world.is_on(hero, Shield) and world.query(Shield).empty
    world.switch_on(hero, Shield)
    assert world.is_on(hero, Shield)
    with pytest.raises(AttributeError):
        world.get(hero, Read[Health]).points = 0
    assert world.remove(hero, Health, Shield) and world.try_get(hero, Health) is None and alone == Health(4)
    with pytest.raises(ReferenceError):
        health.points = 0


def test_objects_are_components_with_traits():
    @weft.traits(sparse=True, tracked=True, transient=True, switchable=True)
    class Sprite:
        pass

    class Cache(weft.Struct, transient=True):
        pass

    world, other, sprite = weft.World(), weft.World(), Sprite()
    hero = world.spawn(sprite, Cache())
    assert world.get(hero, Sprite) is sprite and world.query(weft.Changed[Sprite]).count == 1
    world.switch_off(hero, Sprite)
    other.restore(world.snapshot())
    assert other.alive(hero) and other.components(hero) == []


def test_the_version_begins_with_two_numbers():
    major, minor = weft.__version__.split(".")[:2]
    assert (int(major), int(minor)) >= (1, 1)


def test_resources():
    world = weft.World()
    world.set_resource(Health(1)).points += 1
    assert world.resource(Health) == Health(2) and world.remove_resource(Health)
    assert world.try_resource(Health) is None
    with pytest.raises(KeyError):
        world.resource(Health)


def test_queries_look_up_and_filter():
    world = weft.World()
    a, b = world.spawn(Position(1), Health(1)), world.spawn(Position(2), Frozen())
    hidden = world.spawn(Position(3), weft.Disabled())

    def matches(*terms):
        return set(world.query(Entity, *terms))

    assert (matches(With[Position]), matches(Without[Frozen])) == ({a, b}, {a})
    assert matches(weft.AnyOf[Health, Frozen]) == {a, b} and matches(weft.IncludeDisabled) == {a, b, hidden}
    assert matches(weft.Added[Health]) == matches(weft.Changed[Health]) == {a}
    query = world.query(Read[Position], Health | None)
    assert isinstance(query, weft.Query) and (query.count, len(query), query.empty, bool(query)) == (2, 2, False, True)
    assert query.contains(a) and hidden not in query and query.try_get(b) == (Position(2), None)
    assert query.try_single() is None and world.query(Health).single() == Health(1)
    with pytest.raises(weft.Error):
        for _ in query:
            world.spawn()
    assert issubclass(weft.Error, RuntimeError)


def test_whole_queries_change_at_once():
    world = weft.World()
    batch = weft.columns(Position, x=np.arange(3), y=5)
    handles = world.spawn_many(3, batch, Frozen(), [Health(n) for n in range(3)])
    assert isinstance(batch, weft.Batch) and handles.dtype == np.uint64
    for position in world.query(Position).chunks():
        assert isinstance(position, weft.Columns) and np.asarray(position).shape == (len(position), 2)
        position.x += position.y
    table = world.query(Entity, Read[Position]).arrays()
    assert dict(zip(table["entity"], table["Position.x"], strict=True)) == dict(zip(handles, [5, 6, 7], strict=True))
    assert world.set_all(world.query(With[Frozen]), Shield(2)) == world.remove_all(world.query(Shield), Frozen) == 3
    assert world.despawn_all(world.query(Without[Frozen])) == 3


def test_a_kept_array_is_left_behind():
    world = weft.World()
    hero = world.spawn(Position(1))
    kept = [position.x for position in world.query(Position).chunks()]
    with pytest.warns(weft.KeptArrayWarning):
        world.spawn(Position())
    kept[0][0] = 9
    assert world.get(hero, Position).x == 1


def test_links():
    world = weft.World()
    root, child, leaf = world.spawn(Health(7)), world.spawn(Position(1)), world.spawn()
    world.link(child, root, ChildOf)
    world.link(leaf, child, ChildOf)
    world.link(root, child, Owes(30))
    world.link(root, leaf, Owes)
    assert (world.target(child, ChildOf), world.sources(root, ChildOf)) == (root, [child])
    assert world.targets(root, Owes) == [child, leaf] and world.link_data(root, child, Owes) == Owes(30)
    assert set(world.query(Entity, weft.Linked[ChildOf, With[Health]])) == {child}
    assert set(world.query(Entity, weft.Unlinked[ChildOf])) == {root}
    assert set(world.query(Entity, weft.LinkedFrom[ChildOf])) == {root, child}
    assert list(world.query(Entity, weft.Via[ChildOf, Position])) == [(leaf, Position(1))]
    assert list(world.query(weft.Inherited[ChildOf, Health])) == [Health(7)] * 3
    assert list(world.query(Entity).linked_to(child, ChildOf)) == [leaf]
    assert world.unlink(root, child, kind=Owes) and world.linked(root, leaf, Owes)
    assert world.unlink(root, Owes) and not world.linked(root, leaf, Owes)


def test_kinds_of_link_have_traits():
    class Ally(weft.Link, symmetric=True, many=True, immutable=True):
        trust: int = 0

    class PartOf(weft.Link, acyclic=True, despawn_sources=True):
        pass

    world = weft.World()
    a, b = world.spawn(), world.spawn()
    world.link(a, b, Ally(1))
    world.link(a, b, PartOf)
    assert world.linked(b, a, Ally)
    with pytest.raises(weft.Error):
        world.link(b, a, PartOf)
    assert world.despawn(b) and not world.alive(a)


def test_commands_wait():
    world, made = weft.World(), []
    old, doomed = world.spawn(Frozen(), Shield()), world.spawn()
    with world.commands() as commands:
        new = commands.spawn(Position(), Shield())
        assert isinstance(commands, weft.Commands) and isinstance(new, weft.Pending)
        new.then(lambda world, entity: made.append(entity))
        commands.set(new, Health(1))
        commands.remove(old, Frozen)
        commands.switch_off(old, Shield)
        commands.switch_off(new, Shield)
        commands.switch_on(new, Shield)
        commands.link(new, old, ChildOf)
        commands.link(new, old, Owes(1))
        commands.unlink(new, old, kind=Owes)
        commands.unlink(old, Owes)
        commands.send(Health(0))
        commands.call(lambda world: world.set_resource(Team(2)))
        commands.despawn(doomed)
        assert world.alive(doomed) and not made
    assert world.has(made[0], Position, Health) and world.is_on(made[0], Shield) and not world.is_on(old, Shield)
    assert world.sources(old, ChildOf) == made and world.sources(old, Owes) == [] and world.resource(Team) == Team(2)
    assert not world.alive(doomed) and not world.has(old, Frozen)

    commands = world.commands()
    commands.despawn(old)
    assert commands.size == 1
    commands.clear()
    commands.set(doomed, Frozen())
    assert commands.apply() == world.skipped_commands == 1 and world.alive(old)


def test_hooks_and_rules():
    world, log = weft.World(), []
    world.on_add(Health, lambda entity, value: log.append(f"add {value.points}"))
    world.on_set(Health, lambda entity, old, now: log.append(f"set {old.points} {now.points}"))
    world.on_remove(Health, lambda entity, value: log.append(f"remove {value.points}"))
    world.on_link(ChildOf, lambda source, target: log.append("link"))
    world.on_unlink(ChildOf, lambda source, target: log.append("unlink"))
    world.on_match([With[Frozen], Without[Shield]], lambda entity: log.append("match"))
    world.on_unmatch(With[Frozen], lambda entity: log.append("unmatch"))
    hero = world.spawn(Health(1))
    world.set(hero, Health(2), Position())
    world.remove(hero, Health)
    world.link(hero, world.spawn(Frozen()), ChildOf)
    world.unlink(hero, ChildOf)
    world.remove_all(world.query(Frozen), Frozen)
    assert log == ["add 1", "set 1 2", "remove 2", "match", "link", "unlink", "unmatch"]

    rule = world.validate(Health, lambda entity, value: value.points > 0 or "too low")
    assert isinstance(rule, weft.Subscription) and rule.connected
    with pytest.raises(weft.Error):
        world.spawn(Health(0))
    rule.disconnect()
    assert not rule.connected and world.spawn(Health(0))


def test_a_cascade_has_a_limit():
    def again(entity, value, commands: weft.Commands):
        commands.spawn(Position())

    world = weft.World()
    world.set_cascade_limit(5)
    with world.on_add(Position, again), pytest.raises(weft.Error):
        world.spawn(Position())


def test_random_gives_the_numbers_of_its_seed():
    assert weft.Random(0).next() == 0xE220A8397B1DCDAF
    random = weft.Random(seed=7)
    assert random == weft.Random(state=7) and random.state == 7 and random.between(1, 6) == 5
    assert 0 <= random.below(3) < 3 and 0 <= random.uniform() < 1 and 1 <= random.between(1.0, 2.0) <= 2
    assert random.chance(1) and not random.chance(0)
    mixed = weft.Random(weft.Random(weft.Random(1).next() ^ 2).next() ^ 3).next()
    assert weft.Random.stream(1, 2, key=Entity(3)).state == mixed
    assert weft.Random.stream(1, 2) == weft.Random.stream(1, 2, None)
