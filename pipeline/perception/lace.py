"""Finds lace in a shop's photo: where the blank backdrop shows through the fabric, finely and every way."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels
from pipeline.core.geometry import ramp
from pipeline.core.masks import blurred, closed, grown, opened

DISTINCT, OFF_LINE = 70, 28
"""8-bit levels: the least from thread to backdrop, and the most that a blend of the two is off their line."""
PATCH, SMALLEST = 1.2, 1.4
"""Centimetres: over which texture is judged, and the radius of the least patch of lace."""
OPEN, FINE, MOST_GRAIN = (0.15, 0.75), 0.06, 0.45
"""In lace: the mean share of backdrop; its least fine variation; and how far its lines may run one way."""
MOST_ON_BODY = 0.1
"""If a larger share of the garment's middle looks like lace too, it is a print."""


def find_lace(picture: Pixels, fabric: Mask, may_be_sheer: Mask, cm: float) -> tuple[Pixels, Array] | None:
    """The picture with the lace in its thread's own colour, and the share of each pixel that is open."""
    middle = fabric & ~may_be_sheer
    if not middle.any() or fabric.all():
        return None
    thread, backdrop = (
        np.median(picture[mask][::7], axis=0).astype(np.float32) for mask in (middle, ~fabric)
    )
    span = float(np.linalg.norm(backdrop - thread))
    if span < DISTINCT:
        return None
    apart = picture - thread
    share = apart @ ((backdrop - thread) / span**2)
    off_line = np.square(apart).sum(2) - np.square(share * span)
    inner = grown(fabric, -0.3 * cm)
    lacy = _is_lacy(share.clip(0, 1), inner, cm) & (blurred(off_line * inner, PATCH * cm) < OFF_LINE**2)
    lace = opened(closed(lacy, cm) & may_be_sheer & fabric, SMALLEST * cm)
    if not lace.any() or lacy[middle].mean() > MOST_ON_BODY:
        return None
    within = blurred(grown(lace, cm) & may_be_sheer, 0.3 * cm)
    unmixed = picture - (share.clip(0, 1) * within)[..., None] * (backdrop - thread)
    return unmixed.clip(0, 255).astype(np.uint8), ramp(share, 0.05, 0.9) * within


def _is_lacy(share: Array, inner: Mask, cm: float) -> Mask:
    def nearby(values: Array) -> Array:
        return blurred(values * inner, PATCH * cm) / (blurred(inner, PATCH * cm) + 1e-3)

    by_x, by_y = (cv2.Sobel(share, cv2.CV_32F, x, 1 - x) for x in (1, 0))
    grain = np.hypot(nearby(by_x**2 - by_y**2), nearby(2 * by_x * by_y)) / (nearby(by_x**2 + by_y**2) + 1e-6)
    openness, fine = nearby(share), nearby(np.abs(share - blurred(share, 0.25 * cm)))
    return inner & (openness > OPEN[0]) & (openness < OPEN[1]) & (fine > FINE) & (grain < MOST_GRAIN)
