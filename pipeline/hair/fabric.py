"""Paints the clothes that the old hair covered, from those that it did not."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels
from pipeline.core.geometry import ramp
from pipeline.core.masks import distance_to, grown, opened
from pipeline.hair.bare import Bare
from pipeline.hair.blurring import blurred_within
from pipeline.hair.head import Head
from pipeline.hair.symmetry import mirrored
from pipeline.outfit.decency import CHARCOAL
from pipeline.paint.fill import fill_holes, spread
from pipeline.paint.patches import repatched
from pipeline.perception.labels import Label

LEAST_MIRRORED = 0.35
"""Of the hidden clothes. Less would be a patch."""
PATCH, REACH = 2.6, 7.8
"""Centimetres: the side of a patch, and how deep the first guess mirrors a pattern."""
LEAST_SEEN = 6
"""Square centimetres."""
BORDER, UNLIKE = 4.0, (38, 2.6, 110)
"""Cloth is another garment if its colour is further from that within these centimetres of the hair than
this many 8-bit levels, and than this many times the usual, or than the last."""
LARGEST_MOTIF = 3.4
"""Centimetres. A smaller spot of another colour is part of a print."""
HEM, SEAM, RIM = 0.14, 0.1, 0.2
"""How much darker fabric is at its edge, along its stitches, and where the shoulder turns away."""


def paint_fabric(head: Head, bare: Bare, known: Mask, wanted: Mask) -> Array:
    """From the other side of the body, in this side's light, and otherwise from round about."""
    picture, cm = head.canvas, head.cm
    known = known & grown(bare.clothes & (head.labels > Label.SKIN) & ~bare.gone, -0.4 * cm)
    hole = wanted & grown(bare.clothes, 3)
    if known.sum() < LEAST_SEEN * cm**2:
        return _finished(np.full_like(picture, 0.6 * CHARCOAL), bare, cm)
    seen, known = known, _same_garment(head, known, hole)
    under = opened(seen & ~known, 0.6 * cm)
    beside_under = hole & (distance_to(under) < np.minimum(distance_to(known), BORDER * cm))
    if bare.mirror is not None:
        other, usable = mirrored(picture, bare.mirror), mirrored(known.view(np.uint8), bare.mirror).view(bool)
        copied, both = usable & hole & ~known, usable & known
        if copied.sum() > LEAST_MIRRORED * (hole & ~known).sum() and both.any():
            change = spread(cv2.subtract(picture, other, dtype=cv2.CV_32F), both, round(2.5 * cm))
            copied &= np.abs(change).max(2) < 1.5 * UNLIKE[0]
            relit = cv2.add(other, change.clip(-30, 30), dtype=cv2.CV_8U)
            picture, known = np.where(copied[..., None], relit, picture), known | copied
    filled = repatched(fill_holes(picture, known, hole, REACH * cm), known, hole, PATCH * cm)
    if beside_under.any():
        cv2.copyTo(fill_holes(head.canvas, under, beside_under, cm), beside_under.view(np.uint8), filled)
    return _finished(filled, bare, cm)


def _same_garment(head: Head, known: Mask, hole: Mask) -> Array:
    """Without a shirt that shows under a jacket, or skin and hair that were taken for cloth."""
    broad = blurred_within(head.canvas, known, 0.35 * head.cm)
    border, alike = (
        known & (distance_to(opened(hole, 1.5 * head.cm)) < BORDER * head.cm),
        np.zeros_like(known),
    )
    left = np.arange(head.size[0]) < head.mesh.centre[0]
    for side in (left, ~left):
        colours = broad[border & side]
        if len(colours) < 4 * LEAST_SEEN * head.cm**2:
            colours = broad[border if border.any() else known]
        middle = np.median(colours[::5], axis=0)
        limit = np.clip(UNLIKE[1] * np.median(np.linalg.norm(colours[::5] - middle, axis=1)), *UNLIKE[::2])
        alike[known & side] = np.linalg.norm(broad[known & side] - middle, axis=1) < limit
    others = grown(opened(known & ~alike, LARGEST_MOTIF * head.cm / 2), head.cm) & ~alike
    return known & ~others if alike.any() else known


def _finished(cloth: Pixels, bare: Bare, cm: float) -> Array:
    """With a hem, and rounded over the shoulders, where it is made up."""
    from_skin, from_air = distance_to(bare.skin & ~bare.head) / cm, distance_to(~bare.person) / cm
    shade = HEM * np.exp(from_skin / -0.15) + SEAM * np.exp(-np.square((from_skin - 0.9) / 0.13))
    shade += RIM * np.exp(from_air / -0.7)
    gain = 1 - shade * ramp(bare.from_gone, 1.0, 0.0)
    return cv2.multiply(cloth, cv2.merge([gain.astype(np.float32)] * 3), dtype=cv2.CV_8U)
