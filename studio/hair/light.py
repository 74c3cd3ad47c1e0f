"""Lights strands with several lamps that together make a soft, mostly frontal light.

Shadows are opacity accumulated in depth order as each lamp sees it. The two highlights are the R and
TRT lobes of Marschner et al., "Light Scattering from Human Hair Fibers" (2003), as Gaussians along the
strand; the diffuse term follows Kajiya and Kay (1989).
"""

import numpy as np
from numba import njit
from scipy.ndimage import gaussian_filter, map_coordinates

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import unit
from studio.figures.mesh import X
from studio.hair.raster import near_to_far
from studio.hair.sitter import CELL as BODY_CELL
from studio.hair.sitter import CORNER, Sitter
from studio.hair.strands import Hair

LAMPS = (  # towards the lamp, its share of the diffuse light, and of the highlights
    ((-0.45, -1.0, 0.65), 0.27, 0.55),
    ((0.4, -1.0, 0.5), 0.17, 0.28),
    ((0.0, -1.0, -0.12), 0.09, 0.012),
    ((-1.0, -0.5, 0.1), 0.15, 0.05),
    ((1.0, -0.5, 0.15), 0.11, 0.03),
    ((0.05, -0.25, 1.0), 0.14, 0.13),
    ((-0.6, 0.6, 0.7), 0.04, 0.03),
    ((0.7, 0.6, 0.5), 0.04, 0.03),
)
CELL, CELLS = 0.0018, 560  # of a lamp's opacity map, which is centred on the origin
BIAS = 0.0012  # hair this close in front of a strand does not shade it
CASTERS = 1_000_000  # segments, at most
BODY_OPACITY = 8.0  # of each point of its core
COARSE, FORM = 2, 0.007  # the soft mass: body cells to one of its cells, and its blur
WRAP = 0.65  # how far light reaches round that mass
GLINT = 0.25  # how unevenly highlights run along a strand
BOUNCE = 0.01  # light that reaches everywhere
SHINE_SHIFT, SHINE_WIDTH = -0.04, 0.085  # radians
GLOW_SHIFT, GLOW_WIDTH = 0.07, 0.13


