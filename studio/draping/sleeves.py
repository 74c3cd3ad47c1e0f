"""The pattern of a pair of sleeves, sewn into a bodice's armholes."""

from dataclasses import replace

import numpy as np
from pipeline.outfit.sleeves import has_long_sleeves
from pipeline.outfit.strip import ribbon

from pipeline.geometry import arc_lengths, mix, smoothed
from pipeline.perception.rails import KNOTS
from pipeline.points import SIDES
from studio.draping.form import Form, Zone
from studio.draping.sheets import (
    BACK,
    FRONT,
    Pattern,
    Pin,
    Rim,
    Sheet,
    Wearing,
    cells,
    closing,
    flat_widths,
    grid,
)
from studio.figures.mesh import Array, ramp

OVER_SHOULDER = 0.035
"""What the outer edge gains on the arm's length by passing over the shoulder."""
SHORTEST_UNDERARM, MOST_SLACK = 0.03, 0.06
SNUG_CUFF, CUFF_HOLD = 0.03, 0.004
"""A cuff with less slack than this stays on the wrist, and the sleeve stacks above it."""


def sleeves(wearing: Wearing, form: Form, body: Pattern, armpit: int, rng: np.random.Generator) -> Pattern:
    """`armpit` is the bodice's row at the bottom of the armhole."""
    garment, arm, torso = wearing.garment, form.arm, body.sheets["torso", FRONT]
    rails = {side: garment.panels[f"{side}_sleeve"].rails for side in SIDES}
    first, wrist = arm.station(torso.start[0, -1]), arm.stations[-1]
    length = max(0.08, np.mean([arc_lengths(pair[0])[-1] for pair in rails.values()]) / garment.cm * form.cm)
    if long := has_long_sleeves(garment):
        length = wrist - first + OVER_SHOULDER + rng.uniform(0, 0.05)
    rows, columns = np.linspace(0, 1, cells(length, 5) + 1), np.linspace(-1, 1, armpit + 1)
    last = min(first + length - OVER_SHOULDER, wrist)
    roots = mix(min(arm.station(torso.start[armpit, -1]), last - 0.01), first, (columns + 1) / 2)
    stations = mix(roots, last, rows[:, None])
    close = arm.girth(stations.mean(1)) / 2 + np.pi * wearing.gap
    own = np.interp(rows, KNOTS, smoothed(np.mean([flat_widths(pair) for pair in rails.values()], axis=0), 2))
    widths = np.clip(own / garment.cm * form.cm * rng.uniform(1.05, 1.3), close, close + MOST_SLACK)
    armhole = float(np.linalg.norm(torso.pattern[0, -1] - torso.pattern[armpit, -1]))
    pattern = _pattern(smoothed(widths, 1.5), length, armhole, columns)
    hold = CUFF_HOLD * (rows == 1)[:, None, None] * (long and widths[-1] - close[-1] < SNUG_CUFF)
    flats = {side: ribbon(pair, rows, -columns) for side, pair in rails.items()}
    found = Pattern()
    for back in (FRONT, BACK):
        start = arm.place(stations, columns, back, wearing.gap + 0.002)
        root = body.sheets["torso", back].start[armpit::-1, -1]
        start += (root - start[0]) * ramp(rows, min(1, 0.1 / length), 0)[:, None, None]
        left = Sheet("left_sleeve", flats["left"], pattern, start, Zone.LEFT_ARM, wearing.gap, hold=hold)
        found.sheets["left_sleeve", back] = left
        found.sheets["right_sleeve", back] = left.mirrored("right_sleeve", flats["right"], Zone.RIGHT_ARM)
        for side, column in (("left", -1), ("right", 0)):
            seam = (("torso", back), (slice(armpit, None, -1), column))
            found.seams.append((((f"{side}_sleeve", back), (0, slice(None))), seam))
    found.seams.extend(closing(f"{side}_sleeve", column) for side in SIDES for column in (0, -1))
    return replace(found, marks=_marks(stations.mean(1), arm.station(form.pose.joint("lowerarm01.L"))))


def _pattern(widths: Array, length: float, armhole: float, columns: Array) -> Array:
    """A straight sleeve whose slanting first row is as long as the armhole."""
    cap = min(np.sqrt(armhole**2 - min(widths[1], 0.9 * armhole) ** 2), length - SHORTEST_UNDERARM)
    rows = np.linspace(0, 1, len(widths))
    widths = widths + (np.sqrt(armhole**2 - cap**2) - widths[0]) * ramp(rows * length, 0.2, 0)
    return grid(widths[:, None] * columns / 2, mix(cap * (1 - columns) / 2, length, rows[:, None]))


def _marks(stations: Array, elbow: float) -> dict[str, Pin | Rim]:
    """A short sleeve has no elbow."""
    last, bend = len(stations) - 1, int(np.abs(stations - elbow).argmin())
    rows = {"arm": last // 2} if stations[-1] < elbow + 0.04 else {"arm": round(0.55 * bend), "elbow": bend}
    return {
        f"{side}_{name}_{edge}": Rim(f"{side}_sleeve", row, sign * way)
        for side, sign in SIDES.items()
        for name, row in (rows | {"cuff": last}).items()
        for edge, way in (("outer", 1), ("inner", -1))
    }
