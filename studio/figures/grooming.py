"""Short and tied-back hair, and stubble, as strands on the head in its rest pose."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import noise, unit
from studio.figures.bodies import RiggedBody
from studio.figures.cast import CastHair, linear
from studio.figures.mesh import Mesh, Strands, X, Y, Z, blend, normals

SKULL_CENTRE = np.array([0, 0.07, 0.012])  # from between the eyes
HAIRLINE_DEGREES = (0, 22, 38, 50, 60, 72, 80, 88, 108, 130, 180)  # round the head from the brow
HAIRLINE_HEIGHT = (
    0.07,
    0.068,
    0.057,
    0.038,
    0.018,
    -0.012,
    -0.014,
    0.014,
    0.005,
    -0.05,
    -0.07,
)  # above the eyes
TIES = {"bun": np.array([0, 0.55, 0.85]), "ponytail": np.array([0, 1.0, -0.15])}
PARTING = 0.2  # as the X of a direction from the skull's centre
BUN_RADIUS = 0.042
STRANDS, LOCKS = 22_000, 420


@dataclass(frozen=True)
class Skull:
    """The head's `radii` (N,) from `centre` (3,), looked up by direction."""

    centre: Array
    directions: cKDTree
    radii: Array

    def above(self, directions: Array, lift: Array | float) -> Array:
        """Points `lift` (...) above the scalp in unit `directions` (..., 3)."""
        radii = self.radii[self.directions.query(directions, k=3)[1]].mean(axis=-1)
        return self.centre + directions * (radii + lift)[..., None]


def scalp_density(body: RiggedBody, skin: Mesh) -> Array:
    """How thickly hair grows (N,) on a `skin` in the rest pose, in 0..1."""
    x, y, z = (skin.points - body.eyes.mean(axis=0) - SKULL_CENTRE * Y).T
    hairline = np.interp(np.degrees(np.arctan2(np.abs(x), -y)), HAIRLINE_DEGREES, HAIRLINE_HEIGHT)
    return ramp(z - hairline, -0.006, 0.012) * ramp(skin.fields["ears"], 0.3, 0.0)


def beard_density(body: RiggedBody, skin: Mesh) -> Array:
    x, y, z = (skin.points - body.eyes.mean(axis=0)).T
    mouth = z[skin.fields["lips"] > 0.5].mean()
    cheek = mouth + np.interp(np.abs(x), (0, 0.018, 0.034, 0.055, 0.072), (0.017, 0.017, 0.007, 0.02, 0.055))
    area = ramp(z - cheek, 0.004, -0.006) * ramp(z - mouth, -0.07, -0.05) * ramp(y, 0.07, 0.05)
    return area * ramp(skin.fields["lips"] + skin.fields["ears"], 0.3, 0.02)


def groom(hair: CastHair, body: RiggedBody, head: Mesh, rng: np.random.Generator) -> list[Strands]:
    """`head` is the finely divided skin of the head."""
    centre = body.eyes.mean(axis=0) + SKULL_CENTRE
    density = scalp_density(body, head)
    offsets = head.points[density > 0.01] - centre
    skull = Skull(centre, cKDTree(unit(offsets)), np.linalg.norm(offsets, axis=1))
    roots = unit(scatter(head, density**2, STRANDS, rng)[0] - centre)
    lock = cKDTree(roots[:LOCKS]).query(roots)[1]
    style = {"bun": _tied, "ponytail": _tied, "coils": _coils, "swept": _swept}.get(hair.style)
    shade = np.exp(0.35 * rng.normal(size=LOCKS)[lock] + 0.15 * rng.normal(size=STRANDS))
    colours = linear(hair.colour) * shade[:, None]
    parts = [Strands(style(hair, skull, roots, lock, rng), 0.00013, colours)] if style else []
    if hair.style in TIES:
        gathered = (_bun if hair.style == "bun" else _ponytail)(hair, skull, rng)
        parts.append(Strands(gathered, 0.00018, colours[: len(gathered)]))
    if hair.beard:
        points, facing = scatter(head, beard_density(body, head), int(9000 * hair.beard), rng)
        growth = unit(facing - 0.9 * Z + 0.4 * rng.normal(size=points.shape)) * 0.004 * hair.beard
        parts.append(
            Strands(np.stack([points, points + growth], axis=1), 0.0001, 0.7 * colours[: len(points)])
        )
    return parts


