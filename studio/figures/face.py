"""Eyes, lashes, brows and the colouring of skin, all in the body's rest pose."""

import numpy as np
from mathutils.bvhtree import BVHTree

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import noise, unit
from studio.figures.bodies import RiggedBody
from studio.figures.cast import CastMember, linear
from studio.figures.grooming import beard_density, scalp_density
from studio.figures.mesh import Mesh, Strands, X, Y, Z, blend, bump, normals, smoothed

IRIS_RADIUS, PUPIL_RADIUS = 0.0065, 0.0024
SCLERA = np.array([0.52, 0.47, 0.44])
FLUSH = np.array([1.0, 0.76, 0.76])
BROW_OUT = (-0.02, -0.008, 0.004, 0.014, 0.027)  # from the pupil, away from the nose
BROW_UP = (0.0148, 0.0178, 0.0198, 0.0196, 0.0138)
BROW_THICKNESS = (0.8, 1.0, 0.9, 0.7, 0.2)


def complexion(figure: CastMember, body: RiggedBody, skin: Mesh, rng: np.random.Generator) -> Array:
    """Skin colour (N, 3) of a `skin` in the rest pose."""
    points, masks, tone = skin.points, skin.fields, linear(figure.skin)
    mirrored, eye = np.c_[np.abs(points[:, 0]), points[:, 1:]], np.r_[abs(body.eyes[0, 0]), body.eyes[0, 1:]]

    def near(centre: Array, radius: float) -> Array:
        return bump(np.linalg.norm(mirrored - centre, axis=1), radius)

    cheeks, nose = (
        near(eye + np.array([0.014, -0.012, -0.036]), 0.026),
        near(eye * (Y + Z) - 0.04 * (Y + Z), 0.02),
    )
    joints = near(body.joints["lowerleg01.L"] - 0.05 * Y, 0.06) + near(body.joints["finger3-1.L"], 0.05)
    flush = 0.7 * cheeks + 0.5 * nose + 0.6 * masks["ears"] + 0.4 * joints + 0.1 * noise(points, 0.06, rng)
    colour = blend(tone, tone * FLUSH, flush.clip(0, 1))
    colour *= (1 + 0.018 * noise(points, 0.012, rng) + 0.02 * noise(points, 0.15, rng) - 0.1 * joints)[
        :, None
    ]
    hollow = ((smoothed(skin, points, 30) - points) * normals(skin)).sum(axis=1)
    colour = blend(colour, colour * [0.85, 0.8, 0.78], ramp(hollow, -0.0003, 0.0016))
    colour = blend(colour, tone * [0.62, 0.52, 0.52], 0.6 * masks["eyelids"])
    colour = blend(colour, linear(figure.lips), ramp(masks["lips"], 0.15, 0.85))
    colour = blend(colour, tone * 0.6 + [0.25, 0.16, 0.14], 0.7 * masks["fingernails"])
    scalp = 0.9 * scalp_density(body, skin) * (figure.hair.style != "bald")
    roots = np.maximum(scalp, 0.35 * figure.hair.beard * beard_density(body, skin))
    return blend(colour, 0.6 * linear(figure.hair.colour), roots)


def eyeball(centre: Array, radius: float, gaze: Array, iris: Array) -> Mesh:
    """A sphere that looks along `gaze` (3,), with its colours as a field."""
    rings, spokes = 60, 32
    tilt, turn = np.meshgrid(np.linspace(0, 1, rings) ** 1.6 * np.pi, np.linspace(0, 2 * np.pi, spokes))
    right = unit(np.cross(Z, gaze))
    axes = np.stack([right, np.cross(gaze, right), gaze])
    sphere = np.stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], axis=-1)
    grid = np.arange(tilt.size).reshape(tilt.shape)
    faces = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)
    arc = tilt.ravel() * radius
    colour = blend(iris, 0.25 * iris, ramp(arc, 0.7 * IRIS_RADIUS, IRIS_RADIUS))
    colour = blend(colour, SCLERA, ramp(arc, IRIS_RADIUS - 0.0002, IRIS_RADIUS + 0.0005))
    colour *= ramp(arc, PUPIL_RADIUS - 0.0003, PUPIL_RADIUS + 0.0003)[:, None]
    return Mesh(centre + radius * sphere.reshape(-1, 3) @ axes, faces, {"colour": colour})


