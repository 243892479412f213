"""Finding bodies by place, in two dimensions: overlapping pairs, areas, the nearest body and rays."""

import dataclasses
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import explained

__all__ = ["Broadphase", "Hit", "all_layers"]

all_layers = 0xFFFFFFFF
"""Every collision layer. A set of layers has a bit for each."""

Point = tuple[float, float] | list[float] | NDArray[np.floating]


@dataclasses.dataclass(frozen=True)
class Hit:
    """What `nearest` or `raycast` found."""

    row: int
    """The body's index in the arrays that the broadphase was built from."""
    distance: float
    point: tuple[float, float]
    """On the body's edge, or the start of the search if that is inside the body."""
    normal: tuple[float, float]


def _row(skip: Any) -> int:
    if type(skip) is _core.Entity:
        raise TypeError("A Broadphase knows rows and no entities, so `skip` takes an index into its arrays.")
    return -1 if skip is None else skip


class Broadphase:
    """Finds the rows of some arrays by place. It is built at once from all its bodies, and never changes.

    >>> bodies = weft.space.Broadphase(x=[0, 1, 9], y=[0, 0, 0], radius=0.75)
    >>> np.sort(bodies.pairs()).tolist()
    [[0, 1]]

    A body is a box of the given width and height, grown all round by the radius. Each argument has a value per
    body, or one for all. Places have 32 bits, touching counts as overlapping, and a body that is not finite is left
    out. What a search finds, and in which order, follows from the arrays alone.
    """

    __slots__ = ("_native",)

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        radius: ArrayLike = 0,
        width: ArrayLike = 0,
        height: ArrayLike = 0,
        layers: ArrayLike = 1,
        mask: ArrayLike = all_layers,
    ) -> None:
        given = np.broadcast_arrays(x, y, np.divide(width, 2), np.divide(height, 2), radius, layers, mask)
        if given[0].ndim != 1:
            raise ValueError(f"A Broadphase takes arrays with one value per body, but got the shape {given[0].shape}.")
        sets = np.stack(given[5:], axis=1)
        if sets.dtype.kind not in "iu" or (sets.size and not 0 <= sets.min() <= sets.max() <= all_layers):
            raise ValueError("Layers and masks are whole numbers of 32 bits.")
        self._native = _core.Broadphase(np.stack(given[:5], axis=1, dtype=np.float32), sets.astype(np.uint32))

    @explained
    def pairs(self, layers: int | None = None) -> NDArray[np.int64]:
        """A row of two indices for each overlapping pair in which one body's mask has a layer of the other.

        With `layers`, it is each overlapping pair of bodies that are both on one of those, whatever their masks.
        """
        found = self._native.pairs() if layers is None else self._native.pairs_on(layers)
        return np.frombuffer(found, np.int64).reshape(-1, 2)

    @explained
    def in_radius(
        self, center: Point, radius: float, *, layers: int = all_layers, skip: int | None = None
    ) -> NDArray[np.int64]:
        """The bodies that overlap the circle. Each search sees only those on one of `layers`, and never row `skip`."""
        x, y = center
        return np.frombuffer(self._native.in_radius(x, y, radius, layers, _row(skip)), np.int64)

    @explained
    def in_box(
        self, center: Point, size: Point, *, layers: int = all_layers, skip: int | None = None
    ) -> NDArray[np.int64]:
        """The bodies that overlap the box of this full width and height."""
        (x, y), (width, height) = center, size
        return np.frombuffer(self._native.in_box(x, y, width, height, layers, _row(skip)), np.int64)

    @explained
    def nearest(
        self, point: Point, reach: float = math.inf, *, layers: int = all_layers, skip: int | None = None
    ) -> Hit | None:
        """The body whose edge is closest to the point, if any is within reach. A tie goes to the earlier row."""
        x, y = point
        found = self._native.nearest(x, y, reach, layers, _row(skip))
        return Hit(*found) if found else None

    @explained
    def raycast(
        self,
        origin: Point,
        heading: Point,
        reach: float = math.inf,
        *,
        layers: int = all_layers,
        skip: int | None = None,
    ) -> Hit | None:
        """The first body within reach along a ray. The heading may have any length."""
        (x, y), (along_x, along_y) = origin, heading
        found = self._native.raycast(x, y, along_x, along_y, reach, layers, _row(skip))
        return Hit(*found) if found else None

    def __deepcopy__(self, memo: object) -> "Broadphase":
        return self

    def __len__(self) -> int:
        return self._native.size()

    def __repr__(self) -> str:
        return f"<Broadphase of {len(self)} bodies>"