def scatter(mesh: Mesh, density: Array, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Random points (count, 3) on a quad mesh, and the normals there."""
    corners = mesh.points[mesh.faces]
    area = np.linalg.norm(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]), axis=1)
    chance = area * density[mesh.faces].mean(axis=1)
    faces = rng.choice(len(chance), count, p=chance / chance.sum())
    shares = rng.dirichlet(np.full(4, 0.5), count)
    return np.einsum("nc,nck->nk", shares, corners[faces]), normals(mesh)[mesh.faces[faces, 0]]


def _tied(hair: CastHair, skull: Skull, roots: Array, lock: Array, rng: np.random.Generator) -> Array:
    """Strands combed over the skull to the tie; for a ponytail they first fall away from a parting."""
    t = np.linspace(0, 1, 14)[None]
    tie = unit(unit(TIES[hair.style]) + 0.07 * rng.normal(size=roots.shape))
    gathered = blend(roots[:, None], roots[lock][:, None], 0.5 * ramp(t, 0, 0.4))
    path = blend(gathered, tie[:, None], t)
    if hair.style == "ponytail":
        sweep = np.sign(roots[:, 0] - PARTING) * ramp(roots[:, 2] - roots[:, 1], 0.2, 1.1)
        path += (sweep[:, None, None] * X * 1.05 - np.abs(sweep)[:, None, None] * 0.2 * Z) * (
            (3 * t * (1 - t) ** 1.5)[..., None]
        )
    layer = 0.35 * rng.random(len(roots)) + 0.65 * rng.uniform(0.6, 1.1, LOCKS)[lock]
    layer *= (0.45 + 0.55 * ramp(roots[:, 2], 0, 0.5)) * np.where(rng.random(len(roots)) < 0.004, 1.35, 1)
    points = skull.above(unit(path), hair.volume * layer[:, None] * np.sin(np.pi * t**0.6 * 0.92) ** 0.8)
    return points + 0.0003 * rng.normal(size=points.shape)


def _bun(hair: CastHair, skull: Skull, rng: np.random.Generator) -> Array:
    """Strands that wind round a ring above the tie."""
    count, axis = 5000, unit(TIES["bun"])
    t = np.linspace(0, 1, 14)
    around = rng.uniform(0, 2 * np.pi, (count, 1)) + 2.4 * t
    through = rng.uniform(0, 2 * np.pi, (count, 1)) + 3.0 * t
    tube = (
        0.56
        * BUN_RADIUS
        * rng.uniform(0.8, 1.05, (count, 1))
        * (1 + 0.1 * np.sin(3 * around - 2.4 * through))
    )
    reach = 0.5 * BUN_RADIUS + tube * np.cos(through)
    local = np.stack([reach * np.cos(around), reach * np.sin(around), 1.2 * tube * np.sin(through)], axis=-1)
    return skull.above(axis[None], 0.7 * BUN_RADIUS) + local @ np.stack([X, np.cross(axis, X), axis])


def _ponytail(hair: CastHair, skull: Skull, rng: np.random.Generator) -> Array:
    count = 3500
    t = np.linspace(0, 1, 14)[:, None] * rng.uniform(0.7, 1, (count, 1, 1))
    spine = 0.045 * np.sqrt(t) * Y - hair.length * t**1.4 * Z + 0.085 * t**1.2 * X
    width = 0.006 + 0.013 * np.sin(np.pi * t**0.7 * 0.9)
    offsets = rng.normal(size=(count, 1, 3)).clip(-2, 2)
    return skull.above(unit(TIES["ponytail"])[None], 0.0) + spine + width * offsets


def _coils(hair: CastHair, skull: Skull, roots: Array, lock: Array, rng: np.random.Generator) -> Array:
    """Tight spirals that stand out from the scalp in tufts, shorter towards the ears."""
    t = np.linspace(0, 1, 16)[None]
    length = (
        hair.length * (0.25 + 0.75 * ramp(roots[:, 2], -0.35, 0.65)) * rng.uniform(0.92, 1.06, LOCKS)[lock]
    )
    length *= rng.uniform(0.7, 1.05, len(roots)) * (1 + 0.04 * noise(roots, 0.6, rng))
    directions = unit(blend(roots[:, None], roots[lock][:, None], 0.2 * t))
    phase = (rng.uniform(0, 2 * np.pi, (len(roots), 1)) + rng.uniform(14, 24, (len(roots), 1)) * t)[..., None]
    first = unit(np.cross(roots, rng.normal(size=roots.shape)))
    spiral = first[:, None] * np.cos(phase) + np.cross(roots, first)[:, None] * np.sin(phase)
    return skull.above(directions, length[:, None] * t) + hair.volume * spiral * ramp(t, -0.2, 0.5)[..., None]


def _swept(hair: CastHair, skull: Skull, roots: Array, lock: Array, rng: np.random.Generator) -> Array:
    """Short sides, and a longer top brushed up and across."""
    t = np.linspace(0, 1, 7)[None]
    crown = ramp(roots[:, 2], 0.3, 0.72)
    comb = blend(Y - 0.6 * Z, -0.9 * X + 0.6 * Y + 0.35 * Z, crown) + 0.16 * rng.normal(size=(LOCKS, 3))[lock]
    comb = unit(comb - roots * (comb * roots).sum(axis=1, keepdims=True))
    angle = hair.length * (0.3 + 0.7 * crown) * rng.uniform(0.6, 1.1, len(roots)) / skull.radii.mean()
    gathered = blend(roots[:, None], roots[lock][:, None], 0.6 * t * crown[:, None])
    lift = hair.volume * (0.22 + 0.78 * crown) * (0.75 + 0.45 * ramp(roots[:, 1], 0, -0.7))
    lift *= rng.uniform(0.7, 1.1, LOCKS)[lock] * rng.uniform(0.6, 1.05, len(roots))
    path = unit(gathered + comb[:, None] * (angle[:, None] * t**1.3)[..., None])
    return skull.above(path, lift[:, None] * np.sin(1.9 * t))
