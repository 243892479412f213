"""Checks that each public name in Doxygen's XML has a comment, hides weft::detail, and is used in tests/compatibility.

Doxygen says what is public and clang says what is used. The two meet on a declaration's file, line and name.
"""

import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from check_tidy import compiled_sources
from checkout import ROOT, files, read, report
from resolved_uses import Declaration, bare_name, declarations_used

PROOF = Path("tests/compatibility")
SCOPES = {"namespace", "class", "struct", "union", "concept"}
# The comment of this enum explains how all of its values are named.
DOCUMENTED_AS_A_WHOLE = "weft::media::Key"
COMMENTS_AND_STRINGS = re.compile(r'//.*|R"\((?s:.*?)\)"|"(?:\\.|[^"\\\n])*"')


@dataclass(frozen=True, order=True)
class PublicName:
    file: str
    line: int
    scope: str
    name: str
    documented: bool
    signature: str = ""
    needs_use: bool = True

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.scope}{'::' if self.scope else ''}{self.name}"


def has_comment(element: Element) -> bool:
    parts = element.findall("briefdescription") + element.findall("detaileddescription")
    return any(text.strip() for part in parts for text in part.itertext())


def place_of(element: Element) -> tuple[str, int]:
    location = next(iter(element.findall("location")))
    return location.attrib["file"], int(location.attrib["line"])


def names_in(compound: Element) -> Iterator[PublicName]:
    """A namespace, class or group of macros, and its members. Each overload is a name of its own."""
    scope = ""
    if compound.get("kind") in SCOPES:
        scope = compound.findtext("compoundname", "")
        outer, _, name = re.sub(r"<.*>", "", scope).rpartition("::")
        if scope != "std":
            is_namespace = compound.get("kind") == "namespace"
            yield PublicName(*place_of(compound), outer, name, has_comment(compound), needs_use=not is_namespace)
    for member in compound.iter("memberdef"):
        name = member.findtext("name", "")
        befriends = member.get("kind") == "friend" and not name.startswith("operator")
        if member.get("prot") == "private" or befriends:
            continue
        signature = member.findtext("definition", "") + member.findtext("argsstring", "")
        # A deleted function can have no use, and libclang does not show where a destructor runs.
        needs_use = not (name.startswith("~") or signature.endswith("=delete"))
        yield PublicName(*place_of(member), scope, name, has_comment(member), signature, needs_use)
        enum = f"{scope}::{name}"
        for value in member.iter("enumvalue"):
            documented = has_comment(value) or enum == DOCUMENTED_AS_A_WHOLE
            yield PublicName(*place_of(member), enum, value.findtext("name", ""), documented)


def public_names(folder: Path) -> list[PublicName]:
    compounds = (each for path in folder.glob("*.xml") for each in ElementTree.parse(path).iter("compounddef"))
    return sorted({name for each in compounds if each.get("prot") != "private" for name in names_in(each)})


def used_in_proof(build: Path, jobs: int) -> set[Declaration]:
    """Only the files that the build compiles count."""
    sources = [source for path, source in compiled_sources(build).items() if ROOT / PROOF in path.parents]
    with ProcessPoolExecutor(jobs) as pool:
        return {each for used in pool.map(partial(declarations_used, folder=ROOT / PROOF), sources) for each in used}


def problems(names: list[PublicName], used: set[Declaration]) -> Iterator[str]:
    if not names:
        yield "Doxygen found no public names."
    code = "\n".join(read(path) for path in files(".cpp", ".hpp") if PROOF in path.parents)
    if re.search(r"\bdetail\b", COMMENTS_AND_STRINGS.sub(" ", code)):
        yield f"{PROOF} uses weft::detail, which is not public."
    for each in names:
        if not each.documented:
            yield f"{each} has no /// comment."
        if re.search(r"detail::(?!Accessed\b)", each.signature):
            yield f"{each} shows weft::detail. Make it private, or start its comment with @private."
        if each.needs_use and Declaration(each.file, each.line, bare_name(each.name)) not in used:
            yield f"{each} is not used in {PROOF}. Use it in the folder of the release that adds it."


if __name__ == "__main__":
    xml, build, jobs = sys.argv[1:]
    found = public_names(Path(xml))
    report(problems(found, used_in_proof(Path(build), int(jobs))), f"{len(found)} public names")
