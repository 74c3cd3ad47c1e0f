"""Drapes an outfit by position-based dynamics: it is drawn together, follows the body, and settles.

Outer garments lie on the body with room to spare, and inner ones are kept inside them, so that a coat
presses a skirt in and never snags on its folds.
"""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.spatial import cKDTree

from studio.draping.contacts import Cloud
from studio.draping.form import Form, Zone
from studio.draping.gestures import motion
from studio.draping.sheets import Sewn
from studio.figures.cloth import bend, rings_of, stretch
from studio.figures.mesh import Array, Mesh, noise, normals, smoothed, unit
from studio.figures.poses import Pose, skinned

SEWING_FRAMES, MOVING_FRAMES, SETTLING_FRAMES, SUBSTEPS = 10, 20, 20, 32
FALL = 9.81 / (50 * SUBSTEPS) ** 2
"""Metres a substep, each substep."""
FASTEST, HARDEST_PUSH = 5e-4, 8e-4
"""Metres a substep."""
DAMPING, FRICTION = 0.992, 0.35
BENDING = {"top": (0.001, 0.008), "dress": (0.001, 0.006), "skirt": (0.001, 0.012)}
STIFF_BENDING, SHEAR = (0.003, 0.022), (0.06, 0.4)
UNEVEN, UNEVEN_OVER = 0.022, (0.08, 0.08, 0.3)
"""Threads are a little longer in patches of this size, so that cloth buckles as worn cloth does."""
BETWEEN_LAYERS, PRESSED = 0.005, 0.022
"""The gap kept inside an outer garment, and the depth to which another limb still pushes cloth away."""
ARMS = Zone.LEFT_ARM | Zone.RIGHT_ARM
EVERYWHERE = ARMS | Zone.TRUNK | Zone.LEFT_LEG | Zone.RIGHT_LEG


class _Cloth:
    """One garment while it moves."""

    def __init__(self, sewn: Sewn, form: Form, rng: np.random.Generator) -> None:
        mesh, self.wearing = sewn.cloth, sewn.wearing
        self.mesh, self.zones = mesh, mesh.fields["zone"]
        self.points = mesh.points + rng.normal(0, 3e-4, mesh.points.shape)
        self.anchors, self.velocity = mesh.points, np.zeros_like(mesh.points)
        self.weights = _bound(mesh, form.skin)
        self.pairs, self.lengths, self.stiffness = _threads(sewn, _log_uniform(SHEAR, rng))
        self.lengths *= 1 + UNEVEN * noise(mesh.points, UNEVEN_OVER, rng)[self.pairs].mean(1).clip(-0.5)
        self.first_lengths = np.linalg.norm(np.subtract(*mesh.points[self.pairs.T]), axis=1)
        self.rings = rings_of(
            mesh, _log_uniform(BENDING.get(self.wearing.garment.category, STIFF_BENDING), rng)
        )

    def follow(self, step: Array, whole: Array) -> None:
        self.points = skinned(self.points, self.weights, step)
        self.anchors = skinned(self.mesh.points, self.weights, whole)

    def advance(self, body: Cloud, outer: list[Cloud], sewn: float) -> None:
        gaps, hold = self.mesh.fields["gap"], self.mesh.fields["hold"]
        planes = [
            layer.planes(self.points, self.zones, np.full_like(gaps, BETWEEN_LAYERS)) for layer in outer
        ]
        planes.append(body.planes(self.points, int(EVERYWHERE) & ~self.zones, gaps + 0.004, PRESSED))
        planes.append(body.planes(self.points, self.zones, gaps))
        stacked = np.stack(planes, axis=1)
        lengths, fall = self.first_lengths + (self.lengths - self.first_lengths) * sewn, FALL * sewn**2
        for _ in range(SUBSTEPS):
            before = self.points.copy()
            self.points += self.velocity
            bend(self.points, *self.rings)
            stretch(self.points, self.pairs, lengths, self.stiffness)
            _collide(self.points, before, self.velocity, stacked, self.anchors, hold, fall)

    def inside(self) -> Cloud:
        return Cloud.of(self.points, -normals(self.mesh.moved(self.points)), self.zones)


