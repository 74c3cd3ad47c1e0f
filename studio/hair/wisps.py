"""Wisps: the few thousand curves that are styled, each of which later becomes a dozen or so strands."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from pipeline.core.arrays import Array


@dataclass(frozen=True)
class Wisps:
    """`paths` (W, K, 3) have points `step` apart and are cut at `lengths` (W,).

    `lock` (W,) is the number of the wisp that leads each one's lock; leaders come first.
    """

    paths: Array
    lengths: Array
    lock: Array
    step: float

    @property
    def along(self) -> Array:
        """Distance (K,) from the root."""
        return self.step * np.arange(self.paths.shape[1])


def nearest(leaders: Array, followers: Array) -> Array:
    """For each of `followers` (N, D), the number of the closest of `leaders` (M, D)."""
    return cKDTree(leaders).query(followers)[1]


def wander(count: int, along: Array, wavelength: float, rng: np.random.Generator) -> Array:
    """Smooth random curves (count, K, 3) of unit variance."""
    knots = np.arange(-1, 2 * along[-1] / wavelength + 2)
    weights = np.exp(-((2 * along[:, None] / wavelength - knots) ** 2))
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    return weights @ rng.normal(size=(count, len(knots), 3))