def brows_and_lashes(
    figure: CastMember, body: RiggedBody, head: Mesh, rng: np.random.Generator
) -> list[Strands]:
    surface = BVHTree.FromPolygons(head.points.tolist(), head.faces.tolist())
    feminine = figure.phenotype["gender"]
    colour = 0.55 * linear(figure.hair.colour)
    brows = np.concatenate([_brow(surface, eye, 1 - feminine, rng) for eye in body.eyes])
    lashes = np.concatenate([_lashes(surface, eye, body.eye_radius, feminine, rng) for eye in body.eyes])
    return [
        Strands(brows, 0.00006, np.tile(colour, (len(brows), 1))),
        Strands(lashes, 0.00007 + 0.00005 * feminine, np.full((len(lashes), 3), 0.005)),
    ]


def _from_front(surface: BVHTree, points: Array) -> Array:
    """The first hits (..., 3) of rays that come from the front through `points` (..., 3)."""
    hits = [surface.ray_cast(tuple(point - 0.3 * Y), (0, 1, 0))[0] for point in points.reshape(-1, 3)]
    return np.array([hit[:] if hit else (0, 1, 0) for hit in hits]).reshape(points.shape)


def _brow(surface: BVHTree, eye: Array, heaviness: float, rng: np.random.Generator) -> Array:
    count = int(420 + 260 * heaviness)
    out = BROW_OUT[0] + (BROW_OUT[-1] - BROW_OUT[0]) * rng.beta(1.25, 1.5, count) - 0.002
    across = rng.normal(size=count).clip(-2, 2) * np.interp(out, BROW_OUT, BROW_THICKNESS)
    up = np.interp(out, BROW_OUT, BROW_UP) * (1 - 0.15 * heaviness) + across * (0.0017 + 0.0006 * heaviness)
    angle = np.interp(out, BROW_OUT, (1.0, 0.4, 0.15, -0.25, -0.5)) - 0.15 * across
    steps = np.linspace(0, 0.0055, 3)
    x = np.sign(eye[0]) * (out[:, None] + np.cos(angle)[:, None] * steps)
    z = up[:, None] + np.sin(angle)[:, None] * steps
    return _from_front(surface, eye + x[..., None] * X + z[..., None] * Z) - 0.0006 * Y


def _lashes(surface: BVHTree, eye: Array, radius: float, fullness: float, rng: np.random.Generator) -> Array:
    """Lashes (S, 4, 3) along the upper lid, found where the eyeball passes behind the skin."""
    x, z = np.meshgrid(np.linspace(-0.014, 0.014, 110), np.linspace(0.011, -0.009, 60), indexing="ij")
    hits = _from_front(surface, eye + x[..., None] * X + z[..., None] * Z)
    is_open = hits[..., 1] > eye[1] - np.sqrt((radius**2 - x**2 - z**2).clip(0))
    columns = np.flatnonzero(is_open.any(axis=1) & ~is_open[:, 0])
    roots = hits[columns, (is_open[columns].argmax(axis=1) - 2).clip(0)].repeat(2, axis=0)
    out = (roots[:, 0] - eye[0]) / 0.014
    length = (0.004 + 0.003 * fullness) * (1 + 0.35 * out * np.sign(eye[0])) * rng.uniform(0.6, 1.1, len(out))
    t = np.linspace(0, 1, 4)[:, None]
    curve = (0.6 * out[:, None, None] * X - Y) * t + Z * (0.7 * t**2 - 0.15 * t)
    return roots[:, None] + length[:, None, None] * curve
