"""The classes that stand for Weft's own C++ types, and so have the same fields."""

import dataclasses
import operator
from typing import Any, overload

from . import _core
from ._arguments import Handle, explained
from ._fields import f32, u64
from ._structs import Link, Struct

_NO_SEED: Any = dataclasses.MISSING


@dataclasses.dataclass(frozen=True)
class Name:
    """A component that lets `World.find` find its entity. Names need not be unique."""

    # With the decorator's own slots, assigning an unknown attribute would be a TypeError.
    __slots__ = ("value",)

    value: str

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.value,)

    def __post_init__(self) -> None:
        if not isinstance(self.value, str):
            raise TypeError(f"A Name takes a str, but got {type(self.value).__name__}.")


_core.define_name(Name)


class Disabled(Struct):
    """A tag that hides its entity from queries without `IncludeDisabled`."""


class ChildOf(Link):
    """The link from a child to its parent. Children die with their parent, and a cycle is an error."""


class Time(Struct):
    """The clock of the running stage. Fixed stages, frame stages and presentation each have their own."""

    delta: f32 = 0
    """The seconds that this step or frame covers."""
    fraction: f32 = 0
    """In presentation, how far the moment shown lies between the last two fixed steps, from 0 to 1."""
    elapsed: float = 0
    """The sum of all deltas, this one included."""
    tick: u64 = 0
    """The number of this step or frame. The first is 1."""


class Random(Struct):
    """A small generator that gives the same numbers on every platform, in kernels and in C++. Not for secrets.

    Keep one in a resource, a component or a `Local`, and it rewinds with the world.

    >>> weft.Random(7).between(1, 6)
    5

    For whole arrays, seed NumPy from it: `numpy.random.default_rng(random.next())`.
    """

    state: u64 = 0
    """The seed at first, and then all that the generator remembers."""

    def __init__(self, seed: int = _NO_SEED, *others: Any, **fields: Any) -> None:
        # The field is called `state`, as in C++ and in files. A subclass may have more.
        _core.Record.__init__(self, *(() if seed is _NO_SEED else (seed,)), *others, **fields)

    @staticmethod
    @explained
    def stream(seed: int, tick: int, key: Handle = 0) -> "Random":
        """A generator of its own for each seed, tick and key, which is usually an entity. It works in kernels too."""
        random = _core.Record.__new__(Random)
        random.state = _core.stream_state(seed, tick, 0 if key is None else operator.index(key))
        return random

    def next(self) -> int:
        """64 random bits."""
        return _core.draw_bits(self)

    def below(self, count: int) -> int:
        """An integer from 0 to `count - 1`, without bias."""
        if count < 1:
            raise ValueError("Random.below() needs a count of at least 1.")
        return _core.draw_integer(self, 0, operator.index(count) - 1)

    @overload
    def between(self, low: int, high: int) -> int: ...
    @overload
    def between(self, low: float, high: float) -> float: ...
    def between(self, low: float, high: float) -> float:
        """A number from `low` to `high`. For two integers it is one too, with both ends included. Else it is an f32."""
        if low > high:
            raise ValueError("Random.between() needs the lower bound first.")
        if hasattr(low, "__index__") and hasattr(high, "__index__"):
            return _core.draw_integer(self, int(low), int(high))
        return _core.draw_real(self, low, high)

    def uniform(self) -> float:
        """A number from 0 up to, but not including, 1. It has 24 random bits."""
        return _core.draw_uniform(self)

    def chance(self, probability: float) -> bool:
        """True with the given probability."""
        return bool(_core.draw_chance(self, probability))
