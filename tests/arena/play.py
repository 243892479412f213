"""Plays Arena with real key presses, through each of its scenes, and replays the recording headless.

Usage, on a display: play.py ARENA XDOTOOL
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

PATIENCE_SECONDS = 60


def repeat(what: str, attempt: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not attempt():
        if time.monotonic() > deadline:
            sys.exit(f"The game never {what}.")
        time.sleep(0.02)


def play(game: "subprocess.Popen[str]", save: Path, xdotool: str) -> None:
    def send(*words: str) -> None:
        subprocess.run([xdotool, *words], check=True)

    def saved_x() -> float:
        """Saves, and returns how far right the hero is."""
        save.unlink()
        send("key", "F5")
        repeat("saved", save.exists)
        entities = json.loads(save.read_text(encoding="utf-8"))["entities"]
        (hero,) = (entity["components"] for entity in entities if "hero" in entity["components"])
        return float(hero["transform"]["position"]["x"])

    def hold(key: str, what: str, is_there: Callable[[float], bool]) -> None:
        send("keydown", key)
        repeat(what, lambda: is_there(saved_x()))
        send("keyup", key)

    def begun() -> bool:
        send("key", "Return", "F5")
        time.sleep(0.2)
        return save.exists()

    def restarted() -> bool:
        send("key", "n")  # It counts only if it comes in a later frame than the key that paused the game.
        return saved_x() == 0

    def ended() -> bool:
        send("key", "x")
        return game.poll() is not None

    repeat("left the menu", begun)
    hold("a", "walked left", lambda x: x < -40)
    send("key", "Escape")
    repeat("began a new run", restarted)
    hold("d", "walked right", lambda x: x > 60)
    hold("r", "rewound", lambda x: x < 30)
    hold("a", "went on", lambda x: x < -20)
    send("key", "Escape")
    repeat("quit", ended)


def main(arena: str, xdotool: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        save, recording = Path(folder, "save.json"), Path(folder, "recording")
        command = [arena, "--save", str(save), "--record", str(recording)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as game:
            try:
                play(game, save, xdotool)
            finally:
                game.kill()
            played = game.communicate()[0]
        replayed = subprocess.run([arena, "--headless", "--replay", str(recording)], stdout=subprocess.PIPE, text=True)
        if game.returncode != 0 or replayed.returncode != 0 or not played or not replayed.stdout.endswith(played):
            sys.exit(f"The window ended with {game.returncode} and {played}The replay said:\n{replayed.stdout}")


if __name__ == "__main__":
    main(*sys.argv[1:])
