"""Drapes an outfit on a body and finishes it with hems, seams, pockets and creases."""

import numpy as np
from scipy.spatial import cKDTree

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import noise
from studio.figures.cast import linear
from studio.figures.cloth import drape
from studio.figures.mesh import Mesh, blend, bump, kept, normals, rim, subdivided, trimmed
from studio.figures.patterns import WAISTBAND, GarmentFit, bottoms_cloth, top_cloth

HEM = 0.02
NECKBAND = 0.016
FOLD_DEPTH = 0.0075
SEAM = 0.0018  # half the width of a groove
STITCH = 0.0011
POCKET = (0.075, 0.07)  # width and depth of the opening
FLY_WIDTH = 0.032
BUTTON = (0.008, np.array([0.45, 0.36, 0.24]))  # radius and colour
HIDDEN_MARGIN = 0.035  # skin is kept only this far in from a garment's edge


def dress(fit: GarmentFit, skin: Mesh, rng: np.random.Generator) -> list[Mesh]:
    """The top and the bottoms on the posed `skin`, each with a `colour` field (N, 3)."""
    solid = kept(Mesh(skin.points, skin.faces, {"rest": skin.fields["rest"]}), _can_touch(skin))
    bottoms = drape(bottoms_cloth(fit, skin), [solid])
    hips = kept(bottoms, bottoms.fields["rest"][:, 2] > fit.crotch)
    top = drape(top_cloth(fit, skin), [solid] if fit.top.tucked else [solid, hips])
    top, bottoms = subdivided(subdivided(top)), subdivided(subdivided(bottoms))
    top = trimmed(top, fit.inside_top(top.fields["rest"], top.fields["arm"]))
    level = fit.inside_bottoms(bottoms.fields["rest"])
    if not fit.top.tucked:
        level = np.minimum(level, fit.hip[2] + 0.015 - bottoms.fields["rest"][:, 2])
    return [_finish_top(fit, top, rng), _finish_bottoms(fit, trimmed(bottoms, level), rng)]


def uncovered(fit: GarmentFit, skin: Mesh) -> Array:
    """Which skin vertices (N,) may show. The rest never reach the renderer."""
    rest, arm = skin.fields["rest"], skin.fields["arm"]
    under_top = fit.inside_top(rest, arm) > HIDDEN_MARGIN
    midriff = (rest[:, 2] > fit.crotch) & (rest[:, 2] < fit.waist + 0.1)
    under_bottoms = fit.inside_bottoms(rest) > 2 * HIDDEN_MARGIN
    bare_arm = (skin.fields["forearm"] > 0.01) | ((arm > 0.2) & (fit.top.sleeve == 0))
    return bare_arm | (skin.fields["head"] > 0.2) | ~(under_top | midriff | under_bottoms)


def _can_touch(skin: Mesh) -> Array:
    return (skin.fields["forearm"] < 0.5) & (skin.fields["head"] < 0.8) & (skin.points[:, 2] > 0.05)


def _from_edge(mesh: Mesh) -> Array:
    """Distance (N,) from the nearest open edge, up to 5 cm."""
    rest = mesh.fields["rest"]
    return cKDTree(rest[rim(mesh)]).query(rest, distance_upper_bound=0.05)[0].clip(0, 0.05)


def _creases(rest: Array, slope: float, rng: np.random.Generator) -> Array:
    """Narrow ridges (N,) in about -1..1 that rise outwards by `slope` and come in patches."""
    sheared = rest - np.outer(slope * np.abs(rest[:, 0]), [0, 0, 1])
    ridges = 1 - np.sqrt(noise(sheared, (0.3, 0.3, 0.06), rng) ** 2 + 0.08)
    return ridges * ramp(noise(rest, 0.25, rng), -1.0, 1.0)


def _hanging_folds(fit: GarmentFit, rest: Array, rng: np.random.Generator) -> Array:
    """Heights (N,) of soft folds that run from the armpits in towards the waist."""
    x, y, z = rest.T
    fanned = np.c_[x * (1 - 1.3 * (z - fit.waist)), y, z]
    folds = 1.2 - np.sqrt(noise(fanned, (0.085, 0.2, 0.6), rng) ** 2 + 0.15).clip(0, 1.6)
    hanging = ramp(z, fit.shoulder[2] - 0.07, fit.shoulder[2] - 0.24) * (
        0.35 + 0.65 * ramp(np.abs(x), 0, 0.11)
    )
    free = ramp(fit.below_waist(rest), 0.0, -0.03) if fit.top.tucked else ramp(z, fit.hip[2] - 0.1, fit.waist)
    return FOLD_DEPTH * folds * hanging * free


