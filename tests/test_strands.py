"""The strand rasteriser, on which the exactness of the mattes rests."""

import numpy as np
import pytest

from studio.hair.raster import draw, near_to_far

DIVIDE = np.full((64, 64), 1.0)


def test_a_strand_covers_its_own_area_at_any_angle():
    rng = np.random.default_rng(0)
    for _ in range(50):
        points, widths = np.c_[rng.uniform(3, 60, (2, 2)), np.zeros(2)], rng.uniform(0.05, 0.6, 2)
        layers, _ = draw(points, widths, np.array([0]), np.ones((1, 3)), DIVIDE)
        area = widths[0] * np.linalg.norm(points[1] - points[0])
        assert layers[0, ..., 3].sum() == pytest.approx(area, rel=1e-3)


def test_nearer_strands_hide_farther_ones_within_each_layer():
    points = np.array([(x, 20, depth) for depth in (0.5, 2.0, 0.1) for x in (5, 50)], float)
    starts, light = np.array([0, 2, 4]), np.eye(3)
    order = near_to_far(points[starts, 2])
    front, back = draw(points, np.full(6, 0.5), starts[order], light[order], DIVIDE)[0]
    assert front[20, 30] == pytest.approx([0.25, 0, 0.5, 0.75])
    assert back[20, 30] == pytest.approx([0, 0.5, 0, 0.5])
