"""Drapes skirts and trousers as strips hanging from the waistband."""

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import along, arc_lengths, distance, mix, ramp, smoothed
from pipeline.outfit.drape import (
    CELL,
    SOLID,
    Drape,
    Fitting,
    Sheet,
    Wear,
    ribbon,
    steps,
    worn_widths,
    wrapped,
)
from pipeline.outfit.shading import folds, near, roundness
from pipeline.perception.body import ANKLE, CROTCH, HIP, KNEE, LEVELS, WAIST
from pipeline.perception.garment import Garment
from pipeline.perception.rails import KNOTS, ROWS, SEAT_ROWS
from pipeline.perception.worn import ACROSS
from pipeline.points import SIDES, Points

USUAL_WAIST = {"skirt": 44.0, "trousers": 46.0}
WAIST_DIP = 1.2
"""Centimetres by which a waistband curves down at the front."""
FULL_LENGTH = 119.0
"""Trousers that reach this level were made to reach the ankle."""
SHORTEST = CROTCH + 4
MOST_SLACK = 4.5


def drape_bottom(garment: Garment, fitting: Fitting, wear: Wear, light: float) -> Drape:
    """Its waist goes near the person's own. A shift up or down refits it there, at the same length."""
    body, usual = fitting.body, USUAL_WAIST[garment.category]
    waist = float(np.clip(fitting.waistline.mean() - 0.5, WAIST, usual + 4))
    rise = float(np.clip(wear.shift[1] * body.unit / body.cm, 30 - waist, HIP - 2 - waist))
    return (_skirt if garment.category == "skirt" else _trousers)(garment, fitting, waist, rise, light)


def _waistline(waist: float) -> Array:
    return waist + WAIST_DIP * (1 - ACROSS**2)


