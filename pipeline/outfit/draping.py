"""Drapes one garment: it is cut for the body, sewn, let fall, lit and seen through the camera."""

from dataclasses import dataclass

import numpy as np

from pipeline.body.outline import ARMPIT, HIP, Body
from pipeline.cloth.bodice import bodice
from pipeline.cloth.bottoms import skirt, trousers, waist_level, waistline
from pipeline.cloth.cut import BodiceCut
from pipeline.cloth.sewing import Cloth, sew
from pipeline.cloth.simulation import settle
from pipeline.cloth.surface import Folder, Surface, surfaces
from pipeline.cloth.wear import Fitting, Wear
from pipeline.core.arrays import Array
from pipeline.core.geometry import mix, ramp, sampled
from pipeline.core.space import noise, triangles_of, vertex_normals
from pipeline.outfit.drape import SHOWN, Drape
from pipeline.outfit.landmarks import Seen, locate_marks, reach_of
from pipeline.outfit.sheets import inside_of, outside_of
from pipeline.paint.shading import openness
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.points import BOTTOMS, SIDES, Category


@dataclass(frozen=True)
class Material:
    gap: float
    """Centimetres from the skin to its outside."""
    bending: float
    wrinkling: float


MATERIALS: dict[Category, Material] = {
    "trousers": Material(0.55, 0.5, 1.05),
    "skirt": Material(0.6, 0.2, 0.8),
    "top": Material(0.45, 0.25, 1.0),
    "dress": Material(0.55, 0.15, 0.9),
    "outerwear": Material(1.1, 0.8, 0.8),
}
TAUT = 0.55
"""The share of its squeeze that makes folds where cloth lies on the body."""
PATCHY, PATCHES = 0.45, (17.0, 34.0, 17.0)
"""Spare cloth gathers unevenly: by this share, in patches of so many centimetres."""


def drape_garment(
    person: Person, garment: Garment, fitting: Fitting, wear: Wear, fold: Folder | None = None
) -> Drape:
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
    wrinkling = material.wrinkling * _wrinkling(cloth, room)
    carried = np.column_stack([_unhidden(cloth, points, person), _on_trunk(body, points)])
    seen: dict[str, list[Seen]] = {}
    for surface in surfaces(pattern, cloth, points, carried, wrinkling, fold):
        view = _seen(surface, garment, body, cut)
        seen.setdefault(surface.piece.sheet, []).append(view)
    placed, pins = locate_marks(pattern.marks, seen)
    sheets = {}
    far_first = [f"{side}_leg" for side in body.legs_back_to_front] + ["right_front", *seen]
    for name in sorted(seen, key=far_first.index):
        panel = garment.panels[seen[name][0].surface.piece.panel]
        sheets[name] = outside_of(seen[name], panel, pins[name], person)
        if not name.endswith("sleeve"):
            sheets[f"{name}_inside"] = inside_of(seen[name], panel, pins[name], body.cm)
    return Drape(category, sheets, placed, reach_of(seen, body), band, pattern.ends)


def _unhidden(cloth: Cloth, points: Array, person: Person) -> Array:
    """The `openness` of each vertex, among the body and this garment."""
    scene, forward = person.depths.showing(points, triangles_of(cloth.quads)), np.zeros(len(points))
    for part, own in cloth.parts.items():
        forward[own] = part.endswith("arm") * ramp(cloth.unworn[own, 1], ARMPIT - 4, ARMPIT + 8)
    return openness(scene.surfaced(points, forward), vertex_normals(points, cloth.quads), scene, person.light)


def _seen(surface: Surface, garment: Garment, body: Body, cut: BodiceCut | None) -> Seen:
    panel, keep = garment.panels[surface.piece.panel], np.full(surface.solid.shape, SHOWN, np.float32)
    if cut and cut.tuck is not None and surface.piece.part == "trunk":
        level, column = surface.carried[..., 2], surface.carried[..., 3]
        keep = ((cut.visible_hem(column) - level) * body.cm).clip(-SHOWN, SHOWN)
    opaque = (sampled(panel.texture[..., 3], surface.source - panel.corner) > 127) | (surface.solid > 0.5)
    return Seen(
        surface, body.form.camera.project(surface.points).astype(np.float32), keep, opaque & (keep > 0)
    )


def _wrinkling(cloth: Cloth, room: Array) -> Array:
    """Cloth is smoother where it lies on the body, over the chest, and where it falls free from the hips."""
    share = mix(TAUT, 1, ramp(room, 0, 1.2))
    trunk = cloth.parts.get("trunk", np.zeros(0, int))
    levels = cloth.unworn[trunk, 1]
    share[trunk] *= mix(0.7, 1, ramp(levels, ARMPIT - 4, ARMPIT + 12) * ramp(levels, HIP + 12, HIP - 4))
    return share * (1 + PATCHY * noise(cloth.unworn, PATCHES, np.random.default_rng(1))).clip(0.2, 1.7)


def _on_trunk(body: Body, points: Array) -> Array:
    """`(N, 2)`: the level at which each point is seen, and its place across the trunk from -1 to 1."""
    level, sideways = body.trunk.locate(body.form.camera.project(points))
    reach = np.where(sideways > 0, *(body.trunk.width(side, level) for side in SIDES))
    return np.column_stack([level, sideways / np.maximum(reach, body.cm)])
