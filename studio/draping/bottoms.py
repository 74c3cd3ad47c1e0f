"""The patterns of trousers and skirts."""

import numpy as np
from pipeline.outfit.strip import ribbon
from pipeline.outfit.trousers import FULL_LENGTH

from pipeline.geometry import arc_lengths, distance, smoothed
from pipeline.perception.body import CROTCH, HIP, KNEE
from pipeline.perception.rails import KNOTS, SEAT_ROWS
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
from studio.figures.mesh import Array, X, ramp

BAND_HOLD = (1.0, 0.3, 0.02)
"""Of the first rows."""
SHORTEST_LEG, MOST_SLACK = 0.07, 0.075
FORK_SHARES = {FRONT: 0.6, BACK: 1.4}
"""How the fabric that passes between the legs is shared."""


def trousers(wearing: Wearing, form: Form, rng: np.random.Generator) -> Pattern:
    garment, crotch = wearing.garment, form.crotch + rng.uniform(0.012, 0.03)
    rails = {side: garment.panels[f"{side}_leg"].rails for side in SIDES}
    inseam = max(arc_lengths(pair[1, SEAT_ROWS:])[-1] for pair in rails.values()) / garment.cm
    full = CROTCH + 3 + inseam > FULL_LENGTH
    inseam = form.ankle - crotch + rng.uniform(0, 0.07) if full else max(inseam * form.cm, SHORTEST_LEG)
    fork, count = cells(crotch - wearing.waist), cells(inseam)
    knots, at = [0, fork, fork + count], np.arange(fork + count + 1)
    rows = np.interp(at, knots, [0, KNOTS[SEAT_ROWS], 1])
    depths = np.interp(at, knots, [wearing.waist, crotch, min(crotch + inseam, form.ankle - 0.015)])
    down = np.interp(at, knots, np.cumsum([0, crotch - wearing.waist + 0.012, inseam]))
    own = np.interp(rows, KNOTS, smoothed(np.mean([flat_widths(pair) for pair in rails.values()], axis=0), 1))
    seat, legs = _trouser_widths(wearing, form, own, depths, fork, rng)
    columns = np.linspace(-1, 1, cells(legs[fork]) + 1)
    flats = {side: ribbon(pair, rows, -columns) for side, pair in rails.items()}
    found = Pattern(marks=_trouser_marks(flats["left"], depths, fork, form))
    for back, share in FORK_SHARES.items():
        gusset = max(legs[fork] - seat[fork], 0.035)
        widths = np.where(at < fork, seat + share * gusset * (at / fork) ** 6, legs)
        widths[fork:] += (seat[fork] + share * gusset - legs[fork]) * ramp(
            depths[fork:], crotch + 0.2, crotch
        )
        outer = np.where(at < fork, seat, seat[fork] + (widths - widths[fork]) / 2)
        pattern = grid(outer[:, None] + widths[:, None] * (columns - 1) / 2, down[:, None])
        darted = np.where(at[:, None] <= fork, ramp(columns, -1, 0.3), 1)
        start, zones = _leg_start(wearing, form, depths, columns, fork, back), Zone.TRUNK | Zone.LEFT_LEG
        left = Sheet(
            "left_leg", flats["left"], pattern, start, zones, wearing.gap, hold=_band(len(at)), darted=darted
        )
        found.sheets["left_leg", back] = left
        found.sheets["right_leg", back] = left.mirrored(
            "right_leg", flats["right"], Zone.TRUNK | Zone.RIGHT_LEG
        )
        found.seams.append(
            ((("left_leg", back), (slice(fork + 1), 0)), (("right_leg", back), (slice(fork + 1), 0)))
        )
    for side in SIDES:
        found.seams.extend([closing(f"{side}_leg", -1), closing(f"{side}_leg", 0, slice(fork, None))])
    return found


def _band(rows: int) -> Array:
    return np.pad(BAND_HOLD, (0, rows - len(BAND_HOLD)))[:, None, None]


