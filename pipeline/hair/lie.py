"""Where a cut's hair lies round the face, measured on its matte. Reasons are worked out from this."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Array
from pipeline.hair.choices import Fringe
from pipeline.hair.mesh import FACE_WIDTH, FaceMesh
from pipeline.hair.upright import CELLS, grid, upright_view

SKULL_TOP, SKULL_SIDE = -0.87, 0.55
"""Of a bare head, in face widths from between the ears."""
TEMPLES, JAW, CHIN = (-0.45, -0.15), (0.3, 0.55), 0.7
FOREHEAD = (-0.6, -0.38)
FRINGED, COVERED = 0.5, 0.55
"""Shares of a third of it. The first is more than a low hairline covers."""
THIRDS = (-0.24, 0, 0.24)
"""The middles of the forehead's left, middle and right."""


@dataclass(frozen=True)
class Lie:
    """Centimetres, as seen from the front."""

    height: float
    """Above the skull."""
    width: float
    """Beyond the skull at the temples, on each side."""
    jaw: float
    """The breadth of the hair beside the jaw, on the side that has less."""
    drop: float
    """Below the chin; negative if the hair ends above it."""
    area: float
    """Of all of it, in square centimetres."""
    forehead: tuple[float, float, float]
    """The covered share of its left, middle and right."""

    @property
    def fringe(self) -> Fringe:
        left, middle, right = self.forehead
        if min(self.forehead) > COVERED:
            return "blunt"
        if min(left, right) > FRINGED and middle < min(left, right):
            return "curtain"
        return "swept" if max(self.forehead) > FRINGED else "none"


def measure_lie(matte: Array, mesh: FaceMesh) -> Lie:
    """`matte` is that of the hair which is seen, from 0 to 1."""
    view, (y, x) = upright_view(matte, mesh), grid()
    rows = y[view.sum(1) > 0.12 * CELLS]

    def band(edges: tuple[float, float]) -> Array:
        return view[(y > edges[0]) & (y < edges[1])].mean(0)

    left, middle, right = (round(float(band(FOREHEAD)[np.abs(x - at) < 0.1].mean()), 2) for at in THIRDS)
    widths = (
        max(0, SKULL_TOP - rows.min(initial=0)),
        band(TEMPLES)[np.abs(x) > SKULL_SIDE].sum() / (2 * CELLS),
        min(band(JAW)[side * x > 0.25].sum() for side in (-1, 1)) / CELLS,
        rows.max(initial=-1) - CHIN,
    )
    height, width, jaw, drop = (round(float(FACE_WIDTH * value), 1) for value in widths)
    area = round(float(view.sum()) * (FACE_WIDTH / CELLS) ** 2)
    return Lie(height, width, jaw, drop, area, (left, middle, right))
