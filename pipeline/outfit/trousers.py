"""Drapes trousers or shorts as two strips that meet at the fly."""

from dataclasses import replace

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import along, arc_lengths, distance, mix, ramp, smoothed
from pipeline.outfit.drape import CELL, Drape, Fitting, Sheet, Wear, steps, worn_widths, wrapped
from pipeline.outfit.shading import folds, near, roundness
from pipeline.outfit.strip import Marks, strip
from pipeline.outfit.waist import DIP, SHORTEST_HEM, waist_level, waistline
from pipeline.perception.body import ANKLE, CROTCH, HIP, KNEE, LEVELS
from pipeline.perception.garment import Garment
from pipeline.perception.rails import KNOTS, ROWS, SEAT_ROWS
from pipeline.points import SIDES, Points

USUAL_WAIST = 46.0
FULL_LENGTH = 119.0
"""Trousers that reach this level were made to reach the ankle."""
MOST_SLACK = 4.5


def drape_trousers(garment: Garment, fitting: Fitting, wear: Wear, light: float) -> Drape:
    levels, body = _levels(garment, fitting, wear), fitting.body
    sheets, reach = {}, {}
    points: Points = {}
    for side in body.legs_back_to_front:
        rails = _rails(garment, side, levels, fitting)
        sheets[f"{side}_leg"], placed = _leg(garment, side, rails, levels, body.cm, light)
        points |= placed
        reach[side] = np.interp(LEVELS, levels, SIDES[side] * body.trunk.locate(rails[0])[1], left=0, right=0)
    return Drape("trousers", sheets, points, reach, waistline(levels[0]), dict.fromkeys(sheets, levels[-1]))


def _levels(garment: Garment, fitting: Fitting, wear: Wear) -> Array:
    waist, lower = waist_level(USUAL_WAIST, fitting, wear)
    seams = [arc_lengths(panel.rails[1]) / garment.cm for panel in garment.panels.values()]
    crotch = float(np.clip(waist + seams[0][SEAT_ROWS], CROTCH + 1.5, CROTCH + 4))
    hem = crotch + max(seam[-1] - seam[SEAT_ROWS] for seam in seams)
    hem = (ANKLE + 2.5 if hem > FULL_LENGTH else hem) + lower
    crotch = max(crotch + 0.5 * lower, CROTCH + 0.5)
    return np.interp(
        np.arange(ROWS), [0, SEAT_ROWS, ROWS - 1], [waist + lower, crotch, max(hem, SHORTEST_HEM, crotch + 3)]
    )


def _rails(garment: Garment, side: str, levels: Array, fitting: Fitting) -> Array:
    """The outer seam follows the hip and then the leg; the inner runs down the fly and then the leg."""
    body, sign, leg = fitting.body, SIDES[side], fitting.body.legs[side]
    own = worn_widths(garment.panels[f"{side}_leg"].rails, garment) * body.cm * max(body.girth, 0.9)
    close = leg.radius(np.minimum(levels, ANKLE - 2)) + fitting.ease
    slack = np.clip(own - close, 0, MOST_SLACK * body.cm) * ramp(levels, HIP, CROTCH + 16)
    radii = np.maximum(close, smoothed(close + slack, 1.5))
    hip = body.trunk.edge(side, levels, fitting.ease)
    outer = mix(hip, leg.edge(levels, sign, radii), ramp(levels, HIP - 2, CROTCH + 6)[:, None])
    fly = body.trunk.place(
        levels + DIP * ramp(levels, HIP, levels[0] - 1), body.turn * ramp(levels, CROTCH + 8, HIP - 10)
    )
    inseam, crotch = leg.edge(levels, -sign, radii), levels[SEAT_ROWS]
    inseam += (fly - inseam)[SEAT_ROWS] * ramp(levels, crotch + 16, crotch - 1)[:, None]
    return np.array([smoothed(outer, 0.7), np.vstack([fly[:SEAT_ROWS], inseam[SEAT_ROWS:]])])


def _leg(
    garment: Garment, side: str, rails: Array, levels: Array, cm: float, light: float
) -> tuple[Sheet, Points]:
    rows, columns = steps(-0.08, 1.12, 24), steps(-1.25, 1.25, 6)
    level = along(levels[:, None], rows, KNOTS)
    seen = mix(columns, wrapped(columns), ramp(level, HIP, CROTCH + 6))
    sheet, points = strip(
        garment.panels[f"{side}_leg"], rails, rows, columns, seen, _marks(side, levels), DIP * cm
    )
    sheet = replace(sheet, shade=_shade(seen, level, SIDES[side], light))
    if arc_lengths(rails[0])[-1] > 1.2 * distance(rails[0, 0], rails[0, -1]):
        sheet = replace(sheet, joint=int(np.searchsorted(level[::CELL, 0], KNEE)))
    return sheet, points


def _marks(side: str, levels: Array) -> Marks:
    knee = float(np.interp(min(KNEE, (levels[SEAT_ROWS] + levels[-1]) / 2), levels, KNOTS))
    marks = {"waist_centre": (1, 0.0), "crotch": (1, KNOTS[SEAT_ROWS])}
    marks |= {f"{side}_waist": (0, 0.0), f"{side}_hip": (0, 0.6 * KNOTS[SEAT_ROWS])}
    for rail, edge in enumerate(("outer", "inner")):
        marks |= {f"{side}_knee_{edge}": (rail, knee), f"{side}_leg_{edge}": (rail, 1.0)}
    return marks


def _shade(seen: Array, level: Array, sign: int, light: float) -> Array:
    """One roundness over the seat and one for each leg, with creases at the hip, knee and ankle."""
    seat, leg = roundness(sign * (1 - seen) / 2, light, 0.2), roundness(-sign * seen, light, 0.23)
    whiskers = folds((level - 5 * seen) / 5.5, seen, 4) * near(level, CROTCH - 3, 9) * ramp(seen, -0.9, 0.4)
    bunched = 0.08 * near(level, KNEE + 3, 13) + 0.11 * near(level, ANKLE - 5, 14)
    rings = bunched * folds(level / 8 + 0.5 * seen, 1.5 * seen + sign, 5)
    return mix(seat, leg, ramp(level, HIP, CROTCH + 6)) * (
        1 + 0.08 * whiskers + rings + 0.035 * near(level, KNEE - 14, 16)
    )
