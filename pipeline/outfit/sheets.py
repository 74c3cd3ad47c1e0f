"""Turns the fine grids of a draped cloth into the meshes that are drawn."""

from dataclasses import replace

import numpy as np

from pipeline.body.outline import ELBOW, Limb
from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import quads_of, triangles_of
from pipeline.outfit.drape import SHOWN, Sheet
from pipeline.outfit.landmarks import Seen
from pipeline.paint.raster import signed_areas
from pipeline.paint.shading import brightness
from pipeline.perception.panels import Panel
from pipeline.person import Person
from pipeline.points import Points

INSIDE, TUCK_SHADE = 0.42, 0.45
"""The light on the inside of a garment, and the share lost where it turns under a waistband."""
TUCK_TURN, SEWN_OVER, SLEEVE_LEAD = 1.3, (2.0, 20.0), 25.0
"""Centimetres: of that turn; down a sleeve, over which it parts from the body; by which it comes forward."""
HEM_ROWS, NECK_ROWS = 22, 14
"""Of a fine grid, those whose inside may show."""


def outside_of(views: list[Seen], panel: Panel, pins: Points, person: Person) -> Sheet:
    """The triangles that face the camera."""
    sheet, used = _sheet(views, panel, pins, person.body.cm, inside=False)
    normals, carried, hollows = (
        _joined([getattr(view.surface, name) for view in views])[used]
        for name in ("normals", "carried", "hollows")
    )
    shade = brightness(normals, carried[:, :2], person.light) * hollows
    shade *= 1 - TUCK_SHADE * np.exp(-sheet.keep.clip(0) / (TUCK_TURN * person.body.cm)) * (
        sheet.keep < SHOWN
    )
    side, _, part = views[0].surface.piece.sheet.partition("_")
    if part != "sleeve":
        return replace(sheet, shade=shade)
    down = _joined([_down_from_seam(view.surface.points) for view in views])[used]
    depth = sheet.depth - _lead(down, person.body.arms[side])
    return replace(sheet, shade=shade, seam=np.flatnonzero(down == 0)[::5], depth=depth)


def inside_of(views: list[Seen], panel: Panel, pins: Points, cm: float) -> Sheet:
    """The triangles that face away and are near an opening. Elsewhere the front hides them."""
    return _sheet(views, panel, pins, cm, inside=True)[0]


def _sheet(views: list[Seen], panel: Panel, pins: Points, cm: float, inside: bool) -> tuple[Sheet, Array]:
    """Unlit, and which of the grids' vertices it uses."""
    grids, count = [], 0
    for view in views:
        grids.append(count + np.arange(view.keep.size).reshape(view.keep.shape))
        count += view.keep.size
    triangles = triangles_of(np.vstack([quads_of(grid) for grid in grids]))
    target, keep = _joined([view.target for view in views]), _joined([view.keep for view in views])
    if inside:
        triangles = triangles[_joined([_near_an_opening(view) for view in views])[triangles[:, 0]]]
    facing = (signed_areas(target.take(triangles, 0)) > 0) != inside
    triangles = triangles[facing & (keep[triangles[:, 0]] > -2 * cm)]
    used = np.bincount(triangles.ravel(), minlength=count) > 0
    points, source, solid = (
        _joined([getattr(view.surface, name) for view in views])[used]
        for name in ("points", "source", "solid")
    )
    triangles, shade = (np.cumsum(used) - 1)[triangles], np.full_like(solid, INSIDE)
    slack = ("neck_front",) * views[0].surface.piece.sheet.endswith("front")
    return Sheet(
        panel, triangles, source, target[used], points[:, 2], shade, solid, keep[used], pins, slack=slack
    ), used


def _near_an_opening(view: Seen) -> Array:
    piece, rows = view.surface.piece, np.arange(len(view.keep))[:, None]
    back = piece.panel == "torso" and not piece.front
    shows = (rows > len(rows) - HEM_ROWS) | (back & ((rows < NECK_ROWS) | piece.sheet.endswith("front")))
    return np.broadcast_to(shows, view.keep.shape)


def _lead(down: Array, arm: Limb) -> Array:
    """How much nearer a sleeve is drawn than it is. The photo says what is in front; depths only guess."""
    if arm.set_back:
        return SLEEVE_LEAD * (2 * ramp(down, ELBOW - 6, ELBOW + 6) - ramp(down, 0, SEWN_OVER[1]))
    return SLEEVE_LEAD * ramp(down, *SEWN_OVER) ** 2


def _down_from_seam(points: Array) -> Array:
    steps = np.linalg.norm(np.diff(points, axis=0), axis=2)
    return np.pad(np.cumsum(steps, axis=0), ((1, 0), (0, 0)))


def _joined(grids: list[Array]) -> Array:
    return np.concatenate([grid.reshape(-1, *grid.shape[2:]) for grid in grids])
