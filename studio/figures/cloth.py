"""A small position-based cloth solver: a garment follows the body into its pose and settles there."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.spatial import cKDTree

from pipeline.core.arrays import Array
from studio.figures.mesh import Mesh, edges, neighbour_mean, normals, rim, smoothed

MOVING_FRAMES, SETTLING_FRAMES, SUBSTEPS = 20, 20, 36
FALL = 9.81 / (60 * SUBSTEPS) ** 2  # metres a substep, each substep
DAMPING = 0.994
FRICTION = 0.3
SHEAR_STIFFNESS = 0.12
GAP = 0.004  # kept between cloth and what lies under it
CONTACT_RANGE = 0.03


@dataclass(frozen=True)
class ShellCloth:
    """A quad `mesh` built round the spread body.

    `hold` (N,) in 0..1 ties vertices to `anchors` (N, 3), which move with the body. `slack` (N,) scales the
    length of the threads. `bending` is about 0.01 for jersey and 0.04 for denim.
    """

    mesh: Mesh
    hold: Array
    anchors: Array
    slack: Array
    bending: float


def drape(cloth: ShellCloth, beneath: list[Mesh]) -> Mesh:
    """The posed cloth. It and the meshes `beneath`, skin first, keep their spread points as field `rest`."""
    mesh, skin = cloth.mesh, beneath[0]
    nearest = cKDTree(skin.fields["rest"]).query(mesh.points, k=6)[1]
    travel = smoothed(mesh, (skin.points - skin.fields["rest"])[nearest].mean(axis=1), 6)
    threads, rings = _threads(cloth), rings_of(mesh, cloth.bending)
    points, velocity = mesh.points.copy(), np.zeros_like(mesh.points)
    for frame in range(1, MOVING_FRAMES + SETTLING_FRAMES + 1):
        progress = min(frame / MOVING_FRAMES, 1)
        if frame <= MOVING_FRAMES:
            points += travel / MOVING_FRAMES
            obstacles = [_obstacle(layer, progress) for layer in beneath]
        planes = np.stack([_contacts(*obstacle, points, mesh.points) for obstacle in obstacles], axis=1)
        anchors = mesh.points + (cloth.anchors - mesh.points + travel) * progress
        for _ in range(SUBSTEPS):
            before = points.copy()
            points += velocity
            bend(points, *rings)
            stretch(points, *threads)
            _collide(points, before, velocity, planes, anchors, cloth.hold)
    return mesh.moved(smoothed(mesh, points, 1)).having(rest=mesh.points)


def _threads(cloth: ShellCloth) -> tuple[Array, Array, Array]:
    """Vertex pairs (E, 2) of sides and diagonals, with their lengths and stiffness (E,)."""
    mesh = cloth.mesh
    diagonals = np.concatenate([mesh.faces[:, ::2], mesh.faces[:, 1::2]])
    pairs = np.concatenate([diagonals, edges(mesh)[0]]).astype(np.int64)
    lengths = np.linalg.norm(mesh.points[pairs[:, 0]] - mesh.points[pairs[:, 1]], axis=1)
    stiffness = np.where(np.arange(len(pairs)) < len(diagonals), SHEAR_STIFFNESS, 1.0)
    return pairs, lengths * cloth.slack[pairs].mean(axis=1), stiffness


def rings_of(mesh: Mesh, bending: float) -> tuple[Array, Array, Array]:
    """Each vertex's neighbours in compressed rows, and its bending stiffness (N,)."""
    mean = neighbour_mean(mesh)
    stiffness = np.full(len(mesh.points), bending)
    stiffness[rim(mesh)] = 0
    return mean.indptr, mean.indices, stiffness


def _obstacle(layer: Mesh, progress: float) -> tuple[cKDTree, Array]:
    """Points searched by present and rest position together, so a sleeve never snags on the torso."""
    rest = layer.fields["rest"]
    now = layer.moved(rest + (layer.points - rest) * progress)
    return cKDTree(np.c_[now.points, 0.3 * rest], balanced_tree=False), normals(now)


def _contacts(tree: cKDTree, facing: Array, points: Array, rest: Array) -> Array:
    """For each point a plane (N, 4), as normal and offset, that it must stay in front of."""
    distance, nearest = tree.query(np.c_[points, 0.3 * rest], distance_upper_bound=CONTACT_RANGE)
    nearest = nearest % tree.n
    offset = (facing[nearest] * tree.data[nearest, :3]).sum(axis=1) + GAP
    return np.c_[facing[nearest], np.where(np.isfinite(distance), offset, -1e9)]


@njit(cache=True, fastmath=True)
def stretch(points: Array, pairs: Array, lengths: Array, stiffness: Array) -> None:
    for e in range(len(pairs)):
        a, b = np.uint64(pairs[e, 0]), np.uint64(pairs[e, 1])
        x, y, z = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1], points[b, 2] - points[a, 2]
        share = 0.5 * stiffness[e] * (1 - lengths[e] / np.sqrt(x * x + y * y + z * z + 1e-14))
        _nudge(points, a, share * x, share * y, share * z)
        _nudge(points, b, -share * x, -share * y, -share * z)


@njit(cache=True, fastmath=True)
def bend(points: Array, starts: Array, neighbours: Array, stiffness: Array) -> None:
    for i in range(len(points)):
        first, last = np.uint64(starts[i]), np.uint64(starts[i + 1])  # Unsigned indices are far quicker.
        x, y, z, share = 0.0, 0.0, 0.0, 1 / (last - first)
        for j in range(first, last):
            n = np.uint64(neighbours[j])
            x, y, z = x + points[n, 0], y + points[n, 1], z + points[n, 2]
        x = stiffness[i] * (x * share - points[i, 0])
        y = stiffness[i] * (y * share - points[i, 1])
        z = stiffness[i] * (z * share - points[i, 2])
        _nudge(points, i, x, y, z)
        for j in range(first, last):
            _nudge(points, np.uint64(neighbours[j]), -share * x, -share * y, -share * z)


@njit(inline="always")
def _nudge(points: Array, i: int | np.uint64, x: float, y: float, z: float) -> None:
    points[i, 0] += x
    points[i, 1] += y
    points[i, 2] += z


@njit(cache=True, fastmath=True)
def _collide(
    points: Array, before: Array, velocity: Array, planes: Array, anchors: Array, hold: Array
) -> None:
    """Push points out of their contact planes, pull them to their anchors, and update `velocity`."""
    for i in range(len(points)):
        keep = DAMPING
        for layer in range(planes.shape[1]):
            depth = planes[i, layer, 3]
            for k in range(3):
                depth -= planes[i, layer, k] * points[i, k]
            if depth > 0:
                keep = 1 - FRICTION
                for k in range(3):
                    points[i, k] += min(depth, 2e-4) * planes[i, layer, k]
        for k in range(3):
            points[i, k] += hold[i] * (anchors[i, k] - points[i, k])
            velocity[i, k] = keep * (1 - hold[i]) * (points[i, k] - before[i, k])
        velocity[i, 2] -= FALL
