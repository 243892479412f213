"""Python as it was written for 1.1: `weft.space`. Never edit this file."""

import pytest

import weft.space


def test_pairs_follow_layers_and_masks():
    bodies = weft.space.Broadphase([0, 1, 2], [0, 0, 0], radius=0.6, layers=[1, 2, 4], mask=[2, 0, 0])
    assert len(bodies) == 3 and [sorted(pair) for pair in bodies.pairs()] == [[0, 1]]
    assert sorted(sorted(pair) for pair in bodies.pairs(layers=weft.space.all_layers)) == [[0, 1], [1, 2]]


def test_searches_give_rows():
    bodies = weft.space.Broadphase(x=[0, 4, 8, 12], y=0, width=2, height=4, layers=[1, 1, 2, 1])
    assert sorted(bodies.in_radius((4, 0), 4)) == [0, 1, 2]
    assert list(bodies.in_radius((4, 0), 4, layers=1, skip=1)) == [0]
    assert list(bodies.in_box((4, 2), (8, 1), layers=1, skip=0)) == [1]
    hit = bodies.nearest((7, 0), reach=10, layers=1, skip=1)
    assert isinstance(hit, weft.space.Hit) and hit.row == 3
    assert (hit.distance, *hit.point, *hit.normal) == pytest.approx((4, 11, 0, -1, 0))
    assert bodies.raycast((12, 0), (-2, 0), reach=10, layers=1, skip=3).row == 1
    assert bodies.raycast((12, 9), (0, -1), reach=1, skip=None) is None
