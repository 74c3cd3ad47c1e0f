"""The hairstyle advisor: a portrait in, the styles that suit it out."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from pipeline.core.arrays import Array, Pixels
from pipeline.core.geometry import Box
from pipeline.core.tensors import choose_device
from pipeline.errors import InputError, naming
from pipeline.hair.attributes import estimate_attributes
from pipeline.hair.choices import FILTERS, FURTHEST_SHIFT, LARGEST_SCALE, SMALLEST_SCALE, Colour, colour_named
from pipeline.hair.composite import draw
from pipeline.hair.gallery import open_gallery
from pipeline.hair.head import Head, check_uncovered, find_head
from pipeline.hair.matting import cut_out
from pipeline.hair.mesh import FaceFinder
from pipeline.hair.portrait import Face, Portrait, read_portrait
from pipeline.hair.search import Match, Wishes, search
from pipeline.hair.shape import find_outline
from pipeline.hair.style import Hairstyle
from pipeline.paint.overlay import Overlay
from pipeline.perception.perceiver import Perceiver
from pipeline.photos import Photo, name_of, read_photo

UNCHOSEN = (
    "No stylist chose the built-in examples: each pairs a measured face with the cut nearest to the hair "
    "that it wore, if that cut makes the face look more oval."
)


@dataclass(frozen=True, eq=False)
class Suggestion(Match):
    overlay: Overlay
    photo: Pixels

    @cached_property
    def image(self) -> Image.Image:
        """The whole photo, restyled. The drawing is done; only a full-size copy waits to be asked for."""
        return self.overlay.on(self.photo)


@dataclass(frozen=True, eq=False)
class Advice:
    face: Face
    suggestions: list[Suggestion]
    note: str | None = None

    def summary(self) -> dict[str, Any]:
        """As JSON data."""
        face = self.face
        return {
            "version": 1,
            "face": {
                "shape": face.shape,
                "vector": face.vector.round(4).tolist(),
                "segments": {name: np.round(ends, 1).tolist() for name, ends in face.segments.items()},
                "colour": "#" + bytes(face.colour).hex(),
            },
            "suggestions": [
                {"id": found.style.id, "name": found.name}
                | {key: getattr(found.style, key) for key in FILTERS}
                | {"distance": round(found.distance, 5), "reason": found.reason}
                for found in self.suggestions
            ],
            "note": self.note,
        }


class HairAdvisor:
    """Holds the models and the gallery and nothing else, so threads can share one."""

    def __init__(
        self,
        device: str = "auto",
        gallery: str | os.PathLike[str] | None = None,
        perceiver: Perceiver | None = None,
    ) -> None:
        self.gallery = open_gallery(gallery)
        self.perceiver = perceiver or Perceiver(choose_device(device))
        self.finder = FaceFinder()

    def head(self, pixels: Array, face: Box | None = None) -> Head:
        """The largest face in an RGB picture, or the one in `face`, if it is fit to be measured."""
        head = find_head(pixels, self.finder, self.perceiver, face)
        check_uncovered(head)
        return head

    def portrait(self, photo: Photo, face: Box | None = None) -> Portrait:
        """Analyse a portrait once, for any number of styles. `face` is a box round the one meant."""
        with naming(name_of(photo, "The portrait")):
            pixels = read_photo(photo)[0]
            return read_portrait(pixels, self.head(pixels, face), self.perceiver)

    def advise(
        self,
        photo: Portrait | Photo,
        length: str | None = None,
        top: int | None = None,
        volume: str | None = None,
        hardness: str | None = None,
        fringe: str | None = None,
        texture: str | None = None,
        worn_by: str | None = None,
        weights: Sequence[float] | None = None,
        colour: str | None = None,
    ) -> Advice:
        """The `top` nearest styles, worn; by default the best of each length, or three of the one named."""
        wishes = Wishes(length, top, volume, hardness, fringe, texture, worn_by, weights)
        portrait = self._analysed(photo)
        dye = _dye(portrait, colour)
        suggestions = [
            Suggestion(**vars(match), overlay=draw(portrait, match.style, dye), photo=portrait.photo)
            for match in search(portrait.face.vector, self.gallery, wishes)
        ]
        return Advice(portrait.face, suggestions, UNCHOSEN if self.gallery.built_in else None)

    def choose(self, portrait: Portrait | Photo, **wishes: Any) -> list[Match]:
        """What `advise` would suggest, without the pictures."""
        wishes.pop("colour", None)
        return search(self._analysed(portrait).face.vector, self.gallery, Wishes(**wishes))

    def wear(
        self,
        portrait: Portrait | Photo,
        style: Hairstyle | str,
        colour: str | None = None,
        shift: tuple[float, float] = (0, 0),
        scale: float = 1.0,
    ) -> Image.Image:
        """The whole photo with a style, or its id. `shift` is right and down, in face widths."""
        if not (np.abs(shift).max() <= FURTHEST_SHIFT and SMALLEST_SCALE <= scale <= LARGEST_SCALE):
            raise InputError(
                f"Shift the hair by at most {FURTHEST_SHIFT} face widths, "
                f"and scale it by {SMALLEST_SCALE} to {LARGEST_SCALE}."
            )
        portrait = self._analysed(portrait)
        style = style if isinstance(style, Hairstyle) else self.gallery.style(style)
        return draw(portrait, style, _dye(portrait, colour), shift, scale).on(portrait.photo)

    def style_from(self, photo: Photo) -> Hairstyle:
        """The style that someone wears in a photo."""
        with naming(name_of(photo, "The style's photo")):
            pixels = read_photo(photo)[0]
            head = self.head(pixels)
            cutout, _, wearer = cut_out(pixels, head, find_outline(head.mesh, head.labels))
        attributes = estimate_attributes(head)
        return Hairstyle("from-photo", "From your photo", **attributes, wearer=wearer, pictures=cutout)

    def _analysed(self, photo: Portrait | Photo) -> Portrait:
        return photo if isinstance(photo, Portrait) else self.portrait(photo)


def _dye(portrait: Portrait, colour: str | None) -> Colour:
    """Their own colour was measured in the photo's light; a picked one is put into it."""
    if colour is None:
        return portrait.face.colour
    red, green, blue = (portrait.lighting.white * colour_named(colour)).clip(0, 255).astype(int).tolist()
    return red, green, blue
