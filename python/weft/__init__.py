"""Weft: a fast, safe and repeatable Entity Component System.

>>> import weft
>>> class Position(weft.Struct):
...     x: float = 0
>>> def drift(bodies: weft.Query[Position], time: weft.Time) -> None:
...     for position in bodies.chunks():
...         position.x += 2 * time.delta
>>> world, schedule = weft.World(), weft.Schedule()
>>> ship = world.spawn(Position())
>>> _ = schedule.add(weft.stage.update, drift)
>>> schedule.run(world, 0.5)
>>> world.get(ship, Position)
Position(x=1.0)

`weft.space` finds bodies by place, and `weft.esper` stands in for esper. `weft.hash` is public too, but a star
import leaves it out, since it would hide the builtin.
"""

from . import _core, space, stage
from ._annotations import Local, Read, Res
from ._app import App, Scene
from ._arrays import Array
from ._columns import Batch, Columns, columns
from ._commands import Commands, Pending
from ._core import Entity, Instance, Prefab, Stage, ThreadPool
from ._errors import Error, KeptArrayWarning
from ._events import EventReader, EventWriter, Removed
from ._fields import f32, f64, i8, i16, i32, i64, u8, u16, u32, u64
from ._kernel import kernel
from ._links import Links
from ._objects import traits
from ._prefabs import Prefabs, instantiate, load_as_prefab, make_prefab
from ._query import Query
from ._saves import (
    Difference,
    LoadLimits,
    diff,
    from_binary,
    from_json,
    hash_by_type,
    load_file,
    save_file,
    to_binary,
    to_json,
)
from ._saves import hash as hash
from ._schedule import Schedule, System, SystemInfo
from ._schema import Schema
from ._snapshots import History, Snapshot
from ._stock import ChildOf, Disabled, Name, Random, Time
from ._structs import Link, Struct
from ._terms import Added, AnyOf, Changed, IncludeDisabled, Inherited, Linked, LinkedFrom, Unlinked, Via, With, Without
from ._world import Subscription, World

__version__ = ".".join(map(str, _core.version))

__all__ = [
    "Added",
    "AnyOf",
    "App",
    "Array",
    "Batch",
    "Changed",
    "ChildOf",
    "Columns",
    "Commands",
    "Difference",
    "Disabled",
    "Entity",
    "Error",
    "EventReader",
    "EventWriter",
    "History",
    "IncludeDisabled",
    "Inherited",
    "Instance",
    "KeptArrayWarning",
    "Link",
    "Linked",
    "LinkedFrom",
    "Links",
    "LoadLimits",
    "Local",
    "Name",
    "Pending",
    "Prefab",
    "Prefabs",
    "Query",
    "Random",
    "Read",
    "Removed",
    "Res",
    "Scene",
    "Schedule",
    "Schema",
    "Snapshot",
    "Stage",
    "Struct",
    "Subscription",
    "System",
    "SystemInfo",
    "ThreadPool",
    "Time",
    "Unlinked",
    "Via",
    "With",
    "Without",
    "World",
    "columns",
    "diff",
    "f32",
    "f64",
    "from_binary",
    "from_json",
    "hash_by_type",
    "i8",
    "i16",
    "i32",
    "i64",
    "instantiate",
    "kernel",
    "load_as_prefab",
    "load_file",
    "make_prefab",
    "save_file",
    "space",
    "stage",
    "to_binary",
    "to_json",
    "traits",
    "u8",
    "u16",
    "u32",
    "u64",
]
