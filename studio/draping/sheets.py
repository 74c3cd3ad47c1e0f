"""Sheets of fabric, and how they are sewn into one piece of cloth."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from pipeline.perception.garment import Garment
from studio.draping.form import Zone
from studio.figures.mesh import Array, Mesh, X, averaging, links

CELL = 0.015
SOLID = 0.03
"""A `keep` that is well inside the fabric."""
FRONT, BACK = False, True
Key = tuple[str, bool]
"""A sheet's name, and whether it is the back."""
Edge = tuple[Key, tuple[int | slice, int | slice]]


@dataclass(frozen=True)
class Wearing:
    """How one garment is worn. `waist` is the depth of the outfit's waistband."""

    garment: Garment
    gap: float
    """Kept from the skin, for what is worn under it."""
    waist: float
    tucked: bool = False
    open: bool = False


@dataclass(frozen=True)
class Sheet:
    """A grid (R, C) of fabric: where it is in the photo, on the graded pattern, and round the body.

    `keep` is the distance inside a neckline or armhole; `hold` (R, C, 3) ties each axis to the body.
    Where `darted` is 1, a change of width is spread all round, and not left to the side seams.
    """

    panel: str
    flat: Array
    pattern: Array
    start: Array
    zone: Zone
    gap: Array | float
    keep: Array | float = SOLID
    hold: Array | float = 0.0
    darted: Array | float = 0.0
    mirror: bool = False

    def mirrored(self, panel: str, flat: Array, zone: Zone) -> "Sheet":
        """The right limb's sheet, from the left's."""
        return replace(self, panel=panel, flat=flat, start=self.start * (1 - 2 * X), zone=zone, mirror=True)


@dataclass(frozen=True)
class Pin:
    """A control point on the fabric, at a place in the photo. `half` picks one front of a coat."""

    key: Key
    flat: Array
    half: int = 0


@dataclass(frozen=True)
class Rim:
    """A control point where a row of a tube meets its outline in the picture, on the `sign` side."""

    name: str
    row: int
    sign: int


@dataclass(frozen=True)
class Pattern:
    sheets: dict[Key, Sheet] = field(default_factory=dict)
    seams: list[tuple[Edge, Edge]] = field(default_factory=list)
    marks: dict[str, Pin | Rim] = field(default_factory=dict)

    def __or__(self, other: "Pattern") -> "Pattern":
        return Pattern(self.sheets | other.sheets, self.seams + other.seams, self.marks | other.marks)


@dataclass(frozen=True)
class Sewn:
    """`loose` has every sheet's own vertices; `cloth` has the same faces, joined along the seams."""

    wearing: Wearing
    pattern: Pattern
    numbers: dict[Key, Array]
    """Each sheet's vertices in `loose`."""
    loose: Mesh
    cloth: Mesh

    @property
    def at_rest(self) -> Array:
        """(F, 4, 2): the shape of each face when nothing pulls on it."""
        corners, darted = (self.loose.fields[name][self.loose.faces] for name in ("pattern", "darted"))
        x, y = corners[..., 0], corners[..., 1]
        lower = np.array([0, 1, 1, 0])
        lean = x @ (lower - 0.5) * darted.min(1)
        return grid(x - lower * lean[:, None], y)


def cells(length: float, least: int = 2) -> int:
    return max(least, round(length / CELL))


def closing(name: str, column: int, rows: slice = slice(None)) -> tuple[Edge, Edge]:
    """The seam that joins a front to its back."""
    return ((name, FRONT), (rows, column)), ((name, BACK), (rows, column))


def sew(wearing: Wearing, pattern: Pattern) -> Sewn:
    numbers, count = {}, 0
    for key, sheet in pattern.sheets.items():
        numbers[key] = count + np.arange(sheet.flat[..., 0].size).reshape(sheet.flat.shape[:2])
        count += numbers[key].size
    parts = [_fields(sheet, number) for number, sheet in enumerate(pattern.sheets.values())]
    fields = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    faces = np.vstack([_faces(numbers[key], key[1] != sheet.mirror) for key, sheet in pattern.sheets.items()])
    narrowest = np.linalg.norm(np.diff(fields["pattern"][faces], axis=1), axis=2).min(1)
    faces = faces[(fields["keep"][faces].max(1) > -0.3 * CELL) & (narrowest > 1e-6)]
    ends = [np.hstack([numbers[key][at] for key, at in side]) for side in zip(*pattern.seams, strict=True)]
    joined = connected_components(links(ends[0], ends[1], (count, count)), directed=False)[1]
    faces = faces[_in_one_piece(joined[faces])]
    loose = Mesh(fields.pop("start"), faces, fields)
    used, welded = np.unique(joined[faces], return_inverse=True)
    welded = welded.reshape(faces.shape)
    cloth = loose.resampled(averaging(links(welded, faces, (len(used), count))), welded)
    zones = np.zeros(len(used), int)
    np.bitwise_or.at(zones, welded, fields["zone"][faces].astype(int))
    return Sewn(wearing, pattern, numbers, loose, cloth.having(zone=zones))


def _fields(sheet: Sheet, number: int) -> dict[str, Array]:
    shape = sheet.flat.shape[:2]
    vectors = {"start": sheet.start, "flat": sheet.flat, "pattern": sheet.pattern}
    vectors["hold"] = np.broadcast_to(sheet.hold, (*shape, 3))
    scalars = {
        "keep": sheet.keep,
        "gap": sheet.gap,
        "zone": int(sheet.zone),
        "sheet": number,
        "darted": sheet.darted,
    }
    scalars["column"] = np.linspace(-1, 1, shape[1])
    return {name: values.reshape(-1, values.shape[2]) for name, values in vectors.items()} | {
        name: np.broadcast_to(values, shape).ravel() for name, values in scalars.items()
    }


def _faces(grid: Array, reverse: bool) -> Array:
    faces = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1).reshape(-1, 4)
    return faces[:, ::-1] if reverse else faces


def _in_one_piece(faces: Array) -> Array:
    count = faces.max() + 1
    pieces = connected_components(links(faces, np.roll(faces, 1, axis=1), (count, count)))[1][faces[:, 0]]
    return pieces == np.bincount(pieces).argmax()


def flat_widths(rails: Array) -> Array:
    """The width between two rails, square to their course, in pixels."""
    heading = np.gradient(rails[0] + rails[-1], axis=0)
    between = rails[0] - rails[-1]
    area = between[:, 0] * heading[:, 1] - between[:, 1] * heading[:, 0]
    return np.abs(area) / np.maximum(np.linalg.norm(heading, axis=1), 1e-9)


def grid(x: Array, y: Array) -> Array:
    return np.stack(np.broadcast_arrays(x, y), axis=-1)
