"""Curves, splines and frames in the plane. Points are float arrays whose last axis is (x, y)."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, Places, Size, resize

SUBPIXEL_BITS = 4
QUARTER_TURN = np.array([1, -1], np.int8)


def length(vectors: Array) -> Array:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def distance(a: Array, b: Array) -> float:
    return float(length(a - b))


def direction(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-9)[..., None]


def across(vectors: Array) -> Array:
    """A quarter turn that takes "down" to "right"."""
    return vectors[..., ::-1] * QUARTER_TURN


def mix(a: Array | float, b: Array | float, share: Array | float) -> Array:
    return np.asarray(a + (b - a) * share)


def ramp(values: Array | float, start: Array | float, end: Array | float) -> Array:
    """0 at `start`, 1 at `end`, and smooth between. `end` may be the smaller."""
    t = np.minimum(np.maximum((values - start) / (end - start), 0), 1)
    return np.asarray(t * t * (3 - 2 * t))


def arc_lengths(line: Places) -> Array:
    return np.concatenate([[0], np.cumsum(length(np.diff(line, axis=0)))])


def along(line: Places, at: Array | float, knots: Array | None = None) -> Array:
    """Points of a polyline whose vertices stand at `knots`, by default shares of its length.

    Past either end the line goes straight on.
    """
    if knots is None:
        knots = arc_lengths(line) / max(arc_lengths(line)[-1], 1e-9)
    index = knots[1:-1].searchsorted(at)
    share = (at - knots[index]) / np.maximum(knots[index + 1] - knots[index], 1e-9)
    return mix(line[index], line[index + 1], share[..., None])


def smoothed(values: Array, sigma: float) -> Array:
    """Gaussian smoothing along the first axis that keeps both ends, and straight lines, in place."""
    reach = int(np.ceil(3 * sigma))
    flat = values.reshape(len(values), -1).astype(np.float64)
    padded = np.pad(flat, ((reach, reach), (0, 0)), mode="reflect", reflect_type="odd")
    return cv2.GaussianBlur(padded, (1, 2 * reach + 1), sigma)[reach:-reach].reshape(values.shape)


def curve(points: Array, count: int = 24) -> Array:
    """`count` points of a Catmull-Rom spline through `points`, with knots by chord length."""
    knots = arc_lengths(points) + 1e-6 * np.arange(len(points))
    slopes = np.gradient(points, knots, axis=0)
    at = np.linspace(0, knots[-1], count)
    i = np.clip(np.searchsorted(knots, at) - 1, 0, len(points) - 2)
    span = (knots[i + 1] - knots[i])[:, None]
    t = (at - knots[i])[:, None] / span
    bulge = span * t * (1 - t) * ((1 - t) * slopes[i] - t * slopes[i + 1])
    return mix(points[i], points[i + 1], t * t * (3 - 2 * t)) + bulge


def thin_plate(sources: Places, values: Array, at: Array, stiffness: float = 1e-4) -> Array:
    """The thin-plate spline (Bookstein 1989) that has `values` at `sources`, evaluated `at` points."""
    centre, spread = sources.mean(0), max(float(sources.std(0).mean()), 1.0)
    sources = (sources - centre) / spread

    def basis(points: Array) -> Array:
        (x, y), sites = np.ascontiguousarray(points.T), sources.astype(points.dtype)
        squared = np.square(x - sites[:, :1]) + np.square(y - sites[:, 1:])
        return np.vstack([0.5 * squared * np.log(squared + 1e-12), np.ones_like(x), x, y])

    count = len(sources)
    system = np.zeros((count + 3, count + 3))
    system[:count] = basis(sources).T
    system[count:, :count] = system[:count, count:].T
    system += np.diag([stiffness] * count + [-1e-9] * 3)
    # NumPy's BLAS would wake its threads for these small sums, and they then fight torch's for the cores.
    weights = cv2.solve(system, np.vstack([values, np.zeros((3, values.shape[1]))]))[1]
    terms = basis(((at.reshape(-1, 2) - centre) / spread).astype(np.result_type(at, np.float32)))
    return np.einsum("kv,kn->vn", weights.astype(terms.dtype), terms).T.reshape(
        *at.shape[:-1], values.shape[1]
    )


def transformed(points: Array, matrix: Array) -> Array:
    return points @ matrix[:, :2].T + matrix[:, 2]


def fixed_point(points: Array) -> Array:
    """Points for OpenCV's drawing calls, with `shift=SUBPIXEL_BITS`."""
    return np.round(np.clip(points, -3e4, 3e4) * 2**SUBPIXEL_BITS).astype(np.int32)


def polygon(outline: Places, size: Size) -> Array:
    """A filled polygon as a boolean mask."""
    canvas = np.zeros(size[::-1], np.uint8)
    return cv2.fillPoly(canvas, [fixed_point(outline)], (1,), shift=SUBPIXEL_BITS).view(bool)


def sampled(picture: Pixels, points: Array) -> Array:
    """The nearest pixel to each point; zero outside the picture."""
    x, y = np.round(points[..., 0]).astype(int), np.round(points[..., 1]).astype(int)
    inside = (x >= 0) & (y >= 0) & (x < picture.shape[1]) & (y < picture.shape[0])
    values = picture[y * inside, x * inside]
    values[~inside] = 0
    return values


@dataclass(frozen=True)
class Box:
    """Whole pixels: `left` and `top` are inside, `right` and `bottom` are not."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def of_mask(mask: Mask) -> "Box":
        x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
        return Box(x, y, x + width, y + height)

    @staticmethod
    def of_points(points: Array) -> "Box":
        low, high = np.floor(points.reshape(-1, 2).min(0)), np.ceil(points.reshape(-1, 2).max(0)) + 1
        return Box(int(low[0]), int(low[1]), int(high[0]), int(high[1]))

    @property
    def size(self) -> Size:
        return self.right - self.left, self.bottom - self.top

    @property
    def corner(self) -> Array:
        return np.array([self.left, self.top])

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def empty(self) -> bool:
        return min(self.size) <= 0

    def grown(self, x: float, y: float) -> "Box":
        return Box(self.left - round(x), self.top - round(y), self.right + round(x), self.bottom + round(y))

    def scaled(self, factor: float) -> "Box":
        return Box(*(round(edge * factor) for edge in (self.left, self.top, self.right, self.bottom)))

    def within(self, size: Size) -> "Box":
        left, top = min(max(self.left, 0), size[0]), min(max(self.top, 0), size[1])
        return Box(left, top, max(min(self.right, size[0]), left), max(min(self.bottom, size[1]), top))

    def cut(self, picture: Pixels, size: Size) -> Array:
        """This part of a picture, resampled to `size`."""
        return resize(picture[self.slices], size)

    def to_picture(self, points: Array, size: Size) -> Array:
        """Points of a `cut` of `size`, in the whole picture."""
        return (points + 0.5) * self.size / size - 0.5 + self.corner

    def to_cut(self, points: Array, size: Size) -> Array:
        return (points - self.corner + 0.5) * size / self.size - 0.5
