"""What a garment is made of: its measurements, and the panels and lines drafted from them.

The origin is on the centre line, level with the side of the neck or the top of the waistband.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from pipeline.core.arrays import Array
from pipeline.points import SIDES, Category, Part, Points

Material = Literal["main", "sleeve", "trim", "inside", "label", "button", "hanger"]


@dataclass(frozen=True)
class Cut:
    """Widths are from the centre line, except those of a sleeve or a leg."""

    category: Category
    length: float = 66
    waist: float = 23
    hip: float = 24
    hem: float = 24
    hem_curve: float = 1
    """How far the middle of the hem hangs below its corners."""
    band: float = 0
    """Height of the ribbing at hem and cuffs, or of the waistband."""
    pockets: Literal["none", "chest", "patch", "welt", "pouch"] = "none"
    front: Literal["none", "placket", "buttons", "zip", "wrap"] = "none"
    pleats: int = 0
    quilted: bool = False
    belted: bool = False
    ties: float = 0
    """The length of ribbons that hang from the side of the waist."""

    chest: float = 24
    armhole: float = 23
    shoulder: float = 20
    slope: float = 0.36
    neck: float = 9
    neck_depth: float = 8
    back_depth: float = 2
    neck_shape: float = 2.2
    """1 is a V, 2 an ellipse, 5 nearly square."""
    collar: Literal["none", "rib", "stand", "shirt", "lapel", "hood"] = "rib"
    collar_height: float = 3
    strap: float = 0
    """How far thin straps rise above the bodice."""
    top_edge: float = 0
    """How far below the neck a strapless or off-the-shoulder garment starts."""
    gap: float = 0
    """How far the fronts lie apart."""

    sleeve: float = 20
    bicep: float = 17
    cuff: float = 15
    raglan: bool = False
    sleeves_behind: bool = False
    spread: tuple[float, float] = (40, 40)
    """Degrees between straight down and each sleeve or leg."""
    bend: tuple[float, float] = (0, 0)
    """Degrees that each turns outwards at the elbow or knee."""

    rise: float = 26
    knee: float = 20


@dataclass(frozen=True)
class FlatPanel:
    outline: Array
    part: Part | None
    """None keeps the part that lies under it."""
    material: Material = "main"
    grain: float = 0
    """Degrees that the fabric is turned."""
    shadow: float = 0.5
    ribbed: bool = False


@dataclass(frozen=True)
class Stitching:
    outline: Array
    kind: Literal["seam", "stitch", "zip", "fold"]


Mark = FlatPanel | Stitching


@dataclass
class FlatPattern:
    """Marks in drawing order, and the control points."""

    marks: list[Mark] = field(default_factory=list)
    points: Points = field(default_factory=dict)

    def add_both(self, *marks: Mark) -> None:
        """Add marks drafted for the wearer's left, and their mirror images."""
        for mark in marks:
            self.marks += [mark, replace(mark, outline=flipped(mark.outline))]

    def name_both(self, **points: Array) -> None:
        for side, sign in SIDES.items():
            self.points |= {f"{side}_{name}": point * (sign, 1) for name, point in points.items()}


def path(*pieces: Array | tuple[float, float]) -> Array:
    return np.vstack(pieces).astype(float)


def flipped(line: Array) -> Array:
    return line * (-1, 1)


def whole(half: Array) -> Array:
    """A half outline followed by its mirror image, backwards."""
    return path(half, flipped(half)[::-1])


def quarter(start: Array | tuple[float, float], end: Array | tuple[float, float], shape: float = 2) -> Array:
    """A quarter superellipse that leaves `start` vertically and reaches `end` horizontally."""
    angle = np.linspace(0, np.pi / 2, 18)
    shares = np.stack([1 - np.abs(np.cos(angle)) ** (2 / shape), np.sin(angle) ** (2 / shape)], axis=1)
    return np.asarray(start) + shares * (np.asarray(end) - np.asarray(start))


def oval(x: float, y: float, width: float, height: float) -> Array:
    angle = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return np.stack([x + width * np.cos(angle), y + height * np.sin(angle)], axis=1)


def rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return path((left, top), (right, top), (right, bottom), (left, bottom))


def hem_line(corner: Array, drop: float, ripples: int = 0, inner: float = 0) -> Array:
    """From a hem's corner to the centre line, or to `inner` short of it."""
    x = np.linspace(corner[0], inner, 40)
    share = x / corner[0]
    if drop > 10:  # A bodysuit narrows to its gusset.
        return np.stack([x, corner[1] + drop * np.minimum(1, 1.15 * (1 - share)) ** 1.5], axis=1)
    waves = 0.5 * np.sin(np.pi * ripples * (1 - share))
    return np.stack([x, corner[1] + drop * (1 - share**2) + waves], axis=1)


def pleat_lines(top: Array, hem: Array, count: int) -> list[Mark]:
    """Folds that fan out from the line through `top`, a point on the side, down to a `hem_line`."""
    shares = (np.arange(count) + 0.5) / max(count, 1)
    return [
        Stitching(path(top * (1 - share, 1), hem[int(share * (len(hem) - 1))]), "fold") for share in shares
    ]
