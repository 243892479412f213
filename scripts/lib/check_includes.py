"""Checks that the includes of src/weft, and of the programs that use it, keep to the layers of the architecture page.

A folder includes only folders that come before it in LAYERS, in its sources as in its headers. A module takes from
another only public headers and seams, and nobody outside takes its private ones. An installed header needs no
other library. Also checks that only base/detail/compiler.hpp uses what is specific to a compiler or a processor.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from checkout import INCLUDE, ROOT, files, read, report

LIBRARY = Path("src/weft")
# The folders of each module, lowest first. A folder's detail/ and private/ count as part of it.
LAYERS = {
    "core": """base reflect storage/memory storage/tables storage/index storage/links storage/events storage/resources
        storage query query/pattern world/stock world/routines world/reactions world/changes world/commands
        world/parameters world/state world schedule seams""".split(),
    "save": """save/io save/tree save/codec save/schema save/document save/load save/binary save/json save/compare save
        save/prefab save/stream""".split(),
    "space": ["space"],
    "media": ["media"],
    "net": ["net/transport", "net/wire", "net/game", "net/rollback", "net/session"],
    "shard": ["shard/model", "shard/tile", "shard/ranks", "shard/run"],
    "inspect": ["inspect"],
}
USES: dict[str, list[str]] = {
    "core": [],
    "save": ["core"],
    "space": ["core"],
    "media": ["core", "space"],
    "net": ["core", "save"],
    "shard": ["core", "save", "space"],
    # Only for the plain struct `net::Stats`, so it links no more than the core.
    "inspect": ["core", "net"],
}
# What another module may include beside public headers. The helpers of base/ know nothing of worlds.
SEAMS = re.compile(r"(seams|base)/detail/.*|space/detail/propagator\.hpp|save/detail/examine\.hpp")
# Programs include the front headers, as any user does. One that ships with a module may use its seams too.
PROGRAMS = {"tools": SEAMS, "arena": None, "examples": None, "python": None}
MOST_FILES = 25
OUTSIDE_LIBRARIES = {
    "save": r"rapidjson/|fast_float/|xxh",
    "media": r"SDL|imgui|imstb",
    "inspect": r"imgui|imstb",
    "net": r"mbedtls/|psa/|netdb\.h|netinet/|winsock2\.h|ws2tcpip\.h",
    "shard": r"mpi\.h|xxh",
}
STANDARD_HEADER = r"[a-z_]+"
SYSTEM_HEADER = r"sys/\w+\.h|(unistd|fcntl|pthread|sched|dlfcn|cxxabi|io|windows)\.h"

COMPILER_HEADER = LIBRARY / "base/detail/compiler.hpp"
# Names reserved for the compiler, attributes and pragmas of its own, assembly and intrinsics.
EXTENSION = re.compile(r"\b(__\w+|_[A-Z]\w*|_mm\w+|asm|WEFT_GNU|WEFT_GCC)\b|\b(gnu|clang|msvc)::|#\s*pragma\s+\w+")
# The standard's own, and those of an operating system.
NO_EXTENSION = re.compile(r"__(VA_ARGS|VA_OPT|FILE|LINE|func|linux|unix|APPLE)__|(__cpp|_SC)_\w+|_WIN32|#pragma once")
WINDOWS_MACRO = re.compile(r"\b(min|max)\(")
COMMENT_OR_LITERAL = re.compile(r"""//.*|"(\\.|[^"\\])*"|'(\\.|[^'\\])'""")


def folder_of(path: Path) -> str:
    """`save/io` for save/io/private/text.hpp, and the empty string for a front header."""
    return "/".join(part for part in path.relative_to(LIBRARY).parts[:-1] if part not in ("detail", "private"))


def module_of(path: Path) -> str:
    """`save` for both save.hpp and save/io/files.cpp."""
    top = path.relative_to(LIBRARY).parts[0].removesuffix(".hpp")
    return top if top in LAYERS else "core"


def height(path: Path) -> int:
    """The place of the file's folder in its module. A front header is above them all."""
    layers = LAYERS[module_of(path)]
    return layers.index(folder_of(path)) if folder_of(path) else len(layers)


