"""Lists the public API, for the tests that hold all of it to one rule."""

import builtins
import dataclasses
import inspect

import weft
import weft.esper

MODULES = (weft, weft.stage, weft.space, weft.esper)


def names_of(module):
    """Its `__all__`, and the names that are kept out of that only because they are those of builtins."""
    return [*module.__all__, *(name for name in vars(module) if name[0] != "_" and hasattr(builtins, name))]


def members_of(cls):
    inherited = dir(Exception) if issubclass(cls, Exception) else ()
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    names = {*dir(cls), *fields, *getattr(cls, "__match_args__", ())}
    return sorted(name for name in names if name[0] != "_" and name not in inherited)


def everything():
    """The owner, name and value of each public name and member. A field's value may be None."""
    waiting = [(module, name) for module in MODULES for name in names_of(module)]
    for owner, name in waiting:
        value = inspect.getattr_static(owner, name, None)
        value = value.__func__ if isinstance(value, staticmethod) else value
        yield owner, name, value
        if inspect.isclass(value):
            waiting += [(value, member) for member in members_of(value)]


def functions():
    """The title and function of each call that is written in Python, the constructors that programs use included."""
    made_by_weft = (weft.Batch, weft.Columns, weft.Commands, weft.Difference, weft.Pending, weft.Scene)
    made_by_weft += (weft.Schema.Entry, weft.Subscription, weft.System, weft.SystemInfo, weft.space.Hit)
    for owner, name, value in everything():
        title = f"{owner.__name__ if inspect.ismodule(owner) else f'weft.{owner.__qualname__}'}.{name}"
        if inspect.isclass(owner) and owner.__module__ in ("weft.space", "weft.esper"):
            title = f"{owner.__module__}.{owner.__name__}.{name}"
        is_constructor = inspect.isclass(value) and inspect.isfunction(vars(value).get("__init__"))
        if inspect.isfunction(value) or (is_constructor and value not in made_by_weft):
            yield title, value
