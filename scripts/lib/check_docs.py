"""Checks that the links in every Markdown file resolve, and that each C++ sample is part of one source file.

Samples are compared without white space and `//` comments. A line `// ...` stands for any number of lines.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from checkout import ROOT, files, read, report

FENCE = re.compile(r"^ *(`{3,})([^\n`]*)\n(.*?)^ *\1 *$", re.M | re.S)
LINK = re.compile(r'\]\(<?([^)\s>]+)|^\[[^\]]+\]: +(\S+)|\b(?:src|href)="([^"]+)"', re.M)
STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//.*')
ELISION = re.compile(r"^\s*// \.\.\..*$", re.M)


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


def broken_links(page: Path) -> Iterator[str]:
    for link in LINK.finditer(re.sub(r"`[^`\n]*`", "", prose(read(page)))):
        address = link[1] or link[2] or link[3]
        if re.match(r"[a-z]+:", address):
            continue
        name, _, anchor = unquote(address).partition("#")
        target = page.parent / name if name else page
        if not (ROOT / target).exists():
            yield f"{place(page, link)}: {address} does not exist"
        elif anchor and target.suffix == ".md" and anchor not in anchors(target):
            yield f"{place(page, link)}: {address} names no heading"


def squeezed(code: str) -> str:
    return "".join(STRING_OR_COMMENT.sub(lambda found: found[1] or "", code).split())


def holds(source: str, pieces: list[str]) -> bool:
    at = 0
    for piece in pieces:
        at = source.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return True


def stray_samples(page: Path, sources: list[str]) -> Iterator[str]:
    for block in FENCE.finditer(read(page)):
        if block[2].strip().lower() not in ("cpp", "c++", "cxx"):
            continue
        pieces = [squeezed(piece) for piece in ELISION.split(block[3])]
        if any(holds(source, pieces) for source in sources):
            continue
        lines = block[3].splitlines()
        unknown = [line.strip() for line in lines if not any(squeezed(line) in source for source in sources)]
        hint = f"none has the line: {unknown[0]}" if unknown else "mark each gap with a line `// ...`"
        yield f"{place(page, block)}: this sample is in no source file; {hint}"


if __name__ == "__main__":
    code = [squeezed(read(path)) for path in files(".cpp", ".hpp", ".inl")]
    pages = files(".md")
    faults = [fault for page in pages for fault in (*broken_links(page), *stray_samples(page, code))]
    report(faults, f"{len(pages)} pages")
