"""The portraits that can be chosen: the examples, which all visitors share, and uploads."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image

from pipeline.core.arrays import size_of
from pipeline.core.geometry import Box
from pipeline.examples import Examples
from pipeline.hair.advisor import HairAdvisor
from pipeline.hair.portrait import Portrait
from pipeline.hair.style import Hairstyle
from pipeline.photos import Photo
from pipeline.ui.listing import by_id, hex_colour
from pipeline.ui.previews import TALLEST, THUMBNAIL, preview
from pipeline.ui.uploads import Item, Upload, new_id, opened

PORTRAITS_KEPT = 8
FAVOURITE = "portraits/woman-long-hair"
SHORTEST_FRAME = 520
"""Pixels of the photo. Round a smaller head the page shows more of the body, not a blur."""


@dataclass(frozen=True, eq=False)
class UploadedPortrait(Item):
    whole: Portrait
    near: Portrait
    """With its photo cut down and no larger than the page needs, so that any photo is as quick to restyle."""
    frame: Box
    """What the page shows of `near`."""
    bust: Box
    """The head and shoulders in it."""
    face: dict[str, Any]
    """For the page, in pixels of the frame."""
    wearer: str = ""
    """The id of the person, if this is a result from the try-on tab."""


@dataclass(frozen=True, eq=False)
class OwnCut(Item):
    style: Hairstyle


class Salon:
    def __init__(self, advisor: HairAdvisor, examples: Examples) -> None:
        self.advisor = advisor
        self.portraits = by_id(examples, "portraits")
        self.first = FAVOURITE if FAVOURITE in self.portraits else next(iter(self.portraits))
        self.styles = {style.id: style for style in advisor.gallery.styles}
        self.sitter = lru_cache(PORTRAITS_KEPT)(self._example_sitter)

    def read_sitter(self, photo: Photo, label: str, id: str | None = None) -> UploadedPortrait:
        whole = self.advisor.portrait(photo)
        face, frame = whole.face, _frame(whole)
        cut = Box.of_points(np.array([_corners(frame), _corners(whole.box)]))
        scale = min(1.0, TALLEST / frame.size[1])
        size = (round(cut.size[0] * scale), round(cut.size[1] * scale))
        box, frame, bust = (_in_cut(box, cut, scale).within(size) for box in (whole.box, frame, face.box))
        near = replace(whole, photo=cut.cut(whole.photo, size), box=box)
        described = {
            "shape": face.shape,
            "vector": face.vector.tolist(),
            "colour": hex_colour(face.colour),
            "segments": {
                name: (cut.to_cut(np.array(ends), size) + 0.5 - frame.corner).tolist()
                for name, ends in face.segments.items()
            },
        }
        thumbnail = preview(Image.fromarray(near.photo[bust.slices]), THUMBNAIL)
        return UploadedPortrait(id or new_id(), label, thumbnail, whole, near, frame, bust, described)

    def read_cut(self, photo: Upload) -> OwnCut:
        id, name = new_id(), photo.label or "Your photo"
        return OwnCut(id, name, "", replace(self.advisor.style_from(photo), id=id, name=name))

    def _example_sitter(self, id: str) -> UploadedPortrait:
        example, photo = opened(self.portraits, id)
        return self.read_sitter(photo, example.label, id)


def _frame(portrait: Portrait) -> Box:
    bust = portrait.face.box
    more = max(0, SHORTEST_FRAME - bust.size[1])
    frame = bust.grown(0.35 * more, 0)
    return replace(frame, bottom=frame.bottom + more).within(size_of(portrait.photo))


def _corners(box: Box) -> list[tuple[int, int]]:
    return [(box.left, box.top), (box.right - 1, box.bottom - 1)]


def _in_cut(box: Box, cut: Box, scale: float) -> Box:
    return Box(box.left - cut.left, box.top - cut.top, box.right - cut.left, box.bottom - cut.top).scaled(
        scale
    )
