"""Sews a pattern into one cloth, and carries it into the wearer's pose."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from pipeline.body.form import Form
from pipeline.body.model import body_model
from pipeline.body.skeleton import BONES
from pipeline.cloth.pattern import Pattern
from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import quads_of, skinned
from pipeline.points import SIDES

STITCH = 0.02
"""Centimetres. Points this near are one."""
LEG_SHARING = 26.0
"""Centimetres from the middle at which a skirt follows one leg alone."""
CARRIERS = {"trunk": ("trunk", "left_leg", "right_leg")} | {
    f"{side}_{limb}": (f"{side}_{limb}", *["trunk"] * (limb == "leg"))
    for side in SIDES
    for limb in ("arm", "leg")
}
"""The parts of the body that each part's cloth can touch."""


@dataclass(frozen=True)
class Cloth:
    numbers: list[Array]
    """Each piece's vertices."""
    quads: Array
    sides: Array
    """`(E, 2)`: the ends of the threads."""
    unworn: Array
    """`(N, 3)`: its shape when nothing pulls on it."""
    start: Array
    """Where the skeleton alone would carry it."""
    parts: dict[str, Array]
    """The vertices that lie on each part of the body."""
    gap: Array
    hold: Array
    extra: Array
    gathered: Array


def sew(pattern: Pattern, form: Form) -> Cloth:
    pieces = pattern.pieces
    loose = np.vstack([piece.rest.reshape(-1, 3) for piece in pieces])
    first = np.arange(len(loose))
    np.minimum.at(first, *cKDTree(loose).query_pairs(STITCH, output_type="ndarray").T[::-1])
    chosen, welded = np.unique(first[first], return_inverse=True)
    sizes = [piece.rest[..., 0].size for piece in pieces]
    numbers = [
        own.reshape(piece.rest.shape[:2])
        for piece, own in zip(pieces, np.split(welded, np.cumsum(sizes)[:-1]), strict=True)
    ]
    quads, rest = np.vstack([quads_of(grid) for grid in numbers]), loose[chosen]
    sides = np.sort(np.dstack([quads, np.roll(quads, 1, axis=1)]).reshape(-1, 2))
    sides = np.column_stack(np.divmod(np.unique(sides @ (len(rest), 1)), len(rest)))
    sides = sides[sides[:, 0] != sides[:, 1]]
    lies_on = np.repeat([piece.part for piece in pieces], sizes)[chosen]
    parts = {name: np.flatnonzero(lies_on == name) for name in CARRIERS if name in lies_on}
    weights = _weights(rest, sides, parts, form)
    fields = (
        np.concatenate([piece.field(name).ravel() for piece in pieces])[chosen]
        for name in ("gap", "hold", "extra", "gathered")
    )
    unworn, start = (skinned(rest, weights, moves) for moves in (form.stretches, form.moves))
    return Cloth(numbers, quads, sides, unworn, start, parts, *fields)


def skin_under(part: str) -> Array:
    """The body's vertices that a part's cloth can touch. Hands are never in the way."""
    model = body_model()
    hands = sum(model.weights[:, BONES.index(f"{side}_hand")] for side in SIDES)
    return np.flatnonzero((sum(model.parts[name] for name in CARRIERS[part]) > 0.15) & (hands < 0.7))


def neighbours(sides: Array, count: int) -> sparse.csr_matrix:
    ends = np.vstack([sides, sides[:, ::-1]]).T
    return sparse.csr_matrix((np.ones(ends.shape[1], np.float32), ends), (count, count))


def _weights(rest: Array, sides: Array, parts: dict[str, Array], form: Form) -> Array:
    """Those of the nearest skin, smoothed. A skirt is shared between the legs."""
    model, weights = body_model(), np.zeros((len(rest), len(BONES)), np.float32)
    for part, own in parts.items():
        under = skin_under(part)
        weights[own] = model.weights[under[cKDTree(form.rest[under]).query(rest[own], eps=0.3)[1]]]
        for bone in ("thigh", "shin") if part == "trunk" else ():
            left, right = (BONES.index(f"{side}_{bone}") for side in SIDES)
            both = weights[own, left] + weights[own, right]
            weights[own, left] = both * ramp(rest[own, 0], -LEG_SHARING, LEG_SHARING)
            weights[own, right] = both - weights[own, left]
    around = neighbours(sides, len(rest))
    for _ in range(4):
        weights += around @ weights
        weights /= weights.sum(1, keepdims=True)
    return weights
