"""The parameters through which systems read and send events. Each lasts for one call of its system."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from . import _core
from ._annotations import Bracketed

E = TypeVar("E")


class _Channel(Bracketed):
    __slots__ = ("_call", "_cls")

    _call: _core.Call
    _cls: type

    @classmethod
    def _of(cls, call: _core.Call, events: type) -> Any:
        channel = object.__new__(cls)
        channel._call, channel._cls = call, events
        return channel

    def __repr__(self) -> str:
        return f"{type(self).__name__}[{self._cls.__name__}]"


class _Reader(_Channel):
    __slots__ = ()

    def _start(self) -> _core.Events:
        return self._call.removed(self._cls) if isinstance(self, Removed) else self._call.events(self._cls)

    def _events(self) -> Iterator[Any]:
        # An event may have any `__eq__`, so `iter` with a sentinel would not do.
        reader = self._start()
        while (event := reader.next()) is not None:
            yield event

    @property
    def size(self) -> int:
        """How many are on offer in this run. So is `len(reader)`. It reads none of them."""
        return self._start().size()

    def clear(self) -> None:
        """Counts all of them as read, without a loop."""
        self._start().clear()

    @property
    def missed(self) -> int:
        """How many this system has lost since its last run, because more than the capacity were waiting."""
        return self._start().missed()

    def __len__(self) -> int:
        return self._start().size()


class EventReader(_Reader, Generic[E]):
    """Gives a system the events that it has not read yet, oldest first. Those that no loop reached come again.

    >>> def count(hits: weft.EventReader[Hit], score: weft.Res[Score]) -> None:
    ...     score.points += sum(hit.damage for hit in hits)
    """

    __slots__ = ()

    def __iter__(self) -> Iterator[E]:
        return self._events()


class Removed(_Reader, Generic[E]):
    """Gives a system the entities that have lost a tracked component. They may be dead, or have it again."""

    __slots__ = ()

    def __iter__(self) -> Iterator[_core.Entity]:
        return self._events()


class EventWriter(_Channel, Generic[E]):
    """Lets a system send events. Readers get them once the system has finished."""

    __slots__ = ()

    def send(self, event: E) -> None:
        """Sends a copy of a `Struct`, or any other object itself."""
        if type(event) is not self._cls:
            if isinstance(event, type):
                raise TypeError(f"Got the class {event.__name__} in place of a value. Write {event.__name__}(...).")
            raise TypeError(f"{self!r} cannot send {event!r}. Take an EventWriter for each class of event.")
        self._call.send(event)
