"""Draws triangles as depth, and strands as thin anti-aliased lines from near to far."""

import numpy as np
from numba import njit

from pipeline.core.arrays import Array
from pipeline.paint.raster import rasterise

OPAQUE = 0.002  # a pixel that lets less than this through is finished


def nearest_depth(triangles: Array, width: int, height: int) -> Array:
    """The least depth (height, width) of `triangles` (T, 3, 3) given as column, row and depth."""
    scale = 1000 / np.abs(triangles[..., 2]).max()  # The rasteriser rounds depths to a fixed step.
    fragments = rasterise(triangles[..., :2], scale * triangles[..., 2], (width, height))
    return fragments.picture(fragments.depths / scale, np.inf)


@njit(cache=True, fastmath=True)
def draw(points: Array, widths: Array, order: Array, light: Array, divide: Array) -> tuple[Array, Array]:
    """Composite the segments from `points[i]` to `points[i + 1]`, for each `i` in `order`, nearest first.

    `points` (N, 3) are column, row and depth, `widths` (N,) in pixels, and `light` (len(order), 3).
    What is nearer than `divide` (H, W) goes to the first layer and the rest to the second. Returns the
    layers (2, H, W, 4), as premultiplied light and opacity, and how much of each segment shows.
    """
    height, width = divide.shape
    layers = np.zeros((2, height, width, 4), np.float32)
    shown = np.zeros(len(order), np.float32)
    for n, i in enumerate(order):
        x0, y0, depth = points[i]
        dx, dy = points[i + 1, 0] - x0, points[i + 1, 1] - y0
        steep = abs(dy) > abs(dx)
        start, run, side, drift = (y0, dy, x0, dx) if steep else (x0, dx, y0, dy)
        if run == 0:
            continue
        low, high = min(start, start + run), max(start, start + run)
        thickness = widths[i] * np.hypot(dx, dy) / abs(run)
        for along in range(int(np.floor(low + 0.5)), int(np.floor(high + 0.5)) + 1):
            cover = thickness * (min(high, along + 0.5) - max(low, along - 0.5))
            middle = side + drift * (along - start) / run
            for across in range(int(np.floor(middle)), int(np.floor(middle)) + 2):
                x, y = (across, along) if steep else (along, across)
                if not (0 <= x < width and 0 <= y < height):
                    continue
                layer = 0 if depth < divide[y, x] else 1
                clear = 1 - layers[layer, y, x, 3]
                if clear > OPAQUE:
                    share = clear * min(cover * (1 - abs(across - middle)), 1.0)
                    for term in range(3):
                        layers[layer, y, x, term] += share * light[n, term]
                    layers[layer, y, x, 3] += share
                    shown[n] += share
    return layers, shown


def near_to_far(depths: Array) -> Array:
    """The order of `depths` (N,), to a tenth of a millimetre, which allows a radix sort."""
    return np.argsort(((depths - depths.min()) * 1e4).astype(np.uint16), kind="stable")
