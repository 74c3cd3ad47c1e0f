"""The patterns of skirts and trousers, which hang from a waistband."""

import numpy as np

from pipeline.body.outline import ANKLE, CROTCH, HIP, KNEE, WAIST
from pipeline.cloth.grading import DRAG_LINES, LONGEST_HEM, PULL_HOLD, Grading
from pipeline.cloth.pattern import Marks, Pattern, Piece, Rim, across_photo, cells, flat_widths, ribbon
from pipeline.cloth.tubes import limb_tube, trunk_tube
from pipeline.cloth.wear import Fitting, Wear
from pipeline.core.arrays import Array
from pipeline.core.geometry import arc_lengths, length, mix, ramp, sampled, smoothed
from pipeline.perception.garment import Garment
from pipeline.perception.rails import KNOTS, SEAT_ROWS
from pipeline.perception.worn import ACROSS
from pipeline.points import SIDES

HIGHEST, LOWEST, SHORTEST_HEM = 30.0, HIP - 2, CROTCH + 5
USUAL_WAIST = {"skirt": 44.0, "trousers": 46.0}
FULL_LENGTH = 119.0
"""Levels. Trousers that reach the last were made to reach the ankle."""
DIP, BRIDGE, MOST_SLACK = 1.0, 14.0, 11.0
"""Centimetres: of a waistband at the front; over hollows; and off a leg."""
BAND_HOLD, SEAT_HOLD, HEM_HOLD = (1.0, 0.4, 0.05), 0.03, 0.02
SEAT_EASE, STACKING, MOST_FLARE = 1.07, 0.025, 2.2
CLOSE_SEAT = 1.2
"""The seat's width over the waist's in close trousers. A fuller seat is worn loose."""
SKIRT_FLUTES, LEG_FLUTES = 11, 3
LEG_HOLD, LEG_LEAN = 0.004, 0.33
"""Wide legs keep their shape, and push each other outwards."""
LEG_WIDENING, SEAT_SLACK = 0.5, 4.0
"""A leg's share of the girth that a size adds to the seat, and the centimetres of ease in a usual seat."""


def own_waist(garment: Garment, waistline: Array) -> float:
    """The level of its waistband, near the person's own."""
    return float(np.clip(waistline.mean() - 0.5, WAIST, USUAL_WAIST[garment.category] + 4))


def waist_level(garment: Garment, fitting: Fitting, wear: Wear) -> tuple[float, float]:
    """Its level, near the person's own, and how far down from there it is worn."""
    own = own_waist(garment, fitting.waistline)
    return own, float(np.clip(wear.lower * fitting.body.unit / fitting.body.cm, HIGHEST - own, LOWEST - own))


def waistline(level: float) -> Array:
    return level + DIP * (1 - ACROSS**2)


