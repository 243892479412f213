"""What the checks share: the files of the checkout, their includes, and the way to report."""

import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')


def files(*suffixes: str) -> list[Path]:
    """The files with these endings that git does not ignore, relative to the root."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.split("\0")
    return sorted(Path(name) for name in names if name.endswith(suffixes) and (ROOT / name).is_file())


def read(path: Path) -> str:
    return (ROOT / path).read_text(encoding="utf-8-sig")


def report(problems: Iterable[str], checked: str) -> NoReturn:
    """Prints the problems and exits, with a failure if there are any."""
    count = 0
    for problem in problems:
        count += 1
        print(problem)
    print(f"Checked {checked}: {count} problems.")
    sys.exit(1 if count else 0)
