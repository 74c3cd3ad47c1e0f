"""A tuck hides the fabric below a line. It never squashes the print."""

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import mix, ramp

BLOUSE = 1.0
"""Centimetres by which tucked fabric hangs over the top of the waistband."""
STEP = 0.05
"""Half the width, as a share of half the body, of the step between the two fronts."""


def tucked(columns: Array, shares: Array) -> Array:
    """How far the hem is drawn up at `columns`, from -1 at the right side to 1 at the left."""
    right = mix(shares[1], shares[0], ramp(-columns, *_falling(shares[1])))
    left = mix(shares[2], shares[3], ramp(columns, *_falling(shares[2])))
    return mix(right, left, ramp(columns, -STEP, STEP))


def _falling(front: float) -> tuple[float, float]:
    """Where the hem leaves the front's height and reaches the side's. A tucked front holds on longer."""
    return float(mix(-0.35, 0.15, ramp(front, 0.6, 1))), 1.05


def visible_hem(columns: Array, hems: Array, shares: Array, waistline: Array) -> Array:
    """The level of the visible edge, given the levels `hems` at which it would hang."""
    band = np.interp(columns, np.linspace(-1, 1, len(waistline)), waistline) + BLOUSE
    share = tucked(columns, shares)
    gathers = 0.12 * np.sin(13 * columns + 2 * np.sin(7 * columns))
    return mix(np.maximum(hems, band), band, share) + share * gathers + 4 * ramp(share, 0.04, 0)
