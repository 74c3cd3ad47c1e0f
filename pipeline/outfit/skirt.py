"""Drapes a skirt as one strip hanging from its waistband."""

from dataclasses import replace

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import arc_lengths, mix, ramp, smoothed
from pipeline.outfit.drape import Drape, Fitting, Wear, falling, steps, worn_widths, wrapped
from pipeline.outfit.shading import folds, near, roundness
from pipeline.outfit.strip import Marks, strip
from pipeline.outfit.waist import DIP, SHORTEST_HEM, waist_level, waistline
from pipeline.perception.body import ANKLE, CROTCH, HIP, KNEE, LEVELS, WAIST
from pipeline.perception.garment import Garment
from pipeline.perception.rails import KNOTS, ROWS
from pipeline.points import SIDES

USUAL_WAIST = 44.0


def drape_skirt(garment: Garment, fitting: Fitting, wear: Wear, light: float) -> Drape:
    body, trunk, panel = fitting.body, fitting.body.trunk, garment.panels["skirt"]
    top = sum(waist_level(USUAL_WAIST, fitting, wear))
    drop = np.mean([arc_lengths(rail)[-1] for rail in panel.rails]) / garment.cm
    levels = np.linspace(top, np.clip(top + 0.95 * drop, SHORTEST_HEM + 1, ANKLE + 2), ROWS)
    own = worn_widths(panel.rails, garment) * body.cm * body.girth
    widths = {side: _widths(side, levels, own, fitting) for side in SIDES}
    front = body.turn * ramp(levels, KNEE, HIP) + (widths["left"] - widths["right"]) / 2
    rails = [
        trunk.place(levels, -widths["right"]),
        trunk.place(levels + DIP, front),
        trunk.place(levels, widths["left"]),
    ]
    rows, columns = steps(-0.12, 1.18, 16), steps(-1.2, 1.2, 12)
    seen = wrapped(columns)
    sheet, points = strip(panel, np.array(rails), rows, columns, seen, _marks(levels))
    sheet = replace(
        sheet, shade=_shade(seen, mix(top, levels[-1], rows[:, None]), own[-1] / own[ROWS // 3], light)
    )
    reach = {side: np.interp(LEVELS, levels, widths[side], left=0, right=0) for side in SIDES}
    return Drape("skirt", {"skirt": sheet}, points, reach, waistline(top))


def _widths(side: str, levels: Array, own: Array, fitting: Fitting) -> Array:
    close = fitting.body.trunk.width(side, levels) + fitting.ease
    return np.maximum(
        close,
        smoothed(falling(mix(close, own, ramp(KNOTS, 0, 0.25)), close, levels, fitting.room[side]), 2.5),
    )


def _marks(levels: Array) -> Marks:
    hip = float(np.clip((HIP - levels[0]) / np.ptp(levels), 0.15, 0.5))
    rows = {"waist": 0.0, "hip": hip, "knee_outer": (1 + hip) / 2, "leg_outer": 1.0}
    sides = {f"{side}_{name}": (1 + sign, row) for side, sign in SIDES.items() for name, row in rows.items()}
    return {"waist_centre": (1, 0.0), "skirt_centre": (1, 1.0), **sides}


def _shade(column: Array, level: Array, fullness: float, light: float) -> Array:
    """Round, with folds that deepen towards the hem of a full skirt."""
    falls = folds(2.8 * column, level / 45, 1) * ramp(level, WAIST + 4, CROTCH + 20)
    depth = 0.06 + np.clip(0.4 * (fullness - 1), 0, 0.1)
    return roundness(column, light, 0.2) * (1 + depth * falls + 0.04 * near(level, 53, 9))
