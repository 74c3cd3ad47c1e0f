"""Vectors and meshes in space: centimetres, x to the right, y down and z away from the camera."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Array, Places

RIGHT, DOWN, AWAY = np.eye(3)
CAMERA_DISTANCE = 380.0


@dataclass(frozen=True)
class Camera:
    """A pinhole that looks along z at the origin."""

    centre: Array
    """The origin's pixel."""
    cm: float
    """Pixels to a centimetre there."""

    def project(self, points: Array) -> Array:
        return self.centre + points[..., :2] * self._zoom(points[..., 2:])

    def lift(self, pixels: Places, depth: Array | float) -> Array:
        """The points that are seen at `pixels`."""
        depth = np.broadcast_to(depth, pixels.shape[:-1])[..., None]
        return np.concatenate([(pixels - self.centre) / self._zoom(depth), depth], axis=-1)

    def _zoom(self, depth: Array) -> Array:
        return self.cm * CAMERA_DISTANCE / (CAMERA_DISTANCE + depth)


def dot(first: Array, second: Array) -> Array:
    return np.einsum("...k,...k->...", first, second)


def norm(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(norm(vectors), 1e-9)[..., None]


def vertex_normals(points: Array, quads: Array) -> Array:
    """Outwards, for quads that run anticlockwise as seen from outside."""
    first, second, third, fourth = points.take(quads.T, 0)
    areas, numbers = np.cross(third - first, fourth - second), quads.T.ravel()
    return unit(np.column_stack([np.bincount(numbers, np.tile(axis, 4), len(points)) for axis in areas.T]))


def quads_of(numbers: Array) -> Array:
    """The cells of a grid of vertex numbers. They face the camera if rows run down and columns right."""
    corners = numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def triangles_of(quads: Array) -> Array:
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def skinned(points: Array, weights: Array, moves: Array) -> Array:
    """`(N, 3)` points carried by `(B, 3, 4)` moves, blended by `(N, B)` weights."""
    blended = blend_moves(weights, moves)
    return np.einsum("nij,nj->ni", blended[..., :3], points) + blended[..., 3]


def blend_moves(weights: Array, moves: Array) -> Array:
    return (weights @ moves.reshape(-1, 12)).reshape(-1, 3, 4)


def noise(points: Array, wavelength: float | tuple[float, ...], rng: np.random.Generator) -> Array:
    """Smooth noise of unit variance at `points` (..., 3); `wavelength` may differ by axis."""
    count = 24
    waves = unit(rng.normal(size=(count, 3))) * rng.uniform(0.5, 1.5, (count, 1)) / wavelength
    phases = 2 * np.pi * (points @ waves.T + rng.random(count))
    return np.sin(phases.astype(np.float32)).sum(axis=-1) * np.sqrt(2 / count)
