"""The people and garments that can be chosen: the examples, which all visitors share, and uploads."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PIL import Image

from pipeline.core.arrays import size_of
from pipeline.core.geometry import Box
from pipeline.examples import Examples
from pipeline.perception.garment import Garment
from pipeline.person import Person, in_photo
from pipeline.photos import Photo
from pipeline.room import FittingRoom
from pipeline.ui.listing import by_id
from pipeline.ui.previews import THUMBNAIL, preview
from pipeline.ui.uploads import Item, Upload, new_id, opened

PEOPLE_KEPT, GARMENTS_KEPT = 8, 32
"""How many examples stay analysed."""
FAVOURITE = "people/woman-curvy"
FRAME = 3 / 4
"""The width over the height that the page would like."""


@dataclass(frozen=True, eq=False)
class Wearer(Item):
    whole: Person
    framed: Person


@dataclass(frozen=True, eq=False)
class ClosetGarment(Item):
    garment: Garment
    photo: Upload
    """Read again if the category is corrected."""


class Closet:
    def __init__(self, room: FittingRoom, examples: Examples) -> None:
        self.room = room
        self.people, self.garments = by_id(examples, "people"), by_id(examples, "garments")
        self.first = FAVOURITE if FAVOURITE in self.people else next(iter(self.people))
        self.wearer = lru_cache(PEOPLE_KEPT)(self._example_wearer)
        self.piece = lru_cache(GARMENTS_KEPT)(self._example_piece)

    def read_wearer(self, photo: Photo, label: str, id: str | None = None) -> Wearer:
        person = self.room.person(photo)
        close = framed(person)
        return Wearer(id or new_id(), label, preview(Image.fromarray(close.photo), THUMBNAIL), person, close)

    def read_pieces(
        self, photo: Upload, label: str, category: str | None, id: str | None = None
    ) -> list[ClosetGarment]:
        """Several if a model wears them."""
        garments = self.room.garments_in(photo, category)
        return [
            ClosetGarment(
                id or new_id(),
                label,
                preview(Image.fromarray(garment.cut_out(THUMBNAIL)), THUMBNAIL),
                garment,
                photo,
            )
            for garment in garments
        ]

    def _example_wearer(self, id: str) -> Wearer:
        example, photo = opened(self.people, id)
        return self.read_wearer(photo, example.label, id)

    def _example_piece(self, id: str) -> ClosetGarment:
        example, photo = opened(self.garments, id)
        return self.read_pieces(photo, example.label, example.category, id)[0]


def framed(person: Person) -> Person:
    """The person with their photo cut to a portrait round them, at the scale of their canvas.

    Dressing this costs the same whatever the size of the photo, and `body.unit` is in its pixels.
    """
    figure = person.figure
    width, height = figure.box.size
    frame = figure.box.grown(max(0, FRAME * height - width) / 2, 0.03 * height).within(size_of(person.photo))
    scale, size = len(figure.canvas) / height, size_of(figure.canvas)
    left, top = ((figure.box.corner - frame.corner) * scale).round().astype(int).tolist()
    box = Box(left, top, left + size[0], top + size[1])
    whole = (max(box.right, round(frame.size[0] * scale)), max(box.bottom, round(frame.size[1] * scale)))
    photo = frame.cut(person.photo, whole)
    photo[box.slices] = figure.canvas
    return replace(
        person, photo=photo, labels=in_photo(figure.labels, box, photo), figure=replace(figure, box=box)
    )
