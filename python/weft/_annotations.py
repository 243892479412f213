"""Reads annotations, whether they are objects or, under `from __future__ import annotations`, text.

`Read`, `Res` and `Local` only mark the class inside them, so a type checker sees that class.
"""

import sys
import types
import typing
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Bracketed:
    """A base for what is written in an annotation, with square brackets, and is never made by a program."""

    __slots__ = ()

    def __init__(self, *arguments: object, **keywords: object) -> None:
        name = type(self).__name__
        raise TypeError(f"{name} is for annotations and queries, and takes square brackets: write {name}[...].")


class _Mark(Bracketed):
    __slots__ = ()

    def __class_getitem__(cls, marked: Any) -> Any:
        if isinstance(marked, tuple):
            raise TypeError(f"{cls.__name__}[...] takes one class. Write it for each.")
        return Annotated[marked, f"weft.{cls.__name__}"]


if TYPE_CHECKING:
    Read = Annotated[T, "weft.Read"]
    Res = Annotated[T, "weft.Res"]
    Local = Annotated[T, "weft.Local"]

else:

    class Read(_Mark):
        """`Read[Health]` gives a value that cannot be written to, and leaves no change mark."""

    class Res(_Mark):
        """`Res[Score]` gives a system a resource. `Res[Read[Score]]` only reads. `Res[Score] | None` may be absent."""

    class Local(_Mark):
        """`Local[Timer]` gives a system a value of its own, which starts as `Timer()` and is kept in the world."""


# Python 3.10 has no way to declare a class that takes any number of arguments in brackets. Type checkers have.
if TYPE_CHECKING:
    from typing_extensions import TypeVarTuple
    from typing_extensions import Unpack as Unpack

    Ts = TypeVarTuple("Ts")

    class Variadic(Bracketed, Generic[Unpack[Ts]]): ...

else:

    class Variadic(Bracketed):
        __slots__ = ()
        __class_getitem__ = classmethod(types.GenericAlias)

    Ts, Unpack = Any, Variadic


class Unwrapped(NamedTuple):
    """An annotation without its marks."""

    core: Any
    marks: tuple[object, ...] = ()
    optional: bool = False

    @property
    def origin(self) -> Any:
        """`Query` for `Query[Position]`, and otherwise the class itself."""
        return typing.get_origin(self.core) or self.core

    @property
    def arguments(self) -> tuple[Any, ...]:
        return typing.get_args(self.core)

    def has(self, mark: str) -> bool:
        return f"weft.{mark}" in self.marks


def unwrap(annotation: Any) -> Unwrapped:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        inner = unwrap(arguments[0])
        return inner._replace(marks=(*inner.marks, *arguments[1:]))
    if origin in (typing.Union, types.UnionType) and len(arguments) == 2 and type(None) in arguments:
        return unwrap(arguments[arguments[0] is type(None)])._replace(optional=True)
    if type(annotation) is type and annotation.__base__ is _Mark:
        raise TypeError(f"{annotation.__name__} needs a class in brackets, as in {annotation.__name__}[Score].")
    return Unwrapped(annotation)


def read_target(annotation: Any) -> type:
    """The class in `Read[cls]`."""
    found = unwrap(annotation)
    if not found.has("Read") or found.optional or not is_class(found.core):
        raise TypeError(f"Expected a class, but got {annotation!r}.")
    return typing.cast(type, found.core)


def is_class(annotation: Any) -> bool:
    # In Python 3.10, `list[int]` passes for a class.
    return isinstance(annotation, type) and typing.get_origin(annotation) is None


def show(annotation: Any) -> str:
    """The annotation as it would be written."""
    found = unwrap(annotation)
    text = getattr(found.origin, "__name__", None) or repr(found.core)
    if found.arguments:
        text += f"[{', '.join(map(show, found.arguments))}]"
    for mark in ("Read", "Res", "Local"):
        text = f"{mark}[{text}]" if found.has(mark) else text
    return f"{text} | None" if found.optional else text


def enclosing_names(qualified_name: str, module: Mapping[str, Any]) -> dict[str, Any]:
    """The classes and aliases that the callers have as local variables, for something defined in a function."""
    names: dict[str, Any] = {}
    frame: types.FrameType | None = sys._getframe()
    scopes = qualified_name.split(".")[:-1]
    while frame is not None:
        if frame.f_globals is module and frame.f_code.co_name in scopes:
            local = frame.f_locals.items()
            names = {name: value for name, value in local if _names_a_type(value)} | names
        frame = frame.f_back
    return names


def _names_a_type(value: object) -> bool:
    # An int may be the length of an array.
    return isinstance(value, type | types.ModuleType | int) or typing.get_origin(value) is not None


def evaluate(annotation: Any, module: dict[str, Any], local: Mapping[str, Any]) -> Any:
    """The annotation with all text in it evaluated."""
    holder = types.SimpleNamespace(__annotations__={"only": annotation})
    return typing.get_type_hints(holder, module, dict(local), include_extras=True)["only"]