def skirt(garment: Garment, fitting: Fitting, wear: Wear) -> Pattern:
    rails, top = garment.panels["skirt"].rails, sum(waist_level(garment, fitting, wear))
    drop = np.mean([arc_lengths(rail)[-1] for rail in rails]) / garment.cm
    grading = wear.grading
    hem = float(np.clip(top + 0.93 * drop + grading.longer, SHORTEST_HEM + 1, ANKLE + 1))
    if grading.hem is not None:
        hem = float(
            np.clip(grading.hem + waist_level(garment, fitting, wear)[1], SHORTEST_HEM + 1, LONGEST_HEM)
        )
    rows = np.linspace(0, 1, cells(hem - top) + 1)
    levels = mix(top, hem, rows)
    close = trunk_tube(fitting.body.form).at(levels).grown(fitting.gap).bridged(BRIDGE)
    own = np.interp(rows, KNOTS, smoothed(length(rails[0] - rails[2]), 1.0))
    girths = np.minimum(close.girths[0] * own / own[0], close.girths[0] + MOST_FLARE * (levels - top))
    if grading != Grading():  # A waistband stays on the body, whatever its size.
        girths = mix(close.girths, grading.girths(girths, close.girths, levels), ramp(levels, top, top + 14))
    pull = grading.pull(levels)[:, None]
    hold = np.maximum(_band(len(rows)), PULL_HOLD * pull)
    tube = close.eased(fitting.within_coat(close, girths), SKIRT_FLUTES)
    columns = np.linspace(-1, 1, 2 * int(np.clip(cells(0.3 * tube.girths.max()), 12, 24)) + 1)
    ends = _hem_rows(garment, across_photo(columns))
    source = ribbon(rails, np.maximum(rows[:, None] * ends, 0.008), 0.95 * across_photo(columns))
    uneven = (hem - top) * rows[:, None] * smoothed(ends - np.median(ends), len(columns) / 6)
    pieces = []
    for front in (True, False):
        hung = levels[:, None] + uneven + DIP * front * (1 - columns**2) * ramp(rows, 0.5, 0)[:, None]
        rest = tube.arc(-1, 1 if front else -3, (columns + 1) / 2, hung)
        piece = Piece(
            "skirt", "skirt", "trunk", front, rest, source, fitting.gap, hold, extra=DRAG_LINES * pull
        )
        pieces.append(piece.running(1 if front else -1))
    hip, last = float(np.clip((HIP - top) / (hem - top), 0.15, 0.5)), len(rows) - 1
    at = {"waist": 0, "hip": hip * last, "knee_outer": (1 + hip) / 2 * last, "leg_outer": None}
    marks: Marks = {"waist_centre": Rim(("skirt",), 0, 0), "skirt_centre": Rim(("skirt",), None, 0)}
    for side, sign in SIDES.items():
        marks |= {f"{side}_{name}": Rim(("skirt",), row, sign) for name, row in at.items()}
    return Pattern(pieces, marks)


def trousers(garment: Garment, fitting: Fitting, wear: Wear) -> Pattern:
    waist, crotch, hem = _trouser_levels(garment, fitting, wear)
    fork, count = cells(crotch - waist, 5), cells(hem - crotch, 2)
    knots, at = [0, fork, fork + count], np.arange(fork + count + 1)
    levels = np.interp(at, knots, [waist, crotch, hem])
    rows = np.interp(at, knots, [0.004, KNOTS[SEAT_ROWS], 0.992])
    widths = np.mean([flat_widths(panel.rails) for panel in garment.panels.values()], axis=0)
    own = np.interp(rows, KNOTS, smoothed(widths, 1.0))
    seat = trunk_tube(fitting.body.form).at(levels).grown(fitting.gap).bridged(BRIDGE / 2)
    ease = SEAT_EASE * np.clip(widths[SEAT_ROWS - 2] / max(widths[0], 1) / CLOSE_SEAT, 1, 1.5) ** 0.5
    girths = 2 * own * ease * seat.girths[: fork + 1].max() / (4 * widths[SEAT_ROWS - 2])
    columns, down = np.linspace(0, 1, 13), levels[:, None]
    hold = np.maximum(_band(len(at)), np.where(down <= crotch, SEAT_HOLD, LEG_HOLD))
    hold[-1] = HEM_HOLD * (hem > FULL_LENGTH)
    extra = STACKING * ramp(down, KNEE - 20, ANKLE) * (hem > FULL_LENGTH)
    pull, widening = wear.grading.pull(down), wear.grading.change(SEAT_SLACK, HIP)
    hold, extra = np.maximum(hold, PULL_HOLD * pull), np.maximum(extra, DRAG_LINES * pull)
    if widening > 0:
        seat = seat.eased(seat.girths + 0.6 * widening * ramp(levels, waist, crotch))
    pattern = Pattern([], _trouser_marks(levels, fork), {f"{side}_leg": hem for side in SIDES})
    for side, sign in SIDES.items():
        name = f"{side}_leg"
        close = limb_tube(fitting.body.form, name).at(levels).grown(fitting.gap).bridged(BRIDGE)
        graded = girths + (wear.grading.spare - 1) * (girths - close.girths).clip(0) + LEG_WIDENING * widening
        leg = close.eased(
            np.minimum(graded, close.girths + 2 * np.pi * MOST_SLACK * ramp(levels, HIP, KNEE)),
            LEG_FLUTES,
            (sign * LEG_LEAN, 0),
        )
        source = ribbon(
            garment.panels[name].rails, rows, mix(1, -0.95, columns) - 0.05 * (down > crotch) * (1 - columns)
        )
        for front in (True, False):
            hung = down + DIP * front * (1 - columns**2) * ramp(down, crotch, waist)
            upper = seat.arc(0 if front else 2 * sign, sign, columns, hung)
            lower = leg.arc(-sign if front else 3 * sign, sign, columns)
            # The centre seam turns under only at the crotch; the side of the hip runs on into the thigh.
            reach = mix(5, 16, columns)
            rest = mix(upper, lower, ramp(down, crotch - reach, crotch + (reach - 5) / 2)[..., None])
            rest[..., 0] -= rest[:, :1, 0] * (1 - columns) ** 2 * ramp(down, crotch + 14, crotch)
            piece = Piece(name, name, name, front, rest, source, fitting.gap, hold, extra=extra)
            pattern.pieces.append(piece.running(sign if front else -sign))
    return pattern


