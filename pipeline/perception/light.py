"""The light in a person's photo, so that new clothes and skin can stand in it."""

from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Array, shrink_to, size_of
from pipeline.geometry import polygon
from pipeline.perception.body import Body
from pipeline.perception.labels import Label

LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True)
class Light:
    white: Array
    """What white fabric becomes, RGB in 0..1."""
    black: float
    side: float
    """From -1, lit from the picture's left, to 1."""


def read_light(canvas: Array, labels: Array, body: Body) -> Light:
    pixels = shrink_to(canvas, 160).reshape(-1, 3) / np.float32(255)
    brightness = pixels @ LUMA
    darkest, bright, brightest = np.percentile(brightness, [0.5, 90, 99.5])
    highlight = pixels[brightness >= bright].mean(0) + 1e-3
    tint = np.clip((highlight / (highlight @ LUMA)) ** 0.3, 0.96, 1.04)
    exposure = np.clip(0.45 + 0.6 * brightest, 0.65, 1)
    return Light(exposure * tint, float(min(0.5 * darkest, 0.04)), _side(canvas, labels, body))


def _side(canvas: Array, labels: Array, body: Body) -> float:
    """How much brighter one half of the face is than the other."""
    rows, columns = np.nonzero(polygon(body.head, size_of(labels)) & (labels == Label.SKIN))
    if len(rows) < 50 or np.ptp(columns) < 4:
        return 0.0
    brightness = canvas[rows, columns] @ LUMA + 1
    right = columns > columns.mean()
    return float(np.clip(3 * np.log(np.median(brightness[right]) / np.median(brightness[~right])), -1, 1))
