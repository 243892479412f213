"""Turns the annotation of a `Struct`'s field into a description that the native half, NumPy and numba all use."""

import dataclasses
import enum
import typing
from typing import Annotated, Any

import numpy as np

from . import _core
from ._annotations import is_class, show, unwrap
from ._arrays import Array

i8 = Annotated[int, "weft.i8"]
i16 = Annotated[int, "weft.i16"]
i32 = Annotated[int, "weft.i32"]
i64 = Annotated[int, "weft.i64"]
u8 = Annotated[int, "weft.u8"]
u16 = Annotated[int, "weft.u16"]
u32 = Annotated[int, "weft.u32"]
u64 = Annotated[int, "weft.u64"]
f32 = Annotated[float, "weft.f32"]
f64 = Annotated[float, "weft.f64"]

_NUMBERS: dict[str, type] = {
    **{"bool": np.bool_, "f32": np.float32, "f64": np.float64},
    **{"i8": np.int8, "i16": np.int16, "i32": np.int32, "i64": np.int64},
    **{"u8": np.uint8, "u16": np.uint16, "u32": np.uint32, "u64": np.uint64},
}
_STORAGE = {**_NUMBERS, "entity": np.uint64, "enum": np.int32}
_BY_CLASS = {bool: "bool", int: "i64", float: "f64", _core.Entity: "entity"} | {
    cls: scalar for scalar, cls in _NUMBERS.items()
}


class Members(dict[int, enum.Enum]):
    """An enum's members by the number that is stored: its value if all are whole numbers, or else its position."""

    def __init__(self, cls: type[enum.Enum]) -> None:
        named = list(dict.fromkeys(cls.__members__.values()))
        self.cls = cls
        self.by_value = all(type(member.value) is int for member in named)
        super().__init__(((member.value, member) for member in named) if self.by_value else enumerate(named))
        if not all(-(2**31) <= number < 2**31 for number in self):
            raise TypeError(f"the values of {cls.__name__} do not fit a signed 32-bit integer.")

    def __missing__(self, number: int) -> enum.Enum:
        if not issubclass(self.cls, enum.Flag):
            raise ValueError(f"{number} is not the number of a {self.cls.__name__}.")
        return self.cls(number)


class Numbers(dict[enum.Enum, int]):
    """The reverse of `Members`."""

    def __init__(self, members: Members, label: str) -> None:
        super().__init__((member, number) for number, member in members.items())
        self.cls, self.label = members.cls, label

    def __missing__(self, value: object) -> int:
        if not isinstance(value, self.cls):
            raise TypeError(f"{self.label} takes a {self.cls.__name__}, but got {value!r}.")
        return int(value.value)


@dataclasses.dataclass(frozen=True)
class Field:
    name: str
    label: str
    """As in `Position.x`."""
    scalar: str
    cls: Any
    length: int
    """Zero unless it is an array."""
    default: object
    members: Any = None
    numbers: Any = None
    optional: bool = False
    """Whether the null handle reads as None."""

    @property
    def required(self) -> bool:
        return self.default is dataclasses.MISSING

    @property
    def element(self) -> np.dtype[Any]:
        return layout_of(self.cls).dtype if self.scalar == "struct" else np.dtype(_STORAGE[self.scalar])

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype((self.element, (self.length,))) if self.length else self.element


@dataclasses.dataclass(frozen=True)
class Layout:
    fields: dict[str, Field]
    offsets: dict[str, int]
    dtype: np.dtype[Any]
    traits: dict[str, bool]


layouts: dict[type, Layout] = {}


def layout_of(cls: type) -> Layout:
    return layouts[cls]


def field_for(owner: str, name: str, annotation: Any, default: object) -> Field:
    found, length = unwrap(annotation), 0
    if found.origin is Array:
        length = _length_in(found.arguments)
        found = unwrap(found.arguments[0])
    cls, label = found.core, f"{owner}.{name}"
    if is_class(cls) and (not found.optional or cls is _core.Entity):
        if cls in _BY_CLASS:
            scalar = next((scalar for scalar in _NUMBERS if found.has(scalar)), _BY_CLASS[cls])
            return Field(name, label, scalar, cls, length, default, optional=found.optional)
        if issubclass(cls, enum.Enum):
            members = Members(cls)
            return Field(name, label, "enum", cls, length, default, members, Numbers(members, label))
        if cls in layouts and layouts[cls].fields:
            return Field(name, label, "struct", cls, length, default)
    raise TypeError(
        f"a Struct cannot hold {show(annotation)}. It holds numbers, bool, enums, Entity, Structs that have fields, "
        "and an Array of one of those. Put anything else in a component of an ordinary class."
    )


def _length_in(arguments: tuple[Any, ...]) -> int:
    length = arguments[1] if len(arguments) == 2 else None
    if typing.get_origin(length) is typing.Literal:
        length = typing.get_args(length)[0]
    if type(length) is not int or not 1 <= length <= _core.max_size:
        raise TypeError(f"an Array needs a type and a length from 1 to {_core.max_size:,}, as in Array[float, 3].")
    return length