def _trouser_widths(
    wearing: Wearing, form: Form, own: Array, depths: Array, fork: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """For each row, the width of one sheet if it were of the seat, and if it were of a leg."""
    room, ease = 2 * np.pi * wearing.gap, rng.uniform(0.98, 1.08)
    seat = (form.trunk.girth(np.minimum(depths, form.crotch - 0.03)) + room) / 4
    seat *= 1 + (ease - 1) * ramp(depths, wearing.waist, wearing.waist + 0.12)
    close = (form.leg.girth(np.clip(depths, form.crotch + 0.03, form.ankle - 0.25)) + room) / 2
    close *= 1 - 0.2 * ramp(depths, form.ankle - 0.25, form.ankle)
    scale = rng.uniform(0.92, 1.12) * seat[fork] / own[round(0.75 * fork)]
    return seat, smoothed(np.clip(own * scale, close, close + MOST_SLACK), 2)


def _leg_start(wearing: Wearing, form: Form, depths: Array, columns: Array, fork: int, back: bool) -> Array:
    seat = form.trunk.place(depths[:, None], (columns + 1) / 2, back, wearing.gap)
    leg = form.leg.place(depths[:, None], columns, back, wearing.gap)
    start = seat + (leg - seat) * ramp(depths, form.crotch - 0.03, depths[fork])[:, None, None]
    start[..., 0] = np.maximum(start[..., 0], 0.002)
    start[: fork + 1, 0] *= 1 - X
    return start


def _trouser_marks(flat: Array, depths: Array, fork: int, form: Form) -> dict[str, Pin | Rim]:
    knee = int(np.abs(depths - min(KNEE * form.cm, (depths[fork] + depths[-1]) / 2)).argmin())
    front = ("left_leg", FRONT)
    marks: dict[str, Pin | Rim] = {
        "waist_centre": Pin(front, flat[0, 0]),
        "crotch": Pin(front, flat[fork - 1, 0]),
    }
    for side, sign in SIDES.items():
        name = f"{side}_leg"
        marks |= {f"{side}_waist": Rim(name, 0, sign), f"{side}_hip": Rim(name, round(0.6 * fork), sign)}
        for edge, way in (("outer", sign), ("inner", -sign)):
            marks[f"{side}_knee_{edge}"] = Rim(name, knee, way)
            marks[f"{side}_leg_{edge}"] = Rim(name, len(depths) - 1, way)
    return marks


def skirt(wearing: Wearing, form: Form, rng: np.random.Generator) -> Pattern:
    garment = wearing.garment
    right, centre, left = rails = garment.panels["skirt"].rails
    length = (
        np.mean([arc_lengths(rail)[-1] for rail in rails]) / garment.cm * form.cm * rng.uniform(0.95, 1.02)
    )
    length = np.clip(length, form.crotch + 0.09 - wearing.waist, form.ankle - 0.04 - wearing.waist)
    rows = np.linspace(0, 1, cells(length) + 1)
    depths = wearing.waist + length * rows
    close = (form.trunk.girth(np.minimum(depths, form.crotch - 0.02)) + 2 * np.pi * wearing.gap) / 4
    own = np.interp(rows, KNOTS, smoothed(np.linalg.norm(left - right, axis=1), 1))
    loose = close[0] * own / distance(left[0], right[0]) * (1 + rng.uniform(0, 0.2) * ramp(rows, 0, 0.4))
    widths = smoothed(np.maximum(loose, 1.01 * close), 1.5)
    columns = np.linspace(-1, 1, 2 * cells(0.8 * widths.max()) + 1)
    pattern = grid(widths[:, None] * columns, length * rows[:, None])
    flat, zones = ribbon(rails, rows, columns), Zone.TRUNK | Zone.LEFT_LEG | Zone.RIGHT_LEG
    sheets = {}
    for back in (FRONT, BACK):
        start = form.trunk.place(depths[:, None], columns, back, wearing.gap)
        sheets["skirt", back] = Sheet(
            "skirt", flat, pattern, start, zones, wearing.gap, hold=_band(len(rows)), darted=1
        )
    hip = np.clip((HIP * form.cm - wearing.waist) / length, 0.15, 0.5)
    shares = {"waist": 0, "hip": hip, "knee_outer": (1 + hip) / 2, "leg_outer": 1}
    marks: dict[str, Pin | Rim] = {
        f"{side}_{name}": Rim("skirt", round(share * (len(rows) - 1)), sign)
        for side, sign in SIDES.items()
        for name, share in shares.items()
    }
    marks |= {
        "waist_centre": Pin(("skirt", FRONT), centre[0]),
        "skirt_centre": Pin(("skirt", FRONT), centre[-1]),
    }
    return Pattern(sheets, [closing("skirt", column) for column in (0, -1)], marks)
