"""The light, sharpness and grain of a portrait, and the colour of its hair, so that new hair can match."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Pixels, size_of
from pipeline.core.geometry import Box
from pipeline.core.masks import blurred, grown
from pipeline.hair.choices import COLOURS, Colour
from pipeline.hair.head import Head
from pipeline.hair.mesh import BROWS, CHEEKS, EYES
from pipeline.hair.skin import cheek_colours
from pipeline.hair.tones import tones_of
from pipeline.perception.light import LUMA

LEAST_HAIR = 4
"""Square centimetres. With less, the colour is taken from the eyebrows."""
MOST_GRAIN = 5.0


@dataclass(frozen=True, eq=False)
class Lighting:
    white: Array
    """What the light does to a colour picked from a chart: RGB factors."""
    black: float
    """The darkest that anything is, in 8-bit levels."""
    side: float
    """The logarithm of how much brighter the picture's right is than its left."""
    blur: float
    """How much softer than a render the photo is: a standard deviation, in face widths."""
    grain: float
    """In 8-bit levels."""


def read_lighting(photo: Pixels, head: Head) -> Lighting:
    pixels = head.canvas[::4, ::4].reshape(-1, 3).astype(np.float32)
    brightness = pixels @ LUMA
    darkest, bright, brightest = np.percentile(brightness, [0.3, 90, 99.5])
    highlight = pixels[brightness >= bright].mean(0) + 1
    tint = np.clip((highlight / (highlight @ LUMA)) ** 0.25, 0.94, 1.06)
    left, right = cheek_colours(head) @ LUMA + 8
    return Lighting(
        white=tint * np.clip(0.35 + 0.75 * brightest / 255, 0.55, 1),
        black=float(min(darkest, 30)),
        side=float(np.clip(np.log(right / left), -0.8, 0.8)),
        blur=_blur(photo, head),
        grain=_grain(photo, head),
    )


def hair_tones(head: Head, hair: Array) -> Array | None:
    """Of the hair round the head, if there is any, and away from its edges, where other things show."""
    upper = np.s_[: max(1, int(head.mesh.centre[1] + 1.2 * head.mesh.width))]
    for chance, margin, least in ((0.7, 0.35, 3 * LEAST_HAIR), (0.5, 0.15, LEAST_HAIR)):
        inner = grown((hair & (head.hair > chance))[upper], -margin * head.cm)
        if inner.sum() > least * head.cm**2:
            return tones_of(head.canvas[upper][inner][::3])
    return None


def hair_colour(head: Head, tones: Array | None) -> Colour:
    """The hair's middle tone or, on a bare head, the eyebrows' dark one, less the skin that shows."""
    brows = head.canvas[head.mesh.mask(BROWS, head.size)]
    if tones is None and not len(brows):
        return COLOURS["dark brown"]
    colour = tones_of(brows)[1] if tones is None else tones[len(tones) // 2]
    if tones is None:
        colour = 0.75 * (colour + colour @ LUMA) / 2
    red, green, blue = colour.round().astype(int).tolist()
    return red, green, blue


def _grey_part(photo: Pixels, head: Head, points: Array, margin: float = 0.0) -> Array:
    """Round some points of the canvas, at the photo's own size."""
    box = Box.of_points(head.box.to_picture(points, head.size))
    box = box.grown(*[margin * max(box.size) + 2] * 2).within(size_of(photo))
    if box.empty:
        return np.zeros((3, 3), np.float32)
    return cv2.cvtColor(photo[box.slices], cv2.COLOR_RGB2GRAY).astype(np.float32)


def _blur(photo: Pixels, head: Head) -> float:
    """From how much a further blur weakens the sharpest edges of the eyes (Zhuo and Sim 2011)."""
    width = head.mesh.width * head.box.size[0] / head.size[0]
    eyes, step = _grey_part(photo, head, head.mesh[EYES], 0.05), max(1.0, width / 300)
    fine, coarse = (
        np.percentile(np.hypot(*np.gradient(blurred(eyes, sigma * step))), 99) + 1e-3 for sigma in (0.6, 2)
    )
    gain = max((fine / coarse) ** 2, 1.05)
    variance = (2**2 - gain * 0.6**2) / (gain - 1)
    return float(np.clip(variance - 1.1, 0, 9) ** 0.5 * 0.8 * step / width)


def _grain(photo: Pixels, head: Head) -> float:
    """On the smoothest of the cheeks and the places beside the head, since texture would pass for grain."""
    parts = [_grey_part(photo, head, head.mesh[cheek]) for cheek in CHEEKS]
    for side, cheek in zip((-1, 1), CHEEKS, strict=True):
        parts.append(_grey_part(photo, head, head.mesh[cheek] + np.array([side, -0.5]) * head.mesh.width))
    levels = [1.3 * float(np.abs(part - blurred(part, 1.0)).mean()) for part in parts if part.size > 9]
    return min([MOST_GRAIN, *levels])
