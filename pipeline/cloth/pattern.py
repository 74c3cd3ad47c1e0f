"""A garment made up for one body: grids of fabric round the body at rest, and where its points are."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pipeline.core.arrays import Array, Places
from pipeline.core.geometry import across, along, direction, mix

CELL = 2.1
"""Centimetres between the simulated threads."""
CLOSEST = 0.45
"""Centimetres from the skin at which any garment rests on the shoulders."""
PRINT_SHRINK = 0.32
"""A photo is read this much faster at the middle than at the seams, so that a print keeps its width."""
FIELDS = ("gap", "hold", "solid", "extra", "gathered")


@dataclass(frozen=True)
class Piece:
    """A grid whose rows run down. Pieces are sewn wherever they share a point."""

    sheet: str
    """The layer of the picture that it is drawn in."""
    panel: str
    part: str
    """The part of the body that it lies on."""
    front: bool
    rest: Array
    """`(R, C, 3)`."""
    source: Places
    """`(R, C, 2)` places in the garment's picture. The back repeats the front."""
    gap: Array | float
    """Centimetres kept from the skin."""
    hold: Array | float = 0.0
    """How firmly it keeps its place on the body, from 0 to 1."""
    solid: Array | float = 1.0
    """0 where the outline in the garment's picture cuts it."""
    extra: Array | float = 0.0
    gathered: Array | float = 0.0
    """The shares by which it is longer than it hangs, and wider."""

    def field(self, name: str) -> Array:
        return np.broadcast_to(getattr(self, name), self.rest.shape[:2])

    def running(self, way: int) -> "Piece":
        """Its columns reversed if `way` is negative. Seen from outside, they must run to the right."""
        fields: dict[str, Any] = {name: self.field(name)[:, ::way] for name in FIELDS}
        return replace(self, rest=self.rest[:, ::way], source=self.source[:, ::way], **fields)


@dataclass(frozen=True)
class Pin:
    """A control point on the front of the fabric, at a place in the garment's picture."""

    sheets: tuple[str, ...]
    source: Places


@dataclass(frozen=True)
class Rim:
    """A control point on a row of a sheet, or on its last that shows if `row` is None.

    `sign` picks the outline to the right (1) or left (-1) of it in the picture, or the centre front (0).
    """

    sheets: tuple[str, ...]
    row: float | None
    sign: int


Marks = dict[str, Pin | Rim]


@dataclass(frozen=True)
class Pattern:
    pieces: list[Piece]
    marks: Marks
    ends: dict[str, float] = field(default_factory=dict)
    """The station of each sleeve's or leg's end, by its sheet."""

    def __or__(self, other: "Pattern") -> "Pattern":
        return Pattern(self.pieces + other.pieces, self.marks | other.marks, self.ends | other.ends)


def cells(length: float, least: int = 3) -> int:
    return max(least, round(length / CELL))


def across_photo(shares: Array) -> Array:
    """Where shares of the way from the middle to a seam, from -1 to 1, are in a photo of the garment."""
    return 0.985 * shares * (1 + PRINT_SHRINK * (1 - shares**2))


def ribbon(rails: Array, rows: Array, columns: Array) -> Array:
    """A grid over two or three rails. `columns` run from -1 to 1 across.

    `rows` are shares of the rails' points: `(R,)`, or `(R, C)` if each column has its own.
    """
    lines = [along(rail, rows.reshape(len(rows), -1), np.linspace(0, 1, len(rail))) for rail in rails]
    bow, u = (lines[1] - (lines[0] + lines[-1]) / 2) * (len(rails) == 3), columns[..., None]
    return mix(lines[0], lines[-1], (u + 1) / 2) + bow * (1 - u**2)


def flat_widths(rails: Array) -> Array:
    """The pixels between the outer rails, square to their course."""
    heading = direction(np.gradient(rails[0] + rails[-1], axis=0))
    return np.abs(((rails[0] - rails[-1]) * across(heading)).sum(1))
