"""Where hair hides one shoulder, the other shows what is under it."""

from itertools import product

import cv2
import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.hair.mesh import Mesh

SHIFTS, SLANTS = np.linspace(-0.3, 0.3, 13), np.linspace(-0.16, 0.16, 5)
"""Of the body's axis from the head's, in face widths; and of the line of the shoulders."""
TRUNK = (0.65, 2.4)
"""Face widths below the ears."""
LEAST_AGREEMENT = 0.86
CELLS = 20


def find_mirror(mesh: Mesh, kinds: Array) -> Array | None:
    """The 2x3 reflection under which a uint8 map, zero where unknown, agrees with itself, if one does."""
    step = max(1, round(mesh.width / CELLS))
    top, bottom = (max(0, int(mesh.centre[1] + edge * mesh.width)) for edge in TRUNK)
    small = np.ascontiguousarray(kinds[top:bottom:step, ::step])
    if not small.size:
        return None
    best, found = LEAST_AGREEMENT, None
    for shift, slant in product(SHIFTS, SLANTS):
        axis = mesh.centre[0] + shift * mesh.width
        other = mirrored(small, _reflection(axis / step, slant))
        both = (small > 0) & (other > 0)
        agreement = (both & (small == other)).sum() / (both.sum() + 0.05 * CELLS**2) - 0.08 * abs(shift)
        if agreement > best:
            best, found = agreement, _reflection(axis, slant)
    return found


def mirrored(picture: Array, mirror: Array) -> Array:
    return cv2.warpAffine(picture, mirror, size_of(picture), flags=cv2.INTER_NEAREST)


def _reflection(axis: float, slant: float) -> Array:
    return np.array([[-1, 0, 2 * axis], [-2 * slant, 1, 2 * slant * axis]])
