"""Equation 6, I = alpha H + (1 - alpha) I, kept apart from the photo, to be laid on at any size."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image

from pipeline.arrays import Array, Size, resize, size_of
from pipeline.geometry import Box

GRAIN_TILE, GRAIN_UNIT = 256, 24


@dataclass(frozen=True, eq=False)
class Overlay:
    box: Box
    """Where it lies in the photo."""
    pixels: Array
    """uint8 premultiplied RGBA, perhaps smaller than the box."""
    grain: float
    """The photo's noise in 8-bit levels, which the overlay is given too."""

    def on(self, photo: Array) -> Image.Image:
        """Wherever alpha is zero, the photo's pixels are copied exactly."""
        picture = photo.copy()
        colours = resize(cv2.cvtColor(self.pixels, cv2.COLOR_RGBA2RGB), self.box.size)
        alpha = resize(cv2.extractChannel(self.pixels, 3), self.box.size)
        part = picture[self.box.slices]
        cv2.multiply(part, cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2RGB), part, 1 / 255)
        cv2.add(part, colours, part)
        for noise, apply in zip(_noise(), (cv2.add, cv2.subtract), strict=True):
            levels = cv2.multiply(_tiled(noise, self.box.size), alpha, scale=self.grain / GRAIN_UNIT / 255)
            apply(part, cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB), part)
        return Image.fromarray(picture)


def premultiplied(colours: Array, alpha: Array) -> Array:
    """uint8 RGB and alpha, as one picture."""
    return cv2.multiply(cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA), cv2.merge([alpha] * 4), scale=1 / 255)


def faded(layer: Array, share: Array) -> Array:
    """A premultiplied layer times a uint8 share."""
    return cv2.multiply(layer, cv2.merge([share] * 4), scale=1 / 255)


def over(top: Array, under: Array) -> Array:
    return cv2.add(top, faded(under, ~cv2.extractChannel(top, 3)))


def to_bytes(share: Array) -> Array:
    """A matte in 0..1 as uint8."""
    return cv2.convertScaleAbs(share.astype(np.float32, copy=False), alpha=255)


def _tiled(tile: Array, size: Size) -> Array:
    width, height = size_of(tile)
    return cv2.repeat(tile, size[1] // height + 1, size[0] // width + 1)[: size[1], : size[0]]


@cache
def _noise() -> tuple[Array, Array]:
    """The lighter and the darker half of a grain whose standard deviation is `GRAIN_UNIT`."""
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(GRAIN_TILE, GRAIN_TILE)), (0, 0), 0.55)
    noise = noise * (GRAIN_UNIT / noise.std())
    return noise.clip(0, 255).round().astype(np.uint8), (-noise).clip(0, 255).round().astype(np.uint8)
