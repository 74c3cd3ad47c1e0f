"""Section 5.1: a photographed style's length, volume and hardness, and its fringe and texture, estimated."""

from typing import Any

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.masks import blurred, grown
from pipeline.hair.bare import own_hair
from pipeline.hair.choices import HARDNESSES, LENGTHS, TEXTURES, VOLUMES
from pipeline.hair.head import Head
from pipeline.hair.mesh import FaceMesh

CELLS = 24
VIEW = np.array([(-1.5, -1.6), (1.5, 2.4)])
"""Cells a face width, and the corners of the view in face widths from between the ears."""
LENGTH_STEPS = (0.4, 1.15)
"""How far below the ears the hair ends, in face widths."""
VOLUME_STEPS = (0.85, 1.25)
"""The area of head and hair above the ears, in square face widths."""
TEXTURE_STEPS = (0.66, 0.48, 0.28)
"""How well neighbouring strands line up, from 1 if they are parallel to 0."""


def upright_view(matte: Array, mesh: FaceMesh) -> Array:
    """A matte in the fixed `VIEW`, in which any two heads can be compared."""
    step = mesh.width / CELLS
    right = mesh.axes[0, :2] / np.linalg.norm(mesh.axes[0, :2])
    basis = np.array([right, (-right[1], right[0])]).T
    grid = np.column_stack([basis * step, mesh.centre[:2] + basis @ VIEW[0] * mesh.width])
    size = tuple(np.rint(np.ptp(VIEW, axis=0) * CELLS).astype(int).tolist())
    return cv2.warpAffine(blurred(matte, step / 3), grid, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)


def strand_order(head: Head, hair: Array) -> float:
    """The coherence of the structure tensor over about a centimetre, averaged over the hair."""
    grey = np.log(cv2.cvtColor(head.canvas, cv2.COLOR_RGB2GRAY).astype(np.float32) + 20)
    inner = grown(hair, -0.35 * head.cm)
    x, y = (cv2.Scharr(grey, cv2.CV_32F, n, 1 - n) * inner for n in (1, 0))
    xx, yy, xy = (blurred(product, 0.8 * head.cm)[inner] for product in (x * x, y * y, x * y))
    return float(np.mean(np.hypot(xx - yy, 2 * xy) / (xx + yy + 1e-6))) if inner.any() else 0.0


def estimate_attributes(head: Head) -> dict[str, Any]:
    """Who wears a cut is never guessed. Hardness cannot be seen, and is taken from the texture."""
    hair = own_hair(head)
    view = upright_view(hair, head.mesh)
    y, x = (np.arange(count) / CELLS + start for count, start in zip(view.shape, VIEW[0, ::-1], strict=True))
    lowest = y[view.sum(1) > 0.12 * CELLS].max(initial=-1)
    area = np.maximum(view, np.hypot(x / 0.5, y[:, None] / 0.8) < 1)[y < 0].sum() / CELLS**2
    texture = int(np.digitize(strand_order(head, hair), TEXTURE_STEPS))
    return {
        "length": LENGTHS[np.digitize(lowest, LENGTH_STEPS)],
        "texture": TEXTURES[texture],
        "fringe": _fringe(view[(y > -0.6) & (y < -0.4)].mean(0), x),
        "worn_by": "anyone",
        "volume": VOLUMES[np.digitize(area, VOLUME_STEPS)],
        "hardness": HARDNESSES[2 if TEXTURES[texture] == "coily" else 1],
    }


def _fringe(cover: Array, x: Array) -> str:
    """From how much hair lies on the left, middle and right of the forehead."""
    left, middle, right = (cover[np.abs(x - centre) < 0.1].mean() for centre in (-0.24, 0, 0.24))
    if min(left, middle, right) > 0.55:
        return "blunt"
    if min(left, right) > 0.35 and middle < min(left, right):
        return "curtain"
    return "swept" if max(left, middle, right) > 0.4 else "none"
