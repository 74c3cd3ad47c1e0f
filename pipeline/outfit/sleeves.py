"""Drapes a sleeve as a strip from the armhole down the arm, round any bend of the elbow."""

from dataclasses import replace

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import across, arc_lengths, direction, distance, length, mix, ramp, smoothed
from pipeline.outfit.drape import CELL, Drape, Fitting, Sheet, Wear, steps, worn_widths, wrapped
from pipeline.outfit.shading import folds, near, roundness
from pipeline.outfit.strip import Marks, strip
from pipeline.perception.body import ELBOW, SHOULDER_TIP, WRIST, Limb
from pipeline.perception.garment import Garment
from pipeline.perception.rails import KNOTS
from pipeline.perception.scale import is_strapless
from pipeline.points import SIDES

LONG = 44.0
"""A sleeve that reaches this station was made to reach the wrist."""
PUSHED_TO = ELBOW + 8
MOST_SLACK = 3.2
SHARP_BEND = -0.15
"""The cosine of a bend past which the forearm overlaps the upper arm."""
CELLS, MARGIN = 36, 1.25
RING_SAG, CAP, SEAM, CROOK = 0.7, 11.0, 2.0, 14.0
"""Centimetres."""
SHARES = np.linspace(0, 1, 64)


def with_sleeve(
    drape: Drape, garment: Garment, side: str, fitting: Fitting, wear: Wear, light: float
) -> Drape:
    """The drape with one sleeve sewn on, from its shoulder and armpit."""
    body, name, sign = fitting.body, f"{side}_sleeve", SIDES[side]
    arm, panel = body.arms[side], garment.panels[name]
    roots = np.array([drape.points[f"{side}_shoulder"], drape.points[f"{side}_armpit"]])
    down = arm.centre(20.0) - arm.centre(0.0)
    starts = np.clip(
        (roots - arm.centre(0.0)) @ direction(down) / max(length(down) / 20, 0.5 * body.cm), -4, 19
    )
    full = _reach(garment, starts[0])
    end, gathered = (
        float(mix(full, min(full, PUSHED_TO), wear.pushed)),
        wear.pushed * has_long_sleeves(garment),
    )
    stations = [mix(start, max(end, start + 1.5), SHARES) for start in starts]
    rails = [
        _rail(arm, way, at, _radii(garment, side, at, fitting, gathered), root)
        for way, at, root in zip((sign, -sign), stations, roots, strict=True)
    ]
    rows, columns = steps(0, 1.14, CELLS), steps(-MARGIN, MARGIN, 5)
    seen, station = (
        wrapped(columns),
        np.interp(rows, SHARES, np.mean(stations, axis=0))[:, None],
    )
    sheet, points = strip(
        panel, np.array(rails), rows, columns, seen, _marks(side, stations[0]), RING_SAG * body.cm
    )
    bend = float(direction(down) @ direction(arm.centre(WRIST) - arm.centre(ELBOW + 4)))
    sheet = replace(sheet, shade=_shade(-sign * seen, station, end, bend, gathered, light, sign))
    if bend < SHARP_BEND and end > ELBOW + 6:
        sheet = replace(sheet, joint=int(np.searchsorted(station[::CELL, 0], ELBOW)))
    return replace(
        drape,
        sheets=drape.sheets
        | {name: _with_seam(sheet, rows[:, None] * np.ptp(stations[0]), garment.cm, body.cm)},
        points=drape.points | points,
        ends=drape.ends | {name: end},
    )


def _with_seam(sheet: Sheet, down: Array, own_cm: float, cm: float) -> Sheet:
    """One more row of cells, under the torso, in which the sleeve fades in without a gap or a jagged edge."""

    def allowance(grid: Array, scale: float) -> tuple[Array, Array]:
        inward = across(direction(grid[0, -1] - grid[0, 0]))
        inward *= np.sign((grid[0] - grid[2 * CELL]).mean(0) @ inward)
        return grid[0] + inward * scale * np.linspace(SEAM, 0, CELL, endpoint=False)[:, None, None], inward

    (source, _), (target, inward) = allowance(sheet.source, own_cm), allowance(sheet.target, cm)
    target = np.vstack([target, sheet.target])
    inside = (sheet.target[0, 0] - target) @ inward
    keep = np.maximum(inside, np.pad(down, ((CELL, 0), (0, 0)), constant_values=-SEAM) * cm) + 0.25 * cm
    # Near the armpit, rows run almost along the photo's edge and would smear it: the inner rail is the edge.
    columns = np.linspace(-MARGIN, MARGIN, target.shape[1])
    keep = np.minimum(keep, (1.03 - wrapped(columns)) * length(target[:, :1] - target[:, -1:]) / 2)
    shade, joint = np.pad(sheet.shade, ((CELL, 0), (0, 0)), "edge"), sheet.joint and sheet.joint + 1
    return replace(
        sheet,
        source=np.vstack([source, sheet.source]),
        target=target,
        shade=shade,
        keep=0.6 * keep,
        joint=joint,
    )