def _embossed(mesh: Mesh, height: Array, colour: Array) -> Mesh:
    return mesh.moved(mesh.points + normals(mesh) * height[:, None]).having(colour=colour)


def _finish_top(fit: GarmentFit, mesh: Mesh, rng: np.random.Generator) -> Mesh:
    rest, edge = mesh.fields["rest"], _from_edge(mesh)
    collar = fit.inside_neckline(rest) < 0.06
    band = np.where(collar | ((rest[:, 2] > fit.waist + 0.1) & (fit.top.sleeve == 0)), NECKBAND, HEM)
    groove = bump(edge - band, SEAM)
    if fit.top.sleeve:
        armhole = np.abs(rest[:, 0]) - fit.shoulder[0] - 0.004 - 0.1 * (rest[:, 2] - fit.shoulder[2])
        groove += bump(armhole, SEAM) * (rest[:, 2] > fit.shoulder[2] - 0.11)
    height = np.where(collar, 0.0016, 0.0008) * ramp(edge - band, 0.002, -0.002) - 0.0007 * groove
    height += 0.004 * _creases(rest, 0.45, rng) * ramp(rest[:, 2], fit.shoulder[2] - 0.1, fit.waist + 0.1)
    height += _hanging_folds(fit, rest, rng) * ramp(mesh.fields["arm"], 0.5, 0.1)
    shade = (1 - 0.22 * groove) * (1 + 0.012 * noise(rest, (0.012, 0.012, 0.006), rng))
    return _embossed(mesh, height, linear(fit.top.colour) * shade[:, None])


def _finish_bottoms(fit: GarmentFit, mesh: Mesh, rng: np.random.Generator) -> Mesh:
    rest = mesh.fields["rest"]
    relief, groove, stitches, button = _trouser_details(fit, rest, _from_edge(mesh))
    z = rest[:, 2]
    bends = bump(z - fit.crotch - 0.03, 0.07) + 0.8 * bump(z - fit.knee[2], 0.08)
    creases = _creases(rest, 0.3, rng) * (0.25 + bends + 1.3 * bump(z - fit.ankle[2] - 0.08, 0.1))
    shade = 1 - 0.45 * groove.clip(0, 1) + 0.015 * noise(rest, 0.008, rng)
    if fit.bottoms.denim:
        worn = bump(np.abs(rest[:, 0]) - fit.leg_centre(rest), 0.05) * bump(z - fit.crotch + 0.15, 0.3)
        shade *= 1 + 0.35 * worn + 0.22 * creases + 0.04 * noise(rest, (0.007, 0.007, 0.06), rng)
    colour = linear(fit.bottoms.colour) * shade[:, None]
    colour = blend(blend(colour, linear(fit.bottoms.thread), 0.6 * stitches.clip(0, 1)), BUTTON[1], button)
    return _embossed(mesh, 0.003 * creases + 0.0016 * (relief + button) - 0.0009 * groove, colour)


def _trouser_details(fit: GarmentFit, rest: Array, edge: Array) -> tuple[Array, Array, Array, Array]:
    """Masks (N,) of raised panels, seam grooves, topstitching and the button."""
    x, y, z = rest.T
    depth = fit.below_waist(rest) - WAISTBAND
    front, below = y < fit.hip[1], ramp(depth, -0.001, 0.001)
    half_width = np.abs(x[np.abs(z - fit.waist + 0.07) < 0.01]).max(initial=fit.hip[0])
    pocket = (np.hypot((half_width - np.abs(x)).clip(0) / POCKET[0], depth / POCKET[1]) - 1) * POCKET[1]
    fly = np.hypot(x.clip(0), (fit.crotch + 0.075 - z).clip(0)) - FLY_WIDTH
    hem = np.where(z < fit.crotch, edge - HEM, 1)
    loops = ramp(np.abs(np.abs(x) - 0.52 * half_width), 0.0075, 0.005) * ramp(depth, 0.012, 0.009)
    groove = bump(depth, SEAM) * (1 - loops) + bump(hem, SEAM) / 2 + 3 * loops * (1 - loops)
    groove += front * (bump(x, SEAM) + below * bump(pocket, SEAM))
    stitches = (bump(depth + 0.005, STITCH) + bump(depth + WAISTBAND - 0.005, STITCH)) * (1 - loops)
    stitches += bump(hem + 0.003, STITCH)
    stitches += front * below * (bump(pocket - 0.006, STITCH) + (x > 0) * bump(fly, STITCH))
    relief = 1 - below + 1.3 * loops + 0.6 * ramp(hem, 0.002, -0.002) - front * below * ramp(pocket, 0.002, 0)
    button = front * ramp(np.hypot(x - 0.008, depth + WAISTBAND / 2), BUTTON[0] + 0.001, BUTTON[0] - 0.001)
    return relief, groove, stitches, button
