"""The API of esper 3.8, on a Weft world: `import weft.esper as esper`.

>>> import weft.esper as esper
>>> player = esper.create_entity(Position(0, 0), Velocity(1, 2))
>>> for entity, (position, velocity) in esper.get_components(Position, Velocity):
...     position.x += velocity.x

Ids are plain integers, components are the objects that were given, and the functions act on the current world. A
query's list is in order of id. It is kept up to date row by row, where esper builds it anew after any change.
"""

import dataclasses
import time
import weakref
from collections.abc import Callable, Generator
from types import MethodType
from typing import Any, TypeVar, overload

from . import _core

__all__ = [
    "Processor",
    "add_component",
    "add_processor",
    "clear_cache",
    "clear_database",
    "clear_dead_entities",
    "component_for_entity",
    "components_for_entity",
    "create_entity",
    "current_world",
    "delete_entity",
    "delete_world",
    "dispatch_event",
    "entity_exists",
    "event_registry",
    "get_component",
    "get_components",
    "get_entities",
    "get_processor",
    "has_component",
    "has_components",
    "list_worlds",
    "process",
    "process_times",
    "remove_component",
    "remove_handler",
    "remove_processor",
    "set_handler",
    "switch_world",
    "timed_process",
    "try_component",
    "try_components",
    "try_remove_component",
    "version",
]

version = __version__ = "3.8"
"""The release of esper that this module follows."""

_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")
_P = TypeVar("_P", bound="Processor")
_Handler = weakref.ref[Callable[..., None]]
_ABSENT: Any = object()


class Processor:
    """The base of a system. A subclass defines `process`, which gets the arguments of `esper.process`."""

    priority = 0

    def process(self, *args: Any, **kwargs: Any) -> None:
        """Does one frame's work."""
        raise NotImplementedError


@dataclasses.dataclass
class _Context:
    """All that belongs to one named world."""

    store: _core.EsperStore = dataclasses.field(default_factory=_core.EsperStore)
    doomed: dict[int, None] = dataclasses.field(default_factory=dict)
    processors: list[Processor] = dataclasses.field(default_factory=list)
    latest_of_class: dict[type, Processor] = dataclasses.field(default_factory=dict)
    times: dict[str, int] = dataclasses.field(default_factory=dict)
    handlers: dict[str, set[_Handler]] = dataclasses.field(default_factory=dict)


# Programs reach into esper for the private names here, so they are the same.
_context_map: dict[str, _Context] = {}
_entities: dict[int, _core.Entity]
_processors: list[Processor]

_context: _Context
_store: _core.EsperStore
current_world: str
"""The name of the world that the functions act on."""
process_times: dict[str, int]
"""The milliseconds that each class of processor took in the last `timed_process`."""
event_registry: dict[str, set[_Handler]]
"""Weak references to the current world's handlers, by the name of their event."""


# Worlds


def switch_world(name: str) -> None:
    """Makes the world of that name the current one, and creates it if need be. The first is called "default"."""
    global _context, _entities, _processors, _store, current_world, event_registry, process_times
    if name not in _context_map:
        _context_map[name] = _Context()
    current_world, _context = name, _context_map[name]
    _store, _entities, _processors = _context.store, _context.store.entities(), _context.processors
    event_registry, process_times = _context.handlers, _context.times


def list_worlds() -> list[str]:
    """The names of all worlds."""
    return list(_context_map)


def delete_world(name: str) -> None:
    """Destroys a world with all that is in it. For the current one, that is a `PermissionError`."""
    if name == current_world:
        raise PermissionError(f"The world {name!r} is the current one. Switch to another before deleting it.")
    del _context_map[name]


def clear_database() -> None:
    """Removes all entities, and starts ids from 1 again. Processors and handlers stay."""
    _context.doomed.clear()
    _store.clear()


def clear_cache() -> None:
    """Forgets the lists of all queries. No result depends on it."""
    _store.reset_views()


# Entities


def create_entity(*components: Any) -> int:
    """Makes an entity with these components, and returns its id."""
    return _store.create(components)


def delete_entity(entity: int, immediate: bool = False) -> None:
    """Deletes an entity at the start of the next `process`, or at once. An unknown id is a `KeyError` then."""
    if immediate:
        _store.erase(entity)
    else:
        _context.doomed[entity] = None


def clear_dead_entities() -> None:
    """Finishes the deletions that are waiting, as `process` does."""
    store, doomed = _store, _context.doomed
    unknown = None
    while doomed:
        try:
            store.erase(doomed.popitem()[0])
        except KeyError as error:
            unknown = error
    if unknown:
        raise unknown


def entity_exists(entity: int) -> bool:
    """Whether the entity exists, and is not waiting to be deleted."""
    return entity in _entities and entity not in _context.doomed


def get_entities() -> Generator[int, None, None]:
    """The id of each entity, those that wait to be deleted included."""
    yield from _entities


# Components


def add_component(entity: int, component_instance: _A, type_alias: type[_A] | None = None) -> None:
    """Adds a component or replaces it. Queries find it by its class, or by `type_alias` if that is given."""
    _store.add(entity, component_instance, type(component_instance) if type_alias is None else type_alias)


