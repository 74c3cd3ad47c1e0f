"""A tuck hides the fabric below a line, with a little blousing above. It never squashes the print."""

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import mix, ramp
from pipeline.outfit.shading import folds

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
    return (
        mix(np.maximum(hems, band), band, share)
        + 0.3 * share * folds(3.5 * columns, 0 * columns, 2)
        + 4 * ramp(share, 0.04, 0)
    )


def tuck_shade(columns: Array, above: Array, shares: Array) -> Array:
    """Gathers that fan out, and the shade where fabric turns under, at centimetres `above` the edge."""
    above = np.maximum(above, 0)
    gathers = folds(3.5 * columns / (1 + above / 45), above / 12, 2) * np.exp(-above / 7)
    return 1 + ramp(tucked(columns, shares), 0, 0.5) * (0.15 * gathers - 0.2 * np.exp(-above / 1.6))
