"""The parts and control points of a person's own clothes, from their labels and body."""

import cv2
import numpy as np

from pipeline.body.outline import (
    ANKLE,
    ARMPIT,
    CROTCH,
    ELBOW,
    HIP,
    NECK_RADIUS,
    SHOULDER_TIP,
    WAIST,
    WRIST,
    Body,
)
from pipeline.body.zones import ARM, limb_mask
from pipeline.core.arrays import Array, Mask, size_of
from pipeline.core.geometry import sampled
from pipeline.core.masks import blurred, grown, large_islands
from pipeline.paint.sprites import box_around
from pipeline.perception.garment import Garment
from pipeline.perception.labels import Label, any_of
from pipeline.perception.outline import Outline
from pipeline.perception.panels import Panel
from pipeline.perception.worn import USUAL_HEM, Worn, joined
from pipeline.person import Person
from pipeline.points import BOTTOMS, POINTS_OF, SIDES, SLEEVE_STATIONS, Category, Part, Points

SLEEVE_SLACK = 4.0
"""Centimetres off an arm within which fabric is its sleeve."""


def trace_worn(person: Person, category: Category, pieces: tuple[Worn, ...]) -> Outline:
    """On the person's canvas, with only the points that it has: no elbow on a short sleeve."""
    picture, shape, shown = joined(person.figure.canvas, pieces)
    hem = min(max(piece.hem for piece in pieces), ANKLE + 2)
    if category in BOTTOMS:
        parts, points = shape * np.uint8(Part.TORSO), _bottom(person, category, shape, hem)
    else:
        hidden = category == "top" and (shape & ~shown & (person.zones.level > USUAL_HEM - 3)).any()
        parts, points = _bodice(person, shape, shown, max(hem, USUAL_HEM if hidden else ARMPIT + 8))
    return Outline(
        category, picture, parts, {name: points[name] for name in POINTS_OF[category] if name in points}
    )


def loosen(outline: Outline, person: Person) -> Garment:
    """A traced garment cut exactly as it shows, to be moved about on its own wearer."""
    parts = outline.parts
    sleeves = {f"{side}_sleeve": parts == Part[f"{side.upper()}_SLEEVE"] for side in SIDES}
    masks = {"torso": (parts == Part.TORSO) | ((parts > 0) & person.zones.snug)} | sleeves
    panels = {}
    for name, mask in masks.items():
        if name == "torso" or mask.any():
            box = box_around(mask, 5)
            alpha = blurred(grown(mask[box.slices], 1) * np.uint8(255), 0.6).astype(np.uint8)
            panels[name] = Panel(
                cv2.merge([outline.picture[box.slices], alpha]), box.corner, np.zeros((0, 0, 2))
            )
    return Garment(parts > 0, outline, panels, person.body.cm)


def _sleeve(person: Person, side: str, shown: Mask) -> tuple[Array, Points]:
    body, zones, arm, sign = person.body, person.zones, person.body.arms[side], SIDES[side]
    clothed = (
        np.mean([sampled(shown, arm.edge(arm.stations, share)) for share in (-0.4, 0, 0.4)], axis=0) > 0.5
    )
    end = arm.stations[clothed & (arm.stations <= min(arm.bare_from, WRIST + 3))].max(initial=0)
    beside = limb_mask(arm, 0, WRIST + 6, size_of(shown), SLEEVE_SLACK * body.cm) & ~zones.trunk
    in_front = zones.arms[side] & (zones.station > ELBOW - 4) & (not body.is_behind(side))
    own = (zones.zone == ARM[side]) | ((zones.level < ARMPIT) & ~zones.trunk)
    mask = large_islands(shown & (beside | in_front) & own, 0.2) & (zones.station < end + 4) & (end > 3)
    points = {}
    for name, share in SLEEVE_STATIONS.items():
        if mask.any() and (name != "elbow" or end > ELBOW + 4):
            for edge, way, start in (("outer", sign, -2), ("inner", -sign, 12)):
                station = start + share * (max(end, start + 2) - start)
                points[f"{side}_{name}_{edge}"] = arm.edge(
                    station, way, arm.radius(min(station, WRIST)) + body.cm
                )
    return mask, points


