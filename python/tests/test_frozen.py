"""Each public name, member and optional argument has a use in tests/compatibility, which keeps it working."""

import ast
import importlib
import inspect
import sys
from pathlib import Path

import public

FILES = sorted((Path(__file__).parents[2] / "tests" / "compatibility").glob("*/test_*.py"))
SOURCE = "".join(path.read_text(encoding="utf-8") for path in FILES)
NODES = list(ast.walk(ast.parse(SOURCE)))


def last_name(node):
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", None)


def methods_called(monkeypatch):
    """Runs the programs, and gives the class and name of each method or property that they themselves call."""
    called, files = set(), set(map(str, FILES))

    def note(frame, event, argument):
        caller = frame.f_back
        if caller.f_code.co_filename.endswith("_arguments.py"):
            caller = caller.f_back
        if caller.f_code.co_filename in files and "self" in frame.f_locals:
            called.add((type(frame.f_locals["self"]), frame.f_code.co_name))

    for path in FILES:
        if "kernels" in path.name:  # Compiling is slow, and a kernel calls no Python.
            continue
        monkeypatch.syspath_prepend(path.parent)
        tests = [test for name, test in vars(importlib.import_module(path.stem)).items() if name.startswith("test_")]
        before = sys.gettrace()
        sys.settrace(note)
        try:
            for test in tests:
                test()
        finally:
            sys.settrace(before)
    return called


def test_every_public_name_is_used(monkeypatch):
    called = methods_called(monkeypatch)
    attributes = {(last_name(node.value), node.attr) for node in NODES if isinstance(node, ast.Attribute)}
    for node in NODES:
        if isinstance(node, ast.ImportFrom):
            attributes |= {(node.module.split(".")[-1], alias.name) for alias in node.names}

    def is_used(owner, name, value):
        if inspect.ismodule(owner):
            return (owner.__name__.split(".")[-1], name) in attributes
        function = value.fget if isinstance(value, property) else value
        if inspect.isfunction(function) and "self" in inspect.signature(function).parameters:
            return any(issubclass(cls, owner) for cls, method in called if method == name)
        # Fields and native members cannot be traced, so they go by their names.
        return any(attribute == name for _, attribute in attributes)

    assert [f"{each[0].__name__}.{each[1]}" for each in public.everything() if not is_used(*each)] == []


def test_every_optional_argument_is_given_by_keyword():
    given = {(last_name(node.func), each.arg) for node in NODES if isinstance(node, ast.Call) for each in node.keywords}
    unused = [
        f"{title}({name}=)"
        for title, function in public.functions()
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.default is not parameter.empty
        and parameter.kind is not parameter.POSITIONAL_ONLY
        and (title.split(".")[-1], name) not in given
    ]
    assert unused == []


def test_the_name_of_every_parameter_is_recorded():
    recorded = {
        (title, name.strip())
        for line in SOURCE.splitlines()
        for title, _, names in [line.rstrip(")").partition("(")]
        for name in names.split(",")
    }
    missing = [
        f"{title}({name})"
        for title, function in public.functions()
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        and name != "self"
        and (title, name) not in recorded
    ]
    assert missing == []
