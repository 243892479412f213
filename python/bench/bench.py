"""Measures the package beside esper, Mesa and C++, as far as those are installed.

The contestants of a row take turns, and a ratio is that of their medians. Those that do the same sums must agree on
a checksum, and the two Schelling models on the share of households that end up content.
"""

import argparse
import importlib
import importlib.util
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import contestants

import schelling
import weft.esper

SAMPLE_SECONDS = 0.05
SCHELLING_STEPS = 5


class Sample(NamedTuple):
    seconds: float
    check: float


Sampler = Callable[[], Sample]


def frames_of(contestant: contestants.Contestant) -> Sampler:
    for _ in range(3):
        start = time.perf_counter()
        contestant.frame()
    frames = max(3, round(SAMPLE_SECONDS / (time.perf_counter() - start)))
    checksum = contestant.checksum()

    def sample() -> Sample:
        contestant.frame()
        start = time.perf_counter()
        for _ in range(frames):
            contestant.frame()
        return Sample((time.perf_counter() - start) / frames, checksum)

    return sample


def in_cpp(program: Path, count: int) -> Sampler:
    command = [str(program), str(count), str(100_000_000 // count)]
    return lambda: Sample(*map(float, subprocess.run(command, capture_output=True, check=True).stdout.split()))


def town_in_weft(side: int) -> Sample:
    world, schedule = schelling.build(side, seed=1)
    start = time.perf_counter()
    for _ in range(SCHELLING_STEPS):
        schedule.step(world)
    return Sample((time.perf_counter() - start) / SCHELLING_STEPS, schelling.share_content(world))


def town_in_mesa(side: int) -> Sample:
    """Mesa's own example, which has the same rules, without its collecting of data."""
    model = importlib.import_module("mesa.examples.basic.schelling.model").Schelling(side, side, seed=1)
    model.datacollector.collect = lambda model: None
    start = time.perf_counter()
    for _ in range(SCHELLING_STEPS):
        model.step()
    return Sample((time.perf_counter() - start) / SCHELLING_STEPS, model.happy / len(model.agents))


def report(title: str, count: int, own: Sampler, peer: Sampler | None, repeats: int, tolerance: float = 0) -> None:
    if peer is None:
        seconds = statistics.median(own().seconds for _ in range(repeats))
        print(f"| {title} | {count:,} | {seconds * 1e6:,.1f} | | | | unchecked |", flush=True)
        return
    pairs = [(own(), peer()) for _ in range(repeats)]
    if any(abs(ours.check - theirs.check) > tolerance for ours, theirs in pairs):
        sys.exit(f"{title}: the results differ: {pairs[0][0].check} and {pairs[0][1].check}")
    ours, theirs = (statistics.median(sample.seconds for sample in side) for side in zip(*pairs, strict=True))
    ratios = [peers.seconds / wefts.seconds for wefts, peers in pairs]
    checks = " and ".join(dict.fromkeys(f"{sample.check:.{3 if tolerance else 9}g}" for sample in pairs[0]))
    times = f"{ours * 1e6:,.1f} | {theirs * 1e6:,.1f}"
    spread = f"{min(ratios):.3g} to {max(ratios):.3g}"
    print(f"| {title} | {count:,} | {times} | {theirs / ours:.3g} | {spread} | {checks} |", flush=True)


def measure(count: int, yardstick: Path | None, repeats: int) -> None:
    esper = importlib.import_module("esper") if importlib.util.find_spec("esper") else None
    steady = frames_of(contestants.with_esper(esper, count, 0)) if esper else None
    report("`weft.esper`, steady", count, frames_of(contestants.with_esper(weft.esper, count, 0)), steady, repeats)
    systems: dict[str, Callable[..., None]] = {
        "plain loop over `Struct`s": contestants.by_row,
        "plain system for one entity": contestants.one_body,
        "`chunks()`, a field at a time": contestants.by_field,
        "`chunks()`, `np.asarray` of each `Struct`": contestants.by_struct,
        "kernel": contestants.compiled,
    }
    for title, system in systems.items():
        report(title, count, frames_of(contestants.with_system(system, count)), steady, repeats)
    split = contestants.with_system(weft.kernel(parallel=True)(contestants.one_body), count, threads=2)
    report("kernel, `parallel` on 2 threads", count, frames_of(split), steady, repeats)
    kernel = frames_of(contestants.with_system(contestants.compiled, count))
    report("kernel, against C++", count, kernel, in_cpp(yardstick, count) if yardstick else None, repeats)

    churning = frames_of(contestants.with_esper(esper, count, 0.02)) if esper else None
    own = frames_of(contestants.with_esper(weft.esper, count, 0.02))
    report("`weft.esper`, 2% replaced each frame", count, own, churning, repeats)

    healing = frames_of(contestants.healing_in_esper(esper, count, "loop")) if esper else None
    report("plain loop over one `int` field", count, frames_of(contestants.healing_in_weft(count)), healing, repeats)
    for title, way in {"look up by id": "look up", "remove and add": "replace"}.items():
        healing = frames_of(contestants.healing_in_esper(esper, count, way)) if esper else None
        own = frames_of(contestants.healing_in_esper(weft.esper, count, way))
        report(f"`weft.esper`, {title}", count, own, healing, repeats)

    side = round(math.sqrt(count / schelling.DENSITY))
    mesa = (lambda: town_in_mesa(side)) if importlib.util.find_spec("mesa") else None
    report("Schelling, against Mesa", count, lambda: town_in_weft(side), mesa, min(repeats, 3), 2 / math.sqrt(count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000], help="the numbers of entities")
    parser.add_argument("--repeats", type=int, default=15, help="the samples of each contestant")
    # The program that runs the C++ system, which scripts/python gives.
    parser.add_argument("--yardstick", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    print("| row | entities | Weft, µs | peer, µs | ratio | spread | checksum |\n" + "|---" * 7 + "|")
    for count in arguments.sizes:
        measure(count, arguments.yardstick, arguments.repeats)
    absent = [name for name in ("esper", "mesa") if importlib.util.find_spec(name) is None]
    print(f"\nPython {sys.version.split()[0]}. Not installed: {', '.join(absent) or 'nothing'}.")


if __name__ == "__main__":
    main()
