"""Checks that the links in every Markdown file resolve, and that each sample is part of one file that CI runs.

Usage: check_docs.py BUILD, the folder with compile_commands.json

A C++ sample must be in a compiled file, and a Python one in an example or a test. They are compared without white
space and comments. A line `// ...` or `# ...` stands for any number of lines.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from checkout import INCLUDE, ROOT, files, read, report

# A block must name one of these, so that no C++ goes unchecked under another label or none.
LANGUAGES = ("cpp", "cmake", "json", "python", "sh", "text")
# Compiled only to see them fail.
MISTAKES = Path("tests/misuse")

FENCE = re.compile(r"^ *(`{3,})([^\n`]*)\n(.*?)^ *\1 *$", re.M | re.S)
LINK = re.compile(r'\]\(<?([^)\s>]+)|^\[[^\]]+\]: +(\S+)|\b(?:src|href)="([^"]+)"', re.M)
STRING = r'("(?:\\.|[^"\\\n])*")'
COMMENTS = {"cpp": "//", "python": "#"}


def prose(text: str) -> str:
    """The text with its code blocks emptied, line for line."""
    return FENCE.sub(lambda block: "\n" * block[0].count("\n"), text)


def place(page: Path, found: re.Match[str]) -> str:
    number = found.string.count("\n", 0, found.start()) + 1
    return f"{page}:{number}"


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives the page's headings."""
    found: set[str] = set()
    for heading in re.findall(r"^#+ +(.*?) *$", prose(read(page)), re.M):
        stem = re.sub(r"\]\(.*?\)|[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchor, repeats = stem, 0
        while anchor in found:
            repeats += 1
            anchor = f"{stem}-{repeats}"
        found.add(anchor)
    return found


def broken_links(page: Path, in_checkout: set[Path]) -> Iterator[str]:
    for link in LINK.finditer(re.sub(r"`[^`\n]*`", "", prose(read(page)))):
        address = link[1] or link[2] or link[3]
        if re.match(r"[a-z]+:", address):
            continue
        name, _, anchor = unquote(address).partition("#")
        target = Path(os.path.normpath(page.parent / name)) if name else page
        if target not in in_checkout:
            yield f"{place(page, link)}: {address} is not in the checkout"
        elif anchor and (target.suffix != ".md" or anchor not in anchors(target)):
            yield f"{place(page, link)}: {address} names no heading"


def unreadable_blocks(page: Path) -> Iterator[str]:
    for block in FENCE.finditer(read(page)):
        if block[2] not in LANGUAGES:
            yield f"{place(page, block)}: label this block as one of: {' '.join(LANGUAGES)}"
    for stray in re.finditer(r"```|~~~", prose(read(page))):
        yield f"{place(page, stray)}: a block must be opened and closed by ``` on lines of their own"


def compiled_files(build: Path) -> set[Path]:
    """The source files that the build compiles, and the checkout's headers that they include."""
    commands = json.loads((build / "compile_commands.json").read_text())
    units = {Path(command["file"]).resolve() for command in commands}
    waiting = [path for path in files(".cpp") if ROOT / path in units and MISTAKES not in path.parents]
    headers = set(files(".hpp", ".inl"))
    found = set(waiting)
    while waiting:
        path = waiting.pop()
        for include in INCLUDE.finditer(read(path)):
            # Each folder on a target's include path is src or lies above the file that includes.
            places = [Path(os.path.normpath(folder / include[2])) for folder in (*path.parents, Path("src"))]
            header = next((candidate for candidate in places if candidate in headers), None)
            if header is not None and header not in found:
                found.add(header)
                waiting.append(header)
    return found


def squeezed(code: str, language: str) -> str:
    return "".join(re.sub(f"{STRING}|{COMMENTS[language]}.*", lambda found: found[1] or "", code).split())


def holds(source: str, pieces: list[str]) -> bool:
    at = 0
    for piece in pieces:
        at = source.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return True


def stray_samples(page: Path, code: dict[str, list[str]]) -> Iterator[str]:
    for block in FENCE.finditer(read(page)):
        if (language := block[2]) not in code:
            continue
        sources, gap = code[language], f"{COMMENTS[language]} ..."
        pieces = [squeezed(piece, language) for piece in re.split(rf"(?m)^\s*{re.escape(gap)}.*$", block[3])]
        if any(holds(source, pieces) for source in sources):
            continue
        lines = block[3].splitlines()
        unknown = [line.strip() for line in lines if not any(squeezed(line, language) in each for each in sources)]
        hint = f"none has the line: {unknown[0]}" if unknown else f"mark each gap with a line `{gap}`"
        yield f"{place(page, block)}: this sample is in no file that CI runs; {hint}"


def main(build: str) -> None:
    python = [path for path in files(".py") if path.parent in (Path("python/examples"), Path("python/tests"))]
    code = {
        "cpp": [squeezed(read(path), "cpp") for path in compiled_files(Path(build))],
        "python": [squeezed(read(path), "python") for path in python],
    }
    in_checkout = {entry for path in files("") for entry in (path, *path.parents)}
    pages = files(".md")
    faults: list[str] = []
    for page in pages:
        faults += [*broken_links(page, in_checkout), *unreadable_blocks(page), *stray_samples(page, code)]
    report(faults, f"{len(pages)} pages")


if __name__ == "__main__":
    main(*sys.argv[1:])
