"""Meshes and strands as arrays, and the few operations that the figures need."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from pipeline.core.arrays import Array
from pipeline.core.space import unit

X, Y, Z = np.eye(3)


@dataclass(frozen=True)
class Mesh:
    """`points` (N, 3), `faces` (F, 3 or 4), and per-vertex `fields` that follow every resampling."""

    points: Array
    faces: Array
    fields: dict[str, Array] = field(default_factory=dict)

    def moved(self, points: Array) -> Mesh:
        return replace(self, points=points)

    def having(self, **fields: Array) -> Mesh:
        return replace(self, fields=self.fields | fields)

    def resampled(self, mix: sparse.spmatrix, faces: Array) -> Mesh:
        """The mesh whose M vertices are the weighted sums `mix` (M, N) of these."""
        return Mesh(mix @ self.points, faces, {name: mix @ value for name, value in self.fields.items()})


@dataclass(frozen=True)
class Strands:
    """S curves of K `points` (S, K, 3), with a root `radius` and a `colour` (S, 3) each."""

    points: Array
    radius: float
    colour: Array


def bump(value: Array, width: float) -> Array:
    return np.exp(-((value / width) ** 2))


def blend(first: Array, second: Array, amount: Array) -> Array:
    """Mix vectors or colours (..., 3) by `amount` (...)."""
    return first + (second - first) * amount[..., None]


def links(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_matrix:
    """A matrix that counts the (row, column) pairs."""
    return sparse.csr_matrix((np.ones(rows.size), (rows.ravel(), columns.ravel())), shape=shape)


def averaging(matrix: sparse.spmatrix) -> sparse.csr_matrix:
    """`matrix` with each row scaled to sum to one."""
    return sparse.diags(1 / np.maximum(np.asarray(matrix.sum(axis=1)).ravel(), 1e-12)) @ matrix.tocsr()


def edges(mesh: Mesh) -> tuple[Array, Array, Array]:
    """Vertex pairs (E, 2), each face's edge numbers (F, 3 or 4), and which edges (E,) are on the rim."""
    count = len(mesh.points)
    start, end = mesh.faces.astype(np.int64), np.roll(mesh.faces, -1, axis=1).astype(np.int64)
    keys = np.minimum(start, end) * count + np.maximum(start, end)
    keys, numbers, uses = np.unique(keys, return_inverse=True, return_counts=True)
    return np.stack(np.divmod(keys, count), axis=1), numbers.reshape(mesh.faces.shape), uses == 1


def rim(mesh: Mesh) -> Array:
    """Numbers of the vertices on open edges."""
    pairs, _, is_open = edges(mesh)
    return np.unique(pairs[is_open])


def neighbour_mean(mesh: Mesh) -> sparse.csr_matrix:
    pairs, count = edges(mesh)[0], len(mesh.points)
    return averaging(links(pairs, pairs[:, ::-1], (count, count)))


def smoothed(mesh: Mesh, values: Array, rounds: int) -> Array:
    """Per-vertex `values` (N, ...) diffused over the mesh."""
    mean = neighbour_mean(mesh)
    for _ in range(rounds):
        values = (values + mean @ values) / 2
    return values


def normals(mesh: Mesh) -> Array:
    corners = mesh.points[mesh.faces]
    areas = np.cross(corners[:, 2] - corners[:, 0], corners[:, -1] - corners[:, 1])
    numbers = np.indices(mesh.faces.shape)[0]
    return unit(links(mesh.faces, numbers, (len(mesh.points), len(mesh.faces))) @ areas)


def kept(mesh: Mesh, inside: Array) -> Mesh:
    """The faces that have a vertex marked in `inside` (N,)."""
    faces = mesh.faces[inside[mesh.faces].any(axis=1)]
    used, numbers = np.unique(faces, return_inverse=True)
    return mesh.resampled(sparse.identity(len(inside), format="csr")[used], numbers.reshape(faces.shape))


def subdivided(mesh: Mesh) -> Mesh:
    """One round of Catmull-Clark on quads. Rim vertices stay where they are."""
    pairs, sides, is_open = edges(mesh)
    n, e, f = len(mesh.points), len(pairs), len(mesh.faces)
    face_numbers = np.indices(mesh.faces.shape)[0]
    centres = averaging(links(face_numbers, mesh.faces, (f, n)))
    middles = averaging(links(np.indices(pairs.shape)[0], pairs, (e, n)))
    beside = sparse.diags(1.0 - is_open) @ averaging(links(sides, face_numbers, (e, f))) @ centres
    valence = np.bincount(pairs.ravel(), minlength=n).clip(3)
    pull = (1 - np.isin(np.arange(n), pairs[is_open])) / valence
    around = averaging(centres.T) @ centres + 2 * averaging(middles.T) @ middles
    corners = sparse.diags(1 - 3 * pull) + sparse.diags(pull) @ around
    faces = np.stack([mesh.faces, n + sides, n + e + face_numbers, n + np.roll(sides, 1, axis=1)], axis=-1)
    mix = sparse.vstack([corners, averaging(middles + beside), centres]).tocsr()
    return mesh.resampled(mix, faces.reshape(-1, 4))


def trimmed(mesh: Mesh, level: Array) -> Mesh:
    """The triangles of a quad mesh where `level` (N,) is positive, with a clean edge along its zero line."""
    triangles = np.concatenate([mesh.faces[:, [0, 1, 2]], mesh.faces[:, [0, 2, 3]]])
    pairs = edges(Mesh(mesh.points, triangles))[0]
    pairs = np.concatenate([pairs, pairs[:, ::-1]])
    outer, inner = pairs[(level[pairs[:, 0]] <= 0) & (level[pairs[:, 1]] > 0)].T
    share = level[outer] / (level[outer] - level[inner])
    slides = sparse.csr_matrix(
        (np.r_[share, 1 - share], (np.r_[outer, outer], np.r_[inner, outer])), shape=(len(level),) * 2
    )
    return kept(mesh.resampled(averaging(slides + sparse.diags(1.0 * (level > 0))), triangles), level > 0)
