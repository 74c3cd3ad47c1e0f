"""A z-buffer for triangles, and look-ups through it."""

import numpy as np
from numba import njit

from studio.figures.mesh import Array

FAR = 1e9


@njit(cache=True, fastmath=True)
def rasterise(places: Array, keep: Array, triangles: Array, width: int, height: int) -> tuple[Array, Array]:
    """Each pixel's least depth, and its triangle or -1. `places` (N, 3) are x, y and depth.

    A triangle is cut away where the interpolated `keep` (N,) is negative.
    """
    depths, numbers = np.full((height, width), FAR, np.float32), np.full((height, width), -1, np.int32)
    for number in range(len(triangles)):
        a, b, c = triangles[number, 0], triangles[number, 1], triangles[number, 2]
        xs, ys = (places[a, 0], places[b, 0], places[c, 0]), (places[a, 1], places[b, 1], places[c, 1])
        for y in range(max(0, int(np.ceil(min(ys)))), min(height, int(np.floor(max(ys))) + 1)):
            for x in range(max(0, int(np.ceil(min(xs)))), min(width, int(np.floor(max(xs))) + 1)):
                u, v, w = _shares(xs, ys, x, y)
                if min(u, v, w) >= -1e-6:
                    depth = u * places[a, 2] + v * places[b, 2] + w * places[c, 2]
                    if depth < depths[y, x] and u * keep[a] + v * keep[b] + w * keep[c] > 0:
                        depths[y, x], numbers[y, x] = depth, number
    return depths, numbers


@njit(cache=True, fastmath=True, inline="always")
def _shares(xs: tuple[float, ...], ys: tuple[float, ...], x: int, y: int) -> tuple[float, float, float]:
    area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (xs[2] - xs[0]) * (ys[1] - ys[0])
    if abs(area) < 1e-12:
        return -1.0, -1.0, -1.0
    v = ((x - xs[0]) * (ys[2] - ys[0]) - (xs[2] - xs[0]) * (y - ys[0])) * (1 / area)
    w = ((xs[1] - xs[0]) * (y - ys[0]) - (x - xs[0]) * (ys[1] - ys[0])) * (1 / area)
    return 1 - v - w, v, w


@njit(cache=True, fastmath=True)
def interpolated(values: Array, places: Array, triangles: Array, numbers: Array) -> Array:
    """Per-vertex `values` (N, K) at each covered pixel, in reading order."""
    found, count = np.empty(((numbers >= 0).sum(), values.shape[1]), np.float32), 0
    for y in range(numbers.shape[0]):
        for x in range(numbers.shape[1]):
            number = numbers[y, x]
            if number >= 0:
                a, b, c = triangles[number, 0], triangles[number, 1], triangles[number, 2]
                xs, ys = (
                    (places[a, 0], places[b, 0], places[c, 0]),
                    (places[a, 1], places[b, 1], places[c, 1]),
                )
                u, v, w = _shares(xs, ys, x, y)
                for k in range(values.shape[1]):
                    found[count, k] = u * values[a, k] + v * values[b, k] + w * values[c, k]
                count += 1
    return found


@njit(cache=True, fastmath=True)
def unshadowed(depths: Array, places: Array, slack: float) -> Array:
    """For each place, the share of the four nearest pixels with nothing more than `slack` in front."""
    shares = np.zeros(len(places), np.float32)
    for i in range(len(places)):
        x, y = (
            min(max(places[i, 0], 0), depths.shape[1] - 1.01),
            min(max(places[i, 1], 0), depths.shape[0] - 1.01),
        )
        for corner in range(4):
            column, row = int(x) + corner % 2, int(y) + corner // 2
            clear = depths[row, column] > places[i, 2] - slack
            shares[i] += clear * (1 - abs(x - column)) * (1 - abs(y - row))
    return shares
