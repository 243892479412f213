"""The filters of a query, and the reading of a list of terms."""

import dataclasses
import functools
from typing import Any, NamedTuple

from . import _core
from ._annotations import Ts, Unpack, Variadic, is_class, show, unwrap


class With(Variadic[Unpack[Ts]]):
    """`With[A, B]` matches entities that have all of these components."""


class Without(Variadic[Unpack[Ts]]):
    """`Without[A, B]` matches entities that have none of these components."""


class AnyOf(Variadic[Unpack[Ts]]):
    """`AnyOf[A, B]` matches entities that have at least one of these components."""


class Added(Variadic[Unpack[Ts]]):
    """`Added[A]` matches entities that gained the tracked component since the system, or the query, last looked."""


class Changed(Variadic[Unpack[Ts]]):
    """`Changed[A]` matches entities that gained the tracked component, or had it written to, since then."""


class IncludeDisabled(Variadic[Unpack[Ts]]):
    """Lets a query match entities that are `Disabled`."""


class Linked(Variadic[Unpack[Ts]]):
    """`Linked[Kind, filters...]` matches entities with a target that passes the filters."""


class Unlinked(Variadic[Unpack[Ts]]):
    """`Unlinked[Kind, filters...]` matches entities with no such target."""


class LinkedFrom(Variadic[Unpack[Ts]]):
    """`LinkedFrom[Kind, filters...]` matches entities with a source that passes the filters."""


class Via(Variadic[Unpack[Ts]]):
    """`Via[Kind, A]` matches entities whose target has the component, and gives it for reading."""


class Inherited(Variadic[Unpack[Ts]]):
    """`Inherited[Kind, A]` gives an entity's own component, or else the nearest further up an acyclic kind."""


_COMPONENT_FILTERS = {With: "with", Without: "without", AnyOf: "any_of", Added: "added", Changed: "changed"}
_LINK_FILTERS = {Linked: "linked", Unlinked: "unlinked", LinkedFrom: "linked_from"}
_FAR_VALUES = {Via: "via", Inherited: "inherited"}


class Term(NamedTuple):
    """A C++ `TypeTerm`. Its use may also be `entity`."""

    use: str
    cls: Any = None
    link: Any = None
    group: int = 0
    filters: tuple["Term", ...] = ()
    include_disabled: bool = False


@dataclasses.dataclass
class TermList:
    handed_out: list[Term] = dataclasses.field(default_factory=list)
    filters: list[Term] = dataclasses.field(default_factory=list)
    include_disabled: bool = False

    def add(self, annotation: Any) -> bool:
        """Returns whether the term hands out a value."""
        found = unwrap(annotation)
        if found.has("Res") or found.has("Local"):
            raise TypeError(f"{show(annotation)} is a parameter of a system, and no term of a query.")
        if isinstance(found.origin, type) and issubclass(found.origin, Variadic) and not found.optional:
            return self._add_bracketed(found.origin, found.arguments)
        if not is_class(found.core) or (found.core is _core.Entity and found.optional):
            raise TypeError(f"{show(annotation)} is no term of a query. Give a class, Read[...] of one, or a filter.")
        if any(term.cls is found.core and term.link is None for term in self.handed_out):
            raise TypeError(f"{found.core.__name__} is asked for twice, but an entity has one of each class.")
        use = ("optional_" if found.optional else "") + ("read" if found.has("Read") else "write")
        self.handed_out.append(Term("entity") if found.core is _core.Entity else Term(use, found.core))
        return True

    def _add_bracketed(self, origin: Any, arguments: tuple[Any, ...]) -> bool:
        name = origin.__name__
        if origin is IncludeDisabled:
            self.include_disabled = True
        elif origin in _FAR_VALUES and len(arguments) == 2:
            self.handed_out.append(Term(_FAR_VALUES[origin], unwrap(arguments[1]).core, link=arguments[0]))
            return True
        elif origin in _COMPONENT_FILTERS and arguments:
            group = len(self.filters)
            self.filters += [Term(_COMPONENT_FILTERS[origin], cls, group=group) for cls in arguments]
        elif origin in _LINK_FILTERS and arguments:
            far = filters_in(arguments[1:], f"{name}[...]")
            self.filters.append(
                Term(_LINK_FILTERS[origin], arguments[0], None, 0, tuple(far.filters), far.include_disabled)
            )
        elif origin.__module__ == __name__:
            raise TypeError(f"{name} lacks its classes. {origin.__doc__}")
        else:
            raise TypeError(f"{name} is no term of a query.")
        return False

    def build(self) -> _core.Terms:
        return _core.Terms(self.handed_out, self.filters, self.include_disabled)


def filters_in(annotations: tuple[Any, ...], place: str) -> TermList:
    terms = TermList()
    for annotation in annotations:
        if terms.add(annotation):
            raise TypeError(f"{place} takes only filters, so write With[{show(annotation)}].")
    return terms


@dataclasses.dataclass(frozen=True, eq=False)
class Spec:
    """The terms of one query, as they were written and as the native half takes them."""

    written: tuple[Any, ...]
    handed_out: tuple[Term, ...]
    native: _core.Terms


def spec_for(written: tuple[Any, ...]) -> Spec:
    try:
        return _known_spec(written)
    except TypeError:
        pass
    # The cache cannot hash a value that stands where a class should. Without it, the error names that term.
    return _new_spec(written)


def _new_spec(written: tuple[Any, ...]) -> Spec:
    terms = TermList()
    for annotation in written:
        terms.add(annotation)
    return Spec(written, tuple(terms.handed_out), terms.build())


_known_spec = functools.lru_cache(maxsize=1024)(_new_spec)
