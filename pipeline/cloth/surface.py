"""The draped cloth at the fineness at which it is drawn."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from scipy.interpolate import BSpline

from pipeline.cloth.pattern import Pattern, Piece
from pipeline.cloth.sewing import Cloth
from pipeline.cloth.wrinkles import WAYS, heights, squeezes
from pipeline.core.arrays import Array, Places
from pipeline.core.space import dot, unit, vertex_normals

HOLLOWS = 0.6
"""The share of the light that is lost for each centimetre down between wrinkles."""
RISE = 0.45
"""Wrinkles are shaded at their full height, but raised by this share of it: outlines stay calm."""


@dataclass(frozen=True)
class Surface:
    """One piece as fine grids."""

    piece: Piece
    points: Array
    normals: Array
    source: Places
    solid: Array
    carried: Array
    """Whatever else was known at the cloth's vertices."""
    hollows: Array
    """The share of the light that gets down between the wrinkles."""


def surfaces(
    pattern: Pattern, cloth: Cloth, points: Array, carried: Array, fineness: int, wrinkling: Array
) -> list[Surface]:
    """Each cell is cut into `fineness` squared, and wrinkled."""
    squeezed = squeezes(cloth, points) * (wrinkling * (1 - 0.6 * cloth.hold))[:, None]
    shared = np.hstack([points, vertex_normals(points, cloth.quads), squeezed, carried])
    found = []
    for piece, numbers in zip(pattern.pieces, cloth.numbers, strict=True):
        fine = _refined(
            np.dstack([piece.rest, piece.source, piece.field("solid"), shared[numbers]]), fineness
        )
        rest, source, solid, smooth, normals, squeeze, own = np.split(
            fine, np.cumsum([3, 2, 1, 3, 3, len(WAYS)]), 2
        )
        normals, raised = unit(normals), heights(rest, squeeze)
        tilt = sum(
            way * (slope / (dot(way, way) + 0.02))[..., None]
            for way, slope in zip(np.gradient(smooth, axis=(0, 1)), np.gradient(raised), strict=True)
        )
        hollows = 1 + HOLLOWS * (raised - cv2.blur(raised, (7, 7))).clip(-0.5, 0.15)
        wrinkled = smooth + normals * RISE * raised[..., None]
        found.append(Surface(piece, wrinkled, unit(normals - tilt), source, solid[..., 0], own, hollows))
    return found


def _refined(grid: Array, fineness: int) -> Array:
    rows, columns = (_spline(count, fineness) for count in grid.shape[:2])
    return columns @ (rows @ grid.astype(np.float32).reshape(len(grid), -1)).reshape(-1, *grid.shape[1:])


@cache
def _spline(count: int, fineness: int) -> Array:
    """From `count` values to finer ones, by a quadratic B-spline that keeps both ends and straight lines."""
    mirrored = np.pad(np.eye(count), ((1, 1), (0, 0)), "reflect", reflect_type="odd")
    spline = BSpline(np.arange(count + 5) - 2.5, mirrored, 2)
    return spline(np.linspace(0, count - 1, fineness * (count - 1) + 1)).astype(np.float32)