def _edge(body: Body, shape: Array, side: str, level: float) -> Array:
    """The last fabric on the way out from the side of the trunk."""
    ray = body.trunk.place(
        level, SIDES[side] * (body.trunk.width(side, level) + np.arange(-1, 20, 0.5) * body.cm)
    )
    return ray[np.append(sampled(shape, ray[:-1]), False).argmin()]


def _first(shape: Array, ray: Array, otherwise: int = 0) -> Array:
    seen = sampled(shape, ray)
    return ray[seen.argmax() if seen.any() else otherwise]


def _bodice(person: Person, shape: Array, shown: Mask, hem: float) -> tuple[Array, Points]:
    body, zones, trunk = person.body, person.zones, person.body.trunk
    parts = shape * np.uint8(Part.TORSO)
    points: Points = {}
    for side in SIDES:
        sleeve, placed = _sleeve(person, side, shown)
        parts[sleeve] = Part[f"{side.upper()}_SLEEVE"]
        points |= placed
    torso, waist = parts == Part.TORSO, min(WAIST, (ARMPIT + hem) / 2)
    inner = any_of(person.figure.labels, Label.TOP, Label.DRESS, Label.TROUSERS, Label.SKIRT) & ~shown
    for side, sign in SIDES.items():
        line = body.on_shoulder(side, np.linspace(NECK_RADIUS + 1, SHOULDER_TIP, 25))
        on_line = np.flatnonzero(sampled(grown(shape, 1.5 * body.cm), line))
        if len(on_line):
            neck, shoulder = line[on_line[0]], line[on_line[-1]]
        else:
            neck, shoulder = (
                _first(shape, trunk.place(np.arange(5.0, ARMPIT - 3), sign * x * body.cm), -1)
                for x in (7, 14)
            )
        points |= {
            f"{side}_neck": neck,
            f"{side}_collar": neck,
            f"{side}_shoulder": shoulder,
            f"{side}_armpit": trunk.edge(side, ARMPIT, 0.5 * body.cm),
        }
        for name, level in (("side", waist), ("hip", min(HIP, hem - 4)), ("hem", hem - 1.5)):
            points[f"{side}_{name}"] = _edge(body, torso & (zones.zone != ARM[side]), side, level)
        for name, level in (("chest", ARMPIT + 3), ("waist", waist), ("hem", hem - 3)):
            points[f"{side}_front_{name}"] = _first(
                ~inner, trunk.place(level, body.turn + sign * np.arange(0, 13, 0.5) * body.cm)
            )
    points |= {
        "neck_back": (points["left_neck"] + points["right_neck"]) / 2,
        "neck_front": _first(shape, trunk.place(np.arange(1.0, ARMPIT + 8), body.turn), -1),
        "torso_centre": trunk.place(waist, body.turn),
        "hem_centre": trunk.place(hem, body.turn),
    }
    return parts, points


def _bottom(person: Person, category: Category, shape: Array, hem: float) -> Points:
    body, waistline, trunk = person.body, person.attire.waistline, person.body.trunk
    hem = max(hem, CROTCH + 4)
    points = {
        "waist_centre": trunk.place(waistline[len(waistline) // 2], body.turn),
        "crotch": trunk.place(CROTCH + 1.5),
        "skirt_centre": trunk.place(hem),
    }
    for side, sign in SIDES.items():
        points |= {
            f"{side}_waist": trunk.edge(side, waistline[-(sign > 0)], 0.5 * body.cm),
            f"{side}_hip": _edge(body, shape, side, HIP),
        }
        for name, level in (("knee", (CROTCH + hem) / 2), ("leg", hem - 1)):
            leg = body.legs[side]
            outer, inner = (leg.edge(level, way, leg.radius(level) + body.cm) for way in (sign, -sign))
            points |= {
                f"{side}_{name}_outer": _edge(body, shape, side, level) if category == "skirt" else outer,
                f"{side}_{name}_inner": inner,
            }
    return points
