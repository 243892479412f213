"""Lists a function's parameters with their annotations, and says which parameter an error is about."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ._annotations import enclosing_names, evaluate, unwrap
from ._commands import require_callable
from ._errors import Error

PLAIN_TYPES = (bool, int, float, complex, str, bytes, tuple, frozenset)
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def _written(function: Any) -> Any:
    """The plain function that has the annotations, or else the callable itself."""
    while True:
        function = inspect.unwrap(function)
        if isinstance(function, functools.partial):
            function = function.func
        elif inspect.ismethod(function):
            function = function.__func__
        else:
            call = inspect.getattr_static(type(function), "__call__", None)
            return call if inspect.isfunction(call) else function


def name_of(function: Any) -> str:
    while isinstance(function, functools.partial):
        function = function.func
    if inspect.ismethod(function):
        owner = function.__self__
        return f"{(owner if isinstance(owner, type) else type(owner)).__name__}.{function.__name__}"
    return str(getattr(function, "__name__", type(function).__name__))


def names_around(function: Any) -> dict[str, Any]:
    """What the annotations of a function that was defined inside another may name, beside its globals."""
    written = _written(function)
    if not inspect.isfunction(written) or str not in map(type, inspect.get_annotations(written).values()):
        return {}
    names = enclosing_names(written.__qualname__, written.__globals__)
    for name, cell in zip(written.__code__.co_freevars, written.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            names[name] = cell.cell_contents
    return names


class Signature:
    """The parameters that Weft fills in, after the first few that a hook is given."""

    def __init__(self, function: Callable[..., Any], role: str, given: int = 0, local: Mapping[str, Any] = {}) -> None:
        self.title = f"{role} {name_of(require_callable(function))!r}"
        self.annotations: dict[str, Any] = {}
        written = require_callable(_written(function))
        try:
            signature = inspect.signature(function)
        except ValueError:  # A function written in C may have none.
            return
        try:
            signature.bind_partial(*range(given))
        except TypeError:
            raise TypeError(f"The {self.title} must take {given} positional arguments first.") from None
        self._module, self._local = getattr(written, "__globals__", {}), {**local, **names_around(function)}
        self._read(list(signature.parameters.values()), given)

    @contextlib.contextmanager
    def blame(self, name: str) -> Iterator[None]:
        try:
            yield
        except (AttributeError, Error, NameError, SyntaxError, TypeError) as error:
            raise TypeError(f"Parameter {name!r} of the {self.title}: {error}") from None

    def _read(self, parameters: list[inspect.Parameter], given: int) -> None:
        skipped = False
        for position, parameter in enumerate(parameters):
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            if parameter.kind in _POSITIONAL and position < given:
                continue
            with self.blame(parameter.name):
                if self._keeps_default(parameter):
                    skipped = True
                elif parameter.annotation is parameter.empty:
                    raise TypeError("it needs an annotation that says what it takes, such as Query[Position].")
                elif skipped or parameter.kind not in _POSITIONAL:
                    raise TypeError("Weft passes arguments by position, so move it before those that it leaves alone.")
                else:
                    self.annotations[parameter.name] = evaluate(parameter.annotation, self._module, self._local)

    def _keeps_default(self, parameter: inspect.Parameter) -> bool:
        if parameter.default is parameter.empty:
            return False
        if parameter.annotation is parameter.empty or parameter.kind is parameter.KEYWORD_ONLY:
            return True
        found = unwrap(evaluate(parameter.annotation, self._module, self._local))
        return found.origin in PLAIN_TYPES and not found.has("Res") and not found.has("Local")
