"""How a garment is worn, and what it goes over."""

from dataclasses import dataclass, field

import numpy as np

from pipeline.body.outline import ARMPIT, LEVELS, Body
from pipeline.cloth.grading import Grading
from pipeline.cloth.tubes import RAYS, Tube
from pipeline.core.arrays import Array
from pipeline.core.geometry import mix, ramp
from pipeline.points import SIDES

HALF_OPENING = 5.5
"""Centimetres from the centre line to each front of an open coat."""
COAT_GIVE, FLARE = 1.5, 0.25
"""Centimetres by which a coat yields to a full skirt, and how steeply that may flare below its hem."""


@dataclass(frozen=True)
class Wear:
    """How one garment is worn: the paper's Z, made continuous so that two ways can be blended, and edits."""

    tuck: tuple[float, ...] | None = None
    """How far the hem is drawn up to the waistband at the right side, right front, left front and
    left side, each 0 to 1. None is as the person wore their own."""
    open: float | None = None
    """None opens outerwear when there is a new garment under it."""
    pushed: float = 0.0
    lower: float = 0.0
    """Shoulder widths by which a whole skirt or pair of trousers sits lower."""
    offsets: dict[str, tuple[float, float]] = field(default_factory=dict)
    off: bool = False
    """Whether the person takes off their own."""
    grading: Grading = field(default_factory=Grading)


@dataclass(frozen=True)
class Fitting:
    """What a garment goes over, and under."""

    body: Body
    widths: dict[str, Array]
    """Pixels from the spine that the garments under it reach, at each level."""
    waistline: Array
    """The level of the waistband under it, from the wearer's right to their left."""
    gap: float
    """Centimetres between it and all that."""
    coat_hem: float | None
    """The level to which a coat over it reaches."""

    def gaps(self, levels: Array) -> Array:
        """`(S, ANGLES)`: centimetres off the skin that clear the garments under it."""
        trunk = self.body.trunk
        left, right = (
            np.interp(levels, LEVELS, (self.widths[side] - trunk.widths[side]).clip(0))[:, None]
            / self.body.cm
            for side in SIDES
        )
        sideways = RAYS[:, 0]
        return self.gap + mix(right, left, (sideways + 1) / 2) * (0.4 + 0.6 * sideways**2)

    def within_coat(self, close: Tube, girths: Array) -> Array:
        """Coordination (the paper's figure 6): a full skirt is drawn in by a coat, and flares below it."""
        if self.coat_hem is None:
            return girths
        room = COAT_GIVE + FLARE * (close.stations - self.coat_hem).clip(0)
        return np.minimum(girths, np.maximum.accumulate(close.girths) + 2 * np.pi * room)


def opening(level: Array | float, share: float) -> Array:
    """Centimetres from the centre line to the edge of one front of a coat that is `share` open."""
    return share * HALF_OPENING * mix(0.85, 1, ramp(level, 0, ARMPIT))
