"""The body that ships: a mesh at rest without head or feet, its builds, and rings that slice it.

`python -m studio.body_model` makes the file.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from pipeline.body.outline import ANKLE, CROTCH, WRIST
from pipeline.body.skeleton import BONES, REST, arm_axis
from pipeline.core.arrays import Array
from pipeline.core.space import AWAY, DOWN, RIGHT
from pipeline.points import SIDES

FILE = Path(__file__).with_name("form.safetensors")
RING_POINTS = 40


@dataclass(frozen=True)
class Rings:
    """Parallel slices of one part. Each point of a ring lies on an edge of the mesh."""

    origin: Array
    axes: Array
    """Rows: across, along and backwards."""
    stations: Array
    edges: Array
    """`(S, RING_POINTS, 2)` vertex numbers."""
    shares: Array

    def of(self, values: Array) -> Array:
        """`(V, K)` values at the vertices, as `(S, RING_POINTS, K)`."""
        first = values[self.edges[..., 0]]
        return first + (values[self.edges[..., 1]] - first) * self.shares


@dataclass(frozen=True)
class BodyModel:
    points: Array
    basis: Array
    """`(K, V, 3)`: directions of build, each one standard deviation long."""
    weights: Array
    """`(V, B)` for `BONES`."""
    quads: Array
    parts: dict[str, Array]
    """Each vertex's share in `trunk`, `left_arm`, `left_leg` and so on."""
    rings: dict[str, Rings]
    """Of those parts, and of `neck` and each `shoulder`."""


@cache
def body_model() -> BodyModel:
    arrays = load_file(FILE)
    points, quads = arrays["points"].astype(float), arrays["quads"].astype(np.int64)
    weights = arrays["weights"].astype(np.float32)
    weights /= weights.sum(1, keepdims=True)
    of_bone = dict(zip(BONES, weights.T, strict=True))
    parts: dict[str, Array] = {}
    for side in SIDES:
        parts[f"{side}_arm"] = (
            of_bone[f"{side}_upper_arm"] + of_bone[f"{side}_forearm"] + of_bone[f"{side}_hand"]
        )
        parts[f"{side}_leg"] = of_bone[f"{side}_thigh"] + of_bone[f"{side}_shin"]
    parts["trunk"] = 1 - np.sum(list(parts.values()), axis=0)
    edges = np.unique(np.sort(np.dstack([quads, np.roll(quads, 1, axis=1)]).reshape(-1, 2)), axis=0)

    def sliced(where: Array, origin: Array, across: Array, along: Array, stations: Array) -> Rings:
        return _slice(points, edges[where[edges].all(1)], origin, np.array([across, along, AWAY]), stations)

    armless, origin = parts["left_arm"] + parts["right_arm"] < 0.35, np.zeros(3)
    rings = {
        "trunk": sliced(armless, origin, RIGHT, DOWN, np.arange(18, CROTCH + 1, 2)),
        "neck": sliced(armless, origin, RIGHT, DOWN, np.array([-6.0, -4.5])),
    }
    for side, sign in SIDES.items():
        axis, own = arm_axis(side), sign * points[:, 0] > 0
        rings[f"{side}_arm"] = sliced(
            parts[f"{side}_arm"] > 0.35,
            REST[f"{side}_shoulder"],
            np.cross(axis, AWAY),
            axis,
            np.linspace(5, WRIST, 17),
        )
        rings[f"{side}_leg"] = sliced(own & armless, origin, RIGHT, DOWN, np.linspace(CROTCH + 3, ANKLE, 24))
        rings[f"{side}_shoulder"] = sliced(
            own & (points[:, 1] < 11), origin, -DOWN, sign * RIGHT, np.linspace(7, 19, 9)
        )
    return BodyModel(points, arrays["basis"].astype(np.float32), weights, quads, parts, rings)


def _slice(points: Array, edges: Array, origin: Array, axes: Array, stations: Array) -> Rings:
    local = ((points - origin) @ axes.T)[edges]
    chosen, shares = [], []
    for station in stations:
        first, second = (local[:, end, 1] - station for end in (0, 1))
        crossing = np.flatnonzero((first <= 0) != (second <= 0))
        share = first[crossing] / (first - second)[crossing]
        x, _, z = (local[crossing, 0] - local[crossing, 0].mean(0)).T
        order = np.argsort(np.arctan2(x, z))[np.linspace(0, len(crossing) - 1, RING_POINTS).astype(int)]
        chosen.append(edges[crossing[order]])
        shares.append(share[order])
    return Rings(origin, axes, stations, np.array(chosen), np.array(shares)[..., None])
