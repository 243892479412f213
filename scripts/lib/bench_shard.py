"""The benchmark of weft::shard. Each repeat runs every trial once, and a row is the ratio of two within a repeat."""

import argparse
import json
import statistics
import subprocess
import sys
from dataclasses import dataclass, replace
from typing import Any

from local_mpi import environment


@dataclass(frozen=True)
class Trial:
    model: str = "even"
    scale: int = 1
    threads: int = 1
    ranks: int = 1
    balance_every: int = 20


@dataclass(frozen=True)
class Row:
    name: str
    above: Trial
    below: Trial
    target: str
    figure: str = "seconds"


TILES = Trial()
CROWD = Trial("crowd", ranks=2)
ROWS = [
    Row("cost: tiles on one thread against one world", TILES, Trial("one-world"), "at most 1.15"),
    Row("speed-up: 2 threads", TILES, Trial(threads=2), "at least 1.7"),
    Row("speed-up: 2 ranks", TILES, Trial(ranks=2), "at least 1.7"),
    Row("speed-up: balancing a crowd on 2 ranks", replace(CROWD, balance_every=0), CROWD, "at least 1.4"),
    Row("scale: time of ten times the agents", Trial(scale=10), TILES, "at most 12"),
    Row("scale: memory of ten times the agents", Trial(scale=10), TILES, "at most 12", "peak"),
]
Outcome = dict[str, Any]


def run(trial: Trial, options: argparse.Namespace) -> Outcome:
    launcher = ["mpirun", "-n", str(trial.ranks)] if trial.ranks > 1 else []
    numbers = [options.agents * trial.scale, options.tiles, options.steps, trial.threads, trial.balance_every]
    command = [*launcher, options.program, trial.model, *map(str, numbers)]
    outcome: Outcome = json.loads(subprocess.check_output(command, env=environment(), stdin=subprocess.DEVNULL))
    print(f"{trial}: {outcome['seconds'] * 1000:.1f} ms a step", file=sys.stderr)
    return outcome


def require_agreement(outcomes: dict[Trial, list[Outcome]]) -> None:
    """The plain world has no hash to compare, since its newborns get other ids. Its course must be much the same."""
    hashes: dict[tuple[str, int], str] = {}
    for trial, runs in outcomes.items():
        if any(hashes.setdefault((trial.model, trial.scale), each["hash"]) != each["hash"] for each in runs):
            sys.exit(f"{trial} ended with another hash than a run of the same model.")
    plain = outcomes.get(Trial("one-world"))
    if plain and abs(plain[0]["infections"] / outcomes[TILES][0]["infections"] - 1) > 0.05:
        sys.exit("The plain world had another number of infections than the tiles.")


def print_tables(rows: list[Row], outcomes: dict[Trial, list[Outcome]], steps: int) -> None:
    print("| row | median | range | target |\n|---|---|---|---|")
    for row in rows:
        ratios = [a[row.figure] / b[row.figure] for a, b in zip(outcomes[row.above], outcomes[row.below], strict=True)]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"| {row.name} | {statistics.median(ratios):.2f} | {spread} | {row.target} |")
    print("\nFor a step, and on rank 0:\n")
    print("| trial | ms | systems | borders | exchanges | peak MB | ghosts | moves | kB sent | infections | hash |")
    print("|---" * 11 + "|")
    for trial, runs in outcomes.items():
        middle = sorted(runs, key=lambda each: float(each["seconds"]))[len(runs) // 2]
        times = [middle["seconds"], *(middle[part] / steps for part in ("systems", "borders", "exchanges"))]
        counts = [middle["peak"] / 1e6, middle["ghosts"], middle["migrations"] / steps, middle["bytes"] / steps / 1e3]
        name = f"{trial.model} x{trial.scale}, threads {trial.threads}, ranks {trial.ranks}"
        name += "" if trial.balance_every else ", no balancing"
        cells = [name, *(f"{time * 1000:.1f}" for time in times), *(f"{count:.0f}" for count in counts)]
        print(f"| {' | '.join(cells)} | {middle['infections']} | {middle['hash']} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench --shard", description=__doc__)
    parser.add_argument("program", help=argparse.SUPPRESS)
    parser.add_argument("rows", nargs="*", help="only the rows with one of these in their names")
    parser.add_argument("--agents", type=int, default=1_000_000)
    parser.add_argument("--tiles", type=int, default=0, help="along a side; by default as for weft-epidemic")
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_intermixed_args()
    rows = [row for row in ROWS if not options.rows or any(word in row.name for word in options.rows)]
    if not rows or min(options.agents, options.steps, options.repeats) < 1:
        parser.error("that leaves nothing to run")
    outcomes: dict[Trial, list[Outcome]] = {trial: [] for row in rows for trial in (row.above, row.below)}
    for _ in range(options.repeats):
        for trial, runs in outcomes.items():
            runs.append(run(trial, options))
    require_agreement(outcomes)
    print_tables(rows, outcomes, options.steps)


if __name__ == "__main__":
    main()
