#!/usr/bin/env python3
"""Tests whole programs: weft-epidemic and shard_ranks_test, alone and under mpirun. CTest runs each promise.

To kill 50 runs instead of a few:  tests/shard/programs.py --kills=50 KilledRunsResumeToTheSameHash
"""

import argparse
import os
import pty
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts/lib"))

from local_mpi import environment  # noqa: E402

# Crowded, so that balancing moves tiles, and lively, so that there are births, deaths, warnings and bounces.
MODEL = "--agents 4000 --tiles 6 --crowd --seed 5 --transmission 0.2 --detection 0.1 --births 0.01".split()
LONGEST_RUN = 120


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {complaint}")


@contextmanager
def started(
    command: list[str], over_tcp: bool = False, errors: int = subprocess.PIPE
) -> Iterator["subprocess.Popen[str]"]:
    """However the block ends, the process has ended by then. mpirun takes its ranks with it."""
    # A killed rank leaves its shared memory behind, so that goes in the test's own folder.
    settings = {**environment(over_tcp), "OMPI_MCA_btl_vader_backing_directory": os.getcwd()}
    with subprocess.Popen(
        command, env=settings, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def run(command: list[str], over_tcp: bool = False) -> tuple[int, str, str]:
    with started(command, over_tcp) as process:
        output, errors = process.communicate(timeout=LONGEST_RUN)
        return process.returncode, output, errors


def hash_of(command: list[str], over_tcp: bool = False) -> str:
    status, output, errors = run(command, over_tcp)
    hashes = re.findall(r"^hash ([0-9a-f]{16})$", output, re.MULTILINE)
    require(status == 0 and len(hashes) == 1 and output.endswith(f"{hashes[0]}\n"), f"{command}:\n{output}{errors}")
    return str(hashes[0])


def require_hash(expected: str, command: list[str], over_tcp: bool = False) -> None:
    found = hash_of(command, over_tcp)
    require(found == expected, f"{command} gave {found}, and not {expected}")


def require_refusal(message: str, command: list[str]) -> None:
    status, output, errors = run(command)
    said_once = len(re.findall(f"weft-epidemic: .*{message}", errors)) == 1
    require(status == 1 and said_once and "hash" not in output, f"{command} should say '{message}':\n{errors}")


def children_of(process: int) -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(status.read_text().rpartition(")")[2].split()[1]) == process:
                found.append(int(status.parent.name))
    return found


class Promises:
    def __init__(self, options: argparse.Namespace) -> None:
        self.bin: Path = options.bin.resolve()
        self.mpirun: str = options.mpirun
        self.kills: int = options.kills

    def epidemic(self, *flags: object, ranks: int = 0) -> list[str]:
        launcher = [self.mpirun, "-n", str(ranks)] if ranks else []
        return [*launcher, str(self.bin / "weft-epidemic"), *map(str, flags)]

    def HashIsTheSameOnAnyThreads(self) -> None:
        expected = hash_of(self.epidemic(*MODEL, "--steps", 40, "--threads", 1))
        for threads in (2, 3):
            require_hash(expected, self.epidemic(*MODEL, "--steps", 40, "--threads", threads))
        require(hash_of(self.epidemic(*MODEL, "--steps", 41)) != expected, "the steps make no difference")
        small = [hash_of(self.epidemic("--agents", 100, "--steps", 1, "--seed", seed)) for seed in (1, 2)]
        require(small[0] != small[1], "the seed makes no difference")

    def HashIsTheSameOnAnyRanks(self) -> None:
        flags = [*MODEL, "--steps", 40]
        expected = hash_of(self.epidemic(*flags, "--threads", 1))
        for ranks in (1, 2, 3, 5):
            for every in (0, 3):
                require_hash(expected, self.epidemic(*flags, "--balance-every", every, ranks=ranks))
        require_hash(expected, self.epidemic(*flags, "--threads", 2, ranks=3), over_tcp=True)
        hash_of(self.epidemic(*MODEL, "--steps", 15, "--checkpoint", "saved", ranks=3))
        hash_of(self.epidemic("--steps", 30, "--resume", "saved", "--checkpoint", "saved", ranks=5))
        require_hash(expected, self.epidemic(*flags, "--resume", "saved", ranks=2))
        require_hash(expected, self.epidemic(*flags, "--resume", "saved", "--threads", 3))

    def FilesAreWholeAfterAResume(self) -> None:
        def files(name: str) -> list[str]:
            return ["--steps", "30", "--csv", f"{name}.csv", "--curves", f"{name}-curves.png", "--map", f"{name}.png"]

        expected = hash_of(self.epidemic(*MODEL, *files("whole")))
        hash_of(self.epidemic(*MODEL, "--steps", 11, "--checkpoint", "a folder/saved", "--checkpoint-every", 4))
        require_hash(expected, self.epidemic("--resume", "a folder/saved", *files("resumed")))
        for ending in (".csv", "-curves.png", ".png"):
            require(Path(f"whole{ending}").read_bytes() == Path(f"resumed{ending}").read_bytes(), f"{ending} differs")
        rows = Path("whole.csv").read_text().splitlines()
        require(len(rows) == 32 and rows[1] == "0,3996,0,4,0,0,4,0,0,0,0", f"the CSV file begins with {rows[:2]}")
        require(Path("whole.png").read_bytes().startswith(b"\x89PNG"), "the map is no PNG file")

    def AStoppedRunLeavesItsCountsSoFar(self) -> None:
        flags = ["--agents", "100", "--checkpoint", "new", "--csv", "new/counts.csv"]
        with started(self.epidemic(*flags, "--steps", 10_000_000, "--checkpoint-every", 20)) as process:
            while process.poll() is None and not Path("new/checkpoint.weft").exists():
                time.sleep(0.01)
            process.kill()
            errors = process.communicate(timeout=LONGEST_RUN)[1]
        counts = Path("new/counts.csv")
        require(counts.exists() and "\n20," in counts.read_text(), f"the counts are missing: {errors}")

    def MistakesAreRefused(self) -> None:
        hash_of(self.epidemic(*MODEL, "--steps", 3, "--checkpoint", "saved"))
        Path("kept.csv").write_text("earlier results")
        Path("checkpoint.weft").write_text("something else")
        for message, flags in {
            "a.png would be used for two things": "--agents 100 --curves a.png --map ./a.png",
            "checkpoint.weft would be used for two things": "--resume saved --csv saved/checkpoint.weft",
            "kept.csv cannot be made": "--agents 100 --checkpoint kept.csv",
            "no sound manifest. Move it away": "--agents 100 --checkpoint . --csv kept.csv",
            "--agents: '-1' is not a whole number": "--agents -1",
            "--recovery: 'nan' is not from 0 to 1": "--recovery nan",
            "--checkpoint-every requires --checkpoint": "--checkpoint-every 5",
            "halo of 1 is wider than a tile": "--agents 100 --tiles 20 --csv kept.csv",
            "would need over .* of memory": "--agents 100000000000",
            "nowhere/a.csv cannot be written": "--agents 100 --csv nowhere/a.csv",
            "nothing holds no complete checkpoint": "--resume nothing",
            "seed is '6' here and '5' in the checkpoint": "--resume saved --seed 6",
            "agents is '10000' here.*tiles is '2' here": "--resume saved --agents 10000 --tiles 2",
            "at step 3, so the run cannot end at step 2": "--resume saved --steps 2",
        }.items():
            require_refusal(message, self.epidemic(*flags.split()))
        require(Path("kept.csv").read_text() == "earlier results", "a refused run overwrote a file")
        full = ["sh", "-c", 'exec "$@" > /dev/full', "sh", *self.epidemic("--agents", 100, "--steps", 1)]
        require_refusal("standard output cannot be written", full)
        unconnected = ["env", "SLURM_STEP_NUM_TASKS=4", *self.epidemic("--agents", 100)]
        require_refusal("started as one of 4 ranks, but", unconnected)

    def ProgressShowsOnATerminal(self) -> None:
        command = self.epidemic("--agents", 100, "--steps", 2)
        require(run(command)[2] == "", "there was progress without a terminal")
        screen, terminal = pty.openpty()
        with started(command, errors=terminal) as process:
            process.communicate(timeout=LONGEST_RUN)
        os.close(terminal)
        require(b"step 1 of 2" in os.read(screen, 4096), "there was no progress on a terminal")

    def AnErrorOnOneRankEndsAll(self) -> None:
        flags = ["--agents", "500", "--steps", "5"]
        require_refusal("rank 0: nowhere/a.csv cannot be", self.epidemic(*flags, "--csv", "nowhere/a.csv", ranks=3))
        other_build = Path(shutil.copy(self.bin / "weft-epidemic", "other-build")).resolve()
        with other_build.open("ab") as file:
            file.write(b"one more byte")
        mixed = [*self.epidemic(*flags, ranks=1), ":", "-n", "1", str(other_build), *flags]
        require_refusal("rank 1: .*the hash of the executable", mixed)

    def RanksKeepTheirPromises(self) -> None:
        status, output, errors = run([self.mpirun, "-n", "3", str(self.bin / "shard_ranks_test")])
        require(status == 0 and output.count("[  PASSED  ]") == 3, output + errors)

    def kill_a_rank(self, command: list[str], dice: random.Random, longest_wait: float) -> bool:
        """Returns whether the run was still under way. The wait begins when its first step does."""
        with started(command) as process:
            require(process.stdout and process.stdout.readline().startswith("agents"), f"{command} did not start")
            time.sleep(dice.uniform(0, longest_wait))
            with suppress(IndexError, ProcessLookupError):
                os.kill(dice.choice(children_of(process.pid)), signal.SIGKILL)
            output, _ = process.communicate(timeout=LONGEST_RUN)
            return process.returncode != 0 and "hash" not in output

    def KilledRunsResumeToTheSameHash(self) -> None:
        """Each attempt takes up what the last kill left, on another number of ranks. The clock decides only where."""
        flags = [*MODEL, "--steps", 120, "--balance-every", 5]
        expected = hash_of(self.epidemic(*flags, "--threads", 1))
        saved = Path("saved")

        def next_attempt(every: int) -> list[str]:
            resume = ["--resume", saved] if (saved / "checkpoint.weft").exists() else []
            saving = ["--checkpoint", saved, "--checkpoint-every", every]
            return self.epidemic(*flags, *saving, *resume, ranks=dice.choice([2, 3, 5]))

        dice = random.Random(1)
        kills = torn = finished = 0
        longest_wait = 0.4
        while kills < self.kills:
            if self.kill_a_rank(next_attempt(2), dice, longest_wait):
                kills += 1
                torn += len(list(saved.iterdir())) not in (0, 6 * 6 + 1)
                if kills < self.kills and dice.random() < 0.7:
                    continue
            else:
                longest_wait *= 0.8
            require_hash(expected, next_attempt(1000))
            finished += 1
            shutil.rmtree(saved)
        print(f"{kills} kills, of which {torn} left part of a checkpoint. All {finished} runs ended with {expected}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("promise", choices=[name for name in vars(Promises) if name[0].isupper()])
    parser.add_argument("--bin", type=Path, default=ROOT / "build/test/bin", help="where the programs are")
    parser.add_argument("--mpirun", default="mpirun")
    parser.add_argument("--kills", type=int, default=3)
    options = parser.parse_args()
    promises = Promises(options)
    with tempfile.TemporaryDirectory(prefix="weft-shard-") as folder:
        os.chdir(folder)
        getattr(promises, options.promise)()


if __name__ == "__main__":
    main()
