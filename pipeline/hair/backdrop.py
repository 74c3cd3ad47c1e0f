"""Paints the background that the old hair covered."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, resize, size_of
from pipeline.core.geometry import mix, ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.hair.blurring import blurred_within
from pipeline.hair.head import Head
from pipeline.paint.fill import fill_holes
from pipeline.paint.patches import repatched
from pipeline.paint.sprites import blend

PATCH, REACH = 4.2, 0.7
"""Centimetres, and how many patches deep the first guess mirrors a pattern."""
SHARPNESS_BLURS, SHARP = (0.06, 0.3), (1.3, 1.75)
"""Centimetres. Edges that are this much steeper under the first blur than the second come into focus."""
PLAIN = 2.0
"""Edges that are no steeper than this are the grain of a plain wall."""
CELL, ENDS = 0.35, 4
"""Centimetres, and the cells along a line that are averaged at each end of a hole."""
MISSED = (5, 16)
"""8-bit levels. A smaller difference from the line is a soft light, which the patches follow better."""
AGREEING = (9, 26)
"""8-bit levels by which the two ends of a line differ, over which they stop being taken for one thing."""


def paint_backdrop(head: Head, known: Mask, wanted: Mask) -> Array:
    """With whole patches of what is seen. If that is out of focus, their seams are as soft."""
    if not known.any():
        return np.full_like(head.canvas, 128)
    patch = PATCH * head.cm
    plate = repatched(
        fill_holes(head.canvas, known, wanted, REACH * patch), known, wanted, patch, distant=True
    )
    if softness := _softness(head, known, wanted):
        soft = cv2.convertScaleAbs(blurred_within(plate, known | wanted, 0.5 * head.cm))
        plate = blend(plate, soft, softness * ramp(distance_to(~wanted) / head.cm, 0, 1.2))
    return _lines_carried_across(plate, known, wanted & ~known, head.cm)


def _lines_carried_across(plate: Pixels, known: Mask, hole: Mask, cm: float) -> Array:
    """A horizon, shelf or wall that is alike on both sides of the head goes straight on behind it."""
    size = (max(2, round(plate.shape[1] / (CELL * cm))), max(2, round(plate.shape[0] / (CELL * cm))))
    sure, filled = (resize(mask.astype(np.float32), size) > 0.99 for mask in (known, known | hole))
    small = resize(plate, size).astype(np.float32)
    weight = np.dstack([sure.astype(np.float32)] * 3)
    along = cv2.blur(small * weight, (2 * ENDS + 1, 1)) / (cv2.blur(weight, (2 * ENDS + 1, 1)) + 1e-6)
    columns, rows = np.arange(size[0]), np.arange(size[1])[:, None]
    left = np.maximum.accumulate(np.where(sure, columns, -1), axis=1)
    right = np.minimum.accumulate(np.where(sure, columns, size[0])[:, ::-1], axis=1)[:, ::-1]
    first, last = along[rows, left], along[rows, right % size[0]]
    apart = np.where((left >= 0) & (right < size[0]), np.abs(first - last).max(2), 2 * AGREEING[1])
    trust = ramp(blurred_within(apart, ~sure, 2.5), *AGREEING[::-1]) * (apart < 2 * AGREEING[1])
    line = mix(first, last, ((columns - left) / np.maximum(right - left, 1))[..., None])
    change = blurred_within((line - small) * trust[..., None], filled & ~sure, 1.3)
    change *= ramp(np.abs(change).max(2, keepdims=True), *MISSED)
    change = resize(change, size_of(plate)) * ramp(distance_to(known) / cm, 0, 0.6)[..., None]
    return cv2.add(plate, change.astype(np.float32), dtype=cv2.CV_8U)


def _softness(head: Head, known: Mask, wanted: Mask) -> float:
    """How far out of focus the background is round the hair, from 0 to 1."""
    near = grown(known, -0.6 * head.cm) & grown(wanted, 8 * head.cm)
    if not near.any():
        return 0.0
    grey = cv2.cvtColor(head.canvas, cv2.COLOR_RGB2GRAY)
    fine, coarse = (np.percentile(_steepness(grey, sigma * head.cm)[near], 97) for sigma in SHARPNESS_BLURS)
    return float(ramp(fine / (coarse + PLAIN), *SHARP[::-1]))


def _steepness(grey: Array, sigma: float) -> Array:
    smooth = blurred(grey, sigma)
    return cv2.magnitude(cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1))
