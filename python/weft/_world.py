"""`World`. Its methods give the native ones their signatures and documentation."""

import operator
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._annotations import Unpack, read_target
from ._arguments import Handle, explained
from ._columns import Batch, records_of
from ._commands import Commands
from ._core import Entity
from ._objects import Shared, copy_component
from ._parameters import Binding
from ._query import Query, query_for
from ._snapshots import Snapshot
from ._stock import Name
from ._structs import Link, Struct
from ._terms import filters_in, spec_for

if TYPE_CHECKING:
    AnyQuery = Query[Unpack[tuple[Any, ...]]]
else:
    AnyQuery = Query

T = TypeVar("T")
Kind = TypeVar("Kind", bound=Link)
Hook = Callable[..., object]


class Subscription(Shared):
    """A connected hook or rule. It stays connected until `disconnect`, or the end of a `with` block."""

    __slots__ = ("_native",)

    def __init__(self, native: _core.Connection) -> None:
        self._native = native

    def disconnect(self) -> None:
        """Stops the calls. A hook may disconnect itself."""
        self._native.disconnect()

    @property
    def connected(self) -> bool:
        """Whether the hook is still called."""
        return self._native.connected()

    def __enter__(self) -> "Subscription":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.disconnect()

    def __repr__(self) -> str:
        return f"<Subscription, {'connected' if self.connected else 'disconnected'}>"


