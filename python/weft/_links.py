"""`Links`, the parameter through which a system follows one kind of link."""

from typing import Generic, TypeVar

from . import _core
from ._annotations import Bracketed
from ._arguments import Handle
from ._structs import Link

Kind = TypeVar("Kind", bound=Link)


class Links(Bracketed, Generic[Kind]):
    """Gives a system the links of one kind. Each method is that of `World`, without the kind.

    >>> def count_children(entity: weft.Entity, tree: weft.Links[weft.ChildOf]) -> None:
    ...     print(len(tree.sources(entity)))
    """

    __slots__ = ("_kind", "_world")

    _world: _core.World
    _kind: type[Kind]

    @classmethod
    def _of(cls, world: _core.World, kind: type[Kind]) -> "Links[Kind]":
        links = object.__new__(cls)
        links._world, links._kind = world, kind
        return links

    def target(self, source: Handle) -> _core.Entity:
        """What the entity is linked to, or the null handle."""
        return self._world._target(source, self._kind)

    def targets(self, source: Handle) -> list[_core.Entity]:
        """All that the entity is linked to, in order of linking."""
        return self._world._targets(source, self._kind)

    def sources(self, target: Handle) -> list[_core.Entity]:
        """What is linked to the entity, in order of linking."""
        return self._world._sources(target, self._kind)

    def linked(self, source: Handle, target: Handle) -> bool:
        """Whether both are alive, and `source` is linked to `target`."""
        return self._world._linked(source, target, self._kind)

    def link_data(self, source: Handle, target: Handle) -> Kind | None:
        """The link's value, or None if there is no such link."""
        return self._world._link_data(source, target, self._kind)

    def __repr__(self) -> str:
        return f"Links[{self._kind.__name__}]"
