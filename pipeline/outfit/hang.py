"""How low and how wide the body of a top, dress or coat hangs on its wearer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import across, direction, distance, mix, ramp, smoothed
from pipeline.outfit.drape import Fitting, Wear, falling, worn_widths
from pipeline.outfit.tuck import visible_hem
from pipeline.perception.body import ANKLE, ARMPIT, CROTCH, LEVELS, Body
from pipeline.perception.garment import Garment
from pipeline.perception.scale import is_strapless
from pipeline.points import SIDES

STRAPLESS_TOP, OFF_SHOULDER_TOP = 13.5, 9.0
SHORTEST = {"top": 33.0, "outerwear": 35.0, "dress": CROTCH + 7}
"""Levels."""
MIDRIFF_SLIVER = 7.0
"""A hem that would leave less skin than this above the waistband reaches it instead."""
GUSSET = 12.0
"""A hem that hangs this much lower at the centre is a bodysuit's, which is always tucked in."""
HALF_OPENING, OVERLAP, HEM_CURVE, CHEST_SLACK = 5.5, 0.3, 0.8, 2.2
"""Centimetres."""


def opening(body: Body, level: Array | float, share: float) -> Array:
    """Pixels from the centre line to the edge of one front of a coat that is `share` open."""
    return mix(-OVERLAP, HALF_OPENING * body.girth * mix(0.8, 1, ramp(level, 0, ARMPIT)), share) * body.cm


@dataclass(frozen=True)
class Hang:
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
        """The level at which it starts: 0 unless it leaves the shoulders bare."""
        return (OFF_SHOULDER_TOP if self.sleeved else STRAPLESS_TOP) * is_strapless(self.garment.outline)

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
        return HEM_CURVE + (
            self._flat_sag if self.garment.category == "top" else np.clip(self._flat_sag, 0.5, 2)
        )

    @property
    def _is_bodysuit(self) -> bool:
        return self.garment.category == "top" and self._flat_sag > GUSSET

    @cached_property
    def tuck(self) -> Array | None:
        """The four shares of `Wear.tuck`, or None if nothing is tucked."""
        shares = np.ones(4) if self._is_bodysuit else np.array(self.wear.tuck or (0.0,) * 4)
        return shares if shares.any() else None

    @cached_property
    def levels(self) -> Array:
        """The level of each row of the rails."""
        own = self.measure((self.rails[0] + self.rails[2]) / 2)[:, 1] + self.top
        category, band = self.garment.category, self.fitting.waistline.max()
        armpit = np.clip(own[0] - 1.5, ARMPIT - 1.5, ARMPIT + (4 if self.sleeved else 1))
        hem = np.clip(own[-1] + 0.6 * (self._flat_sag + HEM_CURVE - self.sag), SHORTEST[category], ANKLE + 2)
        if self._is_bodysuit or -MIDRIFF_SLIVER < hem - band < 3:
            hem = max(hem, band + 3)
        return np.linspace(armpit, hem, len(own))

    @cached_property
    def widths(self) -> dict[str, Array]:
        """Pixels from the spine to each side, at each row."""
        return {side: self._tucked_in(side, self._loose(side)) for side in SIDES}

    def hem(self, columns: Array) -> Array:
        """The level at which the hem hangs, from -1 at the right side to 1 at the left."""
        return self.levels[-1] + self.sag * (1 - np.clip(columns, -1, 1) ** 2)

    def visible_hem(self, columns: Array) -> Array:
        if self.tuck is None:
            return self.hem(columns)
        return visible_hem(columns, self.hem(columns), self.tuck, self.fitting.waistline)

    def opening(self, level: Array | float) -> Array:
        return opening(self.fitting.body, level, self.wear.open or 0.0)

    @cached_property
    def lying_apart(self) -> Array:
        """In the garment's own picture, from the centre line to the edge of the left front."""
        points, cm = self.garment.outline.points, self.garment.cm
        gap = min(
            distance(points[f"left_front_{name}"], points[f"right_front_{name}"]) for name in ("waist", "hem")
        )
        return (
            across(direction(self.rails[1, -1] - self.rails[1, 0])) * min(gap / 2, 9 * cm) * (gap > 1.5 * cm)
        )

    def _loose(self, side: str) -> Array:
        """Its own width where that is more than the body's. Fabric bridges hollows."""
        body, levels = self.fitting.body, self.levels
        own = worn_widths(self.rails, self.garment)
        close = body.trunk.width(side, levels) + self.fitting.ease
        least = np.maximum(close, np.interp(levels, LEVELS, self.fitting.widths[side]) + 0.3 * body.cm)
        chest = np.clip(
            own[0] * body.cm * body.girth, close[0], close[0] + CHEST_SLACK * body.cm * self.sleeved
        )
        widths = falling(own / own[0] * chest, least, levels, self.fitting.room[side])
        for _ in range(2):
            widths = np.maximum(least, smoothed(widths, 6 * len(levels) / np.ptp(levels)))
        return widths - (not self.sleeved) * self.fitting.ease * ramp(levels, levels[0] + 5, levels[0])

    def _tucked_in(self, side: str, widths: Array) -> Array:
        if self.tuck is None:
            return widths
        body, waist = self.fitting.body, self.fitting.waistline.mean()
        band = np.interp(waist + 2, LEVELS, self.fitting.widths[side])
        band = max(body.trunk.width(side, waist) + 0.6 * body.cm, band)
        return mix(widths, band, self.tuck[-(side == "left")] * ramp(self.levels, waist - 10, waist + 1))
