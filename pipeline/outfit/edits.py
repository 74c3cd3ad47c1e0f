"""Moves control points (section 3.4). The fabric follows smoothly, and never folds over."""

from dataclasses import replace

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import distance, length, sampled, thin_plate
from pipeline.outfit.drape import CELL, Drape, Sheet
from pipeline.outfit.warper import cell_areas
from pipeline.perception.garment import Garment
from pipeline.points import Points

GIVE_WAY = 1.6
"""A point that was not moved stops holding the fabric within this many times a moved point's travel."""
TOUCHING = 1.5
"""Centimetres. Two points this near act as one."""
MOST_SQUEEZE = 0.12
"""No patch of fabric is squeezed below this share of its area."""
BACK_OFF = 0.85


def moved(drape: Drape, garment: Garment, moves: Points, cm: float) -> Drape:
    """Move points by pixels, or as far that way as the fabric can go. `cm` is the body's scale."""
    moves = {name: move for name, move in moves.items() if name in drape.points and move.any()}
    if not moves:
        return drape
    flows = {name: _flow(sheet, moves, garment.cm, garment.cm / cm) for name, sheet in drape.sheets.items()}
    share = 1.0
    while share > 0.02 and any(
        _folds(drape.sheets[name], share * flow)
        for name, flow in flows.items()
        if name != "lining" and flow.any()
    ):
        share *= BACK_OFF
    sheets = {
        name: replace(sheet, target=sheet.target + share * flows[name])
        for name, sheet in drape.sheets.items()
    }
    return replace(
        drape,
        sheets=sheets,
        points=drape.points | {name: drape.points[name] + share * move for name, move in moves.items()},
    )


def _flow(sheet: Sheet, moves: Points, cm: float, to_source: float) -> Array:
    """How far each place on a sheet moves. It is spread over the flat fabric, so a bent sleeve is no different."""
    edited = [name for name in sheet.pins if name in moves]
    if not edited:
        return np.zeros_like(sheet.target)
    reach = {name: max(TOUCHING * cm, GIVE_WAY * to_source * float(length(moves[name]))) for name in edited}
    held = [
        name for name, place in sheet.pins.items()
        if name not in moves and all(distance(place, sheet.pins[other]) > reach[other] for other in edited)
    ]  # fmt: skip
    places = np.array([sheet.pins[name] for name in edited + held])
    travel = np.array([moves[name] for name in edited] + [(0, 0)] * len(held))
    if len(places) < 3:
        return np.broadcast_to(travel.mean(0), sheet.target.shape)
    return thin_plate(places, travel, sheet.source)


def _folds(sheet: Sheet, flow: Array) -> bool:
    before, after = (cell_areas(grid[::CELL, ::CELL]) for grid in (sheet.target, sheet.target + flow))
    middles = np.s_[CELL // 2 : -1 : CELL, CELL // 2 : -1 : CELL]
    shown = (sampled(sheet.panel.texture[..., 3], sheet.source[middles] - sheet.panel.corner) > 127) & (
        sheet.keep[middles] > 0
    )
    usual = np.median(before)
    sound = shown & (before * usual > 0.3 * usual**2)
    return bool((after[sound] / before[sound] < MOST_SQUEEZE).any())
