"""Finds, for each point of a cloth, the plane of the nearest surface in a cloud of oriented points."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from studio.figures.mesh import Array

RANGE = 0.036
"""How far a surface is seen, and the side of the cubes in which points are looked up."""
BLUR = 0.011
OVERHANG = 0.016
"""How far a surface is taken to go on past its edge."""
MOST_NEIGHBOURS = 512
FREE = -1e3
"""The offset of a plane that nothing reaches."""


@dataclass(frozen=True)
class Cloud:
    """Points, with their normals and zones, sorted by cube. Cube `i` holds `starts[i]` to `starts[i + 1]`."""

    points: Array
    normals: Array
    zones: Array
    corner: Array
    strides: Array
    starts: Array

    @staticmethod
    def of(points: Array, normals: Array, zones: Array) -> "Cloud":
        corner = points.min(0) - 2.5 * RANGE
        cubes = ((points - corner) / RANGE).astype(np.int64)
        strides = np.cumprod(np.r_[1, cubes.max(0) + 3])
        keys = cubes @ strides[:3]
        order, starts = np.argsort(keys), np.r_[0, np.bincount(keys, minlength=strides[3]).cumsum()]
        return Cloud(points[order], normals[order], zones[order], corner, strides, starts)

    def planes(self, points: Array, zones: Array, gaps: Array, deepest: float = RANGE) -> Array:
        """(N, 4): normal and offset of the plane to stay in front of, among surface that shares a zone.

        A point that is more than `deepest` behind the surface is let be.
        """
        planes = _planes(points, zones, deepest, *vars(self).values())
        planes[:, 3] += gaps
        return planes


@njit(cache=True, fastmath=True)
def _planes(
    points: Array,
    wanted: Array,
    deepest: float,
    cloud: Array,
    normals: Array,
    zones: Array,
    corner: Array,
    strides: Array,
    starts: Array,
) -> Array:
    planes = np.zeros((len(points), 4))
    near, squares = np.empty(MOST_NEIGHBOURS, np.int64), np.empty(MOST_NEIGHBOURS)
    for i in range(len(points)):
        planes[i, 3] = FREE
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        key, count = 0, 0
        for k in range(3):
            cube = int((points[i, k] - corner[k]) / RANGE)
            key += strides[k] * min(max(cube, 1), strides[k + 1] // strides[k] - 2)
        for row in range(9):
            middle = key + (row % 3 - 1) * strides[1] + (row // 3 - 1) * strides[2]
            for j in range(starts[middle - 1], starts[middle + 2]):
                near[count] = j
                squares[count] = (cloud[j, 0] - x) ** 2 + (cloud[j, 1] - y) ** 2 + (cloud[j, 2] - z) ** 2
                count += (
                    (squares[count] < RANGE**2) & (zones[j] & wanted[i] != 0) & (count < MOST_NEIGHBOURS - 1)
                )
        if count:
            _fit(planes, i, x, y, z, cloud, normals, near, squares, count, deepest)
    return planes


@njit(cache=True, fastmath=True, inline="always")
def _fit(
    planes: Array,
    i: int,
    x: float,
    y: float,
    z: float,
    cloud: Array,
    normals: Array,
    near: Array,
    squares: Array,
    count: int,
    deepest: float,
) -> None:
    """A weighted mean of the planes of those neighbours that face the way the nearest does."""
    best = 0
    for n in range(count):
        if squares[n] < squares[best]:
            best = n
    first, a, b, c, height, total = near[best], 0.0, 0.0, 0.0, 0.0, 1e-12
    for n in range(count):
        j, weight = near[n], 1 - (squares[n] - squares[best]) / (3 * BLUR**2)
        if weight > 0:
            u, v, w = normals[j, 0], normals[j, 1], normals[j, 2]
            weight *= weight * (u * normals[first, 0] + v * normals[first, 1] + w * normals[first, 2] > 0.2)
            a, b, c, total = a + weight * u, b + weight * v, c + weight * w, total + weight
            height += weight * (u * (x - cloud[j, 0]) + v * (y - cloud[j, 1]) + w * (z - cloud[j, 2]))
    height, size = height / total, np.sqrt(a * a + b * b + c * c) + 1e-12
    if height > -deepest and squares[best] - height**2 < OVERHANG**2:
        planes[i, 0], planes[i, 1], planes[i, 2] = a / size, b / size, c / size
        planes[i, 3] = (a * x + b * y + c * z) / size - height
