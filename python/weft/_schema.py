"""`Schema`, which gives classes the names that files and hashes know them by."""

from collections.abc import Callable
from typing import Any

from . import _core
from ._arguments import explained_methods
from ._commands import require_callable
from ._objects import Shared
from ._structs import Link, Struct


@explained_methods
class Schema(Shared):
    """Lists the `Struct` classes that make up a game's state. It starts with the stock ones.

    >>> schema = weft.Schema()
    >>> _ = schema.component(Position, "position")
    >>> _ = schema.component(Health, "health").formerly("hit_points")

    Hashing or saving a world that has a class which is neither listed, skipped nor transient is an error. A C++
    program that lists the same names and fields reads the same files.
    """

    __slots__ = ("_names", "_native")

    @explained_methods
    class Entry:
        """Says more about a class that has just been listed."""

        __slots__ = ("_cls", "_native")

        def __init__(self, native: _core.SchemaEntry, cls: type) -> None:
            self._native, self._cls = native, cls

        def version(self, number: int) -> "Schema.Entry":
            """Sets the version that saves are written with. The default is 1."""
            self._native.version(number)
            return self

        def formerly(self, name: str) -> "Schema.Entry":
            """Gives a name that older files use for the class."""
            self._native.formerly(name)
            return self

        def migrate(
            self, number: int, old: type[Struct], upgrade: Callable[[Any], Struct], *, to: type[Struct] | None = None
        ) -> "Schema.Entry":
            """Reads values of that version as `old`, and passes them to `upgrade`.

            That returns a value of the listed class, or of `to`, which a later migration takes.
            """
            self._native.migrate(number, old, to or self._cls, require_callable(upgrade))
            return self

        def __repr__(self) -> str:
            return f"<Schema.Entry for {self._cls.__name__}>"

    def __init__(self) -> None:
        self._native = _core.Schema()
        self._names: list[str] = []

    def _list(self, role: str, cls: type, name: str) -> Entry:
        if issubclass(cls, Link) and role != "link":
            raise TypeError(f"{cls.__name__} is a kind of link. List it with schema.link({cls.__name__}, {name!r}).")
        entry = Schema.Entry(getattr(self._native, role)(cls, name), cls)
        self._names.append(name)
        return entry

    def component(self, cls: type[Struct], name: str) -> Entry:
        """Lists a component."""
        return self._list("component", cls, name)

    def resource(self, cls: type[Struct], name: str) -> Entry:
        """Lists a resource."""
        return self._list("resource", cls, name)

    def event(self, cls: type[Struct], name: str) -> Entry:
        """Lists an event, since unread ones are state."""
        return self._list("event", cls, name)

    def local(self, cls: type[Struct], name: str) -> Entry:
        """Lists the class of a `Local`, for all systems that have one."""
        return self._list("local", cls, name)

    def link(self, kind: type[Link], name: str) -> Entry:
        """Lists a kind of link."""
        return self._list("link", kind, name)

    def skip(self, cls: type) -> None:
        """Leaves a class out of hashes, diffs and saves. A load keeps the world's resource of that class.

        A skipped component still decides which table its entity is in. A loaded world lacks it, so its loops can go in
        another order, and the run can diverge. If that must continue exactly, make the class sparse or transient.
        """
        self._native.skip(cls)

    def rename_field(self, cls: type[Struct], old_name: str, name: str) -> None:
        """Says that what older files call `old_name` is now this field."""
        self._native.rename_field(cls, old_name, name)

    def drop_field(self, cls: type[Struct], old_name: str) -> None:
        """Says that the class no longer has a field, so that older files load without it."""
        self._native.rename_field(cls, old_name, "")

    def drop(self, name: str) -> None:
        """Says that the game no longer has what was once listed under this name."""
        self._native.drop(name)

    def __repr__(self) -> str:
        return f"<Schema of {', '.join(self._names) or 'the stock classes'}>"
