"""Schelling's model of segregation: households move until enough of their neighbours are like them.

The rules are those of Mesa's example. Each system works on whole columns with NumPy.
"""

import argparse

import numpy as np

import weft
from weft import Query, Random, Read, Res

DENSITY = 0.8
WANTED_ALIKE = 0.4
EMPTY = -1


class Household(weft.Struct):
    cell: weft.i32
    group: weft.i8
    content: bool = False


class Town(weft.Struct):
    side: int


def groups_by_cell(households: Query[Household], town: Town) -> np.ndarray:
    cells = np.full(town.side**2, EMPTY, np.int8)
    for household in households.chunks():
        cells[household.cell] = household.group
    return cells


def move(households: Query[Household], town: Res[Read[Town]], random: Res[Random]) -> None:
    """Those who are not content move, in a random order, each to a random cell that is empty at its turn."""
    generator = np.random.default_rng(random.next())
    for household in households.chunks():
        empty = np.flatnonzero(groups_by_cell(households, town) == EMPTY)
        movers = generator.permutation(np.flatnonzero(~household.content))
        # A mover takes a cell from the list of empty ones, and leaves its own in that place. So it gets the cell
        # of the last mover who chose the same place, if there was one.
        places = np.sort(generator.integers(len(empty), size=len(movers)))
        is_first = np.diff(places, prepend=-1) != 0
        household.cell[movers] = np.where(is_first, empty[places], np.roll(household.cell[movers], 1))


def judge(households: Query[Household], town: Res[Read[Town]]) -> None:
    """A household is content if enough of the occupied cells among the eight around it are of its group."""
    cells = groups_by_cell(households, town).reshape(town.side, town.side)
    present = np.pad(np.array([cells == 0, cells == 1], np.int8), ((0, 0), (1, 1), (1, 1)))
    rows = present[:, :-2] + present[:, 1:-1] + present[:, 2:]
    around = (rows[:, :, :-2] + rows[:, :, 1:-1] + rows[:, :, 2:] - present[:, 1:-1, 1:-1]).reshape(2, -1)
    for household in households.chunks():
        neighbours = around[0, household.cell] + around[1, household.cell]
        household.content = around[household.group, household.cell] / np.maximum(neighbours, 1) >= WANTED_ALIKE


def build(side: int, seed: int) -> tuple[weft.World, weft.Schedule]:
    world, schedule = weft.World(), weft.Schedule()
    world.set_resource(Town(side))
    generator = np.random.default_rng(world.set_resource(Random(seed)).next())
    cells = generator.permutation(side**2)[: int(DENSITY * side**2)]
    world.spawn_many(
        len(cells), weft.columns(Household, cell=np.sort(cells), group=generator.integers(2, size=len(cells)))
    )
    schedule.add(weft.stage.startup, judge)
    schedule.add(weft.stage.fixed_update, move)
    schedule.add(weft.stage.fixed_update, judge)
    return world, schedule


def share_content(world: weft.World) -> float:
    return float(world.query(Read[Household]).arrays()["Household.content"].mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--side", type=int, default=32, choices=range(2, 20_000), metavar="N", help="cells along a side"
    )
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    world, schedule = build(arguments.side, arguments.seed)
    for step in range(1, arguments.steps + 1):
        schedule.step(world)
        print(f"step {step:3}: {share_content(world):.1%} are content")
    cells = groups_by_cell(world.query(Household), world.resource(Town)).reshape(arguments.side, -1)
    for row in cells[:40, :60]:
        print(" ".join("o# "[group] for group in row).rstrip())


if __name__ == "__main__":
    main()
