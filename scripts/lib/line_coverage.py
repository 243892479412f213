"""Sums gcov's counts over a build, and prints the line coverage of each folder of src/weft.

A line of a header or template is counted once, and has run if any program ran any instance of it.
A template that no program instantiates has no lines.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

LIBRARY = Path("src/weft").resolve()
# By file and line number, whether the line ran.
Lines = dict[Path, dict[int, bool]]


def collect(build: Path) -> Lines:
    lines: Lines = defaultdict(dict)
    # A file that was compiled and never ran has notes but no counts, and gcov gives it zeros.
    for notes in sorted(build.rglob("*.gcno")):
        command = ["gcov", "--json-format", "--stdout", str(notes)]
        report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        for source in report["files"]:
            path = Path(report["current_working_directory"], source["file"]).resolve()
            if not path.is_relative_to(LIBRARY):
                continue
            known = lines[path.relative_to(LIBRARY)]
            for line in source["lines"]:
                known[line["line_number"]] = known.get(line["line_number"], False) or line["count"] > 0
    return lines


def ranges(numbers: Iterable[int]) -> Iterator[str]:
    """`3-5` and `9` for 3, 4, 5 and 9."""
    for _, group in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in group]
        yield f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])


def missed(lines: Lines) -> Iterator[str]:
    for path, known in sorted(lines.items()):
        for where in ranges(number for number, ran in known.items() if not ran):
            yield f"src/weft/{path}:{where}\n"


def print_row(name: str, ran: list[bool]) -> float:
    percent = 100 * sum(ran) / len(ran)
    print(f"{name:<10} {sum(ran):>6} {len(ran):>6} {percent:>6.1f}%")
    return percent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="a build with --coverage whose tests have run")
    parser.add_argument("--least", type=float, required=True, help="the lowest percentage for a folder")
    arguments = parser.parse_args()

    lines = collect(arguments.build)
    folders: dict[str, list[bool]] = defaultdict(list)
    for path, known in sorted(lines.items()):
        if known:
            folders[path.parts[0]] += known.values()
    if not folders:
        sys.exit(f"{arguments.build} has no coverage data for src/weft")
    (arguments.build / "missed.txt").write_text("".join(missed(lines)))

    print(f"{'folder':<10} {'ran':>6} {'lines':>6}")
    short = [name for name, ran in folders.items() if print_row(name, ran) < arguments.least]
    print_row("all", [line for ran in folders.values() for line in ran])
    if short:
        missed_lines = arguments.build / "missed.txt"
        sys.exit(f"Line coverage is below {arguments.least:g}% in {', '.join(short)}. See {missed_lines}.")


if __name__ == "__main__":
    main()
