"""Checks that each folder of src/weft includes only what it may, and that its headers need no other library.

A header that does need one belongs in a subfolder named `private`, which is not installed.
Also checks that only base/detail/compiler.hpp uses what is specific to a compiler or a processor.
"""

import os
import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from checkout import INCLUDE, files, read, report

LIBRARY = Path("src/weft")
CORE = ["base", "storage", "query", "world", "schedule", "weft"]  # The last is weft.hpp.
MAY_INCLUDE = {
    **{part: CORE[:index] for index, part in enumerate(CORE)},
    "save": CORE,
    "space": CORE,
    "media": [*CORE, "space"],
    "inspect": CORE,
}
OUTSIDE_LIBRARIES = {"save": r"rapidjson/|fast_float/|xxh", "media": r"SDL|imgui|imstb", "inspect": r"imgui|imstb"}
STANDARD_HEADER = r"[a-z_]+"
SYSTEM_HEADER = r"sys/\w+\.h|(unistd|fcntl|pthread|sched|dlfcn|cxxabi|io|windows)\.h"

COMPILER_HEADER = LIBRARY / "base/detail/compiler.hpp"
# Names reserved for the compiler, attributes and pragmas of its own, assembly and intrinsics.
EXTENSION = re.compile(r"\b(__\w+|_[A-Z]\w*|_mm\w+|asm|WEFT_GNU|WEFT_GCC)\b|\b(gnu|clang|msvc)::|#\s*pragma\s+\w+")
# The standard's own, and those of an operating system.
NO_EXTENSION = re.compile(r"__(VA_ARGS|VA_OPT|FILE|LINE|func|linux|unix|APPLE)__|(__cpp|_SC)_\w+|_WIN32|#pragma once")
WINDOWS_MACRO = re.compile(r"\b(min|max)\(")
COMMENT_OR_LITERAL = re.compile(r"""//.*|"(\\.|[^"\\])*"|'(\\.|[^'\\])'""")


def part_of(path: Path) -> str:
    """`save` for both save.hpp and save/schema.hpp."""
    return path.relative_to(LIBRARY).parts[0].removesuffix(".hpp")


def is_public(path: Path) -> bool:
    return path.suffix != ".cpp" and "private" not in path.parts


def resolve(path: Path, bracket: str, name: str) -> Path:
    beside = bracket == '"' and not name.startswith("weft/")
    return Path(os.path.normpath((path.parent if beside else LIBRARY.parent) / name))


def cycles(sources: list[Path]) -> Iterator[str]:
    """Names one cycle, if there is any. `#pragma once` would hide it until the order of includes changed."""
    graph: TopologicalSorter[Path] = TopologicalSorter()
    for path in sources:
        for include in filter(None, map(INCLUDE.match, read(path).splitlines())):
            graph.add(resolve(path, include[1], include[2]), path)
    try:
        graph.prepare()
    except CycleError as error:
        yield "Headers include each other in a cycle: " + " -> ".join(map(str, error.args[1]))


def fault(path: Path, bracket: str, name: str) -> str | None:
    part = part_of(path)
    target = resolve(path, bracket, name)
    if LIBRARY in target.parents:
        if part_of(target) not in [part, *MAY_INCLUDE[part]]:
            return f"{part} may include only {', '.join([*MAY_INCLUDE[part], part])}"
        if not is_public(target) and is_public(path):
            return "that file is private, and so is not installed"
    elif not re.fullmatch(STANDARD_HEADER, name):
        if is_public(path):
            return "an installed header may include only Weft and the standard library"
        allowed = part in OUTSIDE_LIBRARIES and re.match(OUTSIDE_LIBRARIES[part], name)
        if not allowed and not re.fullmatch(SYSTEM_HEADER, name):
            return f"{part} may not depend on this library"
    return None


def unportable(path: Path, line: str) -> Iterator[str]:
    code = COMMENT_OR_LITERAL.sub("", line)
    for found in EXTENSION.finditer(code):
        saves_macros = path.stem in ("hide_macros", "restore_macros") and found[0].endswith("_macro")
        if path != COMPILER_HEADER and not saves_macros and not NO_EXTENSION.fullmatch(found[0]):
            yield f"{found[0]} is not standard C++. Put it in {COMPILER_HEADER}, with a fallback"
    if is_public(path) and (call := WINDOWS_MACRO.search(code)):
        yield f"windows.h makes {call[1]} a macro. In an installed header, write (std::{call[1]})(...)"


def problems(sources: list[Path]) -> Iterator[str]:
    for path in sources:
        if part_of(path) not in MAY_INCLUDE:
            yield f"{path}: scripts/lib/check_includes.py does not say what {part_of(path)} may include"
            continue
        for number, line in enumerate(read(path).splitlines(), 1):
            if (include := INCLUDE.match(line)) and (why := fault(path, include[1], include[2])):
                yield f"{path}:{number}: includes {include[2]}, but {why}"
            yield from (f"{path}:{number}: {what}" for what in unportable(path, line))


if __name__ == "__main__":
    library = [path for path in files(".cpp", ".hpp", ".inl") if LIBRARY in path.parents]
    report([*problems(library), *cycles(library)], f"the includes of {len(library)} files")
