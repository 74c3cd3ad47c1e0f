"""What makes a smooth, shaded shape look like skin: warm shadows, pores, and the lines of bones."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Size
from pipeline.core.geometry import SUBPIXEL_BITS, curve, fixed_point
from pipeline.core.masks import blurred

WARMTH = np.array([0.86, 1.08, 1.16], np.float32)
"""Skin's shadows are redder than its highlights: brightness is raised to these powers."""
GRAIN_TILE = 160

Stroke = tuple[Array, float, float]
"""A line of light or shade: its points, its width in centimetres, and the change of brightness."""


def pores(size: Size, cm: float) -> Array:
    """Pores and mottling, as a factor on brightness."""
    noise = np.random.default_rng(0).standard_normal((GRAIN_TILE, GRAIN_TILE), np.float32)
    tile = 1 + 0.018 * blurred(noise, 0.6) + 0.01 * cm * blurred(noise, 0.6 * cm)
    return cv2.copyMakeBorder(tile, 0, size[1], 0, size[0], cv2.BORDER_REFLECT)[: size[1], : size[0]]


def relief(strokes: list[Stroke], size: Size, cm: float) -> Array:
    """The strokes, as a factor on brightness."""
    brightness = np.ones(size[::-1], np.float32)
    for line, width, change in strokes:
        mark = np.zeros(size[::-1], np.uint8)
        cv2.polylines(mark, [fixed_point(line)], False, (1,), max(1, round(width * cm)), shift=SUBPIXEL_BITS)
        brightness *= 1 + change * blurred(mark, 0.5 * width * cm)
    return brightness


def collarbone(notch: Array, end: Array, cm: float) -> list[Stroke]:
    """The bone from the throat to one shoulder, and the hollows above and below it."""
    bone = curve(np.array([notch, (notch + end) / 2 + (0, 0.4 * cm), end]), 8)
    return [
        (bone, 1.1, 0.07),
        (bone[1:6] - (0, 1.6 * cm), 1.6, -0.13),
        (bone[2:] + (0, 1.7 * cm), 1.6, -0.05),
    ]
