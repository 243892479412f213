"""The frames that the benchmark times. Each moves every entity by its velocity, and a checksum says that it did."""

import collections
import dataclasses
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

import weft
from weft import Query, Read, Time

# A power of two, so that every sum is exact and does not depend on its order.
STEP = 1 / 64


class Contestant(NamedTuple):
    frame: Callable[[], object]
    checksum: Callable[[], float]


@dataclasses.dataclass(slots=True)
class PlainPosition:
    x: float
    y: float


@dataclasses.dataclass(slots=True)
class PlainVelocity:
    x: float
    y: float


def with_esper(esper: ModuleType, count: int, churn: float) -> Contestant:
    """With `churn`, each frame first deletes that share of the entities, the oldest, and creates as many."""
    name = f"{count} {churn}"
    esper.switch_world(name)
    esper.clear_database()

    def create(index: int) -> Any:
        return esper.create_entity(PlainPosition(0.0, 0.0), PlainVelocity(float(index % 7), 1.0))

    living = collections.deque(map(create, range(count)))

    def frame() -> None:
        esper.switch_world(name)
        for index in range(int(count * churn)):
            esper.delete_entity(living.popleft())
            living.append(create(index))
        esper.clear_dead_entities()
        delta = STEP
        for _, (position, velocity) in esper.get_components(PlainPosition, PlainVelocity):
            position.x += velocity.x * delta
            position.y += velocity.y * delta

    return Contestant(frame, lambda: sum(at.x + at.y for _, at in esper.get_component(PlainPosition)))


class Position(weft.Struct):
    x: float = 0
    y: float = 0


class Velocity(weft.Struct):
    x: float = 0
    y: float = 0


def by_row(bodies: Query[Position, Read[Velocity]], time: Time) -> None:
    delta = time.delta
    for position, velocity in bodies:
        position.x += velocity.x * delta
        position.y += velocity.y * delta


def by_field(bodies: Query[Position, Read[Velocity]], time: Time) -> None:
    for position, velocity in bodies.chunks():
        position.x += velocity.x * time.delta
        position.y += velocity.y * time.delta


def by_struct(bodies: Query[Position, Read[Velocity]], time: Time) -> None:
    for position, velocity in bodies.chunks():
        both = np.asarray(position)
        both += np.asarray(velocity) * time.delta


def one_body(position: Position, velocity: Read[Velocity], time: Time) -> None:
    position.x += velocity.x * time.delta
    position.y += velocity.y * time.delta


compiled = weft.kernel(one_body)


def with_system(system: Callable[..., None], count: int, threads: int = 1) -> Contestant:
    world, schedule = weft.World(), weft.Schedule()
    if threads > 1:
        schedule.run_on(weft.ThreadPool(threads))
    world.spawn_many(count, Position(), weft.columns(Velocity, x=np.arange(count) % 7, y=1))
    schedule.add(weft.stage.update, system)

    def checksum() -> float:
        return float(sum(column.sum() for column in world.query(Read[Position]).arrays().values()))

    return Contestant(lambda: schedule.run(world, STEP), checksum)


@dataclasses.dataclass(slots=True)
class PlainHealth:
    points: int


class Health(weft.Struct):
    points: int


def healing_in_weft(count: int) -> Contestant:
    def heal(units: Query[Health]) -> None:
        for health in units:
            health.points += 1

    world, schedule = weft.World(), weft.Schedule()
    world.spawn_many(count, Health(1000))
    schedule.add(weft.stage.update, heal)
    return Contestant(lambda: schedule.run(world, STEP), lambda: sum(each.points for each in world.query(Health)))


def healing_in_esper(esper: ModuleType, count: int, way: str) -> Contestant:
    """The way is `loop`, `look up` each entity by its id, or `replace` its component by removing and adding it."""
    name = f"{count} {way}"
    esper.switch_world(name)
    entities = [esper.create_entity(PlainHealth(1000)) for _ in range(count)]

    def frame() -> None:
        esper.switch_world(name)
        if way == "loop":
            for _, health in esper.get_component(PlainHealth):
                health.points += 1
        elif way == "look up":
            for entity in entities:
                esper.component_for_entity(entity, PlainHealth).points += 1
        else:
            for entity in entities:
                esper.add_component(entity, PlainHealth(esper.remove_component(entity, PlainHealth).points + 1))

    return Contestant(frame, lambda: sum(esper.component_for_entity(each, PlainHealth).points for each in entities))
