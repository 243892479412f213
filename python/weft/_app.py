"""`App`, which holds a game's scenes and the resources that they share."""

import dataclasses
from typing import TypeVar

from . import _core
from ._arguments import explained_methods
from ._objects import Shared
from ._schedule import Schedule
from ._world import World

T = TypeVar("T")


@dataclasses.dataclass(frozen=True, eq=False)
class Scene(Shared):
    """A world with its schedule, from `App.scene`. Once it is removed, using either is a `ReferenceError`."""

    name: str
    world: World
    schedule: Schedule


@explained_methods
class App(Shared):
    """Named scenes, of which one is active, and the resources that they share.

    >>> app = weft.App()
    >>> _ = app.scene("level").schedule.add(weft.stage.update, move)
    >>> app.run(1 / 60)
    >>> app.shutdown()

    An app that is collected without `shutdown` runs no more systems.
    """

    __slots__ = ("_native", "_scenes")

    def __init__(self) -> None:
        self._native = _core.App()
        self._scenes: dict[str, Scene] = {}

    def scene(self, name: str) -> Scene:
        """The scene of that name, which is made if there is none. The first is the active one."""
        if (scene := self.try_scene(name)) is None:
            world, schedule = World.__new__(World), Schedule.__new__(Schedule)
            schedule._native = self._native.open_scene(name, world)
            scene = self._scenes[name] = Scene(name, world, schedule)
        return scene

    def try_scene(self, name: str) -> Scene | None:
        """The scene of that name, or None."""
        for scene in list(self._scenes.values()):
            if scene.world._is_gone():
                self._scenes.pop(scene.name, None)
        return self._scenes.get(name)

    @property
    def active(self) -> Scene:
        """The scene that frames run, or before the first frame the one that they will."""
        return self._scenes[self._native.active()]

    def switch_scene(self, name: str) -> None:
        """Makes another scene the active one, between frames. Both keep their state."""
        self._native.switch_scene(name)

    def remove_scene(self, name: str) -> bool:
        """Runs the scene's `shutdown`, if it has started, and destroys it. False if there is none of that name."""
        return self._native.remove_scene(name)

    def run(self, seconds: float) -> None:
        """Runs one frame of the active scene, with any switch before and after it."""
        self._native.run(seconds)

    def present(self, seconds: float, fraction: float | None = None) -> None:
        """As `run`, with the presentation stages alone, for while the simulation is paused."""
        self._native.present(seconds, fraction)

    def quit(self) -> None:
        """Asks the program's loop to end."""
        self._native.quit()

    @property
    def running(self) -> bool:
        """False once `quit` was called."""
        return self._native.running()

    def shutdown(self) -> None:
        """Runs `exit` of the active scene and `shutdown` of each that has started, and destroys them all."""
        self._native.shutdown()

    def set_resource(self, value: T) -> T:
        """Adds or replaces a resource that every scene sees unless it has its own. It is not state."""
        self._native.set_resource(value)
        return self.resource(type(value))

    def resource(self, cls: type[T]) -> T:
        """The shared resource. It is a `KeyError` if there is none."""
        if (value := self.try_resource(cls)) is None:
            raise KeyError(f"The app has no resource {cls.__name__}. Use try_resource() where that may be.")
        return value

    def try_resource(self, cls: type[T]) -> T | None:
        """The shared resource, or None."""
        return self._native.try_resource(cls)

    def remove_resource(self, cls: type) -> bool:
        """Destroys the shared resource, between frames. False if there is none."""
        return self._native.remove_resource(cls)

    def __repr__(self) -> str:
        return f"<App of {', '.join(name for name in list(self._scenes) if self.try_scene(name)) or 'no scenes'}>"
