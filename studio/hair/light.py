"""Lights strands with several lamps that together make a soft, mostly frontal light.

Shadows are opacity accumulated in depth order as each lamp sees it. The two highlights are the R and
TRT lobes of Marschner et al., "Light Scattering from Human Hair Fibers" (2003), as Gaussians along the
strand; the diffuse term follows Kajiya and Kay (1989).
"""

import numpy as np
from numba import njit

from studio.figures.mesh import Array, X, unit
from studio.hair.raster import near_to_far
from studio.hair.strands import Hair

LAMPS = (  # towards the lamp, its share of the diffuse light, and of the highlights
    ((-0.45, -1.0, 0.65), 0.27, 0.55),
    ((0.4, -1.0, 0.5), 0.17, 0.28),
    ((0.0, -1.0, -0.12), 0.09, 0.012),
    ((-1.0, -0.5, 0.1), 0.12, 0.05),
    ((1.0, -0.5, 0.15), 0.08, 0.03),
    ((0.05, -0.25, 1.0), 0.19, 0.16),
    ((-0.6, 0.6, 0.7), 0.04, 0.03),
    ((0.7, 0.6, 0.5), 0.04, 0.03),
)
CELL, CELLS = 0.0014, 720  # of a lamp's opacity map, which is centred on the origin
BIAS = 0.001  # hair this close in front of a strand does not shade it
CASTERS = 700_000
BODY_OPACITY = 12.0  # of each point of its core
GLINT = 0.55  # how unevenly highlights run along a strand
BOUNCE = 0.008  # light that reaches everywhere
SHINE_SHIFT, SHINE_WIDTH = -0.04, 0.07  # radians
GLOW_SHIFT, GLOW_WIDTH = 0.07, 0.13


def illuminate(hair: Hair, segments: Array, core: Array) -> Array:
    """Diffuse light, coloured highlight and white highlight (M, 3) of the `segments` (M,) of `hair`."""
    rng = np.random.default_rng(0)
    solid = np.flatnonzero(hair.width)
    casters = solid[rng.random(len(solid)) < CASTERS / len(solid)]
    spans = hair.points[casters + 1] - hair.points[casters]
    opacity = hair.width[casters] * np.linalg.norm(spans, axis=1) * len(solid) / len(casters) / CELL**2
    tangents = hair.points[segments + 1] - hair.points[segments]
    places = hair.points[casters] + spans * rng.random((len(casters), 1), np.float32)
    points = np.concatenate([hair.points[segments] + tangents / 2, places, core])
    opacity = np.r_[np.zeros(len(segments)), opacity, np.full(len(core), BODY_OPACITY)].astype(np.float32)
    light, tangents, tilt = np.zeros((len(segments), 3), np.float32), unit(tangents), hair.tilt[segments]
    for towards, diffuse, highlight in LAMPS:
        lamp = unit(np.array(towards))
        first = unit(np.cross(lamp, X))
        seen = points @ np.stack([first, np.cross(lamp, first), -lamp], axis=1).astype(np.float32)
        seen[: len(segments), 2] -= BIAS
        shade = _shade(seen, opacity, near_to_far(seen[:, 2]))
        _scatter(light, tangents, tilt, shade, lamp, diffuse, highlight)
    tone = hair.tone[segments]
    gloss = hair.gloss[segments] * rng.lognormal(-(GLINT**2) / 2, GLINT, len(segments))
    return (light + (BOUNCE, 0, 0)) * np.c_[tone, tone * gloss, gloss]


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
def _scatter(
    light: Array, tangents: Array, tilt: Array, shade: Array, lamp: Array, diffuse: float, highlight: float
) -> None:
    """Adds one lamp to `light` (M, 3), for a viewer towards -Y."""
    for i, (x, y, z) in enumerate(tangents):
        to_lamp, to_eye = x * lamp[0] + y * lamp[1] + z * lamp[2], -y
        lit, seen = np.sqrt(max(1 - to_lamp**2, 1e-4)), np.sqrt(max(1 - to_eye**2, 1e-4))
        facing = min(max((-lamp[1] - to_lamp * to_eye) / (lit * seen), -1), 1)  # the azimuth's cosine
        angle = (to_lamp + to_eye) / (lit + seen) + tilt[i]  # the half-angle's tangent
        direct, scattered = np.exp(-shade[i]), 1 / (1 + 0.25 * shade[i]) ** 2
        light[i, 0] += diffuse * (0.65 * direct + 0.35 * scattered) * (0.15 + 0.85 * lit)
        glow = np.exp(-0.5 * ((angle - GLOW_SHIFT) / GLOW_WIDTH) ** 2) * (0.4 + 0.6 * facing**2)
        shine = np.exp(-0.5 * ((angle - SHINE_SHIFT) / SHINE_WIDTH) ** 2) + 0.03
        light[i, 1] += highlight * (0.7 * direct + 0.3 * scattered) * glow
        light[i, 2] += highlight * direct * shine * np.sqrt(0.55 + 0.45 * facing)
