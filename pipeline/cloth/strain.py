"""How the coarse cloth is squeezed: what decides its fine folds."""

from enum import IntEnum

import cv2
import numpy as np

from pipeline.cloth.sewing import Cloth
from pipeline.core.arrays import Array
from pipeline.core.space import dot, norm, unit

MOST_SQUEEZE, YARN, HANGING = 0.11, 0.009, 0.008
"""Shares of a thread's length: the most that folds take up, what the yarn does, and the pull of the cloth's
own weight."""
THREADS = (1.0, 3.5)
"""The least and most centimetres between coarse threads that the folds allow for."""
BIAS_GIVE = 0.6
"""The share of a shear that the weave takes up without folding."""
POSED = 0.3
"""The share of the skeleton's own squeeze that stays in the cloth: friction never lets all of it relax."""


class Plane(IntEnum):
    """The channels of a strain map. Across and down are along a piece's rows and columns."""

    ACROSS = 0
    DOWN = 1
    SHEAR = 2
    WIDTH = 3
    HEIGHT = 4
    HOLD = 5


def strain_map(cloth: Cloth, numbers: Array, points: Array, wrinkling: Array) -> Array:
    """`(R, C, len(Plane))` for one piece's grid of vertex `numbers`. A squeeze is negative."""
    down, across = np.gradient(cloth.unworn[numbers], axis=(0, 1))
    strains = sum(
        share * _strains(places[numbers], across, down)
        for share, places in ((1 - POSED, points), (POSED, cloth.start))
    ) - np.dstack([0.5 * cloth.gathered[numbers], cloth.extra[numbers], np.zeros(numbers.shape)])
    strains = cv2.GaussianBlur(strains.clip(-MOST_SQUEEZE, MOST_SQUEEZE), (0, 0), 0.8)
    width, height = norm(across).clip(*THREADS), norm(down).clip(*THREADS)
    return np.dstack([_folding(strains * wrinkling[numbers][..., None]), width, height, cloth.hold[numbers]])


def _folding(strains: Array) -> Array:
    """Only the greatest squeeze makes folds, less what the yarn takes up. Along them the cloth is taut."""
    across, down, shear = np.moveaxis(strains, 2, 0)
    down, shear = down + HANGING, shear * (1 - BIAS_GIVE)
    spread = np.hypot((across - down) / 2, shear) + 1e-4
    squeeze = (spread - (across + down) / 2 - YARN).clip(0)
    cosine, sine = (down - across) / (2 * spread), -shear / spread  # Of twice the squeeze's direction.
    return -squeeze[..., None] * np.dstack([1 + cosine, 1 - cosine, sine]) / 2


def _strains(places: Array, rest_across: Array, rest_down: Array) -> Array:
    down, across = np.gradient(places, axis=(0, 1))
    return np.dstack(
        [
            (norm(across) + 0.1) / (norm(rest_across) + 0.1) - 1,
            (norm(down) + 0.1) / (norm(rest_down) + 0.1) - 1,
            (dot(unit(across), unit(down)) - dot(unit(rest_across), unit(rest_down))) / 2,
        ]
    )
