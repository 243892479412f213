"""The program that docs/python-tutorial.md builds: rabbits in a meadow."""

import tempfile
from pathlib import Path

import numpy as np

import weft
from weft import Commands, Entity, EventReader, EventWriter, Query, Random, Read, Res, Time, Without


class Position(weft.Struct):
    x: float = 0
    y: float = 0


class Velocity(weft.Struct):
    x: float = 0
    y: float = 0


class Energy(weft.Struct):
    left: float


class Asleep(weft.Struct):
    pass


world = weft.World()
hazel = world.spawn(weft.Name("Hazel"), Position(), Velocity(2, 0), Energy(100))
fiver = world.spawn(weft.Name("Fiver"), Position(5, 5), Velocity(0, 1), Energy(100), Asleep())

world.get(hazel, Energy).left -= 10
for name, energy in world.query(weft.Name, Read[Energy]):
    print(name.value, energy)


def hop(rabbits: Query[Position, Read[Velocity], Without[Asleep]], time: Time) -> None:
    for position, velocity in rabbits.chunks():
        position.x += velocity.x * time.delta
        position.y += velocity.y * time.delta


def tire(energy: Energy, random: Res[Random], time: Time) -> None:
    energy.left -= random.between(0.0, 2.0) * time.delta


world.set_resource(Random(7))
schedule = weft.Schedule()
schedule.set_fixed_step(0.25)
schedule.add(weft.stage.fixed_update, hop)
schedule.add(weft.stage.fixed_update, tire)
schedule.run(world, 1.0)
print(world.get(hazel, Position), world.get(fiver, Position))


class Left(weft.Struct):
    at: Position


class Tally(weft.Struct):
    gone: int = 0
    farthest: float = 0


def go_home(rabbits: Query[Entity, Read[Energy], Read[Position]], commands: Commands, news: EventWriter[Left]) -> None:
    for rabbit, energy, position in rabbits:
        if energy.left <= 0:
            commands.despawn(rabbit)
            news.send(Left(position))


def count(news: EventReader[Left], tally: Res[Tally]) -> None:
    for left in news:
        tally.gone += 1
        tally.farthest = max(tally.farthest, left.at.x)


world.set_resource(Tally())
schedule.add(weft.stage.fixed_update, go_home)
schedule.add(weft.stage.fixed_update, count)

number = np.arange(1000)
world.spawn_many(1000, Position(), weft.columns(Velocity, x=number % 10), weft.columns(Energy, left=1 + number % 8))
for _ in range(10):
    schedule.step(world)
print(len(world), "rabbits,", world.resource(Tally))
table = world.query(Read[Position], Read[Energy]).arrays()
print(list(table), table["Position.x"].max())

schema = weft.Schema()
schema.component(Position, "position")
schema.component(Velocity, "velocity")
schema.component(Energy, "energy")
schema.component(Asleep, "asleep")
schema.resource(Tally, "tally")
schema.event(Left, "left")


def hash_after_a_while(world: weft.World) -> str:
    for _ in range(10):
        schedule.step(world)
    return f"{weft.hash(world, schema):016x}"


before = world.snapshot()
print(hash_after_a_while(world))
world.restore(before)
print(hash_after_a_while(world))

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "meadow.json"
    weft.save_file(before, schema, path)
    loaded = weft.World()
    weft.load_file(loaded, schema, path)
print(hash_after_a_while(loaded))
