"""The cut of a top, dress or coat: how low it hangs and how wide it is, by its photo."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.body.outline import ANKLE, ARMPIT, CROTCH
from pipeline.cloth.grading import LONGEST_HEM
from pipeline.cloth.tuck import visible_hem
from pipeline.cloth.wear import Fitting, Wear
from pipeline.core.arrays import Array
from pipeline.core.geometry import across, direction, distance, length, smoothed
from pipeline.perception.garment import Garment
from pipeline.perception.scale import is_strapless

STRAPLESS_TOP, OFF_SHOULDER_TOP = 12.5, 9.0
SHORTEST = {"top": 34.5, "outerwear": 35.0, "dress": CROTCH + 7}
"""Levels."""
MIDRIFF_SLIVER = 7.0
"""A hem that would leave less skin than this above the waistband reaches it instead."""
GUSSET = 12.0
"""A hem that hangs this much lower at the centre is a bodysuit's, which is always tucked in."""
CLOSE_CHEST = 38.5
"""Centimetres across a flat garment that is worn with no ease."""
EASE, EASES = 1.7, (1.0, 32.0)
"""The girth that each further centimetre adds, and the least and most that it does in all."""
MOST_FLARE = {"top": 0.9, "outerwear": 0.7, "dress": 1.8}
"""Centimetres of girth to each of length. A photo taken from the hem exaggerates it."""
ARMHOLE_DROP = 0.15
"""Centimetres by which a sleeve's armhole deepens for each that a size adds round the chest."""


def top_level(garment: Garment) -> float:
    """The level at which it starts: 0 unless it leaves the shoulders bare."""
    return (OFF_SHOULDER_TOP if "left_sleeve" in garment.panels else STRAPLESS_TOP) * is_strapless(
        garment.outline
    )


@dataclass(frozen=True)
class BodiceCut:
    garment: Garment
    fitting: Fitting
    wear: Wear

    @property
    def rails(self) -> Array:
        return self.garment.panels["torso"].rails

    @property
    def sleeved(self) -> bool:
        return "left_sleeve" in self.garment.panels

    @cached_property
    def top(self) -> float:
        return top_level(self.garment)

    def measure(self, places: Array) -> Array:
        """Places in its picture, as centimetres left of and below the middle of the neck."""
        points = self.garment.outline.points
        origin = (points["left_neck"] + points["right_neck"]) / 2
        down = direction((self.rails[0, -1] + self.rails[2, -1]) / 2 - origin)
        return (places - origin) @ np.stack([across(down), down], axis=1) / self.garment.cm

    @cached_property
    def _flat_sag(self) -> float:
        right, centre, left = self.measure(self.rails[:, -1])[:, 1]
        return float(centre - (right + left) / 2)

    @property
    def sag(self) -> float:
        """How far the hem's middle hangs below its corners. A flared hem is an arc only when flat."""
        return self._flat_sag if self.garment.category == "top" else float(np.clip(self._flat_sag, 0, 1.5))

    @property
    def _is_bodysuit(self) -> bool:
        return self.garment.category == "top" and self._flat_sag > GUSSET

    @cached_property
    def tuck(self) -> Array | None:
        """The four shares of `Wear.tuck`, or None if nothing is tucked."""
        shares = np.ones(4) if self._is_bodysuit else np.array(self.wear.tuck or (0.0,) * 4)
        return shares if shares.any() else None

    @cached_property
    def levels(self) -> tuple[float, float]:
        """Of the armpits, and of the corners of the hem."""
        own = self.measure((self.rails[0] + self.rails[2]) / 2)[:, 1] + self.top
        category, band = self.garment.category, self.fitting.waistline.max()
        armpit = np.clip(own[0] - 1.5, ARMPIT - 1, ARMPIT + (5 if self.sleeved else 1))
        hem = np.clip(own[-1] + 0.6 * (self._flat_sag - self.sag), SHORTEST[category], ANKLE + 2)
        grading = self.wear.grading
        armpit = max(ARMPIT - 1, armpit + min(ARMHOLE_DROP * self.widening, 4) * self.sleeved)
        hem = np.clip(hem + grading.longer, SHORTEST[category], ANKLE + 2)
        if grading.hem is not None and not self._is_bodysuit:
            hem = np.clip(grading.hem - max(self.sag, 0), SHORTEST[category], LONGEST_HEM)
        elif self._is_bodysuit or -MIDRIFF_SLIVER < hem - band < 3:
            hem = max(hem, band + 3)
        return float(armpit), float(hem)

    @cached_property
    def _widths(self) -> Array:
        return smoothed(length(self.rails[0] - self.rails[2]), 1.5) / self.garment.cm

    @property
    def _ease(self) -> float:
        return np.clip(EASE * (self._widths[0] - CLOSE_CHEST), *EASES)

    @property
    def widening(self) -> float:
        """Centimetres that its size adds round the chest."""
        return self.wear.grading.change(self._ease, ARMPIT)

    def girths(self, rows: Array, chest: float) -> Array:
        """Its own at `rows`, shares of the way from armpit to hem, graded to a `chest`."""
        widths, first = self._widths, chest + self._ease
        own = first * np.interp(rows, np.linspace(0, 1, len(widths)), widths / widths[0])
        return np.minimum(own, first + MOST_FLARE[self.garment.category] * rows * np.ptp(self.levels))

    def visible_hem(self, columns: Array) -> Array:
        """The level of the lower edge, from -1 at the right side to 1 at the left."""
        hem = self.levels[1] + self.sag * (1 - np.clip(columns, -1, 1) ** 2)
        return hem if self.tuck is None else visible_hem(columns, hem, self.tuck, self.fitting.waistline)

    @cached_property
    def lying_apart(self) -> Array:
        """In a coat's own picture, from the centre line to the edge of the left front."""
        points, cm = self.garment.outline.points, self.garment.cm
        if self.garment.category != "outerwear":
            return np.zeros(2)
        gap = min(
            distance(points[f"left_front_{name}"], points[f"right_front_{name}"]) for name in ("waist", "hem")
        )
        return (
            across(direction(self.rails[1, -1] - self.rails[1, 0])) * min(gap / 2, 9 * cm) * (gap > 1.5 * cm)
        )
