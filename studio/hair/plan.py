"""What a cut asks of each wisp, by where it is rooted and which lock it is in."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import noise, unit
from studio.figures.mesh import X, Y, Z
from studio.hair.cuts import Haircut
from studio.hair.scalp import MM, in_fringe, regions, side_of_parting, unfaded

STUBBLE = 0.0012
FRINGE_FAN = 13  # sideways slope for each metre from the middle
FRINGE_LENGTH, FRINGE_HOLD = 0.17, 0.11  # before it is trimmed
FORWARD_REACH = 0.13  # Y of the rearmost roots whose hair can fall in front of a shoulder


@dataclass(frozen=True)
class CutPlan:
    """`roots` and `comb` are (W, 3), the rest (W,). `Haircut` explains the names; lengths are in metres.

    `shoulder` is -1 for a wisp that falls in front of one, and 1 for a wisp that falls behind.
    """

    roots: Array
    side: Array
    fringe: Array
    tucked: Array
    comb: Array
    length: Array
    lift: Array
    rise: Array
    hold: Array
    flare: Array
    window: Array
    shoulder: Array


def plan(cut: Haircut, roots: Array, lock: Array, rng: np.random.Generator) -> CutPlan:
    count, side, fringe = len(roots), side_of_parting(cut, roots), in_fringe(cut, roots)
    left = (side > 0).astype(int)
    tucked = np.array(cut.tucked)[left] & ~fringe
    stray = min(0.05 * cut.texture.mess, 0.3) * rng.normal(size=(count, 3))[lock]
    ahead = FORWARD_REACH * np.array(cut.forward)[left] - roots[:, 1] + 0.006 * rng.normal(size=count)
    over_the_top = 1.6 * (-np.sign(side) * roots[:, 0]).clip(0)  # from a side parting, before it may fall
    return CutPlan(
        roots=roots,
        side=side,
        fringe=fringe,
        tucked=tucked,
        comb=unit(_comb(cut, roots, side, fringe) + stray),
        length=np.where(fringe, FRINGE_LENGTH, _length(cut, roots)),
        lift=_lift(cut, roots, fringe) * _layer(cut, roots, lock, rng),
        rise=regions(cut, roots) @ cut.rise,
        hold=np.where(fringe, FRINGE_HOLD, MM * cut.hold + over_the_top),
        flare=cut.flare + 0.06 * rng.uniform(-1, 1, count)[lock],
        window=MM * cut.window + 0.004 * np.abs(rng.normal(size=count))[lock] + 0.002 * rng.random(count),
        shoulder=np.where((ahead[lock] > 0) & ~tucked, -1.0, 1.0),
    )


def _comb(cut: Haircut, roots: Array, side: Array, fringe: Array) -> Array:
    share = regions(cut, roots)
    comb = (share @ cut.comb) * np.c_[side, np.ones((len(roots), 2))]
    comb += np.outer(cut.across * share[:, :2].sum(axis=1), X)
    if cut.parting is not None:
        comb += np.outer(1 - np.abs(side), Y)  # Behind the parting's end, hair goes back.
    if cut.fringe:
        fan = cut.fringe.sweep + cut.fringe.split * side[fringe] + FRINGE_FAN * roots[fringe, 0]
        comb[fringe] = np.outer(fan, X) - 0.8 * Y - 0.6 * Z
    return unit(comb)


def _length(cut: Haircut, roots: Array) -> Array:
    share = regions(cut, roots)
    length = np.exp(share @ np.log(cut.length)) if cut.undercut else share @ cut.length
    length *= 1 - cut.crest * share[:, :2].sum(axis=1) * ramp(np.abs(roots[:, 0]), 0.005, 0.06)
    return STUBBLE + MM * length * unfaded(cut, roots) ** 1.5


def _lift(cut: Haircut, roots: Array, fringe: Array) -> Array:
    lift = (regions(cut, roots) @ cut.lift) * (0.15 + 0.85 * unfaded(cut, roots))
    if cut.fringe:
        lift[fringe] = cut.fringe.lift * (0.55 + 0.6 * ramp(roots[fringe, 2], 0.07, 0.1))
    return MM * lift


def _layer(cut: Haircut, roots: Array, lock: Array, rng: np.random.Generator) -> Array:
    """Each wisp's share of the lift: locks differ, most wisps lie near the top of theirs, a few above it."""
    count, on_top = len(roots), regions(cut, roots)[:, 1]
    layer = np.exp(cut.texture.loft * (1 - 0.5 * on_top) * rng.uniform(-1.7, 1.4, count))[lock]
    layer = layer * (1 - 0.45 * rng.random(count) ** 2) + 0.35 * rng.random(count) ** 20
    return layer * (1 + 0.07 * noise(roots, 0.09, rng))
