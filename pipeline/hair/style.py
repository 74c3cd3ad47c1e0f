"""A hairstyle (the paper's S): what it is called, what it asks of one's hair, and its matte."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from pipeline.core.arrays import Array, Pixels, Size, resize, size_of
from pipeline.core.geometry import Box
from pipeline.errors import InputError
from pipeline.hair.choices import Form, Fringe, Hairline, Hardness, Length, Texture, Volume, WornBy
from pipeline.hair.cutouts import as_layers
from pipeline.hair.lengths import Lengths, estimate_lengths
from pipeline.hair.lie import Lie, measure_lie
from pipeline.hair.shape import FaceOutline

CACHED_STYLES = 48


@dataclass(frozen=True, eq=False)
class Layer:
    """Part of a frame, perhaps at a smaller size."""

    box: Box
    pixels: Array
    """uint8: the three light terms that `dye` takes, then straight alpha."""


@dataclass(frozen=True)
class SalonNotes:
    ask: str
    """What to ask for."""
    care: str
    weeks: int
    """Between visits."""
    lengths: Lengths
    least: float | None = None
    """Centimetres of one's own hair that are enough, if it is stretched or more is added."""


@dataclass(frozen=True, eq=False)
class Hairstyle:
    id: str
    name: str
    length: Length
    texture: Texture
    fringe: Fringe
    worn_by: WornBy
    volume: Volume
    hardness: Hardness
    wearer: FaceOutline
    """The face that it was rendered or photographed on, in the pixels of its pictures."""
    pictures: tuple[Path, ...] | Array
    """A render's front and back files; or a photo's RGBA cut-out, as one file or as pixels."""
    form: Form | None = None
    hairlines: tuple[Hairline, ...] = ("full",)
    """Those that it can be cut on."""
    notes: SalonNotes | None = None
    stored_lie: Lie | None = None

    @cached_property
    def lie(self) -> Lie:
        """A photographed style's is measured when it is first needed."""
        if self.stored_lie:
            return self.stored_lie
        cutout = read_rgba(self.pictures[0]) if isinstance(self.pictures, tuple) else self.pictures
        return measure_lie(cutout[..., 3] / np.float32(255), self.wearer.mesh)

    @property
    def lengths(self) -> Lengths:
        """Of a rendered cut's strands, or estimated from a photographed style's outline."""
        return self.notes.lengths if self.notes else estimate_lengths(self.lie, self.form)

    def layers(self, scale: float = 1.0) -> tuple[Layer, ...]:
        """The hair in front of the body and that behind it, with detail enough to be drawn at `scale`."""
        # An upload's pixels stay out of the cache, which would keep them after they are deleted.
        prepare = _cached_layers if isinstance(self.pictures, tuple) else _layers
        return prepare(self, min(1.0, 2 ** (np.ceil(2 * np.log2(scale) - 0.3) / 2)))


def _layers(style: Hairstyle, scale: float) -> tuple[Layer, ...]:
    if isinstance(style.pictures, tuple):
        pictures = [read_rgba(path) for path in style.pictures]
    else:
        pictures = [style.pictures]
    if len(pictures) == 1:
        pictures = as_layers(pictures[0], style.wearer.mesh)
    return tuple(_trimmed(picture, scale) for picture in pictures)


_cached_layers = lru_cache(CACHED_STYLES)(_layers)


def read_rgba(path: Path) -> Array:
    try:
        with Image.open(path, formats=("PNG", "WEBP")) as image:
            return np.asarray(image.convert("RGBA"))
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise InputError(
            f"{path}: it is missing or damaged. Delete it, and build the gallery again."
        ) from None


def seen_matte(front: Path, back: Path) -> Array:
    """Of the hair of a rendered cut that the studio's head does not hide, from 0 to 1."""
    paths = (front, back, front.with_name("head.png"))
    before, behind, body = (read_rgba(path)[..., 3] / np.float32(255) for path in paths)
    return before + (1 - before) * (1 - body) * behind


def _trimmed(picture: Pixels, scale: float) -> Layer:
    box = Box.of_mask(cv2.extractChannel(picture, 3) > 0).grown(4, 4).within(size_of(picture))
    size: Size = (max(1, round(box.size[0] * scale)), max(1, round(box.size[1] * scale)))
    return Layer(box, resize(picture[box.slices], size))
