"""Prefabs: groups of entities that come from a JSON file, a world or a save, and can be spawned many times."""

from collections.abc import Iterable

from . import _core
from ._arguments import Handle, explained, explained_methods
from ._core import Instance, Prefab
from ._objects import Shared
from ._saves import USUAL_LIMITS, LoadLimits, LoadOptions, Path, encoded, readable
from ._schema import Schema
from ._world import World


@explained_methods
class Prefabs(Shared):
    """Prefabs by name, read from JSON. It keeps a copy of the schema.

    >>> prefabs = weft.Prefabs(schema)
    >>> prefabs.parse('{"orc": {"components": {"health": {"points": 30}}}}')
    >>> orc = weft.instantiate(world, prefabs.get("orc"), Position(4, 2)).root
    """

    __slots__ = ("_native",)

    def __init__(self, schema: Schema) -> None:
        self._native = _core.Prefabs(schema._native)

    def parse(self, text: str | bytes, *, limits: LoadLimits = USUAL_LIMITS, unknown: list[str] | None = None) -> None:
        """Adds all the prefabs in the text, or raises `ValueError` and adds none. The options are `from_json`'s."""
        self._native.parse(encoded(text), LoadOptions(limits, unknown))

    def load(self, path: Path, *, limits: LoadLimits = USUAL_LIMITS, unknown: list[str] | None = None) -> None:
        """As `parse`, for a file."""
        self._native.load(readable(path), LoadOptions(limits, unknown))

    def get(self, name: str) -> Prefab:
        """The prefab of that name. It is a `KeyError` if there is none."""
        if (prefab := self.try_get(name)) is None:
            raise KeyError(f"There is no prefab {name!r}. There are: {', '.join(self.names()) or 'none'}.")
        return prefab

    def try_get(self, name: str) -> Prefab | None:
        """The prefab of that name, or None."""
        return self._native.try_get(name)

    def names(self) -> list[str]:
        """Every name, sorted."""
        return self._native.names()

    def __repr__(self) -> str:
        return f"<Prefabs: {', '.join(self.names()) or 'none'}>"


@explained
def make_prefab(world: World, schema: Schema, entities: Iterable[Handle] | None = None) -> Prefab:
    """A prefab of these entities and their descendants through `ChildOf`, or of all the world's."""
    if entities is None:
        return _core.make_prefab(world, schema._native)
    return _core.make_prefab(world, schema._native, list(entities))


@explained
def load_as_prefab(
    schema: Schema, path: Path, *, limits: LoadLimits = USUAL_LIMITS, unknown: list[str] | None = None
) -> Prefab:
    """A prefab of all the entities in a save of either format."""
    return _core.load_as_prefab(schema._native, readable(path), LoadOptions(limits, unknown))


@explained
def instantiate(world: World, prefab: Prefab, *overrides: object) -> Instance:
    """Spawns all of the prefab's entities, or none. Each override replaces or adds a component of the root.

    It is a structural change, so a system queues it: `commands.call(lambda world: instantiate(world, prefab))`.
    """
    return _core.instantiate(world, prefab, overrides)
