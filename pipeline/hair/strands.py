"""Finds the stray strands that the parser misses."""

import cv2
import numpy as np

from pipeline.arrays import Array
from pipeline.hair.head import Head
from pipeline.hair.mesh import BROWS
from pipeline.masks import blurred, distance_to, grown, touching
from pipeline.perception.colours import colour_bins, likelihood
from pipeline.perception.labels import Label

REACH = {Label.BACKGROUND: 6.5, Label.SKIN: 5.0, Label.TOP: 3.5}
"""Centimetres from the rest of the hair."""
BESIDE, TRACE = 2.8, 0.01
"""Further onto a person than this, a line may be a necklace, unless the parser gives hair this chance."""
THICKEST = 0.6
MOST_BUSY = 0.2
"""Lines that cover more than this share of the background near them are its own."""
FAINTEST, ABOVE_TEXTURE = 7, 2.8
"""A strand stands out by this many 8-bit levels, and by this many times what is usual under it."""


def find_strands(head: Head, hair: Array, face: Array) -> tuple[Array, Array]:
    """Thin lines over something plain: those that join the hair, and those that float."""
    if not hair[::3, ::3].any():
        return np.zeros_like(hair), np.zeros_like(hair)
    grey, cm = cv2.cvtColor(head.canvas, cv2.COLOR_RGB2GRAY), head.cm
    plain = cv2.medianBlur(grey, 2 * round(THICKEST * cm) + 1)
    contrast = cv2.absdiff(grey, plain)
    hairlike = (grey < plain) == (np.median(grey[::3, ::3][hair[::3, ::3]]) < plain)
    away, found, near = distance_to(hair) / cm, np.zeros_like(hair), {}
    below_brows = np.arange(len(hair))[:, None] > head.mesh[BROWS][..., 1].min() - 0.2 * cm
    free = ~(grown(face, 0.4 * cm) & below_brows) & ~hair
    for label, reach in REACH.items():
        near[label] = ~grown((head.labels != label) & ~hair, 0.3 * cm) & (away < reach) & free
        if near[label].any():
            usual = np.percentile(contrast[near[label]], 65 if label == Label.SKIN else 85) + 0.5
            found |= near[label] & hairlike & (contrast > max(FAINTEST, ABOVE_TEXTURE * usual))
    found &= (away < BESIDE) | (head.hair > TRACE) | near[Label.BACKGROUND]
    found |= near[Label.TOP] & _stains(head, hair, away)
    edges = (
        cv2.morphologyEx(plain, cv2.MORPH_GRADIENT, np.ones((2 * round(0.4 * cm) + 1,) * 2)) > 2 * FAINTEST
    )
    behind = near[Label.BACKGROUND] & ~edges
    busy = blurred(behind & (contrast > FAINTEST / 2), 1.5 * cm) > MOST_BUSY * blurred(behind, 1.5 * cm)
    return found & touching(
        grown(found, 0.35 * cm), (away < 0.4) | (head.hair > 3 * TRACE)
    ), behind & ~busy & (contrast > FAINTEST)


def _stains(head: Head, hair: Array, away: Array) -> Array:
    """Colours that the hair has, and the clothes away from it do not."""
    clothes = (head.labels == Label.TOP) & (away > REACH[Label.TOP])
    if not clothes[::3, ::3].any():
        return np.zeros_like(hair)
    colours = colour_bins(head.canvas)
    of_hair, of_clothes = (likelihood(colours[::3, ::3], mask[::3, ::3]) for mask in (hair, clothes))
    return np.take((of_hair > 0.1) & (of_clothes < 0.05), colours)
