"""Grows wisps a step at a time: over the skull as they are combed, then down under gravity."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import unit
from studio.figures.mesh import X, Y, Z, blend
from studio.hair.cuts import Haircut
from studio.hair.plan import CutPlan
from studio.hair.scalp import MM
from studio.hair.sitter import SKULL_CENTRE, Sitter

BROW, FOREHEAD_TOP = 0.005, 0.08  # the heights between which the opening for the face arches
CONTOUR_DEGREES = (8, 42, 72, 112)  # from the top of the head
SHOULDER_GRIP = 0.85  # against sliding out along a shoulder
EAR_BACK = 0.105


def grow(cut: Haircut, wanted: CutPlan, sitter: Sitter) -> Array:
    """Paths (W, K, 3), all as long as the longest."""
    step = MM * cut.texture.step
    here, direction = wanted.roots, np.zeros_like(wanted.roots)
    ground = sitter.clearance(here)[0]
    path = [here]
    for along in np.arange(step, wanted.length.max() + 2 * step, step):
        height, outward = sitter.clearance(here)
        held = np.exp(-((along / wanted.hold) ** 2))
        heading = _heading(cut, wanted, here, along, held)
        lift = wanted.lift * _contour(cut, here) * (1 - 0.45 * wanted.tucked * ramp(here[:, 2], 0.08, 0.02))
        target = ground + lift * (1 - np.exp(-along * wanted.rise / lift))
        cling = np.maximum(held * ~wanted.fringe, ramp(outward[:, 2], -0.05, 0.3) * (here[:, 2] > 0))
        move = _over_surface(heading, outward, (target - height) / step, cling)
        move[:, 0] *= 1 - SHOULDER_GRIP * ramp(here[:, 2], -0.1, -0.14) * (height < target + step)
        direction = unit(0.5 * direction + unit(move + _round_face(cut, wanted, here)))
        here = here + step * direction
        path.append(here)
    paths = np.stack(path, axis=1)
    smooth = gaussian_filter1d(paths, 0.005 / step, axis=1, mode="nearest")
    return blend(paths, smooth, ramp(step * np.arange(len(path)), 0.005, 0.03))


def _contour(cut: Haircut, points: Array) -> Array:
    """Lift is scaled (W,) so that the outline is an egg: least at the skull's corners, most at the ears."""
    x, _, z = (points - SKULL_CENTRE).T
    return np.interp(np.degrees(np.arctan2(np.abs(x), z)), CONTOUR_DEGREES, (0.95, 0.85, 1, cut.body))


def _heading(cut: Haircut, wanted: CutPlan, here: Array, along: float, held: Array) -> Array:
    """Where each wisp would go with nothing in its way."""
    x, y, z = here.T
    falling = np.outer(wanted.flare * np.tanh(x / 0.04) * ramp(z, 0.05, -0.01) * ~wanted.fringe, X) - Z
    at_shoulder = ramp(z, -0.04, -0.1) * ramp(wanted.shoulder * (y - 0.095), 0.085, 0.02)
    falling += np.outer(0.8 * wanted.shoulder * at_shoulder, Y)
    behind_ear = 1.6 * wanted.tucked * ramp(z, 0.075, 0.03) * ramp(y, EAR_BACK + 0.01, EAR_BACK - 0.015)
    loose = blend(falling, wanted.comb, held) + np.outer(behind_ear, Y)
    if not cut.tail:
        return unit(loose)
    to_tie = blend(wanted.comb, unit(MM * np.array(cut.tail.tie) - here), ramp(np.array(along), -0.03, 0.07))
    return unit(np.where(wanted.fringe[:, None], loose, to_tie))


def _over_surface(heading: Array, outward: Array, climb: Array, cling: Array) -> Array:
    """A unit step that gains `climb` steps of height; it comes down only as far as it must `cling`."""
    into = (heading * outward).sum(axis=1)
    touching = np.maximum(cling, ramp(climb, -1, 0) * (into < 0))
    sideways = unit(heading - outward * (into * touching)[:, None])
    climb = np.where(climb > 0, climb, cling * climb).clip(-0.5, 0.98)
    return outward * climb[:, None] + sideways * np.sqrt(1 - climb**2)[:, None]


def _round_face(cut: Haircut, wanted: CutPlan, here: Array) -> Array:
    """A sideways push (W, 3) on hanging hair that would cross the face."""
    x, y, z = here.T
    side = np.where(wanted.side > 0, 1, -1)
    opening = (1 - ((z - BROW) / (FOREHEAD_TOP - BROW)).clip(0, 1) ** 1.8) ** 0.85
    edge = side * MM * (cut.parting or 0) * (1 - opening) + wanted.window * opening
    edge *= 0.85 + 0.15 * ramp(z, -0.17, -0.07)
    inside = ramp(edge - side * x, -0.004, 0.008) * (z < FOREHEAD_TOP)
    inside *= np.maximum(ramp(y, SKULL_CENTRE[1], 0.04), (wanted.shoulder < 0) * (z < -0.04))
    return np.outer(1.5 * side * inside * (cut.window > 0) * ~wanted.fringe, X)
