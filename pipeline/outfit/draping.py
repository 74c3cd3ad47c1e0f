"""Drapes one garment: it is cut for the body, sewn, let fall, lit and seen through the camera."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.arrays import Array
from pipeline.cloth.bodice import bodice
from pipeline.cloth.bottoms import skirt, trousers, waist_level, waistline
from pipeline.cloth.cut import BodiceCut
from pipeline.cloth.sewing import Cloth, sew
from pipeline.cloth.simulation import settle
from pipeline.cloth.surface import surfaces
from pipeline.cloth.wear import Fitting, Wear
from pipeline.geometry import mix, ramp, sampled
from pipeline.outfit.drape import SHOWN, Drape, Sheet
from pipeline.outfit.landmarks import Seen, locate_marks, reach_of
from pipeline.paint.raster import signed_areas
from pipeline.paint.shading import brightness, openness
from pipeline.perception.body import ARMPIT, ELBOW, HIP, Body
from pipeline.perception.garment import Garment
from pipeline.perception.person import Person
from pipeline.points import BOTTOMS, SIDES, Category, Points
from pipeline.space import quads_of, triangles_of, vertex_normals


@dataclass(frozen=True)
class Material:
    gap: float
    """Centimetres from the skin to its outside."""
    bending: float
    wrinkling: float


MATERIALS: dict[Category, Material] = {
    "trousers": Material(0.55, 0.5, 1.0),
    "skirt": Material(0.6, 0.2, 0.6),
    "top": Material(0.6, 0.25, 1.0),
    "dress": Material(0.55, 0.15, 0.8),
    "outerwear": Material(1.1, 0.8, 0.65),
}
TAUT = 0.5
"""The share of its wrinkles that cloth keeps where it lies on the body."""
CLOSE_UP = 13.0
"""Pixels to a centimetre from which the cloth is drawn more finely."""
INSIDE, TUCK_SHADE = 0.42, 0.45
"""The light on the inside of a garment, and the share lost where it turns under a waistband."""
SEWN_OVER, SLEEVE_LEAD = (2.0, 20.0), 25.0
"""Centimetres down a sleeve over which it stops being part of the body, and by which it comes forward."""


def drape_garment(person: Person, garment: Garment, fitting: Fitting, wear: Wear) -> Drape:
    body, category, material = person.body, garment.category, MATERIALS[garment.category]
    cut, band = None, None
    if category in BOTTOMS:
        pattern = (skirt if category == "skirt" else trousers)(garment, fitting, wear)
        band = waistline(sum(waist_level(garment, fitting, wear)))
    else:
        cut = BodiceCut(garment, fitting, wear)
        pattern = bodice(cut)
    cloth = sew(pattern, body.form)
    points, room = settle(cloth, body.form, material.bending)
    scene = person.depths.showing(points, triangles_of(cloth.quads))
    forward = np.zeros(len(points))
    for part, own in cloth.parts.items():
        forward[own] = part.endswith("arm") * ramp(cloth.unworn[own, 1], ARMPIT - 4, ARMPIT + 8)
    unhidden = openness(
        scene.surfaced(points, forward), vertex_normals(points, cloth.quads), scene, person.light
    )
    wrinkling = material.wrinkling * _wrinkling(cloth, room)
    carried = np.column_stack([unhidden, _on_trunk(body, points)])
    fineness = 3 + (body.cm > CLOSE_UP)
    seen: dict[str, list[Seen]] = {}
    for surface in surfaces(pattern, cloth, points, carried, fineness, wrinkling):
        target = body.form.camera.project(surface.points).astype(np.float32)
        panel = garment.panels[surface.piece.panel]
        keep = np.full(target.shape[:2], SHOWN, np.float32)
        if cut and cut.tuck is not None and surface.piece.part == "trunk":
            above = cut.visible_hem(surface.carried[..., 3]) - surface.carried[..., 2]
            keep = (above * body.cm).clip(-SHOWN, SHOWN)
        opaque = (sampled(panel.texture[..., 3], surface.source - panel.corner) > 127) | (surface.solid > 0.5)
        seen.setdefault(surface.piece.sheet, []).append(Seen(surface, target, keep, opaque & (keep > 0)))
    placed, pins = locate_marks(pattern.marks, seen, fineness)
    order = [f"{side}_leg" for side in body.legs_back_to_front] + ["right_front"]
    sheets = {
        name: _sheet(person, garment, seen[name], pins[name])
        for name in sorted(seen, key=lambda name: (order + list(seen)).index(name))
    }
    for name in (name for name in seen if not name.endswith("sleeve")):
        sheets[f"{name}_inside"] = _sheet(person, garment, seen[name], pins[name], inside=True)
    return Drape(category, sheets, placed, reach_of(seen, body), band, pattern.ends)


def _wrinkling(cloth: Cloth, room: Array) -> Array:
    """Cloth is smoother where it lies on the body, over the chest, and where it falls free from the hips."""
    share = mix(TAUT, 1, ramp(room, 0, 1.2))
    trunk = cloth.parts.get("trunk", np.zeros(0, int))
    levels = cloth.unworn[trunk, 1]
    share[trunk] *= mix(TAUT**2, 1, ramp(levels, ARMPIT - 4, ARMPIT + 12) * ramp(levels, HIP + 12, HIP - 4))
    return share


def _on_trunk(body: Body, points: Array) -> Array:
    """`(N, 2)`: the level at which each point is seen, and its place across the trunk from -1 to 1."""
    level, sideways = body.trunk.locate(body.form.camera.project(points))
    reach = np.where(sideways > 0, *(body.trunk.width(side, level) for side in SIDES))
    return np.column_stack([level, sideways / np.maximum(reach, body.cm)])


def _sheet(person: Person, garment: Garment, views: list[Seen], pins: Points, inside: bool = False) -> Sheet:
    """The triangles that face the camera or, for the `inside`, those that face away and may show."""
    piece, grids, count = views[0].surface.piece, [], 0
    for view in views:
        grids.append(count + np.arange(view.keep.size).reshape(view.keep.shape))
        count += view.keep.size
    triangles = triangles_of(np.vstack([quads_of(grid) for grid in grids]))
    target, keep = _joined([view.target for view in views]), _joined([view.keep for view in views])
    points, normals, source, solid, carried, hollows = (
        _joined([getattr(view.surface, name) for view in views])
        for name in ("points", "normals", "source", "solid", "carried", "hollows")
    )
    wanted = (signed_areas(target[triangles]) > 0) != inside
    if inside:
        wanted &= _may_show_inside(person.body, views)[triangles].any(1)
    triangles = triangles[wanted & (keep[triangles[:, 0]] > -2 * person.body.cm)]
    used = np.bincount(triangles.ravel(), minlength=count) > 0
    triangles = (np.cumsum(used) - 1)[triangles]
    shade = brightness(normals[used], carried[used, :2], person.light) * hollows[used]
    shade *= 1 - TUCK_SHADE * np.exp(-keep[used].clip(0) / (1.3 * person.body.cm)) * (keep[used] < SHOWN)
    if inside:
        shade = np.full_like(shade, INSIDE)
    sheet = Sheet(
        garment.panels[piece.panel],
        triangles,
        source[used],
        target[used],
        points[used, 2],
        shade,
        solid[used],
        keep[used],
        pins,
        slack=("neck_front",) * piece.sheet.endswith("front"),
    )
    if not piece.sheet.endswith("sleeve"):
        return sheet
    down = _joined([_down_from_seam(view.surface.points) for view in views])[used]
    seam, lead = np.flatnonzero(down == 0), SLEEVE_LEAD * ramp(down, *SEWN_OVER) ** 2
    if person.body.arms[piece.sheet.partition("_")[0]].set_back:
        lead = SLEEVE_LEAD * (2 * ramp(down, ELBOW - 6, ELBOW + 6) - ramp(down, 0, SEWN_OVER[1]))
    return replace(sheet, seam=seam[::5], depth=sheet.depth - lead)


def _may_show_inside(body: Body, views: list[Seen]) -> Array:
    """Near an opening. Elsewhere the front hides it."""
    found = []
    for view in views:
        rows = np.arange(len(view.keep))[:, None]
        upper = view.surface.piece.panel == "torso" and not view.surface.piece.front
        coat = view.surface.piece.sheet.endswith("front")
        found.append(
            np.broadcast_to((rows > len(rows) - 22) | (upper & ((rows < 14) | coat)), view.keep.shape)
        )
    return _joined(found)


def _down_from_seam(points: Array) -> Array:
    steps = np.linalg.norm(np.diff(points, axis=0), axis=2)
    return np.pad(np.cumsum(steps, axis=0), ((1, 0), (0, 0)))


def _joined(grids: list[Array]) -> Array:
    return np.concatenate([grid.reshape(-1, *grid.shape[2:]) for grid in grids])
