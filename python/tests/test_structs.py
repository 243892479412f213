import copy
import dataclasses
import enum
import inspect
import math
import pickle
from typing import ClassVar, Literal

import numpy as np
import pytest

import weft
from parts import Frozen, Health, Mood, Position, Unit, Velocity
from weft import Array, Entity, Struct


def test_a_struct_is_made_as_a_dataclass_is():
    assert Position(1, y=2) == Position(1.0, 2.0) != Position(1, 3)
    assert Position(1, 2) != Velocity(1, 2)
    assert repr(Health(points=3)) == "Health(points=3)"
    assert str(inspect.signature(Position)) == "(x: float = 0, y: float = 0)"
    assert "points" in dir(Health(1))
    match Position(1, 2):
        case Position(x, y):
            assert (x, y) == (1, 2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Health(), "Health.points has no default"),
        (lambda: Health(1, 2), "has 1 fields, but got 2"),
        (lambda: Health(pionts=1), "no field 'pionts'"),
        (lambda: Health(1, points=2), "two values for 'points'"),
        (lambda: Health(1.5), "Health.points takes a whole number, but got float"),
        (lambda: Position("1"), "Position.x takes a number, but got str"),
        (lambda: Unit(awake=2), "Unit.awake takes True or False"),
        (lambda: Unit(mood=5), "Unit.mood takes a Mood"),
        (lambda: Unit(home=Velocity()), "Unit.home takes a Position, but got Velocity"),
        (lambda: Unit(friend_of="Ada"), "Unit.friend_of takes an Entity"),
        (lambda: Unit(slots=1), "Unit.slots takes a sequence of 3 values"),
        (lambda: Struct(), "only a base"),
    ],
)
def test_a_wrong_value_names_its_field(make, message):
    with pytest.raises(TypeError, match=message):
        make()


