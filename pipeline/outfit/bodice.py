"""Drapes the body of a top, dress or coat, by a thin-plate spline from its outline to the wearer's.

An anchor of the spline is a row of six: x and y in the garment's picture, x and y on the canvas,
the level, and the column, from -1 at the wearer's right to 1 at their left. A coat is two sheets,
one for each front, so that it can open (the paper's split outerwear).
"""

from dataclasses import replace

import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.geometry import along, mix, ramp, thin_plate
from pipeline.outfit.drape import SOLID, Drape, Sheet, steps, wrapped
from pipeline.outfit.hang import Hang
from pipeline.outfit.neckline import place_neckline
from pipeline.outfit.shading import folds, near, roundness
from pipeline.outfit.strip import ribbon
from pipeline.outfit.tuck import tuck_shade
from pipeline.perception.body import ARMPIT, HIP, LEVELS, WAIST
from pipeline.perception.panels import Panel
from pipeline.perception.rails import KNOTS
from pipeline.points import NECK, SIDES, Points

ANCHOR_ROWS = 7
LINING_SHADE = 0.7
BOTH = tuple(SIDES)


def drape_bodice(hang: Hang, light: float) -> Drape:
    garment = hang.garment
    halves = (
        {"right_front": ("right",), "left_front": ("left",)}
        if garment.category == "outerwear"
        else {"torso": BOTH}
    )
    sheets: dict[str, Sheet] = {}
    points: Points = {}
    for name, sides in halves.items():
        anchors, pins = _anchors(hang, sides), _pins(hang, sides)
        sheets[name] = _front(hang, anchors, pins, sum(SIDES[side] for side in sides), light)
        placed = thin_plate(anchors[:, :2], anchors[:, 2:4], np.array(list(pins.values())))
        points |= {pin: (place + points.get(pin, place)) / 2 for pin, place in zip(pins, placed, strict=True)}
    if "lining" in garment.panels:
        sheets["lining"] = _lining(hang)
    reach = {side: np.interp(LEVELS, hang.levels, hang.widths[side], left=0, right=0) for side in SIDES}
    return Drape(garment.category, sheets, points, reach)


def _anchors(hang: Hang, sides: tuple[str, ...]) -> Array:
    body, half = hang.fitting.body, sum(SIDES[side] for side in sides)
    rows = np.linspace(0, 1, ANCHOR_ROWS)[:, None]
    columns = np.linspace(-("right" in sides), int("left" in sides), 1 + 2 * len(sides))
    source = ribbon(hang.rails, rows[:, 0], columns)
    level = np.interp(rows, KNOTS, hang.levels) + hang.sag * rows**2 * (1 - columns**2)
    seen = wrapped(columns)
    reach = np.where(columns > 0, *(np.interp(rows, KNOTS, hang.widths[side]) for side in SIDES))
    sideways = seen * reach + body.turn * (1 - seen**2)
    if half:
        source += half * hang.lying_apart * (1 - np.abs(columns))[:, None]
        sideways += half * hang.opening(level) * (1 - np.abs(seen)) ** 1.3
    below = np.dstack([source, body.trunk.place(level, sideways), level, np.broadcast_to(seen, level.shape)])
    placed = place_neckline(hang, sides)
    places = np.array([hang.garment.outline.points[name] for name in placed])
    x, y = hang.measure(places).T
    above = np.column_stack([places, list(placed.values()), y + hang.top, 0.8 * x / np.abs(x).max()])
    seams = [
        (below[0, -(side == "left")] + above[list(placed).index(f"{side}_shoulder")]) / 2 for side in sides
    ]
    return np.vstack([below.reshape(-1, 6), above, *seams * hang.sleeved])