class World(_core.World):
    """Entities, their components and links, resources, events and hooks.

    >>> world = weft.World()
    >>> ship = world.spawn(Position(0, 0), Velocity(1, 2))
    >>> for position, velocity in world.query(Position, weft.Read[Velocity]):
    ...     position.x += velocity.x
    >>> world.get(ship, Position)
    Position(x=1.0, y=0.0)

    A component is a `Struct`, which the world copies, or any other object, which it refers to. An entity has one of
    each class. A structural change is a spawn, a despawn, the adding or removing of a component or link, a switch or
    a restore. It is an `Error` while a loop or hook is running. One thread at a time may use a world.
    """

    __slots__ = ("__weakref__",)

    # A native class can have no second base.
    __deepcopy__, __reduce__ = Shared.__deepcopy__, Shared.__reduce__

    def __init__(self) -> None:
        super().__init__()

    # Entities

    def spawn(self, *components: object) -> Entity:
        """Makes an entity with these components."""
        return self._spawn(components)

    @explained
    def spawn_many(self, count: int, *components: object) -> NDArray[np.uint64]:
        """Makes that many entities at once, or none, and returns their handles.

        Each component is `columns(...)` of arrays, a list with a value for each entity, or one value to copy.

        >>> flock = world.spawn_many(3, weft.columns(Position, x=[1, 2, 3]), Velocity(0, 1))
        """
        if (count := operator.index(count)) < 0:
            raise ValueError(f"spawn_many() cannot make {count} entities.")
        parts = [part for component in components if (part := _values_for(component, count))]
        return np.frombuffer(self._spawn_many(count, parts), np.uint64)

    def clone(self, entity: Handle) -> Entity:
        """Makes an entity with deep copies of a living one's components, and with its outgoing links."""
        return self._clone(entity)

    def despawn(self, entity: Handle) -> bool:
        """Destroys the entity, and the sources of links that die with it. False if it was dead already."""
        return self._despawn(entity)

    def clear(self) -> None:
        """Despawns every entity. Resources, events and hooks stay."""
        self._clear()

    def alive(self, entity: Handle) -> bool:
        """Whether the handle names a living entity. So is `entity in world`."""
        return self._alive(entity)

    @property
    def size(self) -> int:
        """How many entities are alive. So is `len(world)`."""
        return self._size()

    def find(self, value: str | Name | Struct) -> Entity:
        """The entity with this name, or this value of an indexed class. It is the null handle if there is none."""
        return self._find(Name(value) if isinstance(value, str) else value)

    def find_all(self, value: str | Name | Struct) -> list[Entity]:
        """All such entities, in order of slot."""
        return self._find_all(Name(value) if isinstance(value, str) else value)

    __contains__ = alive

    def __len__(self) -> int:
        return self._size()

    def __bool__(self) -> bool:
        return True  # Even if it is empty, so that `world or World()` keeps it.

    # Components

    def set(self, entity: Handle, *components: object) -> None:
        """Gives a living entity these components, replacing those it has. Only adding is a structural change."""
        self._set(entity, components)

    def remove(self, entity: Handle, cls: type, *others: type) -> bool:
        """Removes those of the components that the entity has, in turn. False if it had none, or is dead."""
        return any([self._remove(entity, each) for each in (cls, *others)])  # noqa: C419

    def get(self, entity: Handle, cls: type[T]) -> T:
        """The entity's component: a proxy for a `Struct`, or the object itself. It is a `KeyError` if there is none.

        A proxy follows its entity. Using it is a `ReferenceError` once the component has gone, or the world has been
        restored or loaded. `Read[cls]` gives one that only reads.
        """
        return self._get(entity, cls)

    def try_get(self, entity: Handle, cls: type[T]) -> T | None:
        """As `get`, but None if the entity lacks the component or is dead."""
        return self._try_get(entity, cls)

    def has(self, entity: Handle, cls: type, *others: type) -> bool:
        """Whether the entity is alive and has all of these components."""
        return self._has(entity, cls) and (not others or all(self._has(entity, other) for other in others))

    def components(self, entity: Handle) -> list[type]:
        """The classes of the entity's components, by name. A dead entity has none."""
        return self._components(entity)

    def switch_off(self, entity: Handle, cls: type) -> None:
        """Makes queries take the entity's switchable component for absent."""
        self._switch(entity, cls, False)

    def switch_on(self, entity: Handle, cls: type) -> None:
        """Undoes `switch_off`."""
        self._switch(entity, cls, True)

    def is_on(self, entity: Handle, cls: type) -> bool:
        """Whether the entity is alive and has the component, and that is not switched off."""
        return self._is_on(entity, cls)

    # Queries

    def query(self, *terms: Any) -> AnyQuery:
        """The entities that match the terms: classes, `Read[...]`, `... | None`, `Entity` and filters."""
        spec = spec_for(terms)
        return query_for(self._query(spec.native), spec)

    def commands(self) -> Commands:
        """A buffer for changes that must wait for a loop to end. Use it in a `with` block."""
        return Commands(self._commands())

    @property
    def skipped_commands(self) -> int:
        """How many commands have been skipped because their entity had died."""
        return self._skipped_commands()

    @explained
    def despawn_all(self, query: AnyQuery) -> int:
        """Despawns the query's matches, and returns their number."""
        return self._despawn_all(query._native)

    @explained
    def set_all(self, query: AnyQuery, component: object) -> int:
        """Gives each of the query's matches a deep copy of the component, and returns their number."""
        return self._set_all(query._native, component)

    @explained
    def remove_all(self, query: AnyQuery, cls: type) -> int:
        """Removes the component from those matches that have it, and returns the number of matches."""
        return self._remove_all(query._native, cls)

    # Resources and events

    def set_resource(self, value: T) -> T:
        """Adds or replaces the world's one value of that class, and returns it as `resource` would."""
        self._set_resource(value)
        return self.resource(type(value))

    def resource(self, cls: type[T]) -> T:
        """The world's resource, else its app's. It is a `KeyError` if neither has one."""
        if (value := self.try_resource(cls)) is None:
            raise KeyError(f"The world has no resource {cls.__name__}. Use try_resource() where that may be.")
        return value

    def try_resource(self, cls: type[T]) -> T | None:
        """The world's resource, else its app's, else None."""
        writable = isinstance(cls, type)
        return self._try_resource(cls if writable else read_target(cls), writable)

    def remove_resource(self, cls: type) -> bool:
        """Destroys the world's resource, which is a structural change. False if it has none."""
        return self._remove_resource(cls)

    def send(self, event: object) -> None:
        """Sends an event, which each system with an `EventReader` of its class will get once."""
        self._send(event)

    @explained
    def set_event_capacity(self, cls: type, capacity: int) -> None:
        """Sets how many events of a class may wait before the oldest are dropped."""
        self._set_event_capacity(cls, capacity)

    # Links

    def link(self, source: Handle, target: Handle, kind: type[Link] | Link) -> None:
        """Links two entities, by a class or by a value of it. Unless the kind is `many`, that replaces a link."""
        self._link(source, target, kind)

    def unlink(self, source: Handle, target: Handle | type[Link], kind: type[Link] | None = None) -> bool:
        """Removes one link, or as `unlink(source, kind)` all of the source's. False if there was none."""
        return self._unlink_all(source, target) if isinstance(target, type) else self._unlink(source, target, kind)

    def linked(self, source: Handle, target: Handle, kind: type[Link]) -> bool:
        """Whether both are alive, and `source` is linked to `target`."""
        return self._linked(source, target, kind)

    def link_data(self, source: Handle, target: Handle, kind: type[Kind]) -> Kind | None:
        """A proxy for the link's value, or None if there is no such link."""
        return self._link_data(source, target, kind)

    def target(self, source: Handle, kind: type[Link]) -> Entity:
        """What the entity is linked to, or the null handle. The kind must not be `many`."""
        return self._target(source, kind)

    def targets(self, source: Handle, kind: type[Link]) -> list[Entity]:
        """All that the entity is linked to, in order of linking."""
        return self._targets(source, kind)

    def sources(self, target: Handle, kind: type[Link]) -> list[Entity]:
        """What is linked to the entity, in order of linking."""
        return self._sources(target, kind)

    # Hooks

    @explained
    def on_add(self, cls: type, hook: Hook) -> Subscription:
        """Calls `hook(entity, value)` after an entity has gained the component.

        After those arguments any hook may take `Commands`, `Query`, `Res`, `EventWriter`, `Links`, `Time` and
        `World`, by annotation. It makes structural changes through `Commands`.
        """
        binding = Binding(hook, "hook", 2)
        return Subscription(self._on_presence(True, cls, binding.needs, binding.run))

    @explained
    def on_set(self, cls: type, hook: Hook) -> Subscription:
        """Calls `hook(entity, old, now)` after `set` has replaced the component. A write to a field is no `set`."""
        binding = Binding(hook, "hook", 3)
        return Subscription(self._on_set(cls, binding.needs, binding.run))

    @explained
    def on_remove(self, cls: type, hook: Hook) -> Subscription:
        """Calls `hook(entity, value)` before an entity loses the component, but not when the world is collected."""
        binding = Binding(hook, "hook", 2)
        return Subscription(self._on_presence(False, cls, binding.needs, binding.run))

    @explained
    def on_link(self, kind: type[Link], hook: Hook) -> Subscription:
        """Calls `hook(source, target)` after a link was made."""
        binding = Binding(hook, "hook", 2)
        return Subscription(self._on_link(True, kind, binding.needs, binding.run))

    @explained
    def on_unlink(self, kind: type[Link], hook: Hook) -> Subscription:
        """Calls `hook(source, target)` before a link goes, in any way."""
        binding = Binding(hook, "hook", 2)
        return Subscription(self._on_link(False, kind, binding.needs, binding.run))

    def on_match(self, filters: Any, hook: Hook) -> Subscription:
        """Calls `hook(entity)` when an entity starts to match a filter, or a list of them."""
        return self._watch(True, filters, hook)

    def on_unmatch(self, filters: Any, hook: Hook) -> Subscription:
        """Calls `hook(entity)` when an entity stops matching, while it still has what it is about to lose."""
        return self._watch(False, filters, hook)

    def _watch(self, gained: bool, filters: Any, hook: Hook) -> Subscription:
        terms = filters_in(tuple(filters) if isinstance(filters, list | tuple) else (filters,), "A hook for matches")
        binding = Binding(hook, "hook", 1)
        return Subscription(self._on_match(gained, terms.build(), binding.needs, binding.run))

    @explained
    def validate(self, cls: type, rule: Callable[..., bool | str]) -> Subscription:
        """Has `rule(entity, value)` check each value of a spawn, a `set` or a load, before anything changes.

        It returns True, or else False or a string that says why not. The entity is null for a spawn.
        """
        binding = Binding(rule, "rule", 2)

        def refusal(call: _core.Call, given: tuple[Any, ...]) -> str | None:
            verdict = binding.run(call, given)
            return verdict if isinstance(verdict, str) else None if verdict else f"it returned {verdict!r}."

        return Subscription(self._validate(cls, binding.needs, refusal))

    @explained
    def set_cascade_limit(self, commands: int) -> None:
        """Sets how many commands the commands of hooks may give rise to in one call. The default is 1,000,000."""
        self._set_cascade_limit(commands)

    # Snapshots

    @explained
    def snapshot(self, into: Snapshot | None = None) -> Snapshot:
        """Copies the state, into a snapshot whose buffers are reused or into a new one. Objects are deep-copied."""
        into = Snapshot() if into is None else into
        self._snapshot(into)
        return into

    @explained
    def restore(self, snapshot: Snapshot) -> None:
        """Replaces the state with the snapshot's. Handles are as they were then, and all proxies expire."""
        self._restore(snapshot)

    def __repr__(self) -> str:
        return "<World of a scene that was removed>" if self._is_gone() else f"<World of {self.size} entities>"


def _values_for(component: object, count: int) -> tuple[type, object] | None:
    """One argument of `spawn_many`, as the native half takes it."""
    if isinstance(component, Batch | Struct):
        cls = component._cls if isinstance(component, Batch) else type(component)
        return cls, np.frombuffer(records_of(component, count).base, np.uint8)  # type: ignore[arg-type]
    if isinstance(component, type):
        raise TypeError(f"Got the class {component.__name__} in place of a value. Write {component.__name__}(...).")
    if isinstance(component, np.ndarray) and component.dtype != object:
        raise TypeError("spawn_many() cannot tell what an array is for. Write columns(Position, x=array).")
    if type(component) not in (list, tuple, np.ndarray):
        return type(component), tuple(copy_component(component, None) for _ in range(count))
    values: tuple[object, ...] = tuple(component)  # type: ignore[arg-type]
    if len(values) != count:
        raise ValueError(f"spawn_many() is to make {count} entities, but got a list of {len(values)} values.")
    return (type(values[0]), values) if values else None
