"""Gives the hair that someone already has another colour, or highlights."""

import cv2
import numpy as np

from pipeline.core.arrays import resize, size_of
from pipeline.errors import InputError
from pipeline.hair.colouring import SAMPLE, HairDye, coloured
from pipeline.hair.cutouts import light_terms
from pipeline.hair.matting import solved
from pipeline.hair.portrait import Portrait
from pipeline.hair.streaks import streaks
from pipeline.paint.overlay import Overlay, premultiplied, to_bytes
from pipeline.paint.sprites import box_around


def recolour(portrait: Portrait, dye: HairDye) -> Overlay:
    """In equation 6 only H changes, so what shows between the strands stays as it is."""
    if portrait.trimap.max() < 255:
        raise InputError("Too little hair was found to recolour. Choose a cut, and give that a colour.")
    size, cm = size_of(portrait.cleared.patch), portrait.outline.mesh.cm
    trimap = (resize(portrait.trimap, size) / 127.5).round() / 2
    part = box_around(trimap > 0, cm).slices
    picture = portrait.box.cut(portrait.photo, size)[part]
    alpha, own = solved(picture / 255, trimap[part])
    alpha *= portrait.cleared.changeable[part] / np.float32(255)
    terms = light_terms(np.dstack([to_bytes(own), to_bytes(alpha)]))
    seen, share = [terms[SAMPLE][..., 3] > 200], alpha
    if dye.colour == portrait.face.colour:  # Only the streaks are dyed.
        share = alpha * (streaks(terms[..., 0], terms[..., 3], cm) if dye.highlights else 0)
        dye = HairDye(dye.highlights or dye.colour)
    change = coloured([terms], seen, portrait, dye)[0][..., :3] - 255 * own
    changed = cv2.convertScaleAbs((picture + share[..., None] * change).clip(0))
    pixels = np.zeros_like(portrait.cleared.patch)
    pixels[part] = premultiplied(changed, to_bytes(np.minimum(20 * share, 1)))
    return Overlay(portrait.box, pixels, 0.0)
