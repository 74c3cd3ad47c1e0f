"""Grows wisps a step at a time: over the skull as they are combed, then down under gravity."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from studio.figures.mesh import Array, X, Y, Z, blend, noise, ramp, unit
from studio.hair.cuts import Cut
from studio.hair.scalp import MM, in_fringe, regions, side_of_parting, unfaded
from studio.hair.sitter import SKULL_CENTRE, Sitter

STUBBLE = 0.0012
BROW, FOREHEAD_TOP = 0.005, 0.08  # the heights between which the opening for the face arches
CONTOUR_DEGREES = (8, 42, 72, 112)  # from the top of the head
SHOULDER_GRIP = 0.85  # against sliding out along a shoulder
EAR_BACK = 0.105
FRINGE_FAN = 13  # sideways slope for each metre from the middle
FRINGE_LENGTH = 0.17  # before it is trimmed


@dataclass(frozen=True)
class Plan:
    """What is asked of each of W wisps. `comb` and `tie` are (W, 3), the rest (W,)."""

    roots: Array
    side: Array
    fringe: Array
    tucked: Array
    tied: Array
    tie: Array
    comb: Array
    length: Array
    lift: Array
    rise: Array
    hold: Array
    flare: Array
    window: Array
    forward: Array


def plan(cut: Cut, roots: Array, lock: Array, rng: np.random.Generator) -> Plan:
    count, share = len(roots), regions(cut, roots)
    side, fringe = side_of_parting(cut, roots), in_fringe(cut, roots)
    left = (side > 0).astype(int)
    comb = (share @ cut.comb) * np.c_[side, np.ones((count, 2))]
    comb += np.outer(cut.across * share[:, :2].sum(axis=1), X)
    if cut.parting is not None:
        comb += np.outer(1 - np.abs(side), Y)
    length = np.exp(share @ np.log(cut.length)) if cut.undercut else share @ cut.length
    length *= 1 - cut.crest * share[:, :2].sum(axis=1) * ramp(np.abs(roots[:, 0]), 0.005, 0.06)
    length = STUBBLE + MM * length * unfaded(cut, roots) ** 1.5
    lift = MM * (share @ cut.lift) * (0.15 + 0.85 * unfaded(cut, roots))
    rise = share @ cut.rise
    hold = MM * cut.hold + 1.6 * (-np.sign(side) * roots[:, 0]).clip(0)
    if cut.fringe:
        fan = cut.fringe.sweep + cut.fringe.split * side[fringe] + FRINGE_FAN * roots[fringe, 0]
        comb[fringe] = np.outer(fan, X) - 0.8 * Y - 0.6 * Z
        lift[fringe] = MM * cut.fringe.lift * (0.55 + 0.6 * ramp(roots[fringe, 2], 0.07, 0.1))
        length[fringe], hold[fringe] = FRINGE_LENGTH, 0.11
    tied = (roots[:, 2] > MM * cut.gathered) & ~fringe & bool(cut.tails)
    ties = MM * np.array([tail.tie for tail in cut.tails] or [(0, 0, 0)])
    tie = ties[np.where(side > 0, ties[:, 0].argmax(), ties[:, 0].argmin())]
    layer = np.exp(cut.texture.loft * (1 - 0.5 * share[:, 1]) * rng.uniform(-1.7, 1.4, count))[lock]
    layer *= 1 - 0.45 * rng.random(count) ** 2
    layer += 0.35 * rng.random(count) ** 20
    stray = min(0.05 * cut.texture.mess, 0.3) * rng.normal(size=(count, 3))[lock]
    reach = np.array(cut.forward)[left[lock]] * 0.13 - roots[lock, 1] + 0.006 * rng.normal(size=count)[lock]
    return Plan(
        roots=roots,
        side=side,
        fringe=fringe,
        tucked=np.array(cut.tucked)[left] & ~fringe,
        tied=tied,
        tie=tie,
        comb=unit(unit(comb) + stray),
        length=length,
        lift=lift * layer * (1 + 0.07 * noise(roots, 0.09, rng)),
        rise=rise,
        hold=np.where(tied, 10, hold),
        flare=cut.flare + 0.06 * rng.uniform(-1, 1, count)[lock],
        window=MM * cut.window + 0.004 * np.abs(rng.normal(size=count))[lock] + 0.002 * rng.random(count),
        forward=np.where((reach > 0) & ~np.array(cut.tucked)[left], -1.0, 1.0),
    )


def grow(cut: Cut, wanted: Plan, sitter: Sitter) -> Array:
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


def _contour(cut: Cut, points: Array) -> Array:
    """Lift is scaled (W,) so that the outline is an egg: least at the skull's corners, most at the ears."""
    x, _, z = (points - SKULL_CENTRE).T
    return np.interp(np.degrees(np.arctan2(np.abs(x), z)), CONTOUR_DEGREES, (0.95, 0.85, 1, cut.body))


def _heading(cut: Cut, wanted: Plan, here: Array, along: float, held: Array) -> Array:
    """Where each wisp would go with nothing in its way."""
    x, y, z = here.T
    falling = np.outer(wanted.flare * np.tanh(x / 0.04) * ramp(z, 0.05, -0.01) * ~wanted.fringe, X) - Z
    at_shoulder = ramp(z, -0.04, -0.1) * ramp(wanted.forward * (y - 0.095), 0.085, 0.02)
    falling += np.outer(0.8 * wanted.forward * at_shoulder, Y)
    behind_ear = 1.6 * wanted.tucked * ramp(z, 0.075, 0.03) * ramp(y, EAR_BACK + 0.01, EAR_BACK - 0.015)
    loose = blend(falling, wanted.comb, held) + np.outer(behind_ear, Y)
    to_tie = blend(wanted.comb, unit(wanted.tie - here), ramp(np.array(along), -0.03, 0.07))
    return unit(np.where(wanted.tied[:, None], to_tie, loose))


def _over_surface(heading: Array, outward: Array, climb: Array, cling: Array) -> Array:
    """A unit step that gains `climb` steps of height; it comes down only as far as it must `cling`."""
    into = (heading * outward).sum(axis=1)
    touching = np.maximum(cling, ramp(climb, -1, 0) * (into < 0))
    sideways = unit(heading - outward * (into * touching)[:, None])
    climb = np.where(climb > 0, climb, cling * climb).clip(-0.5, 0.98)
    return outward * climb[:, None] + sideways * np.sqrt(1 - climb**2)[:, None]


def _round_face(cut: Cut, wanted: Plan, here: Array) -> Array:
    """A sideways push (W, 3) on hanging hair that would cross the face."""
    x, y, z = here.T
    side = np.where(wanted.side > 0, 1, -1)
    opening = (1 - ((z - BROW) / (FOREHEAD_TOP - BROW)).clip(0, 1) ** 1.8) ** 0.85
    edge = side * MM * (cut.parting or 0) * (1 - opening) + wanted.window * opening
    edge *= 0.85 + 0.15 * ramp(z, -0.17, -0.07)
    inside = ramp(edge - side * x, -0.004, 0.008) * (z < FOREHEAD_TOP)
    inside *= np.maximum(ramp(y, SKULL_CENTRE[1], 0.04), (wanted.forward < 0) * (z < -0.04))
    return np.outer(1.5 * side * inside * (cut.window > 0) * ~(wanted.fringe | wanted.tied), X)
