"""Everything that dressing needs to know of a garment (the paper's A), worked out once."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, shrink_to, size_of
from pipeline.core.geometry import Box, mix
from pipeline.perception.glare import evened
from pipeline.perception.labels import any_of
from pipeline.perception.lace import find_lace
from pipeline.perception.outline import Outline, is_cut_out
from pipeline.perception.panels import Panel, cut_panels, has_sleeves, rough_cm
from pipeline.perception.scale import pixels_per_cm
from pipeline.points import BOTTOMS, SIDES, Category, Part
from pipeline.sizing.chart import Chart

SHEER_YOKE = 0.7
"""The share of the way from the neck to the armpits."""


@dataclass(frozen=True, eq=False)
class Garment:
    """A plain value that pickles."""

    mask: Mask
    """Boolean, the size of the photo."""
    outline: Outline
    panels: dict[str, Panel]
    cm: float
    """Pixels of `outline.picture` to a centimetre."""
    chart: Chart | None = None

    @property
    def category(self) -> Category:
        return self.outline.category

    @cached_property
    def colour(self) -> Array:
        return np.median(self.outline.picture[::4, ::4][self.outline.parts[::4, ::4] > 0], axis=0)

    def with_chart(self, chart: Chart | None) -> "Garment":
        return replace(self, chart=chart)

    def cut_out(self, longest: int = 512) -> Array:
        """The garment alone and upright, as uint8 RGBA."""
        shown = self.outline.parts != Part.BACKGROUND
        box = Box.of_mask(shown).grown(4, 4).within(size_of(shown))
        return shrink_to(cv2.merge([self.outline.picture, shown * np.uint8(255)])[box.slices], longest)


def cut_garment(outline: Outline, mask: Mask) -> Garment:
    shape = outline.parts > 0
    picture, sheer = outline.picture, None
    if not is_cut_out(picture, shape):
        picture = evened(picture, shape)
    elif outline.category not in BOTTOMS:
        picture, sheer = _without_backdrop(outline) or (picture, None)
    panels = cut_panels(replace(outline, picture=picture), sheer)
    return Garment(mask, outline, panels, pixels_per_cm(outline, panels))


def _without_backdrop(outline: Outline) -> tuple[Pixels, Array] | None:
    """Lace may be open on sleeves, and on the shoulders between them. On the chest it stays opaque."""
    parts, points = outline.parts, outline.points
    neck, armpit = (min(points[f"{side}_{name}"][1] for side in SIDES) for name in ("neck", "armpit"))
    shoulders = np.arange(len(parts))[:, None] < mix(neck, armpit, SHEER_YOKE)
    sleeves = any_of(parts, Part.LEFT_SLEEVE, Part.RIGHT_SLEEVE)
    may_be_sheer = sleeves | (shoulders & (parts == Part.TORSO) & has_sleeves(parts))
    return find_lace(outline.picture, parts > 0, may_be_sheer, rough_cm(parts))