@pytest.mark.parametrize("name", ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"])
def test_an_integer_holds_its_whole_range_and_no_more(name):
    class Number(Struct):
        value: getattr(weft, name)

    limits = np.iinfo(f"{name[0]}{int(name[1:]) // 8}")
    number = Number(0)
    for fits, beyond in ((limits.min, limits.min - 1), (limits.max, limits.max + 1)):
        number.value = fits
        with pytest.raises(OverflowError, match=f"{beyond} does not fit Number.value, whose type {name} holds"):
            number.value = beyond
        assert number.value == fits


def test_a_float_has_64_bits_and_an_f32_refuses_what_would_become_infinite():
    assert Position(0.1).x == 0.1
    assert Unit(speed=0.1).speed == float(np.float32(0.1))
    assert Unit(speed=math.inf).speed == math.inf
    with pytest.raises(OverflowError, match=r"Unit\.speed"):
        Unit(speed=1e39)
    with pytest.raises(OverflowError):
        Position(10**400)


def test_numpy_scalars_are_values():
    unit = Unit(np.True_, np.int64(7), np.uint8(3), np.float64(2), friend_of=np.uint64(9), slots=np.arange(3))
    assert unit == Unit(True, 7, 3, 2, friend_of=Entity(9), slots=[0, 1, 2])


def test_an_array_writes_through_and_changes_whole_or_not_at_all():
    unit = Unit()
    unit.slots[-1] = 4
    unit.slots[:2] = [1, 2]
    assert unit.slots == [1, 2, 4]
    with pytest.raises(OverflowError):
        unit.slots = [9, 9, 2**15]
    with pytest.raises(ValueError, match="takes 3 values, but got 2"):
        unit.slots = [9, 9]
    with pytest.raises(IndexError, match=r"Unit\.slots has 3 values"):
        unit.slots[3] = 0
    assert (list(unit.slots), unit.slots[1:]) == ([1, 2, 4], [2, 4])


def test_a_nested_struct_writes_through_and_keeps_its_whole_alive():
    class Route(Struct):
        stops: Array[Position, Literal[2]] = (Position(), Position(1, 1))

    route = Route()
    route.stops[1].x = 5
    route.stops[0] = route.stops[1]
    assert route.stops == [Position(5, 1)] * 2
    assert Route().stops[1] == Position(1, 1)
    home = Unit(home=Position(3, 4)).home
    assert home == Position(3, 4)


def test_enums_may_have_any_values_or_be_flags():
    Side = enum.Enum("Side", {"left": "L", "right": "R"})
    Can = enum.Flag("Can", "swim fly")

    class Duck(Struct):
        side: Side
        can: Can

    duck = Duck(Side.right, Can.swim | Can.fly)
    assert (duck.side, duck.can) == (Side.right, Can.swim | Can.fly)


def test_a_subclass_inherits_fields_methods_and_traits(world):
    class Armoured(Health):
        limit: ClassVar[int] = 10
        armour: int = 2

        @property
        def total(self):
            return min(self.points + self.armour, self.limit)

    assert Armoured(5).total == 7
    world.spawn(Armoured(1), Health(1))
    assert len(world.query(weft.Changed[Armoured])) == 1


def test_copies_stand_alone(world):
    proxy = world.get(world.spawn(Unit(gold=3, mood=Mood.angry, slots=[1, 2, 3])), Unit)
    copies = [copy.copy(proxy), copy.deepcopy(proxy), pickle.loads(pickle.dumps(proxy))]
    proxy.gold = 4
    world.clear()
    assert copies == [Unit(gold=3, mood=Mood.angry, slots=[1, 2, 3])] * 3


def test_only_fields_can_be_set():
    with pytest.raises(AttributeError, match="'z'"):
        Position().z = 1
    with pytest.raises(AttributeError, match=r"Position\.x"):
        del Position().x
    assert getattr(Position(y=2), "".join(["y", ""]).upper().lower()) == 2


@pytest.mark.parametrize("annotation", [str, list[int], Frozen, float | None, Array[float, 0], Array[Array[int, 2], 2]])
def test_a_field_that_cannot_be_stored_is_refused_by_name(annotation):
    with pytest.raises(TypeError, match=r"Wrong\.field: "):

        class Wrong(Struct):
            field: annotation


def test_a_struct_that_is_too_large_is_refused_before_it_takes_memory():
    class Page(Struct):
        letters: Array[weft.u8, 2**20]

    with pytest.raises(TypeError, match=r"Book\.pages takes more than"):

        class Book(Struct):
            pages: Array[Page, 2**24]


def test_wrong_traits_and_defaults_are_refused():
    with pytest.raises(TypeError, match="no trait 'many'"):

        class Many(Struct, many=True):
            pass

    with pytest.raises(TypeError, match="Key: an indexed type must be immutable"):

        class Key(Struct, indexed=True):
            number: int

    with pytest.raises(OverflowError, match=r"Small\.number"):

        class Small(Struct):
            number: weft.u8 = 300


def test_classes_of_one_name_stay_apart(world):
    def define():
        class Twin(Struct):
            number: int

        return Twin

    first, second = define(), define()
    entity = world.spawn(first(1), second(2))
    assert (world.get(entity, first).number, world.get(entity, second).number) == (1, 2)


def test_an_entity_is_a_value_that_equals_its_number(world):
    entity = world.spawn()
    assert (str(entity), repr(Entity())) == ("0v1", "<Entity null>")
    assert entity == Entity(int(entity)) == int(entity) == pickle.loads(pickle.dumps(entity))
    assert {int(entity): 1}[entity] == 1
    assert hash(Entity(2**64 - 1)) == hash(2**64 - 1)
    assert entity and not Entity() and Entity() < entity
    assert (np.array([0, int(entity)], np.uint64) == entity).tolist() == [False, True]
    with pytest.raises(TypeError, match="Expected an Entity or the number of one, but got 'hero'"):
        world.alive("hero")


def test_random_gives_the_numbers_of_splitmix64_and_rewinds(world):
    random = world.set_resource(weft.Random(1234567))
    before = world.snapshot()
    assert [random.next(), random.next()] == [6457827717110365317, 3203168211198807973]
    world.restore(before)
    random = world.resource(weft.Random)
    assert random.next() == 6457827717110365317
    assert {random.between(1, 3) for _ in range(50)} == {1, 2, 3} == {random.below(3) + 1 for _ in range(50)}
    assert 1 < random.between(1.0, 2) < 2 and 0 <= random.uniform() < 1
    assert random.chance(1) and not random.chance(0)
    assert weft.Random.stream(1, 2, Entity(3)) == weft.Random.stream(1, 2, 3) != weft.Random.stream(1, 2, 4)
    with pytest.raises(ValueError, match="lower bound first"):
        random.between(2, 1)


def test_the_habits_of_dataclasses_work_or_are_refused():
    class Range(Struct):
        LIMIT = 9
        ends: Array[int, 2] = dataclasses.field(default_factory=lambda: [3, 1])

        def __post_init__(self):
            self.ends = sorted(self.ends)

    assert Range().ends == [1, 3]
    with pytest.raises(TypeError, match=r"Bare\.x needs an annotation"):

        class Bare(Struct):
            x = 0

    with pytest.raises(TypeError, match="__slots__"):

        class Watched(Struct):
            __slots__ = ("__weakref__",)


def test_an_optional_handle_reads_as_none(world):
    class Aim(Struct):
        target: Entity | None = None

    entity = world.spawn()
    world.spawn_many(2, weft.columns(Aim, target=[entity, None]))
    world.spawn_many(1, weft.columns(Aim, target=None))
    assert [aim.target for aim in world.query(Aim)] == [entity, None, None]


def test_a_subclass_of_random_draws():
    class Dice(weft.Random):
        sides: int = 6

    assert Dice(7).next() == weft.Random(7).next()
