"""One fixed, upright view of a head, in which any two heads of hair can be compared."""

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.masks import blurred
from pipeline.hair.mesh import FaceMesh

CELLS = 48
VIEW = np.array([(-1.5, -1.6), (1.5, 2.4)])
"""Cells a face width, and the corners of the view in face widths from between the ears."""
SIZE = tuple(np.rint(np.ptp(VIEW, axis=0) * CELLS).astype(int).tolist())


def upright_view(matte: Array, mesh: FaceMesh) -> Array:
    step = mesh.width / CELLS
    right = mesh.axes[0, :2] / np.linalg.norm(mesh.axes[0, :2])
    basis = np.array([right, (-right[1], right[0])]).T
    corner = mesh.centre[:2] + basis @ (VIEW[0] + 0.5 / CELLS) * mesh.width
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return cv2.warpAffine(
        blurred(matte, step / 3), np.column_stack([basis * step, corner]), SIZE, flags=flags
    )


def grid() -> tuple[Array, Array]:
    """The y of each row and the x of each column."""
    x, y = ((np.arange(count) + 0.5) / CELLS + start for count, start in zip(SIZE, VIEW[0], strict=True))
    return y, x