def is_installed(path: Path) -> bool:
    return path.suffix != ".cpp" and "private" not in path.parts


def is_seam(path: Path, seams: re.Pattern[str] | None = SEAMS) -> bool:
    return seams is not None and bool(seams.fullmatch(path.relative_to(LIBRARY).as_posix()))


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


def fault_within_weft(path: Path, target: Path) -> str | None:
    module, other = module_of(path), module_of(target)
    if not (ROOT / target).is_file():
        return "there is no such file"
    if is_installed(path) and not is_installed(target):
        return "that file is private, and so is not installed"
    if other == module:
        return f"{folder_of(target)} is above {folder_of(path)}" if height(target) > height(path) else None
    if other not in USES[module]:
        return f"{module} may not use {other}"
    if module in ("net", "shard") and is_seam(target) and "base" not in target.parts:
        return f"{module} keeps to the public API, as a user's own module must"
    if not is_installed(target) or ("detail" in target.parts and not is_seam(target)):
        return f"that is internal to {other}. Use a public header or a seam"
    return None


def fault(path: Path, bracket: str, name: str) -> str | None:
    target = resolve(path, bracket, name)
    if LIBRARY not in path.parents:
        if LIBRARY not in target.parents or target.parent == LIBRARY or is_seam(target, PROGRAMS[path.parts[0]]):
            return None
        return "a program includes only Weft's front headers"
    if LIBRARY in target.parents:
        return fault_within_weft(path, target)
    if re.fullmatch(STANDARD_HEADER, name):
        return None
    if is_installed(path):
        return "an installed header may include only Weft and the standard library"
    module = module_of(path)
    allowed = module in OUTSIDE_LIBRARIES and re.match(OUTSIDE_LIBRARIES[module], name)
    return None if allowed or re.fullmatch(SYSTEM_HEADER, name) else f"{module} may not depend on this library"


def unportable(path: Path, line: str) -> Iterator[str]:
    code = COMMENT_OR_LITERAL.sub("", line)
    for found in EXTENSION.finditer(code):
        saves_macros = path.stem in ("hide_macros", "restore_macros") and found[0].endswith("_macro")
        if path != COMPILER_HEADER and not saves_macros and not NO_EXTENSION.fullmatch(found[0]):
            yield f"{found[0]} is not standard C++. Put it in {COMPILER_HEADER}, with a fallback"
    if is_installed(path) and (call := WINDOWS_MACRO.search(code)):
        yield f"windows.h makes {call[1]} a macro. In an installed header, write (std::{call[1]})(...)"


def bad_includes(path: Path) -> Iterator[str]:
    for number, line in enumerate(read(path).splitlines(), 1):
        if (include := INCLUDE.match(line)) and (why := fault(path, include[1], include[2])):
            yield f"{path}:{number}: includes {include[2]}, but {why}"


def problems(library: list[Path]) -> Iterator[str]:
    unplaced = [path for path in library if folder_of(path) not in ["", *LAYERS[module_of(path)]]]
    yield from (f"{path}: LAYERS in scripts/lib/check_includes.py lacks {folder_of(path)}" for path in unplaced)
    if unplaced:
        return
    for folder, count in Counter(path.parent for path in library).items():
        if count > MOST_FILES:
            yield f"{folder} has {count} files. Give each concept a folder, of at most {MOST_FILES}"
    for path in library:
        yield from bad_includes(path)
        if not re.match(r"(#pragma once\n\n)?// ", read(path)):
            yield f"{path}:1: open the file with a comment that says what it is for"
        for number, line in enumerate(read(path).splitlines(), 1):
            yield from (f"{path}:{number}: {what}" for what in unportable(path, line))


if __name__ == "__main__":
    sources = files(".cpp", ".hpp", ".inl")
    own = [path for path in sources if LIBRARY in path.parents]
    programs = [path for path in sources if path.parts[0] in PROGRAMS]
    outside = [problem for path in programs for problem in bad_includes(path)]
    report([*problems(own), *cycles(own), *outside], f"the includes of {len(own) + len(programs)} files")
