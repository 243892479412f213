"""A flock of birds. A broadphase and NumPy find each bird's neighbours, and compiled kernels steer and move it.

It needs numba, and matplotlib for the plot. The hash at the end is the same on any number of threads.
"""

import argparse
import math

import numpy as np

import weft
from weft import Query, Random, Read, Res, Time


class Position(weft.Struct):
    x: float = 0
    y: float = 0


class Velocity(weft.Struct):
    x: float = 0
    y: float = 0


class Pull(weft.Struct):
    """The sum of what a bird's neighbours make it want, and their number."""

    x: float = 0
    y: float = 0
    neighbours: weft.i32 = 0


class Sky(weft.Struct):
    side: float
    sight: float = 3
    speed: float = 6


def look_around(birds: Query[Read[Position], Read[Velocity], Pull], sky: Res[Read[Sky]]) -> None:
    table = birds.arrays()
    x, y = table["Position.x"], table["Position.y"]
    pairs = weft.space.Broadphase(x, y, radius=sky.sight / 2).pairs()
    bird, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    gap = np.array([x[other] - x[bird], y[other] - y[bird]])
    velocity = np.array([table["Velocity.x"], table["Velocity.y"]])
    # Draw nearer, but not too near, and fly as they do.
    wants = gap * (1 - 2.5 / ((gap**2).sum(axis=0) + 0.05)) + 2 * (velocity[:, other] - velocity[:, bird])
    sums = [np.bincount(bird, weights, len(x)) for weights in (*wants, None)]

    start = 0
    for _, _, pull in birds.chunks():
        pull.x, pull.y, pull.neighbours = (column[start : start + len(pull)] for column in sums)
        start += len(pull)


@weft.kernel(parallel=True)
def steer(velocity: Velocity, pull: Read[Pull], random: Random, sky: Res[Read[Sky]], time: Time) -> None:
    share = time.delta / max(pull.neighbours, 1)
    velocity.x += pull.x * share + random.between(-0.1, 0.1)
    velocity.y += pull.y * share + random.between(-0.1, 0.1)
    scale = sky.speed / max(math.sqrt(velocity.x**2 + velocity.y**2), 1e-9)
    velocity.x *= scale
    velocity.y *= scale


@weft.kernel(parallel=True)
def fly(position: Position, velocity: Read[Velocity], sky: Res[Read[Sky]], time: Time) -> None:
    position.x = (position.x + velocity.x * time.delta) % sky.side
    position.y = (position.y + velocity.y * time.delta) % sky.side


def build(birds: int, seed: int, threads: int) -> tuple[weft.World, weft.Schedule]:
    world, schedule = weft.World(), weft.Schedule()
    side = world.set_resource(Sky(side=2.5 * math.sqrt(birds))).side
    generator = np.random.default_rng(seed)
    world.spawn_many(
        birds,
        weft.columns(Position, x=generator.uniform(0, side, birds), y=generator.uniform(0, side, birds)),
        weft.columns(Velocity, x=generator.normal(size=birds), y=generator.normal(size=birds)),
        weft.columns(Random, state=generator.integers(2**63, size=birds)),
        Pull(),
    )
    schedule.set_fixed_step(1 / 20)
    schedule.run_on(weft.ThreadPool(threads))
    for system in (look_around, steer, fly):
        schedule.add(weft.stage.fixed_update, system)
    return world, schedule


def make_schema() -> weft.Schema:
    schema = weft.Schema()
    for cls in (Position, Velocity, Pull):
        schema.component(cls, cls.__name__.lower())
    schema.resource(Sky, "sky")
    return schema


def alignment(world: weft.World) -> float:
    """From near 0 if the birds fly every which way, to 1 if they all fly the same way."""
    x, y = world.query(Read[Velocity]).arrays().values()
    return math.hypot(x.mean(), y.mean()) / world.resource(Sky).speed


def plot(world: weft.World, alignments: list[float], path: str) -> None:
    from matplotlib.figure import Figure

    x, y, along_x, along_y = world.query(Read[Position], Read[Velocity]).arrays().values()
    figure = Figure(figsize=(11, 5), layout="constrained")
    sky, curve = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
    sky.quiver(x, y, along_x, along_y, np.arctan2(along_y, along_x), cmap="hsv", clim=(-math.pi, math.pi))
    sky.set(title=f"{len(x):,} birds, coloured by heading", aspect="equal", facecolor="#20242c")
    curve.plot(range(1, len(alignments) + 1), alignments)
    curve.set(title="The flock falls into line", xlabel="step", ylabel="alignment", ylim=(0, 1))
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--birds", type=int, default=1500)
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=0, help="by default, one for each core")
    parser.add_argument("--plot", metavar="FILE", help="where to draw the flock, such as flock.png")
    arguments = parser.parse_args()
    if arguments.birds < 1:
        parser.error("a flock needs at least one bird")

    world, schedule = build(arguments.birds, arguments.seed, arguments.threads)
    alignments = []
    for _ in range(arguments.steps):
        schedule.step(world)
        alignments.append(alignment(world))
    if arguments.plot:
        plot(world, alignments, arguments.plot)
    print(f"alignment {alignment(world):.2f}, hash {weft.hash(world, make_schema()):016x}")


if __name__ == "__main__":
    main()
