"""The light in a person's photo, so that new clothes and skin can stand in it.

It is read from the background and the skin alone, so what the person wore has no effect.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.body.outline import Body
from pipeline.core.arrays import Array, Labels, Pixels, shrink_to, size_of
from pipeline.core.geometry import polygon
from pipeline.core.masks import grown
from pipeline.perception.labels import Label

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
FULL_LIGHT = 0.92
"""How bright the highlights of a well-lit photo are. Skin is read apart, since its shine is all that a dark
backdrop leaves to go by."""
DIMMEST = 0.08
WARM_TINT = np.array([0.008, 0.0, -0.014])
"""The most that white shifts. Lamps and daylight vary from amber to blue; other casts are the scenery's."""
FULL_WARMTH = 0.15
"""The logarithm of red over blue, in the highlights, at which it does."""
FACE_CONTRASTS = (1.45, 2.3)
"""The lit parts of a face over its shaded ones, in soft light and in the sun."""


@dataclass(frozen=True)
class Light:
    white: Array
    """What white fabric becomes, RGB in 0..1."""
    black: float
    side: float
    """From -1, lit from the picture's left, to 1."""
    hardness: float = 0.0
    """From 0, overcast or a studio, to 1, sunshine."""


def read_light(canvas: Pixels, labels: Labels, body: Body) -> Light:
    small = shrink_to(canvas, 240) / np.float32(255)
    seen = cv2.resize(labels, size_of(small), interpolation=cv2.INTER_NEAREST_EXACT)
    unworn = ~grown(seen > Label.SKIN, 2)
    if not unworn.any():
        return Light(np.ones(3), 0.0, 0.0)
    skin, background = (small[unworn & (seen == label)] for label in (Label.SKIN, Label.BACKGROUND))
    brightest = max(_highlight(small[unworn]), _highlight(skin))
    exposure = np.clip(brightest / FULL_LIGHT, DIMMEST, 1)
    black = min(0.5 * np.percentile(small[unworn] @ LUMA, 0.5), 0.04 * exposure)
    return Light(
        exposure * (1 + _warmth(background) * WARM_TINT), float(black), *_on_face(canvas, labels, body)
    )


def _highlight(pixels: Array) -> float:
    """Nothing is brighter than white in any channel, so this is the least that white can be."""
    return float(np.percentile(pixels.max(1), 99.5)) if len(pixels) else 0.0


def _warmth(background: Array) -> float:
    """From -1, blue light, to 1, amber."""
    if not len(background):
        return 0.0
    brightness = background @ LUMA
    red, _, blue = background[brightness >= np.percentile(brightness, 90)].mean(0) + 1e-3
    return float(np.clip(np.log(red / blue) / FULL_WARMTH, -1, 1))


def _on_face(canvas: Pixels, labels: Labels, body: Body) -> tuple[float, float]:
    """How much brighter one half of the face is than the other, and how deep its shadows are."""
    rows, columns = np.nonzero(polygon(body.head, size_of(labels)) & (labels == Label.SKIN))
    if len(rows) < 50 or np.ptp(columns) < 4:
        return 0.0, 0.0
    brightness = canvas[rows, columns] @ LUMA + 1
    right, (shaded, lit) = columns > columns.mean(), np.percentile(brightness, [25, 90])
    side = np.clip(3 * np.log(np.median(brightness[right]) / np.median(brightness[~right])), -1, 1)
    return float(side), float(np.interp(lit / shaded, FACE_CONTRASTS, (0, 1)))
