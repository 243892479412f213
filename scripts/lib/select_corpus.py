"""Replaces a folder of tests/fuzz/corpus with the few inputs that together reach the most code.

Reads the control file of libFuzzer's -set_cover_merge. Files named finding-* stay.
"""

import argparse
from pathlib import Path

MOST_FILES = 30
MOST_BYTES = 40 * 1024
# A file in the repository costs more than its bytes.
OVERHEAD = 1024


def features_by_input(control: Path) -> dict[Path, set[str]]:
    lines = control.read_text().splitlines()
    count = int(lines[0])
    inputs = lines[2 : 2 + count]
    records = (line.split() for line in lines[2 + count :] if line.startswith("FT "))
    return {Path(inputs[int(words[1])]): set(words[2:]) for words in records}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("control", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()

    unreached = features_by_input(arguments.control)
    total = len(set().union(*unreached.values()))
    content = {path: path.read_bytes() for path in unreached}
    chosen: list[Path] = []
    reached: set[str] = set()
    room = MOST_BYTES
    while len(chosen) < MOST_FILES:
        unreached = {
            path: new for path, old in unreached.items() if len(content[path]) <= room and (new := old - reached)
        }
        if not unreached:
            break
        best = max(sorted(unreached), key=lambda path: len(unreached[path]) / (len(content[path]) + OVERHEAD))
        chosen.append(best)
        reached |= unreached[best]
        room -= len(content[best])

    for stale in arguments.folder.iterdir():
        if not stale.name.startswith("finding-"):
            stale.unlink()
    for path in chosen:
        (arguments.folder / path.name[:8]).write_bytes(content[path])
    print(f"{len(chosen)} files of {MOST_BYTES - room} bytes in all reach {len(reached)} of {total} features")


if __name__ == "__main__":
    main()
