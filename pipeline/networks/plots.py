"""The pose and the control points, drawn as planes for the networks."""

import cv2
import numpy as np

from pipeline.body.outline import ANKLE, CROTCH, FINGERTIPS, HIP, Body
from pipeline.core.arrays import Array, Size
from pipeline.core.geometry import SUBPIXEL_BITS, Box, fixed_point
from pipeline.points import SIDES

BONE_WIDTH = 2.5
"""Centimetres."""


def skeleton(body: Body, box: Box, size: Size) -> Array:
    """uint8 `(H, W, 2)`: the arms, and the trunk with the legs. A bone brightens along its length."""
    planes = np.zeros((2, *size[::-1]), np.uint8)
    arms, trunk, legs = np.linspace(0, FINGERTIPS, 11), np.linspace(0, CROTCH, 9), np.linspace(HIP, ANKLE, 9)
    bones = [(0, arm.centre(arms), arms / FINGERTIPS) for arm in body.arms.values()]
    bones += [(1, body.trunk.place(trunk, body.turn), trunk / ANKLE)]
    bones += [(1, body.legs[side].centre(legs), legs / ANKLE) for side in SIDES]
    bones += [(1, line + (0, 3 * body.cm), np.zeros(len(line))) for line in body.shoulders.values()]
    width = max(1, round(BONE_WIDTH * body.cm * size[0] / box.size[0]))
    for plane, line, shares in bones:
        points = fixed_point(box.to_cut(line, size)).tolist()
        for start, end, share in zip(points, points[1:], shares, strict=False):
            cv2.line(planes[plane], start, end, (80 + 175 * share,), width, shift=SUBPIXEL_BITS)
    return cv2.merge(list(planes))


def nearness(points: Array, box: Box, size: Size, reach: float) -> Array:
    """float32 `(H, W)`: 1 at each of `(N, 2)` points, falling away over `reach` pixels of the canvas."""
    centres, spread = box.to_cut(points, size).astype(np.float32), reach * size[0] / box.size[0]
    x, y = (
        np.exp(-np.square((np.arange(side, dtype=np.float32) - centres[:, [axis]]) / spread).clip(max=30))
        for axis, side in enumerate(size)
    )
    return np.minimum(np.einsum("ny,nx->yx", y, x), 1)
