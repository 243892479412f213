"""The manual's short recipes: spawning prefabs, finding neighbours, and collecting data at each step."""

import numpy as np

import weft
from weft import Entity, Read


class Position(weft.Struct):
    x: float = 0
    y: float = 0


class Energy(weft.Struct):
    left: float


def tire(energy: Energy) -> None:
    energy.left -= 1


world, schedule, schema = weft.World(), weft.Schedule(), weft.Schema()
schedule.add(weft.stage.fixed_update, tire)
schema.component(Position, "position")
schema.component(Energy, "energy")

# Prefabs

prefabs = weft.Prefabs(schema)
prefabs.parse('{"wolf": {"components": {"position": {}, "energy": {"left": 30}}}}')
wolf = weft.instantiate(world, prefabs.get("wolf"), Position(3, 4)).root
print(world.get(wolf, Energy))

# Neighbours

weft.instantiate(world, prefabs.get("wolf"), Position(50, 0))
weft.instantiate(world, prefabs.get("wolf"), Position(0, 0))

handles, x, y = world.query(Entity, Read[Position]).arrays().values()
bodies = weft.space.Broadphase(x, y)
hit = bodies.nearest((x[0], y[0]), reach=10, skip=0)
if hit is not None:
    neighbour = Entity(handles[hit.row])
    print(hit.row, hit.distance)

# Collecting data

wolves = world.query(Entity, Read[Energy])
means, tables = [], []
for step in range(3):
    schedule.step(world)
    table = wolves.arrays()
    means.append(float(table["Energy.left"].mean()))
    tables.append({"step": np.full(len(wolves), step), **table})
run = {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}
print(means)
print(run["step"].shape)
