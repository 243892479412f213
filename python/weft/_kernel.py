"""`@kernel`, which has numba compile a system. This half reads its annotations, and needs no numba."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, overload

from . import _core
from ._annotations import show, unwrap
from ._fields import layout_of, layouts
from ._parameters import checked_spec, class_in, is_about_the_entity
from ._signatures import Signature, names_around
from ._stock import Random, Time
from ._terms import Term, TermList

RANDOM_IN_PARALLEL = "Draw from Random.stream(seed, time.tick, entity), give each entity a Random"


class Argument(NamedTuple):
    """Where a kernel's loop finds one of its arguments. A filter has no class, and gets None."""

    cls: Any = None
    writable: bool = False
    is_resource: bool = False
    index: int = 0  # type: ignore[assignment]
    """Among the terms that hand out values, or among the resources."""
    stride: int = 0


class Kernel:
    """A system that `@kernel` has marked. Calling it runs the plain function, which suits tests and debugging."""

    def __init__(self, function: Callable[..., None], parallel: bool) -> None:
        functools.update_wrapper(self, function)
        self._function, self._parallel = function, parallel
        self._local = names_around(function)
        self._compiled: tuple[_core.Terms, _core.Terms, Any] | None = None

    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        self._function(*arguments, **keywords)

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"A kernel has no attribute {name!r}. Give its options to @kernel(...).")
        super().__setattr__(name, value)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    def __repr__(self) -> str:
        return f"<Kernel {self._function.__name__}>"

    def _add_to(self, schedule: _core.Schedule, stage: _core.Stage) -> _core.System:
        self._compiled = self._compiled or self._compile()
        system = schedule.add_kernel(stage, *self._compiled)
        if self._parallel:
            system.parallel()
        return system

    def _compile(self) -> tuple[_core.Terms, _core.Terms, Any]:
        signature = Signature(self._function, "kernel", local=self._local)
        terms: list[Any] = []
        resources: list[Term] = []
        arguments = []
        for name, annotation in signature.annotations.items():
            with signature.blame(name):
                arguments.append(self._argument(annotation, terms, resources))
        spec = checked_spec(tuple(terms))
        if all(annotation is _core.Entity for annotation in terms):
            raise TypeError(f"The {signature.title} is called for each entity, so it needs a component or a filter.")
        try:
            from ._compiler import compile_loop
        except ModuleNotFoundError as error:
            raise ImportError(
                f"The {signature.title} needs numba, which could not be imported. Install it, as with "
                "`pip install 'weft-ecs[numba]'`, or take @kernel away to run the function as plain Python."
            ) from error
        code = compile_loop(self._function, signature.title, arguments, len(spec.handed_out))
        return spec.native, _core.Terms(resources, [], False), code

    def _argument(self, annotation: Any, terms: list[Any], resources: list[Term]) -> Argument:
        found = unwrap(annotation)
        if found.optional:
            raise TypeError("a kernel takes nothing that may be absent. Write one kernel With it and one Without.")
        if found.has("Res") or found.core is Time:
            cls = _struct(class_in(found))
            writable = not found.has("Read") and not _is_immutable(cls)
            if writable and self._parallel:
                remedy = RANDOM_IN_PARALLEL if issubclass(cls, Random) else f"Take Res[Read[{cls.__name__}]]"
                raise TypeError(f"threads would race to write it. {remedy}, or drop parallel=True.")
            resources.append(Term("write" if writable else "read", cls))
            return Argument(cls, writable, True, len(resources) - 1)
        if not is_about_the_entity(found):
            raise TypeError(
                f"a kernel cannot take {show(annotation)}. It takes Struct components, Entity, filters, Time and Res "
                "of a Struct. Write the outcome to a component, for a Python system to act on."
            )
        terms.append(annotation)
        handed_out = checked_spec(tuple(terms)).handed_out
        if not TermList().add(annotation):
            return Argument()
        term = handed_out[-1]
        if term.cls is None:
            return Argument(_core.Entity, index=len(handed_out) - 1, stride=8)
        stride = 0 if term.link else layout_of(_struct(term.cls)).dtype.itemsize
        writable = term.use == "write" and not _is_immutable(term.cls)
        return Argument(_struct(term.cls), writable, False, len(handed_out) - 1, stride)


def _struct(cls: type) -> type:
    if cls not in layouts:
        raise TypeError(f"compiled code cannot use a Python object. Make {cls.__name__} a Struct.")
    return cls


def _is_immutable(cls: type) -> bool:
    return cls is Time or layout_of(cls).traits.get("immutable", False)


@overload
def kernel(function: Callable[..., None], /) -> Callable[..., None]: ...
@overload
def kernel(*, parallel: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]: ...
def kernel(function: Callable[..., None] | None = None, /, *, parallel: bool = False) -> Any:
    """Marks a system for one entity to be compiled by numba, when it is first added to a schedule.

    >>> @weft.kernel(parallel=True)
    ... def move(position: Position, velocity: weft.Read[Velocity], time: weft.Time) -> None:
    ...     position.x += velocity.x * time.delta

    It takes `Struct` components, `Entity`, filters, `Time` and `Res` of a `Struct`. It runs without the global lock,
    alongside other kernels. With `parallel`, its entities are also split among the threads of `Schedule.run_on`.
    Globals that it reads keep the values that they had when it was compiled. For random numbers, use `Random.stream`
    or give each entity a `Random`: `numpy.random` is not state. Calling the result runs the plain function.
    """
    if function is None:
        return lambda decorated: Kernel(decorated, parallel)
    return Kernel(function, parallel)
