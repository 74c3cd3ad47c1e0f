import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import RBFInterpolator

from pipeline.core.geometry import Box, along, curve, length, smoothed, thin_plate
from pipeline.paint.fill import fill_holes
from pipeline.points import NAMES, POINTS_OF, mirrored_name

generators = st.integers(0, 2**32).map(np.random.default_rng)


@given(generators)
def test_thin_plate_matches_scipy(rng):
    sources = np.mgrid[:3, :3].reshape(2, -1).T * 100 + rng.uniform(-30, 30, (9, 2))
    values, at = rng.uniform(0, 50, (9, 2)), rng.uniform(0, 200, (20, 2))
    assert np.allclose(thin_plate(sources, values, at), RBFInterpolator(sources, values)(at), atol=0.1)


@given(generators)
def test_curve_passes_through_its_points(rng):
    points = np.cumsum(rng.uniform(5, 40, (5, 2)), axis=0)
    line = curve(points, 400)
    assert np.allclose(line[[0, -1]], points[[0, -1]], atol=1e-3)
    assert length(line[:, None] - points).min(0).max() < 0.5


@given(generators, st.floats(0.3, 9))
def test_smoothing_and_extending_leave_a_straight_line_alone(rng, sigma):
    start, end = rng.uniform(-100, 100, (2, 2))
    line = np.linspace(start, end, 12)
    assert np.allclose(smoothed(line, sigma), line)
    assert np.allclose(along(line, np.array([-0.5, 1.5])), [1.5 * start - 0.5 * end, 1.5 * end - 0.5 * start])


@given(generators)
def test_box_maps_points_there_and_back(rng):
    box, points = Box(7, 20, *rng.integers(40, 900, 2).tolist()), rng.uniform(0, 500, (6, 2))
    assert np.allclose(box.to_cut(box.to_picture(points, (64, 48)), (64, 48)), points)


@given(generators, st.sampled_from([1, 5, 50]))
def test_filling_uses_only_known_pixels_and_changes_only_wanted_ones(rng, reach):
    known = np.kron(rng.random((6, 8)) < 0.6, np.ones((7, 7), bool))
    known[0, 0] = True
    picture = np.where(known[..., None], rng.integers(90, 110, (42, 56, 3)), 255).astype(np.uint8)
    filled = fill_holes(picture, known, ~known, reach)
    assert np.array_equal(filled[known], picture[known])
    assert filled.min() >= 89 and filled.max() <= 110


def test_filling_continues_stripes():
    picture = np.repeat(np.uint8([20, 220] * 5), 6)[:, None, None] * np.ones((1, 90, 3), np.uint8)
    hole = np.zeros((60, 90), bool)
    hole[:, 40:50] = True
    filled = fill_holes(picture * ~hole[..., None], ~hole, hole, reach=40)
    assert np.abs(filled.astype(int) - picture).max() < 8


def test_there_are_49_points_in_mirror_pairs():
    assert len(set(NAMES)) == 49
    assert {name for names in POINTS_OF.values() for name in names} == set(NAMES)
    assert all({mirrored_name(name) for name in names} == set(names) for names in POINTS_OF.values())
