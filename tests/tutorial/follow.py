"""Follows docs/tutorial.md from its first step, as a reader would: in an empty folder, against an installed Weft.

Usage, on a display: follow.py CHECKOUT BUILD CMAKE XDOTOOL

A block after "Create `FILE`:" or "Add to `FILE`:" goes into that file, and each line of an `sh` block is run. The
last line must print the `text` block that follows or, if none does, open the game's window. In the end the folder
must equal examples/tutorial/stardust.
"""

import difflib
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BLOCK = re.compile(r"^([^\n]*)\n\n```(\w*)\n(.*?)^```$", re.M | re.S)
PASTE = re.compile(r"(Create|Add to) `([\w.]+)`:$")
PATIENCE_SECONDS = 120


@dataclass
class Block:
    lead_in: str
    language: str
    text: str


def expect_same(what: str, expected: str, actual: str) -> None:
    if actual != expected:
        lines = difflib.unified_diff(expected.splitlines(), actual.splitlines(), "expected", "actual", lineterm="")
        sys.exit("\n".join([f"{what} is not as expected:", *lines]))


def paste(block: Block, folder: Path) -> None:
    instruction = PASTE.search(block.lead_in)
    if instruction is None:
        sys.exit(f"The page does not say where this goes:\n{block.text}")
    file = folder / instruction[2]
    if file.exists() == (instruction[1] == "Create"):
        sys.exit(f"A reader cannot do this: {instruction[0]}")
    file.write_text(f"{file.read_text()}\n{block.text}" if file.exists() else block.text)


def open_and_close(command: str, folder: Path, xdotool: str) -> None:
    search = [xdotool, "search", "--onlyvisible", "--name", "Stardust"]
    deadline = time.monotonic() + PATIENCE_SECONDS
    with subprocess.Popen(f"exec {command}", shell=True, cwd=folder) as game:
        while subprocess.run(search, capture_output=True, check=False).returncode != 0:
            if game.poll() is not None or time.monotonic() > deadline:
                game.kill()
                sys.exit(f"{command} opened no window.")
            time.sleep(0.05)
        game.terminate()  # SDL takes this as a request to close the window.
    if game.returncode != 0:
        sys.exit(f"{command} ended with status {game.returncode}.")


def follow(steps: str, folder: Path, xdotool: str) -> None:
    blocks = [Block(*found) for found in BLOCK.findall(steps)]
    if 2 * len(blocks) != steps.count("```"):
        sys.exit("Each block of the page needs a line of text and an empty line before it.")
    while blocks:
        block = blocks.pop(0)
        if block.language != "sh":
            paste(block, folder)
            continue
        *builds, program = block.text.splitlines()
        for command in builds:
            subprocess.run(command, shell=True, cwd=folder, check=True)
        if blocks and blocks[0].language == "text":
            printed = subprocess.check_output(program, shell=True, cwd=folder, text=True)
            expect_same(f"What {program} prints", blocks.pop(0).text, printed)
        else:
            open_and_close(program, folder, xdotool)


def contents(folder: Path) -> str:
    return "".join(f"=== {file.name}\n{file.read_text()}" for file in sorted(folder.iterdir()) if file.is_file())


def main(checkout: str, build: str, cmake: str, xdotool: str) -> None:
    page = Path(checkout, "docs/tutorial.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as home:
        subprocess.run([cmake, "--install", build, "--prefix", f"{home}/.local"], stdout=subprocess.DEVNULL, check=True)
        path = f"{Path(cmake).parent}{os.pathsep}{os.environ['PATH']}"
        os.environ.update(HOME=home, PATH=path)
        folder = Path(home, "stardust")
        folder.mkdir()
        follow(page[page.index("\n## 1. ") :], folder, xdotool)
        expect_same("The reader's folder", contents(Path(checkout, "examples/tutorial/stardust")), contents(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