def illuminate(hair: Hair, segments: Array, sitter: Sitter, turn: Array) -> Array:
    """Diffuse light, coloured highlight and white highlight (M, 3) of the `segments` (M,) of `hair`.

    The sitter is turned under the lamps by the matrix `turn`.
    """
    rng = np.random.default_rng(0)
    solid = np.flatnonzero(hair.width)
    casters = solid[np.cumsum(hair.width == 0)[solid] % -(-len(solid) // CASTERS) == 0]  # whole strands
    spans = hair.points[casters + 1] - hair.points[casters]
    opacity = hair.width[casters] * np.linalg.norm(spans, axis=1) * len(solid) / len(casters) / CELL**2
    tangents = hair.points[segments + 1] - hair.points[segments]
    places = hair.points[casters] + spans / 2
    points = np.concatenate([hair.points[segments] + tangents / 2, places, sitter.core])
    outward, openness = _form(points[: len(segments)], places, opacity, sitter)
    points, outward, tangents = (
        vectors @ turn.T.astype(np.float32) for vectors in (points, outward, tangents)
    )
    opacity = np.r_[np.zeros(len(segments)), opacity, np.full(len(sitter.core), BODY_OPACITY)].astype(
        np.float32
    )
    light, tangents, tilt = np.zeros((len(segments), 3), np.float32), unit(tangents), hair.tilt[segments]
    for towards, diffuse, highlight in LAMPS:
        lamp = unit(np.array(towards))
        first = unit(np.cross(lamp, X))
        seen = points @ np.stack([first, np.cross(lamp, first), -lamp], axis=1).astype(np.float32)
        seen[: len(segments), 2] -= BIAS
        shade = _shade(seen, opacity, near_to_far(seen[:, 2]))
        facing = ((outward @ lamp + WRAP) / (1 + WRAP)).clip(0.03) ** 1.5
        light += _scattered(tangents, tilt, shade, lamp) * np.outer(facing, (diffuse, highlight, highlight))
    tone = hair.tone[segments]
    gloss = hair.gloss[segments] * rng.lognormal(-(GLINT**2) / 2, GLINT, len(segments))
    return (light * openness[:, None] + (BOUNCE, 0, 0)) * np.c_[tone, tone * gloss, gloss]


def _form(points: Array, places: Array, opacity: Array, sitter: Sitter) -> tuple[Array, Array]:
    """The normal (M, 3) of hair and body as one soft mass, and how far (M,) each point is out of its hollows.

    Single strands have no sides, so without this a head of hair would be as bright at its edges as in front.
    """
    body = sitter.field[::COARSE, ::COARSE, ::COARSE, 0] < 0
    size = COARSE * BODY_CELL
    cells = np.ravel_multi_index(np.rint((places - CORNER) / size).astype(int).T, body.shape, mode="clip")
    hair = np.bincount(cells, opacity * (CELL / size) ** 2, body.size).reshape(body.shape)
    mass = gaussian_filter(np.maximum(body, 1 - np.exp(-hair)).astype(np.float32), FORM / size)
    at = (points - CORNER).T / size
    depth, *slope = (map_coordinates(grid, at, order=1) for grid in (mass, *np.gradient(mass)))
    return -unit(np.stack(slope, axis=1)), 0.15 + 0.85 * ramp(depth, 0.95, 0.3)


@njit(cache=True, fastmath=True)
def _shade(seen: Array, opacity: Array, order: Array) -> Array:
    """The opacity (N,) between the lamp and each of the points `seen` (N, 3) that has none of its own."""
    total, shade = np.zeros((CELLS, CELLS), np.float32), np.zeros(len(seen), np.float32)
    for i in order:
        u = min(max(seen[i, 0] / CELL + CELLS / 2, 0), CELLS - 2)
        v = min(max(seen[i, 1] / CELL + CELLS / 2, 0), CELLS - 2)
        for row in range(int(v), int(v) + 2):
            for column in range(int(u), int(u) + 2):
                share = (1 - abs(row - v)) * (1 - abs(column - u))
                if opacity[i]:
                    total[row, column] += share * opacity[i]
                else:
                    shade[i] += share * total[row, column]
    return shade


@njit(cache=True, fastmath=True)
def _scattered(tangents: Array, tilt: Array, shade: Array, lamp: Array) -> Array:
    """One lamp's three terms (M, 3), for a viewer towards -Y."""
    light = np.empty((len(tangents), 3), np.float32)
    for i, (x, y, z) in enumerate(tangents):
        to_lamp, to_eye = x * lamp[0] + y * lamp[1] + z * lamp[2], -y
        lit, seen = np.sqrt(max(1 - to_lamp**2, 1e-4)), np.sqrt(max(1 - to_eye**2, 1e-4))
        facing = min(max((-lamp[1] - to_lamp * to_eye) / (lit * seen), -1), 1)  # the azimuth's cosine
        angle = (to_lamp + to_eye) / (lit + seen) + tilt[i]  # the half-angle's tangent
        direct, scattered = np.exp(-shade[i]), 1 / (1 + 0.25 * shade[i]) ** 2
        light[i, 0] = (0.65 * direct + 0.35 * scattered) * (0.15 + 0.85 * lit)
        glow = np.exp(-0.5 * ((angle - GLOW_SHIFT) / GLOW_WIDTH) ** 2) * (0.4 + 0.6 * facing**2)
        shine = np.exp(-0.5 * ((angle - SHINE_SHIFT) / SHINE_WIDTH) ** 2) + 0.03
        light[i, 1] = (0.7 * direct + 0.3 * scattered) * glow
        light[i, 2] = direct * shine * np.sqrt(0.55 + 0.45 * facing)
    return light
