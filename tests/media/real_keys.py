"""Plays the sprites example: real key presses must move the player on screen.

Usage, under Xvfb: real_keys.py EXAMPLE FRAME_BUFFER XDOTOOL
"""

import struct
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

WIDTH = 1280
PLAYER_BGR = bytes([255, 170, 80])
PATIENCE_SECONDS = 60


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


def main(example: str, frame_buffer: str, xdotool: str) -> None:
    screen = Path(frame_buffer)

    def hold(key: str, what: str, is_there: Callable[[int, int], bool]) -> None:
        subprocess.run([xdotool, "keydown", key], check=True)
        wait_until(screen, what, is_there)
        subprocess.run([xdotool, "keyup", key], check=True)

    with subprocess.Popen([example], stdout=subprocess.DEVNULL) as game:
        try:
            wait_until(screen, "appeared", lambda x, y: True)
            hold("d", "went right", lambda x, y: x > WIDTH // 2 + 400)
            hold("Left", "went left", lambda x, y: x < WIDTH // 2 - 400)
        finally:
            game.terminate()  # SDL takes this as a request to close the window.
    if game.returncode != 0:
        sys.exit(f"The example ended with status {game.returncode}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
