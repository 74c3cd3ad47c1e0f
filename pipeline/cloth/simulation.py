"""Lets cloth fall onto a body, by projective dynamics (Bouaziz et al. 2014).

Each step pulls every thread towards its own length, and one solve with a matrix that never changes settles
them all together. Lengths are centimetres, time is steps, and each vertex has a mass of 1.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial import cKDTree

from pipeline.body.form import Form
from pipeline.body.model import body_model
from pipeline.cloth.sewing import Cloth, neighbours, skin_under
from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import DOWN, dot, noise, norm, vertex_normals
from pipeline.points import SIDES

STEPS, CONTACTS_EVERY = 36, 9
FALL, DAMPING, FRICTION = 0.045, 0.9, 0.25
STRETCH, SHEAR, HOLD = 30.0, 2.5, 30.0
GIVE, STIFF = 0.05, (1.0, 0.4)
"""The share by which a thread shortens freely, since fine folds take that up; and the bendings at which
it does so not at all, and in full."""
UNEVEN, UNEVEN_OVER, CRUMPLE = 0.008, (9.0, 30.0, 9.0), 0.12
"""Threads are a little longer in patches of this size, and start a little out of true, as worn cloth's do."""
FAR_SHOULDER, PRESSED = 2.0, 1.5
"""The depth of the further shoulder of a turned body, and the room that an arm leaves beside the trunk."""
SNAGGED, RELAXED_HOLD = 1.6, 0.02
"""If one thread in 100 is stretched more than this, the cloth is hung again and held to the body."""


def settle(cloth: Cloth, form: Form, bending: float, steps: int = STEPS) -> tuple[Array, Array]:
    """Where the cloth comes to rest, and each vertex's centimetres off what lies under it."""
    points, room = _fall(cloth, form, bending, cloth.hold, steps)
    first, second = cloth.sides.T
    strain = norm(points[first] - points[second]) / (norm(cloth.unworn[first] - cloth.unworn[second]) + 1)
    if np.quantile(strain, 0.99) < SNAGGED:
        return points, room
    return _fall(cloth, form, bending, np.maximum(cloth.hold, RELAXED_HOLD), steps // 4)


def _fall(cloth: Cloth, form: Form, bending: float, hold: Array, steps: int) -> tuple[Array, Array]:
    count, start = len(cloth.start), cloth.start.astype(np.float32)
    patches = noise(cloth.unworn, UNEVEN_OVER, np.random.default_rng(0))
    differences, lengths, stiffness = _threads(cloth, patches)
    shortest = lengths * np.float32(1 - GIVE * ramp(bending, *STIFF))
    gather = (differences.T @ sparse.diags(stiffness)).tocsr()
    holding = (HOLD * hold).astype(np.float32)
    solve = splu(
        (sparse.diags(1 + holding) + gather @ differences).tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    ).solve
    flexing = bending * _flexing(cloth)
    steady = holding[:, None] * start + flexing @ start + (FALL * DOWN).astype(np.float32)
    skin = {part: skin_under(part) for part in cloth.parts}
    trees = {part: cKDTree(form.points[under], balanced_tree=False) for part, under in skin.items()}
    walls = _between_arms(cloth, form, hold)
    crumple = CRUMPLE * patches * (1 - hold)
    points = start + (vertex_normals(start, cloth.quads) * crumple[:, None]).astype(np.float32)
    velocity, nearest = np.zeros_like(points), np.zeros(count, int)
    for step in range(steps):
        if step % CONTACTS_EVERY == 0:
            for part, own in cloth.parts.items():
                nearest[own] = skin[part][trees[part].query(points[own], eps=0.3)[1]]
            facing = form.normals[nearest]
            floor = dot(form.points[nearest], facing) + cloth.gap.astype(np.float32)
        ahead = points + velocity
        ahead[:, 0] = ahead[:, 0].clip(*walls)
        ahead += facing * (floor - dot(ahead, facing)).clip(0, 1)[:, None]
        threads = differences @ ahead
        now = norm(threads) + np.float32(1e-6)
        threads *= (now.clip(shortest, lengths) / now)[:, None]
        moved = np.ascontiguousarray(solve(ahead + steady + gather @ threads - flexing @ ahead))
        moved[:, 0] = moved[:, 0].clip(*walls)
        sunk = (floor - dot(moved, facing)).clip(0, 1) * (hold < 1)
        moved += facing * sunk[:, None]
        velocity = (moved - points) * (DAMPING - np.float32(FRICTION) * (sunk > 0))[:, None].astype(
            np.float32
        )
        points = moved
    return points, dot(points, facing) - floor


def _between_arms(cloth: Cloth, form: Form, hold: Array) -> Array:
    """`(2, N)`: each vertex's least and most x. An arm that hangs beside the trunk presses its cloth in."""
    rings, walls = body_model().rings, {}
    trunk, y = rings["trunk"].of(form.points), cloth.start[:, 1]
    pressed = np.isin(np.arange(len(y)), cloth.parts.get("trunk", [])) & (hold < 0.1)
    for side, sign in SIDES.items():
        arm = rings[f"{side}_arm"].of(form.points).mean(1)
        heights = np.maximum.accumulate(arm[:, 1])
        flank = np.interp(y, np.maximum.accumulate(trunk[..., 1].mean(1)), (sign * trunk[..., 0]).max(1))
        out, depth = np.interp(y, heights, sign * arm[:, 0]), np.interp(y, heights, arm[:, 2])
        aside = 3 * (flank - out).clip(0) + (np.abs(depth) - 9).clip(0) + 0.7 * (y - heights[-1]).clip(0)
        if (
            form.joints[f"{side}_shoulder"][2] > FAR_SHOULDER
        ):  # Its arm is behind the cloth, and must still show.
            out, aside = flank, 0.7 * (y - heights[-1]).clip(0)
        walls[side] = sign * np.where(
            pressed & (y > heights[3]), np.maximum(out, flank + PRESSED) + aside, np.inf
        )
    return np.array([walls["right"], walls["left"]], np.float32)


def _threads(cloth: Cloth, patches: Array) -> tuple[sparse.csr_matrix, Array, Array]:
    """The matrix that gives each thread's vector, and their lengths and stiffness. Diagonals resist shear."""
    pairs = np.vstack([cloth.sides, cloth.quads[:, ::2], cloth.quads[:, 1::2]])
    signs, starts = np.tile(np.array([1, -1], np.float32), len(pairs)), 2 * np.arange(len(pairs) + 1)
    differences = sparse.csr_matrix((signs, pairs.ravel(), starts), (len(pairs), len(cloth.start)))
    vectors = differences @ cloth.unworn
    lengths = norm(vectors)
    downwards = np.square(vectors[:, 1] / (lengths + 1e-6))
    lengths *= 1 + UNEVEN * patches[pairs].mean(1).clip(-0.5) + cloth.extra[pairs].mean(1) * downwards
    stiffness = np.where(np.arange(len(pairs)) < len(cloth.sides), STRETCH, SHEAR)
    return differences, lengths.astype(np.float32), stiffness.astype(np.float32)


def _flexing(cloth: Cloth) -> sparse.csr_matrix:
    """The square of the Laplacian, away from the cloth's edges."""
    around = neighbours(cloth.sides, len(cloth.start))
    degrees = np.diff(around.indptr).astype(np.float32)
    laplacian = (sparse.diags(degrees) - around).tocsr()[degrees >= 4]
    return (laplacian.T @ laplacian).tocsr()
