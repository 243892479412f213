"""Asks libclang which of Weft's declarations a source file really uses.

A use is a name, a call or an operator that the compiler resolves to the declaration. An equal word, such as a local
variable, another class's member or another overload, is none. Nor is a name that depends on a template's parameter.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, TranslationUnit, conf

from check_tidy import Source
from checkout import ROOT

LIBRARY = f"{ROOT / 'src'}/"


@dataclass(frozen=True)
class Declaration:
    file: str
    line: int
    name: str


def bare_name(name: str) -> str:
    """Drops what clang and Doxygen spell differently: template arguments, and the type of a conversion."""
    return "operator" if re.match(r"operator\b", name) else re.sub(r"\s*<.*", "", name)


def lies_in(cursor: Cursor, folder: str) -> bool:
    file = cursor.location.file
    return file is not None and bool(file.name.startswith(folder))


def written_forms(cursor: Cursor) -> Iterator[Cursor]:
    """The declaration and the templates that it was made from, each also where it is first declared."""
    while cursor is not None:
        yield cursor
        yield cursor.canonical
        cursor = conf.lib.clang_getSpecializedCursorTemplate(cursor)


def declaration_of(cursor: Cursor) -> Declaration:
    # Doxygen gives an enum's values no line but the enum's.
    place = (cursor.semantic_parent if cursor.kind == CursorKind.ENUM_CONSTANT_DECL else cursor).location
    return Declaration(str(Path(place.file.name).relative_to(ROOT)), place.line, bare_name(cursor.spelling))


def with_owners(cursor: Cursor) -> Iterator[Cursor]:
    """The declaration and the classes around it: a use of a member is one of its class."""
    while cursor is not None and cursor.kind != CursorKind.NAMESPACE and lies_in(cursor, LIBRARY):
        yield cursor
        cursor = cursor.semantic_parent


def declarations_used(source: Source, folder: Path) -> set[Declaration]:
    """What the source uses, itself or in the headers that it includes from under the folder."""
    options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    unit = Index.create().parse(str(source.path), source.flags, options=options)
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            raise SystemExit(f"{source.path} does not compile: {diagnostic}")
    own = (each for top in unit.cursor.get_children() if lies_in(top, f"{folder}/") for each in top.walk_preorder())
    targets = (target for each in own if (target := each.referenced) is not None)
    forms = (form for target in targets for owner in with_owners(target) for form in written_forms(owner))
    return {declaration_of(form) for form in forms if lies_in(form, LIBRARY)}
