"""Where hair grows, and which part of a cut each root belongs to."""

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import noise
from studio.figures.grooming import scatter
from studio.hair.cuts import Haircut
from studio.hair.sitter import SKULL_CENTRE, Sitter

MM = 0.001
DEGREES = (0, 10, 24, 34, 42, 50, 58, 66, 73, 82, 88, 108, 130, 180)  # round the head from the brow
HAIRLINES = {  # millimetres above the eyes
    "round": (70, 71, 70, 65, 56, 41, 24, 8, -6, -12, 12, 6, -45, -65),
    "square": (69, 70, 73, 74, 66, 42, 24, 8, -16, -20, 12, 6, -45, -65),
    "lined": (68, 68, 68, 67, 64, 36, 22, 12, -12, -16, 12, 6, -45, -65),
    "receding": (75, 78, 88, 92, 80, 48, 26, 8, -14, -18, 12, 6, -45, -65),
}
SOFTNESS = {"round": 0.014, "square": 0.015, "lined": 0.004, "receding": 0.022}
"""The width over which the hairline thickens."""
THINNING = 0.03  # the same, below a bald crown
FRONT = -0.018  # Y of the hairline's middle
CROWN = 0.05  # Y at which a parting ends


def inside_hairline(cut: Haircut, points: Array) -> Array:
    """0 at the hairline and 1 where hair is fully thick, for `points` (N, 3) on the head."""
    x, y, z = points.T
    degrees = np.degrees(np.arctan2(np.abs(x), SKULL_CENTRE[1] - y))
    heights = MM * np.array(HAIRLINES[cut.hairline])
    slope = np.interp(degrees, DEGREES, np.gradient(heights, 0.08 * np.radians(DEGREES)))
    above = (z - np.interp(degrees, DEGREES, heights)) / np.hypot(1, slope)
    fixed = np.random.default_rng(0)
    uneven = 0.09 * noise(points, 0.008, fixed) + 0.08 * noise(points, 0.035, fixed)
    inside = above / SOFTNESS[cut.hairline]
    if cut.bald is not None:
        inside = np.minimum(inside, (MM * cut.bald - z) / THINNING)
    return inside + 0.3 + uneven


def plant(cut: Haircut, sitter: Sitter, count: int, rng: np.random.Generator) -> Array:
    """Roots (count, 3), closer together in front, where they show."""
    points = sitter.head.points
    density = ramp(inside_hairline(cut, points), 0, 1) * ramp(sitter.head.fields["ears"], 0.3, 0)
    density *= (0.3 + 0.7 * ramp(points[:, 1], 0.13, 0.06)) * (0.15 + 0.85 * unfaded(cut, points))
    return scatter(sitter.head, density, count, rng)[0]


def unfaded(cut: Haircut, roots: Array) -> Array:
    """1 where hair has its full length, 0 where it is clipped to the skin."""
    return ramp(roots[:, 2], MM * cut.fade[1], MM * cut.fade[0]) if cut.fade else np.ones(len(roots))


def regions(cut: Haircut, roots: Array) -> Array:
    """How much (N, 4) each root belongs to the front, top, sides and back."""
    x, y, z = roots.T
    height = z + 0.3 * (SKULL_CENTRE[1] - y) - 0.35 * np.abs(x)
    upper = ramp(height, 0.046, 0.06) if cut.undercut else ramp(height, 0.015, 0.078)
    front, side = ramp(y, 0.06, 0.0), ramp(y, 0.14, 0.09)
    return np.stack([upper * front, upper * (1 - front), (1 - upper) * side, (1 - upper) * (1 - side)], 1)


def side_of_parting(cut: Haircut, roots: Array) -> Array:
    """-1 to the wearer's right and 1 to their left; in between where there is no parting."""
    if cut.parting is None:
        return np.tanh(roots[:, 0] / 0.035)
    fixed = np.random.default_rng(1)
    line = MM * cut.parting * ramp(roots[:, 1], 0.2, 0.04) + 0.0011 * noise(roots, 0.02, fixed)
    line += 0.0006 * noise(roots, 0.002, fixed) * (1 + 5 * ramp(roots[:, 1], 0.02, 0.08))
    return np.tanh((roots[:, 0] - line) / (1e-5 + 0.04 * ramp(roots[:, 1], CROWN, CROWN + 0.07)))


def in_fringe(cut: Haircut, roots: Array) -> Array:
    """Which roots (N,) lie in the fringe's section, a rounded triangle behind the hairline."""
    if cut.fringe is None:
        return np.zeros(len(roots), bool)
    x, y, z = roots.T
    apex = MM * (cut.parting or 0) * ramp(y, FRONT, FRONT + MM * cut.fringe.depth)
    reach = (np.abs(x - apex) / (MM * cut.fringe.width)) ** 2.5 + (y - FRONT) / (MM * cut.fringe.depth) * 0.8
    return (reach < 1.15 + 0.08 * noise(roots, 0.01, np.random.default_rng(2))) & (z > 0.05)