def remove_component(entity: int, component_type: type[_A]) -> _A:
    """Removes a component and returns it. It is a `KeyError` if the entity or the component is not there."""
    return _store.remove(entity, component_type, True)


def try_remove_component(entity: int, component_type: type[_A]) -> _A | None:
    """As `remove_component`, but None if the entity lacks the component."""
    return _store.remove(entity, component_type, False)


def component_for_entity(entity: int, component_type: type[_A]) -> _A:
    """The entity's component. It is a `KeyError` if either is not there."""
    return _store.get(entity, component_type)


def components_for_entity(entity: int) -> tuple[Any, ...]:
    """All of the entity's components, in the order in which it gained them. An unknown id is a `KeyError`."""
    return tuple(_store.components(entity))


def try_component(entity: int, component_type: type[_A]) -> _A | None:
    """The entity's component, or None."""
    return _store.try_get(entity, component_type, None)


def try_components(entity: int, *component_types: type) -> tuple[Any, ...] | None:
    """Those components of the entity, or None unless it has them all."""
    found: list[Any] = []
    for component_type in component_types:
        if (component := _store.try_get(entity, component_type, _ABSENT)) is _ABSENT:
            return None
        found.append(component)
    return tuple(found) if entity in _entities else None


def has_component(entity: int, component_type: type) -> bool:
    """Whether the entity has the component. An unknown id is a `KeyError`."""
    return _store.has(entity, component_type)


def has_components(entity: int, *component_types: type) -> bool:
    """Whether the entity has all of the components. An unknown id is a `KeyError`."""
    if entity not in _entities:
        raise KeyError(entity)
    return try_components(entity, *component_types) is not None


def get_component(component_type: type[_A]) -> list[tuple[int, _A]]:
    """A pair of id and component for each entity that has one. Later changes leave the list as it is."""
    return _store.view(component_type, True)


@overload
def get_components(a: type[_A], b: type[_B], /) -> list[tuple[int, tuple[_A, _B]]]: ...
@overload
def get_components(a: type[_A], b: type[_B], c: type[_C], /) -> list[tuple[int, tuple[_A, _B, _C]]]: ...
@overload
def get_components(
    a: type[_A], b: type[_B], c: type[_C], d: type[_D], /
) -> list[tuple[int, tuple[_A, _B, _C, _D]]]: ...
@overload
def get_components(*component_types: type) -> list[tuple[int, tuple[Any, ...]]]: ...
def get_components(*component_types: type) -> list[tuple[int, Any]]:
    """A pair of id and components for each entity that has them all. Later changes leave the list as it is."""
    return _store.view(component_types, False) if component_types else []


# Processors


def add_processor(processor_instance: Processor, priority: int = 0) -> None:
    """Adds a processor. A higher priority runs first, and equal ones run in order of adding."""
    processor_instance.priority = priority
    _context.latest_of_class[type(processor_instance)] = processor_instance
    _processors.append(processor_instance)
    _processors.sort(key=lambda processor: processor.priority, reverse=True)


def remove_processor(processor_type: type[Processor]) -> None:
    """Removes the processor of that class, if there is one."""
    if (processor := _context.latest_of_class.pop(processor_type, None)) is not None:
        _processors.remove(processor)


def get_processor(processor_type: type[_P]) -> _P | None:
    """The processor of that class, or None."""
    return _context.latest_of_class.get(processor_type)  # type: ignore[return-value]


def process(*args: Any, **kwargs: Any) -> None:
    """Finishes the deletions that are waiting, and then calls each processor with these arguments."""
    clear_dead_entities()
    for processor in _processors:
        processor.process(*args, **kwargs)


def timed_process(*args: Any, **kwargs: Any) -> None:
    """As `process`, and notes each processor's time in `process_times`."""
    clear_dead_entities()
    for processor in _processors:
        start = time.process_time()
        processor.process(*args, **kwargs)
        process_times[type(processor).__name__] = int((time.process_time() - start) * 1000)


# Events


def _reference_to(function: Callable[..., None], on_death: Callable[[Any], None] | None = None) -> _Handler:
    # A bound method is made anew each time, so a plain reference to one would die at once.
    return (weakref.WeakMethod if isinstance(function, MethodType) else weakref.ref)(function, on_death)


def _forget(registry: dict[str, set[_Handler]], name: str, handler: _Handler) -> None:
    if name in registry:
        registry[name].discard(handler)
        if not registry[name]:
            del registry[name]


def set_handler(name: str, func: Callable[..., None]) -> None:
    """Has the function or method called for each event of that name, for as long as something else refers to it."""
    registry = event_registry
    handler = _reference_to(func, lambda dead: _forget(registry, name, dead))
    registry.setdefault(name, set()).add(handler)


def remove_handler(name: str, func: Callable[..., None]) -> None:
    """Stops the calls. It does nothing if the function is no handler of that event."""
    _forget(event_registry, name, _reference_to(func))


def dispatch_event(name: str, *args: Any) -> None:
    """Calls each handler of that event with the arguments, at once."""
    for handler in tuple(event_registry.get(name, ())):
        if (function := handler()) is not None:
            function(*args)


switch_world("default")
