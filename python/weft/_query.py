"""`Query`, and its three ways to read: by row, by chunk, and whole."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._annotations import Ts, Unpack, Variadic, show
from ._arguments import Handle
from ._columns import columns_class, records_of
from ._fields import layout_of, layouts
from ._objects import Shared
from ._stock import Name
from ._structs import Link
from ._terms import Spec, Term


class Query(Variadic[Unpack[Ts]], Shared):
    """The entities that match some terms. Get one from `World.query`, or as a parameter of a system.

    >>> def bury(units: weft.Query[weft.Entity, weft.Read[Health]], commands: weft.Commands) -> None:
    ...     for entity, health in units:
    ...         if health.points <= 0:
    ...             commands.despawn(entity)

    A row has a value for each term that is not a filter, and is that value alone if there is just one. While a loop
    runs, structural changes are errors, so queue them with `Commands`. A query stays up to date.
    """

    __slots__ = ("_native", "_spec")

    _native: _core.Query
    _spec: Spec

    def __iter__(self) -> Iterator[Any]:
        return self._native.rows()

    def chunks(self) -> Iterator[Any]:
        """Loops over the matches a stretch at a time, which is how NumPy is fast.

        A `Struct` comes as `Columns`, `Entity` as an array of handles, and objects as a list. An optional term
        that is absent is None, and `Via` and `Inherited` give the one value that the chunk shares.
        """
        wrappers, loop = _wrappers_for(self._spec), self._native.chunks()
        while chunk := loop.next():
            size, parts = chunk
            for index, wrap in wrappers:
                if parts[index] is not None:
                    parts[index] = wrap(size, parts[index])
            yield parts[0] if len(parts) == 1 else tuple(parts)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Copies all matches into flat arrays, which `pandas.DataFrame` takes as they are.

        >>> list(world.query(weft.Entity, weft.Read[Position]).arrays())
        ['entity', 'Position.x', 'Position.y']

        An optional term gives masked arrays, and an enum its numbers. Like any loop, it marks tracked components that
        are not `Read`.
        """
        terms = self._spec.handed_out
        pieces = [[_copy_of(term, None, 0)] for term in terms]
        absent: list[list[NDArray[np.bool_]]] = [[np.zeros(0, bool)] for _ in terms]
        loop = self._native.chunks()
        while chunk := loop.next():
            size, parts = chunk
            for index, part in enumerate(parts):
                pieces[index].append(_copy_of(terms[index], part, size))
                absent[index].append(np.full(size, part is None))
        arrays: dict[str, NDArray[Any]] = {}
        for term, values, mask in zip(terms, pieces, absent, strict=True):
            name = "entity" if term.cls is None else term.cls.__name__
            for key, column in _flattened(
                f"{term.link.__name__}.{name}" if term.link else name, np.concatenate(values)
            ):
                arrays[key] = np.ma.array(column, mask=np.concatenate(mask)) if "optional" in term.use else column
        return arrays

    def try_get(self, entity: Handle) -> Any:
        """The entity's row, or None if it is dead or does not match."""
        row = self._native.try_get(entity)
        return None if row is None else row[0] if len(row) == 1 else tuple(row)

    def single(self) -> Any:
        """The row of the only match. None or several is a `ValueError`."""
        if (count := self._native.count()) != 1:
            raise ValueError(f"single() needs exactly one match, but {self!r} has {count}.")
        return next(iter(self))

    def try_single(self) -> Any:
        """The row of the only match, or None if there are none or several."""
        return next(iter(self)) if self._native.count() == 1 else None

    def contains(self, entity: Handle) -> bool:
        """Whether the entity matches. So is `entity in query`."""
        return self._native.contains(entity)

    @property
    def count(self) -> int:
        """The number of matches. So is `len(query)`."""
        return self._native.count()

    @property
    def empty(self) -> bool:
        """Whether nothing matches."""
        return self._native.empty()

    def linked_to(self, target: Handle, kind: type[Link]) -> "Query[Unpack[Ts]]":
        """Those matches that are sources of the target, in order of linking."""
        return query_for(self._native.linked_to(target, kind), self._spec)

    __contains__ = contains

    def __len__(self) -> int:
        return self._native.count()

    def __bool__(self) -> bool:
        return not self._native.empty()

    def __repr__(self) -> str:
        return f"Query[{', '.join(map(show, self._spec.written))}]"


def query_for(native: _core.Query, spec: Spec) -> "Query[Unpack[tuple[Any, ...]]]":
    query = object.__new__(Query)
    query._native, query._spec = native, spec
    return query


@functools.lru_cache(maxsize=1024)
def _wrappers_for(spec: Spec) -> list[tuple[int, Callable[[int, Any], Any]]]:
    """For each term whose part of a chunk is raw memory, its index and what gives that memory a type."""
    wrappers: list[tuple[int, Callable[[int, Any], Any]]] = []
    for index, term in enumerate(spec.handed_out):
        if term.cls is None:
            wrappers.append((index, lambda size, handles: np.frombuffer(handles, np.uint64)))
        elif term.cls in layouts and term.link is None:
            strides = (layout_of(term.cls).dtype.itemsize,)
            wrappers.append((index, functools.partial(columns_class(term.cls), strides, 0)))
    return wrappers


def _copy_of(term: Term, part: Any, size: int) -> NDArray[Any]:
    """One chunk's values for the term. Those that are absent are zeros or None."""
    if term.cls is None:
        return np.frombuffer(part or b"", np.uint64)
    if term.cls not in layouts:
        objects = part if part is not None and term.link is None else [part] * size
        return np.fromiter((value.value if type(value) is Name else value for value in objects), object, size)
    dtype = layout_of(term.cls).dtype
    if not dtype.names:
        return np.full(size, part is not None)
    if part is None:
        return np.zeros(size, dtype)
    return records_of(part, size) if term.link else np.frombuffer(part.lend(), dtype).copy()


def _flattened(name: str, array: NDArray[Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    if array.ndim > 1:
        for index in range(array.shape[1]):
            yield from _flattened(f"{name}[{index}]", array[:, index])
    elif array.dtype.names:
        for field in array.dtype.names:
            yield from _flattened(f"{name}.{field}", array[field])
    else:
        yield name, np.ascontiguousarray(array)
