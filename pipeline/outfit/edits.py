"""Moves control points (section 3.4). The fabric follows smoothly, and never folds over."""

from dataclasses import replace

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import distance, length, sampled, thin_plate
from pipeline.outfit.drape import CELL, Drape, Sheet
from pipeline.outfit.warper import cell_areas
from pipeline.points import Points

GIVE_WAY = 0.5
"""A point stops holding the fabric if a moved one passes within this share of its travel."""
TOUCHING = 1.5
"""Centimetres. Two points this near act as one."""
MOST_SQUEEZE = 0.12
"""No patch of fabric is squeezed below this share of its area."""
BACK_OFF = 0.85


def moved(drape: Drape, moves: Points, cm: float) -> Drape:
    """Move points by pixels, or as far that way as the fabric can go. `cm` is the body's scale."""
    moves = {name: move for name, move in moves.items() if name in drape.points and move.any()}
    if not moves:
        return drape
    flows = {name: _flow(sheet, drape.points, moves, cm) for name, sheet in drape.sheets.items()}
    shown = [name for name, flow in flows.items() if name != "lining" and flow.any()]
    share = 1.0
    while share > 0.02 and any(_folds(drape.sheets[name], share * flows[name]) for name in shown):
        share *= BACK_OFF
    sheets = {
        name: replace(sheet, target=sheet.target + share * flows[name])
        for name, sheet in drape.sheets.items()
    }
    points = {name: drape.points[name] + share * move for name, move in moves.items()}
    return replace(drape, sheets=sheets, points=drape.points | points)


def _flow(sheet: Sheet, points: Points, moves: Points, cm: float) -> Array:
    """How far each place on a sheet moves: spread over the flat fabric, so a bent sleeve is no different."""
    edited = [name for name in sheet.pins if name in moves]
    if not edited:
        return np.zeros_like(sheet.target)
    held = [
        name
        for name in sheet.pins
        if name not in moves
        and not any(_in_the_way(points[name], points[other], moves[other], cm) for other in edited)
    ]
    travel = np.array([moves[name] for name in edited] + [(0, 0)] * len(held))
    if len(travel) < 3:
        return np.broadcast_to(travel.mean(0), sheet.target.shape)
    return thin_plate(np.array([sheet.pins[name] for name in edited + held]), travel, sheet.source)


def _in_the_way(point: Array, start: Array, move: Array, cm: float) -> bool:
    passed = np.clip((point - start) @ move / (move @ move), 0, 1.2)
    return distance(point, start + passed * move) < max(TOUCHING * cm, GIVE_WAY * float(length(move)))


def _folds(sheet: Sheet, flow: Array) -> bool:
    before, after = (cell_areas(grid[::CELL, ::CELL]) for grid in (sheet.target, sheet.target + flow))
    middles = np.s_[CELL // 2 : -1 : CELL, CELL // 2 : -1 : CELL]
    opaque = sampled(sheet.panel.texture[..., 3], sheet.source[middles] - sheet.panel.corner) > 127
    usual = np.median(before)
    sound = opaque & (sheet.keep[middles] > 0) & (before * usual > 0.3 * usual**2)
    return bool((after[sound] / before[sound] < MOST_SQUEEZE).any())
