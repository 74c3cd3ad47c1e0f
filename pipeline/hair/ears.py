"""Ears and eyebrows, drawn where the old hair hid them."""

import cv2
import numpy as np

from pipeline.arrays import Array, Size
from pipeline.geometry import SUBPIXEL_BITS, along, curve, fixed_point, mix, polygon
from pipeline.hair.mesh import BROWS, TRAGI, Mesh
from pipeline.masks import blurred

# Outwards and down from the tragus, in face widths.
RIM = np.array(
    [(-0.03, -0.11), (0.03, -0.17), (0.075, -0.185), (0.108, -0.13), (0.106, -0.04), (0.08, 0.05)]
    + [(0.052, 0.12), (0.025, 0.175), (-0.012, 0.185), (-0.06, 0.14)]
)
GROOVE = np.array(
    [(0.015, -0.09), (0.045, -0.14), (0.072, -0.148), (0.086, -0.1), (0.08, -0.03), (0.06, 0.04)]
)
BOWL = np.array([(-0.01, -0.06), (0.03, -0.06), (0.048, -0.01), (0.035, 0.05), (0.008, 0.085), (-0.02, 0.06)])
STANDS_OUT = 1.1
SWEPT_BACK = 1.0
"""An ear goes this far back for each unit that it stands out."""
FLUSH = np.array([0.0, 0.28, 0.32], np.float32)
"""Shadows in an ear are red: how much more green and blue are lost in them."""
BROW_HAIRS = 170


def ear_outline(mesh: Mesh, side: int) -> Array:
    """On the picture's left (0) or right (1)."""
    return _placed(RIM, mesh, side)


def ear_shading(mesh: Mesh, side: int, size: Size) -> Array:
    """What the cheek's colour is multiplied by, `(H, W, 3)`."""
    groove = np.zeros(size[::-1], np.uint8)
    line = fixed_point(_placed(GROOVE, mesh, side))
    cv2.polylines(groove, [line], False, (255,), max(1, round(0.17 * mesh.cm)), cv2.LINE_AA, SUBPIXEL_BITS)
    bowl = polygon(_placed(BOWL, mesh, side), size)
    shadow = 0.06 + 0.24 * blurred(groove, 0.1 * mesh.cm) / 255 + 0.33 * blurred(bowl, 0.15 * mesh.cm)
    return 1 - shadow[..., None] * (1 + FLUSH)


def brow_matte(mesh: Mesh, size: Size) -> Array:
    """Short hairs that rise at the nose and lie down towards the temples."""
    random, matte = np.random.default_rng(0), np.zeros(size[::-1], np.uint8)
    for brow in BROWS:
        upper, lower = curve(mesh[brow[:5]]), curve(mesh[brow[:4:-1]])
        start, height = random.uniform(0, 0.95, BROW_HAIRS) ** 1.2, random.uniform(0, 0.75, (BROW_HAIRS, 1))
        roots = mix(along(lower, start), along(upper, start), height)
        rise = 0.4 * (1 - start[:, None]) ** 2
        tips = mix(along(lower, start + 0.1), along(upper, start + 0.1), height + rise)
        cv2.polylines(matte, list(fixed_point(np.stack([roots, tips], 1))), False, (255,), 1, cv2.LINE_AA, 4)
    return 0.4 * blurred(matte, 0.05 * mesh.cm) / 255 + 0.35 * blurred(matte, 0.2 * mesh.cm) / 255


def _placed(points: Array, mesh: Mesh, side: int) -> Array:
    out, down = curve(points, 40).T
    offsets = np.column_stack([STANDS_OUT * out * (2 * side - 1), down, SWEPT_BACK * out.clip(0)])
    return mesh.posed(mesh.frontal(mesh.points[TRAGI[side]]) + offsets)[:, :2]