def has_long_sleeves(garment: Garment) -> bool:
    return "left_sleeve" in garment.panels and _reach(garment, 0) > PUSHED_TO + 4


def _reach(garment: Garment, start: float) -> float:
    """The station of the cuff, the same for both sleeves. A dropped shoulder adds to the sleeve."""
    points = garment.outline.points
    own = max(arc_lengths(garment.panels[f"{side}_sleeve"].rails[0])[-1] for side in SIDES) / garment.cm
    dropped = max(
        0.0, distance(points["left_shoulder"], points["right_shoulder"]) / 2 / garment.cm - SHOULDER_TIP - 1.5
    )
    reach = max(start, -2) - 2.5 + own + dropped * (not is_strapless(garment.outline))
    return WRIST + 0.5 if reach > LONG else float(max(reach, start + 7))


def _radii(garment: Garment, side: str, stations: Array, fitting: Fitting, gathered: float) -> Array:
    body = fitting.body
    own = np.interp(SHARES, KNOTS, smoothed(worn_widths(garment.panels[f"{side}_sleeve"].rails, garment), 2))
    close = body.arms[side].radius(np.minimum(stations, WRIST - 1)) + fitting.ease
    slack = np.clip(own * body.cm * max(body.girth, 0.9) - close, 0, MOST_SLACK * body.cm) * ramp(
        stations, 0, 22
    )
    radii = np.maximum(close, smoothed(close + slack, 3))
    ripples = folds(stations / 6.5, 0 * stations, 3) * (
        0.2 * ramp(stations, 14, 28) + 0.35 * gathered * ramp(stations, 10, 25)
    )
    return radii + (ripples + 0.7 * gathered * near(SHARES, 0.8, 0.25)) * body.cm


def _rail(arm: Limb, sign: float, stations: Array, radii: Array, root: Array) -> Array:
    """An edge of the arm, drawn towards the armhole over its first `CAP` centimetres."""
    edge = arm.edge(stations, sign, radii)
    # In the crook of the elbow the edge runs backwards in a loop: gather the loop into one crease.
    backwards = np.flatnonzero((np.diff(edge, axis=0) * np.diff(arm.centre(stations), axis=0)).sum(1) < 0)
    backwards = backwards[np.abs(stations[backwards] - ELBOW) < CROOK]
    if len(backwards):
        crook = np.flatnonzero(np.abs(stations - ELBOW) < CROOK)
        before, after = crook[crook <= backwards[0]], crook[crook > backwards[-1]]
        gaps = length(edge[before][:, None] - edge[after])
        if gaps.size and gaps.min() < 0.4 * radii.mean():
            first, last = np.unravel_index(gaps.argmin(), gaps.shape)
            edge[before[first] : after[last]] = np.linspace(
                edge[before[first]], edge[after[last]], after[last] - before[first]
            )
    return edge + (root - edge[0]) * (np.clip(1 - (stations - stations[0]) / CAP, 0, 1) ** 3)[:, None]


def _marks(side: str, stations: Array) -> Marks:
    """A short sleeve has no elbow."""
    elbow = (ELBOW - stations[0]) / np.ptp(stations)
    rows = {"arm": 0.5} if stations[-1] < ELBOW + 4 else {"arm": 0.55 * elbow, "elbow": elbow}
    marks = {f"{side}_shoulder": (0, 0.0), f"{side}_armpit": (1, 0.0)}
    for rail, edge in enumerate(("outer", "inner")):
        marks |= {f"{side}_{name}_{edge}": (rail, row) for name, row in (rows | {"cuff": 1.0}).items()}
    return marks


def _shade(
    column: Array, station: Array, end: float, bend: float, gathered: float, light: float, sign: int
) -> Array:
    """Round, with creases in the crook of the elbow and where a long sleeve stacks above its cuff."""
    inward = -sign * column
    rings = folds(station / 6.5 + 0.45 * inward, 1.5 * column, 3)
    crook = near(station, ELBOW, 12) * (0.09 + 0.12 * (1 - bend)) * ramp(inward, -1.6, 0.6)
    stack = 0.07 * near(station, WRIST - 7, 9) + 0.24 * gathered * near(station, end - 7, 18)
    underarm = 0.13 * ramp(inward, 0, 1) * near(station, 18, 12)
    turning = np.where(inward > 0, mix(0.4, 1, ramp(station, 5, 17)), 1)
    return roundness(column.clip(-1, 1) * turning, light, 0.22) * (
        1 + rings * (np.minimum(crook, 0.2) + stack) - underarm
    )
