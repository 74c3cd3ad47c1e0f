"""Where hair hides one shoulder, the other shows what is under it."""

from itertools import product

import cv2
import numpy as np

from pipeline.core.arrays import Array, Pixels, size_of
from pipeline.hair.mesh import FaceMesh

SHIFTS, SLANTS = np.linspace(-0.3, 0.3, 13), np.linspace(-0.16, 0.16, 5)
"""Of the body's axis from the head's, in face widths; and of the line of the shoulders."""
TRUNK, NECKLINE = (0.65, 2.4), (1.0, 1.6)
"""Face widths below the ears."""
LEAST_AGREEMENT = 0.86
CELLS = 20


def find_mirror(mesh: FaceMesh, background: Array, skin: Array, clothes: Array) -> Array | None:
    """The 2x3 reflection under which what is seen of the three agrees with itself, if one does."""
    step = max(1, round(mesh.width / CELLS))
    top, bottom = (max(0, int(mesh.centre[1] + edge * mesh.width)) for edge in TRUNK)
    cells = np.s_[top:bottom:step, ::step]
    small = (background[cells] + 2 * skin[cells] + 3 * clothes[cells]).astype(np.uint8)
    if not small.size:
        return None
    best, found = LEAST_AGREEMENT, None
    for shift, slant in product(_shifts(mesh, skin), SLANTS):
        axis = mesh.centre[0] + shift * mesh.width
        other = mirrored(small, _reflection(axis / step, slant))
        both = (small > 0) & (other > 0)
        agreement = (both & (small == other)).sum() / (both.sum() + 0.05 * CELLS**2) - 0.08 * abs(shift)
        if agreement > best:
            best, found = agreement, _reflection(axis, slant)
    return found


def _shifts(mesh: FaceMesh, skin: Array) -> Array:
    """Those that pass through the neckline. On a turned body, the middle of the outline does not."""
    top, bottom = (max(0, int(mesh.centre[1] + edge * mesh.width)) for edge in NECKLINE)
    aside = (np.nonzero(skin[top:bottom])[1] - mesh.centre[0]) / mesh.width
    aside = aside[np.abs(aside) < 0.7]
    aside = aside[2 * len(aside) // 3 :]  # The lowest part.
    if len(aside) < 2 * mesh.cm**2:
        return SHIFTS
    low, high = np.percentile(aside, (8, 92))
    return SHIFTS[(low <= SHIFTS) & (high >= SHIFTS)]


def mirrored(picture: Pixels, mirror: Array) -> Array:
    return cv2.warpAffine(picture, mirror, size_of(picture), flags=cv2.INTER_NEAREST)


def _reflection(axis: float, slant: float) -> Array:
    return np.array([[-1, 0, 2 * axis], [-2 * slant, 1, 2 * slant * axis]])
