"""The rasteriser: a z-buffer for triangles, by whole arrays of scan lines."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from pipeline.core.arrays import Array, Size

CPU = torch.device("cpu")
FAR = 1e4
DEPTH_STEPS, NUMBER_BITS = 256, 24
"""A pixel keeps the least of its keys: the depth in steps of a centimetre, and below that the triangle."""


@dataclass(frozen=True)
class Fragments:
    """The pixels that triangles cover, in reading order."""

    size: Size
    pixels: Array
    """Flat indices."""
    triangles: Array
    depths: Array

    def picture(self, values: Array, empty: float = 0) -> Array:
        """A value for each fragment, as a float32 picture."""
        picture = np.full((self.size[0] * self.size[1], *values.shape[1:]), empty, np.float32)
        picture[self.pixels] = values
        return picture.reshape(self.size[1], self.size[0], *values.shape[1:])


def signed_areas(corners: Array) -> Array:
    """Of `(T, 3, 2)` triangles: positive for those that face the camera."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    return (first[:, 1] * second[:, 0] - first[:, 0] * second[:, 1]) / 2


def rasterise(corners: Array, depths: Array, size: Size) -> Fragments:
    """`(T, 3, 2)` pixels and `(T, 3)` centimetres. Triangles that share an edge leave no gap."""
    corners = corners.astype(np.float32)
    numbers, rows, starts, counts = _spans(corners, size)
    by_x, by_y, constant = (term[0][numbers] for term in _planes(corners, depths[..., None]))
    offsets = np.cumsum(counts) - counts
    steps = np.arange(counts.sum(), dtype=np.int32) - offsets.astype(np.int32).repeat(counts)
    depth = (constant + by_x * starts + by_y * rows).astype(np.float32).repeat(counts)
    depth += by_x.repeat(counts) * steps.astype(np.float32)
    keys = (depth.clip(-FAR, FAR) * DEPTH_STEPS).astype(np.int64) << NUMBER_BITS
    keys |= numbers.repeat(counts)
    empty = np.iinfo(np.int64).max
    nearest = np.full(size[0] * size[1], empty)
    np.minimum.at(nearest, (rows * size[0] + starts).repeat(counts) + steps, keys)
    pixels = np.flatnonzero(nearest != empty)
    keys = nearest[pixels]
    return Fragments(
        size, pixels, keys & (2**NUMBER_BITS - 1), (keys >> NUMBER_BITS).astype(np.float32) / DEPTH_STEPS
    )


def interpolated(fragments: Fragments, corners: Array, values: Array, device: torch.device = CPU) -> Tensor:
    """`(T, 3, K)` values at the corners, as `(K, N)` at the fragments."""
    rows, columns = (
        torch.from_numpy(place.astype(np.float32)).to(device)
        for place in np.divmod(fragments.pixels.astype(np.int32), np.int32(fragments.size[0]))
    )
    terms = torch.from_numpy(_planes(corners, values)).to(device).flatten(0, 1)
    numbers = torch.from_numpy(fragments.triangles).to(device).expand(len(terms), -1)
    by_x, by_y, constant = terms.gather(1, numbers).chunk(3)
    return constant.addcmul_(by_x, columns).addcmul_(by_y, rows)


def _planes(corners: Array, values: Array) -> Array:
    """`(3, K, T)`: the terms in x, in y and alone of the plane through each triangle's values."""
    (x, y), values = (np.ascontiguousarray(array.T, np.float32) for array in (corners, values))
    (x1, x2), (y1, y2) = x[1:] - x[0], y[1:] - y[0]
    first, second = values[:, 1] - values[:, 0], values[:, 2] - values[:, 0]
    area = x1 * y2 - x2 * y1
    area[np.abs(area) < 1e-3] = np.inf
    by_x, by_y = (first * y2 - second * y1) / area, (second * x1 - first * x2) / area
    return np.array([by_x, by_y, values[:, 0] - by_x * x[0] - by_y * y[0]])


def _spans(corners: Array, size: Size) -> tuple[Array, Array, Array, Array]:
    """Each triangle's runs of pixels: its number, the row, the first column and how many."""
    order = corners[..., 1].argsort(1) + 3 * np.arange(len(corners))[:, None]
    xs, ys = (corners[..., axis].ravel()[order.T] for axis in (0, 1))
    first, last = (np.ceil(ys[corner]).clip(0, size[1]).astype(np.int64) for corner in (0, 2))
    heights = last - first
    numbers = np.arange(len(corners)).repeat(heights)
    rows = np.arange(heights.sum()) - (np.cumsum(heights) - heights - first).repeat(heights)
    row = rows.astype(np.float32)

    def crossing(start: int, end: int) -> Array:
        slope = (xs[end] - xs[start]) / np.maximum(ys[end] - ys[start], np.float32(1e-6))
        return xs[start][numbers] + slope[numbers] * (row - ys[start][numbers])

    long, short = crossing(0, 2), np.where(row < ys[1][numbers], crossing(0, 1), crossing(1, 2))
    starts, ends = (
        np.ceil(pick(long, short)).clip(0, size[0]).astype(np.int64) for pick in (np.minimum, np.maximum)
    )
    return numbers, rows, starts, ends - starts
