"""Explains a call that failed because of a wrong argument, from the annotations of the function that was called.

The native half would name a private method and list C++ types. Nothing is checked until a call has failed, so a right
one pays only for the wrapper. The calls about one entity do without even that, and word their errors natively.
"""

import functools
import inspect
import os
import sys
import traceback
import types
import typing
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeVar

import numpy as np

from . import _core
from ._annotations import is_class

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

Handle = SupportsIndex | None
"""What every call takes as an entity: an `Entity`, the number of one, or None for the null handle."""

# What passes for each of these, as NumPy's numbers do.
_LIKE: dict[type, tuple[type, ...]] = {
    int: (SupportsIndex,),
    float: (typing.SupportsFloat, SupportsIndex),
    bytes: (bytes, bytearray, memoryview),
}
_WORDS = {
    bytes: "bytes",
    _core.Stage: "a stage, such as weft.stage.update,",
    int: "a whole number",
    float: "a number",
    type(None): "None",
    SupportsIndex: "an Entity",
    type: "a class",
}


def explained(function: Function) -> Function:
    """Has the function's errors name a wrong argument."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except (AttributeError, TypeError) as error:
            if (better := _explanation(function, arguments, keywords, error)) is None:
                raise
        raise better

    return typing.cast(Function, call)


def explained_methods(cls: Class) -> Class:
    """Applies `explained` to the constructor, and to each public method that takes an argument."""
    for name, member in list(vars(cls).items()):
        is_public = name == "__init__" or not name.startswith("_")
        if is_public and inspect.isfunction(member) and member.__code__.co_argcount > 1:
            setattr(cls, name, explained(member))
    return cls


def _explanation(function: Any, arguments: Any, keywords: Any, error: Exception) -> Exception | None:
    frames = traceback.walk_tb(error.__traceback__)
    packages = {frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames}
    if packages - {__package__, "numpy"} - sys.stdlib_module_names:  # It came from a hook, a rule or a system.
        return None
    signature, title = inspect.signature(function), function.__qualname__.removesuffix(".__init__")
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError:  # Python's own error says what is missing.
        return None
    call = f"{title}({', '.join(name for name in signature.parameters if name != 'self')})"
    for name, value in given.items():
        parameter = signature.parameters[name]
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        wanted = _classes_in(parameter.annotation)
        if wanted and not any(isinstance(value, _LIKE.get(cls, cls)) for cls in wanted):
            return TypeError(f"{call} takes {' or '.join(map(_a, wanted))} as {name!r}, but got {_shown(value)}.")
    if packages != {__package__} or "incompatible function arguments" not in str(error):
        return None
    # Each argument has the right class, so the native half could not convert a value.
    values = ", ".join(f"{name}={value!r}" for name, value in given.items() if name != "self")
    return ValueError(f"{call} got a value that is out of range, or of the wrong kind, among: {values}.")


def _classes_in(annotation: Any) -> list[type]:
    """The classes of which the annotation allows any. There are none if it says nothing that can be checked."""
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        parts = [_classes_in(part) for part in typing.get_args(annotation)]
        return [cls for part in parts for cls in part] if all(parts) else []
    cls = typing.get_origin(annotation) or annotation
    return [cls] if is_class(cls) and cls not in (Any, inspect.Parameter.empty) else []


def _a(cls: type) -> str:
    name = "path" if cls is os.PathLike else cls.__name__
    return _WORDS.get(cls) or f"{'an' if name[0] in 'AEIOaeio' else 'a'} {name}"


def _shown(value: object) -> str:
    if isinstance(value, type):
        return f"the class {value.__name__}"
    return repr(value) if isinstance(value, str | int | float | np.generic | None) else _a(type(value))
