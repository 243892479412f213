import math

import numpy as np
import pytest

from weft.space import Broadphase, Hit


def test_searches_find_what_trying_every_body_does():
    x, y, radius = np.random.default_rng(1).integers(0, [[60], [60], [3]], (3, 300))
    bodies = Broadphase(x, y, radius=radius + 0.1)
    distance = np.hypot(x - x[:, None], y - y[:, None])
    expected = np.argwhere(np.triu(distance <= radius + radius[:, None] + 0.2, 1))
    assert len(expected) > 100 and sorted(np.sort(bodies.pairs()).tolist()) == expected.tolist()
    near = set(np.flatnonzero(distance[0] <= radius + 7.1).tolist())
    assert set(bodies.in_radius((x[0], y[0]), 7, skip=0).tolist()) == near - {0}


def test_boxes_layers_and_rays():
    bodies = Broadphase([0, 1, 10, math.nan], 0, width=2, height=4, layers=[1, 2, 1, 1], mask=0)
    assert (len(bodies), bodies.pairs().shape, np.sort(bodies.pairs(3)).tolist()) == (3, (0, 2), [[0, 1]])
    assert bodies.in_box((0, 2.5), (1, 1), layers=2).tolist() == [1]
    assert bodies.nearest((7, 0)) == Hit(2, 2, (9, 0), (-1, 0)) and bodies.nearest((7, 0), 1) is None
    assert bodies.raycast((7, 0), (-3, 0), layers=1) == Hit(0, 6, (1, 0), (1, 0))
    assert len(Broadphase([], [])) == 0


@pytest.mark.parametrize(
    "arguments", [{"x": [0, 1], "y": [0, 1, 2]}, {"x": 0, "y": 0}, {"x": [0], "y": 0, "layers": -1}]
)
def test_wrong_arrays_are_refused(arguments):
    with pytest.raises(ValueError):
        Broadphase(**arguments)
