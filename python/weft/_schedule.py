"""`Schedule`, and the handle to one of its systems."""

import dataclasses
from collections.abc import Callable
from typing import Any

from . import _core
from ._arguments import explained_methods
from ._core import Stage, ThreadPool
from ._kernel import Kernel
from ._objects import Shared
from ._parameters import Binding
from ._signatures import name_of
from ._world import World

_LAMBDA = "<lambda>"


@explained_methods
class System(Shared):
    """A handle to a system in a schedule, for chaining: `schedule.add(stage, move).after("steer").every(2)`."""

    __slots__ = ("_native",)

    def __init__(self, native: _core.System) -> None:
        self._native = native

    @property
    def name(self) -> str:
        """Its name, which is that of its function unless `named` gave it another."""
        return self._native.name()

    def named(self, name: str) -> "System":
        """Renames it. What it keeps in a world, and in saves, goes by that name."""
        self._native.rename(name)
        return self

    def formerly(self, name: str) -> "System":
        """Gives it what older saves keep under an earlier name."""
        self._native.formerly(name)
        return self

    def group(self, name: str) -> "System":
        """Adds it to a group, which `before`, `after`, `Schedule.enable` and `Schedule.disable` can name."""
        self._native.group(name)
        return self

    def priority(self, priority: int) -> "System":
        """Among systems that `before` and `after` leave free, a higher priority runs first. The default is 0."""
        self._native.priority(priority)
        return self

    def before(self, other: "str | System | Callable[..., object]") -> "System":
        """Runs it before another system of its stage, or before those with a name, a function's name or a group."""
        self._native.before(_reference_to(other))
        return self

    def after(self, other: "str | System | Callable[..., object]") -> "System":
        """Runs it after another system of its stage, or after those with a name, a function's name or a group."""
        self._native.after(_reference_to(other))
        return self

    def sync_before(self) -> "System":
        """Applies the commands that the stage has queued so far, before it runs."""
        self._native.sync_before()
        return self

    def run_if(self, condition: Callable[..., object]) -> "System":
        """Runs it only when the condition is true. That takes the parameters of a system, and may only read."""
        binding = Binding(condition, "condition")
        run = binding.run
        self._native.run_if(binding.needs, lambda call, given: bool(run(call, given)))
        return self

    def every(self, n: int, offset: int = 0) -> "System":
        """Runs it only when `time.tick % n == offset`. Its `time.delta` is then the time since its last turn."""
        self._native.every(n, offset)
        return self

    def enable(self) -> "System":
        """Lets it run again."""
        self._native.enable()
        return self

    def disable(self) -> "System":
        """Stops it running. Events do not wait for it meanwhile."""
        self._native.disable()
        return self

    @property
    def enabled(self) -> bool:
        """Whether it is enabled and has not been removed."""
        return self._native.enabled()

    def remove(self) -> None:
        """Takes it out of the schedule for good, with what it keeps in worlds."""
        self._native.remove()

    def __repr__(self) -> str:
        return f"<System {self.name}>"


def _reference_to(other: Any) -> str | _core.System:
    return other._native if isinstance(other, System) else _name_in(other)


def _name_in(given: Any) -> str:
    if isinstance(given, str):
        return given
    if not callable(given):
        raise TypeError(f"Expected a System, its function, its name or a group, but got {given!r}.")
    if _LAMBDA in (name := name_of(given)):
        raise TypeError("A lambda has no name to find its system by. Give the System that add() returned for it.")
    return name


@dataclasses.dataclass(frozen=True)
class SystemInfo:
    """A system, as `Schedule.systems` reports it. The times are zero until `Schedule.measure` is on."""

    name: str
    stage: Stage
    enabled: bool
    seconds: float
    total_seconds: float
    runs: int


@explained_methods
class Schedule(Shared):
    """Systems, and the order in which they run. It keeps no state of a world, and may run several.

    >>> schedule = weft.Schedule()
    >>> _ = schedule.add(weft.stage.fixed_update, move)
    >>> schedule.run(world, 1 / 60)

    Python systems run one at a time on the calling thread. Kernels may overlap and be split, with the same result.
    """

    __slots__ = ("_native",)

    def __init__(self) -> None:
        self._native = _core.Schedule()

    def add(self, stage: Stage, system: Callable[..., object]) -> System:
        """Adds a function or a kernel. Its annotations say what it takes, and a wrong one is a `TypeError` now.

        With a component, `Entity` or a filter among its parameters, it is called for each entity that matches.
        Otherwise it is called once, with any of `Query`, `Res`, `Local`, `Time`, `Commands`, `EventReader`,
        `EventWriter`, `Removed`, `Links` and `World`.
        """
        if isinstance(system, Kernel):
            added = System(system._add_to(self._native, stage))
        else:
            binding = Binding(system, "system")
            added = System(self._native.add(stage, binding.needs, binding.run))
        return added.named(name) if _LAMBDA not in (name := name_of(system)) else added

    def run(self, world: World, seconds: float) -> None:
        """Runs a frame that covers this much time: `startup` if it is due, `input`, the fixed steps that are owed,
        `update` and presentation. It runs at most 8 fixed steps, or as many as `set_max_steps` allows."""
        self._native.run(world, seconds)

    def step(self, world: World, *, replay: bool = False) -> None:
        """Runs `startup` if it is due, and one fixed step. Presentation does not get the events of a replay."""
        self._native.step(world, replay)

    def present(self, world: World, seconds: float, fraction: float | None = None) -> None:
        """Runs the presentation stages. `time.fraction` is what `run` left over, or 1 after `step`, unless given."""
        self._native.present(world, seconds, fraction)

    def run_stage(self, world: World, stage: Stage) -> None:
        """Runs one stage, and advances no clock."""
        self._native.run_stage(world, stage)

    def enable(self, name: str | System | Callable[..., object]) -> None:
        """Enables the systems that have this name or group. A function or a `System` stands for its name."""
        self._native.enable(name.name if isinstance(name, System) else _name_in(name))

    def disable(self, name: str | System | Callable[..., object]) -> None:
        """Disables the systems that have this name or group. A function or a `System` stands for its name."""
        self._native.disable(name.name if isinstance(name, System) else _name_in(name))

    def set_fixed_step(self, seconds: float) -> None:
        """Sets the length of a fixed step. The default is 1/60."""
        self._native.set_fixed_step(seconds)

    @property
    def fixed_step(self) -> float:
        """The length of a fixed step, in seconds. `set_fixed_step` changes it."""
        return self._native.fixed_step()

    def set_max_steps(self, steps: int) -> None:
        """Sets the most fixed steps that one frame runs. Time owed beyond them is dropped. The default is 8."""
        self._native.set_max_steps(steps)

    def run_on(self, pool: ThreadPool) -> None:
        """Runs kernels on the pool's threads."""
        self._native.run_on(pool)

    def measure(self, on: bool = True) -> None:
        """Turns the timing of each system on or off."""
        self._native.measure(on)

    def systems(self) -> list[SystemInfo]:
        """The systems, in the order in which they run."""
        return [SystemInfo(*row) for row in self._native.systems()]

    def to_graphviz(self) -> str:
        """The schedule as a Graphviz graph. An arrow says why one system must wait for another."""
        return self._native.to_graphviz()

    def __repr__(self) -> str:
        try:
            return f"<Schedule of {', '.join(system.name for system in self.systems()) or 'no systems'}>"
        except (ReferenceError, RuntimeError) as error:
            return f"<Schedule that cannot run: {error}>"
