"""An eyebrow that hair hid is copied from the other one."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Pixels, size_of
from pipeline.core.masks import blurred, grown
from pipeline.hair.mesh import BROWS, EYES, FaceMesh
from pipeline.paint.fill import spread
from pipeline.paint.sprites import Sprite, box_around

MARGIN = 0.35
"""Centimetres round the mesh's eyebrow."""
SEEN, SHADOW = 0.7, 0.6
"""The share of it that must be further than these centimetres from the hair."""


def copied_brow(mesh: FaceMesh, photo: Pixels, skin: Pixels, hair: Array, side: int) -> Sprite | None:
    """The other eyebrow's darkening of its own skin, on the painted `skin`. None if `hair` hides that too."""
    hair = grown(hair, SHADOW * mesh.cm)
    other = grown(mesh.mask(BROWS[1 - side], size_of(photo)), MARGIN * mesh.cm)
    ring = (
        grown(other, MARGIN * mesh.cm)
        & ~other
        & ~hair
        & ~grown(mesh.mask(EYES, size_of(photo)), 0.4 * mesh.cm)
    )
    if not ring.any() or (other & ~hair).sum() < SEEN * other.sum():
        return None
    box = box_around(other | mesh.mask(BROWS[side], size_of(photo)), mesh.cm)
    part = photo[box.slices].astype(np.float32)
    shade = np.minimum(part / (spread(part, ring[box.slices]) + 1), 1.04)
    start, end = (mesh[np.append(BROWS[n], EYES[n])] - box.corner for n in (1 - side, side))
    matrix = np.linalg.lstsq(np.column_stack([start, np.ones(len(start))]), end, rcond=None)[0].T
    alpha = blurred((other & ~hair)[box.slices], 0.15 * mesh.cm)
    shade, alpha = (cv2.warpAffine(values, matrix, box.size) for values in (shade, alpha))
    return Sprite(box, cv2.convertScaleAbs(skin[box.slices] * shade), alpha)
