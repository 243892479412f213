"""Works out what a system, condition or hook needs from its annotations, and makes its arguments for each call."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from . import _core
from ._annotations import Read, Unwrapped, is_class, show, unwrap
from ._commands import Commands
from ._errors import Error
from ._events import EventReader, EventWriter, Removed
from ._links import Links
from ._query import Query, query_for
from ._signatures import PLAIN_TYPES, Signature
from ._stock import Name, Time
from ._structs import Link
from ._terms import Changed, Spec, TermList, spec_for

Maker = Callable[[_core.Call], Any]
Runner = Callable[[_core.Call, tuple[Any, ...]], Any]


@dataclasses.dataclass
class Needs:
    """What becomes a C++ `AccessList`."""

    queries: list[_core.Terms] = dataclasses.field(default_factory=list)
    reads_events: list[type] = dataclasses.field(default_factory=list)
    sends_events: list[type] = dataclasses.field(default_factory=list)
    removed: list[type] = dataclasses.field(default_factory=list)
    locals: list[type] = dataclasses.field(default_factory=list)
    commands: bool = False
    writes_world: bool = False
    time: bool = False


def checked_spec(terms: tuple[Any, ...]) -> Spec:
    """Tries the terms on an empty world, so that a mistake shows now and can be blamed on its parameter."""
    spec = spec_for(terms)
    _core.World()._query(spec.native)
    return spec


def is_about_the_entity(found: Unwrapped) -> bool:
    """Whether the parameter makes its system one that is called for each entity."""
    if found.has("Res") or found.has("Local") or found.core is Time:
        return False
    if found.origin in (*PLAIN_TYPES, list, dict, set, object, Any):
        raise TypeError(
            f"Weft has no {show(found.core)} to give it. Take `time: Time` for the length of a step, "
            "and `Res[...]` of a class of your own for other shared values."
        )
    shared = (Query, Commands, EventReader, EventWriter, Removed, Links, _core.World)
    return not (isinstance(found.origin, type) and issubclass(found.origin, shared))


def class_in(found: Unwrapped) -> Any:
    if not is_class(found.core):
        raise TypeError(f"{show(found.core)} is not a class.")
    checked_spec((found.core,))
    return found.core


def _for_reading(term: Any) -> Any:
    mark: Any = Read
    return mark[term]


def _only_argument(found: Unwrapped) -> Any:
    if len(found.arguments) != 1:
        raise TypeError(f"{found.origin.__name__} needs a class in brackets.")
    return found.arguments[0]


class Binding:
    """One function, with what it needs and how it is called."""

    def __init__(self, function: Callable[..., Any], role: str, given: int = 0) -> None:
        self.needs = Needs()
        self._function, self._role = function, role
        self._signature = Signature(function, role, given)
        self._makers: list[Maker] = []
        self._terms: list[Any] = []
        # For each parameter, whether it comes from the row. The others have makers, and that of a filter gives None.
        self._in_row: list[bool] = []
        for name, annotation in self._signature.annotations.items():
            with self._signature.blame(name):
                self._add(name, annotation)
        self.run = self._for_each_entity() if self._terms else self._once()

    def _add(self, name: str, annotation: Any) -> None:
        found = unwrap(annotation)
        if not is_about_the_entity(found):
            self._makers.append(self._maker(name, found))
            self._in_row.append(False)
        elif self._role != "system":
            raise TypeError(
                f"a {self._role} is not called for each entity. Take a Query[...], or Res[...] for a resource."
            )
        else:
            self._terms.append(annotation)
            checked_spec(tuple(self._terms))
            if TermList().add(annotation):
                self._in_row.append(True)
            else:
                self._makers.append(lambda call: None)
                self._in_row.append(False)

    def _maker(self, name: str, found: Unwrapped) -> Maker:
        if found.core is Time:
            self.needs.time = True
            return _core.Call.time
        if found.has("Res"):
            return self._resource(name, found)
        if found.optional:
            raise TypeError("only a component or a resource may be absent.")
        if found.has("Local"):
            return self._local(found)
        if found.origin is Query:
            if found.core is Query:
                raise TypeError("a Query needs its terms in brackets, as in Query[Position, Read[Velocity]].")
            terms = found.arguments if self._role in ("system", "hook") else tuple(map(_for_reading, found.arguments))
            return self._query(checked_spec(terms))
        if found.origin is Commands:
            self._allow("system", "hook")
            self.needs.commands = True
            return lambda call: Commands(_core.commands_of(call))
        if found.origin is Links:
            kind = _only_argument(found)
            if not (is_class(kind) and issubclass(kind, Link)):
                raise TypeError(f"{show(kind)} is not a subclass of Link.")
            return lambda call: Links._of(call.world(), kind)
        if found.origin in (EventReader, EventWriter, Removed):
            return self._events(found.origin, class_in(unwrap(_only_argument(found))))
        self.needs.writes_world |= self._role == "system" and not found.has("Read")
        return _core.Call.world

    def _allow(self, *roles: str) -> None:
        if self._role not in roles:
            raise TypeError(f"a {self._role} cannot take it. Only a {' or '.join(roles)} can.")

    def _resource(self, name: str, found: Unwrapped) -> Maker:
        cls, title = class_in(found), self._signature.title
        writable = not found.has("Read") and self._role in ("system", "hook")

        def make(call: _core.Call) -> Any:
            resource = call.world()._try_resource(cls, writable)
            if resource is None and not found.optional:
                raise Error(
                    f"Parameter {name!r} of the {title} needs the resource {cls.__name__}, and the world has none. "
                    f"Call set_resource() first, or take Res[{cls.__name__}] | None."
                )
            return resource

        return make

    def _local(self, found: Unwrapped) -> Maker:
        self._allow("system")
        cls = found.origin
        if not is_class(cls) or cls in (*PLAIN_TYPES, Name):
            raise TypeError(f"{show(found.core)} cannot be changed in place. Keep it in a field of a Struct.")
        if cls in self.needs.locals:
            raise TypeError(f"a system has one Local of each class, and this is its second {cls.__name__}.")
        self.needs.locals.append(class_in(unwrap(cls)))
        return lambda call: call.local(cls)

    def _query(self, spec: Spec) -> Maker:
        index = len(self.needs.queries)
        self.needs.queries.append(spec.native)
        return lambda call: query_for(call.query(index, spec.native), spec)

    def _events(self, origin: type, cls: type) -> Maker:
        if origin is EventWriter:
            self._allow("system", "hook")
            self.needs.sends_events.append(cls)
            return lambda call: EventWriter._of(call, cls)
        self._allow("system", "condition")
        if origin is EventReader:
            self.needs.reads_events.append(cls)
            return lambda call: EventReader._of(call, cls)
        checked_spec((Changed[cls],))  # type: ignore[valid-type]
        self.needs.removed.append(cls)
        return lambda call: Removed._of(call, cls)

    def _once(self) -> Runner:
        function, makers = self._function, self._makers
        return lambda call, given: function(*given, *[make(call) for make in makers])

    def _for_each_entity(self) -> Runner:
        if self.needs.reads_events or self.needs.removed or self.needs.writes_world:
            raise TypeError(
                f"The {self._signature.title} is called for each entity, so it cannot read events or change the World "
                "directly. Take a Query[...] in place of the components, or Read[World] and Commands."
            )
        spec = spec_for(tuple(self._terms))
        function, makers, make_query, title = self._function, self._makers, self._query(spec), self._signature.title
        loop = _loop_for(tuple(self._in_row))

        def run(call: _core.Call, given: tuple[Any, ...]) -> None:
            if not loop(function, make_query(call), *[make(call) for make in makers]):
                _refuse_resources(call.world(), spec, title)

        return run


@functools.cache
def _loop_for(in_row: tuple[bool, ...]) -> Callable[..., bool]:
    """A function that calls a system for each row, and returns whether there was one.

    It is written out for these parameters, since building a tuple of arguments for each row would double the time.
    """
    names = [f"argument{position}" for position in range(len(in_row))]
    row = [name for name, is_in_row in zip(names, in_row, strict=True) if is_in_row]
    source = f"""
def loop(system, query, {", ".join(name for name in names if name not in row)}):
    matched = False
    for {", ".join(row) or "_"} in query:
        matched = True
        system({", ".join(names)})
    return matched
"""
    scope: dict[str, Callable[..., bool]] = {}
    exec(compile(source, "<for each entity>", "exec"), scope)
    return scope["loop"]


def _refuse_resources(world: _core.World, spec: Spec, title: str) -> None:
    """A system that has matched nothing may have forgotten a `Res`, and would then never say so."""
    for term in spec.handed_out:
        if term.use not in ("read", "write") or world._try_resource(term.cls, False) is None:
            continue
        if term.cls not in world._ever_components():
            name = term.cls.__name__
            raise Error(f"The {title} takes {name} as a component, but it is only a resource. Take Res[{name}].")
