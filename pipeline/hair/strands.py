"""Finds the stray strands that the parser misses."""

import cv2
import numpy as np

from pipeline.arrays import Array
from pipeline.hair.head import Head
from pipeline.hair.mesh import BROWS
from pipeline.masks import distance_to, grown, touching
from pipeline.perception.labels import Label

REACH = {Label.BACKGROUND: 5.0, Label.SKIN: 2.8, Label.TOP: 3.5}
"""Centimetres from the rest of the hair."""
THICKEST = 0.6
FAINTEST, ABOVE_TEXTURE = 7, 2.8
"""A strand stands out by this many 8-bit levels, and by this many times what is usual under it."""


def find_strands(head: Head, hair: Array, face: Array) -> Array:
    """Thin lines that run out from the hair, in its direction of brightness, over something plain."""
    if not hair.any():
        return hair
    grey, cm = cv2.cvtColor(head.canvas, cv2.COLOR_RGB2GRAY), head.cm
    plain = cv2.medianBlur(grey, 2 * round(THICKEST * cm) + 1)
    contrast = cv2.absdiff(grey, plain)
    hairlike = (grey < plain) == (np.median(grey[::3, ::3][hair[::3, ::3]]) < plain)
    away, found = distance_to(hair) / cm, np.zeros_like(hair)
    below_brows = np.arange(len(hair))[:, None] > head.mesh[BROWS][..., 1].min() - 0.2 * cm
    free = ~(grown(face, 0.4 * cm) & below_brows)
    for label, reach in REACH.items():
        near = ~grown((head.labels != label) & ~hair, 0.3 * cm) & ~hair & (away < reach) & free
        if near.any():
            usual = np.percentile(contrast[near], 85) + 0.5
            found |= near & hairlike & (contrast > max(FAINTEST, ABOVE_TEXTURE * usual))
    return found & touching(grown(found, 0.15 * cm), away < 0.4)
