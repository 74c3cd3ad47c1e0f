"""Finds the control points on draped cloth, and how far it stands out."""

from typing import NamedTuple

import numpy as np

from pipeline.body.outline import LEVELS, Body
from pipeline.cloth.pattern import Marks, Pin, Rim
from pipeline.cloth.surface import Surface
from pipeline.core.arrays import Array, Mask, Places
from pipeline.core.geometry import across, direction, length
from pipeline.points import SIDES, Points


class Seen(NamedTuple):
    """A surface's grids on the canvas."""

    surface: Surface
    target: Places
    keep: Array
    opaque: Mask


def locate_marks(
    marks: Marks, seen: dict[str, list[Seen]], fineness: int
) -> tuple[Points, dict[str, Points]]:
    """Each point on the canvas; and for each sheet, its own in the garment's picture."""
    placed: Points = {}
    pins: dict[str, Points] = {name: {} for name in seen}
    for name, mark in marks.items():
        views = seen[mark.sheets[0]]
        if isinstance(mark, Pin):
            placed[name], source = _pinned(mark, [view for sheet in mark.sheets for view in seen[sheet]])
        else:
            placed[name], source = _on_rim(mark, views, fineness)
        for sheet in mark.sheets:
            pins[sheet][name] = source
    return placed, pins


def reach_of(seen: dict[str, list[Seen]], body: Body) -> dict[str, Array]:
    """Pixels from the spine to each side, at each level."""
    views = [view for name, own in seen.items() if not name.endswith("sleeve") for view in own]
    level, sideways = body.trunk.locate(
        np.vstack([view.target[::3, ::8][view.opaque[::3, ::8]] for view in views])
    )
    widths = {side: np.zeros(len(LEVELS)) for side in SIDES}
    for side, sign in SIDES.items():
        np.maximum.at(
            widths[side], np.searchsorted(LEVELS, level - 1).clip(max=len(LEVELS) - 1), sign * sideways
        )
    return widths


def _pinned(pin: Pin, views: list[Seen]) -> tuple[Array, Array]:
    fronts = [view for view in views if view.surface.piece.front and view.surface.piece.part == "trunk"]
    halves = []
    for sheet in {view.surface.piece.sheet: None for view in fronts}:
        own = [view for view in fronts if view.surface.piece.sheet == sheet]
        source = np.vstack([view.surface.source[::2].reshape(-1, 2) for view in own])
        halves.append(
            np.vstack([view.target[::2].reshape(-1, 2) for view in own])[length(source - pin.source).argmin()]
        )
    return np.mean(halves, axis=0, dtype=float), pin.source


def _on_rim(rim: Rim, views: list[Seen], fineness: int) -> tuple[Array, Array]:
    rows = max(len(view.target) for view in views)
    views = [view for view in views if len(view.target) == rows and (rim.sign or view.surface.piece.front)]
    target, opaque = np.hstack([view.target for view in views]), np.hstack([view.opaque for view in views])
    source, columns = np.hstack([view.surface.source for view in views]), np.arange(target.shape[1])
    at = (
        rows - 1 - opaque[::-1].argmax(0)
        if rim.row is None
        else np.full_like(columns, round(rim.row * fineness))
    )
    if rim.sign:
        row = int(np.median(at))
        heading = target[min(row + fineness, rows - 1)].mean(0) - target[max(row - 2 * fineness, 0)].mean(0)
        upright = views[0].surface.piece.part == "trunk"
        column = (
            rim.sign * target[at, columns] @ ((1, 0) if upright else across(direction(heading)))
        ).argmax()
    else:
        rest = np.hstack([view.surface.piece.rest[0, :, 0] for view in views[:1]])
        column = np.abs(rest).argmin() * fineness
    return target[at[column], column].astype(float), source[at[column], column].astype(float)