def drape(outfit: list[Sewn], form: Form, pose: Pose, rng: np.random.Generator) -> list[Array]:
    """The points of each garment's cloth on the posed body. `outfit` is innermost first."""
    cloths, skin = [_Cloth(sewn, form, rng) for sewn in outfit], form.skin
    weights = sparse.csr_matrix(skin.fields["weights"])
    body = Cloud.of(skin.points, unit(skin.fields["normal"]), skin.fields["zone"])
    for frame in range(1, SEWING_FRAMES + 1):
        _advance(cloths, body, min(1, frame / (SEWING_FRAMES - 2)))
    undo = np.eye(4)
    for moves in motion(form.pose, pose, MOVING_FRAMES):
        facing = unit(skinned(skin.fields["normal"], weights, moves * (1, 1, 1, 0)))
        body = Cloud.of(skinned(skin.points, weights, moves), facing, skin.fields["zone"])
        for cloth in cloths:
            cloth.follow(moves @ undo, moves)
        undo = np.linalg.inv(np.concatenate([moves, np.tile((0, 0, 0, 1), (len(moves), 1, 1))], axis=1))
        _advance(cloths, body, 1)
    for _ in range(SETTLING_FRAMES):
        _advance(cloths, body, 1)
    return [cloth.points for cloth in cloths]


def _advance(cloths: list[_Cloth], body: Cloud, sewn: float) -> None:
    outer: list[Cloud] = []
    for cloth in reversed(cloths):
        cloth.advance(body, outer, sewn)
        if cloth is not cloths[0] and not cloth.wearing.tucked:
            outer.append(cloth.inside())


def _log_uniform(limits: tuple[float, float], rng: np.random.Generator) -> float:
    return float(np.exp(rng.uniform(*np.log(limits))))


def _bound(mesh: Mesh, skin: Mesh) -> sparse.csr_matrix:
    """Skinning weights, from the nearest skin in each vertex's own zones."""
    nearest = np.zeros(len(mesh.points), int)
    for zone in np.unique(mesh.fields["zone"]):
        own, under = mesh.fields["zone"] == zone, np.flatnonzero(skin.fields["zone"] & zone)
        nearest[own] = under[cKDTree(skin.points[under]).query(mesh.points[own])[1]]
    return sparse.csr_matrix(smoothed(mesh, sparse.csr_matrix(skin.fields["weights"][nearest]), 4))


def _threads(sewn: Sewn, shear: float) -> tuple[Array, Array, Array]:
    """Vertex pairs, their lengths on the pattern, and their stiffness: diagonals first, then sides."""
    corners = np.array([(0, 2), (1, 3), (0, 1), (3, 2), (0, 3), (1, 2)])
    pairs = np.sort(sewn.cloth.faces[:, corners].transpose(1, 0, 2).reshape(-1, 2), axis=1).astype(np.int64)
    ends = sewn.at_rest[:, corners].transpose(2, 1, 0, 3)
    lengths = np.linalg.norm(ends[0] - ends[1], axis=-1).ravel()
    chosen = np.sort(np.unique(pairs @ (1, 2**24), return_index=True)[1])
    # Neighbouring threads are solved far apart, so that the processor need not wait for each in turn.
    diagonal = chosen < 2 * len(sewn.cloth.faces)
    order = np.lexsort((chosen % 2, ~diagonal))
    return pairs[chosen[order]], lengths[chosen[order]], np.where(diagonal[order], shear, 1.0)


def strain(sewn: Sewn, points: Array) -> Array:
    """Each thread's length over its length on the pattern."""
    pairs, lengths, _ = _threads(sewn, 1)
    return np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1) / np.maximum(lengths, 0.008)


@njit(cache=True, fastmath=True)
def _collide(
    points: Array, before: Array, velocity: Array, planes: Array, anchors: Array, hold: Array, fall: float
) -> None:
    """Push points out of their planes, with Coulomb friction on the last, and update `velocity`."""
    for i in range(len(points)):
        keep, depth = DAMPING, 0.0
        for layer in range(planes.shape[1]):
            depth = planes[i, layer, 3]
            for k in range(3):
                depth -= planes[i, layer, k] * points[i, k]
            if depth > 0:
                keep, depth = 0.96, min(depth, HARDEST_PUSH)
                for k in range(3):
                    points[i, k] += depth * planes[i, layer, k]
        if depth > 0:
            slid = 1e-18
            for k in range(3):
                slid += (points[i, k] - before[i, k]) ** 2
            share = min(1.0, FRICTION * min(depth, 10 * FALL) / np.sqrt(slid))
            for k in range(3):
                points[i, k] += share * (before[i, k] - points[i, k])
        for k in range(3):
            points[i, k] += hold[i, k] * (anchors[i, k] - points[i, k])
            velocity[i, k] = min(
                max(keep * (1 - hold[i, k]) * (points[i, k] - before[i, k]), -FASTEST), FASTEST
            )
        velocity[i, 2] -= fall