def _pins(hang: Hang, sides: tuple[str, ...]) -> Points:
    """Its control points in its own picture. The outline's lie on the rails, down to the visible hem."""
    rails, levels, points = hang.rails, hang.levels, hang.garment.outline.points
    columns = np.array([-1.0, 0, 1])
    ends = np.minimum(1, (hang.visible_hem(columns) - levels[0]) / (hang.hem(columns) - levels[0]))
    waist = min(float(np.interp(WAIST, levels, KNOTS)), 0.55 * ends.min())
    pins = {name: points[name] for name in ("neck_back", "neck_front")}
    if sides == BOTH:
        pins |= {"torso_centre": along(rails[1], waist, KNOTS), "hem_centre": along(rails[1], ends[1], KNOTS)}
    for side in sides:
        sign = SIDES[side]
        rows = {"armpit": 0.0, "side": waist, "hem": ends[1 + sign]}
        if hang.garment.category == "dress":
            rows["hip"] = min(0.8, np.interp(HIP, levels, KNOTS))
        pins |= {f"{side}_{name}": along(rails[1 + sign], row, KNOTS) for name, row in rows.items()}
        pins |= {f"{side}_{name}": points[f"{side}_{name}"] for name in ("neck", "collar", "shoulder")}
        for name, row in (("chest", 0.03), ("waist", waist), ("hem", 1.0)) if sides != BOTH else ():
            pins[f"{side}_front_{name}"] = along(rails[1], row, KNOTS) + sign * hang.lying_apart
    return pins


def _grid(panel: Panel, cells: tuple[int, int], left: float = -np.inf, right: float = np.inf) -> Array:
    low, high = panel.corner, panel.corner + size_of(panel.texture)
    return np.dstack(
        np.meshgrid(steps(max(low[0], left), min(high[0], right), cells[0]), steps(low[1], high[1], cells[1]))
    )


def _front(hang: Hang, anchors: Array, pins: Points, half: int, light: float) -> Sheet:
    """The whole front, or the left (1) or right (-1) half of it."""
    body, garment, panel = hang.fitting.body, hang.garment, hang.garment.panels["torso"]
    split = np.vstack([(pins["neck_front"][0], hang.rails[1, 0, 1] - 12 * garment.cm), hang.rails[1]])
    left, right = split[:, 0].min() - 2 * garment.cm, split[:, 0].max() + 2 * garment.cm
    source = _grid(
        panel, (7 if half else 12, 18), left if half > 0 else -np.inf, right if half < 0 else np.inf
    )
    fields = thin_plate(anchors[:, :2], anchors[:, 2:], source)
    target, level, column = fields[..., :2], fields[..., 2], fields[..., 3]
    shade = _shade(level, column, light, hang.sleeved)
    sheet = Sheet(panel, source, target, shade, np.full(level.shape, SOLID), pins)
    if half:
        beside = source[..., 0] - np.interp(source[..., 1], split[:, 1], split[:, 0])
        return replace(sheet, keep=half * beside * body.cm / garment.cm, slack=("neck_front",))
    if hang.tuck is None:
        return sheet
    above = hang.visible_hem(column) - body.trunk.locate(target.reshape(-1, 2))[0].reshape(level.shape)
    return replace(sheet, keep=above * body.cm, shade=shade * tuck_shade(column, above, hang.tuck))


def _lining(hang: Hang) -> Sheet:
    panel, anchors = hang.garment.panels["lining"], _anchors(hang, BOTH)
    source = _grid(panel, (6, 3))
    target, plain = thin_plate(anchors[:, :2], anchors[:, 2:4], source), np.ones(source.shape[:2])
    pins = {name: hang.garment.outline.points[name] for name in NECK}
    return Sheet(panel, source, target, LINING_SHADE * plain, SOLID * plain, pins)


def _shade(level: Array, column: Array, light: float, sleeved: bool) -> Array:
    """Round, brighter over the chest, with drag lines from the armpits and folds that fall from the hips."""
    sideways = np.abs(column)
    chest = 0.045 * near(level, 17, 11) - 0.05 * near(level, 33, 9) * ramp(sideways, 1.1, 0.5)
    drags = (
        folds((level - 20 * (1 - sideways)) / 9, 2 * column, 0)
        * ramp(sideways, 0.25, 0.95)
        * near(level, 38, 24)
    )
    falls = folds(2.4 * column, level / 40, 1) * ramp(level, 30, 95)
    # Above the armpits, the body runs on into its sleeves.
    turning = mix(0.45, 1, ramp(level, ARMPIT - 9, ARMPIT + 3)) if sleeved else 1
    return roundness(column.clip(-1, 1) * turning, light, 0.2) * (1 + chest + 0.055 * drags + 0.11 * falls)
