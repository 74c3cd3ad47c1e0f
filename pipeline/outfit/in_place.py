"""Drapes a person's own garment just where it is, so that only what a style or edit moves changes."""

from dataclasses import replace

import numpy as np

from pipeline.body.outline import ELBOW, LEVELS, Body
from pipeline.cloth.sleeves import PUSHED_TO
from pipeline.cloth.tuck import tucked, visible_hem
from pipeline.cloth.wear import Fitting, Wear, opening
from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import mix, ramp
from pipeline.core.space import noise, quads_of, triangles_of
from pipeline.outfit.drape import SHOWN, Drape, Sheet
from pipeline.perception.garment import Garment
from pipeline.perception.panels import Panel
from pipeline.perception.worn import Attire
from pipeline.points import BOTTOMS, SIDES, SLEEVES, Points

VERTICES = (49, 65)


def drape_in_place(garment: Garment, attire: Attire, fitting: Fitting, wear: Wear) -> Drape:
    body, points = fitting.body, dict(garment.outline.points)
    sheets = {name: _sheet(panel, _pins(name, points)) for name, panel in garment.panels.items()}
    drape = Drape(garment.category, sheets, points, dict.fromkeys(SIDES, np.zeros(len(LEVELS))))
    if garment.category in BOTTOMS:
        lowered = dict.fromkeys(points, np.array([0, wear.lower * body.unit]))
        return replace(drape, waistline=attire.waistline, pending=lowered)
    moves: Points = {}
    if garment.category == "outerwear":
        drape, moves = _split(drape, body), _opened(points, body, float(attire.coat_open), wear.open or 0.0)
    elif wear.tuck and any(wear.tuck):
        drape, moves = _tucked(drape, fitting, np.array(wear.tuck))
    for side in SIDES:
        if f"{side}_sleeve" in sheets:
            drape, pushed = _pushed(drape, side, body, wear.pushed)
            moves |= pushed
    return replace(drape, pending=moves)


def _pins(sheet: str, points: Points) -> Points:
    side, _, part = sheet.partition("_")
    if part != "sleeve":
        return {name: point for name, point in points.items() if name not in SLEEVES}
    seam = (f"{side}_shoulder", f"{side}_armpit")
    return {
        name: point
        for name, point in points.items()
        if name in seam or (name in SLEEVES and name.startswith(side))
    }


def _sheet(panel: Panel, pins: Points) -> Sheet:
    low, high = panel.corner, panel.corner + size_of(panel.texture) - 1
    grid = np.dstack(np.meshgrid(*map(np.linspace, low, high, VERTICES))).reshape(-1, 2)
    triangles = triangles_of(quads_of(np.arange(len(grid)).reshape(VERTICES[::-1])))
    ones = np.ones(len(grid), np.float32)
    return Sheet(panel, triangles, grid, grid, 0 * ones, ones, 0 * ones, SHOWN * ones, pins, lit=True)


def _gathers(across: Array, along: Array) -> Array:
    """Light and shade, for places in centimetres across and along the folds."""
    return noise(np.column_stack([across, along, 0 * along]), (4.0, 30.0, 1.0), np.random.default_rng(0))


def _split(drape: Drape, body: Body) -> Drape:
    """The torso cut into two fronts, between the edges that the photo shows."""
    sheets = dict(drape.sheets)
    torso = sheets.pop("torso")
    level, sideways = body.trunk.locate(torso.target)
    middles = [
        (torso.pins[f"left_front_{name}"] + torso.pins[f"right_front_{name}"]) / 2
        for name in ("chest", "waist", "hem")
    ]
    beside = sideways - np.interp(level, *body.trunk.locate(np.array(middles)))
    for side, other in (("right", "left"), ("left", "right")):
        pins = {
            name: place
            for name, place in torso.pins.items()
            if not name.startswith(other) and "centre" not in name
        }
        sheets[f"{side}_front"] = replace(
            torso, keep=SIDES[side] * beside + 0.5, pins=pins, slack=("neck_front",)
        )
    return replace(drape, sheets=sheets)


def _opened(points: Points, body: Body, now: float, wanted: float) -> Points:
    moves: Points = {}
    for name in ("chest", "waist", "hem"):
        left, right = points[f"left_front_{name}"], points[f"right_front_{name}"]
        level = body.trunk.locate(left[None])[0][0]
        apart = body.trunk.axis(level) * opening(level, 1 - now) * body.cm - (left - right) / 2
        moves |= {f"{side}_front_{name}": sign * apart * abs(wanted - now) for side, sign in SIDES.items()}
    return moves


def _tucked(drape: Drape, fitting: Fitting, shares: Array) -> tuple[Drape, Points]:
    """Cut at the visible hem, whose corners are drawn in to the waistband."""
    body, torso, names = fitting.body, drape.sheets["torso"], ("right_hem", "hem_centre", "left_hem")
    hems, reach = body.trunk.locate(np.array([torso.pins[name] for name in names]))
    columns = np.array([-1.0, 0, 1])
    edge = np.minimum(hems, visible_hem(columns, hems, shares, fitting.waistline))
    level, sideways = body.trunk.locate(torso.target)
    column = sideways / np.where(
        sideways > 0, body.trunk.width("left", level), body.trunk.width("right", level)
    )
    above = visible_hem(column, np.interp(column, columns, hems) + 1, shares, fitting.waistline) - level
    pins = dict(zip(names, body.trunk.place(edge, reach), strict=True))
    near = ramp(tucked(column, shares), 0, 0.5) * np.exp(-above.clip(0) / 6)
    shade = 1 + 0.2 * near * _gathers(sideways / body.cm, above) - 0.35 * near**4
    torso = replace(torso, keep=above * body.cm, shade=shade, pins=torso.pins | pins)
    moves = {
        f"{side}_hem": shares[end]
        * (body.trunk.edge(side, edge[end], fitting.gap * body.cm) - pins[f"{side}_hem"])
        for side, end in (("right", 0), ("left", -1))
    }
    return replace(drape, sheets=drape.sheets | {"torso": torso}, points=drape.points | pins), moves


def _pushed(drape: Drape, side: str, body: Body, share: float) -> tuple[Drape, Points]:
    arm, name = body.arms[side], f"{side}_sleeve"
    cuff = (drape.points[f"{side}_cuff_outer"] + drape.points[f"{side}_cuff_inner"]) / 2
    now = float(arm.nearest(cuff[None])[0])
    end = float(mix(now, min(now, PUSHED_TO), share))
    sheet = drape.sheets[name]
    station = arm.nearest(sheet.source)
    sheet = replace(
        sheet,
        shade=1 + 0.25 * share * _gathers(station / 2, sheet.source[:, 0] / body.cm) * (station > ELBOW - 8),
    )
    moves: Points = {}
    for edge, way in (("outer", SIDES[side]), ("inner", -SIDES[side])):
        travel = arm.edge(end, way) - arm.edge(now, way)
        moves |= {f"{side}_cuff_{edge}": travel, f"{side}_elbow_{edge}": 0.4 * travel}
    return replace(drape, sheets=drape.sheets | {name: sheet}, ends=drape.ends | {name: end}), moves
