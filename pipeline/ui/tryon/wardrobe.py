"""Garments that can be chosen, and reading one again as another category."""

from contextlib import suppress
from dataclasses import dataclass, field

from PIL import Image

from pipeline.errors import InputError
from pipeline.outfit.look import photo_key
from pipeline.perception.garment import Garment
from pipeline.points import Category
from pipeline.room import FittingRoom
from pipeline.ui.previews import THUMBNAIL, preview
from pipeline.ui.tryon.words import CATEGORY_WORDS
from pipeline.ui.uploads import Item, Upload, new_id

SAME_GARMENT = 0.7
"""The overlap of two masks, over their union."""
CUT_OUT_SIDE = 1400


@dataclass(frozen=True, eq=False)
class WardrobeGarment(Item):
    garment: Garment
    photo: Upload
    is_one_of_several: bool = False
    corrected: dict[Category, Garment] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return super().size * (1 + len(self.corrected))

    @property
    def key(self) -> str:
        """What a look knows it by."""
        key = photo_key(self.photo)
        return f"{key}:{self.garment.category}" if self.is_one_of_several else key

    def read_as(self, room: FittingRoom, category: Category | None) -> Garment:
        if category is None or category == self.garment.category:
            return self.garment
        if category not in self.corrected:
            self.corrected[category] = self._read_again(room, category)
        return self.corrected[category]

    def _read_again(self, room: FittingRoom, category: Category) -> Garment:
        """On a model, another category may find another of their clothes. Then only the cut-out is read."""
        with suppress(InputError):
            again, mask = room.garment(self.photo, category), self.garment.mask
            if (again.mask & mask).sum() > SAME_GARMENT * (again.mask | mask).sum():
                return again
        return room.garment(Image.fromarray(self.garment.cut_out(CUT_OUT_SIDE)), category)


def read_pieces(
    room: FittingRoom, photo: Upload, label: str, category: Category | None = None, id: str | None = None
) -> list[WardrobeGarment]:
    """Several if a model wears them."""
    garments = room.garments_in(photo, category)
    return [
        WardrobeGarment(
            id or new_id(),
            label if id or len(garments) == 1 else f"{CATEGORY_WORDS[garment.category]} from {label}",
            preview(Image.fromarray(garment.cut_out(THUMBNAIL)), THUMBNAIL),
            garment,
            photo,
            len(garments) > 1,
        )
        for garment in garments
    ]
