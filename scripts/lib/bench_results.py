"""Reads the file that `weft-bench --results=FILE` writes.

A file that was put together from an older run's tables lacks some figures, and has a `note` that says so.
"""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Ratio:
    """The best peer's median divided by Weft's, and its range over the repeats."""

    peer: str
    value: float
    weft: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def span(self) -> tuple[float, float]:
        return self.low or self.value, self.high or self.value


@dataclass
class Row:
    name: str
    size: int
    core: bool
    counts: bool
    missed: bool
    cells: dict[str, str]
    ratio: Ratio | None

    @property
    def key(self) -> tuple[str, int]:
        return self.name, self.size


@dataclass
class Score:
    mean: float
    ratios: int
    targets: int
    met: int


@dataclass
class Results:
    release: str
    date: str
    build: str
    peers: str
    processor: str
    threads: int
    core: Score
    further: Score
    rows: list[Row]
    note: str = ""

    @property
    def origin(self) -> str:
        return f"Weft {self.release} on {self.date}"

    def ratios(self) -> dict[tuple[str, int], Ratio]:
        return {row.key: row.ratio for row in self.rows if row.ratio}


def load(path: Path) -> Results:
    try:
        data = json.loads(path.read_text(encoding="utf-8"))
        core, further = Score(**data.pop("core")), Score(**data.pop("further"))
        rows = [Row(ratio=Ratio(**row.pop("ratio")) if "ratio" in row else None, **row) for row in data.pop("rows")]
        return Results(core=core, further=further, rows=rows, **data)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise SystemExit(f"{path} holds no finished run of weft-bench ({error}). Record it again.") from error
