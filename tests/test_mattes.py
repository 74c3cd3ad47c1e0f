"""Matting, on blends whose alpha and colours are known."""

import numpy as np
import pytest

from pipeline.paint.mattes import foreground, solve_alpha


def blend_of_two_colours(seed):
    """A wavy, soft edge that runs out of the picture at both ends."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:60, :90]
    alpha = ((x - 45 + 6 * np.sin(y / rng.uniform(1, 4))) / 8).clip(0, 1)
    front, back = rng.uniform(0, 0.3, 3), rng.uniform(0.6, 1, 3)
    trimap = np.select([x < 35, x > 62], [0, 1], 0.5).astype(np.float32)
    return back + (front - back) * alpha[..., None], trimap, alpha, front


@pytest.mark.parametrize("seed", range(5))
def test_the_alpha_and_colour_of_a_blend_are_recovered(seed):
    picture, trimap, alpha, front = blend_of_two_colours(seed)
    assert np.abs(solve_alpha(picture, trimap) - alpha).max() < 0.03
    edge = (alpha > 0.2) & (alpha < 0.8)
    left_in = np.abs(foreground(picture, alpha) - front)[edge].mean()
    assert left_in < 0.1 * np.abs(picture - front)[edge].mean()


def test_without_an_edge_to_follow_alpha_runs_smoothly_between_the_known_sides():
    picture, trimap, _, _ = blend_of_two_colours(0)
    alpha = solve_alpha(np.zeros_like(picture), trimap)
    assert (np.diff(alpha[:, 34:64]) > 0).all()
    assert (alpha == trimap)[trimap != 0.5].all()
