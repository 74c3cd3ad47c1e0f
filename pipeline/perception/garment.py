"""Everything that dressing needs to know of a garment (the paper's A), worked out once."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, shrink_to, size_of
from pipeline.core.geometry import Box
from pipeline.perception.glare import evened
from pipeline.perception.outline import Outline, is_cut_out
from pipeline.perception.panels import Panel, cut_panels
from pipeline.perception.scale import pixels_per_cm
from pipeline.points import Category, Part


@dataclass(frozen=True, eq=False)
class Garment:
    """A plain value that pickles."""

    mask: Mask
    """Boolean, the size of the photo."""
    outline: Outline
    panels: dict[str, Panel]
    cm: float
    """Pixels of `outline.picture` to a centimetre."""

    @property
    def category(self) -> Category:
        return self.outline.category

    @cached_property
    def colour(self) -> Array:
        return np.median(self.outline.picture[::4, ::4][self.outline.parts[::4, ::4] > 0], axis=0)

    def cut_out(self, longest: int = 512) -> Array:
        """The garment alone and upright, as uint8 RGBA."""
        shown = self.outline.parts != Part.BACKGROUND
        box = Box.of_mask(shown).grown(4, 4).within(size_of(shown))
        return shrink_to(cv2.merge([self.outline.picture, shown * np.uint8(255)])[box.slices], longest)


def cut_garment(outline: Outline, mask: Mask) -> Garment:
    shape = outline.parts > 0
    picture = outline.picture if is_cut_out(outline.picture, shape) else evened(outline.picture, shape)
    panels = cut_panels(replace(outline, picture=picture))
    return Garment(mask, outline, panels, pixels_per_cm(outline, panels))
