"""Finds earrings, which the parser takes for the hair that they hang against."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Labels, Pixels
from pipeline.core.geometry import polygon
from pipeline.core.masks import closed, grown, islands, touching
from pipeline.hair.head import Head
from pipeline.hair.mesh import TRAGI
from pipeline.paint.fill import spread
from pipeline.paint.sprites import box_around
from pipeline.perception.colours import colour_bins, likelihood
from pipeline.perception.labels import Label

HANGING = np.array([(-0.06, 0.08), (0.07, 0.08), (0.17, 0.3), (0.16, 0.6), (-0.14, 0.6)])
LOBE = np.array([(-0.07, 0.08), (0.05, 0.08), (0.05, 0.27), (-0.07, 0.27)])
"""Where an earring hangs and where it begins: outwards and down from the tragus, in face widths."""
RARE, HAIRLIKE, COMMON = 0.25, 0.2, 0.75
"""How typical a colour is of a region, from 0 to 1."""
GLINT = 28
"""8-bit levels above whatever is round it."""
MIXED = 20
"""8-bit levels from any mixture of hair and background."""
AREAS = (0.06, 9)
"""Square centimetres."""


def find_earrings(head: Head, face: Array) -> Array:
    """Small bright things that hang from a lobe, and outshine the hair or have a colour of their own."""
    found = np.zeros_like(face)
    clear = ~grown(face, 0.2 * head.cm)
    for side in (0, 1):
        zone, lobe = under_ear(head, side), under_ear(head, side, LOBE)
        if (zone & clear).any():
            part = box_around(zone, 4 * head.cm).slices
            found[part] |= _earring(
                head.canvas[part], head.labels[part], (zone & clear)[part], lobe[part], head.cm
            )
    return found


def under_ear(head: Head, side: int, shape: Array = HANGING) -> Array:
    return polygon(head.mesh[TRAGI[side]] + shape * (2 * side - 1, 1) * head.mesh.width, head.size)


def _earring(picture: Pixels, labels: Labels, zone: Array, lobe: Array, cm: float) -> Array:
    hair = (labels == Label.HAIR) & ~zone
    if not hair.any():
        return np.zeros_like(zone)
    colours, brightest = colour_bins(picture), picture.max(2)
    regions = {label: (labels == label) & ~zone for label in (Label.HAIR, Label.SKIN, Label.BACKGROUND)}
    usual = {
        label: np.take(likelihood(colours, mask), colours) for label, mask in regions.items() if mask.any()
    }
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(0.6 * cm) * 2 + 1,) * 2)
    glinting = cv2.morphologyEx(brightest, cv2.MORPH_TOPHAT, disc) > GLINT
    glinting &= (brightest > np.percentile(brightest[hair], 93)) & (usual.get(Label.BACKGROUND, 0) < COMMON)
    rare = (np.max(list(usual.values()), axis=0) < RARE) & (brightest > np.median(brightest[hair]))
    zone = zone & ~_half_hair(picture, labels, cm)
    numbers, areas = islands(closed(zone & (rare | glinting), 0.12 * cm))
    sized = np.take((areas > AREAS[0] * cm**2) & (areas < AREAS[1] * cm**2), numbers)
    unlike_hair = np.bincount(numbers.ravel(), usual[Label.HAIR].ravel(), len(areas)) < HAIRLIKE * areas
    shining = brightest > float(np.percentile(brightest[hair], 99)) + GLINT
    shining &= np.take(areas < AREAS[1] * cm**2 / 4, numbers)  # A wider shine is a lock of fair hair.
    metal = touching(sized, glinting & shining) | (
        np.take(unlike_hair, numbers) & touching(sized, rare & glinting)
    )
    return metal & touching(grown(metal, 0.6 * cm), lobe)


def _half_hair(picture: Pixels, labels: Labels, cm: float) -> Array:
    """Pixels near the background whose colour lies between its colour and the hair's."""
    background = labels == Label.BACKGROUND
    if not background.any():
        return background
    hair = np.median(picture[labels == Label.HAIR], axis=0).astype(np.float32)
    span, offset = spread(picture, background, 4) - hair, picture - hair
    share = ((span * offset).sum(2) / (np.square(span).sum(2) + 1)).clip(0, 1.2)
    return (np.linalg.norm(offset - span * share[..., None], axis=2) < MIXED) & grown(background, 2 * cm)
