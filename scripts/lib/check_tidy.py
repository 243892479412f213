"""Runs clang-tidy on every source file, several times sooner than one run for each.

clang-tidy spends most of its time on reading the standard library and GoogleTest, so neighbouring files are joined
into one, with their clashing names numbered. A batch can only acquit: a file that it finds fault with, or
that does not compile in company, gets an ordinary run of its own, and that run decides.
"""

import argparse
import json
import re
import shlex
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path

from checkout import INCLUDE, ROOT, files, read, report

OPTIONS = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
# Left to itself, conda-forge's clang looks for the standard library in its own prefix.
SYSTEM_HEADERS = ["--sysroot=/", "--gcc-toolchain=/usr"]
BATCH_SIZE = 80
# clang-format puts whatever is declared in a namespace at the start of its line.
TYPE = re.compile(
    r"^(?:struct|class|union|enum class|enum|using|concept) +(?:alignas\(\w+\) +)?(?!namespace\b)(\w+)\b(?![:<])", re.M
)
FUNCTION_OR_VARIABLE = re.compile(r"^(?!namespace|using)[a-z\[A-Z][^=({\n]*[ *&]([a-z]\w*)(?:\(| =|\{|\[|;)", re.M)
# A macro that declares a fixture, as tests/support's STORAGE_SUITE does.
FIXTURE = re.compile(r"^STORAGE_SUITE\((\w+)", re.M)
# What would reach the other files of a batch: a macro with an ordinary name, or a global `operator new`.
BAD_COMPANY = re.compile(r"^#define [a-z]|^\S.*\boperator new\(", re.M)
OWN_FAMILIES = ("examples/epidemic", "examples/tutorial", "src/weft/shard", "tests/inspect", "tests/tutorial")
KEYWORDS = {"alignas", "delete", "new"}
QUALIFIER = re.compile(r"(?:\.|->|>::|\b(\w+)::)\Z")
FINDING = re.compile(r"^(/.+?):(\d+):\d+: (error|note):", re.M)


@dataclass
class Source:
    path: Path
    flags: list[str]


def compiled_sources(build: Path) -> dict[Path, Source]:
    """Each file that the build compiles, with the flags that affect what it means."""
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        sources[path] = Source(path, [word for word in words if word.startswith(("-I", "-isystem", "-D", "-std"))])
    return sources


def declared_names(text: str) -> set[str]:
    return {*TYPE.findall(text), *FIXTURE.findall(text), *FUNCTION_OR_VARIABLE.findall(text)} - KEYWORDS


@cache
def types_in_headers() -> set[str]:
    return {name for header in files(".hpp") for name in TYPE.findall(read(header))}


def local_names(text: str) -> set[str]:
    """What no header declares: all that a program defines, or else what is in unnamed namespaces."""
    if re.search(r"^(int main|TEST|TYPED_TEST|RC_GTEST)", text, re.M):
        return declared_names(text)
    return declared_names("".join(re.findall(r"^namespace \{.*?^\}  // namespace$", text, re.M | re.S)))


def numbered(text: str, names: set[str], number: int) -> str:
    """Appends the number to the names, but for members and for those of other namespaces."""
    own_spaces = set(re.findall(r"^namespace (?!weft\b)(?:\w+::)*(\w+) \{", text, re.M))

    def rename(found: re.Match[str]) -> str:
        name = found[0]
        if name not in names:
            return name
        qualifier = QUALIFIER.search(text, max(0, found.start() - 80), found.start())
        return f"{name}{number}" if not qualifier or qualifier[1] in {*own_spaces, name} else name

    return re.sub(r"\b\w+\b(?!\.hpp|::(?![\w*]))", rename, text)


