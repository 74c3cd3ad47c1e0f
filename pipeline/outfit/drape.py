"""A garment as it hangs on a body: meshes that carry its panels, and its control points (the paper's K)."""

from dataclasses import dataclass, field

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import across, direction, mix, ramp
from pipeline.outfit.shortening import Shortened
from pipeline.perception.body import HIP, LEVELS, Body
from pipeline.perception.garment import Garment
from pipeline.perception.panels import Panel
from pipeline.points import Category, Points

CELL = 3
"""A sheet's grids have this many steps to each cell of the mesh that is drawn."""
FLATTENED = 0.68
"""A tube of fabric, worn, is about this share of its width when laid flat."""
WRAP = 0.28
"""How much wider than its edges suggest the middle of such a tube appears."""
SOLID = 1e3


@dataclass(frozen=True)
class Wear:
    """How one garment is worn: the paper's Z, made continuous so that two ways can be blended, and edits."""

    tuck: tuple[float, ...] | None = None
    """How far the hem is drawn up to the waistband at the right side, right front, left front and
    left side, each 0 to 1. None is as the person wore their own."""
    open: float | None = None
    """None opens outerwear when there is a new garment under it."""
    pushed: float = 0.0
    lower: float = 0.0
    """Shoulder widths by which a whole skirt or pair of trousers sits lower."""
    offsets: dict[str, tuple[float, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Fitting:
    """What a garment goes over."""

    body: Body
    widths: dict[str, Array]
    """Pixels from the spine that the garments under it reach, at each level."""
    waistline: Array
    """The level of the waistband under it, from the wearer's right to their left."""
    ease: float
    """Pixels between it and all that."""
    room: dict[str, Array]
    """Pixels from the spine beyond which it cannot flare, at each level."""


@dataclass(frozen=True)
class Sheet:
    """Grids of the same rows and columns."""

    panel: Panel
    source: Array
    """Places in the garment's picture."""
    target: Array
    """Where they go on the canvas."""
    shade: Array
    keep: Array
    """Pixels from the line beyond which the fabric is hidden, negative there."""
    pins: Points
    """The control points that act on this sheet, in the garment's picture."""
    joint: int | None = None
    """The row of cells from which it may fold over the rows before."""
    slack: tuple[str, ...] = ()
    """Those of its pins that hold the fabric only when they are moved."""
    lit: bool = False
    """Whether its fabric is already in the photo's light."""


@dataclass(frozen=True)
class Drape:
    category: Category
    sheets: dict[str, Sheet]
    points: Points
    widths: dict[str, Array]
    """Pixels from the spine at each level; 0 above and below it."""
    waistline: Array | None = None
    ends: dict[str, float] = field(default_factory=dict)
    """The station of each sleeve's or leg's end, by the name of its sheet, before edits."""
    pending: Points = field(default_factory=dict)
    """Moves that its styles ask for, to be made with the edits."""
    unedited: "Drape | None" = None
    shortened: dict[str, Shortened] = field(default_factory=dict)
    """The offsets that could not be made in full."""


def steps(start: float, end: float, cells: int) -> Array:
    return np.linspace(start, end, CELL * cells + 1)


def wrapped(columns: Array) -> Array:
    """Where flat fabric is seen once it goes round a body: prints keep their width, sides recede."""
    inside = np.clip(columns, -1, 1)
    return columns + WRAP * (inside * (1 - inside**2) - 1.5 * (columns - inside))


def worn_widths(rails: Array, garment: Garment) -> Array:
    """Half the width, in centimetres, that the tube between two rails has when it is worn."""
    heading = direction(np.gradient(rails[0] + rails[-1], axis=0))
    widths = np.abs(((rails[0] - rails[-1]) * across(heading)).sum(1))
    return np.maximum(widths / 2 / garment.cm * FLATTENED, 0.5)


def falling(widths: Array, least: Array, levels: Array, room: Array) -> Array:
    """Widths that clear `least`, keep their own taper below the hips, and flare only as far as `room`."""
    hip = min(int(np.searchsorted(levels, HIP + 4)), len(levels) - 1)
    hung = widths * mix(1, max(1, least[hip] / widths[hip]), ramp(levels, HIP - 6, HIP + 4))
    return np.maximum(least, np.minimum(hung, np.interp(levels, LEVELS, room)))
