"""Where the waistband of a skirt or trousers sits."""

import numpy as np

from pipeline.arrays import Array
from pipeline.outfit.drape import Fitting, Wear
from pipeline.perception.body import CROTCH, HIP, WAIST
from pipeline.perception.worn import ACROSS

HIGHEST, LOWEST, SHORTEST_HEM = 30.0, HIP - 2, CROTCH + 5
"""Levels."""
DIP = 1.2
"""Centimetres by which a waistband curves down at the front."""


def waist_level(usual: float, fitting: Fitting, wear: Wear) -> tuple[float, float]:
    """Its level, near the person's own, and how far down from there it is worn."""
    own = float(np.clip(fitting.waistline.mean() - 0.5, WAIST, usual + 4))
    return own, float(np.clip(wear.lower * fitting.body.unit / fitting.body.cm, HIGHEST - own, LOWEST - own))


def waistline(level: float) -> Array:
    return level + DIP * (1 - ACROSS**2)
