"""Drapes a sleeve as a strip from the armhole down the arm, round any bend of the elbow."""

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import along, arc_lengths, direction, distance, mix, ramp, smoothed
from pipeline.outfit.drape import (
    CELL,
    Fitting,
    Sheet,
    Wear,
    ribbon,
    steps,
    worn_widths,
    wrapped,
)
from pipeline.outfit.shading import folds, near, roundness
from pipeline.perception.body import ELBOW, SHOULDER_TIP, WRIST, Limb
from pipeline.perception.garment import Garment
from pipeline.perception.rails import KNOTS
from pipeline.points import SIDES, Points

LONG = 46.0
"""A sleeve that reaches this station was made to reach the wrist."""
PUSHED_TO = ELBOW + 8
MOST_SLACK = 3.2
SHARP_BEND = 0.5
"""The cosine of a bend past which the forearm overlaps the upper arm."""
CELLS = 36
RING_SAG = 0.7


def drape_sleeve(
    garment: Garment, side: str, seam: Points, fitting: Fitting, wear: Wear, light: float
) -> tuple[Sheet, Points]:
    """`seam` holds the torso's shoulder and armpit, where the sleeve starts."""
    body, panel, sign = fitting.body, garment.panels[f"{side}_sleeve"], SIDES[side]
    arm, roots = body.arms[side], [seam[f"{side}_shoulder"], seam[f"{side}_armpit"]]
    down = direction(arm.centre(ELBOW - 4) - arm.centre(0.0))
    pitch = max(distance(arm.centre(20.0), arm.centre(0.0)) / 20, 0.5 * body.cm)
    starts = [float(np.clip((root - arm.centre(0.0)) @ down / pitch, -4, 19)) for root in roots]
    full = _reach(garment, starts[0])
    end = float(mix(full, min(full, PUSHED_TO), wear.pushed))
    shares = np.linspace(0, 1, 64)
    stations = [mix(starts[0], end, shares), mix(starts[1], max(end, starts[1] + 1.5), shares)]
    gathered = wear.pushed * (full > PUSHED_TO + 4)
    rails = np.array([
        _rail(arm, edge * sign, at, _radii(garment, side, at, shares, fitting, gathered), root, reach)
        for edge, at, root, reach in zip((1, -1), stations, roots, (11, 12), strict=True)
    ])  # fmt: skip
    rows, columns = steps(0, 1.14, CELLS), steps(-1.25, 1.25, 5)
    seen = wrapped(columns, garment.flat)
    station = np.interp(rows, shares, (stations[0] + stations[1]) / 2)[:, None]
    bend = float(down @ direction(arm.centre(WRIST) - arm.centre(ELBOW + 4)))
    shade = (
        _shade(-sign * seen, station, end, bend, gathered, light, sign)
        if garment.flat or gathered
        else 1 + 0 * station * seen
    )
    named = _named_rows(stations[0])
    pins = {
        f"{side}_{name}_{edge}": along(rail, row, KNOTS)
        for name, row in named.items()
        for edge, rail in zip(("outer", "inner"), panel.rails, strict=True)
    }
    points = {
        f"{side}_{name}_{edge}": along(rail, row, shares)
        for name, row in named.items()
        for edge, rail in zip(("outer", "inner"), rails, strict=True)
    }
    pins |= {f"{side}_shoulder": panel.rails[0, 0], f"{side}_armpit": panel.rails[1, 0]}
    joint = int(np.searchsorted(station[::CELL, 0], ELBOW)) if bend < SHARP_BEND and end > ELBOW + 6 else None
    return Sheet(
        panel,
        ribbon(panel.rails, rows, columns),
        ribbon(rails, rows, seen, RING_SAG * body.cm),
        shade,
        np.broadcast_to(rows[:, None] * np.ptp(stations[0]) * body.cm - 1, shade.shape),
        pins,
        joint,
    ), points


def has_long_sleeves(garment: Garment) -> bool:
    return "left_sleeve" in garment.panels and _reach(garment, 0) > PUSHED_TO + 4


def _reach(garment: Garment, start: float) -> float:
    """The station of the cuff, the same for both sleeves. A dropped shoulder adds to the sleeve."""
    points = garment.outline.points
    own = max(arc_lengths(garment.panels[f"{side}_sleeve"].rails[0])[-1] for side in SIDES) / garment.cm
    dropped = max(
        0.0, distance(points["left_shoulder"], points["right_shoulder"]) / 2 / garment.cm - SHOULDER_TIP - 1.5
    )
    reach = max(start, -2) - 1.5 + own + dropped
    return WRIST + 0.5 if reach > LONG else float(max(reach, start + 7))


def _radii(
    garment: Garment, side: str, stations: Array, shares: Array, fitting: Fitting, gathered: float
) -> Array:
    body = fitting.body
    own = np.interp(shares, KNOTS, smoothed(worn_widths(garment.panels[f"{side}_sleeve"].rails, garment), 2))
    close = body.arms[side].radius(np.minimum(stations, WRIST - 1)) + fitting.ease
    slack = np.clip(own * body.cm * max(body.girth, 0.9) - close, 0, MOST_SLACK * body.cm) * ramp(
        stations, 0, 22
    )
    radii = np.maximum(close, smoothed(close + slack, 3))
    ripples = folds(stations / 6.5, 0 * stations, 3) * (
        0.2 * ramp(stations, 14, 28) + 0.35 * gathered * ramp(stations, 10, 25)
    )
    return radii + (ripples + 0.7 * gathered * near(shares, 0.8, 0.25)) * body.cm


def _rail(arm: Limb, sign: float, stations: Array, radii: Array, root: Array, reach: float) -> Array:
    """An edge of the arm, drawn towards the armhole over its first `reach` centimetres."""
    edge = arm.edge(stations, sign, radii)
    return edge + (root - edge[0]) * (np.clip(1 - (stations - stations[0]) / reach, 0, 1) ** 2.5)[:, None]


def _named_rows(stations: Array) -> dict[str, float]:
    """Which share of the sleeve each pair of points stands at. A short sleeve has no elbow."""
    if stations[-1] < ELBOW + 4:
        return {"arm": 0.5, "cuff": 1.0}
    elbow = (ELBOW - stations[0]) / np.ptp(stations)
    return {"arm": 0.55 * elbow, "elbow": elbow, "cuff": 1.0}


def _shade(
    column: Array, station: Array, end: float, bend: float, gathered: float, light: float, sign: int
) -> Array:
    """Round, with creases in the crook of the elbow and where a long sleeve stacks above its cuff."""
    inward = -sign * column
    rings = folds(station / 6.5 + 0.45 * inward, 1.5 * column, 3)
    crook = near(station, ELBOW, 12) * (0.09 + 0.12 * (1 - bend)) * ramp(inward, -1.6, 0.6)
    stack = 0.07 * near(station, WRIST - 7, 9) + 0.24 * gathered * near(station, end - 7, 18)
    underarm = 0.13 * ramp(inward, 0, 1) * near(station, 15, 14)
    return roundness(column, light, 0.22) * (
        1 + rings * (np.minimum(crook, 0.2) + stack) - underarm + 0.04 * near(station, 2, 8)
    )
