"""Moves control points (section 3.4). The fabric follows smoothly, and never tears or folds over."""

from dataclasses import replace

import numpy as np

from pipeline.body.outline import Body
from pipeline.core.arrays import Array
from pipeline.core.geometry import distance, length, sampled, thin_plate
from pipeline.outfit.coverage import bares
from pipeline.outfit.drape import Drape, Sheet
from pipeline.outfit.shortening import Fault, Moves, shorten
from pipeline.paint.raster import signed_areas
from pipeline.points import Points, facing_name

GIVE_WAY = (0.5, 1.0, 1.8)
"""A point is carried along if a moved one passes within this share of its travel. Tried in turn."""
TOUCHING = 1.5
"""Centimetres. Two points this near act as one."""
MOST_SQUEEZE = 0.08
"""No patch of fabric is squeezed below this share of its area."""
BACK_OFF, LEAST_SHARE = 0.8, 0.02


def edited(drape: Drape, offsets: Moves, body: Body) -> Drape:
    """The drape with its pending moves made, and as much of `offsets`, in shoulder widths, as can be."""
    styled, pending = _as_far_as_it_goes(drape, drape.pending, body.cm)
    tried: dict[tuple[object, ...], Drape | None] = {(): styled}

    def following(moves: Moves) -> Drape | None:
        key = tuple((name, offset) for name, offset in moves.items() if any(offset))
        if key not in tried:
            own = {name: pending.get(name, 0) + np.array(offset) * body.unit for name, offset in key}
            tried[key] = _followed(drape, pending | own, body.cm)
        return tried[key]

    def fault_of(moves: Moves) -> Fault | None:
        after = following(moves)
        if after is None:
            return Fault.FOLDS
        if after is not styled and bares(drape.category, styled.points, after.points, body):
            return Fault.BARES
        return None

    asked = {name: offset for name, offset in offsets.items() if name in drape.points}
    shortened = shorten(asked, fault_of)
    made = following(asked | {name: short.offset for name, short in shortened.items()})
    return replace(made or styled, pending={}, unedited=drape, shortened=shortened)


def moved(drape: Drape, moves: Points, cm: float) -> Drape:
    """Move points by pixels, or as far that way as the fabric can go. `cm` is the body's scale."""
    return _as_far_as_it_goes(drape, moves, cm)[0]


def _as_far_as_it_goes(drape: Drape, moves: Points, cm: float) -> tuple[Drape, Points]:
    """For moves that belong together, and so are shortened alike. Also returns those made."""
    share = 1.0
    while share > LEAST_SHARE:
        made = {name: share * move for name, move in moves.items()}
        if followed := _followed(drape, made, cm):
            return followed, made
        share *= BACK_OFF
    return drape, {}


def _followed(drape: Drape, moves: Points, cm: float) -> Drape | None:
    """The drape with points moved by pixels, or None if the fabric would fold."""
    moves = {name: move for name, move in moves.items() if name in drape.points and move.any()}
    if not moves:
        return drape
    return next(filter(None, (_attempt(drape, moves, give_way, cm) for give_way in GIVE_WAY)), None)


def _attempt(drape: Drape, moves: Points, give_way: float, cm: float) -> Drape | None:
    """None if the fabric would fold. What one sheet has settled binds the next, so seams stay shut."""
    settled = dict(moves)
    sheets: dict[str, Sheet] = {}
    holds: dict[str, Array] = {}
    for name, whole in drape.sheets.items():
        sheet = replace(
            whole, pins={pin: at for pin, at in whole.pins.items() if pin in moves or pin not in whole.slack}
        )
        pulled = {pin: settled[pin] for pin in sheet.pins if pin in settled and settled[pin].any()}
        free = [
            pin
            for pin in sheet.pins
            if pin not in settled
            and any(
                _in_the_way(drape.points[pin], drape.points[other], move, give_way, cm)
                for other, move in pulled.items()
            )
        ]
        for pin, move in pulled.items():  # A sleeve or leg that is pushed right across goes over whole.
            if pin.endswith(("outer", "inner")) and facing_name(pin) in free and drape.category != "skirt":
                settled[facing_name(pin)] = move
        free = [pin for pin in free if pin not in settled]
        settled |= {pin: np.zeros(2) for pin in sheet.pins if pin not in settled and pin not in free}
        held = np.array([(drape.points[pin], settled[pin]) for pin in sheet.pins if pin in settled])
        if sheet.seam is not None:
            seam, body = sheet.target[sheet.seam], name.replace("sleeve", "front")
            sewn = np.stack([seam, _flow(holds.get(body, holds.get("torso", held)), seam)], axis=1)
            held = np.vstack([held, sewn[length(seam[:, None] - held[:, 0]).min(1) > TOUCHING * cm]])
        holds[name], flow = held, _flow(held, sheet.target)
        if pulled and not name.endswith("inside") and _folds(sheet, flow):
            return None
        settled |= {pin: _flow(held, drape.points[pin]) for pin in free}
        sheets[name] = replace(whole, target=sheet.target + flow) if flow.any() else whole
    return replace(
        drape,
        sheets=sheets,
        points={name: point + settled.get(name, 0) for name, point in drape.points.items()},
    )


def _flow(held: Array, places: Array) -> Array:
    """How far places on the canvas move, given `(N, 2, 2)` other places, each with its own move."""
    return thin_plate(held[:, 0], held[:, 1], places) if held[:, 1].any() else np.zeros_like(places)


def _in_the_way(point: Array, start: Array, move: Array, give_way: float, cm: float) -> bool:
    passed = np.clip((point - start) @ move / (move @ move), 0, 1.2)
    return distance(point, start + passed * move) < max(TOUCHING * cm, give_way * float(length(move)))


def _folds(sheet: Sheet, flow: Array) -> bool:
    triangles = sheet.triangles[::7]
    before, after = (signed_areas(places[triangles]) for places in (sheet.target, sheet.target + flow))
    first = triangles[:, 0]
    opaque = sampled(sheet.panel.texture[..., 3], sheet.source[first] - sheet.panel.corner) > 127
    sound = opaque & (sheet.keep[first] > 0) & (before > 0.3 * np.median(before))
    return bool((after[sound] / before[sound] < MOST_SQUEEZE).any())