def _skirt(garment: Garment, fitting: Fitting, waist: float, rise: float, light: float) -> Drape:
    body, panel = fitting.body, garment.panels["skirt"]
    drop = np.mean([arc_lengths(rail)[-1] for rail in panel.rails]) / garment.cm
    levels = np.linspace(waist + rise, np.clip(waist + drop + rise, SHORTEST + 2, ANKLE + 2), ROWS)
    own = worn_widths(panel.rails, garment) * body.cm * body.girth
    widths = {}
    for side in SIDES:
        close = body.trunk.width(side, levels) + fitting.ease
        loose = mix(
            close, np.minimum(own, np.interp(levels, LEVELS, fitting.room[side])), ramp(KNOTS, 0, 0.25)
        )
        widths[side] = np.maximum(close, smoothed(np.maximum(close, loose), 2.5))
    front = body.turn * ramp(levels, KNEE, HIP) + (widths["left"] - widths["right"]) / 2
    rails = np.array(
        [
            body.trunk.place(levels, -widths["right"]),
            body.trunk.place(levels + WAIST_DIP, front),
            body.trunk.place(levels, widths["left"]),
        ]
    )
    rows, columns = steps(-0.12, 1.18, 16), steps(-1.2, 1.2, 12)
    seen, level = wrapped(columns, garment.flat), mix(levels[0], levels[-1], rows[:, None])
    flare = np.clip((own[-1] / own[ROWS // 3] - 1) * 0.4, 0, 0.1)
    falls = folds(2.8 * seen, level / 45, 1) * ramp(level, WAIST + 4, CROTCH + 20)
    shade = (
        roundness(seen, light, 0.2) * (1 + (0.06 + flare) * falls + 0.04 * near(level, 53, 9))
        if garment.flat
        else 1 + 0 * falls
    )
    hip = float(np.clip((HIP - levels[0]) / np.ptp(levels), 0.15, 0.5))
    marks = {"waist_centre": (1, 0.0), "skirt_centre": (1, 1.0)}
    for side, sign in SIDES.items():
        named = {"waist": 0.0, "hip": hip, "knee_outer": (1 + hip) / 2, "leg_outer": 1.0}
        marks |= {f"{side}_{name}": (1 + sign, row) for name, row in named.items()}
    pins, points = (
        {name: along(lines[rail], row, KNOTS) for name, (rail, row) in marks.items()}
        for lines in (panel.rails, rails)
    )
    sheet = Sheet(
        panel,
        ribbon(panel.rails, rows, columns),
        ribbon(rails, rows, seen),
        shade,
        np.full(shade.shape, SOLID),
        pins,
    )
    reach = {side: np.interp(LEVELS, levels, widths[side], left=0, right=0) for side in SIDES}
    return Drape("skirt", {"skirt": sheet}, points, reach, _waistline(levels[0]))


def _trousers(garment: Garment, fitting: Fitting, waist: float, rise: float, light: float) -> Drape:
    body = fitting.body
    inseam = (
        max(arc_lengths(panel.rails[1, SEAT_ROWS:])[-1] for panel in garment.panels.values()) / garment.cm
    )
    seam = garment.panels["left_leg"].rails[1]
    crotch = float(np.clip(waist + distance(seam[0], seam[SEAT_ROWS]) / garment.cm, CROTCH + 1.5, CROTCH + 4))
    hem = ANKLE + 2.5 if crotch + inseam > FULL_LENGTH else crotch + inseam
    marks = [
        waist + rise,
        max(crotch + 0.5 * rise, CROTCH + 0.5),
        max(hem + rise, SHORTEST, crotch + 0.5 * rise + 3),
    ]
    levels = np.interp(np.arange(ROWS), [0, SEAT_ROWS, ROWS - 1], marks)
    sheets, reach = {}, {}
    points: Points = {}
    for side in body.legs_back_to_front:
        panel, sign = garment.panels[f"{side}_leg"], SIDES[side]
        rails = _leg_rails(garment, side, levels, fitting)
        rows, columns = steps(-0.08, 1.12, 24), steps(-1.25, 1.25, 6)
        level = along(levels[:, None], rows, KNOTS)
        seen = mix(columns, wrapped(columns, garment.flat), ramp(level, HIP, CROTCH + 6))
        shade = _leg_shade(seen, level, sign, light) if garment.flat else np.ones(seen.shape)
        knee = float(np.interp(min(KNEE, (levels[SEAT_ROWS] + levels[-1]) / 2), levels, KNOTS))
        named = {
            "waist": (0, 0.0),
            "hip": (0, 0.6 * KNOTS[SEAT_ROWS]),
            "knee_outer": (0, knee),
            "knee_inner": (1, knee),
            "leg_outer": (0, 1.0),
            "leg_inner": (1, 1.0),
        }
        named = {f"{side}_{name}": mark for name, mark in named.items()} | {
            "waist_centre": (1, 0.0),
            "crotch": (1, KNOTS[SEAT_ROWS]),
        }
        pins, placed = (
            {name: along(lines[rail], row, KNOTS) for name, (rail, row) in named.items()}
            for lines in (panel.rails, rails)
        )
        joint = int(np.searchsorted(level[::CELL, 0], KNEE)) if _is_bent(rails) else None
        sheets[f"{side}_leg"] = Sheet(
            panel,
            ribbon(panel.rails, rows, columns),
            ribbon(rails, rows, seen, WAIST_DIP * body.cm),
            shade,
            np.full(shade.shape, SOLID),
            pins,
            joint,
        )
        points |= placed
        reach[side] = np.interp(LEVELS, levels, sign * body.trunk.locate(rails[0])[1], left=0, right=0)
    return Drape("trousers", sheets, points, reach, _waistline(levels[0]))


def _is_bent(rails: Array) -> bool:
    return bool(arc_lengths(rails[0])[-1] > 1.2 * distance(rails[0, 0], rails[0, -1]))


def _leg_rails(garment: Garment, side: str, levels: Array, fitting: Fitting) -> Array:
    """The outer seam follows the hip and then the leg; the inner runs down the fly and then the leg."""
    body, sign = fitting.body, SIDES[side]
    leg = body.legs[side]
    own = worn_widths(garment.panels[f"{side}_leg"].rails, garment)
    close = leg.radius(np.minimum(levels, ANKLE - 2)) + fitting.ease
    slack = np.clip(own * body.cm * max(body.girth, 0.9) - close, 0, MOST_SLACK * body.cm) * ramp(
        levels, HIP, CROTCH + 16
    )
    radii = np.maximum(close, smoothed(close + slack, 1.5))
    outer = mix(
        body.trunk.edge(side, levels, fitting.ease),
        leg.edge(levels, sign, radii),
        ramp(levels, HIP - 2, CROTCH + 6)[:, None],
    )
    fly = body.trunk.place(
        levels + WAIST_DIP * ramp(levels, HIP, levels[0] - 1), body.turn * ramp(levels, CROTCH + 8, HIP - 10)
    )
    inseam = leg.edge(levels, -sign, radii)
    inseam += (fly - inseam)[SEAT_ROWS] * ramp(levels, levels[SEAT_ROWS] + 16, levels[SEAT_ROWS] - 1)[:, None]
    return np.array([smoothed(outer, 0.7), np.vstack([fly[: SEAT_ROWS + 1], inseam[SEAT_ROWS + 1 :]])])


def _leg_shade(seen: Array, level: Array, sign: int, light: float) -> Array:
    """One roundness over the seat and one for each leg, with creases at the hip, knee and ankle."""
    seat, leg = sign * (1 - seen) / 2, -sign * seen
    round_ = mix(roundness(seat, light, 0.2), roundness(leg, light, 0.23), ramp(level, HIP, CROTCH + 6))
    whiskers = folds((level - 5 * seen) / 5.5, seen, 4) * near(level, CROTCH - 3, 9) * ramp(seen, -0.9, 0.4)
    rings = folds(level / 8 + 0.5 * seen, 1.5 * seen + sign, 5) * (
        0.08 * near(level, KNEE + 3, 13) + 0.11 * near(level, ANKLE - 5, 14)
    )
    return round_ * (1 + 0.08 * whiskers + rings + 0.035 * near(level, KNEE - 14, 16))
