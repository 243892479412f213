"""Components that are ordinary Python objects. Their classes need no registering, unless they have traits."""

import copy
from collections.abc import Callable
from typing import Any, TypeVar

from . import _core
from ._annotations import Bracketed, is_class
from ._errors import Error

Class = TypeVar("Class", bound=type)

_declared: dict[type, dict[str, bool]] = {}
# Marks the memo of a deep copy as Weft's. No object has this id.
_SNAPSHOT = 0


def traits(
    *, sparse: bool = False, tracked: bool = False, transient: bool = False, switchable: bool = False
) -> Callable[[Class], Class]:
    """Gives traits to a class of object components, and to its subclasses. A `Struct` takes them as keywords.

    >>> @weft.traits(transient=True)  # Left out of snapshots, hashes and saves.
    ... class Sprite:
    ...     pass
    """
    chosen = {"sparse": sparse, "tracked": tracked, "transient": transient, "switchable": switchable}

    def declare(cls: Class) -> Class:
        if issubclass(cls, _core.Record):
            raise TypeError(f"A Struct takes traits as keywords: class {cls.__name__}(weft.Struct, tracked=True).")
        if _core.is_defined(cls):
            raise Error(f"{cls.__name__} has been used already, so its traits are fixed. Give them before that.")
        _declared[cls] = chosen
        return cls

    return declare


class NoComponent:
    """A base for what is easily mistaken for a component."""

    _refusal: str


def define_class(cls: Any) -> None:
    """Makes the native type of a class that Weft meets for the first time."""
    if not is_class(cls):
        raise TypeError(f"Expected a class, but got {cls!r}.")
    if cls in (type(None), _core.Entity) or issubclass(cls, _core.Record | Bracketed):
        raise TypeError(f"{'None' if cls is type(None) else cls.__name__} cannot be a component.")
    if issubclass(cls, NoComponent):
        raise TypeError(cls._refusal)
    if cls is _core.Prefab:
        raise TypeError(
            "A Prefab is no component. Spawn it with weft.instantiate(world, prefab), which a system can queue with "
            "commands.call(). To keep one in a world, put it in a class of your own."
        )
    _core.define_object(cls, next((_declared[base] for base in cls.__mro__ if base in _declared), {}))


def copy_component(value: object, memo: dict[int, Any] | None) -> object:
    memo = {} if memo is None else memo
    memo[_SNAPSHOT] = True
    try:
        return copy.deepcopy(value, memo)
    except TypeError as error:
        name = type(value).__name__
        raise TypeError(
            f"Cannot copy a {name}: {error}. Give {name} a __deepcopy__, which may return self if a rewind need not "
            "undo its changes. Or keep it out of snapshots with @weft.traits(transient=True)."
        ) from error


def is_for_weft(memo: dict[int, Any]) -> bool:
    """Whether a deep copy is that of a component, as for a snapshot."""
    return _SNAPSHOT in memo


class Shared:
    """A base for what a component may refer to, but a snapshot must not copy: a world and its machinery."""

    __slots__ = ("__weakref__",)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        # Outside a snapshot, handing back the original would pass for a copy.
        if not is_for_weft(memo):
            self.__reduce__()
        return self

    def __reduce__(self) -> Any:
        raise TypeError(f"A {type(self).__name__} cannot be copied or pickled. A world has snapshot() and saves.")
