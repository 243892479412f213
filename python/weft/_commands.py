"""`Commands`, which queues the changes that cannot be made while a loop is running."""

import inspect
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING, Any, Union

from . import _core
from ._arguments import Handle, explained
from ._objects import Shared
from ._structs import Link

if TYPE_CHECKING:
    from ._world import World

Target = Union[Handle, "Pending"]


class Pending:
    """An entity that a queued spawn will make. Later commands of the same buffer take it in place of an `Entity`."""

    __slots__ = ("_native",)

    def __init__(self, native: _core.Pending) -> None:
        self._native = native

    def then(self, function: Callable[["World", _core.Entity], object]) -> "Pending":
        """Queues `function(world, entity)`, which gets the real handle."""
        self._native.then(require_callable(function))
        return self

    def __repr__(self) -> str:
        return "<Pending>"


def _native(target: Target) -> Any:
    return target._native if type(target) is Pending else target


def require_callable(function: Any) -> Any:
    if not callable(function):
        raise TypeError(f"Expected a function, but got {function!r}.")
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise TypeError(f"{function!r} would never run, since it is a generator or a coroutine.")
    return function


class Commands(Shared):
    """Changes to a world, queued for when no loop is running. Each method queues the `World` method of its name.

    A system or hook takes one as a parameter, which lasts for that call. Those of a system apply at the end of its
    stage. Elsewhere, `World.commands` makes one that applies at the end of a `with` block:

    >>> with world.commands() as commands:
    ...     for entity in world.query(weft.Entity, weft.With[Frozen]):
    ...         commands.despawn(entity)

    A command whose entity has died by then is skipped.
    """

    __slots__ = ("_native",)

    def __init__(self, native: _core.Queue) -> None:
        self._native = native

    def spawn(self, *components: object) -> Pending:
        """Queues a spawn. The handle is issued when it applies."""
        return Pending(self._native.spawn(components))

    def despawn(self, entity: Target) -> None:
        """Queues the end of the entity."""
        self._native.despawn(_native(entity))

    def set(self, entity: Target, *components: object) -> None:
        """Queues the adding or replacing of components."""
        self._native.set(_native(entity), components)

    def remove(self, entity: Target, cls: type, *others: type) -> None:
        """Queues the removal of those of the components that the entity has."""
        for each in (cls, *others):
            self._native.remove(_native(entity), each)

    def switch_off(self, entity: Target, cls: type) -> None:
        """Queues switching a component off."""
        self._native.switch(_native(entity), cls, False)

    def switch_on(self, entity: Target, cls: type) -> None:
        """Queues switching a component on."""
        self._native.switch(_native(entity), cls, True)

    def link(self, source: Target, target: Target, kind: type[Link] | Link) -> None:
        """Queues a link. It is skipped if either end has died."""
        self._native.link(_native(source), _native(target), kind)

    def unlink(self, source: Target, target: Target | type[Link], kind: type[Link] | None = None) -> None:
        """Queues `unlink(source, target, kind)`, or `unlink(source, kind)` for all the source's links."""
        if isinstance(target, type):
            self._native.unlink_all(_native(source), target)
        else:
            self._native.unlink(_native(source), _native(target), kind)

    def send(self, event: object) -> None:
        """Queues an event."""
        self._native.send(event)

    def call(self, function: Callable[["World"], object]) -> None:
        """Queues `function(world)`, which may change the world directly."""
        self._native.call(require_callable(function))

    @explained
    def switch_scene(self, name: str) -> None:
        """Queues `App.switch_scene`, for a world that is a scene of an app."""
        self._native.switch_scene(name)

    def quit(self) -> None:
        """Queues `App.quit`, for a world that is a scene of an app."""
        self._native.quit()

    def apply(self) -> int:
        """Applies and empties a buffer from `World.commands`, and returns how many commands were skipped."""
        return self._native.apply()

    def clear(self) -> None:
        """Drops the commands without applying them."""
        self._native.clear()

    @property
    def size(self) -> int:
        """How many commands are queued."""
        return self._native.size()

    def __enter__(self) -> "Commands":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if kind is None:
            self.apply()
        else:
            self.clear()

    def __repr__(self) -> str:
        try:
            return f"<Commands: {self.size} queued>"
        except ReferenceError:
            return "<Commands that have expired>"
