"""Gives rendered hair the range of tones that real hair has in a photo."""

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.hair.choices import Colour
from pipeline.perception.light import LUMA

RANKS = (2, 10, 30, 50, 70, 90, 98)
"""Tones are the RGB colours at these percentiles of brightness."""
USUAL = np.array(
    [
        (0, 0, 0, 0, 0, 0, 0),
        (3, 5, 9, 15, 23, 40, 63),
        (7, 12, 20, 29, 41, 65, 96),
        (15, 22, 32, 43, 58, 87, 126),
        (22, 33, 49, 66, 88, 123, 159),
        (33, 52, 74, 98, 123, 163, 195),
        (62, 88, 117, 145, 170, 198, 222),
        (120, 150, 185, 210, 225, 240, 250),
        (255, 255, 255, 255, 255, 255, 255),
    ]
)
"""Their brightness in the training portraits, from black hair to white. The ends are extrapolated."""
OWN_SHARE = 0.7
"""How much of their own hair's contrast, which is partly its cut's, replaces the usual."""
STEEPEST = 2.0
"""A render's contrast is raised no more than this."""


def usual_tones(colour: Colour, black: float) -> Array:
    """Shadows keep the colour's hue; highlights are paler."""
    middle = float(colour @ LUMA) + 1e-3
    levels = np.array([np.interp(middle, USUAL[:, 3], column) for column in USUAL.T])[:, None]
    levels = np.maximum(levels, min(black, 0.8 * middle))
    return levels + (np.array(colour) - middle) * np.minimum(levels / middle, (levels / middle) ** 0.4)


def tones_of(pixels: Array) -> Array:
    """Of `(N, 3)` colours."""
    ordered = pixels[np.argsort(pixels @ LUMA)]
    bounds = (np.add.outer(RANKS, (-2, 2)) * len(ordered) // 100).clip(0, len(ordered) - 1)
    return np.array([ordered[low : high + 1].mean(0) for low, high in bounds])


def tone_curve(pixels: Array, wanted: Array) -> Array:
    """The table for `cv2.LUT` that takes the tones of `(N, 3)` colours to the wanted ones."""
    have = np.maximum.accumulate(tones_of(pixels)) + 1e-3 * np.arange(len(RANKS))[:, None]
    steps = np.diff(wanted, axis=0).clip(0.3 * np.diff(have, axis=0), STEEPEST * np.diff(have, axis=0))
    rising = np.vstack([np.zeros(3), steps.cumsum(0)])
    reached = rising + (wanted - rising)[1:-1].mean(0)
    curves = [
        np.interp(np.arange(256), [old[0] - 40, *old, old[-1] + 255], [new[0] - 20, *new, new[-1] + 230])
        for old, new in zip(have.T, reached.T, strict=True)
    ]
    table = np.dstack([*curves, np.arange(256)]).clip(0, 255).astype(np.float32)
    table[..., :3] = cv2.GaussianBlur(table[..., :3], (5, 1), 1)
    return table.round().astype(np.uint8)