def joined(batch: list[Source]) -> list[tuple[Source, str]]:
    """The lines of one file that holds them all, each with its origin."""
    texts = [read(source.path) for source in batch]
    declared = Counter(name for text in texts for name in local_names(text) | {*TYPE.findall(text)})
    clashing = {name for name, count in declared.items() if count > 1} | types_in_headers()
    lines = []
    for number, (source, text) in enumerate(zip(batch, texts, strict=True)):
        renamed = numbered(text, local_names(text) & clashing, number)
        for original, line in zip(text.splitlines(), renamed.splitlines(), strict=True):
            if include := INCLUDE.match(original):
                beside = source.path.parent / include[2]
                line = f'#include "{beside}"' if include[1] == '"' and beside.exists() else original
                line += "  // NOLINT(readability-duplicate-include)" * (text.count(include[0]) == 1)
            lines.append((source, line))
    return lines


def tidy(program: str, path: Path, flags: list[str]) -> str:
    """What clang-tidy objects to, if anything."""
    command = [program, *OPTIONS, str(path), "--", "-w", "-ferror-limit=0", *SYSTEM_HEADERS, *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    return f"{run.stdout}{run.stderr}clang-tidy failed on {path}" if run.returncode else ""


def suspects(program: str, batch: list[Source], scratch: Path) -> list[Source]:
    """The files that a run over the whole batch cannot acquit."""
    if len(batch) < 2:
        return batch
    lines = joined(batch)
    scratch.write_text("".join(f"{line}\n" for _, line in lines), encoding="utf-8")
    output = tidy(program, scratch, list(dict.fromkeys(flag for source in batch for flag in source.flags)))
    if not output:
        return []
    scratch.with_suffix(".log").write_text(output, encoding="utf-8")
    errors = [(Path(name), int(line)) for name, line, kind in FINDING.findall(output) if kind == "error"]
    named = [lines[line - 1][0] for path, line in errors if path == scratch]
    if named and len(named) == len(errors) and "clang-diagnostic-error" not in output:
        return [source for source in batch if source in named]
    # The fault is in a header, or the code did not compile and so was not checked in full.
    if not named:
        return batch
    rest = [source for source in batch if source not in named]
    among_rest = suspects(program, rest, scratch.with_stem(scratch.stem + "r"))
    return [source for source in batch if source in named] + among_rest


def family(source: Source) -> str:
    """Only files of one family are joined. The headers of some folders declare common names globally."""
    parts = source.path.relative_to(ROOT).parts
    if "plugin" in parts or BAD_COMPANY.search(read(source.path)):
        return str(source.path)
    folder = "/".join(parts)
    return next((own for own in OWN_FAMILIES if folder.startswith(f"{own}/")), parts[0])


def batches(sources: list[Source]) -> list[list[Source]]:
    """Even runs of neighbours, none of which spans two families."""
    result = []
    for _, group in groupby(sorted(sources, key=family), family):
        folder = list(group)
        count = -(-len(folder) // BATCH_SIZE)
        result += [folder[len(folder) * i // count : len(folder) * (i + 1) // count] for i in range(count)]
    return sorted(result, key=len, reverse=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tidy", required=True, help="the clang-tidy to run")
    parser.add_argument("--build", type=Path, required=True, help="the folder with compile_commands.json")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("paths", type=Path, nargs="+")
    arguments = parser.parse_args()

    compiled = compiled_sources(arguments.build)
    paths = sorted(path.resolve() for path in arguments.paths)
    for path in paths:
        if path not in compiled:
            print(f"Skipping {path.relative_to(ROOT)}, which this build does not compile.")
    sources = [compiled[path] for path in paths if path in compiled]
    groups = batches(sources)
    scratches = [arguments.build.resolve() / f"batch{index}.cpp" for index in range(len(groups))]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        alone = [source for found in pool.map(partial(suspects, arguments.tidy), groups, scratches) for source in found]
        verdicts = pool.map(lambda source: tidy(arguments.tidy, source.path, source.flags), alone)
        report(filter(None, verdicts), f"{len(sources)} files in {len(groups)} batches, {len(alone)} of them alone")


if __name__ == "__main__":
    main()
