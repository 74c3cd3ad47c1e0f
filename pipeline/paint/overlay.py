"""The hair paper's equation 6, I = alpha H + (1 - alpha) I, kept apart, to be laid on at any size."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

from pipeline.core.arrays import Array, Pixels, size_of
from pipeline.core.geometry import Box
from pipeline.core.masks import blurred

STRIP = 192
"""Rows."""


@dataclass(frozen=True, eq=False)
class Overlay:
    box: Box
    """Where it lies in the photo."""
    pixels: Array
    """uint8 premultiplied RGBA, perhaps smaller than the box."""
    grain: float
    """The photo's noise in 8-bit levels, which the overlay is given too."""

    def on(self, photo: Pixels) -> Image.Image:
        """Wherever alpha is zero, the photo's pixels are copied exactly. Strips keep it all in cache."""
        image, size = Image.fromarray(photo), size_of(self.pixels)
        drawn = Box.of_mask(cv2.extractChannel(self.pixels, 3) > 0).grown(1, 1)
        corners = self.box.to_picture(np.array([drawn.corner, drawn.corner + drawn.size]), size)
        inside = np.clip(corners, self.box.corner, self.box.corner + self.box.size - 1)
        part = Box.of_points(inside)
        lighter, darker = (cv2.repeat(half, 1, part.size[0] // STRIP + 1) for half in _noise(self.grain))
        for top in range(part.top, part.bottom, STRIP):
            strip = Box(part.left, top, part.right, min(top + STRIP, part.bottom))
            origin, unit = self.box.to_cut(np.array([strip.corner, strip.corner + 1]), size)
            matrix = np.column_stack([np.diag(unit - origin), origin])
            layer = cv2.warpAffine(
                self.pixels,
                matrix,
                strip.size,
                flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR,
                borderMode=cv2.BORDER_REPLICATE,
            )
            alpha, tile = cv2.extractChannel(layer, 3), np.s_[: strip.size[1], : strip.size[0]]
            cover = cv2.merge([alpha] * 3)
            colours = cv2.add(cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), _times(lighter[tile], cover))
            colours = cv2.add(colours, _times(photo[strip.slices], cv2.bitwise_not(cover)))
            image.paste(
                Image.fromarray(cv2.subtract(colours, _times(darker[tile], cover))), (strip.left, top)
            )
        return image


def premultiplied(colours: Array, alpha: Array) -> Array:
    """uint8 RGB and alpha, as one picture."""
    return faded(cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA), alpha)


def faded(layer: Array, share: Array) -> Array:
    """A premultiplied layer times a uint8 share."""
    return _times(layer, cv2.merge([share] * 4))


def over(top: Array, under: Array) -> Array:
    return cv2.add(top, faded(under, ~cv2.extractChannel(top, 3)))


def to_bytes(share: Array) -> Array:
    """A matte in 0..1 as uint8."""
    return cv2.convertScaleAbs(share.astype(np.float32, copy=False), alpha=255)


def _times(values: Array, share: Array) -> Array:
    return cv2.multiply(values, share, scale=1 / 255)


@lru_cache(8)
def _noise(strength: float) -> tuple[Array, Array]:
    """The lighter and the darker half of a square of grey grain."""
    noise = np.dstack([blurred(np.random.default_rng(0).normal(size=(STRIP, STRIP)), 0.55)] * 3)
    noise = np.rint(noise * strength / noise.std())
    return noise.clip(0).astype(np.uint8), (-noise).clip(0).astype(np.uint8)
