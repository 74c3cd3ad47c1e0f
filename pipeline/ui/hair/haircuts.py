"""What a visitor has chosen in the hairstyle tab."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from pipeline.hair import choices
from pipeline.hair.style import Hairstyle
from pipeline.outfit.styles import Stored
from pipeline.ui.hair.heads import FramedHead
from pipeline.ui.uploads import Item

MOST_STARRED, MOST_SHOWN = 7, 48
Weight = Annotated[float, Field(ge=0, le=100)]
Name = Annotated[str, Field(max_length=200)]
Shift = Annotated[float, Field(ge=-choices.FURTHEST_SHIFT, le=choices.FURTHEST_SHIFT)]
WISHES = {*choices.FILTERS, *choices.CORRECTIONS, "weights", "top"}
"""The fields that the advice depends on."""


class ChosenHaircut(Stored):
    portrait: str
    length: choices.Length | None = None
    volume: choices.Volume | None = None
    hardness: choices.Hardness | None = None
    fringe: choices.Fringe | None = None
    texture: choices.Texture | None = None
    worn_by: choices.WornBy | None = None
    own_length: choices.Length | None = None
    own_texture: choices.Texture | None = None
    hairline: choices.Hairline | None = None
    weights: tuple[Weight, ...] = (1.0,) * len(choices.RATIOS)
    top: int | None = Field(default=None, ge=1, le=MOST_SHOWN)
    """How many are listed, once more have been asked for."""
    style: str = ""
    """The id of the one being worn. Empty for the first suggestion."""
    starred: tuple[Name, ...] = Field(default=(), max_length=MOST_STARRED)
    colour: str | None = None
    highlights: str | None = None
    keeps_cut: bool = False
    """Whether the colours go on the hair that they have, in place of the style."""
    across: Shift = 0.0
    down: Shift = 0.0
    scale: float = Field(default=1.0, ge=choices.SMALLEST_SCALE, le=choices.LARGEST_SCALE)

    @property
    def wishes(self) -> dict[str, Any]:
        return self.model_dump(include=WISHES)

    @property
    def finish(self) -> dict[str, Any]:
        """The options of `HairAdvisor.wear`."""
        return self.model_dump(include={"colour", "highlights", "scale"}) | {
            "shift": (self.across, self.down)
        }


@dataclass(frozen=True, eq=False)
class OwnCut(Item):
    """One lifted from a photo."""

    style: Hairstyle


@dataclass(frozen=True, eq=False)
class DressedHead(Item):
    """Read from a picture of the outfit, with the person's own hair. Its id says which outfit."""

    head: FramedHead


@dataclass
class HairWork:
    """One visitor's haircut, and the pictures that have been drawn of it."""

    haircut: ChosenHaircut
    with_clothes: bool = True
    """Whether the Clothes tab shows it too."""
    view: str = "result"
    picture: tuple[object, str] | None = None
    """What it was drawn from, and the picture."""
    thumbnails: dict[object, str] = field(default_factory=dict)
    lineup: list[Item] = field(default_factory=list)
    dressed: dict[str, DressedHead] = field(default_factory=dict)
    """For the whole photo, and for the framed one."""

    def drop_pictures(self) -> None:
        self.picture, self.thumbnails, self.lineup, self.dressed = None, {}, [], {}
