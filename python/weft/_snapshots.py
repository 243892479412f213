"""Copies of a world's state in memory."""

from . import _core
from ._arguments import explained_methods
from ._objects import Shared


class Snapshot(_core.Snapshot):
    """A world's state, from `World.snapshot`. It may outlive its world, and be restored into any, any number of times.

    >>> before = world.snapshot()
    >>> world.clear()
    >>> world.restore(before)
    """

    __slots__ = ("__weakref__",)

    # A native class can have no second base.
    __deepcopy__, __reduce__ = Shared.__deepcopy__, Shared.__reduce__

    @property
    def empty(self) -> bool:
        """Whether it holds no state."""
        return self._empty()

    @property
    def bytes(self) -> int:
        """The memory that its buffers take, without its copies of Python objects."""
        return self._bytes()

    def __repr__(self) -> str:
        return "<Snapshot, empty>" if self.empty else f"<Snapshot of {self.bytes} bytes>"


@explained_methods
class History(Shared):
    """Snapshots by tick, within a budget of bytes. The oldest make way, but the newest always stays.

    >>> history = weft.History()
    >>> history.record(world, 1)
    >>> history.restore(world, 1)
    True

    The budget does not count copies of Python objects, so with those, call `forget_before` as well.
    """

    __slots__ = ("_native",)

    def __init__(self, budget: int = _core.default_budget) -> None:
        self._native = _core.History(budget)

    def record(self, world: _core.World, tick: int) -> None:
        """Keeps the world's state under the tick, in place of the snapshots of that tick and all later ones."""
        self._native.record(world, tick)

    def restore(self, world: _core.World, tick: int) -> bool:
        """Restores the snapshot of the tick, or returns False if there is none. Later ones stay until `record`."""
        return tick >= 0 and self._native.restore(world, tick)

    def latest_at(self, tick: int) -> int | None:
        """The latest tick with a snapshot that is not after this one."""
        return self._native.latest_at(tick) if tick >= 0 else None

    @property
    def oldest(self) -> int | None:
        """The first tick with a snapshot."""
        return self._native.oldest()

    @property
    def newest(self) -> int | None:
        """The last tick with a snapshot."""
        return self._native.newest()

    def forget_before(self, tick: int) -> None:
        """Drops the snapshots before the tick."""
        self._native.forget_before(max(tick, 0))

    def clear(self) -> None:
        """Drops every snapshot, and frees the memory."""
        self._native.clear()

    @property
    def size(self) -> int:
        """How many snapshots there are. So is `len(history)`."""
        return self._native.size()

    @property
    def bytes(self) -> int:
        """The memory that they take."""
        return self._native.bytes()

    def __len__(self) -> int:
        return self._native.size()

    def __repr__(self) -> str:
        return f"<History of ticks {self.oldest} to {self.newest}>" if self.size else "<History, empty>"
