"""A sleeve, leg or skirt is a strip: fabric between rails in the photo, laid between rails on the body."""

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import along, direction, mix, ramp
from pipeline.outfit.drape import SOLID, Sheet
from pipeline.perception.panels import Panel
from pipeline.points import Points

Marks = dict[str, tuple[int, float]]
"""For each control point, its rail and its share of the way down."""


def strip(
    panel: Panel, rails: Array, rows: Array, columns: Array, seen: Array, marks: Marks, sag: float = 0.0
) -> tuple[Sheet, Points]:
    """An unshaded sheet whose `columns` are `seen` at other places across, and its points on the canvas."""
    pins, points = (
        {
            name: along(lines[rail], row, np.linspace(0, 1, lines.shape[1]))
            for name, (rail, row) in marks.items()
        }
        for lines in (panel.rails, rails)
    )
    plain = np.ones((len(rows), len(columns)))
    return Sheet(
        panel, ribbon(panel.rails, rows, columns), ribbon(rails, rows, seen, sag), plain, SOLID * plain, pins
    ), points


def ribbon(rails: Array, rows: Array, columns: Array, sag: float = 0.0) -> Array:
    """A grid over two or three rails. `rows` are shares of their points; `columns` run from -1 to 1 across.

    Between two rails, the rows bow onwards by up to `sag` pixels at the far end, like rings round a tube.
    """
    lines = [along(rail, rows, np.linspace(0, 1, len(rail))) for rail in rails]
    middle, u = (lines[0] + lines[-1]) / 2, columns[..., None]
    if len(rails) == 3:
        bow = lines[1] - middle
    else:
        bow = direction(np.gradient(middle, axis=0)) * sag * ramp(rows, 0, 0.7)[:, None]
    return mix(lines[0][:, None], lines[-1][:, None], (u + 1) / 2) + bow[:, None] * (1 - u**2)