def _hem_rows(garment: Garment, columns: Array) -> Array:
    """For each column of a skirt's photo, the share of its rails' length at which the fabric ends."""
    panel, rows = garment.panels["skirt"], np.linspace(0.6, 1.2, 60)
    opaque = sampled(panel.texture[..., 3], ribbon(panel.rails, rows, 0.92 * columns) - panel.corner) > 127
    return smoothed(rows[(opaque.sum(0) - 1).clip(0)], 1.2) - 0.005


def _band(rows: int) -> Array:
    return np.pad(BAND_HOLD, (0, rows - len(BAND_HOLD)))[:, None]


def _trouser_levels(garment: Garment, fitting: Fitting, wear: Wear) -> tuple[float, float, float]:
    """Of the waistband, the crotch and the hem."""
    waist, lower = waist_level(garment, fitting, wear)
    seams = [arc_lengths(panel.rails[1]) / garment.cm for panel in garment.panels.values()]
    crotch = float(np.clip(waist + seams[0][SEAT_ROWS], CROTCH + 1, CROTCH + 4))
    hem = crotch + max(seam[-1] - seam[SEAT_ROWS] for seam in seams)
    hem = (ANKLE + 2 if hem > FULL_LENGTH else hem) + lower + 0.5 * wear.grading.longer
    crotch += 0.4 * wear.grading.longer
    if wear.grading.hem is not None:
        crotch, hem = CROTCH + 0.5, min(wear.grading.hem + lower, LONGEST_HEM)
    crotch = max(crotch + 0.5 * lower, CROTCH + 0.5)
    return waist + lower, crotch, max(hem, SHORTEST_HEM, crotch + 3)


def _trouser_marks(levels: Array, fork: int) -> Marks:
    legs = tuple(f"{side}_leg" for side in SIDES)
    knee = float(np.interp(min(KNEE, (levels[fork] + levels[-1]) / 2), levels, np.arange(len(levels))))
    marks: Marks = {"waist_centre": Rim(legs, 0, 0), "crotch": Rim(legs, fork, 0)}
    for side, sign in SIDES.items():
        leg = (f"{side}_leg",)
        marks |= {f"{side}_waist": Rim(leg, 0, sign), f"{side}_hip": Rim(leg, 0.6 * fork, sign)}
        for edge, way in (("outer", sign), ("inner", -sign)):
            marks[f"{side}_knee_{edge}"] = Rim(leg, knee, way)
            marks[f"{side}_leg_{edge}"] = Rim(leg, len(levels) - 1, way)
    return marks
