"""Python as it was written for 1.1: a kernel, which needs numba. Never edit this file."""

import weft
from weft import Entity, Random, Read, Res, Time, Without


class Walker(weft.Struct):
    x: float = 0
    steps: weft.u8 = 0


class Wind(weft.Struct):
    seed: int
    speed: float


class Frozen(weft.Struct):
    pass


def walk(entity: Entity, walker: Walker, wind: Res[Read[Wind]], time: Time, _: Without[Frozen]):
    random = Random.stream(wind.seed, time.tick, entity)
    walker.x += wind.speed * random.uniform() + random.uniform()
    walker.steps += 1


def test_a_kernel_does_what_its_function_does():
    def after(system):
        world, schedule = weft.World(), weft.Schedule()
        world.set_resource(Wind(seed=3, speed=2))
        walkers = [*world.spawn_many(20, Walker()), world.spawn(Walker(), Frozen())]
        schedule.run_on(weft.ThreadPool(2))
        schedule.add(weft.stage.fixed_update, system)
        schedule.step(world)
        schedule.step(world)
        return [(world.get(each, Walker).x, world.get(each, Walker).steps) for each in walkers]

    compiled = after(weft.kernel(parallel=True)(walk))
    assert compiled == after(walk) and [steps for _, steps in compiled] == [2] * 20 + [0]


def test_calling_a_kernel_runs_its_function():
    walker = Walker()
    weft.kernel(walk)(Entity(), walker, Wind(3, 2), Time(tick=1), None)
    assert walker.steps == 1
