"""Saving, loading, hashing and comparing a world's whole state. Whatever only reads also takes a snapshot."""

import dataclasses
import errno
import os
import tempfile
from typing import NamedTuple

from . import _core
from ._arguments import explained
from ._schema import Schema
from ._snapshots import Snapshot
from ._world import World

Path = str | os.PathLike[str]


@dataclasses.dataclass(frozen=True, kw_only=True)
class LoadLimits:
    """How much a file may ask for. One that asks for more is refused, with the name of the limit."""

    max_bytes: int = _core.default_limits[0]
    max_memory: int = _core.default_limits[1]
    max_depth: int = _core.default_limits[2]
    max_entities: int = _core.default_limits[3]
    max_prefab_entities: int = _core.default_limits[4]
    max_unlisted_slots: int = _core.default_limits[5]


USUAL_LIMITS = LoadLimits()


class LoadOptions(NamedTuple):
    limits: LoadLimits
    unknown: list[str] | None


def readable(path: Path) -> Path:
    """Raises the `OSError` that Python's own functions would for a file that cannot be opened."""
    with open(path, "rb"):
        return path


def encoded(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else bytes(memoryview(text))


@explained
def to_json(state: World | Snapshot, schema: Schema) -> str:
    """The state as readable JSON."""
    return _core.to_json(state, schema._native)


@explained
def to_binary(state: World | Snapshot, schema: Schema) -> bytes:
    """The state in the compact binary format."""
    return _core.to_binary(state, schema._native)


@explained
def save_file(state: World | Snapshot, schema: Schema, path: Path) -> None:
    """Writes JSON if the path ends in `.json`, and the binary format otherwise.

    A failure is an `OSError`. After one, or after a crash, the path holds a whole save: the previous one or this one.
    """
    try:
        _core.save_file(state, schema._native, path)
    except OSError as error:
        raise _precise(error, path) from None


def _precise(error: OSError, path: Path) -> OSError:
    """The subclass that `open` would raise, if the path is why a save failed. The native error has only a message."""
    if os.path.isdir(path):
        return OSError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    try:
        tempfile.TemporaryFile(dir=os.path.dirname(path) or os.curdir).close()
    except OSError as cause:
        return OSError(cause.errno, cause.strerror, os.fspath(path))
    return error


@explained
def from_json(
    world: World,
    schema: Schema,
    text: str | bytes,
    *,
    limits: LoadLimits = USUAL_LIMITS,
    unknown: list[str] | None = None,
) -> None:
    """Replaces all of the world's state with a save's, or raises `ValueError` and changes nothing.

    A class or field that the schema lacks is such an error, unless `unknown` is a list. It is then left out, and the
    list gains a message about it. All proxies expire.
    """
    _core.from_json(world, schema._native, encoded(text), LoadOptions(limits, unknown))


@explained
def from_binary(
    world: World, schema: Schema, data: bytes, *, limits: LoadLimits = USUAL_LIMITS, unknown: list[str] | None = None
) -> None:
    """As `from_json`, for what `to_binary` returned."""
    _core.from_binary(world, schema._native, encoded(data), LoadOptions(limits, unknown))


@explained
def load_file(
    world: World, schema: Schema, path: Path, *, limits: LoadLimits = USUAL_LIMITS, unknown: list[str] | None = None
) -> None:
    """As `from_json`, for a file in either format."""
    _core.load_file(world, schema._native, readable(path), LoadOptions(limits, unknown))


@explained
def hash(state: World | Snapshot, schema: Schema) -> int:
    """A hash of the state, values and order both. Equal states give the same one on every platform, and in C++."""
    return _core.hash(state, schema._native)


@explained
def hash_by_type(state: World | Snapshot, schema: Schema) -> dict[str, int]:
    """The parts that `hash` is made from, so that two machines can tell where they differ."""
    return _core.hash_by_type(state, schema._native)


@dataclasses.dataclass(frozen=True)
class Difference:
    """One place where two states differ. `left` and `right` are JSON, or "nothing"."""

    entity: _core.Entity
    type: str
    field: str
    left: str
    right: str


@explained
def diff(left: World | Snapshot, right: World | Snapshot, schema: Schema, most: int = 100) -> list[Difference]:
    """The first differences between two states. There are none exactly when they are equal, bit for bit."""
    return [Difference(*row) for row in _core.diff(left, right, schema._native, most)]
