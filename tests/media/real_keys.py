"""Plays the sprites example on an X server of its own: real key presses must move the player on screen.

Usage: real_keys.py EXAMPLE XVFB XDOTOOL
"""

import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

WIDTH, HEIGHT = 1280, 720
PLAYER_BGR = bytes([255, 170, 80])
PATIENCE_SECONDS = 60


@contextmanager
def running(command: list[str], environment: dict[str, str]) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def find_player(screen: Path) -> tuple[int, int] | None:
    """The top of the player's disc, in the XWD file that is Xvfb's frame buffer."""
    dump = screen.read_bytes()
    header = struct.unpack_from(">25I", dump)
    pixels = header[0] + 12 * header[19]  # They follow the header and the colour map.
    found = dump.find(PLAYER_BGR, pixels)
    if found < 0:
        return None
    y, x = divmod((found - pixels) // 4, WIDTH)
    return x, y


def wait_until(screen: Path, what: str, is_there: Callable[[int, int], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (player := find_player(screen)) is None or not is_there(*player):
        if time.monotonic() > deadline:
            sys.exit(f"The player never {what}. It is at {player}.")
        time.sleep(0.02)


def main(example: str, xvfb: str, xdotool: str) -> None:
    environment = dict(os.environ, SDL_VIDEODRIVER="x11")
    with tempfile.TemporaryDirectory() as folder:
        screen = Path(folder, "Xvfb_screen0")
        options = f"-displayfd 1 -nolisten tcp -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir".split()
        with running([xvfb, *options, folder], environment) as server:
            assert server.stdout is not None
            number = server.stdout.readline().strip()
            if not number:
                sys.exit("Xvfb did not start.")
            environment["DISPLAY"] = f":{number}"

            def hold(key: str, what: str, is_there: Callable[[int, int], bool]) -> None:
                subprocess.run([xdotool, "keydown", key], env=environment, check=True)
                wait_until(screen, what, is_there)
                subprocess.run([xdotool, "keyup", key], env=environment, check=True)

            with running([example], environment) as game:
                wait_until(screen, "appeared", lambda x, y: True)
                hold("d", "went right", lambda x, y: x > WIDTH // 2 + 400)
                hold("Left", "went left", lambda x, y: x < WIDTH // 2 - 400)
            # SDL takes the signal to terminate as a request to close the window.
            if game.returncode != 0:
                sys.exit(f"The example ended with status {game.returncode}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
