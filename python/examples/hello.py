"""The README's sample."""

import weft
from weft import Query, Read, Time


class Position(weft.Struct):
    x: float = 0


class Velocity(weft.Struct):
    x: float = 0


def move(bodies: Query[Position, Read[Velocity]], time: Time) -> None:
    for position, velocity in bodies.chunks():  # NumPy views, with no copy
        position.x += velocity.x * time.delta


world, schedule = weft.World(), weft.Schedule()
hero = world.spawn(Position(), Velocity(2))
schedule.add(weft.stage.update, move)
schedule.run(world, 0.5)
print(world.get(hero, Position))
