"""Stops an edit where the fabric stops.

The pipeline shortens all of a garment's offsets when one would fold it. In an editor that would undo earlier
edits, and leave the sliders saying more than the points show; so only the newest edit gives way.
"""

import numpy as np

from pipeline.geometry import distance
from pipeline.outfit.edits import edited
from pipeline.outfit.styles import combine
from pipeline.points import Category, Points
from pipeline.result import Result
from pipeline.ui.tryon.sliders import Moves, part_way

HALVINGS = 4
NEAR = 0.5
"""Pixels."""


def within_reach(result: Result, category: Category, before: Moves, after: Moves) -> Moves:
    """As much of an edit as the fabric follows. `result` was dressed with `after`."""
    if category not in result.drapes:
        return after
    plan, drape, unit = result.plan, result.drapes[category], result.person.body.unit

    def fitted(offsets: Moves) -> Points:
        return edited(drape.unedited or drape, offsets, result.person.body).points

    def follows(moves: Moves, points: Points | None = None) -> bool:
        offsets = combine(plan.styles[category], moves).offsets
        placed = points or fitted(offsets)
        return all(
            distance(placed[name], rest[name] + unit * np.array(offset)) < NEAR
            for name, offset in offsets.items()
            if name in rest
        )

    rest = fitted({})
    if follows(after, drape.points) or not follows(before):
        return after
    share = 0.0
    for step in (0.5**count for count in range(1, HALVINGS + 1)):
        share += step * follows(part_way(before, after, share + step))
    return part_way(before, after, share)
