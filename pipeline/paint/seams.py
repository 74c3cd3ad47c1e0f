"""The seams of the top of a skirt or trousers, drawn where a hem hid them."""

import numpy as np

from pipeline.body.outline import CROTCH, Body
from pipeline.core.arrays import Array
from pipeline.core.geometry import Box, curve
from pipeline.paint.complexion import Stroke, relief
from pipeline.points import SIDES

WAISTBAND, LOOP, FLY, POCKET = 3.5, 1.1, 3.2, 8.0
"""Centimetres: the band's depth, a belt loop's and the fly's width, and a pocket's depth."""
GROOVE, RIDGE = (0.35, -0.17), (0.35, 0.1)
"""Each seam is a dark line beside a light one: their widths in centimetres, and changes of brightness."""


def waist_seams(body: Body, waist: float, trousers: bool, box: Box) -> Array:
    """A factor on brightness over `box`."""

    def seam(levels: list[float], shares: list[float]) -> list[Stroke]:
        """Through places that are so far below the waist, and so far from the centre to the left side."""
        level, share = waist + np.array(levels), np.array(shares)
        reach = np.where(share > 0, *(body.trunk.width(side, level) for side in SIDES))
        line = curve(body.trunk.place(level, share * reach + body.turn * (1 - share**2))) - box.corner
        return [(line, *GROOVE), (line + 0.35 * body.cm, *RIDGE)]

    strokes = seam([WAISTBAND - 1.2, WAISTBAND, WAISTBAND - 1.2], [-1, 0, 1])
    if trousers:
        rise, share = CROTCH - waist, body.cm / float(body.trunk.width("left", waist))
        strokes += seam([0, rise / 2, rise], [0, 0, 0])
        strokes += seam([WAISTBAND, 0.55 * rise, 0.7 * rise], [FLY * share, FLY * share, 0])
        for sign in SIDES.values():
            strokes += seam([WAISTBAND, POCKET, POCKET + 1.5], [0.55 * sign, 0.7 * sign, sign])
            for edge in (0.45 * sign, 0.45 * sign + LOOP * share):
                strokes += seam([0, WAISTBAND / 2, WAISTBAND + 0.5], [edge] * 3)
    return relief(strokes, box.size, body.cm)
