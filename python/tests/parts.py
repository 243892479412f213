"""The classes that several tests share."""

import dataclasses
import enum
import subprocess
import sys
import textwrap

import weft


class Position(weft.Struct):
    x: float = 0
    y: float = 0


class Velocity(weft.Struct):
    x: float = 0
    y: float = 0


class Health(weft.Struct, tracked=True):
    points: int


class Frozen(weft.Struct):
    pass


class Shield(weft.Struct, switchable=True, sparse=True):
    strength: weft.f32 = 1


class Mood(enum.Enum):
    calm = 0
    angry = 5


class Unit(weft.Struct):
    awake: bool = True
    level: weft.u8 = 1
    gold: int = 0
    speed: weft.f32 = 0
    mood: Mood = Mood.calm
    friend_of: weft.Entity = weft.Entity()
    slots: weft.Array[weft.i16, 3] = (0, 0, 0)
    home: Position = Position()


class Owes(weft.Link, many=True):
    amount: int = 0


@dataclasses.dataclass
class Bag:
    items: list = dataclasses.field(default_factory=list)


def make_schema():
    schema = weft.Schema()
    for cls in (Position, Velocity, Health, Frozen, Shield, Unit):
        schema.component(cls, cls.__name__.lower())
    schema.link(Owes, "owes")
    return schema


def run_program(text):
    """Runs it in an interpreter of its own, which must end cleanly, and returns what it printed."""
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(text)], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout
