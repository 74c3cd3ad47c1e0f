"""A garment as the camera sees it worn: meshes that carry its panels, and its control points (K)."""

from dataclasses import dataclass, field

from pipeline.core.arrays import Array, Places
from pipeline.outfit.shortening import Shortened
from pipeline.perception.panels import Panel
from pipeline.points import Category, Points

SHOWN = 200.0
"""A `keep` that is well inside the fabric."""


@dataclass(frozen=True)
class Sheet:
    """One layer of the picture. Its arrays have a row for each vertex."""

    panel: Panel
    triangles: Array
    source: Places
    """Places in the garment's picture."""
    target: Places
    """Where they go on the canvas."""
    depth: Array
    shade: Array
    """In linear light."""
    solid: Array
    """1 where it is opaque whatever the panel's own outline."""
    keep: Array
    """Pixels from the line beyond which the fabric is hidden, negative there."""
    pins: Points
    """The control points that act on this sheet, in the garment's picture."""
    seam: Array | None = None
    """In a sleeve, a few of the vertices by which it is sewn on."""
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
