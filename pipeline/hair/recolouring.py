"""Gives the hair that someone already has another colour, or highlights."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, size_of
from pipeline.core.masks import distance_to
from pipeline.errors import InputError
from pipeline.hair.blurring import blurred_within
from pipeline.hair.colouring import SAMPLE, HairDye, coloured
from pipeline.hair.cutouts import light_terms
from pipeline.hair.portrait import Portrait
from pipeline.hair.streaks import streaks
from pipeline.paint.overlay import Overlay, premultiplied, to_bytes

KEPT_LIGHT, SHADE = 0.8, 0.4
"""The powers of the old hair's broad light, and of its locks' shadows, that the new colour takes."""
ROOTS, ROOTS_REACH = 0.3, 0.9
"""How much darker hair is beside the skin, and over what centimetres."""


def recolour(portrait: Portrait, dye: HairDye) -> Overlay:
    """In equation 6 only H changes, so what shows between the strands stays as it is."""
    if portrait.trimap.max() < 255:
        raise InputError("Too little hair was found to recolour. Choose a cut, and give that a colour.")
    cleared, cm = portrait.cleared, portrait.outline.mesh.cm
    box, cutout = portrait.cutout
    terms = light_terms(cutout, cm, KEPT_LIGHT)
    share = cutout[..., 3] / np.float32(255) * (cleared.changeable[box.slices] / np.float32(255))
    if dye.colour == portrait.face.colour:  # Only the streaks are dyed.
        share *= streaks(terms[..., 0], terms[..., 3], cm) if dye.highlights else 0
        dye = HairDye(dye.highlights or dye.colour)
    (new,) = coloured([terms], [terms[SAMPLE][..., 3] > 200], portrait, dye)
    change = new[..., :3] * _depth(terms, cleared.person[box.slices], cm) - cutout[..., :3]
    picture = portrait.box.cut(portrait.photo, size_of(cleared.patch))[box.slices]
    changed = cv2.convertScaleAbs((picture + share[..., None] * change).clip(0))
    pixels = np.zeros_like(cleared.patch)
    pixels[box.slices] = premultiplied(changed, to_bytes(np.minimum(20 * share, 1)))
    return Overlay(portrait.box, pixels, 0.0)


def _depth(terms: Array, person: Array, cm: float) -> Array:
    """A factor on the new colour. The tones of pale hair lie close together, and would look like paint."""
    solid, skin = terms[..., 3] > 127, (person > 127) & (terms[..., 3] < 25)
    broad = blurred_within(terms[..., 0], solid, 0.35 * cm) + 1
    shade = np.minimum(broad / np.median(broad[solid]), 1.1) ** SHADE
    return (shade * (1 - ROOTS * np.exp(distance_to(skin) / (-ROOTS_REACH * cm))))[..., None]
