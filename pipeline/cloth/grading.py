"""Grading: how a size changes the cut that a garment's photo gives. Lengths are the fitted body's."""

from typing import NamedTuple

import numpy as np

from pipeline.body.outline import ANKLE, WRIST
from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp

LONGEST_HEM, LONGEST_CUFF = ANKLE + 5.5, WRIST + 8
"""The level and the station beyond which no size is drawn."""
PULLS_FROM, PULLS_MOST, PULL_REACH = 1.0, -7.0, 12.0
"""Centimetres: the ease at which fabric starts to pull, that at which it pulls most, and how far round."""
DRAG_LINES, PULL_HOLD = 0.1, 0.08
"""Where it pulls most: the share of its length that rides up in creases, and how firmly it grips."""


class Grading(NamedTuple):
    """The default leaves a garment as its photo cuts it."""

    spare: float = 1.0
    """The share of its spare girth that it keeps."""
    wider: float = 0.0
    longer: float = 0.0
    eases: tuple[tuple[float, float], ...] = ()
    """From a chart, top to bottom: a level, and the garment's girth there less the body's."""
    hem: float | None = None
    """From a chart, a level. Of a skirt or trousers, as worn at the usual height."""
    cuff: float | None = None
    """From a chart, a station."""

    @property
    def is_to_scale(self) -> bool:
        return bool(self.eases) or self.hem is not None or self.cuff is not None

    def change(self, ease: float, level: float) -> float:
        """The girth that it gains at a level, where its photo gives it `ease`."""
        if self.eases:
            return max(0.0, float(np.interp(level, *np.transpose(self.eases)))) - ease
        return (self.spare - 1) * ease + self.wider

    def girths(self, own: Array, body: Array, levels: Array) -> Array:
        """From those by its photo, and the body's. Between a chart's places it keeps its shape."""
        if not self.eases:
            spare = (own - body).clip(0)
            return own if self == Grading() else body + self.spare * spare + self.wider
        knots, eases = np.transpose(self.eases)
        wanted = np.interp(knots, levels, body) + eases
        return own * np.interp(levels, knots, wanted / np.interp(knots, levels, own))

    def pull(self, levels: Array) -> Array:
        """From 0 to 1: how hard it pulls at each level."""
        pulls = [
            ramp(ease, PULLS_FROM, PULLS_MOST) * ramp(np.abs(levels - level), PULL_REACH, PULL_REACH / 3)
            for level, ease in self.eases
        ]
        return np.max([np.zeros(np.shape(levels)), *pulls], axis=0)
