"""Finds the stray strands that the parser misses."""

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.masks import blurred, distance_to, grown, touching
from pipeline.hair.head import Head
from pipeline.hair.mesh import BROWS
from pipeline.perception.colours import colour_bins, likelihood
from pipeline.perception.labels import Label

REACH = {Label.BACKGROUND: 6.5, Label.SKIN: 5.0, Label.TOP: 3.5}
"""Centimetres from the rest of the hair."""
BESIDE, TRACE = 2.8, 0.01
"""Further onto a person than this, a line may be a necklace, unless the parser gives hair this chance."""
THICKEST = 0.6
NECK = np.array([(-0.45, 0.3, 0), (0.45, 0.3, 0), (0.6, 2.2, -0.3), (-0.6, 2.2, -0.3)])
"""Right, down and back from between the ears, in face widths."""
MOST_BUSY = 0.3
"""Lines that cover more than this share of the background near them are its own."""
FAINTEST, ABOVE_TEXTURE = 7, 2.8
"""A strand stands out by this many 8-bit levels, and by this many times what is usual under it."""


def find_strands(head: Head, hair: Array, skull: Array) -> tuple[Array, Array]:
    """Thin lines over something plain: those on the person, and those on the background."""
    if not hair[::3, ::3].any():
        return np.zeros_like(hair), np.zeros_like(hair)
    grey, cm = cv2.cvtColor(head.canvas, cv2.COLOR_RGB2GRAY), head.cm
    plain = cv2.medianBlur(grey, 2 * round(THICKEST * cm) + 1)
    contrast = cv2.absdiff(grey, plain)
    hairlike = (grey < plain) == (np.median(grey[::3, ::3][hair[::3, ::3]]) < plain)
    away = distance_to(hair) / cm
    behind, skin, clothes = (
        ~grown((head.labels != label) & ~hair, 0.3 * cm) & (away < reach) & ~hair
        for label, reach in REACH.items()
    )
    skin &= _forehead_and_neck(head, skull)
    busy = blurred(behind & (contrast > FAINTEST / 2), 2.5 * cm) > MOST_BUSY * blurred(behind, 2.5 * cm)
    behind &= cv2.morphologyEx(plain, cv2.MORPH_GRADIENT, np.ones((round(0.8 * cm) | 1,) * 2)) < 3 * FAINTEST
    lines = hairlike & (_unusual(contrast, skin, 65) | _unusual(contrast, clothes, 85))
    lines |= _unusual(contrast, skin, 65) & (head.hair > 2 * TRACE)  # Fair hair has light and dark strands.
    lines = (lines & ((away < BESIDE) | (head.hair > TRACE))) | (clothes & _stains(head, hair, away))
    lines = lines | (hairlike & _unusual(contrast, behind, 85))
    lines &= touching(grown(lines, 0.35 * cm), (away < 0.4) | (head.hair > 3 * TRACE))
    return lines & ~behind, behind & ~busy & (lines | (contrast > FAINTEST))


def _forehead_and_neck(head: Head, skull: Array) -> Array:
    """The rest of the face, the ears and the hands have lines of their own."""
    above_brows = np.arange(len(skull))[:, None] < head.mesh[BROWS][..., 1].min() - 0.2 * head.cm
    return (skull & above_brows) | (head.mesh.region(NECK, head.size) & ~grown(skull, 0.4 * head.cm))


def _unusual(contrast: Array, region: Array, rank: float) -> Array:
    """Where contrast is well above that percentile of the region's."""
    usual = float(np.percentile(contrast[region], rank)) + 0.5 if region.any() else 0
    return region & (contrast > max(FAINTEST, ABOVE_TEXTURE * usual))


def _stains(head: Head, hair: Array, away: Array) -> Array:
    """Colours that the hair has, and the clothes away from it do not."""
    clothes = (head.labels == Label.TOP) & (away > REACH[Label.TOP])
    if not clothes[::3, ::3].any():
        return np.zeros_like(hair)
    colours = colour_bins(head.canvas)
    of_hair, of_clothes = (likelihood(colours[::3, ::3], mask[::3, ::3]) for mask in (hair, clothes))
    return np.take((of_hair > 0.1) & (of_clothes < 0.05), colours)
