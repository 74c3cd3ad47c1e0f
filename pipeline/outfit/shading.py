"""Brightness on draped fabric: the body's roundness, the photo's light, and folds."""

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import ramp

_WAVES = np.random.default_rng(3).uniform(0, 2 * np.pi, (6, 3))


def roundness(columns: Array, side: float, depth: float) -> Array:
    """For `columns` from -1 to 1 across a tube, left to right in the picture, lit from `side`."""
    u = np.clip(columns, -1, 1)
    return 1 + depth * (0.2 - 0.45 * u**2 - 0.65 * u**6) + 0.09 * side * u


def folds(phase: Array, run: Array, seed: int) -> Array:
    """Ridges from -1 to 1, about one to each unit of `phase`, that wander and fade along `run`."""
    a, b, c = _WAVES[seed % len(_WAVES)]
    turn = 2 * np.pi * phase + 1.3 * np.sin(2.3 * phase + 1.1 * run + a) + 0.6 * np.sin(2.9 * run + b)
    strength = 0.6 + 0.4 * np.sin(1.7 * phase + 2.1 * run + c)
    return strength * (np.sin(turn) + 0.35 * np.sin(2 * turn)) / 1.2


def near(values: Array, centre: float, reach: float) -> Array:
    return ramp(np.abs(values - centre), reach, 0)
