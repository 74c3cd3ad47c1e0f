"""The hairstyle advisor: a portrait in, the styles that suit it out."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from pipeline.core.arrays import Array, Pixels
from pipeline.core.geometry import Box
from pipeline.core.tensors import choose_device
from pipeline.errors import InputError, naming
from pipeline.hair.bare import own_hair
from pipeline.hair.briefing import brief
from pipeline.hair.card import draw_card
from pipeline.hair.choices import FILTERS, FURTHEST_SHIFT, LARGEST_SCALE, SMALLEST_SCALE
from pipeline.hair.colouring import dye_for
from pipeline.hair.composite import draw
from pipeline.hair.gallery import open_gallery
from pipeline.hair.head import Head, check_uncovered, find_head
from pipeline.hair.lengths import hairlines_for
from pipeline.hair.lie import measure_lie
from pipeline.hair.matting import cut_out
from pipeline.hair.mesh import FaceFinder
from pipeline.hair.portrait import Face, Portrait, read_portrait
from pipeline.hair.reading import read_hair
from pipeline.hair.recolouring import recolour
from pipeline.hair.search import Match, Wishes, face_distance, match_of, nearest_examples, search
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
                "shape_name": face.shape_name,
                "hair": face.own.summary(),
                "vector": face.vector.round(4).tolist(),
                "segments": {name: np.round(ends, 1).tolist() for name, ends in face.segments.items()},
                "colour": "#" + bytes(face.colour).hex(),
            },
            "suggestions": [
                {"id": found.style.id, "name": found.name}
                | {key: getattr(found.style, key) for key in FILTERS}
                | {"distance": round(found.distance, 5), "reason": found.reason}
                | {"months": found.months, "prospect": str(found.prospect)}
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
        *,
        highlights: str | None = None,
        own_length: str | None = None,
        own_texture: str | None = None,
        hairline: str | None = None,
        cut: Hairstyle | str | None = None,
    ) -> Advice:
        """The `top` nearest styles that their hair can become, worn; by default the best of each length.

        With a `cut`, that one alone, whatever the filters.
        """
        own = {"own_length": own_length, "own_texture": own_texture, "hairline": hairline}
        wishes = Wishes(length, top, volume, hardness, fringe, texture, worn_by, weights, **own)
        portrait = self._analysed(photo)
        dye = dye_for(portrait, colour, highlights)
        suggestions = [
            Suggestion(**vars(match), overlay=draw(portrait, match.style, dye), photo=portrait.photo)
            for match in self._matches(portrait, wishes, cut)
        ]
        note = UNCHOSEN if self.gallery.built_in and cut is None else None
        return Advice(_corrected(portrait.face, wishes), suggestions, note)

    def choose(
        self, portrait: Portrait | Photo, cut: Hairstyle | str | None = None, **wishes: Any
    ) -> list[Match]:
        """What `advise` would suggest, without the pictures."""
        wishes = {key: value for key, value in wishes.items() if key not in ("colour", "highlights")}
        return self._matches(self._analysed(portrait), Wishes(**wishes), cut)

    def wear(
        self,
        portrait: Portrait | Photo,
        style: Hairstyle | str,
        colour: str | None = None,
        shift: tuple[float, float] = (0, 0),
        scale: float = 1.0,
        highlights: str | None = None,
    ) -> Image.Image:
        """The whole photo with a style, or its id or name. `shift` is right and down, in face widths."""
        if not (np.abs(shift).max() <= FURTHEST_SHIFT and SMALLEST_SCALE <= scale <= LARGEST_SCALE):
            raise InputError(
                f"Shift the hair by at most {FURTHEST_SHIFT} face widths, "
                f"and scale it by {SMALLEST_SCALE} to {LARGEST_SCALE}."
            )
        portrait = self._analysed(portrait)
        dye = dye_for(portrait, colour, highlights)
        return draw(portrait, self._named(style), dye, shift, scale).on(portrait.photo)

    def recolour(
        self, portrait: Portrait | Photo, colour: str | None = None, highlights: str | None = None
    ) -> Image.Image:
        """The whole photo with the hair that they have in another colour, with highlights, or both."""
        portrait = self._analysed(portrait)
        return recolour(portrait, dye_for(portrait, colour, highlights)).on(portrait.photo)

    def card(
        self,
        portrait: Portrait | Photo,
        style: Hairstyle | str,
        colour: str | None = None,
        highlights: str | None = None,
        *,
        shift: tuple[float, float] = (0, 0),
        scale: float = 1.0,
        **wishes: Any,
    ) -> Image.Image:
        """A page to take to the hairdresser. `wishes` are those of `advise`, and correct their own hair."""
        portrait, asked = self._analysed(portrait), Wishes(**wishes)
        (match,) = self._matches(portrait, asked, style)
        after = self.wear(portrait, match.style, colour, shift, scale, highlights)
        briefing = brief(match, _corrected(portrait.face, asked), colour, highlights)
        return draw_card(portrait, after, briefing, dye_for(portrait, colour).colour)

    def style_from(self, photo: Photo) -> Hairstyle:
        """The style that someone wears in a photo. Whom it is for is never guessed."""
        with naming(name_of(photo, "The style's photo")):
            pixels = read_photo(photo)[0]
            head = self.head(pixels)
            cutout, _, wearer = cut_out(pixels, head, find_outline(head.mesh, head.labels))
        hair = own_hair(head)
        worn = read_hair(head, hair, self.perceiver)
        return Hairstyle(
            "from-photo",
            "From your photo",
            length=worn.length,
            texture=worn.texture or "straight",
            fringe=measure_lie(hair, head.mesh).fringe,
            worn_by="anyone",
            volume=worn.volume,
            hardness="hard" if worn.texture == "coily" else "medium",  # It cannot be seen.
            wearer=wearer,
            pictures=cutout,
            form=worn.form,
            hairlines=hairlines_for(worn.length),
        )

    def _matches(self, portrait: Portrait, wishes: Wishes, cut: Hairstyle | str | None) -> list[Match]:
        vector, own = portrait.face.vector, wishes.correct(portrait.face.own)
        if cut is None:
            return search(vector, self.gallery, wishes, own)
        style = self._named(cut)
        to_wearer = float(face_distance(style.wearer.vector, vector, wishes.weights))
        distance = nearest_examples(vector, self.gallery, wishes.weights).get(style, to_wearer)
        return [match_of(style, distance, vector, wishes, own)]

    def _named(self, style: Hairstyle | str) -> Hairstyle:
        return style if isinstance(style, Hairstyle) else self.gallery.style(style)

    def _analysed(self, photo: Portrait | Photo) -> Portrait:
        return photo if isinstance(photo, Portrait) else self.portrait(photo)


def _corrected(face: Face, wishes: Wishes) -> Face:
    return replace(face, own=wishes.correct(face.own))
