"""Reads the file that `weft-bench --results=FILE` writes."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Ratio:
    """The best peer's median divided by Weft's, and its range over the repeats."""

    peer: str
    value: float
    weft: float
    low: float
    high: float

    @property
    def span(self) -> tuple[float, float]:
        return self.low, self.high


@dataclass
class Row:
    name: str
    size: int
    core: bool
    workload: bool
    counts: bool
    missed: bool
    cells: dict[str, str]
    ratio: Ratio | None

    @property
    def group(self) -> str:
        return "workloads" if self.workload else "core" if self.core else "further"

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
    workloads: Score
    core: Score
    further: Score
    rows: list[Row]

    def ratios(self) -> dict[tuple[str, int], Ratio]:
        return {row.key: row.ratio for row in self.rows if row.ratio}


def load(path: Path) -> Results:
    try:
        data = json.loads(path.read_text(encoding="utf-8"))
        workloads, core, further = (Score(**data.pop(group)) for group in ("workloads", "core", "further"))
        rows = [Row(ratio=Ratio(**row.pop("ratio")) if "ratio" in row else None, **row) for row in data.pop("rows")]
        return Results(workloads=workloads, core=core, further=further, rows=rows, **data)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise SystemExit(f"{path} holds no finished run of weft-bench ({error}). Record it again.") from error
