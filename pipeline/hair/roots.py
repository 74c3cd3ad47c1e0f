"""Where new hair meets the skin. A hard, even edge there is what gives a wig away."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import Box, polygon, ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.hair.bare import Bare
from pipeline.hair.head import Head
from pipeline.paint.overlay import to_bytes
from pipeline.perception.labels import Label

TAKEOVER = (0.15, 1.7)
"""Centimetres into their own hair, over which the new takes over from it."""
THINNING, THINNEST = 0.42, 0.55
"""Centimetres over which drawn hair thickens from the forehead, and how much of it is taken at the edge."""


def own_roots(head: Head, bare: Bare) -> tuple[Array, Array]:
    """uint8 mattes: of the scalp on which their own hair can stay, and of where it shows and not the new."""
    cm, upper = head.cm, bare.below < 0.25
    face = (head.labels == Label.SKIN) & (head.hair < 0.5) & grown(bare.head, 1.5 * cm)
    scalp = (grown(bare.head, -0.1 * cm) | (face & (bare.below > -0.45))) & upper
    real = ramp(distance_to(face) / cm, *TAKEOVER[::-1])
    # At the skull's edge the new hair is whole, so that it alone makes the outline.
    real *= np.maximum(ramp(distance_to(~scalp) / cm, 0, 0.5), ramp(bare.below, -0.4, -0.2))
    return to_bytes(blurred(scalp, 0.06 * cm + 0.5)), to_bytes(real * blurred(scalp, 0.15 * cm))


def thinned(front: Array, forehead: Array, cm: float) -> Array:
    """A uint8 share of the `front` layer. Its darker strands go first, so the edge is made of hairs."""
    alpha, light = cv2.extractChannel(front, 3), cv2.extractChannel(front, 0)
    share = np.full_like(alpha, 255)
    part = Box.of_points(forehead).grown(cm, cm).within(size_of(alpha))
    if not part.empty:
        inside = polygon(forehead - part.corner, part.size)
        edge = np.exp(distance_to(inside & (alpha[part.slices] < 110)) / np.float32(-THINNING * cm))
        strands = light[part.slices] / (blurred(light[part.slices], 0.2 * cm) + 1)
        loss = THINNEST * edge * ramp(strands, 1.25, 0.8) * blurred(inside, 0.5 * cm)
        share[part.slices] = to_bytes(1 - loss)
    return share
