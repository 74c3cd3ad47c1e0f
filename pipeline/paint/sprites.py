"""A picture with soft edges and a place, in NumPy."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, size_of
from pipeline.core.geometry import Box


@dataclass(frozen=True)
class Sprite:
    box: Box
    colours: Array
    """uint8 RGB the size of the box, valid a little beyond the alpha."""
    alpha: Array
    """float32."""

    @staticmethod
    def nothing() -> "Sprite":
        return Sprite(Box(0, 0, 0, 0), np.zeros((0, 0, 3), np.uint8), np.zeros((0, 0), np.float32))

    def within(self, mask: Mask) -> "Sprite":
        return Sprite(self.box, self.colours, self.alpha * mask[self.box.slices])

    def paste(self, picture: Pixels) -> None:
        """Draw onto a uint8 picture in place."""
        if not self.box.empty:
            picture[self.box.slices] = blend(picture[self.box.slices], self.colours, self.alpha)

    def cover(self, mask: Mask) -> None:
        """Set a boolean mask, in place, where this is opaque."""
        mask[self.box.slices] |= self.alpha > 0.5


def blend(under: Array, over: Array, alpha: Array) -> Array:
    alpha = alpha.astype(np.float32, copy=False)
    return cv2.blendLinear(over, under, alpha, 1 - alpha)


def box_around(mask: Mask, margin: float) -> Box:
    return Box.of_mask(mask).grown(margin, margin).within(size_of(mask))
