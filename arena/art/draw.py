#!/usr/bin/env python3
"""Draws Arena's pictures into arena/data/art, from the figures in figures.txt. Run it after editing either."""

import math
import random
import struct
import zlib
from pathlib import Path

Color = tuple[int, int, int, int]
Picture = list[list[Color]]

HERE = Path(__file__).resolve().parent
CLEAR = (0, 0, 0, 0)
WHITE = (255, 255, 255, 255)
SIDE = 16

# A capital is the lighter shade.
PALETTE = {
    "k": "14101c", "K": "4a4860",
    "w": "b4b8c8", "W": "f4f2e8",
    "r": "a82c40", "R": "f0505c",
    "o": "c4602c", "O": "ff9c40",
    "y": "d09c34", "Y": "ffe070",
    "g": "38904c", "G": "78dc64",
    "b": "3460d0", "B": "68c8ff",
    "p": "6c3ca8", "P": "b878f0",
    "n": "64402c", "N": "a06c40",
    "s": "f8c8a0",
}


def color(code: str) -> Color:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue, 255


def write_png(name: str, picture: Picture) -> None:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", len(picture[0]), len(picture), 8, 6, 0, 0, 0)
    pixels = b"".join(b"\0" + b"".join(map(bytes, row)) for row in picture)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels, 9)) + chunk(b"IEND", b"")
    (HERE.parent / "data" / "art" / f"{name}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def figure(rows: list[str]) -> Picture:
    """The figure, centred and outlined, with its silhouette beside it."""
    rows = [row + row[::-1] if len(row) == 7 else row for row in rows]
    top = (SIDE - len(rows)) // 2
    inked = {(x + 1, y + top): letter for y, row in enumerate(rows) for x, letter in enumerate(row) if letter != "."}
    outline = {(x + dx, y + dy): "k" for x, y in inked for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))}
    letters = outline | inked
    return [
        [color(PALETTE[letters[x, y]]) if (x, y) in letters else CLEAR for x in range(SIDE)]
        + [WHITE if (x, y) in inked else CLEAR for x in range(SIDE)]
        for y in range(SIDE)
    ]


def ground() -> Picture:
    """Dim flagstones with some moss, so that everything on them stands out."""
    side, stone = 256, 32
    chance = random.Random(1)
    shades = [chance.choice(["283032", "2b3335", "262e31"]) for _ in range((side // stone) ** 2)]

    def pixel(x: int, y: int) -> Color:
        x = (x + y // stone % 2 * stone // 2) % side
        if x % stone == 0 or y % stone == 0:
            return color("20272b")
        return color(shades[y // stone * (side // stone) + x // stone])

    picture = [[pixel(x, y) for x in range(side)] for y in range(side)]
    for _ in range(90):
        x, y = chance.randrange(side), chance.randrange(side)
        moss = chance.random() < 0.5
        for dx, dy in ((0, 0), (1, 1), (2, 0), (1, 2)) if moss else ((0, 0), (1, 0)):
            picture[(y + dy) % side][(x + dx) % side] = color("334a3c" if moss else "363e42")
    return picture


def shock_wave() -> Picture:
    radius = 48

    def pixel(x: int, y: int) -> Color:
        out = math.hypot(x + 0.5 - radius, y + 0.5 - radius) / radius
        return 255, 255, 255, 0 if out > 1 else 240 if out > 0.94 else 120 if out > 0.84 else 55

    return [[pixel(x, y) for x in range(2 * radius)] for y in range(2 * radius)]


def main() -> None:
    for block in (HERE / "figures.txt").read_text(encoding="utf-8").split("\n\n")[1:]:
        names, *rows = block.strip().splitlines()
        for variant in names.split():
            name, _, hue = variant.partition("=")
            shades = str.maketrans("xX", hue + hue.upper()) if hue else {}
            write_png(name, figure([row.translate(shades) for row in rows]))
    write_png("ground", ground())
    write_png("wave", shock_wave())


if __name__ == "__main__":
    main()
