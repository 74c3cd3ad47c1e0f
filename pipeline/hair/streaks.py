"""Highlights: fine streaks that follow the strands, by line integral convolution (Cabral and Leedom 1993)."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.geometry import ramp
from pipeline.core.masks import blurred

CELLS = 9
"""A centimetre, at most."""
STEPS, STEP = 22, 0.22
"""Each way along a strand, and centimetres."""
FINE, LOCK = 0.04, 0.2
"""The blurs, in centimetres, of the noise that makes single strands and whole locks lighter."""
ROOTS = (1.5, 8.0)
"""Centimetres from the top of the head, over which the streaks come in."""
STRONGEST = 0.75


def streaks(grey: Array, alpha: Array, cm: float) -> Array:
    """How much of each pixel takes the highlights' colour, from 0 to 1. Both pictures are uint8."""
    scale = min(1.0, CELLS / cm)
    size = (max(2, round(grey.shape[1] * scale)), max(2, round(grey.shape[0] * scale)))
    light, solid = np.log(resize(grey, size) + np.float32(12)), resize(alpha, size) > 127
    if solid.sum() < 4:
        return np.zeros(grey.shape, np.float32)
    cm *= scale
    noise = np.random.default_rng(0).standard_normal(light.shape, np.float32)
    seeds = np.add(*(_standard(blurred(noise, width * cm + 0.3), solid) for width in (FINE, LOCK)))
    lines = _standard(_along_strands(seeds, _strand_directions(light, solid, cm), STEP * cm), solid)
    lines += 0.6 * _standard(light - blurred(light, 1.2 * cm), solid)  # The outer locks take the most.
    down = (np.arange(size[1]) - solid.any(1).argmax())[:, None] / cm
    share = STRONGEST * ramp(lines, -0.6, 2.0) * (0.35 + 0.65 * ramp(down, *ROOTS))
    return resize(share.astype(np.float32), size_of(grey))


def _standard(values: Array, solid: Array) -> Array:
    return (values - values[solid].mean()) / (values[solid].std() + 1e-6)


def _strand_directions(light: Array, solid: Array, cm: float) -> Array:
    """Unit vectors `(H, W, 2)`, from the structure tensor. Where it is blank, hair hangs down."""
    x, y = (cv2.Scharr(light, cv2.CV_32F, n, 1 - n) * solid for n in (1, 0))
    xx, yy, xy = (blurred(product, 0.45 * cm) for product in (x * x, y * y, x * y))
    across = np.arctan2(2 * xy, xx - yy + 0.02 * xx[solid].mean() + 1e-9) / 2
    return np.dstack([-np.sin(across), np.cos(across)]).astype(np.float32)


def _along_strands(values: Array, directions: Array, step: float) -> Array:
    total = values.copy()
    for way in (1, -1):
        places = np.stack(list(np.indices(values.shape, np.float32)[::-1]), axis=2)
        heading = way * directions
        for _ in range(STEPS):
            places += step * heading
            total += cv2.remap(values, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)  # type: ignore[call-overload]
            ahead = cv2.remap(directions, places, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
            heading = ahead * np.sign(np.einsum("yxc,yxc->yx", ahead, heading))[..., None]
    return total
